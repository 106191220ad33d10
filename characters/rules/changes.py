"""What differs between two sheets: a level's before and after, or what a pick or an edit would do."""

from typing import NamedTuple

from characters.rules.advancement import up_to
from characters.rules.choices import Build, Play
from characters.rules.entries import Entry, Feature
from characters.rules.sheet import Sheet, sheet
from characters.rules.vocabulary import TARGETS

# These read as bonuses, with a sign. The rest are plain amounts.
_SIGNED = (
    "bab",
    "bdb",
    "grapple",
    "skill.",
    "check.",
    "attack.",
    "damage.",
    "offensive_",
    "defensive_",
    "damage_dice",
)


class Change(NamedTuple):
    """The figures are as a sheet shows them, with a dash for a number that one sheet lacks."""

    key: str
    title: str
    before: str
    after: str

    def __str__(self) -> str:
        return f"{self.title} {self.before} → {self.after}"


def figure(of: Sheet, key: str) -> str:
    if key not in of.numbers:
        return "–"
    number = of.numbers[key][1]
    return number.signed if key.startswith(_SIGNED) else str(number.total)


def changes(before: Sheet, after: Sheet) -> list[Change]:
    old, new = before.numbers, after.numbers
    return [
        Change(key, title, figure(before, key), figure(after, key))
        for key, (title, _) in (old | new).items()
        if key not in old or key not in new or old[key][1].total != new[key][1].total
    ]


def may_change_numbers(entry: Entry) -> bool:
    """Whether holding it could change the sheet with every toggle off."""
    lasting = (effect for effect in entry.effects if not any(fact.startswith("on:") for fact in effect.when))
    seen = any(TARGETS[effect.target].in_totals for effect in lasting)
    return seen and isinstance(entry, Feature) and not entry.toggle


def at_level(current: Sheet, build: Build, level: int) -> Sheet:
    """The character, rested, as it would be with this build up to a level, planned or not."""
    build = up_to(build, level)
    build = build._replace(levels=tuple(each._replace(planned=False) for each in build.levels))
    return sheet(
        current.choices._replace(build=build, play=Play(dark_side=current.play.dark_side)), current.library
    )
