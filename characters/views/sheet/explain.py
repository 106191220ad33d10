"""What opens when a number or a name on the sheet is tapped."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from characters.actions.adjustments import adjust, adjustable
from characters.actions.rolling import check_named
from characters.compendium.article import article
from characters.forms.sheet import DAMAGE_KINDS, AdjustmentForm
from characters.rules.changes import figure
from characters.rules.dice import Kind
from characters.rules.entries import ForcePower
from characters.rules.formula_talents import PoolLine
from characters.rules.numbers import Number, Part
from characters.rules.sheet import Sheet
from characters.views.replies import done, form_page, posted, shows_and_takes
from characters.views.requests import actor_of
from characters.views.sheet.frame import basics, opened

# The target that adjusts a number, where it is not the number's own key.
_TARGETS = {
    "flat_footed": "flat_footed_reflex",
    "shields": "shield_rating",
    "check": "ability_checks",
    "damage_dice": "formula_dice",
    "defense": "defensive_dice",
}


class Row(NamedTuple):
    label: str
    value: str
    note: str = ""
    style: str = ""


class Breakdown(NamedTuple):
    title: str
    total: str
    rows: list[Row]
    # What lost under stacking or waits on a situation.
    others: list[Row]


def _rows(number: Number, unit: str = "", plain_first: bool = False) -> Iterator[Row]:
    for place, part in enumerate(number.parts):
        value = str(part.value) if plain_first and not place else part.signed
        yield Row(part.label, value + unit, _bonus_type(part))


def _bonus_type(part: Part) -> str:
    return f"{part.type} bonus" if part.type and part.value > 0 else ""


def _why_lost(part: Part, number: Number) -> str:
    rivals = [
        each for each in number.parts if part.type and each.type == part.type and each.value >= part.value
    ]
    return f"{_bonus_type(part)}: {rivals[0].label} counts instead" if rivals else "does not count here"


def _others(number: Number, unit: str = "") -> Iterator[Row]:
    for part in number.lost:
        yield Row(part.label, part.signed + unit, _why_lost(part, number), "lost")
    for part in number.waiting:
        yield Row(part.label, part.signed + unit, "when switched on", "waiting")


def _pool(sheet: Sheet, title: str, pool: PoolLine, bought: int) -> Breakdown:
    formula, values = pool.formula, sheet.formula_values
    dice = ", ".join(f"{term.number}d{term.sides}" for term in formula.dice)
    rows = [Row("Dice", dice, f"{bought} bought with talent points" if bought else "")] if dice else []
    rows += _rows(pool.dice, " dice")
    rows += [Row(label or "Flat bonus", f"{amount:+d}") for label, amount in formula.parts(values)]
    rows += _rows(pool.bonus)
    if pool.advantage:
        rows.append(Row("Advantage" if pool.advantage > 0 else "Disadvantage", "roll twice"))
    others = [*_others(pool.dice, " dice"), *_others(pool.bonus)]
    return Breakdown(title, str(pool.rolled.bound(values)), rows, others)


def breakdown(sheet: Sheet, key: str) -> Breakdown:
    kind, _, subject = key.partition(".")
    if key == "defense" and sheet.ruleset.pools:
        name, pool = sheet.defense
        return _pool(sheet, f"Defends with {name}", pool, 0)
    if key == "dark_side" and sheet.ruleset.d20:
        limit = Row("Falls to the dark side at", str(sheet.most_dark_side), "the Wisdom score")
        rows = [Row("Dark side powers used and evil acts", str(sheet.play.dark_side), "less any atoned for")]
        return Breakdown("Dark Side Score", str(sheet.play.dark_side), rows, [limit])
    if key not in sheet.numbers:
        raise Http404
    title, number = sheet.numbers[key]
    if kind.endswith("_dice"):
        talent, kind = sheet.formula_talents[subject], kind.removesuffix("_dice")
        lines = (line for line in talent.improvements if line.improvement.kind == kind)
        bought = sum(line.times * line.improvement.step for line in lines)
        return _pool(sheet, f"{talent.talent.name}: {kind.title()}", getattr(talent, kind), bought)
    if kind == "damage" and (weapon := sheet.weapons[subject]).damage:
        dice = ", ".join(f"{term.number}d{term.sides}" for term in weapon.damage.dice)
        gained = [part.label for part in (*weapon.extra_dice.parts, *weapon.extra_d6.parts)]
        rows = [Row("Dice", dice, f"with {', '.join(gained)}" if gained else "")] if dice else []
        if own := weapon.damage.constant - number.total:
            rows.append(Row("The weapon’s own", f"{own:+d}"))
        others = [*_others(number), *_others(weapon.extra_dice, " dice"), *_others(weapon.extra_d6, "d6")]
        return Breakdown(f"{weapon.name} damage", str(weapon.damage), [*rows, *_rows(number)], others)
    total = figure(sheet, key)
    if found := check_named(sheet, key):
        title, number, total = found[0], found[1].number, found[1].shown
    return Breakdown(title, total, list(_rows(number, plain_first=total[0].isdigit())), list(_others(number)))


def _check(sheet: Sheet, key: str) -> dict[str, Any] | None:
    """The roll that goes with a number. An ability score offers its check."""
    key = key.replace("ability.", "check.", 1) if key.startswith("ability.") else key
    if not (found := check_named(sheet, key)):
        return None
    check, total = found[1], found[1].number.total
    taking = f"Take 10: {total + 10} · Take 20: {total + 20}" if check.kind is Kind.D20 else ""
    return {
        "key": key,
        "shown": check.shown,
        "pool": check.kind is not Kind.D20,
        "taking": taking * (key != "grapple"),
    }


@require_safe
def number(request: HttpRequest, pk: int, key: str) -> HttpResponse:
    access, sheet = opened(request, pk)
    shown = breakdown(sheet, key)
    kind, _, subject = key.partition(".")
    target = f"{kind}:{subject}" if kind in ("skill", "ability") else _TARGETS.get(kind, kind)
    spent = (line.feature for line in sheet.uses.values() if line.spent)
    context = {
        "key": key,
        "shown": shown,
        "check": _check(sheet, key),
        "skill": sheet.skill(subject) if kind == "skill" else None,
        "target": target if target in adjustable(sheet) else "",
        "damage_kinds": {
            k: text for k, text in DAMAGE_KINDS.items() if sheet.ruleset.d20 or k in ("", "loss")
        },
        "spent_powers": [feature for feature in spent if isinstance(feature, ForcePower)],
    }
    return render(request, "characters/sheet/number.html", basics(access, sheet) | context)


@require_safe
def entry(request: HttpRequest, pk: int, slug: str) -> HttpResponse:
    """Something that the character has, as its own library words it."""
    access, sheet = opened(request, pk)
    held = {each.slug: each for each in (*sheet.noted, *(held.feature for held in sheet.held.values()))}
    found = held.get(slug) or next((o.item for o in sheet.inventory if o.item and o.item.slug == slug), None)
    if found is None:
        raise Http404
    context = {"entry": found, "article": article(found, sheet.library)}
    return render(request, "characters/sheet/entry.html", basics(access, sheet) | context)


@shows_and_takes
def adjustment(request: HttpRequest, pk: int) -> HttpResponse:
    access, sheet = opened(request, pk, edit=True)
    base = access.character.get_absolute_url()
    form = AdjustmentForm(posted(request), adjustable(sheet), request.GET.get("target", ""))
    if form.is_valid():
        return done(request, adjust(actor_of(request), pk, **form.cleaned_data).text, base)
    intro = "For whatever the rules here don’t know about: an implant, a curse, a ruling."
    return form_page(request, "Adjust a number", "Adjust", base, form, intro=intro)
