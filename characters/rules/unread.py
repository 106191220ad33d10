"""Fields that the rules would never read, given the kind of entry and what else it says.

Such a field looks like a rule and does nothing, so the editor leaves it out and validation refuses it.
"""

from collections.abc import Iterator
from dataclasses import fields
from typing import Any

from characters.rules import entries as kinds
from characters.rules.effects import waits_on_toggle
from characters.rules.entries import Entry, Feature, FormulaTalent, Improvement, Item, Prerequisite
from characters.rules.library import split
from characters.rules.vocabulary import DICE_KINDS

Found = Iterator[tuple[str, str]]

_GIVING = (Feature, kinds.CharacterClass, kinds.Species, Item)
_EARNED = (Feature, kinds.CharacterClass, kinds.TalentTree, kinds.Skill, kinds.Language)
_OF_A_PICK = ("grants", "prerequisites", "choice", "max_picks", "uses", "resets", "everyone")
# Each field, another that it does nothing without, and what to do about that.
_NEEDS: dict[type, tuple[tuple[str, str, str], ...]] = {
    Feature: (
        ("toggle_most", "toggle", "Say how long it is switched on for."),
        ("toggle_bab", "toggle_most", "Give it a largest amount as well."),
    ),
    kinds.ForcePower: (("half_on_miss", "against", "It cannot miss until it is against a defense."),),
    FormulaTalent: (("heals", "damage", "Put what it heals in the Damage formula."),),
    kinds.Weapon: (
        ("stun_damage", "stun", "Say whether it stuns always or as a setting."),
        ("area_squares", "area", "Choose the shape of its area."),
    ),
    kinds.Effect: (
        ("per", "scale", "Say what the effect grows with."),
        ("divisor", "scale", "Say what the effect grows with."),
    ),
}
# A weapon's property that refines another.
_REFINES = {"autofire-only": "autofire", "bite": "natural"}
_AT_LEAST_ONE = ("score", "max_score", "level", "class_level", "talents", "techniques", "dark_side")


def is_set(part: Any, name: str) -> bool:
    return next(bool(getattr(part, name) != each.default) for each in fields(part) if each.name == name)


def never_read(part: Any) -> dict[str, str]:
    """The fields that its kind has no use for, each with the reason."""
    found = {}
    if isinstance(part, Entry) and not isinstance(part, _GIVING):
        found["grants"] = "Only a class, a species, a feature or an item comes with features."
    if isinstance(part, Entry) and not isinstance(part, _EARNED):
        found["prerequisites"] = "Nothing tests the prerequisites of this kind of entry. Use its reminder."
    if isinstance(part, Feature) and part.kind != "talent":
        found["trees"] = "Only a talent is picked through a tree."
    if isinstance(part, Feature) and part.kind == "condition":
        found |= dict.fromkeys(_OF_A_PICK, "A condition is put on, not picked, and brings only its effects.")
    if isinstance(part, FormulaTalent):
        why = "A formula talent has no switch. Its effects start when it is used, if its bonus lasts."
        found |= dict.fromkeys(("toggle", "toggle_most", "toggle_bab"), why)
    if isinstance(part, Improvement) and part.kind in DICE_KINDS:
        found["squares"] = "Dice are priced on a cost scale."
    elif isinstance(part, Improvement):
        found["scale"] = "Only dice are priced on a cost scale."
    return found


def _of_feature(feature: Feature) -> Found:
    rolled = isinstance(feature, kinds.ForcePower | FormulaTalent)
    used = rolled or feature.toggle or any(effect.target == "own_attack" for effect in feature.effects)
    for name in ("costs_force_point", "costs_destiny_point"):
        if getattr(feature, name) and not used:
            yield name, "A point is spent as something is switched on or rolled. Give it a switch."
    if feature.toggle_group and not waits_on_toggle(feature):
        yield "toggle_group", "It is never switched on, so it has no group."
    if feature.resets and not feature.uses and feature.kind != "power":
        yield "resets", "Say how many uses it has."
    if feature.everyone and feature.choice:
        yield "everyone", "Nobody is asked about what everyone has, so it cannot ask for a choice."
    if isinstance(feature, FormulaTalent) and feature.heals and feature.offensive:
        yield "offensive", "A talent that heals makes no Offensive roll. Clear this, and its improvement."
    if isinstance(feature, kinds.ForcePower):
        targets = [tier.dc for tier in feature.tiers]
        if targets != sorted(set(targets)):
            yield "tiers", "List the tiers from the lowest DC up, each DC once."
        if not feature.skill:
            yield "skill", "Choose the skill that it rolls."


def _of_weapon(weapon: kinds.Weapon) -> Found:
    if weapon.range and not (weapon.ranged or "throwable" in weapon.properties):
        yield "range", "A melee weapon has a range only if it is throwable. Tick that property, or Ranged."
    for refined, plain in _REFINES.items():
        if refined in weapon.properties and plain not in weapon.properties:
            yield "properties", f"“{refined}” needs “{plain}” as well."
    if weapon.everyone and weapon.grants:
        yield "grants", "Nobody carries a weapon that everyone has. Give the feature to everyone instead."


def _of_prerequisite(prerequisite: Prerequisite, entry: Entry) -> Found:
    if prerequisite.kind in _AT_LEAST_ONE and prerequisite.amount < 1:
        yield "amount", "Say how much it needs."
    open_ended = prerequisite.kind == "proficient" and not prerequisite.subjects
    same = open_ended or any("chosen" in split(subject) for subject in prerequisite.subjects)
    if same and not getattr(entry, "choice", ""):
        yield "subjects", "This entry asks for no choice, so name what is needed."


def unread(part: Any, entry: Entry) -> Found:
    """`part` is the entry or one row of its tables."""
    never = never_read(part)
    yield from ((name, why) for name, why in never.items() if is_set(part, name))
    for name, needed, advice in (need for kind in type(part).__mro__ for need in _NEEDS.get(kind, ())):
        if name not in never and is_set(part, name) and not getattr(part, needed):
            yield name, advice
    if isinstance(part, Feature):
        yield from _of_feature(part)
    elif isinstance(part, kinds.Weapon):
        yield from _of_weapon(part)
    elif isinstance(part, Prerequisite):
        yield from _of_prerequisite(part, entry)
