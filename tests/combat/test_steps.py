"""The less common steps of a fight, taken through the buttons that the pages offer."""

import re
from dataclasses import replace

import pytest

from characters.models import Campaign
from characters.rules.choices import Active
from characters.rules.refusal import Refusal
from combat.actions import assists, effects, encounters, resolving, turns, wounds
from combat.models import PendingAttack
from tests.combat.fight import Fight, bare, last_event, told
from tests.combat.reading import words


@pytest.fixture
def fight(table):
    """Kira is +7 with her pistol for 3d6 + 2, and Strike is 7 + 2d6. A Trooper defends with 5 + 2d6."""
    Campaign.objects.update(destiny_points=True)
    fight = Fight(table)
    fight.add("Trooper", 2)
    has = "use-the-force force-grip"
    kira = table.character("soldier 4", dex=16, has=has, gear="blaster-pistol")
    return fight.start(kira, order=["Kira", "Trooper 1", "Trooper 2"])


def press(table, user, page, address, step, **fields):
    """The button whose value starts with `step`, which the page must offer."""
    client = table.client(user)
    value = re.search(f'name="step" value="({step}[^"]*)"', client.get(page).text)[1]
    assert client.post(address, {"step": value, **fields}).status_code == 302


def test_a_force_point_adds_its_result_as_offensive_dice(fight, table):
    pending = fight.attack("Kira", "strike", "Trooper 1", by=table.gm, dice="1 1", defense_dice="6 1")
    press(table, table.player, fight.page, pending.get_absolute_url(), "force", dice="4")
    exchange = PendingAttack.objects.get().exchange
    added = exchange.roll.dice[2:]
    assert (len(added), exchange.roll.total) == (4, 7 + sum(die.face >= 4 for die in added))
    assert (exchange.remarks, fight["Kira"].sheet.play.force_points_spent) == (
        ("Force Point: 4 more dice",),
        1,
    )


@pytest.mark.parametrize(("face", "dice", "left"), [("7", 0, 30), ("8", 2, 26), ("13", 4, 22), ("19", 6, 18)])
def test_a_powers_tier_sets_its_damage(fight, table, face, dice, left):
    pending = fight.attack("Kira", "force-grip", "Trooper 1", dice=face)
    if pending.open:
        resolving.roll_damage(table.actor(table.player), pending.key, typed="2 " * dice)
    assert fight.hp("Trooper 1") == left


def test_a_tiers_damage_has_its_own_type(fight):
    exchange = fight.attack("Kira", "force-grip", "Trooper 1", dice="19").exchange
    ionized = replace(exchange, tiers=tuple(replace(tier, damage="2d6 [Ion]") for tier in exchange.tiers))
    assert [each.hit(each.targets[0]).damage_type for each in (exchange, ionized)] == ["", "Ion"]


def test_a_destiny_point_makes_any_roll_a_critical_hit(fight):
    fight.attack("Kira", "Blaster Pistol", "Trooper 1", dice="1", damage_dice="1 1 1", destiny=True)
    assert (fight.hp("Trooper 1"), fight["Kira"].sheet.destiny_points.left) == (20, 3)


def test_a_coup_de_grace_kills_the_unconscious_and_takes_the_whole_turn(fight):
    plan = {"dice": "1", "damage_dice": "1 1 1", "finishing": True}
    with pytest.raises(Refusal, match="helpless"):
        fight.attack("Kira", "Blaster Pistol", "Trooper 1", **plan)
    effects.add_effect(fight.gm, fight.pk, [fight.keys["Trooper 1"]], Active("helpless"))
    effects.add_effect(fight.gm, fight.pk, [fight.keys["Trooper 2"]], Active("", 50, target="threshold"))
    wounds.move_on_track(fight.gm, fight.pk, [fight.keys["Trooper 2"]], 5)
    for name in ("Trooper 1", "Trooper 2"):
        fight.attack("Kira", "Blaster Pistol", name, **plan)
    assert [(fight.hp(f"Trooper {n}"), fight[f"Trooper {n}"].sheet.play.dead) for n in "12"] == [
        (20, False),
        (20, True),
    ]
    assert fight["Kira"].combatant.swift


def test_a_helpless_opponent_of_bare_numbers_rolls_no_dice_and_loses_five(fight):
    effects.add_effect(fight.gm, fight.pk, [fight.keys["Trooper 1"]], Active("helpless"))
    defensive = fight.attack("Kira", "strike", "Trooper 1").exchange.targets[0].defensive
    assert (defensive.dice, defensive.total) == ((), 0)


def test_help_with_a_check_lasts_through_the_allys_next_turn(fight, table):
    trooper = fight["Trooper 1"]
    assists.assist(fight.gm, trooper.character.pk, "check", fight.keys["Kira"], "climb", "19", trooper.key)
    bonuses = []
    for _ in range(5):
        bonuses.append(sum(active.amount for active in fight["Kira"].sheet.play.actives))
        fight.next()
    assert bonuses == [2, 2, 2, 2, 0]


def test_a_second_wind_costs_a_swift_action(fight, table):
    key = fight.keys["Kira"]
    wounds.deal_damage(fight.gm, fight.pk, [key], 30, "loss")
    press(table, table.player, fight.page, f"/combatants/{key}/", "second-wind")
    assert (fight.hp("Kira"), fight["Kira"].combatant.swift) == (16 + 46 // 4, True)
    assert "second-wind" not in table.client(table.player).get(fight.page).text


def test_the_gm_ends_an_effect_and_players_hear_only_of_what_they_could_see(fight, table):
    address, secrets = f"/combatants/{fight.keys['Trooper 1']}/", []
    for active in (Active("prone"), Active("", 2, "Stims", "reflex")):
        effects.add_effect(fight.gm, fight.pk, [fight.keys["Trooper 1"]], active)
        press(table, table.gm, address, address, "end:")
        secrets.append(last_event().secret)
    assert (secrets, fight["Trooper 1"].sheet.play.actives) == ([False, True], ())


def test_a_readied_action_taken_in_the_next_round_replaces_the_turn(fight, table):
    fight.next(2)
    turns.ready(fight.gm, fight.keys["Trooper 2"], "Duck")
    fight.next()
    press(table, table.gm, fight.page, f"/combatants/{fight.keys['Trooper 2']}/", "trigger")
    assert [fight.turn, fight.next(), fight.next()] == [(2, "Trooper 1"), (3, "Kira"), (3, "Trooper 2")]


def test_a_hero_arrives_late_with_a_cooldown_still_running(fight, table):
    oss = table.character("soldier 4", name="Oss", has="stone-guard", cooldowns=(("stone-guard", 2),))
    table.client(table.gm).post(f"/encounters/{fight.pk}/add/", {"who": f"hero:{oss.pk}", "count": 1})
    assert fight["Oss"].may_type_initiative
    waits = []
    for _ in range(3):
        waits.append(fight["Oss"].sheet.formula_talents["stone-guard"].ready_in)
        fight.next(4)
    assert waits == [2, 1, 0]


def test_each_copy_starts_under_its_npcs_standing_effects(table):
    fight = Fight(table)
    npc = fight.add("Sniper", 2, **bare(), on="prone")
    address = f"/combatants/{fight.keys['Sniper 1']}/"
    press(table, table.gm, address, address, "end:")
    sheets = fight["Sniper 1"].sheet, fight["Sniper 2"].sheet, table.sheet(npc)
    assert ["prone" in sheet.actives for sheet in sheets] == [False, True, True]


def test_a_splash_and_evasion_halve_a_hit_and_all_apply_in_one_tap(table):
    fight = Fight(table)
    fight.add("Trooper", 2)
    fight.add("Scout", classes="scout 2", npc=True, has="evasion")
    fight.start(table.character("soldier 4", gear="blaster-cannon", force_points_spent=7))
    encounters.edit_encounter(fight.gm, fight.pk, applying="on tap")
    full, targets = fight.hp("Scout"), ("Trooper 1", "Trooper 2")
    plan = {"dice": "20", "damage_dice": "4 4 2"}
    splash = fight.attack("Kira", "Blaster Cannon", *targets, **plan)
    assert "6 damage (half beside the main target)" in told(splash)
    assert "Apply to all" in words(table.client(table.gm).get(fight.page))
    table.client(table.gm).post(splash.get_absolute_url(), {"step": "apply"})
    evaded = resolving.apply(fight.gm, fight.attack("Kira", "Blaster Cannon", "Scout", **plan).key)
    assert "6 damage (half is evaded)" in told(evaded)
    assert [fight.hp(name) for name in (*targets, "Scout")] == [18, 24, full - 6]
