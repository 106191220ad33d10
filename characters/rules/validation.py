"""Whether an entry is fit to play with. One that passes can neither crash nor stall a sheet."""

import math
import re
import typing
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, NamedTuple

from characters.rules import entries as kinds
from characters.rules import vocabulary
from characters.rules.entries import Effect, Entry, Feature, Prerequisite
from characters.rules.formula import parse
from characters.rules.library import Library, split
from characters.rules.reach import out_of_reach
from characters.rules.references import POOLS, PREREQUISITE_POOLS, parts, references, resolves
from characters.rules.refusal import Refusal
from characters.rules.sentences import kind_name
from characters.rules.tables import ABILITIES, AGES, ARMOR_CHECK_PENALTY, DEFENSES, RANGES, SIZES
from characters.rules.unread import Found, unread
from characters.rules.vocabulary import TARGETS

MOST_LEVELS = 60
MOST_ROWS = 60
MOST_LISTED = 300
MOST_GRANTS = 40
MOST_CHAINED = 300
MOST_COUNTED = 20
MOST_LISTED_NUMBER = 100_000

SLUG = re.compile(r"[a-z0-9][a-z0-9_-]*")
# References use these words beside slugs, so no entry may take one.
RESERVED = frozenset({*ABILITIES, *DEFENSES, *ARMOR_CHECK_PENALTY, "chosen"})
_UNWRITABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff]")

FORMULAS: dict[type, tuple[str, ...]] = {
    kinds.CharacterClass: ("starting_credits",),
    kinds.Species: ("hit_dice",),
    kinds.ForcePower: ("damage",),
    kinds.Tier: ("damage",),
    kinds.FormulaTalent: ("offensive", "defensive", "damage"),
    kinds.Weapon: ("damage", "stun_damage"),
}
POOL_FORMULAS = ("offensive", "defensive")
_WORDS: dict[type, dict[str, Any]] = {
    Effect: {"target": TARGETS, "type": ("", *vocabulary.BONUS_TYPES), "scale": ("", *vocabulary.SCALES)},
    Prerequisite: {"kind": vocabulary.PREREQUISITES},
    Feature: {
        "choice": ("", *vocabulary.CHOICES),
        "resets": ("", *vocabulary.RESETS),
        "toggle": ("", *vocabulary.DURATIONS),
    },
    kinds.Improvement: {"kind": vocabulary.IMPROVEMENTS},
    kinds.Skill: {"ability": ABILITIES},
    kinds.Species: {"size": SIZES},
    kinds.Weapon: {"size": SIZES, "range": ("", *RANGES)},
}
_DIVISORS = ("divisor", "every", "step", "challenge_divisor", "npc_defense_share", "hit_die")
# These give the size of a die or how many to roll, so they may only go up.
_NEVER_LOWERED = ("force_point_dice", "force_point_sides")


class Fault(NamedTuple):
    field: str
    message: str
    # The table that it is in, such as "effects", and its row there, from 1.
    rows: str = ""
    place: int = 0

    def __str__(self) -> str:
        row = f"{self.rows} row {self.place}" if self.place else self.rows
        where = ", ".join(filter(None, (row, self.field.replace("_", " "))))
        return f"{where}: {self.message}" if where else self.message


@cache
def _words(kind: type) -> dict[str, Any]:
    hints = typing.get_type_hints(kind).items()
    found = {name: typing.get_args(hint) for name, hint in hints if typing.get_origin(hint) is typing.Literal}
    return found | {name: words for base in kind.__mro__ for name, words in _WORDS.get(base, {}).items()}


def _value_faults(part: Any) -> Found:
    for name, value in vars(part).items():
        items = value if isinstance(value, tuple) else (value,)
        most = MOST_GRANTS if name == "grants" else MOST_LISTED
        if len(items) > most:
            yield name, f"This list can hold at most {most}."
        elif any(isinstance(item, str) and _UNWRITABLE.search(item) for item in items):
            yield name, "It holds a control character."
        elif isinstance(value, float) and not math.isfinite(value):
            yield name, "Enter a number."
        elif name in _DIVISORS and value < 1:
            yield name, "It must be 1 or more."
        elif items is value and any(isinstance(n, int) and not 0 <= n <= MOST_LISTED_NUMBER for n in items):
            yield name, f"Each number must be from 0 to {MOST_LISTED_NUMBER:,}."
    kind: type = type(part)
    for name, words in _words(kind).items():
        if (word := getattr(part, name)) not in words:
            yield name, f"“{word[:40]}” is not one of: {', '.join(filter(None, words))}."


def formula_fault(field: str, text: str) -> str:
    """Why the text will not do in that field, or nothing."""
    try:
        formula = parse(text)
        if field in POOL_FORMULAS:
            formula.require_pool()
    except Refusal as refusal:
        return str(refusal)
    if field == "starting_credits" and formula.terms:
        return "Starting credits are dice and numbers alone, such as 3d4 × 100."
    mixed = len({term.sides for term in formula.dice}) > 1
    if field == "hit_dice" and (mixed or any(term.multiplier != 1 for term in formula.dice)):
        return "Hit dice are one kind of die, added as they fall, such as 2d6 + Con."
    return ""


def _effect_faults(effect: Effect) -> Found:
    target = TARGETS.get(effect.target)
    if target is None:
        return
    if target.subject not in ("", "skill") and not effect.subject and "chosen" not in effect.when:
        yield "subject", f"Choose {POOLS[target.subject].noun}."
    if target.using and not effect.using:
        yield "using", f"Choose {POOLS[target.using].noun}."
    if target.mode != "switch" and not (effect.amount or effect.scale or effect.least):
        yield "amount", "An amount of 0 changes nothing."
    if effect.least is not None and effect.most is not None and effect.least > effect.most:
        yield "least", "The least is above the most."
    if effect.target == "ability" and effect.scale in ABILITIES:
        yield "scale", "A score cannot grow with an ability modifier, because it could feed itself."
    amounts = (effect.amount, effect.least or 0, effect.most or 0)
    if effect.target in _NEVER_LOWERED and (effect.scale or not all(0 <= n <= MOST_COUNTED for n in amounts)):
        yield "amount", f"This takes a fixed amount from 1 to {MOST_COUNTED}."
    if effect.target.endswith("_picks") and max(*amounts, abs(effect.per)) > MOST_COUNTED:
        yield "amount", f"One effect can open at most {MOST_COUNTED} choices."


def _prerequisite_faults(prerequisite: Prerequisite) -> Found:
    kind = prerequisite.kind
    if kind in PREREQUISITE_POOLS and kind != "proficient" and not prerequisite.subjects:
        yield "subjects", f"Choose {POOLS[PREREQUISITE_POOLS[kind]].noun}."
    if kind == "story" and not prerequisite.note:
        yield "note", "Say what the GM must confirm."


def _ruleset_faults(ruleset: kinds.Ruleset) -> Found:
    if not (ruleset.d20 or ruleset.pools):
        yield "d20", "A ruleset needs the d20 half, the pool half or both."
    if not ruleset.abilities or len(set(ruleset.abilities)) < len(ruleset.abilities):
        yield "abilities", "List at least one ability, and each only once."


def _class_faults(character_class: kinds.CharacterClass) -> Found:
    numbers = [row.level for row in character_class.levels]
    if not numbers:
        yield "levels", "A class needs at least level 1 in its level table."
    elif twice := [level for level, count in Counter(numbers).items() if count > 1]:
        yield "levels", f"The level table has level {twice[0]} twice."
    elif missing := sorted(set(range(1, len(numbers) + 1)) - set(numbers)):
        yield "levels", f"The level table has a gap: level {missing[0]} is missing."
    elif numbers != sorted(numbers):
        yield "levels", "The level table must run from level 1 upward."


def _species_faults(species: kinds.Species) -> Found:
    ages = species.age_starts
    if ages and (len(ages) != len(AGES) - 1 or list(ages) != sorted(ages)):
        yield "age_starts", f"Give {len(AGES) - 1} rising ages, or none."


def _feature_faults(feature: Feature) -> Found:
    if isinstance(feature, kinds.ForcePower) and feature.kind != "power":
        yield "kind", "A Force power’s kind is “power”."
    if not feature.choice and any("chosen" in effect.when + effect.unless for effect in feature.effects):
        yield "choice", "An effect applies “with the choice made”, so say what is chosen."
    if not feature.max_picks and any(effect.target == f"{feature.kind}_picks" for effect in feature.effects):
        yield "max_picks", "It opens a choice that it could fill itself, without end. Give it a limit."


def _talent_faults(talent: kinds.FormulaTalent) -> Found:
    slugs = [improvement.slug for improvement in talent.improvements]
    if len(set(slugs)) < len(slugs) or not all(map(SLUG.fullmatch, slugs)):
        yield "improvements", "Each improvement needs a slug of its own."
    for kind in ("offensive", "defensive", "damage", "cooldown", "duration"):
        if not getattr(talent, kind) and any(each.kind == kind for each in talent.improvements):
            yield kind, f"The improvement “{vocabulary.IMPROVEMENTS[kind]}” needs this filled in."


def _scale_faults(scale: kinds.CostScale) -> Found:
    if not scale.costs or min(scale.costs) < 1:
        yield "costs", "List at least one cost, each of 1 or more."


def _build_faults(build: kinds.SuggestedBuild) -> Found:
    if not build.character_class:
        yield "character_class", "Choose a class."
    if len(set(build.abilities)) < len(build.abilities):
        yield "abilities", "List each ability only once."


_OWN_CHECKS: dict[type, Callable[[Any], Found]] = {
    Effect: _effect_faults,
    Prerequisite: _prerequisite_faults,
    Feature: _feature_faults,
    kinds.Ruleset: _ruleset_faults,
    kinds.CharacterClass: _class_faults,
    kinds.Species: _species_faults,
    kinds.FormulaTalent: _talent_faults,
    kinds.CostScale: _scale_faults,
    kinds.SuggestedBuild: _build_faults,
}


def _part_faults(part: Any) -> Found:
    yield from _value_faults(part)
    for field in FORMULAS.get(type(part), ()):
        if (text := getattr(part, field)) and (message := formula_fault(field, text)):
            yield field, message
    for base in type(part).__mro__:
        yield from _OWN_CHECKS[base](part) if base in _OWN_CHECKS else ()


def unresolved(entry: Entry, library: Library) -> Iterator[Fault]:
    for pool, value, field, rows, place in references(entry):
        if not resolves(pool, value, library):
            yield Fault(field, f"“{library.name(value)[:100]}” is not {POOLS[pool].noun}.", rows, place)


def _idle(entry: Entry, library: Library) -> Iterator[Fault]:
    for part, rows, place in parts(entry):
        yield from (Fault(field, message, rows, place) for field, message in unread(part, entry))
    for place, effect in enumerate(entry.effects, 1):
        for field, message in out_of_reach(effect, entry, library):
            yield Fault(field, message, "effects", place)


def _needs(entry: Entry) -> list[list[str]]:
    """Each list holds entries of which one is needed first."""
    counted = (each for each in entry.prerequisites if each.kind in ("has", "class_level") and each.subjects)
    return [[split(subject)[0] for subject in each.subjects] for each in counted]


def _gives(entry: Entry) -> list[list[str]]:
    return [[split(reference)[0]] for reference in entry.grants]


def _cycle(entry: Entry, library: Library, links: Callable[[Entry], list[list[str]]]) -> list[str] | None:
    """A path from the entry back to itself that no alternative avoids. None means too long to follow."""
    graph, waiting = {entry.slug: links(entry)}, [entry.slug]
    while waiting:
        for slug in (slug for group in graph[waiting.pop()] for slug in group):
            if slug not in graph and slug in library.entries:
                graph[slug] = links(library.entries[slug])
                waiting.append(slug)
        if len(graph) > MOST_CHAINED:
            return None
    # Each entry that cannot be had without this one, with its way back here.
    paths = {entry.slug: [entry.slug]}
    while True:
        grown = len(paths)
        for slug, groups in graph.items():
            if forced := next((group for group in groups if all(each in paths for each in group)), None):
                if slug == entry.slug:
                    return [slug, *paths[forced[0]]]
                paths.setdefault(slug, [slug, *paths[forced[0]]])
        if len(paths) == grown:
            return []


def _cycle_faults(entry: Entry, library: Library) -> Iterator[Fault]:
    for field, verb, links in (("prerequisites", "needs", _needs), ("grants", "grants", _gives)):
        path = _cycle(entry, library, links)
        if path is None:
            yield Fault(field, f"Its {field} lead on to more than {MOST_CHAINED} other entries.")
        elif path:
            first, *others = map(library.name, path)
            yield Fault(field, f"This goes in a circle: {first} {verb} {f', which {verb} '.join(others)}.")


def namesake(entry: Entry, library: Library) -> Entry | None:
    """Another entry of its kind with its name, which a player could not tell from it."""
    wanted = (entry.name.casefold(), kind_name(entry))
    others = (other for other in library.all(type(entry)) if other.slug != entry.slug)
    return next((other for other in others if (other.name.casefold(), kind_name(other)) == wanted), None)


def faults(entry: Entry, library: Library) -> list[Fault]:
    """Everything wrong with the entry, in a library that already holds it."""
    found = []
    if not SLUG.fullmatch(entry.slug) or entry.slug in RESERVED:
        words = (
            "small letters, digits and hyphens, and not the name of an ability, a defense or an armor weight"
        )
        found.append(Fault("slug", f"A slug is {words}."))
    if not entry.name.strip():
        found.append(Fault("name", "Give it a name."))
    for part, rows, place in parts(entry):
        if place > (most := MOST_LEVELS if rows == "levels" else MOST_ROWS):
            return [*found, Fault(rows, f"This table can hold at most {most} rows.")]
        found += [Fault(field, message, rows, place) for field, message in _part_faults(part)]
    found += [*unresolved(entry, library), *_cycle_faults(entry, library)]
    # Only an entry whose every word is known can be judged as a whole.
    return found or list(_idle(entry, library))
