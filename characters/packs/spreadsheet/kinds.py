"""What each kind of spreadsheet holds: its columns, under the names that people give them."""

from functools import cache
from typing import NamedTuple

import tablib

from characters.models.library.storage import columns_of
from characters.rules import entries
from characters.rules.tables import ABILITIES, DEFENSES
from characters.transfer.spelling import key


class SheetKind(NamedTuple):
    title: str
    # The class whose fields are all columns, under their own names.
    row: type
    # More columns and more names for them, with commas between.
    aliases: dict[str, str]
    example: tuple[tuple[str | int | float, ...], ...]


_ANY = {
    "summary": "description, benefit, effect, text",
    "reminder": "notes, special",
    "source": "book, sourcebook",
    "page": "pg",
}
_FEATURE = _ANY | {
    "prerequisites": "prereq, requirements, requires, prerequisite(s)",
    "repeatable": "",
    "trees": "talent tree",
}
SHEET_KINDS = {
    "feat": SheetKind(
        "Feats",
        entries.Feature,
        _FEATURE | {"name": "feat, feat name"},
        (
            ("Name", "Prerequisites", "Summary", "Reminder", "Source"),
            (
                "Steady Hands",
                "Dex 13; BAB +1",
                "Calm under fire.",
                "Reroll one Mechanics check a day.",
                "Our table",
            ),
            (
                "Steadier Hands",
                "Steady Hands; trained in Mechanics",
                "Calmer still.",
                "Twice a day.",
                "Our table",
            ),
        ),
    ),
    "talent": SheetKind(
        "Talents",
        entries.Feature,
        _FEATURE | {"name": "talent, talent name", "classes": "class"},
        (
            ("Name", "Tree", "Classes", "Prerequisites", "Summary", "Reminder"),
            ("Read the Wind", "Pathfinder", "Scout", "", "Weather never surprises you.", ""),
            (
                "Storm Walker",
                "Pathfinder",
                "Scout",
                "Read the Wind",
                "Storms hide you.",
                "Concealment in rain.",
            ),
        ),
    ),
    "species": SheetKind(
        "Species",
        entries.Species,
        _ANY
        | ABILITIES
        | {defense: f"{defense} defense" for defense in DEFENSES}
        | {
            "name": "species, species name",
            "abilities": "ability modifiers, ability adjustments, modifiers",
            "natural_armor": "",
            "grants": "bonus feats",
            "traits": "special qualities",
            "speed": "base speed",
            "age_starts": "ages",
        },
        (
            ("Name", "Size", "Speed", "Ability modifiers", "Will", "Languages", "Bonus feats", "Traits"),
            ("Velm", "Small", 4, "Dex +2; Str -2", 2, "Basic", "Toughness", "Low-light vision"),
        ),
    ),
    "weapon": SheetKind(
        "Weapons",
        entries.Weapon,
        _ANY
        | {
            "name": "weapon, weapon name",
            "group": "weapon group, category, proficiency",
            "attack": "melee or ranged",
            "cost": "price, credits, cost (credits), cost (cr)",
            "weight": "weight (kg), kg",
            "damage_type": "type",
            "adds_strength": "str to damage",
            "stun": "stun setting",
        },
        (
            ("Name", "Group", "Size", "Cost", "Weight", "Damage", "Type", "Range", "Stun", "Properties"),
            ("Dock Pistol", "Pistols", "Small", 450, 1.2, "3d6", "energy", "pistol", "yes", "inaccurate"),
            ("Cargo Hook", "Simple Weapons", "Medium", 20, 2, "1d8", "piercing", "", "no", ""),
        ),
    ),
    "class": SheetKind(
        "Class level tables",
        entries.ClassLevel,
        {
            "name": "class, class name",
            "level": "lvl, class level",
            "bab": "base attack, base attack bonus, attack bonus",
            "bdb": "base defense, base defense bonus, defense bonus",
            "talent_points": "tp",
            "grants": "features, class features, special",
        },
        (
            ("Class", "Level", "BAB", "Base Defense", "Talent points", "Class features"),
            ("Marshal", 1, 1, 1, 6, "Talent"),
            ("Marshal", 2, 2, 2, 6, "Bonus feat"),
            ("Marshal", 3, 3, 3, 6, "Talent; Toughness"),
        ),
    ),
}
# A spreadsheet cannot override by slug, pose as shipped or skip the GM's choice of what to reveal.
_NOT_COLUMNS = ("slug", "ours", "status", "kind")


@cache
def headers(word: str) -> dict[str, str]:
    """The field that each spelling of a header means."""
    kind = SHEET_KINDS[word]
    fields = (
        dict.fromkeys((name for name in columns_of(kind.row) if name not in _NOT_COLUMNS), "") | kind.aliases
    )
    return {
        key(name): field for field, names in fields.items() for name in (field, *names.split(", ")) if name
    }


def example(word: str) -> tablib.Dataset:
    header, *rows = SHEET_KINDS[word].example
    return tablib.Dataset(*rows, headers=header, title=SHEET_KINDS[word].title)
