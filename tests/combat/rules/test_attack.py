from dataclasses import replace

import pytest

from characters.rules.damage import Body, Hit, apply_hit
from characters.rules.dice import Kind, TypedDice
from characters.rules.formula import parse
from combat.rules.attack import (
    D20Attack,
    Defender,
    Defense,
    Location,
    Matchup,
    Pool,
    PoolAttack,
    Situation,
)

TORSO = Location("torso", "Torso", 1, adds_strength=True)
LEGS = Location("legs", "Legs", 2)
HEAD = Location("head", "Head", 5, tests_threshold=True)
BLASTER = D20Attack(5, Pool(parse("3d6")))
BOLT = PoolAttack(
    Pool(parse("BAB + Dex + 2d6"), (("bab", 4), ("dex", 3))),
    Pool(parse("2d6")),
    strength=3,
    locations=(TORSO, LEGS, HEAD),
)
TARGET = Defender(
    Body(40, threshold=15),
    reflex=18,
    will=12,
    defensive=Pool(parse("BDB + Dex + 4d6"), (("bdb", 4), ("dex", 3))),
)


@pytest.mark.parametrize(
    ("attack", "target", "situation", "natural", "damage"),
    [
        ({}, {}, {}, 12, 0),
        ({}, {}, {}, 13, 11),
        ({"bonus": 30}, {}, {}, 1, 0),
        ({"bonus": -30}, {}, {}, 20, 22),
        ({"critical_from": 19, "critical_multiplier": 3}, {}, {}, 19, 33),
        ({"critical_from": 19, "bonus": -5}, {}, {}, 19, 0),
        ({}, {}, {"destiny": True}, 1, 22),
        ({}, {}, {"modifiers": (("Prone", -5), ("Aided", 2))}, 15, 0),
        ({}, {}, {"modifiers": (("Aided", 2),)}, 11, 11),
        ({"against": Defense.WILL}, {}, {}, 7, 11),
        ({"is_check": True, "bonus": 30}, {}, {}, 1, 11),
        ({"is_check": True}, {}, {}, 20, 11),
        ({"is_check": True, "half_on_miss": True}, {}, {}, 2, 5),
        ({"area": True, "bonus": -30}, {}, {}, 20, 11),
        ({"area": True}, {}, {}, 5, 5),
        ({"area": True}, {}, {}, 4, 0),
        ({"area": True, "bonus": 12}, {}, {}, 1, 0),
        ({"area": True}, {"covered": True}, {}, 12, 0),
        ({"area": True}, {"evasion": True}, {}, 13, 5),
        ({"area": True}, {"evasion": True}, {}, 12, 0),
        ({"area": True}, {}, {"splashed": True}, 13, 5),
        ({"area": True}, {}, {"splashed": True}, 12, 0),
    ],
)
def test_what_a_d20_attack_makes_of_eleven_damage(attack, target, situation, natural, damage):
    matchup = Matchup(replace(BLASTER, **attack), replace(TARGET, **target), Situation(**situation))
    outcome = matchup.d20_outcome(natural, natural + matchup.bonus)
    assert matchup.hit(outcome, 11).amount == damage
    assert outcome.deals_damage == bool(damage)


def test_a_miss_that_deals_half_inflicts_no_extra_step():
    matchup = Matchup(replace(BLASTER, half_on_miss=True, harm=Hit(steps=1)), TARGET)
    assert [matchup.hit(matchup.d20_outcome(10, total), 8).steps for total in (17, 18)] == [0, 1]


@pytest.mark.parametrize(
    ("offensive", "hit", "locations"),
    [
        (8, False, ()),
        (9, True, ()),
        (10, True, (TORSO,)),
        (13, True, (TORSO, LEGS)),
        (14, True, (TORSO, LEGS, HEAD)),
    ],
)
def test_ties_hit_and_the_margin_opens_locations(offensive, hit, locations):
    matchup = Matchup(BOLT, TARGET)
    outcome = matchup.pool_outcome(offensive, 9)
    assert (outcome.hit, matchup.locations(outcome)) == (hit, locations)


@pytest.mark.parametrize(("strength", "armored", "amount"), [(3, False, 10), (3, True, 7), (-2, False, 7)])
def test_a_torso_hit_adds_a_strength_bonus_unless_armored(strength, armored, amount):
    matchup = Matchup(replace(BOLT, strength=strength), replace(TARGET, armored=armored))
    assert matchup.hit(matchup.pool_outcome(10, 9), 7, TORSO).amount == amount


@pytest.mark.parametrize(("location", "dead"), [(None, False), (TORSO, False), (HEAD, True)])
def test_only_a_head_hit_tests_the_threshold(location, dead):
    matchup = Matchup(BOLT, TARGET)
    after = apply_hit(TARGET.body, matchup.hit(matchup.pool_outcome(20, 9), 50, location)).after
    assert (after.down, after.dead) == (True, dead)


def test_a_hit_deals_at_least_one():
    matchup = Matchup(BOLT, TARGET)
    assert matchup.hit(matchup.pool_outcome(9, 9), -4).amount == 1


def test_a_destiny_point_hits_and_doubles():
    matchup = Matchup(BOLT, TARGET, Situation(destiny=True))
    assert matchup.hit(matchup.pool_outcome(0, 9), 7).amount == 14


def test_a_house_rule_gives_ties_to_the_defender():
    matchup = Matchup(replace(BOLT, wins_ties=False), TARGET)
    assert [matchup.pool_outcome(total, 9).hit for total in (9, 10)] == [False, True]


@pytest.mark.parametrize(("modifier", "dice"), [(2, 4), (-5, 0)])
def test_a_modifier_adds_and_removes_pool_dice(modifier, dice):
    offensive = Matchup(BOLT, TARGET, Situation((("Situation", modifier),))).offensive
    assert (offensive.rolled.dice_count, offensive.flat) == (dice, 7)


def test_a_bonus_cancels_a_penalty_before_it_adds_dice():
    assert (
        BOLT.offensive.with_extra_dice(-5).with_extra_dice(4).roll(Kind.OFFENSIVE, TypedDice([6])).total == 8
    )
