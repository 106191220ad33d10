"""Pages that follow the table in a real browser."""

from playwright.sync_api import expect

from characters.actions.write import character_write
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
