from playwright.sync_api import expect

from characters.models import Character
from characters.views.builder.picker import PAGE_SIZE
from tests.browser.screens import PHONE
from tests.table import Table


class Clicks:
    """Counts every click, and waits for what each one asked of the server."""

    def __init__(self, page):
        self.page, self.count = page, 0

    def __call__(self, name, role="button", within=None, exact=False):
        (within or self.page).get_by_role(role, name=name, exact=exact).first.click()
        self.count += 1
        expect(self.page.locator(".htmx-request")).to_have_count(0)


def finished_scout(table):
    sheet = table.sheet(Character.objects.get())
    assert (sheet.species_name, sheet.class_line, sheet.scores["int"].total) == ("Human", "Scout 1", 13)
    assert (sheet.problems, sheet.advancement.open_slots) == ([], [])
    return sheet


def place(click, ability, score):
    click(str(score), within=click.page.get_by_role("form", name=ability), exact=True)


def start(visit, table):
    page = visit(table.player, "/", width=PHONE)
    click = Clicks(page)
    click("New character", "link")
    page.keyboard.type("Kira")
    return page, click


def test_a_suggested_scout_takes_at_most_six_clicks(visit):
    table = Table()
    page, click = start(visit, table)
    click(
        "Suggested", within=page.locator("section", has=page.get_by_role("heading", name="Scout", exact=True))
    )
    place(click, "Intelligence", 13)
    if page.locator("#to-choose").count():
        click("Choose for me")
    expect(page.locator("#ready")).to_be_visible()
    finished_scout(table)
    assert click.count <= 6


def test_choosing_everything_takes_at_most_22_clicks(visit):
    table = Table()
    page, click = start(visit, table)
    click("Human", "radio")
    click("Build my own Scout")
    for ability, score in (
        ("Strength", 15),
        ("Constitution", 14),
        ("Intelligence", 13),
        ("Charisma", 12),
        ("Dexterity", 10),
    ):
        place(click, ability, score)
    click("Trained skills", "link")
    picker = page.locator("#picker")
    skills = ("Climb", "Initiative", "Perception", "Pilot", "Stealth", "Survival", "Swim")
    for name in (*skills, "Toughness", "Improved Defenses", "Acute Senses", "Huttese"):
        click(name, within=picker)
    expect(page.locator("#n-hit_points b")).to_have_text("27")
    assert finished_scout(table).reflex.total == 14
    assert click.count <= 22


def test_a_level_with_one_pick_takes_at_most_three_clicks_from_the_sheet(visit):
    table = Table()
    kira = table.character("scout")
    page = visit(table.player, kira.get_absolute_url(), width=PHONE)
    click = Clicks(page)
    click("Build", "link", exact=True)
    click("Level up: Scout 2")
    expect(page.locator("#gains")).to_contain_text("24 28")
    click("Point-Blank Shot", within=page.locator("#picker li:not(.closed)"))
    sheet = table.sheet(kira)
    assert sheet.standing.has("point-blank-shot") and not sheet.advancement.levels[1].slots[0].open
    assert click.count <= 3


def test_a_typed_score_and_a_search_update_in_place(visit):
    table = Table()
    kira = table.character("scout")
    page = visit(table.player, f"/characters/{kira.pk}/build/")
    page.evaluate("window.stayed = true")
    page.get_by_label("Dexterity score").fill("16")
    page.keyboard.press("Enter")
    expect(page.locator("#n-reflex b")).to_have_text("16")
    expect(page.get_by_label("Dexterity score")).to_be_focused()
    page.locator("#to-choose").get_by_role("link", name="Feat").click()
    page.get_by_role("searchbox").press_sequentially("tough")
    expect(page.locator("#options li")).to_have_count(1)
    expect(page.get_by_role("searchbox")).to_be_focused()
    assert page.evaluate("window.stayed")


def test_a_picker_loads_more_rows_as_it_is_scrolled_and_keeps_its_place(visit):
    table = Table()
    page = visit(table.player, f"{table.character().get_absolute_url()}build/1/?slot=feat", width=PHONE)
    rows = page.locator("#options li")
    expect(rows).to_have_count(PAGE_SIZE)
    page.locator("#more-options").scroll_into_view_if_needed()
    expect(rows).to_have_count(2 * PAGE_SIZE)
    expect(rows.nth(PAGE_SIZE - 1)).to_be_in_viewport()
    page.reload()
    expect(rows).to_have_count(2 * PAGE_SIZE)


def test_a_score_that_cannot_be_saved_is_pointed_out_and_a_zero_is_typed_over(visit):
    table = Table()
    page = visit(table.player, f"{table.character().get_absolute_url()}build/")
    page.get_by_label("Experience").focus()
    page.keyboard.type("1")
    expect(page.get_by_label("Experience")).to_have_value("1")
    page.reload()
    page.get_by_label("Strength score").fill("150")
    page.get_by_label("Dexterity score").focus()
    expect(page.get_by_role("alert")).to_contain_text("Not saved")
