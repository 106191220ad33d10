from dataclasses import replace

import pytest
from django.core.exceptions import PermissionDenied

from characters.actions.homebrew import add_by_name, adopt, answer_proposal, keeping_homebrew, propose
from characters.actions.house_rules import set_house_rules
from characters.actions.library import save_edits
from characters.models import Campaign, Character, Event, Member, Pack, Pick
from characters.models.library.desk import Desk, Edit, campaign_pack
from characters.models.library.stack import campaign_library
from characters.models.library.storage import store_entries
from characters.rules.entries import Effect, Feature
from characters.rules.refusal import Refusal
from tests.building import shipped_library

PLUCK = Feature(slug="pluck", name="Pluck", effects=(Effect(target="will", amount=3),))
VETERAN = Feature(slug="veteran", name="Veteran", grants=("pluck",))


def move(character, campaign):
    with keeping_homebrew([character]):
        Character.objects.filter(pk=character.pk).update(campaign=campaign)


def test_an_override_reaches_one_table_only(table, brew):
    inside, outside = table.character("scout"), table.character("scout", in_campaign=False)
    brew(replace(shipped_library().entries["scout"], will=5))
    assert (table.sheet(inside).will.total, table.sheet(outside).will.total) == (16, 11)


def test_only_a_gm_writes_homebrew_and_only_an_editor_the_site(table, saga):
    for user, pack in ((table.player, campaign_pack(table.campaign)), (table.gm, saga)):
        with pytest.raises(PermissionDenied):
            save_edits(table.actor(user), pack, [Edit(None, PLUCK)], "Added")


def test_a_character_who_moves_keeps_its_homebrew_flagged_and_gives_up_overrides(table, brew):
    brew(PLUCK, VETERAN, replace(shipped_library().entries["scout"], will=5))
    kira = table.character("scout", has="veteran")
    move(kira, Campaign.objects.create(name="Core Worlds"))
    assert table.sheet(kira).will.total == 14
    assert table.sheet(kira).problems == ["Veteran: Not part of this campaign’s rules"]

    move(kira, table.campaign)
    brew(replace(PLUCK, effects=(Effect(target="will", amount=4),)))
    assert (table.sheet(kira).will.total, table.sheet(kira).problems) == (20, [])


def test_the_new_gm_can_adopt_what_a_character_brought(table, brew):
    brew(PLUCK, VETERAN)
    kira, other = table.character("scout", has="veteran"), Campaign.objects.create(name="Core Worlds")
    Member.objects.create(campaign=other, user=table.stranger, role="gm")
    move(kira, other)
    adopt(table.actor(table.stranger), kira.pk, "veteran")
    assert Desk(campaign_pack(other)).own.keys() == {"pluck", "veteran"}
    assert table.sheet(kira).problems == []


def test_switching_a_pack_off_leaves_characters_what_they_hold(table):
    store_entries(Pack.objects.create(slug="extra", name="Extra"), [PLUCK])
    set_house_rules(table.actor(table.gm), table.campaign.pk, {"packs": ["extra"]}, ["Packs"])
    kira = table.character("scout", has="pluck")
    set_house_rules(table.actor(table.gm), table.campaign.pk, {"packs": []}, ["Packs"])
    assert table.sheet(kira).will.total == 14
    assert "pluck" not in campaign_library(Campaign.objects.get()).entries


@pytest.mark.parametrize(("level", "slot"), [(1, "feat"), (2, "bonus_feat")])
def test_a_proposal_waits_in_its_slot_and_works_once_approved(table, level, slot):
    kira = table.character("scout 2")
    propose(table.actor(table.player), kira.pk, level, slot, PLUCK)
    assert table.sheet(kira).problems == ["Pluck: Waiting for the GM’s approval"]
    assert table.sheet(kira).will.total == 12
    with pytest.raises(PermissionDenied):
        answer_proposal(table.actor(table.player), table.campaign.pk, "pluck", True)
    answer_proposal(table.actor(table.gm), table.campaign.pk, "pluck", True)
    assert (table.sheet(kira).will.total, table.sheet(kira).problems) == (15, [])


def test_a_rejected_proposal_opens_the_choice_again(table):
    kira = table.character("scout")
    propose(table.actor(table.player), kira.pk, 1, "feat", PLUCK)
    answer_proposal(table.actor(table.gm), table.campaign.pk, "pluck", False)
    assert not kira.picks.exists()
    assert "pluck" not in table.sheet(kira).library.entries


def test_outside_a_campaign_a_proposal_needs_nobody(table):
    kira = table.character("scout", in_campaign=False)
    propose(table.actor(table.player), kira.pk, 1, "feat", PLUCK)
    assert table.sheet(kira).will.total == 14


def test_an_unknown_name_becomes_homebrew_and_an_npcs_stays_secret(table):
    for _ in range(2):
        npc = table.character("scout", npc=True, listed_levels=1)
        Pick.objects.create(character=npc, slot="extra", label="Zero Range")
        assert table.sheet(npc).advancement.unknown == ["Zero Range"]
        add_by_name(table.actor(table.gm), npc.pk, "Zero Range", "feat")
        assert table.sheet(npc).standing.has("zero-range")
    assert "zero-range" not in campaign_library(table.campaign).entries
    assert not Event.objects.filter(secret=False).exists()


def test_a_revealed_entry_cannot_name_a_hidden_one(table, brew):
    brew(replace(PLUCK, status="hidden"))
    assert Event.objects.get().secret
    with pytest.raises(Refusal, match="names Pluck, which is hidden"):
        brew(VETERAN)
    brew(PLUCK, VETERAN)
    with pytest.raises(Refusal, match="The feat Veteran names it, so it cannot be hidden"):
        brew(replace(PLUCK, status="hidden"))


def test_an_entry_in_use_is_not_deleted(table, brew):
    def delete(entry):
        save_edits(table.actor(table.gm), campaign_pack(table.campaign), [Edit(entry, None)], "Deleted")

    brew(PLUCK, VETERAN)
    kira = table.character("scout", has="veteran")
    with pytest.raises(Refusal, match="Veteran names it and would miss it"):
        delete(PLUCK)
    with pytest.raises(Refusal, match="in use by a character"):
        delete(VETERAN)
    kira.picks.all().delete()
    delete(VETERAN)
    delete(PLUCK)
    assert not Desk(campaign_pack(table.campaign)).own


def test_what_is_adopted_from_an_npc_stays_hidden(table):
    villain = table.character(npc=True, has="veteran")
    pack = Pack.objects.create(slug="own", name="Own", site=False, character=villain)
    store_entries(pack, [PLUCK, VETERAN])
    adopt(table.actor(table.gm), villain.pk, "veteran")
    assert not {"pluck", "veteran"} & campaign_library(table.campaign).entries.keys()
    assert (table.sheet(villain).will.total, table.sheet(villain).problems) == (14, [])
