import io
import json
from urllib.parse import urljoin

import pytest
from django.contrib.sessions.models import Session
from PIL import Image
from playwright.sync_api import expect

from characters.models import Character, Event, Notes
from tests.browser.screens import PHONE
from tests.characters.views.test_sheet import picture
from tests.combat.fight import Fight
from tests.visitor import session_cookie


@pytest.fixture
def kira(site, table):
    return table.character("scout 4, scoundrel 3", dex=16, has="point-blank-shot", gear="blaster-pistol")


@pytest.fixture
def page(visit, table, kira):
    return visit(table.player, kira.get_absolute_url(), width=PHONE)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_a_small_phones_first_screen_holds_what_play_needs_and_every_control_can_be_tapped(page):
    page.set_viewport_size({"width": PHONE, "height": 600})
    for part in ("#hp", "#track", "#defenses", "#attacks li >> nth=0"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    page.evaluate("document.querySelectorAll('details').forEach((panel) => (panel.open = true))")
    small = page.locator(":is(a, button, input, select, summary):not(.skip):visible").evaluate_all(
        "all => all.filter((e) => Math.min(e.offsetWidth, e.offsetHeight) < 44).map((e) => e.outerHTML)"
    )
    assert small == []
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE


def test_the_first_screen_holds_them_in_a_fight_too(page, table, kira):
    Fight(table).start(kira, order=["Kira"])
    page.set_viewport_size({"width": PHONE, "height": 664})
    for part in ("#fight-notice", "#hp", "#track", "#defenses", "#attacks li >> nth=0"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)


def test_a_swap_keeps_focus_scroll_open_panels_and_typing(page):
    page.fill("#formula", "4d")
    page.click("#common summary")
    page.focus("#t-fighting-defensively")
    chip = page.locator("#t-fighting-defensively")
    place = chip.bounding_box()["y"]
    page.keyboard.press("Enter")
    expect(page.locator("#n-reflex b")).to_have_text("24")
    expect(page.locator("#t-fighting-defensively")).to_be_focused()
    expect(page.locator("#formula")).to_have_value("4d")
    expect(page.locator("#announcer")).to_have_text("Kira: Fighting Defensively on")
    assert page.evaluate("scrollY") > 0
    assert chip.bounding_box()["y"] == pytest.approx(place, abs=1)


def test_damage_acts_once_for_a_double_click_and_again_when_asked_again(page):
    held = []
    page.route("**/do/hit-points/", lambda route: held.append(route), times=1)
    page.fill("#hp-amount", "7")
    page.get_by_role("button", name="Damage", exact=True).dblclick()
    while not held:
        page.wait_for_timeout(20)
    held[0].continue_()
    expect(page.locator("#hp")).to_have_text("41")
    expect(page.locator("#hp-amount")).to_have_value("")
    page.fill("#hp-amount", "7")
    page.keyboard.press("Enter")
    expect(page.locator("#hp")).to_have_text("34")
    expect(page.locator("#hp-amount")).to_be_focused()
    assert Event.objects.count() == 2


def test_a_retry_after_a_lost_reply_keeps_the_typing_and_acts_once(page):
    def lose_the_reply(route):
        route.fetch()
        route.abort()

    page.route("**/do/hit-points/", lose_the_reply, times=1)
    page.fill("#hp-amount", "7")
    press(page, "Damage")
    expect(page.get_by_role("alert")).to_contain_text("can't be reached")
    expect(page.locator("#hp-amount")).to_have_value("7")
    press(page, "Damage")
    expect(page.locator(".toast")).to_contain_text("Already done")
    expect(page.locator("#hp")).to_have_text("41")


def test_an_expired_sign_in_loses_nothing(page, site, table):
    page.fill("#formula", "4d6")
    Session.objects.all().delete()
    press(page, "Roll")
    expect(page.get_by_role("alert")).to_contain_text("signed out")
    for name, value in session_cookie(table.player).items():
        page.context.add_cookies([{"name": name, "value": value, "url": site.url}])
    press(page, "Roll")
    expect(page.locator("#tray .die")).to_have_count(4)


def test_a_refusal_is_said_and_swaps_nothing(page):
    page.get_by_role("button", name="Second wind").click()
    expect(page.get_by_role("alert")).to_contain_text("half hit points or fewer")
    expect(page.locator("#hp")).to_have_text("48")


def test_a_number_opens_rolls_real_dice_and_gives_focus_back(page):
    pilot = page.locator('[id="n-skill.pilot"]')
    pilot.click()
    expect(page.get_by_role("dialog", name="Pilot")).to_contain_text("Half level")
    page.fill("#check-dice", "12")
    press(page, "Roll +6")
    expect(page.locator("#tray .roll > b")).to_have_text("Total 18")
    expect(page.locator("#tray")).to_be_in_viewport(ratio=1)
    expect(pilot).to_be_focused()
    page.get_by_label("Real dice for it").fill("5")
    press(page, "Add a Force Point")
    expect(page.locator("#tray .roll > b")).to_have_text("Total 23")
    expect(page.locator("#force-points")).to_have_text("7")


def test_buying_dice_shows_the_next_price_and_the_new_formula_and_history_undoes_it(page):
    page.get_by_role("link", name="Talents").click()
    for left in ("41", "39", "36", "32"):
        page.click("#buy-strike-damage")
        expect(page.locator("#points-left")).to_have_text(left)
    expect(page.locator("#offer-strike-damage")).to_contain_text("Next, for 5 points: Strength + 7d6")
    page.get_by_role("link", name="History").click()
    page.get_by_role("button", name="Undo: Kira spends 4 talent points").click()
    expect(page.locator("#history")).to_contain_text("Undone: Kira spends 4")


def test_shopping_and_wearing_armor(page):
    Character.objects.update(credits=9000)
    page.get_by_role("link", name="Gear").click()
    page.get_by_role("link", name="Shop").click()
    page.get_by_role("searchbox").fill("stormtrooper")
    expect(page.locator("#wares li")).to_have_count(1)
    expect(page.locator("#wares li")).to_contain_text("not proficient")
    page.get_by_role("button", name="Buy Stormtrooper Armor").click()
    expect(page.locator("#purse")).to_have_text("1,000")
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Worn").click()
    expect(page.locator("#n-reflex b")).to_have_text("21")


def test_notes_save_themselves_and_a_conflict_keeps_both(page, visit, table, kira):
    address = kira.get_absolute_url() + "notes/"
    page.goto(address)
    gm = visit(table.gm, address)
    gm.fill("#notes-text", "Owes Jabba")
    expect(gm.locator("#notes-state")).to_contain_text("Saved.")
    page.fill("#notes-text", "Likes ships")
    expect(page.locator("#notes-state")).to_contain_text("Owes Jabba")
    page.keyboard.type(" a lot")
    press(page, "Discard the other version")
    expect(page.locator("#notes-state")).not_to_contain_text("Owes Jabba")
    assert Notes.objects.values_list("text", "displaced").get() == ("Likes ships a lot", "")


def test_a_portrait_is_uploaded_from_the_dialog(page):
    page.get_by_role("link", name="Change the portrait").click()
    page.get_by_label("Picture").set_input_files(
        {"name": "me.jpg", "mimeType": "image/jpeg", "buffer": picture().read()}
    )
    press(page, "Upload")
    expect(page.locator("img.avatar")).to_have_js_property("naturalWidth", 512)


def test_the_chosen_theme_lasts(page):
    press(page, "Switch between dark and light")
    page.reload()
    expect(page.locator("html")).to_have_css("color-scheme", "dark")


def test_the_sheet_plays_without_javascript(visit, table, kira):
    page = visit(table.player, kira.get_absolute_url(), java_script_enabled=False)
    for left in ("41", "34"):
        page.fill("#hp-amount", "7")
        press(page, "Damage")
        expect(page.locator("#hp")).to_have_text(left)
    press(page, "Pilot")
    expect(page.locator("#tray")).to_contain_text("d20+6")


def test_the_menu_closes_on_a_tap_elsewhere_and_takes_focus_back_from_its_dialog(page):
    more, export = page.get_by_label("More", exact=True), page.get_by_role("link", name="Print or export")
    more.tap()
    expect(export).to_be_visible()
    page.get_by_role("button", name="Worse").tap(force=True)
    expect(export).to_be_hidden()
    more.tap()
    export.tap()
    page.get_by_role("link", name="Close").tap()
    expect(more).to_be_focused()
    expect(page.locator("#track b")).to_have_text("Normal")


def test_it_can_be_added_to_a_home_screen(page):
    found = page.context.new_cdp_session(page).send("Page.getAppManifest")
    manifest = json.loads(found["data"])
    assert (found["errors"], manifest["name"], manifest["display"]) == ([], "Datapad", "standalone")
    assert page.request.get(urljoin(found["url"], manifest["start_url"])).ok
    icons = {icon["sizes"]: urljoin(found["url"], icon["src"]) for icon in manifest["icons"]}
    assert icons.keys() >= {"192x192", "512x512"}
    for_iphones = "192x192", page.locator("[rel=apple-touch-icon]").get_attribute("href")
    for size, address in (*icons.items(), for_iphones):
        assert "{}x{}".format(*Image.open(io.BytesIO(page.request.get(address).body())).size) == size


def slow_double_tap(page, control, between):
    """The first tap's reply is on screen before the second lands."""
    control.hover()
    for count in (1, 2):
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        expect(between).to_be_visible()
        expect(page.locator(".htmx-request")).to_have_count(0)


def test_a_double_tap_acts_once_except_on_a_counter(page):
    slow_double_tap(page, page.get_by_role("button", name="Rest a night"), page.get_by_text("rests").first)
    slow_double_tap(page, page.get_by_role("button", name="Worse"), page.locator("#track .warn"))
    expect(page.locator("#track b")).to_have_text("-2")
    assert Event.objects.filter(text__contains="rests").count() == 1
    slow_double_tap(page, page.locator("#n-reflex"), page.locator("dialog .parts").first)


def test_back_shows_todays_hit_points_outside_a_campaign_too(visit, table):
    page = visit(table.player, table.character(in_campaign=False).get_absolute_url())
    page.locator("#hp-amount").fill("3")
    press(page, "Damage")
    expect(page.locator("#hp")).to_have_text("21")
    page.get_by_role("link", name="Gear").click()
    page.wait_for_url("**/gear/")
    page.go_back()
    expect(page.locator("#hp")).to_have_text("21")
