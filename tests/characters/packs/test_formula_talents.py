"""The formula talents that we made up, against the published Bolt."""

import pytest

from characters.rules.choices import Purchase
from characters.rules.entries import FormulaTalent
from characters.rules.formula import parse
from characters.rules.vocabulary import IMPROVEMENTS
from combat.rules.odds import Odds
from combat.rules.profiles import matchup
from tests.building import hero_sheet, shipped_library
from tests.characters.packs.test_content import RULESETS

TALENTS = shipped_library("saga-d6").all(FormulaTalent)
ATTACKS = [
    (ruleset, talent.slug)
    for ruleset in RULESETS
    for talent in shipped_library(ruleset).all(FormulaTalent)
    # Strike is free, and the talents with prerequisites are published for high levels.
    if talent.offensive and not talent.everyone and not talent.prerequisites
]
SCORES = dict.fromkeys(("str", "dex", "con", "int", "wis", "cha"), 14)


def expected_damage(ruleset, slug, level, dice):
    """Of one use against an equal, with `dice` bought for each formula."""
    classes = f"{'martialist' if ruleset == 'elemental' else 'soldier'} {level}"

    def fighter(talent, *kinds):
        purchases = tuple(Purchase(talent, kind, dice) for kind in kinds)
        return hero_sheet(classes, ruleset=ruleset, has=talent, purchases=purchases, **SCORES)

    return Odds(
        matchup(fighter(slug, "offensive", "damage"), slug, fighter("strike", "defensive"))
    ).expected_damage


@pytest.mark.parametrize(("ruleset", "slug"), ATTACKS)
@pytest.mark.parametrize(("level", "dice"), [(1, 1), (7, 5), (20, 9)])
def test_power_stays_near_bolts(ruleset, slug, level, dice):
    ratio = expected_damage(ruleset, slug, level, dice) / expected_damage(ruleset, "bolt", level, dice)
    assert 0.7 <= ratio <= 1.3


def test_between_them_they_use_every_part_and_improvement():
    assert {each.kind for talent in TALENTS for each in talent.improvements} == IMPROVEMENTS.keys()
    formulas = [parse(text) for t in TALENTS for text in (t.offensive, t.defensive, t.damage) if text]
    assert {name for formula in formulas for name, _ in formula.terms} == {"bab", "bdb", *SCORES}
    assert {1, -1} <= {formula.constant for formula in formulas}
    assert any(term.multiplier > 1 for formula in formulas for term in formula.dice)
    assert {effect.target for talent in TALENTS for effect in talent.effects} == {"bab", "bdb"}
    assert any(talent.heals for talent in TALENTS) and any(talent.area for talent in TALENTS)
