"""What players do about the order of turns themselves, and what a change of order does to time."""

import re

import pytest

from characters.actions import play
from characters.actions.undo import undo
from characters.models import Campaign, Event
from characters.rules.choices import Active
from combat.actions import combatants, departures, effects, initiative, turns
from tests.combat.fight import Fight, last_event
from tests.combat.reading import words


@pytest.fixture
def fight(table):
    """Kira, Oss, Trooper. `lurk` puts someone hidden after Kira."""
    fight = Fight(table)
    fight.add("Trooper")
    kira = table.character("soldier 4", dex=16, str=14, has="stone-guard")
    oss = table.character("soldier 4", name="Oss", owner=table.mate, dex=16)
    return fight.start(kira, oss, order={"Kira": 50, "Oss": 40, "Trooper": 30})


def lurk(fight):
    fight.add("Lurker", hidden=True)
    combatants.edit_combatant(fight.gm, fight.keys["Lurker"], initiative=45)


def end_turn_button(table, fight):
    """Pressing it sends what the player's page held when this was called."""
    client, address = table.client(table.player, htmx=True), f"/combatants/{fight.keys['Kira']}/"
    step = re.search(r'value="(done:[^"]*)"', client.get(fight.page).text)[1]
    return lambda: client.post(address, {"step": step})


@pytest.mark.parametrize("hiding", [False, True])
@pytest.mark.parametrize("player_first", [False, True])
def test_a_player_and_the_gm_who_press_together_pass_one_turn(table, fight, hiding, player_first):
    if hiding:
        lurk(fight)
    moment = fight.encounter.moment
    presses = [lambda: turns.next_turn(fight.gm, fight.pk, moment), end_turn_button(table, fight)]
    for press in (presses[::-1] if player_first else presses) * 2:
        press()
    assert (fight.turn, fight.marked) == ((1, "Lurker" if hiding else "Oss"), (1, "Oss"))


def test_nobody_ends_anothers_turn(table, fight):
    step = {"step": f"done:{fight.encounter.moment}"}
    mate = table.client(table.mate)
    codes = [mate.post(f"/combatants/{fight.keys[name]}/", step).status_code for name in fight.order]
    assert (codes, fight.turn) == ([403, 409, 403], (1, "Kira"))


def test_the_gm_undoes_a_players_end_of_turn_in_one_step(table, fight):
    lurk(fight)
    fight.end_turn("Kira")
    address, player = f"/events/{last_event().key}/undo/", table.client(table.player)
    assert address not in player.get(fight.page).text
    assert player.post(address).status_code == 403
    table.client(table.gm).post(address)
    assert (fight.turn, fight.marked, fight.next()) == ((1, "Kira"), (1, "Kira"), (1, "Lurker"))


def test_a_hidden_turn_waits_for_the_gm_while_players_go_on(table, fight):
    lurk(fight)
    fight.end_turn("Kira")
    assert "players see Oss’s turn" in words(table.client(table.gm).get(fight.page))
    fight.end_turn("Oss")
    assert (fight.turn, fight.marked) == ((1, "Lurker"), (1, "Trooper"))
    assert [fight.next(), fight.next()] == [(1, "Trooper"), (2, "Kira")]


def test_the_end_of_a_hidden_turn_leaves_a_players_choice_open(table, fight):
    lurk(fight)
    fight.end_turn("Kira")
    pending = fight.attack("Oss", "strike", "Trooper", by=table.gm, dice="6 6", defense_dice="1 1")
    fight.next()
    pending.refresh_from_db()
    assert pending.open
    fight.end_turn("Oss")
    assert fight.hp("Trooper") < 30


@pytest.mark.parametrize("revealed", [False, True])
def test_a_defense_until_the_next_turn_holds_against_whoever_truly_acts_first(table, fight, revealed):
    lurk(fight)
    fight.next(2)
    usual = fight["Oss"].sheet.reflex.total
    play.set_toggle(table.actor(table.mate), fight["Oss"].character.pk, "fighting-defensively", 1)
    fight.next(2)
    fight.end_turn("Kira")
    if revealed:
        combatants.switch_hidden(fight.gm, fight.pk, [fight.keys["Lurker"]])
        assert fight.marked == (2, "Lurker")

    def defense():
        return fight.attack("Lurker", "Rifle", "Oss", dice="1").exchange.targets[0].matchup.defense

    assert defense() == usual + 2
    assert fight.next() == (2, "Oss")
    assert defense() == usual


@pytest.mark.parametrize("after_the_gm", [False, True])
def test_the_marker_moves_on_when_its_bearer_is_removed_before_a_hidden_turn(fight, after_the_gm):
    lurk(fight)
    effects.add_effect(fight.gm, fight.pk, [fight.keys["Trooper"]], Active("prone", rounds_left=1))
    fight.next(after_the_gm)
    departures.remove(fight.gm, fight.pk, [fight.keys["Kira"]])
    assert (fight.turn, fight.marked) == ((1, "Lurker"), (1, "Oss"))
    seen = [(fight.next(), "prone" in fight["Trooper"].sheet.actives) for _ in range(4)]
    assert seen == [((1, "Oss"), True), ((1, "Trooper"), True), ((2, "Lurker"), True), ((2, "Oss"), False)]


def test_someone_moved_down_the_order_after_acting_gets_no_second_turn(fight):
    fight.next()
    combatants.edit_combatant(fight.gm, fight.keys["Kira"], initiative=35)
    assert [fight.next() for _ in range(3)] == [(1, "Trooper"), (2, "Oss"), (2, "Kira")]


@pytest.mark.parametrize("presses", [("Kira", "Oss"), ("Oss", "Kira")])
def test_of_two_delayers_on_one_count_the_higher_modifier_leads(table, fight, presses):
    fight["Oss"].character.adjustments.create(target="skill", subject="initiative", amount=1)
    for name in ("Kira", "Oss"):
        turns.delay(fight.gm, fight.keys[name])
    for name in presses:
        turns.resume(table.actor(fight[name].character.owner), fight.keys[name])
    assert [fight.next() for _ in range(3)] == [(1, "Oss"), (1, "Kira"), (2, "Trooper")]


@pytest.mark.parametrize("move", ["delay", "seize"])
def test_an_effect_ends_on_the_count_it_began_on_though_that_combatant_has_moved(fight, move):
    Campaign.objects.update(destiny_points=True)
    effects.add_effect(fight.gm, fight.pk, [fight.keys["Trooper"]], Active("prone", rounds_left=1))
    if move == "delay":
        turns.delay(fight.gm, fight.keys["Kira"])
        fight.next()
        turns.resume(fight.gm, fight.keys["Kira"])
    else:
        fight.next(2)
        turns.seize_turn(fight.gm, fight.keys["Kira"])
    seen = [(fight.next(), "prone" in fight["Trooper"].sheet.actives) for _ in range(2)]
    assert seen == [((1, "Trooper"), True), ((2, "Oss"), False)]


@pytest.fixture
def rolled(table):
    """Kira's initiative is rolled for her, at +3, so it cannot reach the Trooper's 24. Then she gains +5."""
    fight = Fight(table)
    fight.add("Trooper")
    fight.add("Scout")
    kira = table.character(dex=16)
    fight.start(kira, order={"Trooper": 24, "Scout": -9}, surprised=["Scout"])
    kira.adjustments.create(target="skill", subject="initiative", amount=5)
    return fight


def type_initiative(table, fight, dice, user=None):
    client = table.client(user or table.player, htmx=True)
    return client.post(f"/combatants/{fight.keys['Kira']}/", {"step": "initiative", "dice": dice}).status_code


def test_a_player_types_real_dice_for_initiative_once(table, rolled):
    assert [type_initiative(table, rolled, dice) for dice in ("", "21", "3 4")] == [409] * 3
    assert type_initiative(table, rolled, "19", table.mate) == 403
    assert not rolled["Trooper"].sheet.is_flat_footed
    assert type_initiative(table, rolled, "19") == 204
    assert (rolled["Kira"].combatant.initiative, rolled.turn) == (27, (0, "Kira"))
    assert [rolled[name].sheet.is_flat_footed for name in ("Kira", "Trooper")] == [False, True]
    log = words(table.client(table.mate).get(f"/campaigns/{table.campaign.pk}/log/"))
    assert re.search("Kira’s initiative is now 27.*?real dice", log)
    assert type_initiative(table, rolled, "20") == 409
    undo(rolled.gm, last_event().key)
    assert rolled.turn == (0, "Trooper")


def test_initiative_is_settled_when_a_turn_ends_and_open_again_after_a_reroll(table, rolled):
    rolled.next()
    events = Event.objects.count()
    assert (type_initiative(table, rolled, "19"), Event.objects.count()) == (409, events)
    initiative.reroll(rolled.gm, rolled.pk)
    assert type_initiative(table, rolled, "19") == 204
    assert rolled.turn == (1, "Kira")


def test_typed_initiative_costs_no_effect_a_round(table, rolled):
    effects.add_effect(rolled.gm, rolled.pk, [rolled.keys["Scout"]], Active("prone", rounds_left=2))
    type_initiative(table, rolled, "1")
    assert rolled["Scout"].sheet.actives["prone"].rounds_left == 2


def test_a_total_that_the_gm_typed_stands(table, fight):
    assert type_initiative(table, fight, "19") == 409
