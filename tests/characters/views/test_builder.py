import re
from html import unescape

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from characters.models import Campaign, Character, Event, Pick
from characters.rules.options import SlotOptions
from characters.views.builder.picker import PAGE_SIZE
from tests.building import shipped_library

LIBRARY = shipped_library()


@pytest.fixture
def player(table):
    return table.client(table.player, htmx=True)


def post(client, character, path, status=200, **fields):
    response = client.post(f"/characters/{character.pk}/build/{path}/", fields)
    assert response.status_code == status, response.content[:300]
    return response.text


def create(table, query="", **fields):
    fields = {"name": "Kira", "level": 1, "species": "human", "start": "scout"} | fields
    return table.client(table.player).post(f"/characters/new/{query}", fields)


def house(table, **rules):
    Campaign.objects.filter(pk=table.campaign.pk).update(**rules)


def test_a_new_jedi_has_the_standard_array_credits_and_a_lightsaber(table):
    response = create(table, f"?campaign={table.campaign.pk}", start="jedi")
    kira = Character.objects.get()
    assert response.url == f"/characters/{kira.pk}/build/"
    assert (kira.campaign, kira.owner, sorted(kira.scores)) == (
        table.campaign,
        table.player,
        [8, 10, 12, 13, 14, 15],
    )
    assert 300 <= kira.credits <= 1200
    assert [owned.name for owned in table.sheet(kira).inventory] == ["Lightsaber"]


def test_starting_at_a_higher_level(table):
    create(table, level=7)
    kira = Character.objects.get()
    assert (table.sheet(kira).class_line, kira.experience) == ("Scout 7", 21_000)


def test_a_droid_cannot_start_as_a_jedi_and_the_name_is_kept(table):
    response = create(table, species="2nd-degree-droid", start="jedi", name="Clank")
    assert response.status_code == 422
    assert "cannot start as a Jedi" in response.text and 'value="Clank"' in response.text
    assert not Character.objects.exists()


def test_a_stranger_cannot_add_a_character_to_a_campaign(table):
    assert (
        table.client(table.stranger).post(f"/characters/new/?campaign={table.campaign.pk}").status_code == 404
    )


def test_placing_a_score_swaps_it_with_its_holder(table, player):
    create(table)
    kira = Character.objects.get()
    holder = kira.scores.index(13)
    old = kira.charisma
    post(player, kira, "score", ability="cha", score=13)
    kira.refresh_from_db()
    assert (kira.charisma, kira.scores[holder]) == (13, old)
    assert "not one of these" in post(player, kira, "score", 409, ability="cha", score=18)


def test_a_droid_has_the_five_best_standard_scores(table, player):
    create(table)
    kira = Character.objects.get()
    post(player, kira, "describe", species="4th-degree-droid")
    standing = table.sheet(kira).standing
    assert sorted(standing.base_scores[ability] for ability in standing.abilities) == [10, 12, 13, 14, 15]


def test_point_buy_keeps_to_the_campaigns_budget(table, player):
    house(table, point_buy=28)
    kira = table.character()
    assert "16 points left" in post(player, kira, "method", method="points")
    assert "2 points left" in post(player, kira, "score", ability="str", score=18)
    assert "1 over the budget" in post(player, kira, "score", 409, ability="dex", score=13)
    assert "8 to 18" in post(player, kira, "score", 409, ability="dex", score=7)


def test_rolled_scores_are_logged_with_their_dice(table, player):
    kira = table.character()
    post(player, kira, "method", method="rolled")
    kira.refresh_from_db()
    assert all(f"{score} (" in Event.objects.get().text for score in kira.scores)


def test_describing_writes_only_the_box_that_was_sent(table, player):
    kira = table.character(species="human", age="old")
    post(player, kira, "describe", name="Vess")
    kira.refresh_from_db()
    assert (kira.name, kira.species, kira.age) == ("Vess", "human", "old")
    post(player, kira, "describe", 409, name="")
    post(player, kira, "describe", 409, species="dodge")


def test_a_level_shows_before_and_after_and_refills_force_points(table, player):
    kira = table.character("soldier", force_points_spent=3)
    page = post(player, kira, "take", character_class="scout")
    assert "<del>30</del> <ins>34</ins>" in page
    assert table.sheet(kira).force_points.left == 6


def test_hit_points_are_typed_rolled_or_averaged(table, player):
    kira = table.character("soldier, scout")
    post(player, kira, "2/hit-points", how="typed", die=5)
    assert table.sheet(kira).hit_points.total == 35
    assert "1 to 8" in post(player, kira, "2/hit-points", 409, how="typed", die=9)
    post(player, kira, "2/hit-points", how="roll")
    assert f"rolled {table.sheet(kira).hit_points.total - 30} on d8" in Event.objects.first().text
    post(player, kira, "2/hit-points", how="average")
    assert table.sheet(kira).hit_points.total == 34
    post(player, kira, "1/hit-points", 409, how="roll")


@pytest.mark.parametrize(("rule", "total"), [("maximum", 40), ("average", 35), ("roll", 32)])
def test_a_house_rule_sets_hit_points_without_erasing_the_roll(table, player, rule, total):
    kira = table.character("soldier 2", dice=[2])
    house(table, hit_points=rule)
    assert table.sheet(kira).hit_points.total == total
    post(player, kira, "2/hit-points", 409, how="average")
    assert kira.levels.last().die == 2


def test_a_closed_pick_is_refused_with_its_reason_until_the_gm_allows_it(table, player):
    kira = table.character()
    assert "Needs BAB +1" in post(player, kira, "1/pick", 409, slot="feat", take="weapon-finesse")
    assert "Only the GM" in post(player, kira, "1/pick", 409, slot="feat", allow="weapon-finesse")
    post(table.client(table.gm, htmx=True), kira, "1/pick", slot="feat", allow="weapon-finesse")
    assert table.sheet(kira).standing.has("weapon-finesse")
    post(table.client(table.gm, htmx=True), kira, "waiver", entry="weapon-finesse", revoke=1)
    assert table.sheet(kira).problems == ["Weapon Finesse: Needs BAB +1 (+0 at level 1)"]


def test_skills_keep_to_the_class_list_and_the_count(table, player):
    kira = table.character("jedi")
    assert "Not a class skill" in post(player, kira, "1/pick", 409, slot="skill", take="stealth")
    post(player, kira, "1/pick", slot="skill", take="pilot")
    post(player, kira, "1/pick", slot="skill", take="jump")
    assert "full" in post(player, kira, "1/pick", 409, slot="skill", take="acrobatics")
    post(player, kira, "1/pick", drop=Pick.objects.get(entry="jump").pk, slot="skill")
    assert table.sheet(kira).standing.trained == {"pilot"}


def test_a_pick_of_another_character_cannot_be_dropped_or_replaced(table, player):
    kira = table.character()
    table.character(owner=table.mate, picks=[(1, "feat", "toughness")])
    theirs = Pick.objects.get()
    post(player, kira, "1/pick", 409, drop=theirs.pk)
    post(player, kira, "1/pick", 409, slot="feat", take="improved-defenses", replace=theirs.pk)
    assert Pick.objects.get().entry == "toughness"


def test_only_the_gm_gives_something_outside_a_level(table, player):
    kira = table.character()
    post(player, kira, "0/pick", 409, slot="extra", take="toughness")
    post(table.client(table.gm, htmx=True), kira, "0/pick", slot="extra", take="toughness")
    assert table.sheet(kira).hit_points.total == 25


def test_the_picker_says_what_a_pick_would_change_and_searches(table, player):
    kira = table.character()
    page = player.get(f"/characters/{kira.pk}/build/1/?slot=feat&q=improved+def").text
    assert "Reflex 13 → 14" in page
    page = player.get(f"/characters/{kira.pk}/build/1/?slot=feat&q=improved").text
    assert page.index("Improved Defenses") < page.index("Improved Charge")
    assert "Toughness" not in page


def test_the_picker_grows_a_page_at_a_time_with_the_open_rows_first(table, player):
    kira = table.character()
    pages, address = [], f"/characters/{kira.pk}/build/1/?slot=feat"
    while address:
        html = player.get(address, headers={"HX-Target": "options"}).text
        pages.append(re.findall(r'<li( class="closed")?[^>]*><[^>]*><span>([^<]+)', html))
        address = unescape("".join(re.findall('id="more-options" href="(.*?)"', html)))
    assert [len(rows) for rows in pages[:-1]] == list(range(PAGE_SIZE, len(pages[-1]), PAGE_SIZE))
    assert all(rows == pages[-1][: len(rows)] for rows in pages)
    closed = [bool(row[0]) for row in pages[-1]]
    listed = [
        each for each in SlotOptions(table.sheet(kira).choices.build, LIBRARY, 1, "feat") if each.listed
    ]
    assert closed == sorted(not each.choices for each in listed)
    assert "Reflex 13 → 14" in html


def test_searching_for_a_choice_finds_the_feats_that_take_it(table, player):
    kira = table.character()
    page = player.get(f"/characters/{kira.pk}/build/1/?slot=feat&q=focus+rifles").text
    assert re.findall('name="take" value="(.*?)"', page) == ["weapon-focus:rifles"]


def test_experience_typed_in_an_older_tab_keeps_an_award_made_since(table, player):
    kira = table.character()
    shown = re.search('"experience_shown" value="(.*?)"', player.get(f"/characters/{kira.pk}/build/").text)[1]
    Character.objects.update(experience=int(shown) + 500)
    post(player, kira, "describe", experience=int(shown) + 2000, experience_shown=shown)
    assert Character.objects.get().experience == int(shown) + 2500
    for _ in range(2):
        post(player, kira, "describe", experience=9000, experience_shown=int(shown) + 2500)
    assert Character.objects.get().experience == 9000


def test_changing_an_earlier_class_keeps_and_flags_what_breaks(table, player):
    kira = table.character("scout 3", picks=[(1, "talent", "acute-senses"), (3, "talent", "keen-shot")])
    post(player, kira, "1/change", character_class="soldier")
    assert Pick.objects.count() == 2 and len(table.sheet(kira).problems) == 2
    assert "Flagged" in player.get(f"/characters/{kira.pk}/build/").text
    post(player, kira, "1/change", character_class="scout")
    assert table.sheet(kira).problems == []


def test_a_planned_level_keeps_its_picks_when_it_is_taken(table, player):
    kira = table.character()
    post(player, kira, "take", character_class="soldier", planned=1)
    post(player, kira, "2/pick", slot="talent", take="armored-defense")
    assert table.sheet(kira).level == 1
    post(player, kira, "take", character_class="soldier")
    sheet = table.sheet(kira)
    assert (sheet.level, kira.levels.count(), sheet.standing.has("armored-defense")) == (2, 2, True)


def test_level_21_and_a_closed_prestige_class_are_refused(table, player):
    assert "Level 20 is the highest" in post(
        player, table.character("scout 20"), "take", 409, character_class="noble"
    )
    assert "Needs level 7" in post(player, table.character(), "take", 409, character_class="ace-pilot")


def test_only_the_last_level_can_be_removed(table, player):
    kira = table.character("scout 2")
    post(player, kira, "1/drop", 409)
    post(player, kira, "2/drop")
    assert table.sheet(kira).level == 1


def test_a_party_member_reads_the_build_but_cannot_change_it(table):
    kira, mate = table.character(), table.client(table.mate)
    assert "Level up" not in mate.get(f"/characters/{kira.pk}/build/").text
    post(mate, kira, "take", 403, character_class="scout")
    post(table.client(table.stranger), kira, "score", 404)


def test_without_htmx_a_change_redirects_to_its_screen(table):
    kira = table.character()
    response = table.client(table.player).post(
        f"/characters/{kira.pk}/build/take/", {"character_class": "scout"}
    )
    assert response.url == f"/characters/{kira.pk}/build/2/"


def test_the_number_of_queries_does_not_grow_with_the_character(table, player):
    def queries(character):
        player.get(f"/characters/{character.pk}/build/")
        with CaptureQueriesContext(connection) as captured:
            player.get(f"/characters/{character.pk}/build/")
        return len(captured)

    big = table.character("scout 10, soldier 10", has="dodge toughness pilot", gear="knife club mace")
    assert queries(big) == queries(table.character())


def test_one_tab_takes_a_level_while_an_older_tab_spends_a_force_point(table, player):
    kira, older = table.character(), table.client(table.player, htmx=True)
    older.get(kira.get_absolute_url())
    post(player, kira, "take", character_class="scout")
    older.post(f"{kira.get_absolute_url()}do/force-points/", {"change": -1})
    sheet = table.sheet(kira)
    assert (sheet.level, sheet.force_points.most.total, sheet.force_points.left) == (2, 6, 5)


def test_a_long_list_of_choices_opens_from_its_row(table, player):
    screen = f"/characters/{table.character().pk}/build/1/"
    page = player.get(f"{screen}?slot=feat").text
    assert "skill-training:pilot" not in page and "q=Skill%20Training" in page
    assert "skill-training:pilot" in player.get(f"{screen}?slot=feat&replace=&q=Skill%20Training").text


def test_a_picker_finds_a_name_typed_with_a_phones_apostrophe(table):
    picker = f"{table.character('jedi').get_absolute_url()}build/1/"
    found = table.client(table.player).get(picker, {"slot": "talent", "q": "hunter’s mark"})
    assert "Hunter&#x27;s Mark" in found.text


def test_the_last_level_promises_no_next_one(table, player):
    page = player.get(f"{table.character('scout 20').get_absolute_url()}build/").text
    assert "The highest level" in page and "Level 21 comes" not in page


def test_picking_again_replaces_a_pick_in_its_own_slot_only(table, player):
    kira = table.character("soldier 2", picks=[(1, "feat", "toughness"), (2, "bonus_feat", "quick-draw")])
    feat, bonus = Pick.objects.order_by("pk")
    post(player, kira, "1/pick", slot="feat", take="improved-defenses", replace=feat.pk)
    post(player, kira, "1/pick", 409, slot="talent", take="melee-smash", replace=bonus.pk)
    assert list(Pick.objects.order_by("pk").values_list("entry", flat=True)) == [
        "improved-defenses",
        "quick-draw",
    ]
