"""A file's printed numbers beside the calculated ones, and how to keep those that the user prefers."""

from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

from characters.rules.choices import Adjustment, Choices, Play
from characters.rules.hit_dice import hit_dice
from characters.rules.library import Library
from characters.rules.sheet import Sheet, sheet

REASON = "As printed"
SKILL = "skill."


class Figure(NamedTuple):
    label: str
    target: str
    total: Callable[[Sheet], int]
    signed: bool = False


# A number comes after those that feed it, so that keeping one never undoes an earlier one.
FIGURES = {
    "hp": Figure("Hit points", "hit_points", lambda s: s.hit_points.total),
    "bab": Figure("Base attack bonus", "bab", lambda s: s.bab.total, signed=True),
    "reflex": Figure("Reflex", "reflex", lambda s: s.alert_reflex.total),
    "flat_footed": Figure("Flat-footed", "flat_footed_reflex", lambda s: s.flat_footed.total),
    "fortitude": Figure("Fortitude", "fortitude", lambda s: s.fortitude.total),
    "will": Figure("Will", "will", lambda s: s.will.total),
    "threshold": Figure("Damage threshold", "threshold", lambda s: s.threshold.total),
    "grapple": Figure("Grapple", "grapple", lambda s: s.grapple.total, signed=True),
    "speed": Figure("Speed", "speed", lambda s: s.speed.total),
    "dr": Figure("Damage reduction", "damage_reduction", lambda s: s.damage_reduction.total),
    "sr": Figure("Shield rating", "shield_rating", lambda s: s.shields.most.total),
}
# Only the best source of these counts, so they are set rather than added to.
BEST_ONLY = {"dr", "sr"}


class Comparison(NamedTuple):
    key: str
    label: str
    printed: int
    calculated: int
    signed: bool

    @property
    def differs(self) -> bool:
        return self.printed != self.calculated


def at_rest(choices: Choices, library: Library) -> Sheet:
    """The sheet with no wounds, conditions or toggles, which is what a stat block shows."""
    play = Play(dark_side=choices.play.dark_side)
    return sheet(choices._replace(play=play), library)


def _compare(key: str, printed: int, calculated: Sheet) -> Comparison | None:
    if figure := FIGURES.get(key):
        total = figure.total(calculated)
        # "DR 0" on a form means that the line was left blank.
        unfilled = key in BEST_ONLY and printed <= 0
        return None if unfilled else Comparison(key, figure.label, printed, total, figure.signed)
    line = calculated.skill(key.removeprefix(SKILL))
    if line is None:
        return None
    # A block may print the skill that a talent lets the character roll in this one's place.
    total = printed if printed == line.best.modifier.total else line.modifier.total
    return Comparison(key, line.skill.name, printed, total, True)


def _in_order(printed: Mapping[str, int]) -> list[str]:
    return [key for key in FIGURES if key in printed] + [key for key in printed if key.startswith(SKILL)]


def compare(printed: Mapping[str, int], choices: Choices, library: Library) -> list[Comparison]:
    calculated = at_rest(choices, library)
    return [found for key in _in_order(printed) if (found := _compare(key, printed[key], calculated))]


def keeping(printed: Mapping[str, int], keys: Collection[str], choices: Choices, library: Library) -> Choices:
    """`choices` with the printed numbers named by `keys`, as adjustments that conditions apply on top of."""
    for key in _in_order(printed):
        if key == "hp" and key in keys:
            choices = with_hit_dice_for(printed[key], choices, library)
        found = _compare(key, printed[key], at_rest(choices, library)) if key in keys else None
        if found and found.differs:
            target, subject = (
                (FIGURES[key].target, "") if key in FIGURES else ("skill", key.removeprefix(SKILL))
            )
            amount = found.printed if key in BEST_ONLY else found.printed - found.calculated
            adjustment = Adjustment(target, amount, REASON, subject, fixed=key in BEST_ONLY)
            choices = choices._replace(adjustments=(*choices.adjustments, adjustment))
    return choices


def with_hit_dice_for(total: int, choices: Choices, library: Library) -> Choices:
    """Fill in the unrolled hit dice so that they give `total`, if any roll of them could have."""
    current = at_rest(choices, library)
    unrolled = {
        line.number: hit_dice(current.standing, line.character_class, line.number)
        for line in current.advancement.levels
        if line.level.die is None
    }
    unrolled = {number: each for number, each in unrolled.items() if each.highest}
    if current.hit_points.total == total or not unrolled:
        return choices
    # Below this roll, a level's hit points stay at their floor of 1.
    floor = 1 - current.modifiers["con"]
    dice = {number: min(max(each.lowest, floor), each.highest) for number, each in unrolled.items()}

    def rolled() -> Choices:
        levels = (
            level._replace(die=dice.get(n, level.die)) for n, level in enumerate(choices.build.levels, 1)
        )
        return choices._replace(build=choices.build._replace(levels=tuple(levels)))

    short = total - at_rest(rolled(), library).hit_points.total
    # Each step raises one die by one, taking the levels in turn so that the rolls come out even.
    faces = range(2, max(each.highest for each in unrolled.values()) + 1)
    room = [n for face in faces for n, each in unrolled.items() if dice[n] < face <= each.highest]
    if not 0 <= short <= len(room):
        return choices
    for number in room[:short]:
        dice[number] += 1
    return rolled()
