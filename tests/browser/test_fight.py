"""Whole fights in Chromium."""

from playwright.sync_api import expect

from characters.models import Event
from combat.models import Encounter
from tests.browser.screens import PHONE
from tests.combat.fight import Fight, bare
from tests.programs import wait_for


def row(page, name):
    return page.locator("#order > li").filter(has_text=name)


def marked(page):
    return page.locator("#order > [aria-current]")


def with_real_dice(page, target, **dice):
    dialog = page.locator("dialog")
    dialog.get_by_text("Real dice").click()
    for name, faces in dice.items():
        dialog.locator(f"[name={name}]").fill(faces)
    dialog.get_by_role("button", name=target).click()
    expect(dialog).to_be_hidden()


def test_three_rounds_with_a_gm_and_two_players(visit, table):
    kira = table.character("soldier 4", name="Kira", dex=16, gear="blaster-pistol")
    oss = table.character("soldier 4", name="Oss", owner=table.mate, str=16, has="stone-guard")
    oss.purchases.create(talent="stone-guard", improvement="cooldown", times=2)
    fight = Fight(table)
    fight.add("Walker", **bare(hp=200, reflex=14, fortitude=40))
    gm = visit(table.gm, f"/encounters/{fight.pk}/")
    phone = visit(table.player, f"/characters/{kira.pk}/", width=PHONE)
    laptop = visit(table.mate, fight.page)
    expect(laptop.get_by_text("No fight just now")).to_be_visible()

    gm.get_by_role("link", name="Start").click()
    for name, total in (("Kira", "20"), ("Oss", "15"), ("Walker", "10")):
        gm.get_by_label(f"{name}’s initiative").fill(total)
    gm.get_by_role("button", name="Roll initiative").click()

    def next_turn(name):
        gm.get_by_role("button", name="Next turn").click()
        for page in (gm, laptop):
            expect(marked(page)).to_contain_text(name)

    # Round 1. From the sheet, two taps attack a target.
    expect(phone.locator("#fight-notice")).to_contain_text("It is your turn")
    phone.get_by_role("link", name="Blaster Pistol").first.tap()
    phone.get_by_role("button", name="Walker").tap()
    expect(phone.locator("#tray")).to_contain_text("Walker")
    expect(gm.locator("#results")).to_contain_text("against Reflex 14")
    gm.get_by_role("button", name="Undo", exact=False).first.click()
    expect(gm.locator("#results")).to_be_empty()
    expect(row(gm, "Walker")).to_contain_text("200/200")
    next_turn("Oss")
    laptop.get_by_role("link", name="Stone Guard").click()
    with_real_dice(laptop, "Walker", dice="6 6", damage_dice="4 4")
    laptop.get_by_role("button", name="Torso").click()
    expect(row(gm, "Walker")).to_contain_text("186/200")
    expect(row(laptop, "Walker").locator(".health")).to_have_text("hurt")
    next_turn("Walker")
    gm.get_by_role("link", name="Rifle").click()
    with_real_dice(gm, "Kira", dice="19", damage_dice="3 3")
    expect(phone.locator("#hp")).to_have_text("40")

    # Round 2
    next_turn("Kira")
    phone.get_by_role("link", name="Open the fight").tap()
    phone.get_by_role("link", name="Blaster Pistol").tap()
    with_real_dice(phone, "Walker", dice="20")
    phone.reload()
    phone.get_by_label("Real dice for the next step").fill("1 2 3")
    phone.get_by_role("button", name="Roll damage").tap()
    expect(phone.locator("#results")).to_contain_text("Critical hit")
    expect(row(gm, "Walker")).to_contain_text("170/200")
    assert phone.evaluate("document.documentElement.scrollWidth") <= PHONE
    phone.get_by_role("button", name="End turn").tap()
    for page in (gm, laptop):
        expect(marked(page)).to_contain_text("Oss")
    expect(laptop.get_by_role("link", name="Stone Guard")).to_contain_text("ready next round")
    next_turn("Walker")

    # Round 3
    next_turn("Kira")
    expect(phone.locator("#turn-bar")).to_contain_text("Round 3")
    next_turn("Oss")
    expect(laptop.get_by_role("link", name="Stone Guard")).not_to_contain_text("ready")
    next_turn("Walker")
    gm.get_by_text("Encounter", exact=True).click()
    gm.get_by_role("link", name="End the fight").click()
    gm.get_by_role("button", name="End the fight").click()
    expect(phone.get_by_text("No fight just now")).to_be_visible()
    assert table.sheet(kira).current_hit_points == 40


def test_a_player_types_initiative_and_ends_the_turn_from_the_sheet(visit, table):
    fight, kira = Fight(table), table.character()
    fight.add("Trooper")
    phone = visit(table.player, fight.start(kira, order={"Trooper": -9}).page, width=PHONE)
    phone.get_by_text("use real dice instead").tap()
    phone.get_by_label("Real dice for Kira’s initiative").fill("17")
    phone.keyboard.press("Enter")
    expect(phone.locator(".recent")).to_contain_text("Kira’s initiative is now 17")
    expect(phone.get_by_text("use real dice instead")).to_be_hidden()
    phone.get_by_role("link", name="Kira").first.tap()
    phone.get_by_role("button", name="End turn").tap()
    expect(phone.locator("#fight-notice")).to_contain_text("In a fight")
    assert fight.turn == (1, "Trooper")


def test_a_whole_fight_by_keyboard(visit, table):
    table.character("soldier 6", name="Kira", dex=99)
    table.character(name="Raider", **bare(hp=40, fortitude=30))
    fight = Fight(table)
    page = visit(table.gm, f"/encounters/{fight.pk}/")
    keys, dialog = page.keyboard, page.locator("dialog")

    keys.press("a")
    expect(dialog.get_by_role("searchbox")).to_be_focused()
    keys.type("2 raider bare\n")
    expect(row(page, "Raider 2")).to_be_visible()
    keys.press("s")
    expect(dialog.get_by_role("button", name="Roll initiative")).to_be_focused()
    keys.press("Enter")
    expect(marked(page)).to_contain_text("Kira")
    page.wait_for_load_state()

    # Keys pressed faster than the server answers are all carried out, in order.
    keys.type("21g")
    expect(page.locator("#results")).to_contain_text("Hit points 40 to")
    keys.type("uu")
    expect(row(page, "Raider 1")).to_contain_text("40/40")
    keys.type("nnjd12\n")
    expect(marked(page)).to_contain_text("Raider 2")
    expect(row(page, "Raider 2")).to_contain_text("28/40")
    expect(row(page, "Raider 2").get_by_role("checkbox")).to_be_focused()
    keys.type("h5\n")
    expect(row(page, "Raider 2")).to_contain_text("33/40")
    keys.type("kc")
    expect(dialog.get_by_label("Condition")).to_be_focused()
    for key in (*"Prone", "Tab", "Tab", "2", "Enter"):
        keys.press(key)
    expect(row(page, "Raider 1")).to_contain_text("Prone · 2 rd")
    keys.type("v")
    expect(row(page, "Raider 1")).to_contain_text("hidden")
    keys.type("E")
    expect(dialog.get_by_label("Experience for each hero")).to_be_focused()
    keys.press("Enter")
    wait_for(lambda: Encounter.objects.get().status == "ended", "the fight to end")


def test_a_key_waits_for_its_dialog_though_a_live_update_comes_first(visit, table):
    fight = Fight(table)
    fight.add("Trooper", **bare(hp=200))
    kira = table.character("soldier 4", gear="blaster-pistol")
    page = visit(table.player, fight.start(kira, order=["Kira", "Trooper"]).page)
    page.clock.install()
    held = []
    page.route("**/attack/**", lambda route: held.append(route), times=1)
    page.keyboard.type("11")
    page.evaluate("document.dispatchEvent(new Event('live:afterPatch'))")
    page.clock.run_for(1)
    while not held:
        page.wait_for_timeout(20)
    held[0].continue_()
    expect(page.locator("#results")).to_contain_text("Kira: Blaster Pistol")


def test_a_live_update_keeps_what_the_gm_has_ticked_and_typed(visit, table):
    fight = Fight(table)
    fight.add("Trooper")
    page = visit(table.gm, fight.start(table.character(), order=["Kira", "Trooper"]).page)
    page.get_by_label("Trooper", exact=True).check()
    page.get_by_label("Hit points").fill("7")
    fight.next()
    expect(marked(page)).to_contain_text("Trooper")
    page.get_by_role("button", name="Damage").click()
    expect(row(page, "Trooper")).to_contain_text("23/30")
    expect(page.locator("#tick-" + fight.keys["Trooper"])).not_to_be_checked()
    page.get_by_role("button", name="Delay").click()
    row(page, "Trooper").get_by_role("button", name="Act now").click()
    expect(marked(page)).to_contain_text("Trooper")


def test_a_fight_works_without_javascript(visit, table):
    fight = Fight(table)
    fight.add("Trooper")
    fight.start(table.character(), order=["Kira", "Trooper"])
    page = visit(table.gm, fight.page, java_script_enabled=False)
    page.get_by_role("link", name="Unarmed").click()
    page.get_by_role("button", name="Trooper").click()
    page.get_by_label("Trooper", exact=True).check()
    page.get_by_role("button", name="Condition").click()
    page.get_by_label("Condition").select_option("prone")
    page.get_by_role("button", name="Apply").click()
    page.get_by_role("button", name="Next turn").click()
    expect(marked(page)).to_contain_text("Prone")
    assert Event.objects.filter(kind="attack").count() == 1


def test_a_miss_in_the_tray_stops_offering_a_force_point_when_the_turn_passes(visit, table):
    fight, kira = Fight(table), table.character(gear="blaster-pistol")
    fight.add("Trooper", **bare(hp=30, reflex=14))
    fight.start(kira, order=["Kira", "Trooper"])
    page = visit(table.player, kira.get_absolute_url(), width=PHONE)
    page.get_by_role("link", name="Blaster Pistol").first.tap()
    with_real_dice(page, "Trooper", dice="12")
    expect(page.locator("#tray")).to_contain_text("Add a Force Point")
    fight.next()
    expect(page.locator("#tray")).not_to_contain_text("Add a Force Point")
    expect(page.locator("#tray")).to_contain_text("Miss")


def test_a_hit_that_waits_for_a_player_comes_into_view(visit, table):
    fight = Fight(table)
    fight.add("Trooper", **bare(hp=30))
    kira = table.character()
    fight.start(kira, order=["Trooper", "Kira"])
    Encounter.objects.update(applying="on tap")
    gm, phone = visit(table.gm, fight.page), visit(table.player, fight.page, width=PHONE)
    sheet = visit(table.player, kira.get_absolute_url(), width=PHONE)
    expect(sheet.locator("#fight-notice")).to_be_visible()
    phone.evaluate("scrollTo(0, 2000)")
    gm.get_by_role("link", name="Rifle").click()
    with_real_dice(gm, "Kira", dice="19", damage_dice="3 3")
    expect(sheet.locator(".toast")).to_contain_text("Waiting to be applied")
    expect(phone.get_by_role("button", name="Take it")).to_be_in_viewport(ratio=1)
