import dataclasses
from dataclasses import replace

import pytest
from django.http import QueryDict
from django.template.loader import render_to_string

from characters.forms.library.entry import EntryForm
from characters.forms.library.wording import wording
from characters.models import Event, Pack, Revision
from characters.models.library.desk import Desk, campaign_pack
from characters.models.library.stack import campaign_library, ruleset_library
from characters.models.library.storage import CHILDREN, columns_of
from characters.rules.blanks import BLANKS, blank_entry
from characters.rules.entries import KINDS, Effect, Feature, Prerequisite
from tests.building import shipped_library
from tests.characters.library.pages import fields_of, send, words


def stored(slug):
    return ruleset_library("saga-d6").entries.get(slug)


def test_every_field_has_help():
    kinds = [*KINDS.values(), *CHILDREN.values()]
    assert [
        (kind, field) for kind in kinds for field in columns_of(kind) if not wording(kind, field)[1]
    ] == []


def test_saving_any_shipped_entry_untouched_changes_nothing(packs):
    for pack in Pack.objects.all():
        desk = Desk(pack)
        # Validation has its own test of these; this one is about the form.
        desk.faults = lambda edits, written: ()
        for entry in desk.own.values():
            page = render_to_string("library/editor.html", {"form": EntryForm(desk, entry)})
            data = QueryDict(mutable=True)
            for name, values in fields_of(type("Page", (), {"text": page})).items():
                data.setlist(name, values)
            form = EntryForm(desk, entry, data)
            assert (form.edits() or [form.problems])[0] == (entry, entry)


@pytest.mark.parametrize("word", BLANKS)
def test_every_kind_can_be_added_with_little_more_than_a_name(editor, home, word):
    more = {"build": {"character_class": "scout"}, "ruleset": {"packs": "saga"}}.get(word, {})
    page = send(editor, editor.get(f"{home}new/{word}/"), name="Odd Thing", **more)
    assert "Saved Odd Thing." in words(page)
    assert dataclasses.replace(
        blank_entry(word, shipped_library()),
        slug="odd-thing",
        name="Odd Thing",
        **{name: (value,) if name == "packs" else value for name, value in more.items()},
    ) == stored("odd-thing")


def test_a_level_table_fills_from_a_progression_and_keeps_edited_cells(editor, home):
    page = send(editor, editor.get(f"{home}new/class/"), "refresh", levels__count=4, fill__bab="+1 a level")
    page = send(editor, page, "refresh", levels__2__bab=7, levels__3__grants__typed="toughness")
    send(editor, page, name="Marshal", levels__count=5, trees__typed="Law")
    marshal = stored("marshal")
    assert [(row.bab, row.bdb, row.talents) for row in marshal.levels] == [
        (1, 1, 1),
        (7, 2, 0),
        (3, 3, 1),
        (4, 4, 0),
        (4, 5, 1),
    ]
    assert marshal.levels[2].grants == ("toughness",)
    assert [stored(slug).name for slug in marshal.trees] == ["Law"]


@pytest.mark.parametrize(
    ("slug", "changes", "reason"),
    [
        ("scout", {"levels-7-bab": ""}, "Level 7, BAB: The table has a gap here"),
        ("scout", {"levels-count": "0"}, "A class has from 1 to 60 levels"),
        ("scout", {"hit_die": "1000"}, "Hit die: Ensure this value is less than or equal to 100"),
        ("scout", {"name": "noble"}, "There is already a class called Noble"),
        ("scout", {"name": " "}, "Name: Fill this in"),
        ("scout", {"bonus_feats-typed": "weapon foc"}, "Did you mean “Weapon Focus”"),
        ("scout", {"class_skills": "dodge"}, "“Dodge” is not a skill"),
        ("dodge", {"grants": "weapon-focus"}, "Weapon Focus needs a weapon group"),
        ("blaster-pistol", {"damage": "3d6 +"}, "Damage: Expected a number"),
        (
            "dodge",
            {
                "prerequisites": "9",
                "prerequisites-9-kind": "has",
                "prerequisites-9-subjects-needed-feature": "mobility",
            },
            "This goes in a circle: Dodge needs Mobility, which needs Dodge",
        ),
    ],
)
def test_a_mistake_is_refused_with_its_reason_and_the_typing_is_kept(editor, home, slug, changes, reason):
    page = send(editor, editor.get(f"{home}entry/{slug}/"), summary="Typed with care", **changes)
    assert (page.status_code, fields_of(page)["summary"]) == (422, ["Typed with care"])
    assert reason in words(page)
    assert stored(slug) == shipped_library().entries[slug]


def test_effects_and_prerequisites_are_built_row_by_row_and_read_back(editor, home):
    page = send(editor, editor.get(f"{home}new/feat/"), "add effects", name="Ace")
    page = send(editor, page, "add prerequisites", effects__1__target="skill")
    page = send(
        editor,
        page,
        "add effects",
        effects__1__subject__skill="pilot",
        effects__1__amount=2,
        prerequisites__1__kind="bab",
    )
    page = send(editor, page, "refresh", prerequisites__1__amount=3)
    assert "+2 to Pilot checks." in words(page) and "Needs BAB +3." in words(page)
    send(editor, page)
    assert stored("ace").effects == (Effect(target="skill", subject="pilot", amount=2),)
    assert stored("ace").prerequisites == (Prerequisite(kind="bab", amount=3),)
    send(editor, send(editor, editor.get(f"{home}entry/ace/"), "drop effects 1"))
    assert stored("ace").effects == ()


def test_a_formula_is_previewed_with_sample_values(editor, home):
    page = editor.get(f"{home}new/formula_talent/")
    assert "2d6 + 7 gives 7 to 9, on average 8." in words(page)
    assert "2d6 + 6 gives 8 to 18, on average 13." in words(page)


def test_a_change_shows_whom_it_changes_before_it_is_saved(table, editor, home):
    kira, _ = table.character("scout 4"), table.character("noble", name="Bystander")
    table.character("scout", name="Ambusher", npc=True)
    page = send(editor, editor.get(f"{home}entry/scout/"), reflex=5)
    assert "Kira (Outer Rim)Reflex 16 → 19" in words(page) and "An NPC" in words(page)
    assert "Bystander" not in page.text and "Ambusher" not in page.text
    assert table.sheet(kira).reflex.total == 16

    # Confirming covers only what was shown.
    page = send(editor, page, reflex=6)
    assert "Reflex 16 → 20" in words(page) and table.sheet(kira).reflex.total == 16
    send(editor, page)
    assert table.sheet(kira).reflex.total == 20


def test_the_preview_covers_formulas_prices_and_broken_picks(table, editor, home):
    table.character("scout", dex=13, picks=[(1, "feat", "dodge")])
    page = send(editor, editor.get(f"{home}entry/dodge/"), prerequisites__1__amount=15)
    assert "Loses Dodge" in words(page) and "Flagged: Dodge: Needs Dexterity 15" in words(page)
    pools = Pack.objects.get(slug="d6")
    page = send(editor, editor.get(f"/admin/characters/pack/{pools.pk}/entry/strike/"), damage="Str + 3d6")
    assert "Strike: Damage Strength + 2d6 → Str + 3d6" in words(page)


def test_two_editors_do_not_overwrite_each_other_unawares(editor, home):
    first, second = (editor.get(f"{home}entry/scout/") for _ in range(2))
    send(editor, first, will=3)
    page = send(editor, second, reflex=4)
    assert "Someone else has just changed it" in words(page)
    assert (stored("scout").will, stored("scout").reflex) == (3, 2)


def test_history_reverts_and_an_edited_entry_resets(editor, home):
    address = f"{home}entry/scout/"
    assert "Reset to shipped" not in editor.get(address).text
    send(editor, editor.get(address), will=3)
    send(editor, editor.get(address), will=4, levels__2__bab=2)
    assert "Will: 3 → 4 Level 2, BAB: 1 → 2" in words(editor.get(f"{address}history/")).replace(
        "4Level", "4 Level"
    )
    send(editor, editor.get(f"{home}history/{Revision.objects.first().pk}/revert/"))
    assert (stored("scout").will, stored("scout").levels[1].bab) == (3, 1)
    assert "Reset to shipped" in editor.get(address).text
    send(editor, editor.get(f"{address}reset/"))
    assert stored("scout") == shipped_library().entries["scout"]
    assert "Reset to shipped" not in editor.get(address).text


def test_a_copy_is_a_new_entry_and_a_deleted_one_comes_back_from_history(editor, home):
    send(editor, editor.get(f"{home}new/class/?copy=scout"), name="Ranger")
    ranger = replace(stored("scout"), slug="ranger", name="Ranger")
    assert stored("ranger") == ranger
    send(editor, editor.get(f"{home}entry/ranger/delete/"))
    assert stored("ranger") is None
    send(editor, editor.get(f"{home}history/{Revision.objects.first().pk}/revert/"))
    assert stored("ranger") == ranger


def test_what_is_shipped_or_in_use_is_retired_and_not_deleted(table, editor, home):
    assert "shipped with Datapad" in words(send(editor, editor.get(f"{home}entry/beast/delete/")))
    send(editor, editor.get(f"{home}new/class/"), name="Marshal")
    kira = table.character("marshal 4")
    for address in (f"{home}entry/marshal/delete/", f"{home}history/{Revision.objects.get().pk}/revert/"):
        assert "in use by a character" in words(send(editor, editor.get(address)))
    editor.post(f"{home}entry/marshal/retire/")
    assert (stored("marshal").status, table.sheet(kira).bab.total) == ("retired", 3)


def test_users_text_stays_text(editor, home):
    page = send(
        editor, editor.get(f"{home}new/talent/"), name='<i>"x', summary="</textarea><i>", trees="+<i>t"
    )
    pages = [
        page,
        editor.get(home + "?q=x"),
        editor.get(f"{home}history/"),
        send(editor, page, grants__typed='"><i>'),
    ]
    assert all("<i>" not in each.text for each in pages)


def test_hidden_homebrew_reaches_players_only_when_revealed(table):
    gm, player, home = (
        table.client(table.gm),
        table.client(table.player),
        f"/campaigns/{table.campaign.pk}/homebrew/",
    )
    send(gm, gm.get(f"{home}new/class/"), "save hidden", name="Inquisitor", trees__typed="Interrogation")
    for address in (
        f"/campaigns/{table.campaign.pk}/log/",
        f"/compendium/?in=campaign:{table.campaign.pk}&q=in",
    ):
        assert "Inquisitor" not in player.get(address).text
    assert player.get(f"{home}options/?pool=class&q=inq").status_code == 403
    assert gm.get(f"{home}options/?pool=class&q=inq").json() == {
        "found": [["inquisitor", "Inquisitor", "class"]]
    }
    gm.post(f"{home}entry/inquisitor/reveal/")
    assert {"inquisitor", "interrogation-tree"} <= campaign_library(table.campaign).entries.keys()
    assert not Event.objects.first().secret


def test_a_gm_overrides_a_shipped_entry_and_resets_it(table):
    gm, address = table.client(table.gm), f"/campaigns/{table.campaign.pk}/homebrew/entry/scout/"
    kira = table.character("scout")
    send(gm, send(gm, gm.get(address), will=5))
    assert (table.sheet(kira).will.total, stored("scout").will) == (16, 0)
    send(gm, gm.get(f"{address}reset/"))
    assert table.sheet(kira).will.total == 11 and not Desk(campaign_pack(table.campaign)).own


def test_house_rules_and_bans_reach_the_sheets(table):
    gm, player, address = (
        table.client(table.gm),
        table.client(table.player),
        f"/campaigns/{table.campaign.pk}/rules/",
    )
    kira = table.character("scout 3", has="toughness", condition=2)
    before = table.sheet(kira).threshold.total
    send(
        gm,
        gm.get(address),
        destiny_points="on",
        conditions_lower_threshold=None,
        banned__typed="toughness",
        point_buy=30,
    )
    sheet = table.sheet(kira)
    assert (sheet.destiny_points.left, sheet.threshold.total, sheet.house.point_buy) == (3, before + 2, 30)
    assert sheet.problems == ["Toughness: Banned in this campaign"]
    assert "BannedToughness" in words(player.get(address))
    assert player.post(address, {"point_buy": 99}).status_code == 403
    for wrong in ({"packs": "elemental"}, {"hit_scale": "dodge"}, {"point_buy": -1}):
        assert send(gm, gm.get(address), **wrong).status_code == 422


def test_a_player_proposes_a_talent_and_the_gm_approves_it(table):
    kira, player, gm = table.character("scout"), table.client(table.player), table.client(table.gm)
    page = player.get(f"/characters/{kira.pk}/propose/?level=1&slot=talent&name=Keen Nose")
    assert "once your GM approves" in words(
        send(player, page, reminder="Smell trouble.", target="skill:perception", amount=2)
    )
    home = f"/campaigns/{table.campaign.pk}/homebrew/"
    assert "Smell trouble. +2 to Perception checks." in words(gm.get(home))
    gm.post(f"{home}entry/keen-nose/approve/")
    assert table.sheet(kira).perception.modifier.total == 2
    assert (
        isinstance(campaign_library(table.campaign).entries["keen-nose"], Feature)
        and stored("keen-nose") is None
    )


def test_an_unknown_pick_becomes_the_characters_own_homebrew_and_can_be_filled_in(table):
    kira, player = table.character("scout", in_campaign=False), table.client(table.player)
    kira.picks.create(slot="extra", label="Zero Range")
    base = f"/characters/{kira.pk}/"
    assert "Make it a homebrew" in player.get(f"{base}build/0/").text
    player.post(f"{base}make-homebrew/", {"name": "Zero Range", "kind": "feat"})
    assert f"{base}homebrew/" in player.get(f"{base}build/").text
    page = send(player, player.get(f"{base}homebrew/entry/zero-range/"), "add effects")
    send(player, send(player, page, effects__1__target="will", effects__1__amount=2))
    assert (table.sheet(kira).will.total, table.sheet(kira).problems) == (13, [])
    assert table.client(table.gm).get(f"{base}homebrew/").status_code == 404


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ({"group": "pistols"}, (True, "pistol", False)),
        ({"group": "advanced-melee-weapons"}, (False, "", True)),
        ({"group": "pistols", "ranged": "on", "range": "rifle"}, (True, "rifle", False)),
        ({"group": "simple-weapons", "adds_strength": None}, (False, "", False)),
    ],
)
def test_a_new_weapon_attacks_as_its_group_does_unless_told_otherwise(editor, home, typed, expected):
    send(editor, editor.get(f"{home}new/weapon/"), name="Odd Gun", damage="2d6", **typed)
    weapon = stored("odd-gun")
    assert (weapon.ranged, weapon.range, weapon.adds_strength) == expected


def test_a_new_power_rolls_the_usual_skill(editor, home):
    send(editor, editor.get(f"{home}new/power/"), name="Odd Power")
    assert stored("odd-power").skill == "use-the-force"
