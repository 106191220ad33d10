"""An undo out of order must not leave what no action could."""

import pytest
from django.core.exceptions import PermissionDenied

from characters.actions import adjustments, awards, gear, improvements, levels, members, play, roster
from characters.actions.undo import undo
from characters.models import Character, Event, Role
from characters.rules.dice import RandomDice
from characters.rules.refusal import Refusal
from combat.actions import departures, encounters
from tests.combat.fight import Fight


@pytest.fixture
def me(table):
    return table.actor(table.player)


def take(actor, character, slug, **options):
    levels.take_level(actor, character.pk, slug, RandomDice(), **options)
    return Event.objects.first()


def refused(actor, event, reason):
    with pytest.raises(Refusal, match=reason):
        undo(actor, event.key)


def classes(character):
    return list(character.levels.values_list("character_class", "planned"))


def test_a_level_is_not_taken_from_the_middle(table, me):
    kira = table.character("scout")
    second, third = take(me, kira, "soldier"), take(me, kira, "noble")
    refused(me, second, "later level")
    assert classes(kira) == [("scout", False), ("soldier", False), ("noble", False)]
    undo(me, third.key), undo(me, second.key)
    assert classes(kira) == [("scout", False)]


def test_a_dropped_level_does_not_come_back_under_a_newer_one(table, me):
    kira = table.character("scout, soldier")
    levels.drop_level(me, kira.pk, 2)
    dropped, instead = Event.objects.first(), take(me, kira, "noble")
    refused(me, dropped, "later level")
    undo(me, instead.key), undo(me, dropped.key)
    assert classes(kira) == [("scout", False), ("soldier", False)]


def test_a_level_does_not_go_back_to_a_plan_under_one_that_is_taken(table, me):
    kira = table.character("scout")
    take(me, kira, "soldier", planned=True), take(me, kira, "noble", planned=True)
    second, third = take(me, kira, "soldier"), take(me, kira, "noble")
    refused(me, second, "later level")
    undo(me, third.key), undo(me, second.key)
    assert classes(kira) == [("scout", False), ("soldier", True), ("noble", True)]


def test_a_second_suit_of_armor_does_not_go_back_on(table, me):
    kira = table.character(gear="combat-jumpsuit")
    off = gear.equip(me, kira.pk, kira.possessions.get().pk, 0)
    on = gear.equip(me, kira.pk, kira.possessions.create(item="padded-flight-suit").pk, 1)
    refused(me, off, "other armor")
    undo(me, on.key), undo(me, off.key)
    assert kira.possessions.get(equipped=True).item == "combat-jumpsuit"


def test_a_toggle_does_not_come_back_beside_its_rival(table, me):
    kira = table.character(on="short-range")
    off = play.set_toggle(me, kira.pk, "short-range", 0)
    on = play.set_toggle(me, kira.pk, "medium-range", 1)
    refused(me, off, "its place")
    undo(me, on.key), undo(me, off.key)
    assert list(table.sheet(kira).actives) == ["short-range"]


def test_a_number_is_not_set_twice(table, me):
    kira = table.character()
    adjustments.adjust(me, kira.pk, "reflex", 30, "Old", fixed=True)
    removed = adjustments.remove_adjustment(me, kira.pk, kira.adjustments.get().pk)
    adjustments.adjust(me, kira.pk, "reflex", 20, "New", fixed=True)
    refused(me, removed, "set again")
    assert kira.adjustments.get().amount == 20


def test_only_the_gm_takes_a_purchase_back_in_a_fight(table, me):
    kira = table.character("scout 3")
    bought = improvements.buy_improvement(me, kira.pk, "strike", "damage")
    fight = Fight(table).start(kira)
    refused(me, bought, "encounter")
    undo(fight.gm, bought.key)
    assert table.sheet(kira).talent_points_left == 18


def test_a_hero_does_not_go_back_into_a_fight_that_is_over(table, me):
    kira, fight = table.character(), Fight(table)
    fight.add("Trooper")
    fight.start(kira, order=["Trooper", "Kira"])
    departures.remove(fight.gm, fight.pk, [fight.keys["Kira"]])
    left = Event.objects.first()
    encounters.end_encounter(fight.gm, fight.pk)
    ended = Event.objects.first()
    refused(fight.gm, left, "fight is over")
    assert not kira.states.get().in_encounter
    undo(fight.gm, ended.key), undo(fight.gm, left.key)
    assert fight.order == ["Trooper", "Kira"]


def test_a_loan_does_not_go_back_to_someone_who_was_removed(table, me):
    kira = table.character()
    roster.lend_character(me, kira.pk, table.mate.pk)
    retired = roster.retire_character(me, kira.pk, True)
    members.remove_member(table.actor(table.gm), table.campaign.pk, table.mate.pk)
    refused(me, retired, "borrower")
    assert "Kira" not in table.client(table.mate).get("/").text


def test_what_was_done_outside_a_campaign_is_not_undone_in_one(table, me):
    kira = table.character(in_campaign=False)
    gear.change_credits(me, kira.pk, 5000, 1)
    spent = gear.change_credits(me, kira.pk, 5000, -1)
    roster.move_character(me, kira.pk, table.campaign.pk)
    refused(me, spent, "joined a campaign")
    assert Character.objects.get().credits == 0


@pytest.mark.parametrize("way", ["hands over", "is demoted"])
def test_a_former_gm_cannot_undo_what_they_did_as_gm(table, way):
    old, new, campaign = table.actor(table.gm), table.actor(table.mate), table.campaign.pk
    kira, own = table.character(), table.character(name="Bo", owner=table.gm)
    awarded = awards.award(old, campaign, [kira.pk], experience=1000)
    if way == "hands over":
        members.hand_over(old, campaign, table.mate.pk)
    else:
        members.set_role(old, campaign, table.mate.pk, Role.GM)
        members.set_role(new, campaign, table.gm.pk, Role.PLAYER)
    with pytest.raises(PermissionDenied):
        undo(old, awarded.key)
    undo(old, gear.change_credits(old, own.pk, 5, 1).key)
    undo(new, awarded.key)
    assert set(Character.objects.values_list("experience", "credits")) == {(0, 0)}
