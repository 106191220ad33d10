"""From an empty data folder to an attack on a party member, through nothing but the pages."""

import re

from playwright.sync_api import expect

from tests.browser.screens import PHONE

PASSWORD = "blue milk at noon"


def press(page, name, role="button", **options):
    page.get_by_role(role, name=name, **options).first.click()
    expect(page.locator(".htmx-request")).to_have_count(0)


def sign_up(page, link, name):
    page.goto(link)
    page.get_by_label("Username").fill(name)
    page.locator("[name=password1]").fill(PASSWORD)
    page.locator("[name=password2]").fill(PASSWORD)
    press(page, "Create account")


def start_character(page, name, button):
    press(page, "New character", "link")
    page.get_by_label("Name").fill(name)
    press(page, button)


def test_a_first_evening(fresh_site, new_page):
    gm, player = new_page(), new_page(PHONE)
    sign_up(gm, fresh_site.admin_link, "gm")
    press(gm, "New campaign", "link")
    gm.get_by_label("Name").fill("Outer Rim")
    press(gm, "Create campaign")
    gm.wait_for_url("**/campaigns/*/")
    party = gm.url
    press(gm, "Add a character", "link")
    start_character(gm, "Dorn", "Build my own Soldier")
    gm.goto(party)
    press(gm, "Invite players", "link")
    press(gm, "Make a link")
    invitation = gm.locator(".invitation-link").inner_text()
    gm.goto(party)

    sign_up(player, invitation, "ana")
    start_character(player, "Kira", "Build my own Scout")
    for level in ("Scout 2", "Scout 3", "Scout 4", "Scoundrel 1", "Scoundrel 2", "Scoundrel 3"):
        if level == "Scoundrel 1":
            press(player, "Another class", "link")
        press(player, level)
        press(player, "Done", "link")
    expect(player.locator("#n-bab b")).to_have_text("+5")
    expect(player.locator("#who")).to_contain_text("Scout 4/Scoundrel 3")

    press(player, "Talents", "link", exact=True)
    for left in ("41", "39", "36", "32"):
        press(player, "Buy Damage die for Strike")
        expect(player.locator("#points-left")).to_have_text(left)
    expect(player.locator("#talent-strike")).to_contain_text("10 points spent")
    expect(player.locator("#talent-strike")).to_contain_text("Strength + 6d6")

    press(player, "Play", "link", exact=True)
    player.locator("a[href$='/attack/strike/']").click()
    player.locator("#real-dice summary").click()
    player.get_by_role("textbox", name="Offensive dice").fill("1 1")
    player.get_by_role("textbox", name="Defensive dice").fill("1 1")
    player.get_by_role("textbox", name="Damage dice").fill("1 1 1 1 1 2")
    press(player, "Dorn")
    expect(player.locator("#tray")).to_contain_text(re.compile(r"Hit\s+Dorn"))
    press(player, "Arms")

    expect(gm.locator(".hero", has_text="Kira")).to_contain_text(
        re.compile(r"Scout 4/Scoundrel 3.*BAB\s*\+5", re.S)
    )
    # Outside an encounter, the hit waits for whoever plays its target.
    gm.locator(".hero", has_text="Dorn").click()
    press(gm, "Continue", "link")
    press(gm, "Apply")
    gm.goto(party)
    expect(gm.locator(".hero", has_text="Dorn").locator(".health")).to_contain_text("25/32")
