"""What differs between two sheets: a level's before and after, or what a pick or an edit would do."""

from typing import NamedTuple

from characters.rules.advancement import up_to
from characters.rules.choices import Build, Play
from characters.rules.sheet import Sheet, sheet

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
    found = (
        Change(key, title, figure(before, key), figure(after, key))
        for key, (title, _) in (before.numbers | after.numbers).items()
    )
    return [change for change in found if change.before != change.after]


def at_level(current: Sheet, build: Build, level: int) -> Sheet:
    """The character, rested, as it would be with this build up to a level, planned or not."""
    build = up_to(build, level)
    build = build._replace(levels=tuple(each._replace(planned=False) for each in build.levels))
    return sheet(
        current.choices._replace(build=build, play=Play(dark_side=current.play.dark_side)), current.library
    )
