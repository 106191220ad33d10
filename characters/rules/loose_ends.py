"""What an entry may say, since the rest can be added later, but that would surprise a player as it stands."""

from collections.abc import Iterator

from characters.rules import entries as kinds
from characters.rules.entries import CharacterClass, Entry, Feature, Species
from characters.rules.library import Library
from characters.rules.sentences import listed
from characters.rules.vocabulary import TARGETS


def _of_class(entry: CharacterClass) -> Iterator[str]:
    if entry.kind == "prestige":
        if not entry.prerequisites:
            yield "It has no prerequisites, so anyone can take it at any level."
        if entry.starting_feats:
            yield "A prestige class gives no starting feats. Put them in its level table."
    elif entry.trained_skills and not entry.class_skills:
        yield "It trains skills, but has no class skills to train yet."
    if not entry.bonus_feats and any(row.bonus_feats for row in entry.levels):
        yield "Its levels give bonus feats, but it lists none to choose from yet."


def _of_feature(entry: Feature) -> Iterator[str]:
    if entry.kind == "talent" and not (entry.trees or entry.everyone):
        yield "It is in no talent tree, so nobody can pick it yet."
    lasting = any(TARGETS[effect.target].about != "power" for effect in entry.effects)
    if isinstance(entry, kinds.ForcePower) and lasting and not entry.toggle:
        yield "Its effects apply all the time. To have them start when it is used, set Switched on."


def _of_droid(entry: Species, library: Library) -> Iterator[str]:
    """Prerequisites tell a droid by the traits that it has."""
    others = [set(each.grants) for each in library.offered(Species) if each.droid and each.slug != entry.slug]
    if others and (lacking := sorted(set.intersection(*others) - set(entry.grants))):
        yield f"Every other droid comes with {listed(map(library.name, lacking))}. This one does not."


def loose_ends(entry: Entry, library: Library) -> Iterator[str]:
    if isinstance(entry, CharacterClass):
        yield from _of_class(entry)
    elif isinstance(entry, Feature):
        yield from _of_feature(entry)
    elif isinstance(entry, Species) and entry.droid:
        yield from _of_droid(entry, library)
    elif isinstance(entry, kinds.Skill) and not (library.ruleset.rank_scale or entry.locked):
        if not any(entry.slug in each.class_skills for each in library.all(CharacterClass)):
            yield "No class has it as a class skill, so nobody can train it yet."
    elif isinstance(entry, kinds.Item):
        weapon = entry if isinstance(entry, kinds.Weapon) else None
        if weapon and (weapon.everyone or not weapon.is_held):
            return
        if weapon and not weapon.group:
            yield "It is in no group, so no weapon group’s proficiency covers it yet."
        if entry.cost is None:
            yield "It has no cost, so the shop lists it only as something found or given."
