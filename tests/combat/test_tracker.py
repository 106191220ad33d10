"""Turns, effects and the GM's controls."""

import re

import pytest
from django.core.exceptions import PermissionDenied
from django.db import connection
from django.test.utils import CaptureQueriesContext

from characters.actions import improvements, roster
from characters.models import Campaign, PlayState
from characters.rules.choices import Active
from characters.rules.refusal import Refusal
from combat.actions import (
    combatants,
    deeds,
    departures,
    effects,
    encounters,
    initiative,
    resolving,
    turns,
    wounds,
)
from combat.models import Encounter
from tests.combat.fight import Fight, bare


@pytest.fixture
def kira(table):
    return table.character("soldier", name="Kira", dex=14)


@pytest.fixture
def fight(table, kira):
    fight = Fight(table)
    fight.add("A")
    fight.add("B")
    return fight.start(kira, order=["Kira", "A", "B"])


def names_in(page):
    return re.findall(r'class="grow who"><(?:a [^>]*|b)>([^<]*)', page.text)


def test_ties_go_to_the_higher_modifier_and_a_group_stays_together(table, kira):
    fight = Fight(table)
    fight.add("Trooper", 3, together=True)
    fight.add("Boss")
    fight.start(kira, order={"Trooper 1": 12, "Kira": 12, "Boss": 13})
    assert fight.order == ["Boss", "Kira", "Trooper 1", "Trooper 2", "Trooper 3"]


def test_rounds_turn_over_and_fallen_opponents_are_passed(fight):
    wounds.deal_damage(fight.gm, fight.pk, [fight.keys["A"]], 30)
    assert [fight.next() for _ in range(3)] == [(1, "B"), (2, "Kira"), (2, "B")]


def test_two_gms_who_press_next_together_pass_one_turn(fight):
    moment = fight.encounter.moment
    for _ in range(2):
        turns.next_turn(fight.gm, fight.pk, moment)
    assert fight.turn == (1, "A")


def test_in_a_surprise_round_only_the_aware_act_and_flat_footedness_ends_with_the_first_turn(table, kira):
    fight = Fight(table)
    fight.add("A")
    fight.add("B")
    fight.start(kira, order=["Kira", "A", "B"], surprised=["Kira"])
    seen = []
    for _ in range(3):
        seen.append((fight.turn, [name for name in fight.order if fight[name].sheet.is_flat_footed]))
        fight.next()
    assert seen == [((0, "A"), ["Kira", "B"]), ((0, "B"), ["Kira"]), ((1, "Kira"), [])]


def test_without_surprise_nobody_starts_flat_footed(fight):
    assert not any(fight[name].sheet.is_flat_footed for name in fight.order)


def test_a_latecomer_rolls_in_without_moving_the_turn(fight, table):
    fight.next()
    fight.add("Late")
    combatants.add_heroes(fight.gm, fight.pk, [table.character(name="Oss", dex=1).pk])
    assert fight.order[:3] == ["Kira", "A", "B"]
    assert (sorted(fight.order[3:]), fight.turn) == (["Late", "Oss"], (1, "A"))


def test_a_delayer_keeps_its_new_place_and_its_effects_count_once(fight, table):
    key, player = fight.keys["Kira"], table.actor(table.player)
    effects.add_effect(fight.gm, fight.pk, [key], Active("prone", rounds_left=2))
    turns.delay(player, key)
    turns.resume(player, key)
    assert [fight.next() for _ in range(4)] == [(1, "Kira"), (1, "B"), (2, "A"), (2, "Kira")]
    assert fight["Kira"].combatant.initiative == fight["A"].combatant.initiative
    assert fight["Kira"].sheet.actives["prone"].rounds_left == 1


def test_the_gm_lets_a_delayer_cut_in_and_the_turn_comes_back(fight):
    turns.delay(fight.gm, fight.keys["Kira"])
    fight.next()
    turns.resume(fight.gm, fight.keys["Kira"])
    assert [fight.turn, fight.next(), fight.next()] == [(1, "Kira"), (1, "B"), (2, "A")]


def test_a_readied_attack_moves_ahead_of_its_trigger_or_lapses(fight):
    turns.ready(fight.gm, fight.keys["Kira"], "Shoot whoever moves")
    turns.ready(fight.gm, fight.keys["A"], "")
    fight.attack("Kira", "unarmed", "B")
    assert (fight.order, fight.turn) == (["A", "Kira", "B"], (1, "B"))
    assert fight["A"].combatant.readied
    fight.next()
    assert not fight["A"].combatant.readied


def test_recover_takes_three_swifts_over_consecutive_rounds(fight, table):
    key, player = fight.keys["Kira"], table.actor(table.player)
    wounds.move_on_track(fight.gm, fight.pk, [key], 2)
    deeds.recover(player, key)
    fight.next(6)
    deeds.recover(player, key)
    deeds.recover(player, key)
    assert fight["Kira"].sheet.play.condition == 2, "the round without one broke the run"
    deeds.tick(player, key, "standard", spent=True)
    with pytest.raises(Refusal, match="no action"):
        deeds.recover(player, key)
    fight.next(3)
    deeds.recover(player, key)
    assert fight["Kira"].sheet.play.condition == 1


def test_a_timed_bonus_reaches_the_numbers_and_ends_just_before_the_count_it_began_on(fight):
    fight.next()
    usual = fight["Kira"].sheet.will.total
    effects.add_effect(
        fight.gm, fight.pk, [fight.keys["Kira"]], Active("", -2, target="defenses", rounds_left=1)
    )
    seen = [(fight.next(), fight["Kira"].sheet.will.total - usual) for _ in range(3)]
    assert seen == [((1, "B"), -2), ((2, "Kira"), -2), ((2, "A"), 0)]


def test_an_effect_outlives_the_combatant_that_timed_it(fight):
    fight.next()
    effects.add_effect(fight.gm, fight.pk, [fight.keys["Kira"]], Active("prone", rounds_left=1))
    departures.remove(fight.gm, fight.pk, [fight.keys["A"]])
    assert fight.turn == (1, "B")
    assert [(fight.next(), len(fight["Kira"].sheet.actives)) for _ in "12"] == [
        ((2, "Kira"), 1),
        ((2, "B"), 0),
    ]


def test_the_fight_goes_on_when_everyone_is_removed_and_someone_joins(fight):
    departures.remove(fight.gm, fight.pk, list(fight.keys.values()))
    with pytest.raises(Refusal, match="Nobody"):
        fight.next()
    fight.add("C")
    assert fight.turn[1] == "C"


def test_typed_damage_and_healing_for_many(fight, table):
    gm, who = table.client(table.gm, htmx=True), [fight.keys["A"], fight.keys["B"]]
    address = f"/encounters/{fight.pk}/change/"
    gm.post(address, {"do": "damage", "who": who, "amount": 16, "kind": "stun"})
    assert [(fight.hp(n), fight[n].sheet.play.condition) for n in "AB"] == [(22, 2)] * 2
    gm.post(address, {"do": "heal", "who": who, "amount": 5})
    assert [fight.hp(name) for name in ("Kira", "A", "B")] == [30, 27, 27]
    for fields in ({"who": who}, {"amount": 5}, {"who": who, "amount": -1}):
        assert gm.post(address, {"do": "damage", **fields}).status_code == 409


def test_undo_pressed_again_goes_further_back(fight, table):
    gm = table.client(table.gm, htmx=True)
    for _ in range(10):
        wounds.deal_damage(fight.gm, fight.pk, [fight.keys["A"]], 1)
        fight.next()
    for _ in range(20):
        gm.post(re.search(r'action="(/events/[^"]*)"', gm.get(fight.page).text)[1])
    assert (fight.turn, fight.hp("A")) == ((1, "Kira"), 30)
    assert "Undone: A is hit" in table.client(table.player).get(fight.page).text


def test_damage_and_a_reroll_show_alike_on_every_screen(fight, table):
    wounds.deal_damage(fight.gm, fight.pk, [fight.keys["Kira"]], 10)
    wounds.deal_damage(fight.gm, fight.pk, [fight.keys["Kira"]], 7)
    initiative.reroll(fight.gm, fight.pk)
    assert fight.turn == (1, fight.order[0])
    for user in (table.gm, table.player, table.mate):
        for address in (fight.page, f"{fight.page}display/"):
            page = table.client(user).get(address)
            assert ">13/30<" in page.text
            assert names_in(page) == fight.order


def test_a_mistyped_initiative_can_be_put_right(fight):
    combatants.edit_combatant(fight.gm, fight.keys["B"], initiative=99)
    assert (fight.order, fight.turn) == (["B", "Kira", "A"], (1, "B"))


def test_wounds_outlast_the_fight_and_its_effects_do_not(fight, table, kira):
    wounds.deal_damage(fight.gm, fight.pk, [fight.keys["Kira"]], 18, "loss")
    effects.add_effect(fight.gm, fight.pk, [fight.keys["Kira"]], Active("inspired", lasts=""))
    encounters.end_encounter(fight.gm, fight.pk, experience=150)
    kira.refresh_from_db()
    assert (kira.experience, table.sheet(kira).play.actives) == (150, ())
    assert Fight(table).start(kira).hp("Kira") == 12


def test_purchases_cannot_be_taken_back_during_an_encounter(fight, table, kira):
    player = table.actor(table.player)
    improvements.buy_improvements(player, kira.pk, {("strike", "damage"): 1})
    with pytest.raises(Refusal, match="encounter"):
        improvements.take_back(player, kira.pk, "strike", "damage")
    encounters.end_encounter(fight.gm, fight.pk)
    improvements.take_back(player, kira.pk, "strike", "damage")


def test_a_character_who_retires_leaves_the_fight(fight, table, kira):
    roster.retire_character(table.actor(table.player), kira.pk, retired=True)
    assert (fight.order, fight.turn) == (["A", "B"], (1, "A"))
    assert not PlayState.objects.get(character=kira).in_encounter


def test_one_encounter_runs_at_a_time(fight, table):
    other = Fight(table, "Second")
    other.add("C")
    with pytest.raises(Refusal, match="Ambush is still running"):
        other.start()


def test_copying_and_deleting_an_encounter_keep_the_library(fight):
    wounds.deal_damage(fight.gm, fight.pk, [fight.keys["A"]], 5)
    encounters.end_encounter(fight.gm, fight.pk)
    ended, fight.pk = fight.pk, encounters.copy_encounter(fight.gm, fight.pk).pk
    encounters.delete_encounter(fight.gm, ended)
    assert (fight.order, fight.hp("A"), Encounter.objects.count()) == (["A", "B"], 30, 1)
    assert PlayState.objects.filter(own=False).count() == 2


def test_players_steer_only_their_own(fight, table):
    with pytest.raises(PermissionDenied):
        turns.delay(table.actor(table.mate), fight.keys["Kira"])
    with pytest.raises(PermissionDenied):
        deeds.tick(table.actor(table.player), fight.keys["A"], "move", spent=True)


def test_names_and_reasons_stay_text(fight, table):
    markup = '<i>"x'
    combatants.edit_combatant(fight.gm, fight.keys["A"], name=markup)
    effects.add_effect(fight.gm, fight.pk, [fight.keys["Kira"]], Active("", 1, markup, "attack"))
    fight.attack("Kira", "unarmed", markup)
    for user in (table.gm, table.player):
        page = table.client(user).get(fight.page).text
        assert (markup in page, "&lt;i&gt;&quot;x" in page) == (False, True)


def test_queries_do_not_grow_with_the_fight(fight, table):
    def counts():
        found = []
        for user in (table.gm, table.player):
            client = table.client(user)
            client.get(fight.page)
            with CaptureQueriesContext(connection) as queries:
                client.get(fight.page)
            found.append(len(queries))
        return found

    fight.attack("Kira", "unarmed", "A")
    few = counts()
    for name in "CDE":
        fight.add(name, 10)
    fight.attack("Kira", "unarmed", "A")
    assert counts() == few


def test_an_elemental_fight_counts_sixes_and_shows_no_d20_half(table):
    Campaign.objects.update(ruleset="elemental")
    hero = table.character("aeromancer 5, martialist 3", species="human", ruleset="elemental", dex=18)
    fight, gm = Fight(table), table.client(table.gm)
    fight.add("Wisp", **bare(hp=12, reflex=8) | {"ruleset": "elemental"})
    fight.start(hero)
    assert 0 <= fight["Kira"].combatant.initiative <= 8
    effects.add_effect(fight.gm, fight.pk, [fight.keys["Wisp"]], Active("bleeding", 2))
    fight.next(2)
    assert fight.hp("Wisp") == 10
    fight.attack("Wisp", "strike", "Kira")
    while fight.hp("Wisp"):
        pending = fight.attack("Kira", "strike", "Wisp")
        if pending.open:
            resolving.roll_damage(table.actor(table.player), pending.key)
    assert not fight["Wisp"].sheet.play.dead
    for page in (gm.get(fight.page), table.client(table.player).get(fight.page)):
        assert not re.search(r"\bRef\b|Fort\b|Force|threshold|track\b", page.text)
    assert gm.post(f"/encounters/{fight.pk}/end/").status_code == 302
    assert not fight.encounter.running


@pytest.mark.parametrize("step", ["next", "reroll", "copy"])
def test_an_encounter_id_too_large_for_the_database_is_not_found(table, step):
    assert table.client(table.gm).post(f"/encounters/{10**30}/{step}/").status_code == 404


def test_copies_of_a_name_that_ends_in_a_number_stay_readable(table):
    fight = Fight(table)
    fight.add("Squad 1", count=2)
    assert sorted(fight.keys) == ["Squad 1 #1", "Squad 1 #2"]


def test_the_print_view_does_not_tell_a_player_that_an_encounter_is_prepared(table):
    address = f"/encounters/{Fight(table).pk}/print/"
    assert [table.client(user).get(address).status_code for user in (table.gm, table.player)] == [200, 404]


@pytest.mark.parametrize(
    ("target", "number"),
    [("ability:dex", "reflex"), ("grapple", "grapple"), ("hit_points", "hit_points")],
)
def test_a_timed_bonus_can_aim_at_a_score_and_what_follows_from_it(fight, table, target, number):
    def total():
        return getattr(fight["Kira"].sheet, number).total

    before, address = total(), f"/encounters/{fight.pk}/effect/?who={fight.keys['Kira']}"
    table.client(table.gm).post(address, {"target": target, "amount": 4, "rounds": 1})
    assert total() == before + (2 if "ability" in target else 4)
    fight.next(3)
    assert total() == before
