import re

from playwright.sync_api import expect

from characters.models import Character
from tests.browser.screens import PHONE
from tests.browser.test_builder import Clicks
from tests.combat.fight import Fight
from tests.table import Table

D20_HALF = re.compile(
    r"\b(d20|Reflex|Fortitude|Will|[Tt]hreshold|Force|Destiny|Second wind|Grapple|Heroic"
    r"|Constitution|Charisma|Wisdom|Con|Cha|Wis)\b"
)
BANDIT = "Roadside Bandit"


def d20_words(page):
    return D20_HALF.findall(page.locator("body").text_content())


def build(page):
    click = Clicks(page)
    page.get_by_label("Name").fill("Sella")
    page.get_by_label("level").fill("5")
    click("Human", "radio")
    click("Wind Dancer")
    click("Another class", "link")
    click("Martialist")
    for _ in range(2):
        click("Stealth", within=page.locator("#picker"))
    expect(page.get_by_role("button", name="Remove Stealth")).to_have_count(2)
    click("Done", "link")
    for level in (2, 3):
        click(f"Level up: Martialist {level}")
        assert d20_words(page) == []
        click("Done", "link")
    click("Choose for me")
    click("Play", "link", within=page.locator("#ready"))


def attack(page, talent, damage):
    """Two 6s beat the bandit's best defense by enough to reach its legs."""
    click, dialog = Clicks(page), page.locator("#dialog")
    click(talent, "link")
    dialog.locator("#real-dice summary").click()
    dialog.get_by_label("Offensive dice").fill("6 6")
    dialog.get_by_label("Damage dice").fill(damage)
    click(BANDIT, within=dialog)
    click("Legs", within=page.locator("#tray"))
    assert d20_words(page) == []


def test_an_aeromancer_5_martialist_3_is_built_and_fights_with_no_d20_half(visit):
    table = Table()
    table.campaign.ruleset = "elemental"
    table.campaign.save()
    page = visit(table.player, f"/characters/new/?campaign={table.campaign.pk}", width=PHONE)
    build(page)
    expect(page.locator("h1")).to_contain_text("Sella")
    expect(page.locator("#n-bab b")).to_have_text("+2")
    expect(page.locator("#n-bdb b")).to_have_text("+3")
    sella = Character.objects.get()
    assert table.sheet(sella).class_line == "Aeromancer 5/Martialist 3"
    Clicks(page)("Stealth", within=page.locator("#skills"))
    expect(page.locator("#tray")).to_contain_text("6s score")
    assert d20_words(page) == []

    # With no dice bought and a defense that the bandit cannot reach, only the typed dice decide the fight.
    sella.purchases.all().delete()
    sella.adjustments.create(target="bdb", amount=50)
    fight = Fight(table)
    gm = visit(table.gm, f"/encounters/{fight.pk}/")
    run = Clicks(gm)
    run("Add opponents", "link")
    run(BANDIT)
    run("Start", "link")
    gm.get_by_label("Sella’s initiative").fill("9")
    run("Roll initiative")
    expect(gm.locator("#turn-bar")).to_contain_text("Sella")

    attack(page, "Blade", "6 6 6")
    assert fight.hp(BANDIT) == 31 - 26
    expect(gm.locator("#board")).to_contain_text("bloodied")
    run("Next turn")
    run("Melee Weapon Attack", "link", within=gm.get_by_role("region", name=BANDIT))
    run("Sella", within=gm.locator("#dialog"))
    expect(gm.locator("#results")).to_contain_text("with disadvantage")
    assert d20_words(gm) == []
    run("Next turn")
    attack(page, "Air Blast", "6")
    assert fight[BANDIT].down and not fight[BANDIT].sheet.play.dead
    gm.locator("#fight-menu summary").click()
    run("End the fight", "link")
    run("End", within=gm.locator("#dialog"))
    expect(gm.locator("#lobby")).to_be_visible()
    assert fight.encounter.status == "ended"
