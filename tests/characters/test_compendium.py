import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from characters.actions.campaigns import create_campaign
from characters.compendium.article import article
from characters.compendium.index import index_of
from characters.compendium.trees import branches
from characters.models import Pack
from characters.models.library.storage import store_entries
from characters.rules.entries import Effect, Feature, Prerequisite, TalentTree
from tests.building import shipped_library
from tests.characters.packs.test_content import RULESETS

SAGA = shipped_library("saga")


def found(*arguments, **filters):
    return [row.entry.name for row in index_of(SAGA).search(*arguments, **filters)]


def outline(level):
    return {branch.talent.name: outline(branch.children) for branch in level}


def talent(slug, *needed, **fields):
    needs = tuple(Prerequisite(kind="has", subjects=(each,)) for each in needed)
    return Feature(slug=slug, name=slug, kind="talent", trees=("test-tree",), prerequisites=needs, **fields)


def homebrew(table, *entries):
    pack, _ = Pack.objects.get_or_create(campaign=table.campaign, defaults={"slug": "house", "name": "House"})
    for entry in entries:
        store_entries(pack, [entry])


def test_names_come_before_mentions():
    assert found("dodge")[:2] == ["Dodge", "Uncanny Dodge I"]
    assert "Mobility" in found("dodge")


def test_case_and_punctuation_do_not_matter():
    assert found("POINT blank")[0] == "Point-Blank Shot"
    assert found("twilek") == found("Twi’lek") == ["Twi'lek"]


def test_filters():
    assert len(found("", "feat")) == 64
    scout = found("", "talent", "scout")
    assert "Evasion" in scout and "Force Pilot" in scout and "Block" not in scout
    reminders = found("", "feat", automated="reminder")
    assert "Cleave" in reminders and "Toughness" not in reminders


def test_a_talent_hangs_under_its_latest_prerequisite():
    assert outline(branches(SAGA.entries["awareness-tree"], SAGA)) == {
        "Acute Senses": {
            "Expert Tracker": {},
            "Improved Initiative": {"Uncanny Dodge I": {"Uncanny Dodge II": {}}},
            "Keen Shot": {},
        }
    }


def test_talents_that_need_each_other_are_still_drawn():
    tree = TalentTree(slug="test-tree", name="Test")
    library = shipped_library("saga", tree, talent("a", "b"), talent("b", "a"), talent("c"))
    assert outline(branches(tree, library)) == {"a": {}, "b": {}, "c": {}}


def test_a_tree_names_the_prerequisites_that_its_lines_leave_out():
    ((_, nodes),) = article(SAGA.entries["lightsaber-combat-tree"], SAGA).trees
    (redirect,) = next(node for node in nodes if node.talent.slug == "deflect").children
    assert redirect.also == "BAB +5"


@pytest.mark.parametrize("ruleset", RULESETS)
def test_every_entry_has_something_to_say(ruleset):
    library = shipped_library(ruleset)
    for row in index_of(library).rows:
        assert row.section.key == "language" or any(article(row.entry, library)) or row.entry.reminder, (
            row.name
        )


def test_saga_edition_shows_nothing_of_the_pools(table):
    client = table.client(table.stranger)
    for slug in ("scout", "cover"):
        with_pools = client.get(f"/compendium/{slug}/?in=saga-d6").text
        without = client.get(f"/compendium/{slug}/?in=saga").text
        assert "Base Defense" in with_pools or "Defensive dice" in with_pools
        assert "Base Defense" not in without and "Defensive dice" not in without
    assert client.get("/compendium/bolt/?in=saga").status_code == 404


def test_an_entry_reads_its_effects_back(table):
    page = table.client(table.player).get("/compendium/martial-arts-i/").text
    assert "+1 dodge bonus to Reflex." in page and "Not automated" in page and "Martial Arts II" in page


def test_long_results_come_a_page_at_a_time(table):
    client = table.client(table.player)
    assert "Show more" in client.get("/compendium/?kind=feat").text
    rest = client.get("/compendium/?kind=feat&page=2", headers={"HX-Target": "more"}).text
    assert rest.count("<li>") == 14 and "Show more" not in rest


def test_homebrew_stays_in_its_campaign(table):
    homebrew(table, Feature(slug="hull-breaker", name="Hull <b>Breaker</b>"))
    table.campaign.banned = ["dodge"]
    table.campaign.save()
    player, stranger = table.client(table.player), table.client(table.stranger)
    page = player.get("/compendium/?q=hull").text
    assert "Hull &lt;b&gt;Breaker" in page and "Homebrew" in page
    assert "Banned" in player.get("/compendium/dodge/").text
    assert "Breaker" not in stranger.get("/compendium/?q=hull").text
    for path in ("/compendium/", "/compendium/hull-breaker/"):
        assert stranger.get(path, {"in": f"campaign:{table.campaign.pk}"}).status_code == 404


def test_a_hidden_entry_leaves_no_trace_for_players(table):
    secret = talent("moonfall", status="hidden")
    bonus = Effect(target="will", amount=1, when=("has:moonfall",))
    open_talent = talent("tide", "moonfall", grants=("moonfall",), effects=(bonus,))
    homebrew(table, TalentTree(slug="test-tree", name="Test"), secret, open_talent)
    gm, player = table.client(table.gm), table.client(table.player)
    for path in ("?q=moon", "?kind=talent&q=test", "tide/", "test-tree/"):
        assert "moonfall" in gm.get(f"/compendium/{path}").text
        assert "moonfall" not in player.get(f"/compendium/{path}").text
    assert player.get("/compendium/moonfall/").status_code == 404


@pytest.mark.parametrize("scope", ["campaign:x", "campaign:" + "9" * 30, "nothing"])
def test_unknown_rules_are_not_found(table, scope):
    assert table.client(table.player).get("/compendium/", {"in": scope}).status_code == 404


def test_queries_do_not_grow_with_the_library(table):
    client = table.client(table.player)

    def queries():
        client.get("/compendium/?q=a")
        with CaptureQueriesContext(connection) as made:
            client.get("/compendium/?q=a")
        return len(made)

    before = queries()
    homebrew(table, *(talent(f"a{number}") for number in range(30)))
    assert queries() == before


def test_the_compendium_opens_on_the_campaign_that_the_reader_came_from(table):
    create_campaign(table.actor(table.gm), "Joined later", "elemental")
    client, here = table.client(table.gm), table.campaign.get_absolute_url()
    for page in (here, f"{here}opponents/", table.character().get_absolute_url()):
        assert f'href="/compendium/?in=campaign:{table.campaign.pk}"' in client.get(page).text
