"""Pages that follow the table in a real browser."""

import re

from playwright.sync_api import expect

from characters.actions.members import set_role
from characters.actions.write import character_write
from characters.models import Role
from tests.browser.screens import PHONE
from tests.visitor import PASSWORD


def hurt(table, character, amount):
    with character_write(table.actor(table.gm), character.pk) as write:
        write.update(write.state, damage=write.state.damage + amount)
        write.log("damage", f"{character} takes {amount}")


def test_a_gm_starts_a_campaign_and_a_newcomer_joins_by_its_link(visit, table):
    gm = visit(table.stranger)
    gm.get_by_role("link", name="New campaign").click()
    gm.get_by_label("Name").fill("Spice & <Ruin>")
    gm.get_by_role("button", name="Create campaign").click()
    expect(gm.get_by_role("heading", name="Spice & <Ruin>")).to_be_visible()
    party = gm.url
    gm.get_by_role("link", name="Invite players").first.click()
    gm.get_by_role("button", name="Make a link").click()
    link = gm.locator(".invitation-link").inner_text()
    gm.context.grant_permissions(["clipboard-read"])
    gm.get_by_role("button", name="Copy the link").click()
    assert gm.evaluate("navigator.clipboard.readText()").strip() == link
    gm.goto(party)

    newcomer = visit(None, link, width=PHONE)
    newcomer.locator("[name=username]").fill("dash")
    newcomer.locator("[name=password1]").fill(PASSWORD)
    newcomer.locator("[name=password2]").fill(PASSWORD)
    newcomer.get_by_role("button", name="Create account").click()
    expect(newcomer.get_by_text("You have no character here yet")).to_be_visible()
    expect(gm.get_by_text("dash joins the campaign")).to_be_visible()


def test_damage_and_its_undo_reach_every_screen(visit, table):
    kira = table.character("scout")
    party = table.campaign.get_absolute_url()
    gm, player = visit(table.gm, party), visit(table.player, party, width=PHONE)
    hurt(table, kira, 7)
    for page in (gm, player):
        expect(page.locator(f"#hero-{kira.pk} .health")).to_contain_text("17/24")
    expect(player.get_by_role("button", name="Undo")).to_have_count(0)
    gm.get_by_role("button", name="Undo: Kira takes 7").click()
    for page in (gm, player):
        expect(page.locator(f"#hero-{kira.pk} .health")).to_contain_text("24/24")
        expect(page.locator(".log .undone")).to_contain_text("Kira takes 7")


def test_a_sheet_follows_the_table_and_keeps_what_is_being_typed(visit, table):
    kira = table.character("scout")
    player = visit(table.player, kira.get_absolute_url(), width=PHONE)
    formula = player.locator("[name=formula]")
    formula.fill("4d")
    hurt(table, kira, 7)
    expect(player.locator("meter").first).to_have_attribute("value", "17")
    player.keyboard.type("6")
    expect(formula).to_have_value("4d6")


def test_a_player_answers_the_gms_call_from_their_sheet(visit, table):
    kira = table.character("scout", wis=14)
    gm = visit(table.gm, table.campaign.get_absolute_url())
    player = visit(table.player, kira.get_absolute_url(), width=PHONE)
    gm.get_by_role("link", name="Call for a check").click()
    gm.get_by_label("DC").fill("15")
    gm.get_by_role("button", name="Ask the players to roll").click()
    player.get_by_label("Real dice for Kira").fill("13")
    player.get_by_role("button", name="Roll Perception for Kira").click()
    expect(player.locator("#tray")).to_contain_text("Success")
    expect(player.locator(".call")).to_have_count(0)
    expect(gm.locator(".call li")).to_have_text(re.compile(r"Kira\s*success\s*15"))

    gm.get_by_role("link", name="Call for a check").click()
    gm.get_by_role("button", name="Roll it in secret").click()
    expect(gm.locator("#tray")).to_contain_text("Secret Perception: Kira")
    expect(gm.locator("dialog")).to_be_hidden()


def test_shared_notes_follow_the_writer_and_a_conflict_keeps_both(visit, table):
    notes = f"{table.campaign.get_absolute_url()}notes/"
    gm, player = visit(table.gm, notes), visit(table.player, notes)
    gms, players = (page.get_by_label("Shared notes") for page in (gm, player))
    gms.fill("Docks\nat dawn")
    expect(players).to_have_value("Docks\nat dawn")
    players.fill("Docks at noon")
    expect(gms).to_have_value("Docks at noon")
    expect(gm.get_by_text("also edited somewhere else")).to_have_count(0)

    player.route("**/notes/shared/", lambda route: route.abort())
    players.fill("Bring rope")
    expect(player.get_by_text("can't be reached")).to_be_visible()
    with player.expect_response(notes):
        gms.fill("Bring a boat")
    player.unroute("**/notes/shared/")
    expect(players).to_have_value("Bring rope")
    players.press_sequentially("!")
    for page in (gm, player):
        expect(page.locator("#shared pre")).to_have_text("Bring a boat")
        expect(page.get_by_label("Shared notes")).to_have_value("Bring rope!")


def test_a_page_says_when_it_is_offline_and_catches_up(site, visit, table):
    kira = table.character("scout")
    page = visit(table.player, table.campaign.get_absolute_url())
    status, health = page.locator("#live"), page.locator(".health")
    expect(status).to_have_attribute("data-connected", "")
    for go_down, come_back, left in (
        (lambda: page.context.set_offline(True), lambda: page.context.set_offline(False), "17/24"),
        (site.kill, site.start, "10/24"),
    ):
        go_down()
        expect(status).to_contain_text("Offline")
        hurt(table, kira, 7)
        come_back()
        expect(health).to_contain_text(left)
        expect(status).to_be_empty()


def test_a_phone_that_wakes_with_a_dead_socket_catches_up(visit, table):
    kira, sockets = table.character("scout"), []
    page = visit(table.player)
    # The first socket opens and then hears nothing, as one does across a sleep.
    page.route_web_socket(
        re.compile("/live/"), lambda ws: ws.connect_to_server() if sockets else sockets.append(ws)
    )
    page.goto(table.campaign.get_absolute_url())
    expect(page.locator("#live")).to_have_attribute("data-connected", "")
    hurt(table, kira, 7)
    expect(page.locator(".health")).to_contain_text("24/24")
    page.dispatch_event("body", "visibilitychange")
    expect(page.locator(".health")).to_contain_text("17/24")


def test_a_removed_player_is_told_at_once(visit, table):
    player = visit(table.player, table.campaign.get_absolute_url())
    gm = visit(table.gm, f"{table.campaign.get_absolute_url()}settings/")
    gm.get_by_role("link", name="Remove player").click()
    gm.get_by_role("button", name="Remove").click()
    expect(player.locator("#live")).to_have_text("This page is no longer available to you.")
    expect(gm.locator(f"#member-{table.player.pk}")).to_have_count(0)


def test_open_pages_follow_a_change_of_role(visit, table):
    campaign = table.campaign.get_absolute_url()
    party = visit(table.mate, campaign)
    expect(party.locator("#live")).to_have_attribute("data-connected", "")
    set_role(table.actor(table.gm), table.campaign.pk, table.mate.pk, Role.GM)
    expect(party.get_by_role("link", name="Opponents")).to_be_visible()

    secrets, display = (visit(table.mate, f"{campaign}{tab}/") for tab in ("opponents", "fight/display"))
    display.evaluate("window.stayed = true")
    set_role(table.actor(table.gm), table.campaign.pk, table.mate.pk, Role.PLAYER)
    for page in (party, secrets):
        expect(page.get_by_text("You have no character here yet")).to_be_visible()
        expect(page.get_by_role("link", name="Opponents")).to_have_count(0)
    assert display.evaluate("window.stayed")
