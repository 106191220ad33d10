"""What a hit leaves behind, and what becomes of a fight when people leave it or it ends."""

import pytest

from characters.actions import play, rolling, roster
from characters.actions.undo import undo
from characters.models import Campaign, PlayState
from characters.rules.choices import Active, Possession
from characters.rules.refusal import Refusal
from combat.actions import assists, combatants, deeds, departures, effects, encounters, resolving, wounds
from tests.combat.fight import Fight, bare, last_event, told


@pytest.fixture
def kira(table):
    return table.character("soldier 4", dex=16, gear="blaster-pistol")


@pytest.fixture
def fight(table, kira):
    fight = Fight(table)
    fight.add("Trooper", 3, **bare() | {"challenge": 2})
    return fight.start(kira, order=["Kira", "Trooper 1", "Trooper 2", "Trooper 3"])


def hurt(fight, name, amount, kind="loss"):
    wounds.deal_damage(fight.gm, fight.pk, [fight.keys[name]], amount, kind)


def test_whoever_is_knocked_out_falls_prone_and_wakes_prone(fight, table, kira):
    hurt(fight, "Kira", 99)
    assert fight.attack("Trooper 1", "Rifle", "Kira", dice="1").exchange.roll.total == 1 + 5 - 5
    wounds.heal(fight.gm, fight.pk, [fight.keys["Kira"]], 5)
    assert fight.attack("Kira", "unarmed", "Trooper 1", dice="10").exchange.roll.total == 10 + 4 - 10 - 5
    encounters.end_encounter(fight.gm, fight.pk)
    assert not table.sheet(kira).actives


def test_a_natural_1_is_offered_no_force_point(fight, table):
    pending = fight.attack("Kira", "Blaster Pistol", "Trooper 1", dice="1")
    with pytest.raises(Refusal):
        resolving.add_force_point(table.actor(table.player), pending.key)


@pytest.mark.parametrize(
    ("droid", "weapon", "plan", "expected"),
    [
        # 26 damage: the shield stops 5 and reduction 3. The 18 left reach a threshold of 14, and 9 are lost.
        (True, "Ion Pistol", {"dice": "20", "damage_dice": "4 4 3"}, (21, 2, 0)),
        (False, "Ion Pistol", {"dice": "20", "damage_dice": "4 4 3"}, (21, 0, 0)),
        (False, "Stun Grenade", {"dice": "20", "damage_dice": "6 6 6 6"}, (21, 2, 0)),
        (True, "Stun Grenade", {"dice": "20", "damage_dice": "6 6 6 6"}, (30, 0, 5)),
        # A miss is halved before the shield meets it.
        (False, "Frag Grenade", {"dice": "6", "damage_dice": "6 6 6 6"}, (25, 0, 0)),
        (False, "Frag Grenade", {"dice": "6", "damage_dice": "2 2 2 2"}, (30, 0, 5)),
        (False, "Blaster Pistol", {"dice": "20", "damage_dice": "6 6 6"}, (0, 5, 0)),
    ],
)
def test_shields_reduction_and_the_threshold_in_their_order(table, droid, weapon, plan, expected):
    fight, shielded = Fight(table), bare(reflex=20, threshold=14, shield_rating=5, damage_reduction=3)
    fight.add("Guard", **shielded, con=None if droid else 10)
    gear = "ion-pistol stun-grenade frag-grenade blaster-pistol"
    fight.start(table.character("soldier 4", gear=gear, force_points_spent=7))
    pending = fight.attack("Kira", weapon, "Guard", **plan)
    sheet = fight["Guard"].sheet
    assert (sheet.current_hit_points, sheet.play.condition, sheet.shields.left) == expected, told(pending)
    assert not pending.open
    assert sheet.play.dead == (not expected[0])


def test_a_copys_shields_recharge_and_a_new_shield_starts_whole(fight, table):
    key = fight.keys["Trooper 1"]

    def shield():
        effects.add_effect(fight.gm, fight.pk, [key], Active("", 10, target="shield_rating", rounds_left=1))

    shield()
    hurt(fight, "Trooper 1", 11, "")
    hurt(fight, "Trooper 1", 6, "")
    table.client(table.gm).post(f"/combatants/{key}/", {"step": "recharge"})
    assert (fight["Trooper 1"].sheet.shields.left, last_event().secret) == (5, True)
    fight.next(4)
    shield()
    assert fight["Trooper 1"].sheet.shields.left == 10


def test_help_with_a_skill_serves_one_check_of_it_and_its_reroll(table):
    helper, player = table.character(name="Oss", owner=table.mate), table.actor(table.player)
    kira = table.character()
    spy = table.character(name="Ven", species="twilek")
    for hero in (kira, spy):
        assists.assist(table.actor(table.mate), helper.pk, "check", f"c-{hero.pk}", "deception", typed="19")

    def total(event):
        return event.data["rolls"][0]["total"]

    rolling.roll_check(player, kira.pk, "skill.climb")
    first, second = (total(rolling.roll_check(player, kira.pk, "skill.deception", dice="10")) for _ in "12")
    assert first == second + 2
    aided = rolling.roll_check(player, spy.pk, "skill.deception", dice="10")
    assert total(rolling.follow_up(player, spy.pk, aided.key, "reroll", "10")) == total(aided)


def test_no_medpac_is_spent_on_the_dead(table):
    medic = table.character(possessions=(Possession("medpac"),))
    fallen = table.character(name="Oss", dead=True, damage=24)
    with pytest.raises(Refusal, match="beyond first aid"):
        assists.assist(table.actor(table.player), medic.pk, "first-aid", f"c-{fallen.pk}", typed="20")


def test_a_second_wind_taken_before_a_fight_leaves_the_next_one_open(table):
    kira = table.character("soldier 4", has="extra-second-wind", damage=44)
    play.second_wind(table.actor(table.player), kira.pk)
    fight = Fight(table).start(kira)
    deeds.second_wind(fight.gm, fight.keys["Kira"])
    assert fight["Kira"].sheet.play.second_winds_spent == 2


def test_experience_counts_the_fallen_who_were_cleared_away_and_not_those_never_met(fight, table):
    hurt(fight, "Trooper 1", 30)
    departures.remove(fight.gm, fight.pk, [fight.keys["Trooper 1"], fight.keys["Trooper 2"]])
    combatants.add_opponents(fight.gm, fight.pk, fight["Trooper 3"].character.pk, 4, hidden=True)
    form = table.client(table.gm).get(f"/encounters/{fight.pk}/end/").context["form"]
    assert form.initial["experience"] == 2 * 400


def test_a_page_left_open_on_an_ended_fight_changes_no_hero(fight, table):
    hurt(fight, "Kira", 30)
    encounters.end_encounter(fight.gm, fight.pk)
    gm, key = table.client(table.gm), fight.keys["Kira"]
    replies = [
        gm.post(f"/encounters/{fight.pk}/change/", {"do": "damage", "who": key, "amount": 5}),
        gm.post(f"/encounters/{fight.pk}/effect/?who={key}", {"entry": "prone"}),
        gm.post(f"/combatants/{key}/", {"step": "second-wind"}),
    ]
    assert [reply.status_code for reply in replies] == [409] * 3
    assert fight["Kira"].sheet.play.damage == 30


def test_deleting_an_npc_takes_its_copies_off_players_screens(fight, table):
    fight.add("Lurker", hidden=True)
    notices = []
    for name in ("Lurker", "Trooper 1"):
        before = Campaign.objects.get().table_changes
        roster.delete_character(fight.gm, fight[name].character.pk)
        notices.append(Campaign.objects.get().table_changes - before)
    assert (notices, fight.order) == ([0, 1], ["Kira"])
    assert "deleted" not in table.client(table.player).get(fight.page).text


def test_undo_seats_nobody_without_a_place_in_the_order(table, kira):
    fight = Fight(table)
    fight.add("Trooper", 2)
    departures.remove(fight.gm, fight.pk, [fight.keys["Trooper 2"]])
    removal = last_event()
    fight.start(kira)
    with pytest.raises(Refusal, match="started since"):
        undo(fight.gm, removal.key)


def test_an_ended_fight_reopens_unless_a_hero_has_retired_or_another_runs(fight, table, kira):
    encounters.end_encounter(fight.gm, fight.pk, experience=100)
    ending = last_event()
    obstacles = lambda: roster.retire_character(fight.gm, kira.pk, True), lambda: Fight(table).start(kira)
    for obstacle in obstacles:
        obstacle()
        blocking = last_event()
        with pytest.raises(Refusal):
            undo(fight.gm, ending.key)
        undo(fight.gm, blocking.key)
    undo(fight.gm, ending.key)
    assert (fight.next(), PlayState.objects.get(character=kira).in_encounter) == ((1, "Trooper 1"), True)


def test_a_borrower_plays_the_turn_and_a_hero_who_moves_away_leaves_the_order(fight, table, kira):
    roster.lend_character(table.actor(table.player), kira.pk, table.mate.pk)
    pending = fight.attack("Kira", "strike", "Trooper 1", by=table.gm, dice="6 6", defense_dice="1 1")
    step = {"step": f"done:{fight.encounter.moment}"}
    table.client(table.mate).post(f"/combatants/{fight.keys['Kira']}/", step)
    assert (fight.turn, fight.hp("Trooper 1") < 30) == ((1, "Trooper 1"), True)
    roster.move_character(table.actor(table.player), kira.pk, None)
    assert [fight.next() for _ in range(3)] == [(1, "Trooper 2"), (1, "Trooper 3"), (2, "Trooper 1")]
    for user in (table.gm, table.player, table.mate):
        for address in (fight.page, pending.get_absolute_url()):
            assert table.client(user).get(address).status_code == 200
