"""The party and the log as CSV."""

import csv
import io

import pytest

from characters.models import Event
from characters.rules.dice import TypedDice, roll_d20
from characters.transfer.spreadsheets import inert


def rows(table, user, name):
    response = table.client(user).get(f"/campaigns/{table.campaign.pk}/export/{name}/")
    return list(csv.DictReader(io.StringIO(response.getvalue().decode("utf-8-sig"), newline="")))


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("=1+1", "'=1+1"),
        ("+1", "'+1"),
        ("-1", "'-1"),
        ("@SUM(A1)", "'@SUM(A1)"),
        ("  =1", "'  =1"),
        ("\t=1", "'\t'=1"),
        ("a;=1", "a;'=1"),
        ("a\n=1", "a\n'=1"),
        ("Obi-Wan = 2", "Obi-Wan = 2"),
        (-3, -3),
    ],
)
def test_text_that_could_be_a_formula_is_marked_as_text(typed, written):
    assert inert(typed) == written


def test_the_party_table_has_a_row_for_each_hero_and_no_npc(table):
    table.character("scout 4", name="=Zoë()", dex=8, damage=5)
    table.character(name="Spy", npc=True)
    (row,) = rows(table, table.mate, "party")
    assert (row["Name"], row["Player"], row["Classes"]) == ("'=Zoë()", "player", "Scout 4")
    assert (row["Hit points"], row["Maximum hit points"], row["Reflex"], row["Pilot"]) == (
        "32",
        "37",
        "15",
        "1",
    )


def test_the_log_has_a_row_for_each_roll_and_keeps_the_gms_secrets(table):
    roll = {"label": "Stealth", **roll_d20(-4, TypedDice([2])).as_json()}
    shared = {"campaign": table.campaign, "user": table.gm, "kind": "roll"}
    Event.objects.create(**shared, text="@ someone", gm_text="The spy", data={"rolls": [roll, roll]})
    Event.objects.create(**shared, text="Ambush", secret=True)
    seen = [
        (row["What happened"], row["Dice"], row["Total"], row["Marks"])
        for row in rows(table, table.player, "log")
    ]
    assert seen == [("'@ someone", "2", "-2", "real dice")] * 2
    assert [row["What happened"] for row in rows(table, table.gm, "log")] == ["The spy", "The spy", "Ambush"]
