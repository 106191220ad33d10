from dataclasses import replace
from fractions import Fraction

import pytest

from characters.rules.choices import Adjustment, FixedAttack, Purchase
from characters.rules.refusal import Refusal
from combat.rules import profiles
from combat.rules.advisor import advise
from combat.rules.forecast import Group, assault, attacks_to_drop
from combat.rules.odds import Odds
from combat.rules.planning import Study, rested, typical_foe
from combat.rules.plans import Aim
from combat.rules.tactics import ranked_attacks, trades
from tests.building import hero_sheet


def bare(reflex=10, hp=10, attack=None):
    numbers = (Adjustment("reflex", reflex, fixed=True), Adjustment("hit_points", hp, fixed=True))
    attacks = (FixedAttack("Gun", *attack, id=1),) if attack else ()
    return hero_sheet("", npc=True, ruleset="saga", adjustments=numbers, fixed_attacks=attacks)


def traded(attacker, reflex):
    return trades(attacker, "p1", lambda sheet: profiles.matchup(sheet, "p1", bare(reflex)))


@pytest.mark.parametrize(("reflex", "best"), [(5, 6), (14, 3), (22, 0)])
def test_the_best_power_attack_depends_on_the_target(reflex, best):
    (trade,) = traded(
        hero_sheet("soldier 6", str=14, has="power-attack", gear="mace", on="power-attack:2"), reflex
    )
    # +8 for 1d8 + 5. A natural 20 counts twice, and a natural 1 misses.
    by_hand = [(Fraction(19, 2) + n) * (min(max(29 - n - reflex, 1), 19) + 1) / 20 for n in range(7)]
    assert (trade.name, list(trade.damages), trade.current) == ("Power Attack", by_hand, 2)
    assert trade.best == best


@pytest.mark.parametrize(("reflex", "pays"), [(12, 1), (22, 0)])
def test_rapid_shot_pays_only_against_an_easy_target(reflex, pays):
    shooter = hero_sheet(
        "soldier 4", str=13, has="rapid-shot power-attack point-blank-shot", gear="blaster-rifle"
    )
    assert [(trade.name, trade.best) for trade in traded(shooter, reflex)] == [("Rapid Shot", pays)]


def test_the_best_attack_is_not_one_that_is_used_up():
    attacker = hero_sheet("soldier 4", ruleset="saga", gear="knife thermal-detonator blaster-rifle")
    assert ranked_attacks(attacker, bare())[0].name == "Blaster Rifle"


def test_attacks_to_drop_is_the_sum_of_the_chances_to_survive():
    odds = Odds(profiles.matchup(bare(attack=(15, "3d6")), "f1", bare(hp=25)))
    chances = {loss: weight / odds.lost.total for loss, weight in odds.lost.weights.items() if loss}
    surviving = 1 + sum(1 - odds.drop_within(attacks) for attacks in range(1, 21))
    assert attacks_to_drop(chances, 25) == pytest.approx(surviving)


def test_a_side_attacks_in_proportion_to_its_numbers():
    sure, poor = bare(attack=(30, "10")), bare(attack=(-30, "10"))
    found = assault([Group("Ace", sure), Group("Recruit", poor, 3)], [Group("Droid", bare(), 6)])
    assert found.attacks == [pytest.approx(1 / (0.95 / 4 + 0.05 * 3 / 4))]
    assert found.total == pytest.approx(6 * found.attacks[0])


def test_a_side_that_cannot_hurt_a_target_has_no_total():
    walled = hero_sheet("soldier", ruleset="saga", adjustments=(Adjustment("damage_reduction", 50),))
    found = assault([Group("Ace", bare(attack=(5, "2d6")))], [Group("Wall", walled), Group("Droid", bare())])
    assert (found.attacks[0], found.total) == (None, None)
    assert found.attacks[1] > 1


def test_a_typical_foe_has_the_characters_level_and_spends_in_thirds():
    foe = typical_foe(hero_sheet("noble 3, jedi 3"))
    assert (foe.level, foe.modifiers["dex"]) == (6, 2)
    assert [line.spent for line in foe.formula_talents["strike"].improvements] == [12, 12, 10]


def test_a_plan_prices_from_the_dice_already_bought_and_comes_true():
    bought = (Purchase("bolt", "damage", 2),)
    kira = rested(hero_sheet("scout 6", has="bolt", dex=16, purchases=bought, condition=3))
    study = Study(kira, "bolt", typical_foe(kira))
    (plan,) = advise(study.question(kira.talent_points_left, Aim.DAMAGE, 1)).best(1)
    totals = (Purchase("bolt", "offensive", plan.offensive), Purchase("bolt", "damage", 2 + plan.damage))
    later = hero_sheet("scout 6", has="bolt", dex=16, purchases=totals)
    assert kira.talent_points_left - later.talent_points_left == plan.cost
    assert Odds(replace(study, character=later).matchup).expected_damage == pytest.approx(plan.value)


@pytest.mark.parametrize(
    ("options", "guard"),
    [
        ({}, "bolt"),
        ({"defense": "strike"}, "strike"),
        ({"purchases": (Purchase("strike", "defensive"),)}, "strike"),
    ],
)
def test_defensive_dice_go_to_the_talent_that_defends(options, guard):
    kira = hero_sheet("scout 6", has="bolt", **options)
    assert Study(kira, "bolt", kira).guard.talent.slug == guard


def test_only_an_attacking_talent_is_advised_on():
    kira = hero_sheet("scout")
    with pytest.raises(Refusal):
        Study(kira, "unarmed", kira).question(5, Aim.DAMAGE, 1)


def test_a_grenade_given_as_finished_numbers_is_not_counted_on_either():
    printed = (FixedAttack("Frag grenade", 9, "4d6", area=True, id=1), FixedAttack("Gun", 9, "3d6", id=2))
    trooper = hero_sheet("soldier", ruleset="saga", gear="frag-grenade", fixed_attacks=printed)
    assert ranked_attacks(trooper, bare(hp=50))[0].name == "Gun"
