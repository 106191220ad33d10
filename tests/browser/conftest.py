"""Chromium against a real `serve`.

    def test_something(visit):
        kira = User.objects.create_user("kira")      # the server shares the test's database
        page = visit(kira, "/", width=PHONE)

A test fails if any page it opened raised a script error, broke the content security policy or got a 5xx.
"""

import re
from urllib.parse import quote

import pytest
from django.conf import settings
from django.db import connection, connections
from playwright.sync_api import expect, sync_playwright

from tests.browser.screens import HEIGHTS, LAPTOP, PHONE
from tests.programs import program
from tests.server import Server
from tests.visitor import session_cookie

# Generous, because CI shares two cores between browsers, servers and databases.
expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser():
    """Lasts a module only: Playwright keeps an event loop running, which other tests must not inherit."""
    chromium = program("chromium", "chromium-browser", "google-chrome")
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "true")
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu", "--disable-quic"])
        connections.close_all()


def database_url():
    database = connection.settings_dict
    if connection.vendor == "sqlite":
        return f"sqlite:///{database['NAME']}"
    account = f"{quote(database['USER'])}:{quote(database['PASSWORD'])}"
    return f"postgres://{account}@{quote(database['HOST'], safe='')}:{database['PORT']}/{database['NAME']}"


@pytest.fixture
def site(browser, transactional_db, tmp_path_factory):
    """A server on the test's own database, which starts with the shipped rules and nothing else.

    It stops before that database is emptied. A closed page's last requests would otherwise still be running,
    and deadlock with PostgreSQL's TRUNCATE or write into the next test's rows.
    """
    home = tmp_path_factory.mktemp("site")
    # Or each server would begin with its daily backup.
    (home / "backups").mkdir()
    (home / "backups" / "daily-made.sqlite3").touch()
    with Server(
        home,
        DATABASE_URL=database_url(),
        DATAPAD_SECRET_KEY=settings.SECRET_KEY,
        DJANGO_SETTINGS_MODULE="tests.settings",
    ) as server:
        yield server


@pytest.fixture
def fresh_site(tmp_path):
    """A server of its own on an empty data folder. Open its `admin_link` with `new_page`."""
    with Server(tmp_path / "home") as server:
        yield server


@pytest.fixture
def new_page(browser):
    """Opens a page with its own cookies. Other keywords go to Playwright's `new_context`."""
    contexts, faults = [], []

    def note_console(message):
        # Chromium also reports each refusal and each dropped connection, which tests cause on purpose.
        expected = r"status of 4\d\d|Status Error Code 4\d\d|net::ERR_|^htmx:|^WebSocket connection"
        if message.type == "error" and not re.search(expected, message.text):
            faults.append(f"{message.text} at {message.location['url']}")

    def open_page(width=LAPTOP, **options):
        screen = {
            "viewport": {"width": width, "height": HEIGHTS.get(width, 900)},
            "has_touch": width <= PHONE,
        }
        context = browser.new_context(**screen | options)
        context.on("console", note_console)
        context.on("weberror", lambda error: faults.append(str(error.error)))
        contexts.append(context)
        return context.new_page()

    # A test that causes a fault on purpose asserts it and clears this list.
    open_page.faults = faults
    yield open_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def visit(site, new_page):
    """Opens a path of `site` as a user, or with None as a stranger. `page.goto` then takes paths too."""

    def open_as(user, path="/", width=LAPTOP, **options):
        page = new_page(width, base_url=site.url, **options)
        for name, value in session_cookie(user).items() if user else ():
            page.context.add_cookies([{"name": name, "value": value, "url": site.url}])
        page.goto(path)
        return page

    return open_as
