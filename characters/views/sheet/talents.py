"""The Talents tab: formula talents, and what talent points can buy for them."""

from typing import NamedTuple

from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from characters.compendium.figures import counted
from characters.models.access import Access
from characters.rules.formula_talents import ImprovementLine, TalentLine
from characters.rules.sheet import Sheet
from characters.rules.vocabulary import DICE_KINDS
from characters.views.sheet.frame import opened, tab_page


class Offer(NamedTuple):
    slug: str
    label: str
    # What it stands at, and what one more purchase would make it.
    now: str
    then: str
    times: str
    price: str
    can_buy: bool
    can_take_back: bool


class Card(NamedTuple):
    slug: str
    name: str
    summary: str
    ours: bool
    attacks: bool
    spent: str
    # Figures that no improvement changes.
    fixed: list[tuple[str, str]]
    offers: list[Offer]


def _figure(talent: TalentLine, kind: str) -> str:
    if kind in DICE_KINDS:
        pool = getattr(talent, kind)
        return str(pool.formula) if pool else ""
    return {
        "cooldown": counted(talent.cooldown, "round") or "no cooldown",
        "duration": counted(talent.duration, "round"),
        "range": counted(talent.range, "square"),
    }.get(kind, "")


def _offer(sheet: Sheet, talent: TalentLine, line: ImprovementLine) -> Offer:
    slug, kind, price = line.improvement.slug, line.improvement.kind, line.next_price
    bought = {each.improvement.slug: each.times for each in talent.improvements}
    then = (
        ""
        if price is None
        else _figure(sheet.with_purchases(talent.talent, bought | {slug: line.times + 1}), kind)
    )
    return Offer(
        slug=slug,
        label=line.label,
        now=_figure(talent, kind),
        then=then,
        times=str(line.times),
        price="" if price is None else counted(price, "point") or "0 points",
        can_buy=price is not None and price <= sheet.talent_points_left,
        can_take_back=line.times > 0,
    )


def _card(sheet: Sheet, line: TalentLine) -> Card:
    talent, improved = line.talent, {each.improvement.kind for each in line.improvements}
    labels = {
        "offensive": "Offensive",
        "defensive": "Defensive",
        "damage": "Healing" if talent.heals else "Damage",
        "cooldown": "Cooldown" * bool(line.cooldown),
        "duration": "Bonus lasts",
        "range": "Range" * talent.ranged,
    }
    figures = ((label, _figure(line, kind)) for kind, label in labels.items() if kind not in improved)
    return Card(
        slug=talent.slug,
        name=talent.name,
        summary=talent.summary,
        ours=talent.ours,
        attacks=bool(line.offensive and line.damage and not talent.heals),
        spent=counted(line.spent, "point"),
        fixed=[(label, text) for label, text in figures if label and text],
        offers=[_offer(sheet, line, each) for each in line.improvements],
    )


def draw(request: HttpRequest, access: Access, sheet: Sheet) -> HttpResponse:
    if not sheet.ruleset.pools:
        raise Http404
    lines = sorted(sheet.formula_talents.values(), key=lambda line: line.talent.everyone)
    return tab_page(
        request,
        access,
        sheet,
        "talents",
        cards=[_card(sheet, line) for line in lines],
        left=str(sheet.talent_points_left),
        earned=str(sheet.talent_points.total),
        defenses=[line.talent for line in lines if line.defensive],
        only_common=all(line.talent.everyone for line in lines),
    )


@require_safe
def talents(request: HttpRequest, pk: int) -> HttpResponse:
    return draw(request, *opened(request, pk))
