import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from characters.rules.dice import (
    Kind,
    RandomDice,
    Roll,
    TypedDice,
    dice_from,
    roll_d20,
    roll_formula,
    roll_highest,
    roll_sixes,
    with_advantage,
)
from characters.rules.formula import VARIABLES, parse
from characters.rules.refusal import Refusal
from tests.characters.rules.test_formula import formulas


def rolled(text, kind, typed, **values):
    with dice_from(typed) as dice:
        return roll_formula(parse(text), kind, values, dice)


@pytest.mark.parametrize("kind", [Kind.OFFENSIVE, Kind.DEFENSIVE])
def test_a_pool_scores_a_point_for_each_four_five_or_six(kind):
    roll = rolled("Attack Bonus + Dex + 5d6", kind, "5,3,4,2,1", bab=4, dex=3)
    assert roll.total == 9
    assert [die.counted for die in roll.dice] == [True, False, True, False, False]
    assert roll.parts == (("Attack Bonus", 4), ("Dex", 3))


@pytest.mark.parametrize(
    ("text", "total"), [("Strength + 3d6", 15), ("Strength x 2 + 3d6", 19), ("3d6x100", 1100), ("2d6-1d6", 7)]
)
def test_damage_sums_the_faces(text, total):
    assert rolled(text, Kind.DAMAGE, "3 6 2", str=4).total == total


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("1,2", "needs 3 dice, but you typed 2"),
        ("1,2,3,4", "needs 3 dice, but you typed 4"),
        ("1,7,3", "Die 2 is a d6, which cannot show 7"),
        ("0,1,3", "cannot show 0"),
        ("1,two,3", "“two” is not a face"),
        ("1," * 2000, "at most 2000 characters"),
    ],
)
def test_wrong_typed_dice_are_refused(typed, message):
    with pytest.raises(Refusal, match=message):
        rolled("3d6", Kind.DAMAGE, typed)


def test_a_pool_rolls_only_d6():
    with pytest.raises(Refusal, match="has a d8"):
        rolled("2d8", Kind.OFFENSIVE, "")


def test_system_dice_show_every_face_and_no_other():
    dice = dice_from("  ")
    assert not dice.typed
    assert set(dice.faces([6] * 500)) == {1, 2, 3, 4, 5, 6}


def test_a_force_point_joins_a_d20_check_without_changing_its_natural():
    roll = roll_d20(5, TypedDice([12])).joined(roll_highest(2, 6, TypedDice([2, 5])))
    assert (roll.total, roll.natural, roll.typed) == (22, 12, True)


def test_an_ability_score_drops_one_lowest_die():
    roll = roll_highest(4, 6, TypedDice([2, 6, 2, 5]), keep=3)
    assert (roll.total, [die.counted for die in roll.dice]) == (13, [True, True, False, True])


def test_a_skill_pool_counts_sixes():
    assert roll_sixes(4, TypedDice([6, 5, 6, 1])).total == 2
    assert roll_sixes(-2, TypedDice([])).total == 0


@pytest.mark.parametrize(("advantage", "natural"), [(1, 17), (0, 4), (-1, 4)])
def test_advantage_keeps_one_whole_roll(advantage, natural):
    dice = TypedDice([4, 17])
    roll = with_advantage(lambda: roll_d20(2, dice), advantage)
    assert (roll.natural, roll.total, len(roll.dice)) == (natural, natural + 2, 1 + abs(advantage))


@settings(derandomize=True, deadline=None)
@given(formulas, st.integers(0, 1000))
def test_a_roll_survives_json_and_replays_from_its_faces(formula, seed):
    values = dict.fromkeys(VARIABLES, 2)
    roll = roll_formula(formula, Kind.DAMAGE, values, RandomDice(seed))
    assert Roll.from_json(json.loads(json.dumps(roll.as_json()))) == roll
    with TypedDice(die.face for die in roll.dice) as dice:
        assert roll_formula(formula, Kind.DAMAGE, values, dice).total == roll.total
