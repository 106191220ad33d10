"""A picker's rows: what each option is, what it would change, and why a closed one is closed."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice
from typing import NamedTuple

from django.utils.text import capfirst

from characters.compendium.index import searchable
from characters.rules.changes import at_level, changes, may_change_numbers
from characters.rules.choices import Build, Pick
from characters.rules.entries import Entry, Feature, FormulaTalent, Ruleset
from characters.rules.library import Library, join, split
from characters.rules.options import SlotOptions, candidates
from characters.rules.sentences import kind_name
from characters.rules.sheet import Sheet
from characters.rules.slots import EXTRA, choices_for

# These are short lists of names, so they are drawn as chips that switch on and off.
CHIP_KINDS = ("ability", "skill", "rank", "language")
# More rows come as the reader scrolls to them.
PAGE_SIZE = 15
_FEW_ROWS = 5
_FEW_CHOICES = 6
_MOST_CHANGES = 4


@dataclass(frozen=True, eq=False)
class Label:
    """What a row says whoever is choosing, and the same in lower case to search."""

    slug: str
    # The trees or the kind that it belongs to.
    group: str
    text: str
    name: str
    searchable: str
    choices: str


class Row(NamedTuple):
    label: Label
    name: str
    automated: bool
    reasons: str
    # (reference, name of the choice) for each way to take it, and for each that a GM could allow.
    ways: tuple[tuple[str, str], ...]
    waivable: tuple[tuple[str, str], ...]
    listed: bool
    # Its choices are drawn only once it is searched for, which is what it then links to.
    folded: bool
    # The reference to try on the sheet, if taking it could change a number.
    tried: str


def _text(entry: Entry) -> str:
    formulas = (entry.offensive, entry.damage) if isinstance(entry, FormulaTalent) else ()
    return " ".join(filter(None, (entry.summary, entry.reminder, "; ".join(filter(None, formulas)))))


def _group(entry: Entry, kind: str, library: Library) -> str:
    trees = ", ".join(map(library.name, entry.trees)) if isinstance(entry, Feature) else ""
    return trees or (capfirst(kind_name(entry)) if kind == EXTRA else "")


@lru_cache(maxsize=32)
def _labels(kind: str, library: Library) -> list[Label]:
    labels = []
    for slug, entry in candidates(kind, library).items():
        group, text = _group(entry, kind, library), _text(entry)
        choices = choices_for(entry, library) if isinstance(entry, Feature) else ()
        texts = (entry.name, f"{entry.name} {group} {text}", " ".join(map(library.name, choices)))
        labels.append(Label(slug, group, text, *(searchable(each) for each in texts)))
    return sorted(labels, key=lambda label: label.group)


def _narrowed(row: Row, words: list[str]) -> Row:
    """With only the choices searched for, if any of them is open."""
    ways = tuple(way for way in row.ways if all(word in searchable(way[1]) for word in words))
    return row._replace(ways=ways or row.ways)


def _open_first(rows: Iterable[Row]) -> Iterator[Row]:
    closed = []
    for row in rows:
        if row.ways:
            yield row
        else:
            closed.append(row)
    yield from sorted(closed, key=lambda row: not row.listed)


class Picker:
    """One slot's options. Each is judged, and tried on a sheet, only when a page of rows reaches it."""

    def __init__(self, current: Sheet, build: Build, level: int, kind: str) -> None:
        self.current, self.build, self.level, self.kind = current, build, level, kind
        self._options = SlotOptions(build, current.library, level, kind, current.play.dark_side)
        self._labels = _labels(kind, current.library)
        self._rows: dict[tuple[str, bool], Row] = {}
        self._changes = {"": ""}

    def _row(self, label: Label, whole: bool = False) -> Row:
        """Unless it is `whole`, a long list of choices is left out."""
        if (label.slug, whole) not in self._rows:
            most, name = None if whole else _FEW_CHOICES + 1, self.current.library.name
            option = self._options.find(label.slug, most)
            assert option
            entry = option.entry
            ways, waivable = (
                tuple((join(entry.slug, choice), name(choice)) for choice in choices[:most])
                for choices in (option.choices, option.waivable)
            )
            self._rows[label.slug, whole] = Row(
                label=label,
                name=entry.name,
                automated=bool(entry.summary or not entry.reminder),
                reasons="; ".join(option.reasons),
                ways=ways,
                waivable=waivable,
                listed=option.listed,
                folded=not whole and (len(ways) > _FEW_CHOICES or bool(waivable and waivable[0][1])),
                tried=ways[0][0]
                if self.kind != EXTRA and len(ways) == 1 and may_change_numbers(entry)
                else "",
            )
        return self._rows[label.slug, whole]

    def _listed(self) -> Iterator[Row]:
        reach = self._options.within_reach()
        rows = (self._row(label) for label in self._labels if label.slug in reach)
        return (row for row in rows if row.listed)

    def _found(self, words: list[str]) -> Iterator[Row]:
        """Matches in a name come first. It also finds what is on another class's list."""
        first, labels = words[0], self._labels
        matching = chain(
            (each for each in labels if first in each.name),
            (each for each in labels if first in each.searchable and first not in each.name),
            # A few letters are in the name of some weapon or other.
            (
                each
                for each in labels
                if len(first) > 3 and first in each.choices and first not in each.searchable
            ),
        )
        for label in matching:
            unsaid = [word for word in words if word not in label.searchable]
            if not unsaid:
                yield self._row(label)
            elif all(word in label.choices for word in unsaid):
                yield _narrowed(self._row(label, whole=True), unsaid)

    def page(self, words: list[str], size: int) -> tuple[list[tuple[Row, str]], bool]:
        """The first rows, each with what it would change, and whether there are more."""
        rows = list(islice(_open_first(self._found(words) if words else self._listed()), size + 1))
        # Typing must not wait for a sheet a row, so a search gives the details once it is down to a few.
        narrowed = bool(words) and len(rows) <= _FEW_ROWS
        shown = []
        for row in rows[:size]:
            unfolded = row.folded and (narrowed or row.label.name.split() == words)
            tried = self._tried(row) if narrowed or not words else ""
            shown.append((self._row(row.label, whole=True) if unfolded else row, tried))
        return shown, len(rows) > size

    def _tried(self, row: Row) -> str:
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
    options = SlotOptions(build, library, level, kind, current.play.dark_side)
    chips = []
    for entry in (option.entry for option in options if option.choices or option.entry.slug in made):
        skill, score = there.skill(entry.slug), there.scores.get(entry.slug)
        note = skill.check.shown if skill else str(score.total) if score else ""
        if kind == "rank":
            note += f", {there.standing.ranks(entry.slug)[1]} to the next die"
        on = made.get(entry.slug, 0) if kind in switched_kinds(library.ruleset) else 0
        chips.append(Chip(entry.name, entry.slug, on, note))
    return chips if kind == "ability" else sorted(chips)
