"""Importing and printing in a real browser."""

import re

import pytest
from playwright.sync_api import expect

from characters.actions.new_character import store_character
from characters.actions.write import table_write
from characters.models import Character, PlayState
from characters.packs.opponents import shipped_opponents
from characters.rules.choices import HouseRules
from characters.rules.creation import newcomer
from characters.rules.dice import RandomDice
from characters.rules.entries import SuggestedBuild
from combat.models import Combatant, Encounter
from tests.browser.screens import PHONE
from tests.building import shipped_library
from tests.characters.transfer.samples import BOOK


@pytest.mark.parametrize("script", [True, False])
def test_a_gm_pastes_an_opponent_mends_a_name_and_picks_a_number(visit, table, script):
    page = visit(table.gm, f"/import/?campaign={table.campaign.pk}&npc=1", PHONE, java_script_enabled=script)
    page.get_by_label("Paste stat blocks").fill(
        BOOK.replace("Martial", "Marshal").replace("Will 16", "Will 19")
    )
    page.get_by_role("button", name="Review").click()
    expect(page.get_by_role("radiogroup", name="Reflex")).to_be_visible()
    page.get_by_role("radiogroup", name="Will").get_by_label("Calculated 16").check()
    page.get_by_label("Use Martial Arts I").check()
    if not script:
        page.get_by_role("button", name="Update the numbers").click()
    expect(page.get_by_role("radiogroup", name="Reflex")).to_have_count(0)
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE
    page.get_by_role("button", name="Save").click()
    page.wait_for_url(re.compile(r"/characters/\d+/$"))
    sheet = table.sheet(Character.objects.get(npc=True))
    assert (sheet.reflex.total, sheet.will.total, sheet.choices.adjustments) == (21, 16, ())


def stored(table, choices):
    with table_write(table.actor(table.gm), table.campaign.pk) as write:
        return store_character(write, choices)


def heroes(table, count):
    library = shipped_library()
    made = (
        newcomer(
            library, HouseRules(), RandomDice(1), name=each.name, species="human", start=each.slug, level=10
        )
        for each in library.all(SuggestedBuild)[:count]
    )
    return [stored(table, hero.choices) for hero in made]


def encounter_with_opponents(table):
    encounter = Encounter.objects.create(
        campaign=table.campaign, name="Docking bay", notes="They wait inside."
    )
    for choices in list(shipped_opponents("saga-d6").values())[2::5]:
        opponent = stored(table, choices)
        for copy in range(1, 5):
            state = PlayState.objects.create(character=opponent, own=False)
            Combatant.objects.create(
                encounter=encounter, character=opponent, state=state, name=f"{opponent} {copy}"
            )
    return encounter


def page_counts(page, address):
    page.goto(address)
    return {len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) for paper in ("A4", "Letter")}


def test_a_level_10_hero_of_every_suggested_build_prints_on_two_pages(visit, table):
    page = visit(table.gm)
    for hero in heroes(table, 10):
        assert page_counts(page, f"/characters/{hero.pk}/print/") == {2}, hero.name


def test_a_party_of_eight_and_an_encounter_of_two_dozen_print_on_a_page_each(visit, table):
    heroes(table, 8)
    page = visit(table.gm)
    assert page_counts(page, f"/campaigns/{table.campaign.pk}/print/") == {1}
    assert page_counts(page, f"/encounters/{encounter_with_opponents(table).pk}/print/") == {1}
