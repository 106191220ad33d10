from playwright.sync_api import expect

from project.models import User
from tests.browser.screens import PHONE

PASSWORD = "blue milk at noon"


def test_the_printed_link_makes_the_admin_once(fresh_site, new_page):
    page = new_page(PHONE)
    page.goto(fresh_site.admin_link)
    page.get_by_label("Username").fill("gm")
    page.locator("[name=password1]").fill(PASSWORD)
    page.locator("[name=password2]").fill(PASSWORD)
    page.get_by_role("button", name="Create account").click()
    page.wait_for_url(f"{fresh_site.url}/")

    page.goto(f"{fresh_site.url}/admin/")
    assert page.url == f"{fresh_site.url}/admin/"
    assert new_page().goto(fresh_site.admin_link).status == 404


def test_a_signed_in_admin_reaches_the_admin(visit):
    page = visit(User.objects.create_superuser("gm"), "/admin/")
    expect(page.get_by_role("searchbox", name="Search the library")).to_be_visible()
