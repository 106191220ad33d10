from playwright.sync_api import expect

from tests.browser.screens import PHONE


def test_a_player_changes_the_question_and_buys_a_plan(visit, table):
    kira = table.character("scout 5", dex=16, has="bolt")
    page = visit(table.player, f"/characters/{kira.pk}/advisor/bolt/", width=PHONE)
    page.get_by_label("Aim").select_option("drop")
    expect(page.get_by_label("Attacks to drop it in")).to_have_value("3")
    page.get_by_label("Points to spend").fill("12")
    expect(page.get_by_role("button", name="Buy for 12 points").first).to_be_visible()
    expect(page.get_by_label("Points to spend")).to_be_focused()
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE
    page.get_by_role("button", name="Buy for 12 points").first.click()
    expect(page.get_by_text("18 points left")).to_be_visible()
