"""The kinds of choice that a level opens, and what may go into each."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from characters.rules.entries import (
    CharacterClass,
    Entry,
    Feature,
    Language,
    Skill,
    Slugs,
    TalentTree,
    Weapon,
    WeaponGroup,
)
from characters.rules.library import Library, join
from characters.rules.prerequisites import unmet
from characters.rules.standing import Standing
from characters.rules.tables import DEFENSES
from characters.rules.vocabulary import CHOICES

EXTRA = "extra"


class SlotKind(NamedTuple):
    one: str
    many: str
    # The kind of feature that it takes, if it takes features.
    feature: str = ""


# In the order that a level's choices are best made.
SLOT_KINDS = {
    "ability": SlotKind("Ability increase", "Ability increases"),
    "skill": SlotKind("Trained skill", "Trained skills"),
    "rank": SlotKind("Skill point", "Skill points"),
    "focus": SlotKind("Skill focus", "Skill focuses", "focus"),
    "starting_feat": SlotKind("Starting feat", "Starting feats", "feat"),
    "feat": SlotKind("Feat", "Feats", "feat"),
    "bonus_feat": SlotKind("Bonus feat", "Bonus feats", "feat"),
    "talent": SlotKind("Talent", "Talents", "talent"),
    "technique": SlotKind("Force technique", "Force techniques", "technique"),
    "secret": SlotKind("Force secret", "Force secrets", "secret"),
    "power": SlotKind("Force power", "Force powers", "power"),
    "language": SlotKind("Language", "Languages"),
}


def offers(kind: str, character_class: CharacterClass, entry: Entry, choice: str, standing: Standing) -> bool:
    """Whether the entry is on this slot's list at all, prerequisites aside."""
    if kind == "skill":
        return isinstance(entry, Skill) and standing.is_class_skill(entry.slug)
    if kind == "rank":
        return isinstance(entry, Skill)
    if kind == "language":
        return isinstance(entry, Language)
    if not isinstance(entry, Feature) or entry.kind != SLOT_KINDS[kind].feature:
        return False
    if kind == "talent":
        return not open_trees(character_class.trees, standing.library).isdisjoint(entry.trees)
    listed = listed_feats(kind, character_class, standing)
    return listed is None or entry.slug in listed or join(entry.slug, choice) in listed


def listed_feats(kind: str, character_class: CharacterClass, standing: Standing) -> Slugs | None:
    """The references that a slot is limited to, if it takes only the class's own."""
    if kind == "starting_feat":
        return character_class.starting_feats
    if kind == "bonus_feat":
        joined_later = character_class.slug != standing.build.levels[0].character_class
        return character_class.bonus_feats + (character_class.starting_feats if joined_later else ())
    return None


@lru_cache(maxsize=256)
def open_trees(own: Slugs, library: Library) -> frozenset[str]:
    """A class's own talent trees, and those that any class may pick from."""
    return frozenset(tree.slug for tree in library.all(TalentTree) if tree.any_class or tree.slug in own)


def choices_for(feature: Feature, library: Library) -> Sequence[str]:
    """Everything that the feature could be taken with, or [""] if it asks for nothing."""
    return _choices(feature.choice, library)


@lru_cache(maxsize=256)
def _choices(choice: str, library: Library) -> Sequence[str]:
    groups = library.offered(WeaponGroup)
    exotic = {group.slug for group in groups if group.exotic}
    plain_groups = [group.slug for group in groups if not group.exotic]
    match choice:
        case "weapon group":
            return plain_groups
        case "exotic weapon" | "group or exotic":
            weapons = [weapon.slug for weapon in library.offered(Weapon) if weapon.group in exotic]
            return weapons if choice == "exotic weapon" else plain_groups + weapons
        case "weapon":
            return [weapon.slug for weapon in library.offered(Weapon)]
        case "skill" | "trained skill" | "untrained class skill":
            return [skill.slug for skill in library.offered(Skill)]
        case "known power":
            return [power.slug for power in library.offered(Feature) if power.kind == "power"]
        case "defense":
            return list(DEFENSES)
    return [""]


def _choice_faults(feature: Feature, choice: str, standing: Standing) -> list[str]:
    if not feature.choice:
        return []
    if not choice:
        return [f"Needs {CHOICES[feature.choice]}"]
    name = standing.library.name(choice)
    if feature.choice == "trained skill" and choice not in standing.trained:
        return [f"Needs training in {name}"]
    if feature.choice == "untrained class skill":
        if choice in standing.trained:
            return [f"Already trained in {name}"]
        if not (standing.build.house.train_any_skill or standing.is_class_skill(choice)):
            return [f"{name} is not a class skill"]
    if feature.choice == "known power" and not standing.has(choice):
        return [f"Needs the power {name}"]
    return []


def already_has(entry: Entry, choice: str, standing: Standing) -> bool:
    if isinstance(entry, Feature):
        return standing.is_full(entry, choice)
    return entry.slug in standing.trained or entry.slug in standing.languages


def unqualified(entry: Entry, choice: str, standing: Standing) -> list[str]:
    """Why the character cannot have this, wherever it comes from."""
    faults = _choice_faults(entry, choice, standing) if isinstance(entry, Feature) else []
    return faults or unmet(entry, choice, standing)


def why_closed(
    kind: str, character_class: CharacterClass, entry: Entry, choice: str, standing: Standing
) -> list[str]:
    """Why this cannot go into a slot of the level just taken. A waiver lifts all but a duplicate."""
    if kind != "rank" and already_has(entry, choice, standing):
        return ["Already taken"]
    if entry.status == "proposed":
        return ["Waiting for the GM’s approval"]
    if entry.slug in standing.build.waivers:
        return []
    if not offers(kind, character_class, entry, choice, standing):
        return ["Not a class skill" if kind == "skill" else f"Not on the {character_class.name} list"]
    if kind == "rank" and isinstance(entry, Skill):
        most = standing.scores.get(entry.ability, 0) // standing.library.ruleset.score_per_rank
        if standing.ranks(entry.slug)[0] >= most:
            return [f"{standing.library.ability_name(entry.ability)} limits its ranks to {most}"]
    faults = unqualified(entry, choice, standing)
    if faults or kind != "talent" or not isinstance(entry, Feature):
        return faults
    library = standing.library
    trees = open_trees(character_class.trees, library)
    return min((unmet(library.entries[slug], "", standing) for slug in entry.trees if slug in trees), key=len)


def why_class_closed(character_class: CharacterClass, standing: Standing) -> list[str]:
    """Why the next level cannot be in this class. Prerequisites must hold before it is taken."""
    taken, ruleset = standing.class_levels[character_class.slug], standing.library.ruleset
    if character_class.status == "proposed":
        return ["Waiting for the GM’s approval"]
    if character_class.slug in standing.build.waivers:
        return []
    if standing.level >= ruleset.max_level:
        return [f"Level {ruleset.max_level} is the highest"]
    if taken >= len(character_class.levels):
        return [f"{character_class.name} has only {len(character_class.levels)} levels"]
    if not taken and (bound := standing.ledger.holding("one_class")):
        return [f"{bound[0].source.label} allows no other class yet"]
    return [] if taken else unmet(character_class, "", standing)


def table_objections(entry: Entry, standing: Standing) -> list[str]:
    """What the campaign has against an entry. One that is already held keeps working, flagged."""
    house = standing.build.house
    if entry.slug in standing.build.waivers:
        return []
    trees = entry.trees if isinstance(entry, Feature) else ()
    if entry.slug in house.banned or (trees and house.banned.issuperset(trees)):
        return ["Banned in this campaign"]
    if house.in_campaign and entry.slug in standing.library.personal:
        return ["Not part of this campaign’s rules"]
    return []
