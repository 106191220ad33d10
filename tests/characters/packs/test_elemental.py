"""Elemental D6: its class tables, hit dice, checks, advantage and conditions."""

import pytest

from characters.rules.dice import TypedDice
from characters.rules.entries import CharacterClass, FormulaTalent
from characters.rules.hit_dice import hit_dice
from combat.rules.profiles import matchup
from tests.building import hero_sheet, shipped_library

ELEMENTAL = shipped_library("elemental")


def binder(classes="aeromancer", species="baumeni", **options):
    return hero_sheet(classes, ruleset="elemental", species=species, **options)


def rooms(sheet, level):
    return {slot.kind: slot.room for slot in sheet.advancement.levels[level - 1].slots}


def points(*skills, level=1):
    return [(level, "rank", skill) for skill in skills]


@pytest.mark.parametrize(
    ("classes", "bab", "bdb"),
    [
        ("aeromancer 5, martialist 3", 2, 3),
        ("petramancer 20", 4, 6),
        ("hydromancer 9", 3, 3),
        ("desimancer 16", 4, 4),
        ("martialist 17", 6, 6),
        ("pyromancer 14", 5, 3),
        ("hydromancer 1, pyromancer 1", 0, 0),
    ],
)
def test_base_bonuses(classes, bab, bdb):
    sheet = binder(classes)
    assert (sheet.bab.total, sheet.bdb.total) == (bab, bdb)


def test_every_class_has_220_points_and_an_attack():
    assert len(ELEMENTAL.all(CharacterClass)) == 6
    for each in ELEMENTAL.all(CharacterClass):
        assert binder(f"{each.slug} 20").talent_points.total == 220
        own = [talent for talent in ELEMENTAL.all(FormulaTalent) if talent.trees == each.trees]
        assert any(talent.offensive and talent.damage and not talent.prerequisites for talent in own)


def test_there_is_no_d20_half():
    sheet = binder("martialist 8")
    assert list(sheet.scores) == ["str", "dex", "int", "wis"]
    assert not sheet.weapons and not sheet.force_points.left and not sheet.second_winds.left
    assert not {"reflex", "fortitude", "will", "threshold"} & sheet.numbers.keys()


def test_hit_points_are_the_species_dice_with_six_more_at_first():
    sheet = binder("aeromancer 2, martialist 1", wis=14, dice=(10, 12))
    first = sheet.advancement.levels[0].character_class
    assert [hit_dice(sheet.standing, first, number).count for number in (1, 2, 12, 13)] == [9, 3, 3, 0]
    # The first level averages 31.5, and each of the three adds Res +2 and the Baumeni's 2.
    assert sheet.hit_points.total == 31 + 10 + 12 + 3 * 4


def test_hit_points_stop_after_level_12():
    assert binder("hydromancer 12", wis=16).hit_points == binder("hydromancer 20", wis=16).hit_points


def test_what_levels_open():
    sheet = binder("aeromancer 4, martialist 1", species="human")
    assert rooms(sheet, 1) == {"ability": 2, "rank": 3, "focus": 2, "talent": 3}
    assert rooms(sheet, 3) == {"rank": 3, "feat": 1}
    assert rooms(sheet, 4) == {"ability": 2, "rank": 3, "talent": 1}
    assert rooms(sheet, 5) == {"rank": 3, "focus": 1, "talent": 2}


def test_a_human_may_put_both_points_in_one_score():
    sheet = binder(species="human", picks=[(1, "ability", "dex")] * 2)
    assert (sheet.scores["dex"].total, sheet.problems) == (12, [])


def test_the_first_levels_speed_is_gained_once():
    assert binder("aeromancer 5, martialist 3").speed.total == 7


def test_a_skill_check_counts_sixes_on_four_dice_plus_ranks_and_ability():
    check = binder(dex=14, picks=points("stealth", "stealth", "stealth")).skill("stealth").check
    assert check.shown == "8d6"
    assert check.roll(TypedDice([6, 5, 6, 1, 4, 4, 2, 6])).total == 3


def test_ranks_cost_more_each_and_stop_at_half_the_score():
    assert binder(picks=points("stealth", "stealth")).skill("stealth").check.shown == "5d6"
    capped = binder(dex=3, picks=points("stealth", "stealth"))
    assert capped.problems == ["Stealth: Dexterity limits its ranks to 1"]


def test_an_ability_check_counts_fives_and_sixes_and_advantage_rolls_twice():
    assert binder().check("dex").roll(TypedDice([5, 6, 4, 1])).total == 2
    assert binder(on="advantage").check("dex").roll(TypedDice([5, 1, 1, 1, 5, 6, 6, 1])).total == 3


@pytest.mark.parametrize(
    ("has", "on", "shown"),
    [
        ("", "advantage", "7d6"),
        ("", "disadvantage", "1d6"),
        ("", "advantage disadvantage", "4d6"),
        ("resourceful:stealth", "disadvantage", "4d6"),
        ("resourceful:medicine", "disadvantage", "1d6"),
    ],
)
def test_advantage_on_a_skill_is_three_dice(has, on, shown):
    assert binder(has=has, on=on).skill("stealth").check.shown == shown


def test_below_a_third_of_hit_points_every_roll_has_disadvantage():
    def strike(damage):
        line = binder(damage=damage).formula_talents["strike"]
        return [pool.advantage for pool in (line.offensive, line.defensive, line.damage)]

    assert binder().hit_points.total == 33
    assert (strike(22), strike(23)) == ([0, 0, 0], [-1, -1, -1])
    assert [binder(damage=damage).wound_states for damage in (22, 23)] == [[], ["Bloodied"]]
    assert hero_sheet("scout", damage=23).wound_states == []


def test_a_blinded_target_gives_advantage_and_defends_badly():
    fight = matchup(binder(), "strike", binder(on="blinded"))
    assert (fight.offensive.advantage, fight.defensive.advantage) == (1, -1)
    assert matchup(binder(on="blinded prone"), "strike", binder(on="blinded")).offensive.advantage == 0


def test_initiative_ties_go_to_the_higher_dex():
    assert binder(dex=15).initiative_tiebreak > binder(dex=14, picks=points("initiative")).initiative_tiebreak


def test_bleeding_is_its_amount_each_round():
    assert binder(on="bleeding:4").round_damage.total == 4
