"""What a new entry starts as: playable figures that its author then changes."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

from characters.rules import entries as kinds
from characters.rules.entries import KINDS, ClassLevel, Entry, Feature, Improvement
from characters.rules.library import Library
from characters.rules.refusal import Refusal

Progression = Callable[[int], int]

_RATES: dict[str, Progression] = {
    "+1 a level": lambda level: level,
    "+3 in 4 levels": lambda level: level * 3 // 4,
    "+2 in 3 levels": lambda level: level * 2 // 3,
    "+1 in 2 levels": lambda level: level // 2,
    "None": lambda level: 0,
}
_RHYTHMS: dict[str, Progression] = {
    "At odd levels": lambda level: level % 2,
    "At even levels": lambda level: 1 - level % 2,
    "At every level": lambda level: 1,
    "None": lambda level: 0,
}


def _steady(points: int) -> Progression:
    return lambda level: points


# The ways to fill each column of a level table.
PROGRESSIONS: dict[str, dict[str, Progression]] = {
    "bab": _RATES,
    "bdb": _RATES,
    "talent_points": {f"{points} a level" if points else "None": _steady(points) for points in range(21)},
    "talents": _RHYTHMS,
    "bonus_feats": _RHYTHMS,
}
_USUAL = {
    "bab": "+3 in 4 levels",
    "bdb": "+1 a level",
    "talent_points": "6 a level",
    "talents": "At odd levels",
    "bonus_feats": "At even levels",
}


def progression_of(column: str, cells: Iterable[object]) -> str:
    """The progression that gives exactly these cells from level 1, or nothing."""
    table = list(enumerate(cells, 1))
    fitting = (
        name for name, rule in PROGRESSIONS[column].items() if all(rule(n) == cell for n, cell in table)
    )
    return next(fitting, "")


def _usual_level(level: int) -> ClassLevel:
    cells: dict[str, Any] = {column: PROGRESSIONS[column][name](level) for column, name in _USUAL.items()}
    return ClassLevel(level=level, **cells)


_FEATURE = Feature(slug="", name="")
_POWER = kinds.ForcePower(slug="", name="", kind="power", max_picks=0, uses=1, resets="encounter")
# By the word in an address: each kind of entry, and the common kinds of feature.
BLANKS: dict[str, Entry] = {
    **{name: kind(slug="", name="") for name, kind in KINDS.items()},
    "feat": _FEATURE,
    "talent": replace(_FEATURE, kind="talent"),
    "trait": replace(_FEATURE, kind="trait"),
    "class_feature": replace(_FEATURE, kind="class feature"),
    "technique": replace(_FEATURE, kind="technique"),
    "secret": replace(_FEATURE, kind="secret"),
    "condition": replace(_FEATURE, kind="condition", toggle="held"),
    "power": _POWER,
    "weapon": kinds.Weapon(slug="", name="", adds_strength=True),
    "class": kinds.CharacterClass(
        slug="",
        name="",
        starting_hit_points=24,
        force_points=5,
        trained_skills=4,
        starting_credits="3d4 x 250",
        levels=tuple(map(_usual_level, range(1, 21))),
    ),
    "formula_talent": kinds.FormulaTalent(
        slug="",
        name="",
        kind="talent",
        action="standard",
        offensive="Attack Bonus + Dex + 2d6",
        defensive="Defense Bonus + Dex + 2d6",
        damage="Str x 2 + 2d6",
        improvements=tuple(
            Improvement(slug=kind, kind=kind) for kind in ("offensive", "defensive", "damage")
        ),
    ),
}


def unplayed(ruleset: kinds.Ruleset) -> set[str]:
    """The words for kinds of entry that belong to a half of the rules that this ruleset lacks."""
    d20, pools = (
        ("weapon", "weapon_group", "power", "technique", "secret"),
        ("formula_talent", "hit_location"),
    )
    priced = ruleset.pools or ruleset.rank_scale
    return {*d20 * (not ruleset.d20), *pools * (not ruleset.pools), *["cost_scale"] * (not priced)}


def weapon_defaults(values: Mapping[str, Any], library: Library) -> dict[str, Any]:
    """Books leave out what the group implies: that a rifle is ranged, and which ranges it has."""
    fellows = [each for each in library.all(kinds.Weapon) if each.group and each.group == values.get("group")]
    implied = bool(fellows) and all(each.ranged for each in fellows)
    ranged = values.get("ranged", implied or values.get("range", "thrown") != "thrown")
    ranges = [each.range for each in fellows if each.ranged]
    usual = max(ranges, key=ranges.count, default="") if ranged else ""
    return {"ranged": ranged, "range": usual, "adds_strength": not ranged}


def blank_entry(word: str, library: Library | None = None) -> Entry:
    """Without the d20 half, a class starts from the table of one that the library has.

    A power starts with the skill that the library's own roll, and a species with their usual hit dice.
    """
    if word not in BLANKS:
        raise Refusal(f"“{word[:40]}” is not a kind of entry.")
    if (
        word == "class"
        and library
        and not library.ruleset.d20
        and (known := library.offered(kinds.CharacterClass))
    ):
        levels = tuple(replace(row, grants=()) for row in known[0].levels)
        return kinds.CharacterClass(
            slug="", name="", hit_die=known[0].hit_die, hit_dice=known[0].hit_dice, levels=levels
        )
    if word == "species" and library and (formulas := [s.hit_dice for s in library.offered(kinds.Species)]):
        return kinds.Species(slug="", name="", hit_dice=max(formulas, key=Counter(formulas).__getitem__))
    if word == "power" and library and (powers := library.offered(kinds.ForcePower)):
        return replace(_POWER, skill=powers[0].skill)
    return BLANKS[word]
