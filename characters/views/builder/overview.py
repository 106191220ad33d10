"""The Build tab: who the character is, its scores, its levels and what is still to choose."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST, require_safe

from characters.actions import identity, picks
from characters.forms.builder import DescriptionForm, ScoreForm, WaiverForm
from characters.forms.options import option_tags
from characters.models import Character
from characters.models.character import SCORE_METHODS
from characters.rules import scores
from characters.rules.advancement import Advancement, LevelLine, advance
from characters.rules.dice import RandomDice
from characters.rules.sheet import Sheet
from characters.rules.tables import AGES, SIZES, experience_for
from characters.views.builder.new import open_species, species_line
from characters.views.builder.page import build_url, builder_page, class_lists
from characters.views.drawing import drawn, joined
from characters.views.replies import sent
from characters.views.requests import actor_of, is_htmx
from characters.views.sheet.frame import as_left

TEMPLATE = "characters/builder/overview.html"


class LevelRow(NamedTuple):
    number: str
    title: str
    picks: str
    planned: bool
    # "2 to choose", "Flagged" or nothing.
    badge: str


def _scores(sheet: Sheet, character: Character) -> dict[str, Any]:
    base, method = identity.base_scores(sheet), character.score_method
    left = scores.points_left(base, sheet.house.point_buy) if method == "points" else None
    placed = tuple(sorted(set(base.values()), reverse=True)) if method in identity.PLACED_METHODS else None

    def row(ability: str) -> tuple[str, str]:
        name = sheet.library.ability_name(ability)
        return name, drawn(
            f"{TEMPLATE}#score",
            address=character.get_absolute_url(),
            ability=ability,
            name=name,
            base=base[ability],
            total=sheet.scores[ability].total,
            modifier=f"{sheet.modifiers[ability]:+d}",
            placed=placed,
            bought=left is not None,
        )

    return {
        "score_rows": list(map(row, base)),
        "methods": SCORE_METHODS.items(),
        "typed": not placed and left is None,
        "points_left": left,
        "may_reroll": method == "rolled" and scores.may_reroll(base.values()),
    }


def _level_row(line: LevelLine) -> LevelRow:
    picked = [each for slot in line.slots for each in slot.picks]
    to_choose = sum(slot.open for slot in line.slots)
    flagged = line.faults or any(each.faults for each in picked)
    return LevelRow(
        str(line.number),
        f"{line.character_class.name} {line.row.level}",
        ", ".join(f"{each.name} +1" if each.pick.slot == "ability" else each.name for each in picked),
        line.level.planned,
        "Flagged" if flagged else f"{to_choose} to choose" if to_choose else "",
    )


def _flags(whole: Advancement) -> list[tuple[int, str]]:
    """Each fault with the level to mend it at."""
    flags = [
        (line.number, f"{line.character_class.name}: {'; '.join(line.faults)}")
        for line in whole.levels
        if line.faults
    ]
    return flags + [
        (each.pick.level, f"{each.name}: {'; '.join(each.faults)}") for each in whole.picked if each.faults
    ]


def _ages(sheet: Sheet) -> list[tuple[str, str]]:
    starts = (0, *sheet.standing.species.age_starts) if sheet.standing.species else ()
    years = dict(zip(AGES, starts, strict=False))
    return [
        (age, f"{age.capitalize()} ({years[age]}+)" if years.get(age) else age.capitalize()) for age in AGES
    ]


def _options(options: Iterable[tuple[str, str]], chosen: str) -> str:
    return option_tags(tuple(options), chosen)


def show_overview(request: HttpRequest, character_id: int) -> HttpResponse:
    url = build_url(character_id)
    if request.method == "POST" and not is_htmx(request):
        return redirect(url)
    access, sheet = as_left(request, character_id)
    character = access.character
    library, build, species = sheet.library, sheet.choices.build, sheet.standing.species
    whole = advance(build, library, sheet.play.dark_side)
    offered = open_species(library, sheet.house.banned)
    sizes = SIZES if character.npc else ("small", "medium") if sheet.droid else ()
    ages = sheet.ruleset.d20 and not (sheet.droid or character.final_scores)
    return builder_page(
        request,
        access,
        sheet,
        "overview",
        url,
        **_scores(sheet, character),
        species=_options(((each.slug, each.name) for each in offered), character.species),
        species_listed=species in offered,
        species_line=species_line(species, library) if species else "",
        species_faults=whole.species_faults,
        sizes=_options(((size, size.title()) for size in sizes), sheet.size),
        ages=_options(_ages(sheet) if ages else (), character.age),
        to_choose=sheet.advancement.open_slots,
        flags=_flags(whole),
        levels=joined(
            drawn(f"{TEMPLATE}#level", row=_level_row(line), build=url) for line in whole.levels[::-1]
        ),
        next_to_plan=len(whole.levels) + 1,
        extras=", ".join(each.name for each in whole.extras),
        waivers=[(slug, library.name(slug)) for slug in sorted(build.waivers)],
        next_level=sheet.level + 1,
        at_top=sheet.level >= sheet.ruleset.max_level,
        next_experience=f"{experience_for(sheet.level + 1):,}",
        experience_short=character.experience < experience_for(sheet.level + 1),
        uses_experience=sheet.ruleset.d20 and not (sheet.house.milestones or character.npc),
        planned_next=whole.levels[sheet.level] if len(whole.levels) > sheet.level else None,
        classes=class_lists(sheet, sheet.level + 1)["usual"],
    )


@require_safe
def overview(request: HttpRequest, pk: int) -> HttpResponse:
    return show_overview(request, pk)


@require_POST
def describe(request: HttpRequest, pk: int) -> HttpResponse:
    identity.describe(actor_of(request), pk, sent(request, pk, DescriptionForm))
    return show_overview(request, pk)


@require_POST
def set_score(request: HttpRequest, pk: int) -> HttpResponse:
    identity.set_score(actor_of(request), pk, **sent(request, pk, ScoreForm))
    return show_overview(request, pk)


@require_POST
def set_score_method(request: HttpRequest, pk: int) -> HttpResponse:
    identity.set_score_method(actor_of(request), pk, request.POST.get("method", ""), RandomDice())
    return show_overview(request, pk)


@require_POST
def fill_suggested(request: HttpRequest, pk: int) -> HttpResponse:
    picks.fill_suggested(actor_of(request), pk)
    return show_overview(request, pk)


@require_POST
def set_waiver(request: HttpRequest, pk: int) -> HttpResponse:
    form = sent(request, pk, WaiverForm)
    picks.set_waiver(actor_of(request), pk, form["entry"], not form["revoke"])
    return show_overview(request, pk)
