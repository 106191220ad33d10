"""Moving, copying, lending, retiring, deleting and restoring."""

import re
from datetime import timedelta

import pytest
from django.utils import timezone

from characters.actions import campaigns, roster
from characters.actions.awards import award
from characters.actions.undo import undo
from characters.actions.write import character_write
from characters.models import Campaign, Character, Event, Member, Pack
from characters.models.access import character_access
from characters.models.event import character_events
from characters.models.library.storage import store_entries
from characters.models.party import party_of
from characters.rules.entries import Effect, Feature
from characters.rules.refusal import Refusal
from characters.views.campaign.log import read_log

LONG_AGO = timezone.now() - timedelta(days=31)


def feat(slug, will, **more):
    return Feature(slug=slug, name=slug.title(), effects=(Effect(target="will", amount=will),), **more)


@pytest.fixture
def kira(table):
    """Her Will is 11, and 5 more from the campaign's homebrew."""
    pack = Pack.objects.create(slug="rim", name="Rim", site=False, campaign=table.campaign)
    for entry in (feat("grit", 2, grants=("nerve",)), feat("nerve", 3), feat("unused", 1)):
        store_entries(pack, [entry])
    character = table.character(has="grit")
    assert table.sheet(character).will.total == 16
    return character


def post(table, user, thing, action, **fields):
    return table.client(user).post(f"{thing.get_absolute_url()}{action}/", fields)


def place(character):
    return Character.objects.get(pk=character.pk).campaign


def own_campaign(table, ruleset="saga-d6"):
    return campaigns.create_campaign(table.actor(table.player), "Elsewhere", ruleset)


def test_a_character_who_moves_takes_the_homebrew_that_it_uses(table, kira):
    elsewhere = own_campaign(table)
    post(table, table.player, kira, "move", campaign=elsewhere.pk)
    assert place(kira) == elsewhere and not party_of(table.campaign)
    sheet = table.sheet(kira)
    assert (sheet.will.total, sheet.library.personal) == (16, {"grit", "nerve"})


def test_back_at_its_table_it_follows_the_gms_homebrew_again(table, kira):
    post(table, table.player, kira, "move", campaign="")
    post(table, table.player, table.campaign, "bring", character=kira.pk)
    store_entries(table.campaign.pack, [feat("nerve", 1)])
    assert table.sheet(kira).will.total == 14


def test_a_character_takes_up_the_ruleset_or_is_refused_with_the_reason(table, kira):
    reply = post(table, table.player, kira, "move", campaign=own_campaign(table, "elemental").pk)
    assert reply.status_code == 409 and "which has no Scout" in reply.text
    assert place(kira) == table.campaign and not table.sheet(kira).library.personal
    post(table, table.player, kira, "move", campaign=own_campaign(table, "saga").pk)
    assert table.sheet(kira).ruleset.slug == "saga"


def test_only_its_player_moves_a_character_and_only_to_their_own_campaigns(table, kira):
    foreign = campaigns.create_campaign(table.actor(table.gm), "The GM's other table", "saga-d6")
    assert post(table, table.player, kira, "move", campaign=foreign.pk).status_code == 409
    assert post(table, table.gm, foreign, "bring", character=kira.pk).status_code == 422
    assert post(table, table.mate, kira, "move").status_code == 403
    assert place(kira) == table.campaign
    own_campaign(table)
    assert "Elsewhere" not in table.client(table.gm).get(f"{kira.get_absolute_url()}manage/").text
    post(table, table.gm, kira, "move", campaign=foreign.pk)
    assert place(kira) is None


def test_undo_does_not_reach_a_character_who_has_left(table, kira):
    event = award(table.actor(table.gm), table.campaign.pk, [kira.pk], credits=50)
    roster.move_character(table.actor(table.player), kira.pk, None)
    with pytest.raises(Refusal, match="has left"):
        undo(table.actor(table.gm), event.key)
    assert Character.objects.get(pk=kira.pk).credits == 50


def history(user, character):
    access = character_access(user.pk, character.pk)
    events = character_events(access)
    lines = read_log(events, access.is_gm, access.character.campaign_id).page_for(user.pk).lines
    return re.findall("<p>(.*?)</p>", lines)


def test_a_former_tables_secrets_stay_there(table, kira):
    with character_write(table.actor(table.gm), kira.pk) as write:
        write.log("roll", "Kira is hit", gm_text="Kira is hit by the hidden sniper")
        write.log("roll", "Kira is being followed", secret=True)
    assert len(history(table.gm, kira)) == 2 and history(table.player, kira) == ["Kira is hit"]
    roster.move_character(table.actor(table.player), kira.pk, None)
    assert history(table.player, kira) == ["Kira leaves the party", "Kira is hit"]
    elsewhere = own_campaign(table)
    Member.objects.create(campaign=elsewhere, user=table.stranger, role="gm")
    roster.move_character(table.actor(table.player), kira.pk, elsewhere.pk)
    assert history(table.stranger, kira) == ["Kira joins the party"]
    roster.move_character(table.actor(table.player), kira.pk, None)
    Campaign.objects.update(deleted_at=LONG_AGO)
    campaigns.clear_expired()
    assert history(table.player, kira)[-2:] == ["Kira leaves the party", "Kira is hit"]


def test_a_retired_character_leaves_the_party_and_can_return(table, kira):
    post(table, table.player, kira, "retire")
    assert not party_of(table.campaign)
    assert "Retired characters (1)" in table.client(table.mate).get(table.campaign.get_absolute_url()).text
    post(table, table.player, kira, "return")
    assert party_of(table.campaign) == [kira]


def test_a_borrower_plays_a_character_but_does_not_own_it(table, kira):
    assert post(table, table.player, kira, "lend", borrower=table.stranger.pk).status_code == 409
    post(table, table.player, kira, "lend", borrower=table.mate.pk)
    assert character_access(table.mate.pk, kira.pk).can_edit
    assert "Lent to you" in table.client(table.mate).get("/").text
    for action in ("move", "retire", "delete", "lend", "copy"):
        assert post(table, table.mate, kira, action, borrower=table.gm.pk).status_code == 403
    post(table, table.mate, kira, "lend")
    assert not character_access(table.mate.pk, kira.pk).can_edit


def test_only_its_player_gives_a_character_away(table, kira):
    assert post(table, table.gm, kira, "hand-on", borrower=table.gm.pk).status_code == 403
    assert post(table, table.player, kira, "hand-on", borrower=table.stranger.pk).status_code == 422
    post(table, table.player, kira, "hand-on", borrower=table.mate.pk)
    assert character_access(table.mate.pk, kira.pk).is_owner
    assert not character_access(table.player.pk, kira.pk).can_edit


def test_a_loan_ends_by_itself_after_the_evening(table, kira):
    roster.lend_character(table.actor(table.player), kira.pk, table.mate.pk)
    roster.end_old_loans()
    assert character_access(table.mate.pk, kira.pk).can_edit
    Event.objects.update(at=timezone.now() - timedelta(hours=13))
    roster.end_old_loans()
    assert not character_access(table.mate.pk, kira.pk).can_edit


def test_a_deleted_character_is_restored_to_its_party(table, kira):
    assert post(table, table.gm, kira, "delete").status_code == 403
    post(table, table.player, kira, "delete")
    assert not party_of(table.campaign)
    assert "Restore Kira" in table.client(table.player).get("/").text
    assert post(table, table.gm, kira, "restore").status_code == 404
    post(table, table.player, kira, "restore")
    assert party_of(table.campaign) == [kira] and table.sheet(kira).will.total == 16


def test_restoring_a_character_is_no_way_back_into_a_campaign(table, kira):
    post(table, table.player, kira, "delete")
    post(table, table.player, table.campaign, "leave")
    post(table, table.player, kira, "restore")
    assert place(kira) is None and table.sheet(kira).will.total == 16


def test_an_npc_is_deleted_and_restored_in_secret(table):
    npc = table.character(npc=True)
    post(table, table.gm, npc, "delete")
    assert post(table, table.player, npc, "restore").status_code == 404
    post(table, table.gm, npc, "restore")
    assert character_access(table.gm.pk, npc.pk).character.campaign == table.campaign
    assert Campaign.objects.get().table_changes == 0


def test_deleting_a_campaign_never_deletes_a_players_character(table, kira):
    npc, binned = table.character(npc=True), table.character(name="Bo", has="grit")
    post(table, table.player, binned, "delete")
    post(table, table.gm, table.campaign, "delete")
    assert table.client(table.gm).get(table.campaign.get_absolute_url()).status_code == 404
    campaigns.clear_expired()
    assert Campaign.objects.exists()
    Campaign.objects.update(deleted_at=LONG_AGO)
    assert post(table, table.gm, table.campaign, "restore").status_code == 404
    campaigns.clear_expired()
    assert not Campaign.objects.exists() and not Character.objects.filter(pk=npc.pk).exists()
    post(table, table.player, binned, "restore")
    assert [table.sheet(each).will.total for each in (kira, binned)] == [16, 16]


def test_a_restored_campaign_gets_back_the_characters_that_have_not_moved_on(table, kira):
    moved = table.character(name="Bo")
    post(table, table.gm, table.campaign, "delete")
    elsewhere = own_campaign(table)
    post(table, table.player, moved, "move", campaign=elsewhere.pk)
    assert post(table, table.player, table.campaign, "restore").status_code == 404
    assert "Restore Outer Rim" in table.client(table.gm).get("/").text
    post(table, table.gm, table.campaign, "restore")
    assert (place(kira), place(moved)) == (table.campaign, elsewhere)
    assert not table.sheet(kira).library.personal


def test_a_character_is_gone_after_thirty_days(table, kira):
    post(table, table.player, kira, "delete")
    campaigns.clear_expired()
    assert Character.objects.update(deleted_at=LONG_AGO) == 1
    assert post(table, table.player, kira, "restore").status_code == 404
    campaigns.clear_expired()
    assert not Character.objects.exists()


def test_a_copy_has_the_same_numbers_and_a_life_of_its_own(table, kira):
    Character.objects.update(credits=70, experience=400)
    post(table, table.player, kira, "copy")
    copy = Character.objects.exclude(pk=kira.pk).get()
    assert (copy.name, copy.owner, copy.campaign) == ("Kira (copy)", table.player, None)
    assert (copy.credits, copy.experience) == (70, 400)
    store_entries(table.campaign.pack, [feat("nerve", 1)])
    assert [table.sheet(each).will.total for each in (kira, copy)] == [14, 16]


def copy_of(table, character):
    post(table, table.player, character, "copy")
    return Character.objects.latest("pk")


def test_a_copy_follows_the_sites_later_edits(table):
    site = Pack.objects.get(slug="saga")
    store_entries(site, [feat("dodge", 1)])
    copy = copy_of(table, table.character(has="dodge"))
    store_entries(site, [feat("dodge", 4)])
    assert table.sheet(copy).will.total == 15


def test_a_copy_brought_back_follows_the_campaigns_override(table, kira):
    store_entries(table.campaign.pack, [feat("dodge", 1)])
    copy = copy_of(table, table.character(has="dodge"))
    assert table.sheet(copy).will.total == 12
    post(table, table.player, copy, "move", campaign=table.campaign.pk)
    store_entries(table.campaign.pack, [feat("dodge", 4)])
    assert table.sheet(copy).will.total == 15


def test_a_copy_waits_for_no_gm(table, kira):
    store_entries(table.campaign.pack, [feat("pluck", 2, status="proposed")])
    copy = copy_of(table, table.character(picks=[(1, "feat", "pluck")]))
    assert table.sheet(copy).will.total == 13


def test_a_copy_keeps_own_homebrew_that_is_not_picked_yet(table):
    original = table.character(in_campaign=False)
    store_entries(
        Pack.objects.create(slug="own", name="Own", site=False, character=original), [feat("later", 1)]
    )
    assert table.sheet(copy_of(table, original)).library.personal == {"later"}


def test_a_waiver_from_elsewhere_needs_the_new_gm(table):
    finesse = {"picks": [(1, "feat", "weapon-finesse")], "waivers": frozenset({"weapon-finesse"})}
    for owner, problems in ((table.player, ["Weapon Finesse: Needs BAB +1 (+0 at level 1)"]), (table.gm, [])):
        hero = table.character(owner=owner, in_campaign=False, **finesse)
        roster.move_character(table.actor(owner), hero.pk, table.campaign.pk)
        assert table.sheet(hero).problems == problems
