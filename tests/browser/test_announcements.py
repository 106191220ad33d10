"""What a screen reader is told. It reads changes inside a live region that was already on the page."""

import re

import pytest
from playwright.sync_api import expect

from characters.actions import play
from tests.browser.screens import PHONE
from tests.combat.fight import Fight, bare

LISTEN = """() => {
    window.heard = [];
    for (const region of document.querySelectorAll("[aria-live], [role=status], #toasts")) {
        const changes = { childList: true, characterData: true, subtree: true };
        new MutationObserver(() => heard.push(region.textContent)).observe(region, changes);
    }
}"""


@pytest.fixture
def fight(site, table):
    """Kira is next, after a trooper."""
    fight = Fight(table)
    fight.kira = table.character("soldier 4", gear="blaster-pistol")
    fight.add("Trooper", **bare(hp=200, reflex=14, fortitude=40))
    return fight.start(fight.kira, order=["Trooper", "Kira"])


def listening(page):
    expect(page.locator("#live")).to_have_attribute("data-connected", "")
    page.evaluate(LISTEN)
    return page


def hears(page, words):
    page.wait_for_function("(words) => heard.some((said) => said.includes(words))", arg=words)


def test_a_sheet_says_its_rolls_its_wounds_and_its_turn(visit, table, fight):
    page = listening(visit(table.player, fight.kira.get_absolute_url(), width=PHONE))
    page.get_by_role("button", name="Pilot").click()
    hears(page, "Total")
    play.change_hit_points(table.actor(table.gm), fight.kira.pk, "damage", 6)
    hears(page, "Kira has 40 of 46 hit points.")
    expect(page.locator(".toast")).to_be_in_viewport()
    fight.next()
    hears(page, "It is your turn.")


def test_the_tracker_says_whose_turn_it_is_and_what_an_attack_did(visit, table, fight):
    gm, player = (listening(visit(user, fight.page)) for user in (table.gm, table.player))
    gm.keyboard.press("n")
    hears(gm, "Round 1. Kira.")
    hears(player, "Your turn: Kira.")
    player.keyboard.press("1")
    player.get_by_role("dialog").get_by_role("button", name="Trooper").press("Enter")
    for page in (gm, player):
        hears(page, "Kira: Blaster Pistol")
        assert any(re.search(r"(?i)(hit|miss) Trooper", said) for said in page.evaluate("heard"))
