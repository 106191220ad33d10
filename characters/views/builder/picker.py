"""A picker's rows: what each option is, what it would change, and why a closed one is closed."""

from functools import lru_cache
from typing import NamedTuple

from django.utils.text import capfirst

from characters.rules.changes import at_level, changes
from characters.rules.choices import Build, Pick
from characters.rules.entries import Entry, Feature, FormulaTalent, Ruleset
from characters.rules.library import Library, join, split
from characters.rules.options import Option, slot_options
from characters.rules.sentences import kind_name
from characters.rules.sheet import Sheet
from characters.rules.slots import EXTRA

# These are short lists of names, so they are drawn as chips that switch on and off.
CHIP_KINDS = ("ability", "skill", "rank", "language")
MOST_ROWS = 70
MOST_FOUND = 20
_MOST_CHANGES = 4


class Row(NamedTuple):
    name: str
    # The trees or the kind that it belongs to.
    group: str
    text: str
    automated: bool
    reasons: str
    # (reference, name of the choice) for each way to take it, and for each that a GM could allow.
    ways: tuple[tuple[str, str], ...]
    waivable: tuple[tuple[str, str], ...]
    listed: bool
    searchable: str
    # The reference to try on the sheet, if taking it could change a number.
    tried: str


def _changes_numbers(entry: Entry) -> bool:
    """Whether holding it could change the sheet with every toggle off."""
    lasting = (effect for effect in entry.effects if not any(fact.startswith("on:") for fact in effect.when))
    return isinstance(entry, Feature) and not entry.toggle and any(lasting)


def _text(entry: Entry) -> str:
    formulas = (entry.offensive, entry.damage) if isinstance(entry, FormulaTalent) else ()
    return " ".join(filter(None, (entry.summary, entry.reminder, "; ".join(filter(None, formulas)))))


def _group(entry: Entry, kind: str, library: Library) -> str:
    trees = ", ".join(map(library.name, entry.trees)) if isinstance(entry, Feature) else ""
    return trees or (capfirst(kind_name(entry)) if kind == EXTRA else "")


def _row(option: Option, kind: str, library: Library) -> Row:
    entry = option.entry
    text, group = _text(entry), _group(entry, kind, library)
    ways, waivable = (
        tuple((join(entry.slug, choice), library.name(choice)) for choice in choices)
        for choices in (option.choices, option.waivable)
    )
    return Row(
        name=entry.name,
        group=group,
        text=text,
        automated=bool(entry.summary or not entry.reminder),
        reasons="; ".join(option.reasons),
        ways=ways,
        waivable=waivable,
        listed=option.listed,
        searchable=" ".join((entry.name, group, text, *(name for _, name in ways))).casefold(),
        tried=ways[0][0] if kind != EXTRA and len(ways) == 1 and _changes_numbers(entry) else "",
    )


class Picker:
    """One slot's options. What a pick would change costs a sheet, so it waits until its row is shown."""

    def __init__(self, current: Sheet, build: Build, level: int, kind: str) -> None:
        self.current, self.build, self.level, self.kind = current, build, level, kind
        options = slot_options(build, current.library, level, kind, current.play.dark_side)
        rows = (_row(option, kind, current.library) for option in options)
        self.rows = sorted(rows, key=lambda row: (not row.ways, not row.listed, row.group))
        self.listed = [row for row in self.rows if row.listed]
        self._changes = {"": ""}

    def search(self, words: list[str]) -> list[Row]:
        """It also finds what is on another class's list, and puts matches in a name first."""
        found = self.rows
        for word in words:
            found = [row for row in found if word in row.searchable]
        # A row's searchable text starts with its name.
        return sorted(found, key=lambda row: (not row.ways, row.searchable.find(words[0]) >= len(row.name)))

    def changes(self, row: Row) -> str:
        if row.tried not in self._changes:
            build, level = self.build, self.level
            picked = build._replace(picks=(*build.picks, Pick(level, self.kind, *split(row.tried))))
            found = changes(at_level(self.current, build, level), at_level(self.current, picked, level))
            more = f" and {len(found) - _MOST_CHANGES} more" if len(found) > _MOST_CHANGES else ""
            self._changes[row.tried] = ", ".join(map(str, found[:_MOST_CHANGES])) + more
        return self._changes[row.tried]


picker_for = lru_cache(maxsize=32)(Picker)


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
