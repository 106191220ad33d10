import pytest

from characters.rules.choices import Adjustment, Purchase
from characters.rules.damage import Hit, apply_hit, body_of, played
from characters.rules.entries import Effect, Feature, ForcePower
from characters.rules.powers import power_line
from characters.rules.refusal import Refusal
from combat.rules import profiles
from tests.building import hero_sheet


def soldier(**options):
    return hero_sheet("soldier 4", **{"str": 14, "dex": 16, "gear": "blaster-rifle knife net"} | options)


RIFLE, KNIFE, NET = "p1", "p2", "p3"


@pytest.mark.parametrize(
    ("key", "mine", "theirs", "bonus", "defense"),
    [
        (RIFLE, "", "", 7, 18),
        (RIFLE, "medium-range", "cover concealed", 0, 23),
        (RIFLE, "", "prone flat-footed", 2, 15),
        (RIFLE, "aiming", "improved-cover", 7, 18),
        (RIFLE, "aiming autofire", "cover", 2, 23),
        (KNIFE, "aiming", "cover", 6, 23),
        (RIFLE, "target-denied-dex", "", 7, 15),
        (KNIFE, "flanking", "prone", 13, 18),
        (KNIFE, "", "helpless", 11, 10),
        (KNIFE, "", "helpless prone", 11, 10),
    ],
)
def test_a_weapon_meets_the_target_as_it_stands(key, mine, theirs, bonus, defense):
    matchup = profiles.matchup(soldier(on=mine), key, soldier(on=theirs))
    assert (matchup.bonus, matchup.defense) == (bonus, defense)


@pytest.mark.parametrize(
    ("mine", "theirs", "offensive", "defensive", "flat"),
    [
        ({}, {}, 2, 2, 7),
        ({"purchases": (Purchase("strike", "offensive", 3),), "condition": 2}, {"on": "cover"}, 3, 7, 7),
        ({"condition": 3}, {"on": "prone flat-footed"}, 2, 0, 7),
        ({}, {"on": "helpless cover"}, 7, 0, -1),
    ],
)
def test_a_talent_gains_and_loses_dice(mine, theirs, offensive, defensive, flat):
    matchup = profiles.matchup(soldier(**mine), "strike", soldier(**theirs))
    assert (matchup.offensive.rolled.dice_count, matchup.offensive.flat) == (offensive, 7)
    assert (matchup.defensive.rolled.dice_count, matchup.defensive.flat) == (defensive, flat)


@pytest.mark.parametrize(
    ("mine", "theirs", "dice"),
    [
        ("", {}, 3),
        ("", {"on": "flat-footed"}, 4),
        ("", {"condition": 5}, 4),
        ("target-denied-dex", {}, 4),
        ("target-denied-dex", {"has": "uncanny-dodge-i"}, 3),
    ],
)
def test_sneak_attack_follows_the_targets_state(mine, theirs, dice):
    matchup = profiles.matchup(soldier(has="sneak-attack", on=mine), RIFLE, soldier(**theirs))
    assert matchup.attack.damage.rolled.dice_count == dice


@pytest.mark.parametrize(("mine", "advantage"), [(0, 1), (1, 1), (-1, 0)])
def test_advantage_against_a_target_joins_the_attackers_own(mine, advantage):
    attacker = soldier(adjustments=(Adjustment("attack_advantage", mine),))
    target = soldier(adjustments=(Adjustment("advantage_against", 1),))
    assert profiles.matchup(attacker, "strike", target).offensive.advantage == advantage


def test_bare_numbers_defend_with_reflex_less_ten():
    turret = hero_sheet("", npc=True, adjustments=(Adjustment("reflex", 16, fixed=True),))
    assert str(profiles.defender(turret).defensive.rolled) == "2d6 + 6"


def test_talents_ride_on_a_hit():
    attack = profiles.attack(soldier(has="devastating-attack:rifles triple-crit:blaster-rifle"), RIFLE)
    assert (attack.harm.threshold_lowered, attack.critical_multiplier) == (5, 3)


def test_a_weapon_with_no_damage_deals_none():
    matchup = profiles.matchup(soldier(), NET, soldier())
    assert matchup.hit(matchup.d20_outcome(20, 30), 0).amount == 0


def test_a_force_power_is_a_check_that_can_deal_half():
    jedi = hero_sheet("jedi 4", has="use-the-force")
    attack = profiles.power_attack(jedi, power_line(jedi, jedi.library.find(ForcePower, "force-lightning")))
    matchup = profiles.against(attack, soldier(on="prone"))
    assert matchup.bonus == 7
    assert matchup.hit(matchup.d20_outcome(2, 9), 30).amount == 15


def test_an_attack_that_is_not_there_is_refused():
    with pytest.raises(Refusal, match="no such attack"):
        profiles.attack(soldier(), "bolt")


def test_a_lesser_reduction_counts_when_the_best_is_bypassed():
    hide = Feature(
        slug="hide",
        name="Hide",
        effects=(Effect(target="damage_reduction", amount=5, unless=("damage:energy",)),),
    )
    target = soldier(has="hide", homebrew=(hide,), adjustments=(Adjustment("damage_reduction", 2),))
    assert [apply_hit(body_of(target), Hit(10, kind)).lost for kind in ("slashing", "energy")] == [5, 8]


def test_a_wound_goes_back_into_play():
    target = soldier(adjustments=(Adjustment("shield_rating", 15),), shield_lost=5, bonus_hit_points=4)
    play = played(target, apply_hit(body_of(target), Hit(30)).after)
    assert (play.shield_lost, play.bonus_hit_points, play.damage, play.condition) == (10, 0, 16, 1)
