"""Foundry actors, .swse.json files and outlines."""

import json

import pytest

from characters.rules.refusal import Refusal
from tests.characters.transfer.samples import (
    FOUNDRY,
    OUTLINE,
    SCORES,
    SWSE,
    changes,
    drafts,
    held,
    resolved,
    sheet_from,
)


def levels(source):
    return [level[:2] for level in resolved(source).choices.build.levels]


def scores(source):
    return [score.total for score in sheet_from(source).scores.values()]


def test_a_new_foundry_actor_keeps_its_level_order_rolls_age_and_worn_armor():
    assert levels(FOUNDRY) == [("scout", None), ("soldier", 6), ("scout", 7), ("soldier", 10)]
    assert scores(FOUNDRY) == [10 - 1 + 1, 14, 12 + 1, 10, 10 + 2, 10]
    sheet = sheet_from(FOUNDRY)
    assert (sheet.armor.name, sheet.skill("pilot").modifier.total) == ("Combat Jumpsuit", 2 + 2 + 5 + 5)
    assert sheet.choices.build.age == "middle age"
    assert resolved(FOUNDRY).notes == ["Once trained in Swim: Skill Focus (Swim)"]


def test_an_old_foundry_actor_has_an_item_for_each_level():
    def level(name, **values):
        return {"name": name, "type": "class", "data": {"attributes": dict(enumerate(changes(**values)))}}

    actor = {
        "name": "Old",
        "type": "npc",
        "data": {
            "attributeGenerationType": "Manual",
            "attributes": {ability: {"base": 10, "manual": str(score)} for ability, score in SCORES.items()},
        },
        "items": [level("Noble", rolledHp="4"), level("Jedi", isFirstLevel=True), level("Noble", rolledHp=2)],
    }
    assert levels(actor) == [("jedi", None), ("noble", 4), ("noble", 2)]
    assert scores(actor) == list(SCORES.values())


def test_a_compendium_file_gives_each_of_its_units():
    provided = [
        {"name": "Nonheroic", "type": "class", "quantity": "3"},
        {"name": "4th-Degree Droid Model", "type": "species", "answers": ["Large"]},
        {"name": "Skill Focus", "type": "feat", "payloads": {"payload": "Initiative"}},
        {"name": "Combat Jumpsuit", "type": "item", "equip": "equipped"},
    ]
    system = {"providedItems": provided, "attributes": {"con": {"manual": "-"}}, "health": {"override": 42}}
    unit = {"name": "Guard", "type": "npc", "system": system}
    assert len(drafts({"entries": [unit, unit]})) == 2
    sheet = sheet_from(unit)
    assert (sheet.class_line, sheet.species_name, sheet.size) == ("Nonheroic 3", "4th-Degree Droid", "large")
    assert (sheet.armor.name, resolved(unit).printed) == ("Combat Jumpsuit", {"hp": 42})
    assert "Skill Focus (Initiative)" in held(unit)


def test_a_builder_file_gets_its_species_increases_and_starting_feats():
    assert levels(SWSE) == [("soldier", None), ("jedi", 3), ("jedi", 9), ("jedi", 5)]
    assert scores(SWSE) == [10, 14 + 2 + 1, 12 - 2, 10, 10 + 2 + 1, 10]
    assert {"Armor Proficiency (Medium)", "Skill Focus (Knowledge (Tactics))", "Surge"} <= set(held(SWSE))
    result = resolved(SWSE)
    assert sheet_from(SWSE).armor[:5] == ("Rig", "light", 5, 1, 2)
    assert (result.choices.play.damage, result.notes) == (6, ["Owes a favor."])


def test_a_builder_droid_takes_its_degree_and_size():
    sheet = sheet_from(SWSE | {"speciesId": "droid", "droid": {"degree": "2nd-degree", "size": "Small"}})
    assert (sheet.species_name, sheet.size, sheet.droid) == ("2nd-Degree Droid", "small", True)


@pytest.mark.parametrize(
    "saved",
    [
        lambda lines: "\n".join(lines),
        lambda lines: "\r".join(lines),
        lambda lines: "\n".join(["```json", *lines, "```"]),
        lambda lines: "\n".join(lines).replace("\\u00c5", "A\u030a"),
        lambda lines: "\ufeff" + "\r\n\r\n".join(f"  {line} " for line in lines) + "\r\n",
        lambda lines: json.dumps([json.loads(line) for line in lines], indent=2),
    ],
)
def test_outlines_come_one_a_line_or_as_a_list(saved):
    lines = [json.dumps(OUTLINE | {"name": name, "feats": None, "other": 1}) for name in ("Åsa", "Bo")]
    assert [draft.name for draft in drafts(saved(lines))] == ["Åsa", "Bo"]


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ({"hello": "there"}, "not a character from"),
        ([], "holds no characters"),
        ('// saved today\n{"name": "Bo"}', "not valid JSON"),
        ('{"name": "Cut', "not valid JSON"),
        (json.dumps(OUTLINE) + "\n{oops}", "Line 2 is not valid JSON"),
        ([OUTLINE, OUTLINE | {"classes": [["Scout", 0]]}], "Entry 2: classes.0.1"),
        (OUTLINE | {"classes": [["Scout", 30], ["Jedi", 30]]}, "at most 40"),
        (FOUNDRY | {"type": "vehicle"}, "holds a “vehicle”"),
        (FOUNDRY | {"flags": {"exportSource": {"system": "dnd5e"}}}, "“dnd5e” game system"),
        (FOUNDRY | {"items": []}, "no class levels"),
        (SWSE | {"levels": []}, "no levels yet"),
        ('{"a":' * 5000, "not valid JSON"),
    ],
)
def test_refusals_name_the_cause(source, reason):
    with pytest.raises(Refusal, match=reason):
        drafts(source)


def test_what_a_file_holds_that_is_not_brought_in_is_named():
    wounded = FOUNDRY | {"system": FOUNDRY["system"] | {"health": {"value": 4, "max": 10}}}
    assert "Not imported: the current hit points." in resolved(wounded).remarks
    assert "Not imported: the portrait." in resolved(SWSE | {"portrait": "data:image/png;base64,"}).remarks
    assert not [each for each in resolved(FOUNDRY).remarks + resolved(SWSE).remarks if "Not imported" in each]
