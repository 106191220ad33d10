"""A level-20 sheet in Chromium: cold on a slow phone, and from a change of Dex to the new Reflex."""

import os
import statistics
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

from playwright.sync_api import sync_playwright

from benchmarks.harness import WARM_UP, serving
from benchmarks.report import Figure
from benchmarks.sheet import veteran
from project.models import User
from tests.browser.screens import HEIGHTS, PHONE
from tests.programs import program
from tests.visitor import session_cookie

LOADS = 9
EDITS = 30
CPU_SLOWDOWN = 4
NETWORK = {"offline": False, "latency": 150, "downloadThroughput": 200_000, "uploadThroughput": 94_000}

# Usable means painted, with every script run and so every button live.
USABLE = """() => new Promise((resolve) => new PerformanceObserver((list) => {
    const [painted] = list.getEntriesByName("first-contentful-paint");
    const [page] = performance.getEntriesByType("navigation");
    if (painted) resolve(Math.max(painted.startTime, page.domContentLoadedEventEnd));
}).observe({ type: "paint", buffered: true }))"""

# The clock stops once the frame that holds the new number has been drawn.
CHANGE_DEX = """(score) => new Promise((resolve) => {
    const reflex = () => document.querySelector("#n-reflex b").textContent;
    const before = reflex(), box = document.querySelector("#score-dex"), start = performance.now();
    new MutationObserver((_, observer) => {
        if (reflex() === before) return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
    }).observe(document.body, { childList: true, subtree: true, characterData: true });
    box.value = score;
    box.dispatchEvent(new Event("change", { bubbles: true }));
    setTimeout(() => resolve(null), 10000);
})"""


class QuietFiles(SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass


@contextmanager
def static_page(html_bytes, other_bytes):
    """The yardstick: a line of text and one stylesheet, padded to the sizes of the sheet and its files."""
    with TemporaryDirectory() as folder:
        head = '<!doctype html><link rel=icon href="data:,"><link rel=stylesheet href=style.css><p>Sheet<!--'
        Path(folder, "index.html").write_text(head.ljust(html_bytes - 3, "x") + "-->")
        Path(folder, "style.css").write_text("/*".ljust(other_bytes - 2, "x") + "*/")
        with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietFiles, directory=folder)) as server:
            Thread(target=server.serve_forever, daemon=True).start()
            yield f"http://127.0.0.1:{server.server_port}/"
            server.shutdown()


@contextmanager
def phone(browser, cookies):
    with browser.new_context(viewport={"width": PHONE, "height": HEIGHTS[PHONE]}, has_touch=True) as context:
        context.add_cookies(cookies)
        yield context.new_page()


def cold_load(browser, cookies, url, ready):
    """Milliseconds until the page is usable, and the bytes of each response, headers included."""
    with phone(browser, cookies) as page:
        sizes, tools = [], page.context.new_cdp_session(page)
        tools.on("Network.loadingFinished", lambda event: sizes.append(int(event["encodedDataLength"])))
        tools.send("Network.enable")
        tools.send("Network.emulateNetworkConditions", NETWORK)
        tools.send("Emulation.setCPUThrottlingRate", {"rate": CPU_SLOWDOWN})
        assert page.goto(url).ok
        taken = page.evaluate(USABLE)
        page.wait_for_load_state("networkidle")
        assert page.locator(ready).first.is_visible()
        return taken, sizes


def dex_to_reflex(browser, cookies, url):
    with phone(browser, cookies) as page:
        page.goto(url)
        times = []
        # Low scores, so that no armor's limit hides the change.
        for score in [2, 6] * ((WARM_UP + EDITS + 1) // 2):
            times.append(page.evaluate(CHANGE_DEX, score))
            assert times[-1] is not None, "Reflex did not change"
            page.wait_for_timeout(200)
        return statistics.median(times[WARM_UP:])


def measure():
    player = User.objects.create_user("player")
    character = veteran(player)
    session = session_cookie(player)
    # Playwright keeps an event loop running in this thread, which Django would take for async code.
    os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"
    with serving() as server, sync_playwright() as playwright:
        chromium = program("chromium", "chromium-browser", "google-chrome")
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])
        cookies = [{"name": name, "value": value, "url": server.url} for name, value in session.items()]
        url = server.url + character.get_absolute_url()
        load_sheet = partial(cold_load, browser, cookies, url, "#attacks li")
        html, *others = load_sheet()[1]
        note = f"{1 + len(others)} responses, of which the page is {html / 1000:.1f} kB"
        yield Figure("A cold sheet, in all", (html + sum(others)) / 1000, "kB", 65, note)

        with static_page(html, sum(others)) as static_url:
            pairs = [(load_sheet()[0], cold_load(browser, [], static_url, "p")[0]) for _ in range(LOADS)]
        ours, least = map(statistics.median, zip(*pairs, strict=True))
        note = f"{ours:.0f} ms, static {least:.0f} ms"
        yield Figure("A cold sheet is usable, throttled", ours / least, "× static", 1.5, note)
        yield Figure(
            "From Dex to Reflex on screen", dex_to_reflex(browser, cookies, f"{url}build/"), "ms", 45
        )
