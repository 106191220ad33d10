"""Which fields of an entry name other things, and what each of them may name.

Validation, the editor's lists and "what does this depend on" all read the one table here.
"""

import dataclasses
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, lru_cache
from typing import Any, NamedTuple

from characters.rules import entries as kinds
from characters.rules.choices import Choices
from characters.rules.entries import Effect, Entry, Feature, Prerequisite
from characters.rules.library import Library, join, split
from characters.rules.reach import can_be_on
from characters.rules.sentences import fact_phrase
from characters.rules.slots import choices_for
from characters.rules.tables import ABILITIES, ARMOR_CHECK_PENALTY, DEFENSES, MOST_SCORE_TESTED, SIZES
from characters.rules.vocabulary import FACTS, TARGETS, WEAPON_PROPERTIES


class Pool(NamedTuple):
    """What a field may name: entries of some kinds, and fixed words."""

    noun: str
    kinds: tuple[type[Entry], ...] = ()
    words: tuple[str, ...] = ()
    # A feature may carry its choice, as "weapon-focus:rifles", or with `same` as "weapon-focus:chosen".
    choices: bool = False
    same: bool = False


POOLS = {
    "feature": Pool("a feat, talent, trait or power", (Feature,), choices=True),
    "plain feature": Pool("a feat, talent, trait or power", (Feature,)),
    "needed feature": Pool("a feat, talent, trait or power", (Feature,), choices=True, same=True),
    "pick": Pool(
        "something that a level can pick",
        (Feature, kinds.Skill, kinds.Language),
        tuple(ABILITIES),
        choices=True,
    ),
    "class": Pool("a class", (kinds.CharacterClass,)),
    "species": Pool("a species", (kinds.Species,)),
    "skill": Pool("a skill", (kinds.Skill,)),
    "needed skill": Pool("a skill", (kinds.Skill,), ("chosen",)),
    "language": Pool("a language", (kinds.Language,)),
    "tree": Pool("a talent tree", (kinds.TalentTree,)),
    "scale": Pool("a cost scale", (kinds.CostScale,)),
    "item": Pool("a weapon, armor or piece of gear", (kinds.Item,)),
    "weapon": Pool("a weapon", (kinds.Weapon,)),
    "weapon group": Pool("a weapon group", (kinds.WeaponGroup,)),
    "arms": Pool("a weapon or weapon group", (kinds.WeaponGroup, kinds.Weapon), ("chosen",)),
    "wielded": Pool("a weapon, weapon group or armor", (kinds.WeaponGroup, kinds.Weapon, kinds.Armor)),
    "state": Pool("something that can be on", (Feature, kinds.HitLocation)),
    "topic": Pool(
        "a weapon, formula talent, Force power, skill or defense",
        (kinds.WeaponGroup, kinds.Weapon, kinds.FormulaTalent, kinds.ForcePower, kinds.Skill),
        tuple(DEFENSES),
    ),
    "ability": Pool("an ability", words=tuple(ABILITIES)),
    "size": Pool("a size", words=tuple(SIZES)),
    "armor category": Pool("light, medium or heavy", words=tuple(ARMOR_CHECK_PENALTY)),
    "property": Pool("a weapon property", words=tuple(WEAPON_PROPERTIES)),
    "fact": Pool("a condition that an effect can test"),
    # Packs lie outside any one library, so the site checks these.
    "pack": Pool("a pack"),
    "anything": Pool("an entry", (Entry,)),
    "bannable": Pool(
        "something that a player picks or buys",
        (
            Feature,
            kinds.CharacterClass,
            kinds.Species,
            kinds.Skill,
            kinds.Language,
            kinds.TalentTree,
            kinds.Item,
            kinds.SuggestedBuild,
        ),
    ),
    "nothing": Pool("needed here"),
}

_FIELDS: dict[type, dict[str, str]] = {
    Entry: {"grants": "feature"},
    Effect: {"when": "fact", "unless": "fact"},
    kinds.Ruleset: {
        "packs": "pack",
        "abilities": "ability",
        "initiative_skill": "skill",
        "perception_skill": "skill",
        "first_aid_skill": "skill",
        "first_aid_item": "item",
        "hit_scale": "scale",
        "damage_scale": "scale",
        "rank_scale": "scale",
    },
    kinds.ClassLevel: {"grants": "feature"},
    kinds.CharacterClass: {
        "starting_gear": "item",
        "class_skills": "skill",
        "starting_feats": "feature",
        "bonus_feats": "feature",
        "trees": "tree",
    },
    kinds.Species: {"languages": "language"},
    kinds.Skill: {"ability": "ability"},
    Feature: {"trees": "tree"},
    kinds.ForcePower: {"skill": "skill"},
    kinds.Improvement: {"scale": "scale"},
    kinds.Weapon: {"group": "weapon group", "properties": "property"},
    kinds.SuggestedBuild: {
        "character_class": "class",
        "abilities": "ability",
        "picks": "pick",
        "gear": "item",
    },
}
PREREQUISITE_POOLS = {
    "score": "ability",
    "max_score": "ability",
    "class_level": "class",
    "has": "needed feature",
    "lacks": "needed feature",
    "species": "species",
    "trained": "needed skill",
    "talents": "tree",
    "proficient": "arms",
    "size": "size",
}
_FACT_POOLS = {
    "has": "feature",
    "on": "state",
    "trained": "skill",
    "wielding": "wielded",
    "is": "topic",
    "based": "ability",
}
_SCORE_FACT = re.compile(rf"score:({'|'.join(ABILITIES)}):([1-9][0-9]{{0,2}})")
_DAMAGE_FACT = re.compile(r"damage:[a-z]{1,30}")
_WORDS = {"chosen": "The choice made", "ignores-dr": "Ignores DR"}


@cache
def _fixed_pools(kind: type) -> dict[str, str]:
    return {name: pool for base in kind.__mro__[::-1] for name, pool in _FIELDS.get(base, {}).items()}


def pools_of(kind: type, word: str = "") -> dict[str, str]:
    """The pool of each field that has one. `word` is an effect's target or a prerequisite's kind."""
    if kind is Prerequisite:
        return {"subjects": PREREQUISITE_POOLS.get(word, "nothing")}
    if kind is Effect:
        target = TARGETS.get(word)
        subject, using = (target.subject, target.using) if target else ("", "")
        return {"subject": subject or "nothing", "using": using or "nothing", **_fixed_pools(kind)}
    return _fixed_pools(kind)


class Reference(NamedTuple):
    pool: str
    value: str
    field: str
    # The table that it is in, such as "effects", and its row there, from 1.
    rows: str = ""
    place: int = 0


def parts(entry: Entry) -> Iterator[tuple[Any, str, int]]:
    """The entry itself, then each row of its tables with the table's name and the row's number."""
    yield entry, "", 0
    for name, value in vars(entry).items():
        if isinstance(value, tuple) and value and dataclasses.is_dataclass(value[0]):
            yield from ((row, name, place) for place, row in enumerate(value, 1))


def references(entry: Entry) -> Iterator[Reference]:
    for part, rows, place in parts(entry):
        word = part.target if isinstance(part, Effect) else getattr(part, "kind", "")
        for field, pool in pools_of(type(part), word).items():
            value = getattr(part, field)
            for each in value if isinstance(value, tuple) else filter(None, [value]):
                yield Reference(pool, each, field, rows, place)


def slugs_named(entry: Entry) -> set[str]:
    """Whatever in its references could be another entry's slug."""
    found: set[str] = set()
    for pool, value, *_ in references(entry):
        if pool == "fact":
            prefix, argument = split(value)
            found.update(split(argument) if prefix in _FACT_POOLS else ())
        elif POOLS[pool].kinds:
            found.update(split(value))
    return found - {"", entry.slug}


def slugs_chosen(choices: Choices) -> set[str]:
    """The entries that a character names itself, before any that those bring."""
    build = choices.build
    return {
        build.species,
        *(level.character_class for level in build.levels),
        *(slug for pick in build.picks for slug in (pick.entry, pick.choice)),
        *(possession.item for possession in choices.possessions),
        *(adjustment.subject for adjustment in choices.adjustments),
        *(active.entry for active in choices.play.actives),
    } - {""}


def closure(slugs: Iterable[str], library: Library) -> dict[str, Entry]:
    """The entries with these slugs, and all that they name in turn."""
    found: dict[str, Entry] = {}
    waiting = list(slugs)
    while waiting:
        slug = waiting.pop()
        if slug not in found and (entry := library.entries.get(slug)):
            found[slug] = entry
            waiting += sorted(slugs_named(entry))
    return found


def resolves(pool_name: str, value: str, library: Library) -> bool:
    if pool_name == "fact":
        prefix, argument = split(value)
        if score := _SCORE_FACT.fullmatch(value):
            return int(score[2]) <= MOST_SCORE_TESTED
        if value in FACTS or _DAMAGE_FACT.fullmatch(value):
            return True
        return prefix in _FACT_POOLS and resolves(_FACT_POOLS[prefix], argument, library)
    pool, (slug, choice) = POOLS[pool_name], split(value)
    if pool_name == "pack" or value in pool.words:
        return True
    entry = library.entries.get(slug)
    if not isinstance(entry, pool.kinds) or value != join(slug, choice):
        return False
    if not choice:
        return True
    if not (pool.choices and isinstance(entry, Feature) and entry.choice):
        return False
    return pool.same if choice == "chosen" else choice in library.entries or choice in DEFENSES


def label(pool_name: str, value: str, library: Library) -> str:
    if pool_name == "fact":
        return fact_phrase(value, library)
    if value in POOLS[pool_name].words and value not in ABILITIES:
        return _WORDS.get(value) or value.replace("-", " ").capitalize()
    return library.name(value)


def _facts(library: Library) -> Iterator[str]:
    yield from FACTS
    for prefix, pool in _FACT_POOLS.items():
        for value in options(pool, library):
            if prefix != "on" or can_be_on(library.entries[value]):
                yield f"{prefix}:{value}"
    yield from (f"score:{ability}:{score}" for ability in ABILITIES for score in range(3, 31))
    types = " ".join(weapon.damage_type.lower() for weapon in library.all(kinds.Weapon))
    yield from (f"damage:{word}" for word in sorted(set(re.findall("[a-z]{4,30}", types))))


def _values(pool: Pool, library: Library) -> Iterator[str]:
    yield from pool.words
    for kind in pool.kinds:
        for entry in library.offered(kind):
            if pool is POOLS["bannable"] and isinstance(entry, Feature) and not entry.is_picked:
                continue
            yield entry.slug
            if pool.choices and isinstance(entry, Feature) and entry.choice:
                choices = [*["chosen"] * pool.same, *choices_for(entry, library)]
                yield from (join(entry.slug, choice) for choice in choices)


@lru_cache(maxsize=128)
def options(pool_name: str, library: Library) -> Mapping[str, str]:
    """What an editor is offered, each value with its name. Retired entries resolve but are not offered."""
    values = _facts(library) if pool_name == "fact" else _values(POOLS[pool_name], library)
    return {value: label(pool_name, value, library) for value in values}
