"""An opponent given as bare numbers: set values and fixed attacks, with no classes behind them."""

from collections.abc import Mapping
from typing import NamedTuple

from characters.rules.choices import Adjustment
from characters.rules.entries import Ruleset

REASON = "As given"


class Figure(NamedTuple):
    label: str
    target: str
    subject: str = ""
    # Otherwise it is added to what everyone has.
    fixed: bool = True


def figures(ruleset: Ruleset) -> dict[str, Figure]:
    """The numbers that describe an opponent in this ruleset."""
    found = {"hit_points": Figure("Hit points", "hit_points")}
    if ruleset.d20:
        found |= {
            "reflex": Figure("Reflex", "reflex"),
            "fortitude": Figure("Fortitude", "fortitude"),
            "will": Figure("Will", "will"),
            "flat_footed": Figure("Flat-footed", "flat_footed_reflex"),
            "threshold": Figure("Threshold", "threshold"),
            "shields": Figure("Shield rating", "shield_rating"),
        }
    else:
        found |= {
            "bab": Figure("Attack bonus", "bab"),
            "defense": Figure("Defense bonus", "reflex", fixed=False),
            "offensive": Figure("More Offensive dice", "offensive_dice", fixed=False),
            "defensive": Figure("More Defensive dice", "defensive_dice", fixed=False),
            "damage_dice": Figure("More Damage dice", "formula_dice", fixed=False),
            "damage": Figure("Damage bonus", "formula_damage", fixed=False),
        }
    found |= {"reduction": Figure("Damage reduction", "damage_reduction"), "speed": Figure("Speed", "speed")}
    unit = " dice" * bool(ruleset.check_dice)
    for name, skill in (("initiative", ruleset.initiative_skill), ("perception", ruleset.perception_skill)):
        if skill:
            found[name] = Figure(f"{name.title()}{unit}", "skill", skill)
    return found


def adjustments(ruleset: Ruleset, values: Mapping[str, int | None]) -> tuple[Adjustment, ...]:
    return tuple(
        Adjustment(figure.target, amount, REASON, figure.subject, figure.fixed)
        for name, figure in figures(ruleset).items()
        if (amount := values.get(name)) is not None
    )


def given(ruleset: Ruleset, held: tuple[Adjustment, ...]) -> dict[str, Adjustment]:
    """Which of a character's adjustments are these figures."""
    return {
        name: each
        for name, figure in figures(ruleset).items()
        for each in held
        if (each.target, each.subject, each.fixed) == (figure.target, figure.subject, figure.fixed)
        and (each.fixed or each.reason == REASON)
    }
