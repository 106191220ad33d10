"""Names as written, against the library."""

import pytest

from characters.rules.refusal import Refusal
from characters.rules.sheet import sheet
from characters.transfer.printed import compare, keeping
from characters.transfer.resolve import Unknown
from tests.building import shipped_library
from tests.characters.transfer.samples import BOOK, OUTLINE, SCORES, SWSE, drafts, held, resolved, sheet_from

PLAIN = "Bo\nMedium Soldier 4\nStr 10, Dex 14, Con 12, Int 10, Wis 10, Cha 10\n"
PISTOLS, RIFLES = "Weapon Proficiency (Pistols)", "Weapon Proficiency (Rifles)"


@pytest.mark.parametrize(
    ("line", "names"),
    [
        ("Feats WP (pistol, Rifles)", [PISTOLS, RIFLES]),
        ("Feats Weapon Proficiencies [pistols and rifles]", [PISTOLS, RIFLES]),
        ("Feats Weapon Prof: pistols; rifles", [PISTOLS, RIFLES]),
        ("Feats Weapon Proficency (pistols rifles)", [PISTOLS, RIFLES]),
        ("Feats Armor Proficiency Light, Pistols", ["Armor Proficiency (Light)", PISTOLS]),
        ("Feats Armour Proficiency (light armor)", ["Armor Proficiency (Light)"]),
        ("Feats Weapon Focus (blaster pistols)", ["Weapon Focus (Pistols)"]),
        ("Feats Weapon Focus (advanced melee)", ["Weapon Focus (Advanced Melee Weapons)"]),
        ("Feats Skill Focus (Knowledge [Tactics])", ["Skill Focus (Knowledge (Tactics))"]),
        ("Feats Skill Focus: Knowledge (Tactics)", ["Skill Focus (Knowledge (Tactics))"]),
        ("Feats Skill Focus (UtF) [Core p.88]", ["Skill Focus (Use the Force)"]),
        ("Feats Force Training x2, Force Training (2)", ["Force Training"] * 4),
        ("Feats Martial Arts 1, II", ["Martial Arts I", "Martial Arts II"]),
        ("Feats Martial Arts (I, II)", ["Martial Arts I", "Martial Arts II"]),
        ("Feats Martial Arts 2 (p. 86)", ["Martial Arts II"]),
        ("Feats Dodge Point Blank Shot Quickdraw", ["Dodge", "Point-Blank Shot", "Quick Draw"]),
        ("Feats Dodge (H), Point Blank\nShot", ["Dodge", "Point-Blank Shot"]),
        ("Feats\n- Dodge\n- Force Sensitive", ["Dodge", "Force Sensitivity"]),
        ("Feats Weapon Prof. (pistols). Dodge", ["Dodge", PISTOLS]),
        ("Feats Light Armor Proficiency", ["Armor Proficiency (Light)"]),
        ("Feats Level 1: Dodge, 3rd Cleave, Toughness - more hit points", ["Cleave", "Dodge", "Toughness"]),
        ("Talents Imp. Armored Defense", ["Improved Armored Defense"]),
        ("Feats ToughnessH, Weapon Proficiency (rifles)B", ["Toughness", RIFLES]),
        ("Talents Jedi: Block Noble: Wealth", ["Block", "Wealth"]),
        (
            "Feats Skill Focus (Pilot, Knowledge [tactics])",
            ["Skill Focus (Knowledge (Tactics))", "Skill Focus (Pilot)"],
        ),
        ("Feats Martial Arts I/II", ["Martial Arts I", "Martial Arts II"]),
        ("Feats Martial Arts I-III", ["Martial Arts I", "Martial Arts II", "Martial Arts III"]),
        ("Feats Improved Damage Threshold (+5)", ["Improved Damage Threshold"]),
        ("Feats Improved Damage Threshold (+10)", ["Improved Damage Threshold"] * 2),
        ("Feats Improved Damage Threshold (2)", ["Improved Damage Threshold"] * 2),
        ("Talents Gambler +4", ["Gambler"] * 2),
        ("Talents Sneak Attack (3d6)", ["Sneak Attack"] * 3),
        ("Feats Evasion", ["Evasion"]),
        ("Talents Sneak Attack (+2d6)", ["Sneak Attack"] * 2),
        ("Talents Damage Reduction 10, Melee Smash", ["Damage Reduction 10", "Melee Smash"]),
        ("Talents Weapon Specialisation (lightsaber)", ["Weapon Specialization (Lightsabers)"]),
        ("Force Powers (Use the Force +5): surge (2)", ["Surge"] * 2),
    ],
)
def test_ways_to_write_a_pick(line, names):
    assert held(PLAIN + line) == names
    assert resolved(PLAIN + line).unknown == []


@pytest.mark.parametrize(
    "name", ["Sniper Shot", "Inspire Fear IV", "Silver Tongue", "Skill Focus (Juggling)"]
)
def test_a_name_that_only_resembles_a_known_one_is_kept_as_written(name):
    result = resolved(f"{PLAIN}Feats {name}, Dodge")
    assert [unknown.name for unknown in result.unknown] == [name]
    assert [pick.label or pick.entry for pick in result.choices.build.picks] == [name, "dodge"]


def test_a_near_miss_gets_a_suggestion_that_can_be_taken():
    text = PLAIN + "Feats Tuffness, Skil Fokus (Pilott)"
    assert resolved(text).unknown == [
        Unknown("feat", "Tuffness", ""),
        Unknown("feat", "Skil Fokus (Pilott)", "Skill Focus (Pilot)"),
    ]
    taken = resolved(text, meanings={("feat", "Skil Fokus (Pilott)"): "Skill Focus (Pilot)"})
    assert [(pick.entry, pick.choice) for pick in taken.choices.build.picks][1] == ("skill-focus", "pilot")


def test_a_slip_of_the_finger_is_mended_and_reported():
    assert resolved(PLAIN + "Feats Improved Defneses").remarks == [
        "Read “Improved Defneses” as Improved Defenses.",
    ]


def test_unknown_species_classes_skills_and_armor_never_stop_the_rest():
    armor = {"name": "Scale Coat", "reflex": 6, "fortitude": 1, "max_dex": 1}
    outline = OUTLINE | {
        "species": "Gand",
        "size": "Small",
        "classes": [["Soldier", 4], ["Assassin", 1]],
        "trained_skills": ["Juggling", "pilot"],
        "feats": ["Armor Proficiency (Light)"],
        "armor": armor,
    }
    calculated = sheet_from(outline)
    assert {each.name for each in resolved(outline).unknown} == {"Gand", "Assassin", "Juggling", "Scale Coat"}
    assert (calculated.reflex.total, calculated.fortitude.total) == (10 + 6 + 1 + 1 + 1, 10 + 5 + 1 + 2 + 1)
    assert calculated.skill("pilot").modifier.total == 2 + 2 + 5


@pytest.mark.parametrize(
    ("written", "species"),
    [
        ("Iridonian Zabrak", "Zabrak"),
        ("Human (Corellian)", "Human"),
        ("wookie", "Wookiee"),
        ("Near Human", "Near Human"),
    ],
)
def test_ways_to_write_a_species(written, species):
    assert sheet_from(OUTLINE | {"species": written}).species_name == species


@pytest.mark.parametrize(
    ("written", "figures"),
    [
        ("battle armour (heavy)", ("heavy", 10, 1)),
        ("flight suit, armored", ("light", 5, 3)),
        ("black battle armor (+8 armor, +2 equipment)", ("medium", 8, 2)),
        ("robes (As Ceremonial Armor with Helmet Package (+9 Reflex))", ("medium", 9, 2)),
        ("shell (Reflex +4, Fort +1, Dex +2)", ("light", 4, 2)),
        ("battle armor (not worn), blast vest", ("light", 2, 5)),
    ],
)
def test_ways_to_write_armor(written, figures):
    armor = sheet_from(f"{PLAIN}Possessions {written}").armor
    assert (armor.category, armor.reflex, armor.max_dex) == figures


def test_final_scores_stay_final_in_a_powered_suit():
    outline = OUTLINE | {
        "species": "Wookiee",
        "feats": ["Armor Proficiency (Light)", "Armor Proficiency (Medium)"],
        "armor": {"name": "Corellian Powersuit", "reflex": 7, "fortitude": 0, "max_dex": 3},
    }
    assert {name: score.total for name, score in sheet_from(outline).scores.items()} == OUTLINE["abilities"]


def test_skill_totals_tell_trained_from_untrained():
    calculated = sheet_from(PLAIN.replace("Str", "Init +9\nStr") + "Skills Climb +2, Pilot +9")
    assert {line.skill.slug for line in calculated.skills if line.trained} == {"initiative", "pilot"}


def test_a_long_list_of_possessions_is_not_a_load_on_the_back():
    calculated = sheet_from(PLAIN + "Possessions blaster pistol, bacta tank, power generator")
    assert (calculated.is_heavy_laden, len(calculated.inventory)) == (False, 3)


def test_a_hero_keeps_only_the_printed_attacks_that_no_weapon_gives():
    result = resolved(BOOK.replace("Melee vibroblade", "Melee big wrench"))
    assert [attack.name for attack in result.choices.fixed_attacks] == ["Big wrench"]
    assert "Printed attack: Blaster rifle +7 (3d8+2)" in result.notes


def test_a_kept_number_is_an_adjustment_that_conditions_apply_on_top_of():
    library = shipped_library()
    result = resolved(BOOK.replace("Fort 20", "Fort 23").replace("Will 16", "Will 19"))
    kept = keeping(result.printed, set(result.printed) - {"will"}, result.choices, library)
    assert [each[:3] for each in kept.adjustments] == [
        ("fortitude", 3, "As printed"),
        ("threshold", -3, "As printed"),
    ]
    assert [each.key for each in compare(result.printed, kept, library) if each.differs] == ["will"]
    assert sheet(kept._replace(play=kept.play._replace(condition=2)), library).fortitude.total == 21


@pytest.mark.parametrize(
    ("printed", "adjusted"), [(32, True), (33, False), (56, False), (65, False), (66, True)]
)
def test_hit_points_that_the_dice_could_give_become_rolls(printed, adjusted):
    result = resolved(BOOK.replace("hp 56", f"hp {printed}"))
    kept = keeping(result.printed, {"hp"}, result.choices, shipped_library())
    assert (sheet(kept, shipped_library()).hit_points.total, bool(kept.adjustments)) == (printed, adjusted)


@pytest.mark.parametrize(
    ("species", "rest", "total"),
    [
        ("Human", "", 12),
        ("Human", "Skills Survival +12", 12),
        ("Rodian", "", 2),
        ("Rodian", "Skills Survival", 12),
    ],
)
def test_skill_focus_shows_training_unless_the_species_gives_it_only_with_training(species, rest, total):
    text = f"{PLAIN.replace('Soldier', f'{species} Soldier')}Feats Skill Focus (Survival)\n{rest}"
    assert sheet_from(text).skill("survival").modifier.total == total


@pytest.mark.parametrize(
    "source",
    [
        PLAIN.replace("Str 10", "Str -"),
        SWSE | {"baseAbilities": SCORES | {"str": None}},
        OUTLINE | {"abilities": SCORES | {"str": None}},
    ],
    ids=["text", "swse", "outline"],
)
def test_a_blank_score_other_than_con_is_refused_and_not_taken_for_1(source):
    with pytest.raises(Refusal, match=r"Str is blank|abilities\.str|has no Strength score"):
        drafts(source)
