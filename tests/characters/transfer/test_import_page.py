"""From a paste or files, through the review, to stored characters."""

import html
import json
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from characters.models import Character, Event, Notes
from characters.models.library.stack import campaign_library
from tests.characters.transfer.samples import BOOK, FOUNDRY, OUTLINE, SWSE, WIKI

MISPRINT = BOOK.replace("Will 16", "Will 19")


def upload(name, content):
    return SimpleUploadedFile(name, content if isinstance(content, bytes) else json.dumps(content).encode())


def review(client, text="", files=(), to="own"):
    return client.post("/import/", {"text": text, "uploads": list(files), "destination": to})


def answer(client, page, step="save", **answers):
    """Post the review as a browser would, with `answers` changed. Underscores stand for hyphens."""
    inputs = re.findall(r'<input type="(hidden|radio)" name="([^"]+)" value="([^"]*)"( checked)?', page.text)
    fields = {
        name: html.unescape(value) for kind, name, value, checked in inputs if kind == "hidden" or checked
    }
    return client.post(
        "/import/", fields | {"step": step} | {k.replace("_", "-"): v for k, v in answers.items()}
    )


def imported(table, user, text="", files=(), to="own", **answers):
    client = table.client(user)
    response = answer(client, review(client, text, files, to), **answers)
    assert response.status_code == 302, response.text
    return Character.objects.latest("pk")


def test_a_refused_block_stops_no_other_and_comes_back_to_be_mended(table):
    broken = re.sub(
        r"Dex \d+, ", "", BOOK.replace("Zoë Marrék", "Broken <One>").replace("Str ", "Str 10, Dex x, Str ")
    )
    client = table.client(table.gm)
    page = review(client, "\n\n".join([BOOK, broken, WIKI]), [upload("many.json", [{"a": 1}, OUTLINE])])
    page = answer(client, page, step="update")
    assert "Pasted text: Stat block 2: “Broken" in page.text
    assert "many.json: Entry 1: This JSON is not" in page.text
    again = answer(client, page)
    assert {each.name for each in Character.objects.all()} == {"Zoë Marrék", "Dock Loader", "Pell"}
    assert again.context["form"]["text"].value().splitlines()[1:] == broken.strip().splitlines()[1:]
    assert "has no Dexterity score" in again.text


@pytest.mark.parametrize("bonus", [0, 3])
def test_an_opponents_weapon_shows_once_with_its_printed_numbers(table, bonus):
    block = f"""Thug CL 1
Medium Human nonheroic 4
Ref 10, Fort 10, Will 10
Melee unarmed +3 (1d4)
Ranged frag grenade (2) +{3 + bonus} (4d6, burst)
Ranged blaster pistol +{3 + bonus} (3d6) or blaster pistol +1 (4d6) with Rapid Shot
Str 10, Dex 10, Con 10, Int 10, Wis 10, Cha 10
Feats Weapon Proficiency (pistols, simple weapons)
Possessions blaster pistol, 2 frag grenades"""
    sheet = table.sheet(imported(table, table.gm, block, to=f"{table.campaign.pk}-npc"))
    lines = sorted((line.name.lower()[:12], line.attack.total) for line in sheet.weapons.values())
    pistol, grenade = "blaster pist", "frag grenade"
    assert lines == [(pistol, 1), (pistol, 3 + bonus), (grenade, 3 + bonus), ("unarmed", 3)]
    assert any(line.ranges for line in sheet.weapons.values()) == (not bonus)


def test_a_review_saves_nothing_and_shows_both_numbers_and_what_was_not_understood(table):
    page = review(table.client(table.player), MISPRINT.replace("Speed", "Lucky <b>7 < 8\nSpeed"))
    assert not Character.objects.exists()
    assert "Printed <b>19</b>" in page.text
    assert "Calculated <b>16</b>" in page.text
    assert "Lucky 7 &lt; 8" in page.text


def test_a_hero_follows_the_rules_but_keeps_its_rolled_hit_points_and_its_notes(table):
    character = imported(
        table, table.player, MISPRINT.replace("Speed", "Lucky seven\nSpeed"), to=table.campaign.pk
    )
    sheet = table.sheet(character)
    assert (character.campaign, character.owner, character.credits) == (table.campaign, table.player, 1250)
    assert (sheet.will.total, sheet.hit_points.total, sheet.choices.adjustments) == (16, 56, ())
    assert Notes.objects.get().text.endswith("Not understood on import:\nLucky seven")


def test_the_user_can_keep_a_printed_number(table):
    sheet = table.sheet(imported(table, table.player, MISPRINT, number_0_will="printed"))
    assert (sheet.will.total, sheet.will.parts[-1][:2]) == (19, ("As printed", 3))


def test_an_opponent_keeps_its_printed_numbers_and_attacks_in_secret(table):
    sheet = table.sheet(imported(table, table.gm, MISPRINT, to=f"{table.campaign.pk}-npc"))
    lines = [(line.name, line.attack.total, str(line.damage)) for line in sheet.weapons.values()]
    assert (sheet.choices.npc, sheet.will.total) == (True, 19)
    assert lines[:3] == [
        ("Blaster Rifle", 7, "3d8 + 2"),
        ("Blaster rifle with Rapid Shot", 2, "4d8 + 2"),
        ("Vibroblade", 0, "2d6 + 3"),
    ]
    assert Event.objects.get().secret


@pytest.mark.parametrize(("user", "suffix"), [("player", "-npc"), ("stranger", "")])
def test_only_members_import_into_a_campaign_and_only_gms_its_opponents(table, user, suffix):
    client, destination = table.client(getattr(table, user)), f"{table.campaign.pk}{suffix}"
    assert review(client, BOOK, to=destination).status_code == 422
    assert answer(client, review(client, BOOK), destination=destination).status_code == 409
    assert not Character.objects.exists()


def test_several_files_come_in_at_once_and_a_bad_one_is_named(table):
    client = table.client(table.player)
    files = [upload("a.json", FOUNDRY), upload("list.txt", b"Milk and eggs"), upload("c.swse.json", SWSE)]
    page = review(client, WIKI, files)
    assert "list.txt: “Milk and eggs” is not a character" in page.text
    answer(client, page, skip_1="on")
    assert [character.name for character in Character.objects.all()] == ["Dock Loader", "Tam"]


def test_a_refused_paste_stays_in_its_box(table):
    page = review(table.client(table.player), "Dear diary")
    assert page.status_code == 422
    assert "Dear diary</textarea>" in page.text


def test_a_suggestion_changes_the_numbers_before_saving(table):
    client = table.client(table.player)
    page = review(client, BOOK.replace("Martial Arts I", "Marshal Arts I"))
    assert "Use Martial Arts I" in page.text
    assert "number-0-reflex" in page.text
    assert "number-0-reflex" not in answer(client, page, "update", name_0="suggested").text


def test_unknown_names_are_kept_and_flagged(table):
    outline = OUTLINE | {"species": "Gand", "classes": [["Assassin", 2]], "talents": ["Ambush"]}
    sheet = table.sheet(imported(table, table.player, json.dumps(outline)))
    assert sheet.advancement.unknown == ["Gand", "Assassin", "Ambush"]


@pytest.mark.parametrize(
    ("user", "to", "shared"), [("gm", "", True), ("gm", "-npc", True), ("player", "", False)]
)
def test_one_click_makes_a_name_homebrew(table, user, to, shared):
    outline = OUTLINE | {"species": "Gand", "classes": [["Assassin", 4]], "talents": ["Ambush (Core p.9)"]}
    answers = {f"name_{place}": "homebrew" for place in range(3)}
    character = imported(
        table, getattr(table, user), json.dumps(outline), to=f"{table.campaign.pk}{to}", **answers
    )
    sheet = table.sheet(character)
    assert (sheet.advancement.unknown, sheet.bab.total, sheet.features[0][0]) == ([], 3, "Ambush")
    assert ("ambush" in campaign_library(table.campaign, secrets=True).entries) == shared
    assert ("ambush" in campaign_library(table.campaign).entries) == (shared and not to)


def test_many_are_reviewed_a_dozen_at_a_time_or_saved_together(table):
    client = table.client(table.player)
    second = answer(client, review(client, "\n".join([json.dumps(OUTLINE)] * 30)))
    assert (Character.objects.count(), "Review 12 of 18" in second.text) == (12, True)
    answer(client, second, "save-all")
    assert Character.objects.count() == 30


def test_too_many_are_refused(table):
    page = review(table.client(table.player), "\n".join([json.dumps(OUTLINE)] * 501))
    assert (page.status_code, "more than 500 characters" in page.text) == (422, True)


def test_saving_twice_imports_once_and_a_changed_review_is_refused(table):
    client = table.client(table.player)
    page = review(client, BOOK)
    assert answer(client, page, carried="e30:x:y").status_code == 409
    answer(client, page)
    answer(client, page)
    assert Character.objects.count() == 1
