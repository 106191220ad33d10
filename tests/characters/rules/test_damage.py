from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from characters.rules.damage import (
    Body,
    Hit,
    Reduction,
    apply_hit,
    gain_bonus_hp,
    heal,
    move_on_track,
    survive,
    try_to_wake,
)
from characters.rules.dice import TypedDice, roll_d20
from characters.rules.refusal import Refusal

HERO = Body(max_hp=40, threshold=20)
UNCONSCIOUS = replace(HERO, damage=40, condition=5, threshold=10)


@pytest.mark.parametrize(
    ("body", "hit", "hp", "condition", "dead"),
    [
        ({}, Hit(19), 21, 0, False),
        ({}, Hit(20), 20, 1, False),
        ({}, Hit(39), 1, 1, False),
        ({}, Hit(40), 0, 5, True),
        ({"damage": 30}, Hit(19), 0, 5, False),
        ({}, Hit(99, tests_threshold=False), 0, 5, False),
        ({"threshold": None}, Hit(99, steps=1), 0, 0, False),
        ({"condition": 4}, Hit(20), 20, 5, False),
        ({"condition": 5}, Hit(20), 20, 5, True),
        ({"condition": 5}, Hit(3, finishing=True), 37, 5, True),
        ({}, Hit(15, threshold_lowered=5, steps_on_threshold=1), 25, 2, False),
        ({"shield": 10}, Hit(5, steps=1, steps_on_damage=1), 40, 1, False),
        ({}, Hit(5, steps_on_damage=1, steps_on_threshold=1), 35, 1, False),
        ({"bonus_hp": 15}, Hit(20), 35, 1, False),
        ({"shield": 5, "reductions": (Reduction(2), Reduction(5))}, Hit(29), 21, 0, False),
        ({"shield": 5, "reductions": (Reduction(5),)}, Hit(15, ignores_reduction=True), 30, 0, False),
        ({"reductions": (Reduction(5, "energy"), Reduction(2))}, Hit(10, "Electricity"), 32, 0, False),
        ({"reductions": (Reduction(5, "energy or ion"),)}, Hit(10, "slashing or piercing"), 35, 0, False),
        ({"reductions": (Reduction(8),)}, Hit(10, reduction_lowered=5), 33, 0, False),
        ({"reductions": (Reduction(2),)}, Hit(10, reduction_lowered=5), 30, 0, False),
        ({"threshold": 0, "shield": 5}, Hit(5), 40, 0, False),
        ({}, Hit(21, stun=True), 30, 2, False),
        ({}, Hit(99, stun=True), 0, 5, False),
        ({"droid": True}, Hit(99, stun=True), 40, 0, False),
        ({"droid": True}, Hit(21, "ion"), 30, 2, False),
        ({"cybernetic": True}, Hit(21, "Ion"), 30, 2, False),
        ({}, Hit(21, "ion"), 30, 0, False),
        ({}, Hit(21, "explosion"), 19, 1, False),
    ],
)
def test_applying_a_hit(body, hit, hp, condition, dead):
    after = apply_hit(replace(HERO, **body), hit).after
    assert (after.hp, after.condition, after.dead) == (hp, condition, dead)


@pytest.mark.parametrize(("amount", "shield"), [(10, 10), (11, 5)])
def test_a_shield_falls_only_to_damage_above_its_rating(amount, shield):
    assert apply_hit(replace(HERO, shield=10), Hit(amount)).after.shield == shield


def test_a_wound_tells_each_stage():
    body = replace(HERO, shield=5, bonus_hp=3, reductions=(Reduction(2),))
    assert apply_hit(body, Hit(30)).notes() == [
        "Shields stop 5",
        "Shield rating falls to 0",
        "Damage reduction stops 2",
        "Bonus hit points take 3",
        "Hit points 40 to 20",
        "Reaches the damage threshold",
        "Down 1 step on the condition track",
    ]


def test_a_force_point_turns_death_into_unconsciousness():
    dead = apply_hit(HERO, Hit(50)).after
    with pytest.raises(Refusal):
        heal(dead, 5)
    assert survive(dead) == replace(HERO, damage=40, condition=5)
    with pytest.raises(Refusal):
        survive(HERO)


def test_healing_wakes_one_step_up_and_stops_at_the_maximum():
    woken = heal(replace(UNCONSCIOUS, damage=45), 3)
    assert (woken.hp, woken.condition, woken.down) == (3, 4, False)
    assert heal(woken, 99) == replace(woken, damage=0)


def test_bonus_hit_points_keep_the_larger_pool():
    assert gain_bonus_hp(gain_bonus_hp(HERO, 8), 5).bonus_hp == 8


def test_the_track_has_two_ends():
    assert [move_on_track(HERO, steps).condition for steps in (-1, 2, 9)] == [0, 2, 5]


@pytest.mark.parametrize(
    ("face", "con", "stunned", "hp", "dead"),
    [
        (10, 0, False, 7, False),
        (6, 0, False, 0, False),
        (5, 0, False, 0, True),
        (1, 9, False, 0, True),
        (1, 0, True, 0, False),
    ],
)
def test_the_check_to_wake(face, con, stunned, hp, dead):
    after = try_to_wake(UNCONSCIOUS, roll_d20(con, TypedDice([face])), 7, stunned=stunned)
    assert (after.hp, after.dead) == (hp, dead)


@given(st.integers(0, 39), st.integers(0, 20), st.integers(0, 20), st.integers(0, 10), st.integers(0, 99))
def test_every_point_of_a_hit_is_accounted_for(damage, bonus_hp, shield, reduction, amount):
    body = replace(HERO, damage=damage, bonus_hp=bonus_hp, shield=shield, reductions=(Reduction(reduction),))
    wound = apply_hit(body, Hit(amount))
    assert wound.shielded + wound.reduced + wound.lost == amount
    assert wound.after.hp + wound.after.bonus_hp == max(body.hp + bonus_hp - wound.lost, 0)
