from playwright.sync_api import expect

from project.models import User
from tests.browser.screens import PHONE


def test_searching_as_you_type_then_following_a_tree(visit):
    page = visit(User.objects.create(username="reader"), "/compendium/", width=PHONE)
    page.get_by_label("Kind").select_option("Talents")
    expect(page.locator(".entries b")).to_have_count(50)
    page.get_by_role("link", name="Show more").click()
    expect(page.locator(".entries b")).to_have_count(100)
    page.get_by_role("searchbox").press_sequentially("uncanny")
    expect(page.locator(".entries b")).to_have_text(["Uncanny Dodge I", "Uncanny Dodge II"])
    expect(page.get_by_role("searchbox")).to_be_focused()
    page.locator(".entries a").first.click()
    expect(page.locator(".tree li li li > a[aria-current]")).to_contain_text("Uncanny Dodge I")
    page.go_back()
    expect(page.locator(".entries b")).to_have_count(2)
