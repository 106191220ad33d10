from playwright.sync_api import expect

from characters.models import Campaign, Member
from project.models import User
from tests.browser.screens import PHONE
from tests.table import Table


def fits(page):
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def find(page, field, text, match):
    page.get_by_label(f"Search: {field}").fill(text)
    page.get_by_role("option", name=match).click()


def write_class(page, save):
    """From the empty class page to a class with a tree and a formula talent."""
    page.get_by_label("Name", exact=True).fill("Stormcaller")
    page.get_by_label("BAB", exact=True).select_option("+1 a level")
    expect(page.get_by_label("BAB at level 20")).to_have_value("20")
    page.get_by_label("BAB at level 2", exact=True).fill("3")
    page.get_by_label("Survival").check()
    page.get_by_label("Reflex", exact=True).fill("2")
    find(page, "Starting feats", "prof pistols", "Weapon Proficiency (Pistols)")
    page.get_by_label("Search: Bonus feats").fill("toughness")
    page.keyboard.press("Enter")
    expect(page.get_by_role("checkbox", name="Toughness")).to_be_checked()
    find(page, "Talent trees", "Tempest", "Tempest (new tree)")
    page.get_by_role("button", name="Add an effect").click()
    page.get_by_label("What it changes").select_option("skill")
    page.get_by_label("Which").select_option("Survival")
    page.get_by_label("Amount", exact=True).fill("2")
    expect(page.locator("#effects summary").first).to_have_text("+2 to Survival checks.")
    fits(page)
    page.get_by_role("button", name=save, exact=True).click()

    page.get_by_role("link", name="Add a formula talent").click()
    page.get_by_label("Name", exact=True).fill("Thunderclap")
    page.get_by_label("Damage formula").fill("Wisdm + 3d6")
    expect(page.locator("#damage-says")).to_contain_text("try Wisdom")
    page.get_by_label("Damage formula").fill("Wis + 3d6 [Sonic]")
    expect(page.locator("#damage-says")).to_contain_text("gives 6 to 21")
    fits(page)
    page.get_by_role("button", name=save, exact=True).click()
    expect(page.get_by_text("Saved Thunderclap.")).to_be_visible()


def play_class(visit, table):
    page = visit(table.player, f"/characters/new/?campaign={table.campaign.pk}")
    page.get_by_label("Name").fill("Kira")
    page.get_by_role("button", name="Build my own Stormcaller").click()
    page.locator("#to-choose").get_by_role("link", name="Talent").click()
    page.locator("#picker").get_by_role("button", name="Thunderclap Tempest").click()
    expect(page.locator("#choices")).to_contain_text("Thunderclap")
    kira = table.campaign.characters.get()
    page.goto(f"/characters/{kira.pk}/build/")
    page.get_by_role("button", name="Level up: Stormcaller 2").click()
    expect(page.locator("#n-bab b")).to_have_text("+3")

    page.goto(kira.get_absolute_url())
    page.locator('a[href*="/attack/thunderclap/"]').click()
    page.get_by_role("dialog").get_by_text("Real dice", exact=True).click()
    page.get_by_label("Offensive dice").fill("6 1")
    page.get_by_label("Damage dice").fill("6 5 4")
    page.get_by_role("dialog").get_by_role("button", name="Roll", exact=True).click()
    modifiers = table.sheet(kira).modifiers
    expect(page.locator("#tray .roll > b")).to_have_text(
        [f"Total {4 + modifiers['dex']}", f"Total {15 + modifiers['wis']}"]
    )


def test_a_class_made_in_the_admin_alone_can_be_played(visit):
    table = Table()
    page = visit(User.objects.create(username="boss", is_staff=True, is_superuser=True), "/admin/")
    page.get_by_role("link", name="Add to Classes").click()
    write_class(page, "Save")
    play_class(visit, table)


def test_a_gm_does_the_same_on_a_phone_and_another_campaign_sees_none_of_it(visit):
    table, other = Table(), Campaign.objects.create(name="Core Worlds")
    Member.objects.create(campaign=other, user=table.stranger, role="gm")
    page = visit(table.gm, table.campaign.get_absolute_url(), width=PHONE)
    page.get_by_role("link", name="Rules", exact=True).click()
    page.get_by_role("link", name="Class", exact=True).click()
    write_class(page, "Save and reveal")
    play_class(visit, table)

    page = visit(table.stranger)
    for address, shipped in (
        (f"/characters/new/?campaign={other.pk}", "Scout"),
        (f"/campaigns/{other.pk}/homebrew/?q=t", "Toughness"),
        (f"/campaigns/{other.pk}/homebrew/options/?pool=class&q=s", "Scout"),
        (f"/campaigns/{other.pk}/homebrew/options/?pool=feature&q=th", "Throw"),
    ):
        page.goto(address)
        expect(page.locator("body")).to_contain_text(shipped)
        for name in ("Stormcaller", "Tempest", "Thunderclap"):
            expect(page.locator("body")).not_to_contain_text(name)
    assert page.goto(f"/compendium/stormcaller/?in=campaign:{other.pk}").status == 404


def test_a_player_adds_a_feat_from_the_picker_and_the_gm_approves_it(visit):
    table = Table()
    kira = table.character("scout")
    gm = visit(table.gm, f"/campaigns/{table.campaign.pk}/homebrew/")
    page = visit(table.player, f"/characters/{kira.pk}/build/1/?slot=feat", width=PHONE)
    page.get_by_role("searchbox").fill("Unswerving Resolve")
    page.get_by_role("link", name="Add “Unswerving Resolve”").click()
    page.get_by_label("What it does").fill("Fear slides off you.")
    page.get_by_label("A bonus that always applies").select_option("Will")
    page.get_by_label("Amount").fill("2")
    page.get_by_role("button", name="Send to the GM").click()
    expect(page.locator("#choices")).to_contain_text("Waiting for the GM’s approval")

    gm.get_by_role("button", name="Approve Unswerving Resolve").click()
    expect(gm.get_by_text("Approved Unswerving Resolve.")).to_be_visible()
    assert table.sheet(kira).will.total == 13


def test_the_editor_works_without_javascript(visit):
    table = Table()
    page = visit(table.gm, f"/campaigns/{table.campaign.pk}/homebrew/new/feat/", java_script_enabled=False)
    page.get_by_label("Name", exact=True).fill("Sidestep")
    page.get_by_role("button", name="Add a prerequisite").click()
    page.get_by_label("What it needs").select_option("has")
    page.get_by_role("button", name="Continue").click()
    page.get_by_label("Search: Which").fill("dodge")
    page.get_by_role("button", name="Save and reveal").click()
    expect(page.locator("#prerequisites")).to_contain_text("Needs Dodge.")
