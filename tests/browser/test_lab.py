from playwright.sync_api import expect

from tests.browser.screens import PHONE


def test_a_stranger_types_compares_rolls_and_shares(visit):
    page = visit(None, "/dice/", width=PHONE)
    first = page.get_by_label("Formula 1", exact=True)
    first.fill("3d1 +")
    expect(page.locator("#lab-results")).to_contain_text("Expected a number")
    first.press_sequentially(" 4")
    expect(page.locator("#lab-results")).to_contain_text("Average 7.00")
    expect(first).to_be_focused()
    page.get_by_role("button", name="Roll 3d1 + 4").click()
    expect(page.locator("#tray")).to_contain_text("Total 7")
    assert "roll=" not in page.url
    expect(visit(None, page.url).locator(".chart figcaption")).to_contain_text("3d1 + 4")
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE


def test_the_lab_works_without_script(visit):
    page = visit(None, "/dice/", java_script_enabled=False)
    page.get_by_label("Formula 1", exact=True).fill("2d1")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Roll 2d1").click()
    expect(page.locator("#tray")).to_contain_text("Total 2")
