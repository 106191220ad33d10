"""Pages for paper: a character's sheet and the party. They show numbers at rest, with boxes to pencil in."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.views.decorators.http import require_safe

from characters.models.access import campaign_seat, character_access
from characters.models.loading import sheet_of, sheets_of
from characters.models.party import party_of
from characters.rules.entries import Feature, ForcePower
from characters.rules.numbers import Number
from characters.rules.sheet import Sheet
from characters.rules.tables import CONDITION_PENALTY, HELPLESS_STEP
from characters.transfer import stat_lines
from characters.transfer.printed import at_rest
from characters.views.campaign.comparison import column_of, comparison
from characters.views.requests import user_id

MOST_BOXES = 20
FEATURE_GROUPS = {
    "Talents": ("talent",),
    "Feats": ("feat",),
    "The Force": ("power", "technique", "secret"),
    "Traits and class features": ("trait", "class feature", "focus"),
}


def boxes(most: int, spent: int = 0) -> SafeString:
    """A box for each use, crossed if it is spent. Too many to tick become a figure and a blank."""
    if most > MOST_BOXES:
        return format_html('<span class="blank"></span> of {}', most)
    spent = min(max(spent, 0), most)
    drawn = '<i class="spent"></i>' * spent + "<i></i>" * (most - spent)
    return mark_safe(
        f'<span class="boxes" role="img" aria-label="{most - spent} of {most} left">{drawn}</span>'
    )


def condition_track(step: int) -> list[tuple[str, SafeString]]:
    labels = [*(f"{penalty}" for penalty in CONDITION_PENALTY[1:HELPLESS_STEP]), "Out"]
    return [(label, boxes(1, step == place)) for place, label in enumerate(labels, 1)]


def _working(number: Number) -> str:
    return ", ".join(
        f"{part.label} {part.signed}" for part in number.parts if part.value and part.label != "Base"
    )


def _tiles(sheet: Sheet) -> list[tuple[str, object]]:
    tiles: list[tuple[str, object]] = [("BAB", sheet.bab.signed)]
    tiles += [("Base Defense", sheet.bdb.signed)] * sheet.ruleset.pools
    tiles += [
        (line.skill.name, line.best.check.shown) for line in (sheet.initiative, sheet.perception) if line
    ]
    tiles += [("Speed", sheet.speed.total), *[("Grapple", sheet.grapple.signed)] * sheet.ruleset.d20]
    return tiles + [("DR", sheet.damage_reduction.total)] * bool(sheet.damage_reduction.total)


def _counters(sheet: Sheet, now: Sheet) -> list[tuple[str, SafeString]]:
    resources = {
        "Force Points": now.force_points,
        "Destiny Points": now.destiny_points,
        "Second wind": now.second_winds,
    }
    counters = [
        (label, boxes(max(resource.most.total, resource.left), resource.spent))
        for label, resource in resources.items()
        if sheet.ruleset.d20 and (resource.most.total or resource.left)
    ]
    if sheet.shields.most.total:
        counters.append(
            ("Shields", format_html('<span class="blank"></span> of {}', sheet.shields.most.total))
        )
    return counters + [(line.feature.name, boxes(line.most, line.spent)) for line in now.uses.values()]


def _rule(feature: Feature) -> str:
    """With no screen at hand, the page has to carry the whole rule."""
    tiers = feature.tiers if isinstance(feature, ForcePower) else ()
    results = (f"DC {tier.dc}: {tier.text or tier.damage}" for tier in tiers if tier.text or tier.damage)
    return " ".join(filter(None, [feature.summary, feature.reminder, " · ".join(results)]))


def _features(sheet: Sheet) -> list[tuple[str, list[tuple[str, str]]]]:
    groups = {
        title: [
            (
                f"{name} ×{held.times}" if held.times > 1 else name,
                _rule(held.feature),
            )
            for name, held in sheet.features
            if held.feature.kind in kinds
        ]
        for title, kinds in FEATURE_GROUPS.items()
    }
    groups["Not in the library"] = [(name, "") for name in sheet.advancement.unknown]
    return [(title, rows) for title, rows in groups.items() if rows]


def _sheet_context(now: Sheet) -> dict[str, Any]:
    sheet = at_rest(now.choices, now.library)
    defenses = {
        "Reflex": sheet.reflex,
        "Fortitude": sheet.fortitude,
        "Will": sheet.will,
        "Threshold": sheet.threshold,
    }
    return {
        "sheet": sheet,
        "now": now,
        "description": stat_lines.description(sheet),
        "scores": [
            (sheet.library.ability_name(ability), score.total, f"{sheet.modifiers[ability]:+d}")
            for ability, score in sheet.scores.items()
        ],
        "defenses": [(name, number.total, _working(number)) for name, number in defenses.items()],
        "tiles": _tiles(sheet),
        "track": condition_track(now.play.condition),
        "counters": _counters(sheet, now),
        "attacks": stat_lines.attacks(sheet),
        "formula_talents": [
            (line, stat_lines.formulas(sheet, line)) for line in sheet.formula_talents.values()
        ],
        "features": _features(sheet),
    }


@require_safe
def print_character(request: HttpRequest, pk: int) -> HttpResponse:
    character = character_access(user_id(request), pk).character
    context = {
        "character": character,
        "back": character.get_absolute_url(),
        **_sheet_context(sheet_of(character)),
    }
    return render(request, "characters/transfer/print_character.html", context)


@require_safe
def print_party(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = campaign_seat(user_id(request), pk).campaign
    party = party_of(campaign)
    current = sheets_of(party)
    rested = [at_rest(now.choices, now.library) for now in current]
    context = {
        "campaign": campaign,
        "back": campaign.get_absolute_url(),
        "heroes": [
            (sheet, stat_lines.description(sheet), condition_track(now.play.condition), now)
            for sheet, now in zip(rested, current, strict=True)
        ],
        "tables": [
            (title, rows)
            for title, rows in comparison(party, list(map(column_of, rested)))
            if title in ("Defenses", "Skills")
        ],
    }
    return render(request, "characters/transfer/print_party.html", context)
