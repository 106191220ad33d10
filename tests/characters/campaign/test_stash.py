"""The stash, passing things on, and awards."""

import pytest

from characters.actions.house_rules import set_house_rules
from characters.actions.stash import add_to_stash, pass_item
from characters.actions.undo import undo
from characters.models import Campaign, Character, Event, Pack, Possession, StashItem
from characters.models.fields import MOST_CREDITS
from characters.models.library.stack import campaign_library
from characters.models.library.storage import store_entries
from characters.rules.entries import Gear


@pytest.fixture
def kira(table):
    character = table.character(gear="blaster-pistol")
    Character.objects.update(credits=100)
    return character


@pytest.fixture
def bo(table, kira):
    return table.character(name="Bo", owner=table.mate)


def post(table, user, thing, path, **fields):
    return table.client(user, htmx=True).post(f"{thing.get_absolute_url()}{path}/", fields)


def column(name, *rows):
    return [getattr(type(row).objects.get(pk=row.pk), name) for row in rows]


def test_credits_pass_between_characters_and_the_stash(table, kira, bo):
    post(table, table.player, kira, "give", what="credits", amount=30, to=bo.pk)
    post(table, table.player, kira, "give", what="credits", amount=50, to=0)
    post(table, table.mate, table.campaign, "stash/take", what="credits", amount=5, to=bo.pk)
    post(table, table.mate, table.campaign, "stash/credits", amount=10, sign=-1)
    assert column("credits", kira, bo, table.campaign) == [20, 35, 35]


def test_nobody_gives_more_than_they_have_or_what_is_not_theirs(table, kira, bo):
    reply = post(table, table.player, kira, "give", what="credits", amount=101, to=bo.pk)
    assert (reply.status_code, reply.text) == (409, "That is more than Kira has: 100 cr.")
    assert post(table, table.player, kira, "give", what="credits", amount=-5, to=bo.pk).status_code == 422
    assert post(table, table.mate, kira, "give", what="credits", amount=5, to=bo.pk).status_code == 403
    pistol = Possession.objects.get()
    assert post(table, table.mate, bo, "give", what=pistol.pk, amount=1, to=0).status_code == 422
    assert post(table, table.player, kira, "give", what=pistol.pk, amount=2, to=0).status_code == 409
    npc = table.character(npc=True)
    assert post(table, table.player, kira, "give", what="credits", amount=5, to=npc.pk).status_code == 422
    assert column("credits", kira, bo) == [100, 0] and column("character", pistol) == [kira]


def test_a_gift_that_overflows_a_purse_costs_the_giver_nothing(table, kira, bo):
    Character.objects.filter(pk=bo.pk).update(credits=MOST_CREDITS)
    assert post(table, table.player, kira, "give", what="credits", amount=1, to=bo.pk).status_code == 409
    assert column("credits", kira) == [100]


def test_an_item_keeps_its_own_figures_and_arrives_stowed(table, kira, bo):
    Possession.objects.update(name="Old Faithful", attack_bonus=1, note="Scratched")
    post(table, table.player, kira, "give", what=Possession.objects.get().pk, amount=1, to=0)
    post(table, table.mate, table.campaign, "stash/take", what=StashItem.objects.get().pk, amount=1, to=bo.pk)
    assert list(Possession.objects.values_list("character", "item", "name", "attack_bonus", "equipped")) == [
        (bo.pk, "blaster-pistol", "Old Faithful", 1, False)
    ]
    assert not StashItem.objects.exists()


def test_loot_is_matched_by_name_and_stacks_split_and_merge(table, kira):
    for name in ("medpac", "MEDPAC", "<b>Idol</b>"):
        post(table, table.gm, table.campaign, "stash/add", name=name, quantity=2)
    medpacs = StashItem.objects.get(item="medpac")
    for receiver in (kira.pk, kira.pk, 0):
        post(table, table.player, table.campaign, "stash/take", what=medpacs.pk, amount=1, to=receiver)
    assert column("quantity", medpacs, kira.possessions.get(item="medpac")) == [1, 2]
    page = table.client(table.player).get(f"{table.campaign.get_absolute_url()}stash/").text
    assert "&lt;b&gt;Idol&lt;/b&gt; × 2" in page and "<b>Idol" not in page


def test_a_gift_is_undone_whole(table, kira, bo):
    pistol = Possession.objects.get()
    post(table, table.player, kira, "give", what=pistol.pk, amount=1, to=bo.pk)
    undo(table.actor(table.player), Event.objects.get(kind="gift").key)
    assert list(Possession.objects.values_list("pk", "character", "equipped")) == [(pistol.pk, kira.pk, True)]


def test_an_item_is_not_passed_to_where_its_rules_are_unknown(table, kira, bo):
    pack = Pack.objects.create(slug="kira", name="Kira", site=False, character=kira)
    store_entries(pack, [Gear(slug="heirloom", name="Heirloom")])
    heirloom = Possession.objects.create(character=kira, item="heirloom")
    reply = post(table, table.player, kira, "give", what=heirloom.pk, amount=1, to=bo.pk)
    assert "would lose its rules" in reply.text and column("character", heirloom) == [kira]


def test_an_award_goes_to_each_or_is_split(table, kira, bo):
    both = [kira.pk, bo.pk]
    post(table, table.gm, table.campaign, "award", who=[bo.pk], experience=200, credits=10)
    post(
        table,
        table.gm,
        table.campaign,
        "award",
        who=both,
        experience=601,
        credits=101,
        split="on",
        reason="Job",
    )
    assert column("experience", kira, bo) == [300, 500]
    assert column("credits", kira, bo, table.campaign) == [150, 60, 1]
    event = Event.objects.first()
    assert event.text == "Bo and Kira each gain 300 XP and 50 cr, and 1 cr goes to the stash: Job"
    undo(table.actor(table.gm), event.key)
    assert column("credits", kira, bo, table.campaign) == [100, 10, 0]
    assert post(table, table.gm, table.campaign, "award", who=both).status_code == 409
    assert post(table, table.player, table.campaign, "award", who=both, credits=5).status_code == 403


def test_each_milestone_is_worth_one_level(table):
    Campaign.objects.update(milestones=True)
    kira, party = table.character("scout 3"), table.campaign.get_absolute_url()
    assert "Can level up" not in table.client(table.player).get(party).text
    for experience in (6000, 10_000):
        post(table, table.gm, table.campaign, "award", who=[kira.pk], milestone="on")
        assert column("experience", kira) == [experience]
    assert "Can level up" in table.client(table.player).get(party).text


def test_the_gm_rests_those_chosen_and_can_undo_it(table):
    kira, bo = (table.character("scout 3", name=name, damage=10, condition=2) for name in ("Kira", "Bo"))
    post(table, table.gm, table.campaign, "rest", who=[kira.pk])
    assert [(table.sheet(c).play.damage, table.sheet(c).play.condition) for c in (kira, bo)] == [
        (7, 0),
        (10, 2),
    ]
    undo(table.actor(table.gm), Event.objects.get(text="Kira rests for the night: Kira heals 3").key)
    assert table.sheet(kira).play.damage == 10
    bo.states.update(fighting_in=table.campaign)
    assert "in a fight" in post(table, table.gm, table.campaign, "rest", who=[kira.pk, bo.pk]).text
    assert table.sheet(kira).play.damage == 10


def test_a_player_can_undo_handing_loot_to_the_wrong_character(table, kira, bo):
    loot = StashItem.objects.create(campaign=table.campaign, name="Holocron")
    post(table, table.player, table.campaign, "stash/take", what=loot.pk, amount=1, to=bo.pk)
    assert bo.possessions.get().name == "Holocron"
    undo(table.actor(table.player), Event.objects.first().key)
    assert (StashItem.objects.get().name, bo.possessions.count()) == ("Holocron", 0)


def test_the_stash_keeps_an_items_rules_while_its_pack_is_off(table, kira):
    gm, pk, torch = table.actor(table.gm), table.campaign.pk, Gear(slug="torch", name="Torch", weight=7)
    store_entries(Pack.objects.create(slug="extra", name="Extra"), [torch])

    def on_offer_with(*packs):
        set_house_rules(gm, pk, {"packs": list(packs)}, ["Packs"])
        return torch in campaign_library(Campaign.objects.get()).offered(Gear)

    assert on_offer_with("extra")
    add_to_stash(gm, pk, "Torch", 2)
    assert not on_offer_with()
    assert "Torch × 2" in table.client(table.player).get(f"/campaigns/{pk}/stash/").text
    pass_item(gm, pk, None, kira.pk, StashItem.objects.get().pk, 1)
    assert [owned.weight for owned in table.sheet(kira).inventory if owned.name == "Torch"] == [7]
    assert table.sheet(kira).problems == []
    assert on_offer_with("extra")
