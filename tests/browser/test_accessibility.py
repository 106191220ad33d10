"""axe-core on one page of each kind that links lead to: dark on a phone, and light on a laptop."""

from collections import deque
from urllib.parse import urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.urls import resolve
from playwright.sync_api import expect

from characters.actions import play, rolling
from characters.rules.dice import RandomDice
from combat.actions.encounters import copy_encounter, start_encounter
from combat.actions.sample import create_sample
from combat.models import Encounter
from project.models import User
from tests.browser.screens import HEIGHTS, LAPTOP, PHONE

AXE = Axe()
# WCAG 2.2's rule on target size is not among the defaults.
# Preloading makes axe add inline styles of its own, which the content security policy would report.
OPTIONS = {"preload": False, "resultTypes": ["violations"], "rules": {"target-size": {"enabled": True}}}
LOOKS = (("dark", PHONE), ("light", LAPTOP))
RUN = """async (options) => {
    // Colors must not be read while they fade from one theme to the other.
    await Promise.allSettled(document.getAnimations().map((fade) => fade.finished));
    const { violations } = await axe.run(document, options);
    return violations.map(({ id, nodes }) => `${id} (${nodes.length}): ${nodes[0].html.slice(0, 150)}`);
}"""


def violations(page):
    page.evaluate(AXE.axe_script)
    page.evaluate("document.querySelectorAll('details:not(.menu)').forEach((panel) => (panel.open = true))")
    expect(page.locator(".htmx-request")).to_have_count(0)
    found = []
    for theme, width in LOOKS:
        page.emulate_media(color_scheme=theme)
        page.set_viewport_size({"width": width, "height": HEIGHTS[width]})
        faults = page.evaluate(RUN, OPTIONS)
        if page.evaluate("document.documentElement.scrollWidth") > width:
            faults.append("the page scrolls sideways")
        found += [f"{urlsplit(page.url).path}, {theme}: {fault}" for fault in faults]
    return found


def crawl(page, start, follows):
    """Returns the names of the routes seen, and their violations."""
    queue, seen, found = deque(start), set(), []
    while queue:
        address = queue.popleft()
        match = resolve(urlsplit(address).path)
        if match.view_name in seen or not follows(address):
            continue
        seen.add(match.view_name)
        reply = page.request.get(address)
        assert reply.ok, address
        if not reply.text().lstrip().lower().startswith("<!doctype html"):
            continue
        page.goto(address)
        found += violations(page)
        queue += page.locator("a[href]").evaluate_all(
            "links => links.filter((a) => a.origin === location.origin).map((a) => a.pathname + a.search)"
        )
    return seen, found


@pytest.fixture
def evening(site, table):
    """The sample campaign in mid-fight, run by an admin. Returns its first hero."""
    User.objects.filter(pk=table.gm.pk).update(is_staff=True, is_superuser=True)
    gm = table.actor(table.gm)
    campaign = create_sample(gm, RandomDice(1))
    heroes = list(campaign.characters.filter(npc=False))
    encounter = Encounter.objects.get(campaign=campaign)
    copy_encounter(gm, encounter.pk)
    start_encounter(gm, encounter.pk, [hero.pk for hero in heroes], [], {})
    rolling.roll_freely(gm, heroes[0].pk, "Attack Bonus + 4d6", dice="1 3 4 6")
    play.change_hit_points(gm, heroes[0].pk, "damage", 25)
    return heroes[0]


def test_a_gms_pages(visit, table, evening):
    start = [evening.get_absolute_url(), evening.campaign.get_absolute_url(), "/", "/compendium/jedi/"]
    seen, found = crawl(visit(table.gm), start, lambda address: not address.startswith("/admin/"))
    assert not found, "\n".join(found)
    assert seen >= {"character-shop", "level", "advisor", "forecast", "stash", "compendium-entry", "import"}


def test_the_admins_pages(visit, table, evening):
    kinds = ("/admin/characters/characterclass/", "/admin/characters/feature/", "/admin/project/")
    seen, found = crawl(visit(table.gm), ["/admin/"], lambda to: to == "/admin/" or to.startswith(kinds))
    assert not found, "\n".join(found)
    assert len(seen) > 5


def test_a_strangers_pages_and_a_newcomers_empty_ones(visit, table):
    seen, found = crawl(visit(None), ["/accounts/login/"], lambda address: True)
    assert "dice-lab" in seen
    for user, address in ((table.stranger, "/"), (table.stranger, "/nowhere/")):
        found += violations(visit(user, address))
    player, campaign = visit(table.player), table.campaign.get_absolute_url()
    found += crawl(player, [campaign], lambda address: address.startswith(campaign))[1]
    assert not found, "\n".join(found)


def test_the_dialog_the_tray_and_a_toast(visit, table, evening):
    page = visit(table.gm, evening.get_absolute_url(), reduced_motion="reduce")
    page.locator("#attacks a.pick").first.click()
    expect(page.get_by_role("dialog")).to_be_visible()
    found = violations(page)
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Pilot").click()
    expect(page.locator("#tray .die")).to_be_visible()
    page.get_by_role("button", name="Rest a night").press("Enter")
    expect(page.locator(".toast")).to_be_visible()
    assert found + violations(page) == []
