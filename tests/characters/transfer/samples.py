"""Characters of our own in each format, and short ways to read them."""

import json

from characters.transfer.catalog import catalog_of
from characters.transfer.printed import at_rest
from characters.transfer.readers import read
from characters.transfer.resolve import resolve
from tests.building import shipped_library

BOOK = """\
Zoë Marrék CL 5
Medium Human scout 3/soldier 2
Force 4; Dark Side 1
Init +9; Senses low-light vision, Perception +10
Languages Basic, Bocce, Cheunh
Defenses Ref 21 (flat-footed 18), Fort 20, Will 16; Evasion
hp 56; Threshold 20
Speed 6 squares
Melee vibroblade +0 (2d6+3)
Ranged blaster rifle +7 (3d8+2) or
Ranged blaster rifle +2 (4d8+2) with Rapid Shot
Base Atk +4; Grp +6
Atk Options Point Blank Shot, Rapid Shot
Abilities Str 12, Dex 14, Con 13, Int 12, Wis 12, Cha 8
Talents Acute Senses, Armored Defense, Evasion
Feats Armor Proficiency (light), Martial Arts I, Point Blank Shot, Rapid Shot, Weapon Focus (rifles), \
Weapon Proficiency (pistols, rifles, simple weapons)
Skills Endurance +8, Initiative +9, Knowledge (galactic lore) +8, Perception +10 (may reroll), Stealth +9
Possessions blaster rifle, vibroblade, stormtrooper armor (+6 armor, +2 equipment), medpac x2, 1,250 credits
"""

WIKI = """\
==Dock Loader Statistics (CL 1)==
Large [[5th-Degree Droid]] [[Nonheroic]] 3

'''[[Initiative]]:''' +0; '''Senses:''' [[Perception]] +6
===Defenses===
[[Reflex Defense]]: 8 ([[Flat-Footed]]: 8), [[Fortitude Defense]]: 15, [[Will Defense]]: 10

Hit Points: 20, [[Damage Threshold]]: 20
===Offense===
'''Melee:''' [[Unarmed Attacks|Unarmed]] +7 (1d6+5)

'''[[Base Attack Bonus]]:''' +2, '''[[Grapple]]:''' +12
===Base Stats===
'''Abilities:''' [[Strength]] 20, [[Dexterity]] 8, [[Constitution]] -, [[Intelligence]] 6, [[Wisdom]] 10, \
[[Charisma]] 6

'''[[Feats]]:''' [[Toughness]], [[Weapon Proficiency (Simple Weapons)]]

'''[[Skills]]:''' [[Perception]] +6
[[Category:Droids]]
"""

SCORES = {"str": 10, "dex": 14, "con": 12, "int": 10, "wis": 10, "cha": 10}
OUTLINE = {"name": "Pell", "species": "Human", "classes": [["Soldier", 4]], "abilities": SCORES}

SWSE = {
    "name": "Tam",
    "speciesId": "kel-dor",
    "baseAbilities": SCORES,
    "abilityIncreases": {"4": ["dex", "wis"], "8": ["dex", "str"]},
    "levels": [{"classId": "soldier"}, *({"classId": "jedi", "hitPoints": roll} for roll in (3, 9, 5))],
    "selections": [
        {"choiceId": "feat", "featureId": "skill-focus", "spec": "knowledge-tactics"},
        {"choiceId": "talent", "featureId": "armored-defense"},
        {"choiceId": "force-power", "featureId": "surge"},
    ],
    "trainedSkills": ["knowledge-tactics"],
    "inventory": [{"itemId": "mine-1", "quantity": 1, "equipped": True}, {"itemId": "medpac", "quantity": 3}],
    "customItems": [{"id": "mine-1", "name": "Rig", "reflex": 5, "fortitude": 1, "maxDex": 2}],
    "credits": 40,
    "damage": 6,
    "notes": "Owes a favor.",
}


def changes(**values):
    return [{"key": key, "value": value} for key, value in values.items()]


def level_effect(level, roll):
    return {"name": f"Level {level}", "disabled": True, "changes": changes(rolledHp=roll)}


FOUNDRY = {
    "name": "Oru",
    "type": "character",
    "flags": {"exportSource": {"system": "swse"}},
    "system": {
        "age": "45",
        "attributes": {ability: {"base": score, "total": 10} for ability, score in SCORES.items()},
        "levelAttributeBonus": {"4": {"str": 1, "dex": None, "con": 1}, "8": None},
        "skills": {"pilot": {"trained": True}, "swim": {"trained": None}},
        "equippedIds": [{"id": "suit"}],
    },
    "items": [
        {"name": "Gand", "type": "species", "system": {}},
        {"name": "Wisdom", "type": "trait", "system": {"changes": changes(wisdomBonus="+2")}},
        *(
            {
                "name": name,
                "type": "trait",
                "system": {"changes": changes(strengthBonus=loss), "prerequisite": {"type": "AGE", **years}},
            }
            for name, loss, years in [
                ("Middle age", -1, {"low": 41, "high": "59"}),
                ("Old", -3, {"low": "60"}),
            ]
        ),
        {
            "name": "Soldier",
            "type": "class",
            "system": {"levelsTaken": [2, 4], "changes": changes(rolledHP=6)},
            "effects": [level_effect(2, "10"), level_effect(3, "1")],
        },
        {
            "name": "Scout",
            "type": "class",
            "system": {"levelsTaken": [1, 3], "changes": changes(isFirstLevel=True, rolledHP=24)},
            "effects": [level_effect(2, 7)],
        },
        {"name": "Skill Focus", "type": "feat", "system": {"selectedChoices": ["Pilot"]}},
        {
            "name": "Skill Focus",
            "type": "feat",
            "system": {"payload": "Swim", "prerequisite": {"type": "TRAINED SKILL", "requirement": "Swim"}},
        },
        {"_id": "suit", "name": "Combat Jumpsuit", "type": "armor", "system": {}},
        {"_id": "spare", "name": "Battle Armor", "type": "armor", "system": {}},
    ],
}


def drafts(source):
    text = source if isinstance(source, str) else json.dumps(source)
    return read(text, catalog_of(shipped_library()).known)


def resolved(source, **options):
    (draft,) = drafts(source)
    return resolve(draft, shipped_library(), **options)


def sheet_from(source, **options):
    return at_rest(resolved(source, **options).choices, shipped_library())


def held(source):
    """The names of the features, each as often as it is held."""
    return sorted(name for name, each in sheet_from(source).features for _ in range(each.times))
