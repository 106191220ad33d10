"""Attacks from the sheet and in an encounter, with typed dice so that every figure is known."""

import pytest
from django.core.exceptions import PermissionDenied

from characters.actions import play
from characters.actions.undo import undo
from characters.models import Campaign, Event
from characters.rules.choices import Active, Possession
from characters.rules.refusal import Refusal
from combat.actions import (
    answers,
    assists,
    attacks,
    deeds,
    departures,
    effects,
    encounters,
    resolving,
)
from combat.models import PendingAttack
from tests.combat.fight import Fight, bare, last_event, told, weapon_key

PISTOL = "Blaster Pistol"


@pytest.fixture
def kira(table):
    """+7 with her pistol for 3d6 + 2; Strike is 4 + 3 + 2d6 for 2 + 2d6."""
    gear = "blaster-pistol frag-grenade medpac"
    return table.character("soldier 4", name="Kira", dex=16, str=14, gear=gear, has="stone-guard")


@pytest.fixture
def fight(table, kira):
    fight = Fight(table)
    fight.add("Trooper", 2)
    return fight.start(kira, order=["Kira", "Trooper 1", "Trooper 2"])


def jedi(table, **options):
    has = "deflect force-training battle-strike force-slam force-lightning vital-transfer use-the-force"
    return table.character("jedi 4", name="Ven", owner=table.mate, has=has, gear="lightsaber", **options)


def test_a_roll_with_no_target_needs_no_campaign_and_shows_attack_and_damage(table):
    alone = table.character("soldier 4", dex=16, gear="blaster-pistol", in_campaign=False)
    key = weapon_key(table.sheet(alone), PISTOL)
    client = table.client(table.player, htmx=True)
    reply = client.post(f"/characters/{alone.pk}/attack/{key}/", {"dice": "20", "damage_dice": "1 2 3"})
    assert [roll["total"] for roll in last_event().data["rolls"]] == [27, 8]
    assert "A critical hit deals 16" in reply.text
    assert last_event().character == alone


def test_outside_an_encounter_a_hit_waits_for_the_target(table, kira):
    friend = table.character("scout", name="Oss", owner=table.mate)
    plan = attacks.Plan([f"c-{friend.pk}"], dice="10", damage_dice="1 1 1")
    pending = attacks.attack(table.actor(table.player), kira.pk, weapon_key(table.sheet(kira), PISTOL), plan)
    assert "Oss: hit, against Reflex 13, 5 damage" in told(pending)
    with pytest.raises(PermissionDenied):
        resolving.apply(table.actor(table.player), pending.key)
    assert "Continue" in table.client(table.mate).get(f"/characters/{friend.pk}/attacks/").text
    resolving.apply(table.actor(table.mate), pending.key)
    assert table.sheet(friend).current_hit_points == 19


@pytest.mark.parametrize(
    ("plan", "left"),
    [
        ({"dice": "8"}, 22),
        ({"dice": "7"}, 30),
        ({"dice": "20"}, 14),
        ({"dice": "1", "modifier": 20}, 30),
        ({"dice": "9", "situations": ["short-range"]}, 30),
        ({"dice": "10", "situations": ["short-range"]}, 22),
        ({"dice": "12", "cover": "cover"}, 30),
        ({"dice": "8", "cover": "cover", "situations": ["aiming"]}, 22),
    ],
)
def test_a_d20_attack_meets_reflex(fight, plan, left):
    fight.attack("Kira", PISTOL, "Trooper 1", damage_dice="1 2 3", **plan)
    assert (fight.hp("Trooper 1"), fight.hp("Trooper 2")) == (left, 30)
    assert fight["Kira"].combatant.standard
    assert not fight["Kira"].sheet.play.actives


def test_a_charge_stays_on_until_the_next_turn(fight):
    reflex = fight["Kira"].sheet.reflex.total
    fight.attack("Kira", "unarmed", "Trooper 1", situations=["charging"])
    fight.next(2)
    assert fight["Kira"].sheet.reflex.total == reflex - 2
    fight.next()
    assert fight["Kira"].sheet.reflex.total == reflex


def test_a_force_point_turns_a_miss_into_a_hit_once_a_round(fight, table):
    player, points = table.actor(table.player), fight["Kira"].sheet.force_points.left
    pending = fight.attack("Kira", PISTOL, "Trooper 1", dice="5")
    assert not pending.open
    resolving.add_force_point(player, pending.key, "3")
    resolving.roll_damage(player, pending.key, typed="1 1 1")
    assert (fight.hp("Trooper 1"), fight["Kira"].sheet.force_points.left) == (25, points - 1)
    again = fight.attack("Kira", PISTOL, "Trooper 1", dice="5")
    for key in (pending.key, again.key):
        with pytest.raises(Refusal):
            resolving.add_force_point(player, key, "3")


def test_a_force_point_comes_too_late_after_the_turn(fight, table):
    pending = fight.attack("Kira", PISTOL, "Trooper 1", dice="5")
    fight.next()
    with pytest.raises(Refusal, match="too late"):
        resolving.add_force_point(table.actor(table.player), pending.key, "6")


def test_a_grenade_rolls_once_halves_on_a_miss_and_is_used_up(fight, table):
    effects.add_effect(fight.gm, fight.pk, [fight.keys["Trooper 2"]], Active("", 3, target="reflex"))
    pending = fight.attack("Kira", "Frag Grenade", "Trooper 1", "Trooper 2", dice="9", damage_dice="2 2 2 2")
    assert fight.hp("Trooper 1") == 30, "she may still raise the roll"
    resolving.roll_damage(table.actor(table.player), pending.key)
    assert (fight.hp("Trooper 1"), fight.hp("Trooper 2")) == (20, 25)
    assert "Frag Grenade" not in [line.name for line in fight["Kira"].sheet.weapons.values()]


def test_one_shot_cannot_take_two_targets(fight):
    with pytest.raises(Refusal, match="one target"):
        fight.attack("Kira", PISTOL, "Trooper 1", "Trooper 2")


def strike(fight, offensive="6 6", defensive="1 1"):
    return fight.attack(
        "Kira", "strike", "Trooper 1", by=fight.table.gm, dice=offensive, defense_dice=defensive
    )


def test_the_margin_opens_locations_whose_effects_last_through_the_next_turn(fight, table):
    player, pending = table.actor(table.player), strike(fight)
    assert "margin 4" in told(pending)
    with pytest.raises(Refusal, match="does not reach"):
        resolving.roll_damage(player, pending.key, "head")
    resolving.roll_damage(player, pending.key, "legs", "3 4")
    with pytest.raises(Refusal, match="already"):
        resolving.roll_damage(player, pending.key, "legs", "3 4")
    assert fight.hp("Trooper 1") == 21
    speeds = []
    for _ in range(3):
        speeds.append(fight["Trooper 1"].sheet.speed.total)
        fight.next()
    assert speeds == [3, 3, 6]


def test_a_torso_hit_adds_strength(fight, table):
    resolving.roll_damage(table.actor(table.player), strike(fight).key, "torso", "3 4")
    assert fight.hp("Trooper 1") == 19


def test_a_reload_in_the_middle_of_an_attack_shows_the_same_dice(fight, table):
    pending, client = strike(fight), table.client(table.player)
    for page in (client.get(fight.page), client.get(pending.get_absolute_url())):
        assert 'value="damage:arms"' in page.text
        assert 'aria-label="Dice: 6, 6"' in page.text
    assert client.post(pending.get_absolute_url(), {"step": "damage:arms", "dice": "1 1"}).status_code == 302
    assert fight.hp("Trooper 1") == 26


def test_removing_the_target_in_the_middle_of_an_attack_ends_it_cleanly(fight, table):
    pending = strike(fight)
    departures.remove(fight.gm, fight.pk, [fight.keys["Trooper 1"]])
    assert table.client(table.player).get(fight.page).status_code == 200
    pending = resolving.roll_damage(table.actor(table.player), pending.key, "legs")
    assert "No longer here" in told(pending)
    assert not pending.open
    assert fight.hp("Trooper 2") == 30


def test_an_absent_player_does_not_stall_the_fight(fight):
    strike(fight)
    fight.next()
    assert fight.hp("Trooper 1") < 30
    assert "arms" in fight["Trooper 1"].sheet.actives
    assert not PendingAttack.objects.filter(open=True).exists()


@pytest.mark.parametrize(
    ("bought", "ready_in", "lasts"), [({}, 5, 2), ({"cooldown": 1, "duration": 1}, 4, 3)]
)
def test_cooldown_and_base_bonus_count_down_and_improvements_change_them(
    fight, kira, bought, ready_in, lasts
):
    for improvement, times in bought.items():
        kira.purchases.create(talent="stone-guard", improvement=improvement, times=times)
    usual = fight["Kira"].sheet.bdb.total
    fight.attack("Kira", "stone-guard")
    with pytest.raises(Refusal, match="ready in"):
        fight.attack("Kira", "stone-guard")
    raised, cooling = [], []
    for number in range(1, 7):
        sheet = fight["Kira"].sheet
        raised += [number] * (sheet.bdb.total - usual)
        cooling += [number] * bool(sheet.formula_talents["stone-guard"].ready_in)
        fight.next(3)
    assert (raised, cooling) == (list(range(1, lasts + 1)), list(range(1, ready_in)))


def test_without_a_tracker_the_sheet_passes_rounds(table, kira):
    player = table.actor(table.player)
    attacks.attack(player, kira.pk, "stone-guard", attacks.Plan())
    for left in (3, 2, 1, 0):
        play.next_round(player, kira.pk)
        assert table.sheet(kira).formula_talents["stone-guard"].ready_in == left
    assert not table.sheet(kira).play.actives


def test_an_attack_out_of_turn_is_one_of_opportunity(fight):
    pending = fight.attack("Trooper 2", "Rifle", "Kira", dice="2")
    assert "Attack of opportunity" in told(pending)
    assert not fight["Trooper 2"].combatant.standard
    assert "number 2" in told(fight.attack("Trooper 2", "Rifle", "Kira", dice="2"))


@pytest.fixture
def duel(table):
    Campaign.objects.update(destiny_points=True)
    fight = Fight(table)
    fight.add("Trooper", 2)
    return fight.start(jedi(table), order=["Trooper 1", "Trooper 2", "Ven"])


def shoot(duel):
    """20 to hit, for 7."""
    return duel.attack("Trooper 1", "Rifle", "Ven", dice="15", damage_dice="3 4")


def test_deflect_cancels_a_hit_and_gets_harder(duel, table):
    mate, ven, full = table.actor(table.mate), duel.keys["Ven"], duel.hp("Ven")
    first = answers.answer(mate, shoot(duel).key, ven, "Deflect", "13")
    assert "stopped" in told(first)
    second = answers.answer(mate, shoot(duel).key, ven, "Deflect", "13")
    assert "Deflect failed" in told(second)
    with pytest.raises(Refusal):
        answers.answer(mate, second.key, ven, "Deflect", "20")
    assert "stopped" in told(answers.answer(mate, second.key, ven, "Force Point", "5"))
    assert duel.hp("Ven") == full


def test_shii_cho_softens_each_repeated_deflect(duel, table):
    duel["Ven"].character.picks.create(slot="extra", entry="shii-cho")
    mate, ven = table.actor(table.mate), duel.keys["Ven"]
    answered = [answers.answer(mate, shoot(duel).key, ven, "Deflect", "13") for _ in range(3)]
    totals = [each.exchange.targets[0].reaction_roll.total for each in answered]
    assert [total - totals[0] for total in totals] == [0, -2, -4]


def test_a_destiny_point_cancels_a_hit_and_only_its_player_may_spend_it(duel, table):
    pending, full = shoot(duel), duel.hp("Ven")
    with pytest.raises(PermissionDenied):
        answers.answer(table.actor(table.player), pending.key, duel.keys["Ven"], "Destiny Point")
    answers.answer(table.actor(table.mate), pending.key, duel.keys["Ven"], "Destiny Point")
    assert (duel.hp("Ven"), duel["Ven"].sheet.destiny_points.left) == (full, 3)


def test_the_gm_chooses_when_hits_apply(duel, table):
    full = duel.hp("Ven")
    encounters.edit_encounter(duel.gm, duel.pk, applying="at once")
    shoot(duel)
    assert duel.hp("Ven") == full - 7
    encounters.edit_encounter(duel.gm, duel.pk, applying="on tap")
    pending = duel.attack("Ven", "Lightsaber", "Trooper 1", dice="19", damage_dice="1 1")
    assert duel.hp("Trooper 1") == 30
    with pytest.raises(PermissionDenied):
        resolving.apply(table.actor(table.mate), pending.key)
    resolving.apply(duel.gm, pending.key)
    with pytest.raises(Refusal, match="settled"):
        resolving.apply(duel.gm, pending.key)
    assert duel.hp("Trooper 1") == 26


def test_force_powers_spend_a_use_and_do_what_their_data_says(duel, table):
    mate = table.actor(table.mate)
    duel.attack("Ven", "force-lightning", "Trooper 1", dice="10", damage_dice="1 " * 8)
    assert (duel.hp("Trooper 1"), duel["Trooper 1"].sheet.play.condition) == (22, 1)
    assert duel["Ven"].sheet.play.dark_side == 1
    with pytest.raises(Refusal, match="no uses left"):
        duel.attack("Ven", "force-lightning", "Trooper 1")
    duel.attack("Ven", "vital-transfer", "Trooper 2", dice="2")
    pending = duel.attack("Ven", "battle-strike", dice="14")
    resolving.roll_damage(mate, pending.key)
    assert duel["Ven"].sheet.actives["battle-strike"].amount == 2
    duel.attack("Ven", "Lightsaber", "Trooper 2", dice="15", damage_dice="1 1 1 1")
    assert duel.hp("Trooper 2") == 24
    assert "battle-strike" not in duel["Ven"].sheet.actives
    duel.attack("Ven", "force-slam", "Trooper 1", "Trooper 2", dice="20", damage_dice="1 1 1 1")
    assert (duel.hp("Trooper 1"), duel.hp("Trooper 2")) == (18, 20)
    assert duel["Ven"].sheet.uses["force-lightning"].left == 1, "a natural 20 returns the powers"


def test_a_healing_power_goes_by_its_tier_and_the_patients_level(table):
    fight, hurt = Fight(table), table.character("scout 3", name="Oss", damage=20)
    fight.start(jedi(table), hurt)
    fight.attack("Ven", "vital-transfer", "Oss", dice="19")
    assert fight["Oss"].sheet.play.damage == 8


def test_a_killing_hit_offers_a_force_point(table):
    fight = Fight(table)
    fight.add("Trooper")
    fight.start(table.character("scout", name="Oss", damage=20))
    assert "A Force Point would avoid it" in told(
        fight.attack("Trooper", "Rifle", "Oss", dice="20", damage_dice="6 6")
    )
    assert 'value="survive"' in table.client(table.player).get(fight.page).text
    deeds.survive(table.actor(table.player), fight.keys["Oss"])
    now = fight["Oss"].sheet.play
    assert (now.dead, now.condition, now.force_points_spent) == (False, 5, 1)
    with pytest.raises(Refusal, match="down"):
        fight.attack("Oss", "unarmed", "Trooper")


def test_shields_and_reduction_are_each_copys_own(table, kira):
    fight = Fight(table)
    fight.add("Droid", 2, **bare(shield_rating=10, damage_reduction=2))
    fight.start(kira).attack("Kira", PISTOL, "Droid 1", dice="15", damage_dice="6 6 6")
    assert [(fight.hp(n), fight[n].sheet.shields.left) for n in ("Droid 1", "Droid 2")] == [(22, 5), (30, 10)]


def test_first_aid_uses_a_medpac_and_helps_once(table):
    packs = (Possession("medpac", quantity=2),)
    medic = table.character("noble 2", name="Doc", has="treat-injury", possessions=packs)
    hurt = table.character("scout 3", name="Oss", owner=table.mate, damage=20)
    aid = (table.actor(table.player), medic.pk, "first-aid", f"c-{hurt.pk}")
    assists.assist(*aid, typed="11")
    assert table.sheet(hurt).play.damage == 20 - (3 + 2)
    assert medic.possessions.get().quantity == 1
    with pytest.raises(Refusal, match="has had first aid"):
        assists.assist(*aid, typed="11")


def test_aid_lasts_for_one_attack(table, kira):
    fight, friend = Fight(table), table.character("soldier", name="Oss", owner=table.mate)
    fight.add("Trooper")
    fight.start(friend, kira)
    assists.assist(table.actor(table.mate), friend.pk, "attack", fight.keys["Kira"], typed="9")
    assert [fight.attack("Kira", PISTOL, "Trooper", dice="2").exchange.roll.total for _ in "12"] == [11, 9]


def test_undo_takes_back_an_attack_with_its_cooldown(fight):
    before = Event.objects.first().pk
    fight.attack("Kira", "stone-guard", "Trooper 1")
    fight.next()
    for event in Event.objects.filter(pk__gt=before):
        undo(fight.gm, event.key)
    assert (fight.turn, fight.hp("Trooper 1"), fight["Kira"].sheet.play.cooldowns) == ((1, "Kira"), 30, ())
    assert not PendingAttack.objects.exists()


@pytest.mark.parametrize(
    "fields",
    [{"dice": "21"}, {"dice": "x"}, {"modifier": "999"}, {"targets": "nobody"}, {"situations": "dodge"}],
)
def test_bad_input_is_refused_and_changes_nothing(fight, table, kira, fields):
    events, key = Event.objects.count(), weapon_key(table.sheet(kira), PISTOL)
    assert table.client(table.player).post(f"/characters/{kira.pk}/attack/{key}/", fields).status_code == 409
    assert Event.objects.count() == events


def test_the_dialog_offers_only_situations_that_change_this_attack(fight, table, kira):
    key = weapon_key(table.sheet(kira), PISTOL)
    page = table.client(table.player, htmx=True).get(f"/characters/{kira.pk}/attack/{key}/").text
    assert "Short Range" in page
    assert "Flanking" not in page
    assert page.index("Trooper 1") < page.index("Trooper 2")
    assert table.client(table.mate).get(f"/characters/{kira.pk}/attack/{key}/").status_code == 403


@pytest.mark.parametrize(
    ("used", "counted"),
    [
        ("Lightsaber", "Prone, Battle Strike"),
        ("force-slam", "Force Point in a Power"),
        ("strike", "Prone, Battle Strike"),
    ],
)
def test_the_dialog_names_only_the_effects_that_change_this_attack(table, used, counted):
    has, on = (
        "use-the-force surge battle-strike force-slam",
        "surge:3 prone battle-strike force-point-in-a-power",
    )
    ven = table.character("jedi 4", has=has, gear="lightsaber", on=on)
    page = table.client(table.player).get(
        f"/characters/{ven.pk}/attack/{weapon_key(table.sheet(ven), used)}/"
    )
    assert ", ".join(page.context["active"]) == counted


def test_keeping_a_roll_as_it_is_reaches_the_other_screens(duel, table):
    pending = duel.attack("Ven", "battle-strike", dice="15")
    assert pending.open
    notices = Campaign.objects.get().table_changes
    resolving.roll_damage(table.actor(table.mate), pending.key)
    assert (Campaign.objects.get().table_changes, last_event().secret) == (notices + 1, False)
