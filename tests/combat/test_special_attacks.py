"""Points put into powers, and attacks that cost or heal their user."""

import pytest

from characters.actions import play
from characters.rules.refusal import Refusal
from tests.combat.fight import Fight, bare, told, weapon_key

POINT = {"situations": ["force-point-in-a-power"]}


def against_an_ogre(table, classes="jedi 4", **options):
    fight = Fight(table)
    fight.add("Ogre", **bare(hp=100, fortitude=14, threshold=60))
    return fight.start(table.character(classes, name="Ven", **options), order=["Ven", "Ogre"])


def test_a_force_point_adds_dice_to_one_use_of_a_power(table):
    fight = against_an_ogre(table, has="use-the-force force-slam force-slam")
    page = table.client(table.player).get(f"/characters/{fight['Ven'].character.pk}/attack/force-slam/")
    assert 'value="force-point-in-a-power"' in page.text
    pending = fight.attack("Ven", "force-slam", "Ogre", dice="15", damage_dice="1 " * 6, **POINT)
    assert (fight.hp("Ogre"), fight["Ven"].sheet.play.force_points_spent) == (94, 1)
    assert not pending.exchange.boost, "one Force Point a round"
    fight.attack("Ven", "force-slam", "Ogre", dice="15", damage_dice="1 " * 4)
    assert (fight.hp("Ogre"), fight["Ven"].sheet.play.force_points_spent) == (90, 1)


def test_a_force_point_raises_or_stretches_a_power_that_is_switched_on(table):
    fight = against_an_ogre(table, has="use-the-force surge dark-rage")
    fight.attack("Ven", "surge", dice="13", **POINT)
    assert fight["Ven"].sheet.speed.total == 6 + 6 + 2
    fight.next(2)
    fight.attack("Ven", "dark-rage", dice="13", **POINT)
    fight.next(2)
    assert {slug: on.amount for slug, on in fight["Ven"].sheet.actives.items()} == {"dark-rage": 2}


@pytest.mark.parametrize(("plan", "toll"), [({}, 6), (POINT, 0)])
def test_vital_transfer_costs_half_of_what_it_heals(table, plan, toll):
    fight, healer = Fight(table), table.character("jedi 4", name="Ven", has="use-the-force vital-transfer")
    fight.start(healer, table.character("scout 3", name="Oss", damage=20))
    fight.attack("Ven", "vital-transfer", "Oss", dice="19", **plan)
    assert (fight["Oss"].sheet.play.damage, fight["Ven"].sheet.play.damage) == (8, toll)


@pytest.mark.parametrize(("patient", "reason"), [("Ven", "someone else"), ("R5", "needs repair")])
def test_vital_transfer_is_for_another_living_creature(table, patient, reason):
    fight, healer = Fight(table), table.character("jedi 4", name="Ven", has="use-the-force vital-transfer")
    fight.start(healer, table.character(name="R5", con=None, damage=20))
    with pytest.raises(Refusal, match=reason):
        fight.attack("Ven", "vital-transfer", patient, dice="19")


def test_dark_healing_drains_by_class_level_for_a_force_point(table):
    more = {"has": "dark-healing improved-dark-healing", "damage": 30, "listed_levels": 10}
    fight = against_an_ogre(table, "jedi 7, sith-apprentice 3", **more)
    assert "against Fortitude 14" in told(
        fight.attack("Ven", "Dark Healing", "Ogre", dice="4", damage_dice="4 4 4")
    )
    fight.next(2)
    fight.attack("Ven", "Dark Healing", "Ogre", dice="3", damage_dice="4 4 4")
    now = fight["Ven"].sheet.play
    assert (fight.hp("Ogre"), now.damage, now.force_points_spent) == (100 - 12 - 6, 30 - 12 - 6, 2)


def test_a_louder_bellow_costs_more_steps(table):
    fight = against_an_ogre(table, species="ithorian")
    play.set_toggle(table.actor(table.player), fight["Ven"].character.pk, "louder-bellow", 2)
    fight.attack("Ven", "Bellow", "Ogre", dice="10", damage_dice="2 " * 5)
    sheet = fight["Ven"].sheet
    assert (fight.hp("Ogre"), sheet.play.condition, sheet.actives) == (90, 3, {})


def test_a_charge_goes_off_on_any_roll_and_is_used_up(table):
    fight = against_an_ogre(table, gear="detonite")
    key = weapon_key(fight["Ven"].sheet, "Detonite")
    pending = fight.attack("Ven", key, "Ogre", dice="1", damage_dice="2 " * 5)
    assert (fight.hp("Ogre"), "against" in told(pending)) == (90, False)
    with pytest.raises(Refusal, match="no such attack"):
        fight.attack("Ven", key, "Ogre")


def test_a_rage_ends_after_five_rounds_plus_con(table):
    fight = against_an_ogre(table, species="wookiee")
    play.set_toggle(table.actor(table.player), fight["Ven"].character.pk, "rage", 1)
    fight.next(2 * 6 - 1)
    assert "rage" in fight["Ven"].sheet.actives
    fight.next()
    assert "rage" not in fight["Ven"].sheet.actives


def test_force_recovery_is_rolled_with_a_second_wind(table):
    hurt = table.character("jedi 20", has="force-recovery", damage=130)
    plain = table.sheet(hurt).second_wind_healing
    play.second_wind(table.actor(table.player), hurt.pk)
    assert 10 <= 130 - table.sheet(hurt).play.damage - plain <= 60
