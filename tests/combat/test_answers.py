"""Answers that come after a hit has landed, and the Destiny Points that change who acts or suffers."""

import pytest
from django.core.exceptions import PermissionDenied

from characters.actions.undo import undo
from characters.models import Campaign, PlayState
from characters.rules.refusal import Refusal
from combat.actions import answers, encounters, resolving, turns, wounds
from tests.combat.fight import Fight, bare, last_event, told
from tests.combat.reading import words


@pytest.fixture
def duel(table):
    fight = Fight(table)
    fight.add("Adept", classes="jedi 4", npc=True, has="deflect use-the-force", gear="lightsaber")
    fight.add("Trooper")
    return fight.start(
        table.character("soldier 4", gear="blaster-pistol"), order=["Kira", "Adept", "Trooper"]
    )


def shoot(duel, target="Adept"):
    """23 to hit, for 20: over the Adept's threshold."""
    return duel.attack("Kira", "Blaster Pistol", target, dice="19", damage_dice="6 6 6")


def body(fight, name):
    return fight.hp(name), fight[name].sheet.play.condition


def test_an_opponent_deflects_a_hit_that_has_landed_and_later_ones_wait(duel, table):
    full, pending = duel.hp("Adept"), shoot(duel)
    assert body(duel, "Adept") == (full - 20, 1)
    shoot(duel, "Trooper")
    assert "It can still be stopped" in words(table.client(table.gm).get(duel.page))
    step = {"step": f"answer:{duel.keys['Adept']}:Deflect", "dice": "20"}
    assert table.client(table.player).post(pending.get_absolute_url(), step).status_code == 409
    table.client(table.gm).post(pending.get_absolute_url(), step)
    assert body(duel, "Adept") == (full, 0)
    assert "Adept: stopped, by Deflect" in last_event().text
    assert shoot(duel).open
    assert duel.hp("Adept") == full


def test_a_late_answer_that_fails_deals_the_damage_once_and_can_be_undone(duel):
    full, pending = duel.hp("Adept"), shoot(duel)
    answers.answer(duel.gm, pending.key, duel.keys["Adept"], "Deflect", "1")
    undo(duel.gm, last_event().key)
    assert body(duel, "Adept") == (full - 20, 1)
    answers.answer(duel.gm, pending.key, duel.keys["Adept"], "Deflect", "1")
    resolving.apply(duel.gm, pending.key)
    assert body(duel, "Adept") == (full - 20, 1)


@pytest.mark.parametrize("since", ["More has happened", "That turn has passed"])
def test_a_late_answer_erases_nothing_that_came_after(duel, since):
    pending, adept = shoot(duel), duel.keys["Adept"]
    duel.next() if "turn" in since else wounds.deal_damage(duel.gm, duel.pk, [adept], 3)
    before = body(duel, "Adept")
    with pytest.raises(Refusal, match=since):
        answers.answer(duel.gm, pending.key, adept, "Deflect", "20")
    assert body(duel, "Adept") == before


def test_a_late_answer_is_still_open_after_the_player_has_ended_the_turn(duel):
    full, pending = duel.hp("Adept"), shoot(duel)
    duel.end_turn("Kira")
    answers.answer(duel.gm, pending.key, duel.keys["Adept"], "Deflect", "20")
    assert body(duel, "Adept") == (full, 0)


def test_a_late_answer_puts_later_hits_back_to_meet_the_opponent_as_it_then_stands(duel, table):
    """The punch for 4 cannot be deflected. The last shot, for 14, reached only the lowered threshold."""
    assert duel["Adept"].sheet.threshold.total == 15
    full, first = duel.hp("Adept"), shoot(duel)
    punch = duel.attack("Kira", "unarmed", "Adept", dice="19", damage_dice="2")
    last = duel.attack("Kira", "Blaster Pistol", "Adept", dice="19", damage_dice="4 4 4")
    assert body(duel, "Adept") == (full - 38, 2)
    answers.answer(duel.gm, first.key, duel.keys["Adept"], "Deflect", "20")
    assert body(duel, "Adept") == (full, 0)
    undo(duel.gm, last_event().key)
    assert body(duel, "Adept") == (full - 38, 2)
    answers.answer(duel.gm, first.key, duel.keys["Adept"], "Deflect", "20")
    assert words(table.client(table.gm).get(duel.page)).count("Waiting to be applied") == 2
    resolving.apply(duel.gm, punch.key)
    answers.answer(duel.gm, last.key, duel.keys["Adept"], "Deflect", "1")
    resolving.apply(duel.gm, last.key)
    assert body(duel, "Adept") == (full - 18, 0)


def test_a_grenade_cannot_be_deflected_but_autofire_can(table):
    fight = Fight(table)
    fight.add("Trooper", classes="soldier 4", npc=True, gear="frag-grenade blaster-rifle")
    fight.start(table.character("jedi 4", has="deflect use-the-force", gear="lightsaber"))
    grenade = fight.attack("Trooper", "Frag Grenade", "Kira", dice="19", damage_dice="1 1 1 1")
    burst = fight.attack(
        "Trooper", "Blaster Rifle", "Kira", dice="20", damage_dice="1 1 1", situations=["autofire"]
    )
    assert burst.exchange.attack.area
    assert [each.exchange.targets[0].answers for each in (grenade, burst)] == [(), ("Deflect",)]


def test_hits_that_always_apply_at_once_take_no_answer(duel):
    encounters.edit_encounter(duel.gm, duel.pk, applying="at once")
    with pytest.raises(Refusal):
        answers.answer(duel.gm, shoot(duel).key, duel.keys["Adept"], "Deflect", "20")


@pytest.fixture
def destined(table):
    Campaign.objects.update(destiny_points=True)
    fight = Fight(table)
    fight.add("Trooper")
    kira, oss = table.character("soldier 2"), table.character("scout 2", name="Oss", owner=table.mate)
    return fight.start(kira, oss, order=["Kira", "Trooper", "Oss"])


def test_an_ally_takes_the_damage_for_a_destiny_point(destined, table):
    PlayState.objects.filter(character__name="Kira").update(destiny_points_spent=2)
    kira, oss = destined.hp("Kira"), destined.hp("Oss")
    pending = destined.attack("Trooper", "Rifle", "Kira", dice="19", damage_dice="3 4")
    keys = destined.keys["Kira"], destined.keys["Oss"]
    assert "Oss takes it" in words(table.client(table.mate).get(destined.page))
    assert "Oss takes it" not in words(table.client(table.player).get(destined.page))
    with pytest.raises(PermissionDenied):
        answers.take_instead(table.actor(table.player), pending.key, *keys)
    with pytest.raises(Refusal):
        answers.take_instead(destined.gm, pending.key, keys[0], destined.keys["Trooper"])
    table.client(table.mate).post(pending.get_absolute_url(), {"step": f"guard:{':'.join(keys)}"})
    assert (destined.hp("Kira"), destined.hp("Oss")) == (kira, oss - 7)
    assert destined["Oss"].sheet.destiny_points.left == 1
    assert "Oss spends a Destiny Point and takes it instead" in last_event().text
    with pytest.raises(Refusal):
        resolving.apply(destined.gm, pending.key)


@pytest.fixture
def escort(table):
    """The Captain has Destiny Points, and so has Oss if he joins. Kira has spent hers."""
    Campaign.objects.update(destiny_points=True)
    fight = Fight(table)
    fight.add("Trooper")
    fight.add("Envoy", **bare(reflex=17))
    fight.add("Captain", classes="soldier 2", npc=True)
    return fight.start(table.character("soldier 2", destiny_points_spent=2))


@pytest.mark.parametrize("target", ["Kira", "Envoy"])
def test_the_gm_has_an_npc_take_a_hit_that_has_landed(escort, table, target):
    full, captain = escort.hp(target), escort.hp("Captain")
    pending = escort.attack("Trooper", "Rifle", target, dice="19", damage_dice="3 4")
    assert escort.hp(target) == full - 7, "a wait would tell players that an NPC has a Destiny Point"
    gm, player = table.client(table.gm), table.client(table.player)
    assert ["Captain takes it" in words(each.get(escort.page)) for each in (gm, player)] == [True, False]
    step = {"step": f"guard:{escort.keys[target]}:{escort.keys['Captain']}"}
    assert [each.post(pending.get_absolute_url(), step).status_code for each in (player, gm)] == [409, 302]
    assert (escort.hp(target), escort.hp("Captain")) == (full, captain - 7)
    assert escort["Captain"].sheet.destiny_points.left == 1
    assert last_event().text.endswith(f"{target}: hit. Captain takes it instead. Hurt.")


def test_a_hero_takes_a_hit_for_an_npc_and_learns_none_of_its_numbers(escort, table):
    PlayState.objects.filter(character__name="Kira").update(destiny_points_spent=0)
    full, player = escort.hp("Kira"), table.client(table.player, htmx=True)
    pending = escort.attack("Trooper", "Rifle", "Envoy", dice="19", damage_dice="3 4")

    def guard(name):
        step = f"guard:{escort.keys['Envoy']}:{escort.keys[name]}"
        return player.post(pending.get_absolute_url(), {"step": step}).text

    assert guard("Captain") == guard("Trooper") == "That character cannot take this hit for Envoy."
    assert "Reflex" not in guard("Kira") + last_event().text
    assert (escort.hp("Kira"), escort.hp("Envoy")) == (full - 7, 30)
    assert not escort.attack("Kira", "unarmed", "Envoy", dice="20", damage_dice="1").open


def test_a_destiny_point_buys_the_next_turn_once_in_an_encounter(destined, table):
    mate, oss = table.client(table.mate, htmx=True), f"/combatants/{destined.keys['Oss']}/"
    assert "Act next (Destiny Point)" in words(mate.get(destined.page))
    assert mate.post(oss, {"step": "seize"}).status_code == 204
    assert [destined.next() for _ in range(4)] == [(1, "Oss"), (1, "Trooper"), (2, "Kira"), (2, "Oss")]
    destined.next()
    assert mate.post(oss, {"step": "seize"}).status_code == 409
    assert destined["Oss"].sheet.destiny_points.left == 1


def test_the_gm_lets_someone_who_has_acted_cut_in_with_a_fresh_turn(destined):
    destined.attack("Kira", "unarmed", "Trooper", dice="1")
    destined.next(2)
    turns.seize_turn(destined.gm, destined.keys["Kira"])
    assert (destined.turn, destined["Kira"].combatant.standard) == ((1, "Kira"), False)
    assert [destined.next() for _ in range(3)] == [(1, "Oss"), (2, "Trooper"), (2, "Kira")]


def test_a_miss_that_deals_half_says_so_and_why(table):
    fight = Fight(table)
    fight.add("Trooper")
    fight.start(table.character("soldier 4", gear="frag-grenade"))
    pending = fight.attack("Kira", "Frag Grenade", "Trooper", dice="8")
    pending = resolving.roll_damage(fight.gm, pending.key, typed="3 3 3 3")
    assert "miss, half damage, against Reflex 15, 7 damage (an area attack deals half on a miss)" in told(
        pending
    )
    assert "Trooper: miss, half damage. Hurt." in last_event().text
