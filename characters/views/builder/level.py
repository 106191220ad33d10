"""One level on one screen: its class, hit points, before and after, and its choices."""

from typing import Any
from urllib.parse import urlencode

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from characters.actions import levels, picks
from characters.compendium.index import searchable
from characters.forms.builder import MOST_ROWS, ClassForm, HitDieForm, PickForm, SlotForm
from characters.models.access import Access
from characters.rules.advancement import LevelLine, Slot, advance
from characters.rules.changes import at_level, changes
from characters.rules.dice import RandomDice
from characters.rules.hit_dice import hit_dice
from characters.rules.options import without
from characters.rules.sheet import Sheet
from characters.rules.slots import EXTRA, SLOT_KINDS
from characters.rules.vitals import hit_die
from characters.views.builder.overview import show_overview
from characters.views.builder.page import build_url, builder_page, class_lists, level_url
from characters.views.builder.picker import (
    CHIP_KINDS,
    PAGE_SIZE,
    picker_chips,
    picker_for,
    switched_kinds,
)
from characters.views.drawing import drawn
from characters.views.replies import cleaned, sent
from characters.views.requests import actor_of, is_htmx
from characters.views.sheet.frame import as_left, opened

# The changes that get a tile. The others are listed below them.
_HEADLINES = {
    "hit_points": "Hit points",
    "bab": "BAB",
    "bdb": "Base Def",
    "reflex": "Reflex",
    "fortitude": "Fortitude",
    "will": "Will",
    "talent_points": "Talent pts",
    "force_points": "Force Pts",
}


def _before_and_after(sheet: Sheet, number: int) -> dict[str, Any]:
    build = sheet.choices.build
    found = changes(at_level(sheet, build, number - 1), at_level(sheet, build, number)) if number > 1 else []
    by_key = {change.key: change for change in found}
    return {
        "headlines": [
            by_key[key]._replace(title=title) for key, title in _HEADLINES.items() if key in by_key
        ],
        "other_changes": [str(c) for c in found if c.key not in _HEADLINES and not c.key.endswith("level")],
    }


def _hit_points(sheet: Sheet, line: LevelLine) -> dict[str, Any]:
    dice = hit_dice(sheet.standing, line.character_class, line.number)
    rule = "any" if sheet.choices.npc else sheet.house.hit_points
    return {
        "dice": dice,
        "die": hit_die(sheet, line),
        "average": f"{(dice.lowest + dice.highest) / 2:g}",
        "rule": rule,
    }


def _picker(sheet: Sheet, number: int, slot: Slot, asked: dict[str, Any], is_gm: bool) -> dict[str, Any]:
    """A full choice of one is changed by picking again."""
    chips = slot.kind in CHIP_KINDS
    replaceable = [each for each in slot.picks if each.pick.id == asked.get("replace") or slot.room == 1]
    replacing = replaceable[0] if replaceable and not chips and slot.kind != EXTRA else None
    build = without(sheet.choices.build, replacing.pick.id if replacing else None)
    context = {"slot": slot, "replacing": replacing, "q": asked.get("q", "")}
    if chips:
        return context | {"chips": picker_chips(sheet, build, number, slot.kind)}
    if not (slot.open or replacing or slot.kind == EXTRA):
        return context
    picker, words = picker_for(sheet, build, number, slot.kind), searchable(context["q"]).split()
    most = asked.get("rows") or PAGE_SIZE
    rows, more = picker.page(words, most)
    which = {"slot": slot.kind, "replace": replacing.pick.id if replacing else ""}
    find = f"?{urlencode(which | {'q': ''})}"
    shown = [
        drawn("characters/builder/option.html", row=row, changes=would, is_gm=is_gm, find=find)
        for row, would in rows
    ]
    longer = urlencode(which | {"q": context["q"], "rows": most + PAGE_SIZE}) * (
        most + PAGE_SIZE <= MOST_ROWS
    )
    return context | {"searchable": True, "rows": shown, "more": more, "longer": longer}


def _may_pick(access: Access, number: int) -> bool:
    return access.can_edit and bool(number or access.is_gm or access.character.listed_levels)


def show_level(
    request: HttpRequest, character_id: int, number: int, asked: dict[str, Any] | None = None
) -> HttpResponse:
    """Level 0 is what the character has outside any level."""
    asked, url = asked or {}, level_url(character_id, number)
    if request.method == "POST" and not is_htmx(request):
        return redirect(url)
    access, sheet = as_left(request, character_id)
    whole = advance(sheet.choices.build, sheet.library, sheet.play.dark_side)
    if number > len(whole.levels):
        raise Http404
    line = whole.levels[number - 1] if number else None
    slots = line.slots if line else (Slot(0, EXTRA, 0, whole.extras),)
    wanted = (slot for slot in slots if slot.kind == asked.get("slot") or not line)
    slot = next(wanted, None) if request.method != "POST" or not line else None
    if slot is None:
        unfinished = sorted(
            (each for each in slots if each.open), key=lambda each: each.kind != asked.get("slot")
        )
        slot = next(iter(unfinished), None)
    context: dict[str, Any] = {
        "number": number,
        "here": url,
        "line": line,
        "may_pick": _may_pick(access, number),
    }
    if slot and context["may_pick"]:
        context |= _picker(sheet, number, slot, asked, access.is_gm)
    if request.headers.get("HX-Target") == "options":
        response = render(request, "characters/builder/picker.html#options", {"access": access, **context})
        # With the search in the address, a reload or a live update keeps it.
        response["HX-Replace-Url"] = request.get_full_path()
        return response
    if line:
        context |= _before_and_after(sheet, number) | {"hit_points": _hit_points(sheet, line)}
    later = (each for each in whole.open_slots if each.level != number)
    return builder_page(
        request,
        access,
        sheet,
        "level",
        request.get_full_path()
        if asked.get("q") or asked.get("rows")
        else f"{url}?slot={slot.kind}"
        if slot
        else url,
        slots=slots,
        chip_kinds=switched_kinds(sheet.ruleset),
        is_last=number == len(whole.levels),
        next_open=next(later, None),
        **context,
    )


@require_safe
def level(request: HttpRequest, pk: int, number: int) -> HttpResponse:
    return show_level(request, pk, number, cleaned(SlotForm(request.GET)))


@require_safe
def choose_class(request: HttpRequest, pk: int, number: int) -> HttpResponse:
    """Every class for a level: one already made, the next one, or with `?plan` one more planned."""
    access, sheet = opened(request, pk)
    made = sheet.choices.build.levels
    if not 1 <= number <= len(made) + 1:
        raise Http404
    planning = number > len(made) and ("plan" in request.GET or number > sheet.level + 1)
    taking = number == sheet.level + 1 and not planning and "change" not in request.GET
    return builder_page(
        request,
        access,
        sheet,
        "classes",
        request.get_full_path(),
        number=number,
        planning=planning,
        taking=taking,
        action=f"{build_url(pk)}take/" if planning or taking else f"{level_url(pk, number)}change/",
        **class_lists(sheet, number),
    )


@require_POST
def take_level(request: HttpRequest, pk: int) -> HttpResponse:
    form = sent(request, pk, ClassForm)
    slug, planned, waive = form["character_class"], form["planned"], form["waive"]
    return show_level(
        request,
        pk,
        levels.take_level(actor_of(request), pk, slug, RandomDice(), planned=planned, waive=waive),
    )


@require_POST
def change_class(request: HttpRequest, pk: int, number: int) -> HttpResponse:
    form = sent(request, pk, ClassForm)
    levels.change_class(actor_of(request), pk, number, form["character_class"], RandomDice(), form["waive"])
    return show_level(request, pk, number)


@require_POST
def set_hit_die(request: HttpRequest, pk: int, number: int) -> HttpResponse:
    form = sent(request, pk, HitDieForm)
    dice, typed = (
        RandomDice() if form["how"] == "roll" else None,
        form["die"] if form["how"] == "typed" else None,
    )
    levels.set_hit_die(actor_of(request), pk, number, dice, typed)
    return show_level(request, pk, number)


@require_POST
def drop_level(request: HttpRequest, pk: int, number: int) -> HttpResponse:
    levels.drop_level(actor_of(request), pk, number)
    return show_overview(request, pk)


@require_POST
def pick(request: HttpRequest, pk: int, number: int) -> HttpResponse:
    form = sent(request, pk, PickForm)
    if form["drop"]:
        picks.drop_pick(actor_of(request), pk, form["drop"])
    else:
        reference = form["take"] or form["allow"]
        picks.make_pick(
            actor_of(request), pk, number, form["slot"], reference, form["replace"], bool(form["allow"])
        )
    response = show_level(request, pk, number, {"slot": form["slot"]})
    if form["slot"] in SLOT_KINDS and form["slot"] not in CHIP_KINDS:
        # The list that was scrolled through is gone, so bring back what it was for.
        response["HX-Reswap"] = "innerHTML show:#choices:top"
    return response
