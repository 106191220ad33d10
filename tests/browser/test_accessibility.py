"""Every page, dialog and menu, dark on a phone and light on a laptop: axe-core, width and tap size."""

from pathlib import Path
from urllib.parse import urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.urls import resolve
from playwright.sync_api import expect

from tests.browser.screens import HEIGHTS, LAPTOP, PHONE
from tests.browser.tour import Evening, tour
from tests.server import ROOT
from tests.visitor import session_cookie

# WCAG 2.2's rule on target size is not among the defaults.
# Preloading makes axe add inline styles of its own, which the content security policy would report.
OPTIONS = {"preload": False, "resultTypes": ["violations"], "rules": {"target-size": {"enabled": True}}}
LOOKS = (("dark", PHONE), ("light", LAPTOP))
INSPECT = (Path(__file__).parent / "inspect.js").read_text()
# It is only the absence of a frame, for a fragment.
NOT_A_PAGE = {"combat/bare.html"}


@pytest.fixture
def world(site):
    return Evening()


@pytest.fixture
def page(site, new_page):
    page = new_page(PHONE, base_url=site.url, reduced_motion="reduce")
    page.add_init_script(Axe().axe_script)
    # Nothing changes during these tests, and a refresh would replace what a form led to.
    page.route_web_socket("**/live/*", lambda socket: None)
    return page


def sign_in(page, site, user):
    page.context.clear_cookies()
    for name, value in session_cookie(user).items() if user else ():
        page.context.add_cookies([{"name": name, "value": value, "url": site.url}])


def faults(page, label):
    page.wait_for_function("() => !document.querySelector('.htmx-request')")
    found = []
    for theme, width in LOOKS:
        page.emulate_media(color_scheme=theme)
        page.set_viewport_size({"width": width, "height": HEIGHTS[width]})
        found += [f"{label}, {theme}: {each}" for each in page.evaluate(INSPECT, [OPTIONS, width == PHONE])]
    return found


def show(page, sight):
    """The browser gets the reply that the tour drew, and everything else from the server."""
    headers = {name: sight.response[name] for name in ("Content-Type", "Content-Security-Policy")}
    page.route("**", lambda route: route.fulfill(body=sight.response.content, headers=headers), times=1)
    page.goto(sight.address)


def test_every_page_and_dialog(site, page, world):
    sights, dialogs, menus, found = list(tour(world)), set(), set(), []
    ours = {path.relative_to(ROOT / "templates").as_posix() for path in (ROOT / "templates").rglob("*.html")}
    drawn = {name for sight in sights for name in sight.templates}
    assert ours - drawn == NOT_A_PAGE, "Add a stop that draws these to tests/browser/tour.py"
    assert "admin/base.html" not in drawn, "A page has Django's own look"

    for sight in (each for each in sights if "base.html" in each.templates):
        sign_in(page, site, sight.user)
        show(page, sight)
        links = page.locator("a[data-dialog]").evaluate_all("all => all.map((a) => a.getAttribute('href'))")
        routes = {resolve(urlsplit(link).path).view_name: link for link in links}
        for route in sorted(routes.keys() - dialogs):
            page.locator(f'a[data-dialog][href="{routes[route]}"]').first.dispatch_event("click")
            page.wait_for_selector("dialog[open]")
            found += faults(page, f"dialog {routes[route]}")
            page.keyboard.press("Escape")
        dialogs |= routes.keys()
        found += faults(page, sight.label)
        for menu in page.locator("details.menu").all():
            if (name := menu.get_attribute("id")) not in menus:
                menus.add(name)
                menu.locator("summary").click()
                found += faults(page, f"menu {name}")
                page.keyboard.press("Escape")
    assert not found, "\n".join(found)
    assert dialogs >= {"attack", "character-shop", "combatant", "encounter-add"}
    assert menus >= {"more", "fight-menu", "ticked-menu"}


def test_the_tray_and_a_toast(site, page, world):
    sign_in(page, site, world.owner)
    page.goto(world.hero.get_absolute_url())
    page.locator("#attacks a.pick").first.click()
    page.get_by_role("button", name="Trooper").last.click()
    expect(page.locator("#tray .die").first).to_be_visible()
    page.get_by_role("button", name="Second wind").press("Enter")
    expect(page.get_by_role("alert")).to_be_visible()
    assert faults(page, "tray") == []


def test_the_checks_can_fail(page):
    page.goto("/dice/")
    page.evaluate("""document.querySelector("main").innerHTML += `
        <input type="date"> <div><a href="/">x</a></div> <p class="nowrap">${"wide ".repeat(30)}</p>`""")
    found = "\n".join(faults(page, "spoiled"))
    assert "label (1)" in found and "too small to tap" in found and "scrolls sideways" in found
