"""Text as people paste it."""

import re
import textwrap
from itertools import groupby

import pytest

from characters.rules.refusal import Refusal
from characters.transfer.printed import compare
from tests.building import shipped_library
from tests.characters.transfer.samples import BOOK, WIKI, drafts, resolved, sheet_from

LABELS = re.compile(
    r"(?m)^(Force|Init|Languages|Defenses|hp|Speed|Melee|Ranged|Talents|Feats|Skills|Possessions)\b"
)
REST = "\nInit +1\nRef 11, Fort 11, Will 11\nStr 10, Dex 10, Con 10, Int 10, Wis 10, Cha 10\n"


def wrapped(text, width):
    return "\n".join(textwrap.fill(line, width, break_long_words=False) for line in text.split("\n"))


def essentials(text):
    result = resolved(text, npc=True)
    choices = result.choices
    items = [(each.item, each.quantity, each.equipped) for each in choices.possessions]
    attacks = [(each.name.lower(), *each[1:]) for each in choices.fixed_attacks]
    return choices.name.lower(), choices.build, choices.play, result.printed, items, attacks


def test_a_block_in_the_book_layout_is_read_in_full():
    result = resolved(BOOK, npc=True)
    sheet = sheet_from(BOOK, npc=True)
    assert (sheet.name, sheet.species_name, sheet.class_line) == ("Zoë Marrék", "Human", "Scout 3/Soldier 2")
    assert [c.key for c in compare(result.printed, result.choices, shipped_library()) if c.differs] == ["hp"]
    assert len(result.printed) == 14
    assert [attack[:3] for attack in result.choices.fixed_attacks] == [
        ("Vibroblade", 0, "2d6+3"),
        ("Blaster rifle", 7, "3d8+2"),
        ("Blaster rifle with Rapid Shot", 2, "4d8+2"),
    ]
    assert (sheet.armor.name, sheet.languages) == ("Stormtrooper Armor", ["Basic", "Bocce"])
    assert (result.choices.play.force_points_spent, result.choices.play.dark_side) == (3, 1)
    assert {"Other languages: Cheunh", "Will 16; Evasion", "Perception (may reroll)"} <= set(result.notes)
    assert drafts(BOOK)[0].credits == 1250


def test_wiki_markup_is_read():
    result, sheet = resolved(WIKI), sheet_from(WIKI)
    assert (sheet.name, sheet.species_name, sheet.size, sheet.droid) == (
        "Dock Loader",
        "5th-Degree Droid",
        "large",
        True,
    )
    assert not any(
        comparison.differs for comparison in compare(result.printed, result.choices, shipped_library())
    )
    assert drafts(WIKI)[0].unread == ()


@pytest.mark.parametrize("block", [BOOK, WIKI])
@pytest.mark.parametrize(
    "pasted",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\ufeff" + text,
        lambda text: text.replace(" ", "  ").replace("\n", " \n\t"),
        lambda text: text.replace(" ", "\u00a0"),
        lambda text: text.replace("\n", "\n\n"),
        lambda text: text.replace("\n", " "),
        lambda text: text.replace("\n", "<br>").replace("+", "&#43;"),
        lambda text: text.replace("-", "–").replace("fl", "ﬂ"),
        lambda text: text.replace("ë", "e\u0308"),
        lambda text: LABELS.sub(r"[b]\1[/b]", f"[spoiler=Stats][size=120]{text}[/size][/spoiler]"),
        lambda text: LABELS.sub(r"> **\1:**", text),
        lambda text: text.replace("Proficiency", "Profi-\nciency"),
        str.upper,
        str.lower,
        *(lambda text, width=width: wrapped(text, width) for width in range(36, 80, 4)),
    ],
)
def test_how_it_was_pasted_changes_nothing(block, pasted):
    assert essentials(pasted(block)) == essentials(block)


@pytest.mark.parametrize("above", ["```text", "Here is my hero for Saturday:\n"])
def test_what_stands_above_a_block_is_not_its_name(above):
    assert sheet_from(f"{above}\nBo\nMedium Human Scout 1{REST}").name == "Bo"


def test_lines_run_together_without_spaces_are_parted():
    assert essentials(BOOK.replace("\n", ""))[1:4] == essentials(BOOK)[1:4]


@pytest.mark.parametrize("joint", ["\n", "\n\n\n", "\n-----\n"])
def test_several_blocks_in_one_paste_are_told_apart(joint):
    untitled = BOOK.replace("Zoë Marrék CL 5", "Second Scout")
    together = drafts(joint.join([BOOK, WIKI, untitled]))
    assert together == [*drafts(BOOK), *drafts(WIKI), *drafts(untitled)]


@pytest.mark.parametrize(
    ("header", "species", "classes"),
    [
        ("Bo\nM M Duros Scout4/Scoundrel2", "Duros", "Scout 4/Scoundrel 2"),
        ("Bo M Male Human Scoundre/1//Soldier3", "Human", "Scoundrel 1/Soldier 3"),
        (
            "Bo CL 5\nSize Medium Sex Male Race Human level Noble/Scoundrel 3/2",
            "Human",
            "Noble 3/Scoundrel 2",
        ),
        ("Bo\nMedium Zabrak Male Scout 3rd / Soldier 2nd", "Zabrak", "Scout 3/Soldier 2"),
        ("Bo\nMedium Human 3rd-level Scout", "Human", "Scout 3"),
        ("Bo\nMedium Human 3 Scout/1 Soldier", "Human", "Scout 3/Soldier 1"),
        ("Bo, Human Scout Level 3 / Solider Level 2", "Human", "Scout 3/Soldier 2"),
        ("Name: Bo\nSpecies: Kel Dor\nClass: Jedi 3, Scout 1", "Kel Dor", "Jedi 3/Scout 1"),
        ("Bo (Twilek Noble (3)/Scout (1))", "Twi'lek", "Noble 3/Scout 1"),
        ("Bo\nScout 2\nSoldier 3 Human female", "Human", "Scout 2/Soldier 3"),
        ("Bo\nPlayer: Al\nSpecies: Bothan Gender: Male Age: 24\nClass/Level: Scout 2", "Bothan", "Scout 2"),
        ("Bo CL 3\nMedium, Male, Human NH 4/Noble 2", "Human", "Nonheroic 4/Noble 2"),
        ("Bo CL 1\nMedium Human Jedi", "Human", "Jedi 1"),
        ("Bo CL 3\nMedium Human Sct2/Sol1", "Human", "Scout 2/Soldier 1"),
        ("Bo\nSmall droid (2nd-degree) non-heroic 3", "2nd-Degree Droid", "Nonheroic 3"),
        ("Bo CL 4\nLarge beast 5", "", "Beast 5"),
        (
            "Bo CL 7\nMedium Kel Dor Technician 3/Imperial Knight 4",
            "Kel Dor",
            "Technician 3/Imperial Knight 4",
        ),
        (
            "Bo\nMedium old Arkanian Offshoot Scout 3/Master Scout 2",
            "Arkanian Offshoot",
            "Scout 3/Master Scout 2",
        ),
    ],
)
def test_class_lines(header, species, classes):
    sheet = sheet_from(header + REST)
    assert (sheet.name, sheet.species_name, sheet.class_line) == ("Bo", species, classes)


@pytest.mark.parametrize(
    "name", ["Soldier 2", "Old Ben", "Large Beast Handler", "HK-47 (Rebuilt)", "Will Force"]
)
def test_a_name_that_looks_like_rules_stays_a_name(name):
    (draft,) = drafts(f"{name} CL 4\nMedium Human Noble 4" + REST)
    assert (draft.name, [(k, len(list(g))) for k, g in groupby(x.class_name for x in draft.levels)]) == (
        name,
        [("Noble", 4)],
    )


@pytest.mark.parametrize(
    "scores",
    [
        "Abilities Str 15 +2, Dex 14 +2, Con 13 +1, Int 12 +1, Wis 10 +0, Cha 8 -1",
        "STR: 15 (2) DEX: 14 (2) CON: 13 (1) INT: 12 (1) WIS: 10 (0) CHA: 8 (-1)",
        "Strength 15\nDexterity 14\nConstitution 13\nIntelligence 12\nWisdom 10\nCharisma 8",
        "| STR | DEX | CON | INT | WIS | CHA |\n|---|---|---|---|---|---|\n| 15 | 14 | 13 | 12 | 10 | 8 |",
        "15 Str, 14 Dex, 13 Con, 12 Int, 10 Wis, 8 Cha",
        "Armor vest, max Dex 5\nStr 15, Dex 12 + 2 = 14, Con 13, Intel 12, Wis 10, Chr 8",
        "Str15,Dex14,Con13,Int12,Wis10,Cha8",
    ],
)
def test_ability_lines(scores):
    assert list(drafts(f"Bo\nHuman Scout 1\n{scores}")[0].scores.values()) == [15, 14, 13, 12, 10, 8]


@pytest.mark.parametrize("none", ["-", "—", "--", "---", "n/a", "0", ""])
def test_a_missing_constitution_makes_a_droid(none):
    assert sheet_from(f"Bo\nMedium Scout 1\nStr 15, Dex 14, Con {none}, Int 12, Wis 10, Cha 8").droid


def test_what_makes_no_sense_is_kept_line_by_line():
    story = "She was born on a freighter and she has never left it for long."
    (draft,) = drafts(BOOK.replace("Speed", "Lucky number seven\nSpeed") + story)
    assert draft.unread == ("Lucky number seven", story)


@pytest.mark.parametrize(
    ("line", "attacks"),
    [
        ("2 claws +7 each (1d6+6) and bite +5 (1d8 + 6)", [("2 claws", 7, "1d6+6"), ("Bite", 5, "1d8+6")]),
        ("knife -1/-1 (1d4) with Dual Weapon Mastery", [("Knife with Dual Weapon Mastery", -1, "1d4")]),
        ("DL-44 +9 2d6+8 dmg\nClub +7, DMG 1d6", [("DL-44", 9, "2d6+8"), ("Club", 7, "1d6")]),
        ("by weapon +4 (dmg)", []),
    ],
)
def test_attack_lines(line, attacks):
    (draft,) = drafts(f"Bo\nHuman Scout 1{REST}Melee {line}")
    assert [(attack.name, attack.bonus, attack.damage) for attack in draft.attacks] == attacks


def test_a_block_of_bare_numbers_needs_no_class():
    (draft,) = drafts("Turret CL 2\nRef 14, Fort 16, Will 10\nhp 30; DR 5\nRanged cannon +5 (3d10x2)")
    assert (draft.levels, draft.printed["dr"], draft.attacks[0].damage) == ((), 5, "3d10x2")


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Dear diary, today I will 10 times say Scout.", "not a character's stat block"),
        (BOOK.replace("Wis 12, ", ""), "has no Wisdom score"),
        (BOOK.replace("Con 13, ", ""), "has no Constitution score"),
        (BOOK.replace("Str 12", "Str 1200"), "scores.str"),
        (BOOK + "Notes: " + "long " * 11_000, "at most 50,000 characters"),
    ],
)
def test_refusals_name_the_cause(text, reason):
    with pytest.raises(Refusal, match=reason):
        drafts(text)
