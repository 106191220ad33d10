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


def test_odds_open_from_an_attack_and_follow_what_is_typed(visit, table):
    kira = table.character("soldier 6", str=14, has="power-attack", gear="mace")
    table.character("soldier 6", name="Bo", owner=table.mate)
    page = visit(table.player, f"/characters/{kira.pk}/", width=PHONE)
    dialog = page.get_by_role("dialog")
    page.locator('a[href*="/attack/"]', has_text="Mace").click()
    expect(dialog.get_by_role("button", name="Bo")).to_contain_text("60% to hit")
    dialog.get_by_text("Situation").click()
    dialog.get_by_label("Flanking").check()
    expect(dialog.get_by_role("button", name="Bo")).to_contain_text("70% to hit")
    dialog.get_by_label("The target has").select_option("cover")
    expect(dialog.get_by_role("button", name="Bo")).to_contain_text("45% to hit")
    dialog.get_by_role("link", name="Odds").click()
    dialog.get_by_label("Against").select_option("typed")
    dialog.get_by_label("Reflex").fill("14")
    expect(dialog).to_contain_text("Power Attack is best at 3")
    dialog.get_by_text("Situation").click()
    dialog.get_by_label("Flanking").check()
    expect(dialog).to_contain_text("d20+10 against Reflex 14")


def test_a_skills_breakdown_shows_its_chances(visit, table):
    kira = table.character("scout 2", has="pilot", dex=18)
    page = visit(table.player, f"/characters/{kira.pk}/")
    page.locator('a[href$="numbers/skill.pilot/"]').click()
    expect(page.get_by_role("dialog")).to_contain_text("DC 15 80%")
