"""A picker's rows: what each option is, what it would change, and why a closed one is closed."""

from functools import lru_cache
from typing import NamedTuple

from characters.rules.changes import at_level, changes
from characters.rules.choices import Build, Pick
from characters.rules.entries import Entry, Feature, FormulaTalent, Ruleset, Skill
from characters.rules.library import Library, join
from characters.rules.options import Option, slot_options
from characters.rules.sheet import Sheet
from characters.rules.slots import EXTRA

# These are short lists of names, so they are drawn as chips that switch on and off.
CHIP_KINDS = ("ability", "skill", "rank", "language")
MOST_ROWS = 80
MOST_FOUND = 20
_MOST_CHANGES = 4


class Row(NamedTuple):
    name: str
    # The trees or the kind that it belongs to.
    group: str
    text: str
    automated: bool
    changes: str
    reasons: str
    # (reference, name of the choice) for each way to take it, and for each that a GM could allow.
    ways: tuple[tuple[str, str], ...]
    waivable: tuple[tuple[str, str], ...]
    listed: bool
    searchable: str


def _preview(current: Sheet, build: Build, level: int, kind: str, option: Option) -> str:
    entry = option.entry
    lasting = isinstance(entry, Feature) and entry.effects and not entry.toggle
    if kind == EXTRA or len(option.choices) != 1 or not lasting:
        return ""
    picked = build._replace(picks=(*build.picks, Pick(level, kind, entry.slug, option.choices[0])))
    found = [
        str(change) for change in changes(at_level(current, build, level), at_level(current, picked, level))
    ]
    more = len(found) - _MOST_CHANGES
    return ", ".join(found[:_MOST_CHANGES]) + (f" and {more} more" if more > 0 else "")


def _text(entry: Entry) -> str:
    formulas = (entry.offensive, entry.damage) if isinstance(entry, FormulaTalent) else ()
    return " ".join(filter(None, (entry.summary, entry.reminder, "; ".join(filter(None, formulas)))))


def _group(entry: Entry, kind: str, library: Library) -> str:
    trees = ", ".join(map(library.name, entry.trees)) if isinstance(entry, Feature) else ""
    if trees or kind != EXTRA:
        return trees
    return (
        entry.kind.capitalize()
        if isinstance(entry, Feature)
        else "Skill"
        if isinstance(entry, Skill)
        else "Language"
    )


@lru_cache(maxsize=64)
def _rows(current: Sheet, build: Build, level: int, kind: str) -> tuple[Row, ...]:
    library, rows = current.library, []
    for option in slot_options(build, library, level, kind, current.play.dark_side):
        entry = option.entry
        text, group = _text(entry), _group(entry, kind, library)
        ways, waivable = (
            tuple((join(entry.slug, choice), library.name(choice)) for choice in choices)
            for choices in (option.choices, option.waivable)
        )
        automated = bool(entry.summary or not entry.reminder)
        searchable = " ".join((entry.name, group, text, *(name for _, name in ways))).casefold()
        preview = _preview(current, build, level, kind, option)
        reasons = "; ".join(option.reasons)
        rows.append(
            Row(
                entry.name,
                group,
                text,
                automated,
                preview,
                reasons,
                ways,
                waivable,
                option.listed,
                searchable,
            )
        )
    return tuple(sorted(rows, key=lambda row: (not row.ways, not row.listed, row.group)))


def picker_rows(current: Sheet, build: Build, level: int, kind: str, search: str) -> list[Row]:
    """A search also finds what is on another class's list, and puts matches in a name first."""
    rows, words = _rows(current, build, level, kind), search.casefold().split()
    if not words:
        return [row for row in rows if row.listed]
    found = list(rows)
    for word in words:
        found = [row for row in found if word in row.searchable]
    # A row's searchable text starts with its name.
    return sorted(found, key=lambda row: (not row.ways, row.searchable.find(words[0]) >= len(row.name)))


class Chip(NamedTuple):
    name: str
    reference: str
    # The pick that it stands for when it is on.
    pick: int = 0
    note: str = ""


def switched_kinds(ruleset: Ruleset) -> tuple[str, ...]:
    """The chips that a second tap takes back. The others can be picked again, and are removed from a list."""
    again = ("rank", "ability") if ruleset.increases_stack else ("rank",)
    return tuple(kind for kind in CHIP_KINDS if kind not in again)


def picker_chips(current: Sheet, build: Build, level: int, kind: str) -> list[Chip]:
    """In an order that stays put while they are switched on and off."""
    library, there = current.library, at_level(current, build, level)
    made = {pick.entry: pick.id for pick in build.picks if (pick.level, pick.slot) == (level, kind)}
    options = slot_options(build, library, level, kind, current.play.dark_side)
    chips = []
    for entry in (option.entry for option in options if option.choices or option.entry.slug in made):
        skill, score = there.skill(entry.slug), there.scores.get(entry.slug)
        note = skill.check.shown if skill else str(score.total) if score else ""
        if kind == "rank":
            note += f", {there.standing.ranks(entry.slug)[1]} to the next die"
        on = made.get(entry.slug, 0) if kind in switched_kinds(library.ruleset) else 0
        chips.append(Chip(entry.name, entry.slug, on, note))
    return chips if kind == "ability" else sorted(chips)
