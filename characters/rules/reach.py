"""What is known at the moment that each target is worked out.

An effect that tests anything else would read well and never change a number, so validation refuses it.
"""

from collections.abc import Iterator

from characters.rules.effects import is_put_on, waits_on_toggle
from characters.rules.entries import CharacterClass, Effect, Entry, Feature, HitLocation, Item, Species
from characters.rules.library import Library
from characters.rules.sentences import fact_phrase
from characters.rules.vocabulary import TARGETS, WEAPON_PROPERTIES

# Facts are listed by kind: "armor:" stands for "armor:light" and its fellows.
_NAMED = {"is:", "chosen"}
_WAY = {"melee", "ranged"}
_AS_MADE = {*_NAMED, *_WAY, "weapon", "exotic", *WEAPON_PROPERTIES}
_AS_HELD = {*_AS_MADE, "proficient", "thrown", "light", "two-handed", "area"}
_FORMULA = {*_NAMED, *_WAY, "formula", "area"}

_FOR_FORMULAS = (
    "offensive_dice",
    "defensive_dice",
    "formula_dice",
    "formula_damage",
    "attack_advantage",
    "defense_advantage",
    "damage_advantage",
)
_FOR_ANY_ATTACK = (
    "attack",
    "critical_multiplier",
    "critical_range",
    "lower_threshold",
    "lower_dr",
    "hit_steps",
    "damage_steps",
    "threshold_steps",
    "ignore_cover",
    "ignore_concealment",
)
_USUAL = {
    "": set(),
    "attack": _AS_HELD,
    "skill": {*_NAMED, "based:", "trained", "armor-check"},
    "defense": _NAMED,
    "power": {*_NAMED, "damaging"},
}
# What is known of the roll or the thing in question.
_OF_THE_QUESTION = {
    **{
        name: _USUAL[target.about] | (_NAMED if target.subject else set()) for name, target in TARGETS.items()
    },
    **dict.fromkeys(_FOR_FORMULAS, _FORMULA),
    **dict.fromkeys(_FOR_ANY_ATTACK, _AS_HELD | _FORMULA),
    "attacks_against": _WAY,
    "block": {*_WAY, "blast"},
    **dict.fromkeys(("trained", "class_skill"), _NAMED),
    "proficient": _AS_MADE,
    "area": _AS_HELD - {"area"},
    "ability_checks": {"based:"},
}
# On a weapon, these apply to its own attacks alone.
OF_ONE_WEAPON = frozenset(name for name, known in _OF_THE_QUESTION.items() if "two-handed" in known)

# These are settled while the levels are walked, from what the character has for good.
OF_THE_BUILD = frozenset(
    {"trained", "class_skill", "omit_starting_feat", "size_scores", "one_class"}
    | {name for name in TARGETS if name.endswith("_picks")}
)
_LASTING = {"has:", "trained:"}
_BUILT = {*_LASTING, "score:"}
_WIELDING = {*_LASTING, "on:", "wielding:", "wielding-two"}
_ARMORED = {*_WIELDING, "armored", "armor:", "armor-proficient"}
_SCORED = {*_ARMORED, "score:"}
# What is known of the bearer, for the targets that `Bearer` settles before it knows everything.
_SO_FAR = {
    **dict.fromkeys(OF_THE_BUILD, _BUILT),
    "toggle_limit": set(),
    "fallen": set(),
    **dict.fromkeys(("own_attack", "armor_proficient"), _WIELDING),
    **dict.fromkeys(("armor_bonus", "armor_fortitude", "max_dex", "ability"), _ARMORED),
    **dict.fromkeys(("bab", "bdb", "helpless", "keep_dex", "flat_footed", "hit_points"), _SCORED),
}
_OF_THE_BEARER = {*_SCORED, "bloodied"}
_BEFORE_FORCE_POINTS = _SO_FAR.keys() - {"hit_points"} | {"force_points"}


def _kind(fact: str) -> str:
    return "".join(fact.partition(":")[:2])


def can_test(target: str, fact: str) -> bool:
    return _kind(fact) in _OF_THE_QUESTION[target] or _kind(fact) in _SO_FAR.get(target, _OF_THE_BEARER)


def _untestable(effect: Effect, library: Library) -> Iterator[tuple[str, str]]:
    for field in ("when", "unless"):
        for fact in getattr(effect, field):
            bypass = (effect.target, field, _kind(fact)) == ("damage_reduction", "unless", "damage:")
            if not (bypass or can_test(effect.target, fact)):
                early = "it is worked out before that is known"
                why = early if _kind(fact) in _OF_THE_BEARER else "that is never known of it"
                advice = "" if effect.target in OF_THE_BUILD else " Give the entry a toggle instead."
                yield field, f"This target cannot depend on “{fact_phrase(fact, library)}”: {why}.{advice}"


def can_be_on(entry: Entry | None) -> bool:
    return is_put_on(entry) or bool(entry and waits_on_toggle(entry))


def _is_condition(entry: Entry) -> bool:
    return isinstance(entry, Feature) and entry.kind == "condition"


def _unsupported(effect: Effect, entry: Entry) -> Iterator[tuple[str, str]]:
    """What the effect needs of its own entry."""
    if not getattr(entry, "toggle_most", 0):
        if effect.scale == "toggle":
            yield "scale", "No amount is chosen until the entry has a switch with a largest amount."
        if effect.target == "toggle_limit":
            yield "target", "This needs a switch with a largest amount."
    if effect.target == "fallen" and not _is_condition(entry):
        yield "target", "This belongs on a condition."
    if effect.target == "size_scores" and isinstance(entry, Species):
        yield "target", "A species’ own adjustments include its size. Give it effects on its scores."
    for field in ("when", "unless"):
        if "chosen" in getattr(effect, field) and not isinstance(entry, Feature):
            yield field, "Only a feature asks for a choice."


def out_of_reach(effect: Effect, entry: Entry, library: Library) -> Iterator[tuple[str, str]]:
    """Each field of the entry's effect that would keep it from ever counting, and why."""
    if not isinstance(entry, Feature | CharacterClass | Species | Item | HitLocation):
        yield "target", "No character holds this kind of entry. Put the effect on a feature."
        return
    if effect.target in OF_THE_BUILD and (can_be_on(entry) or isinstance(entry, Item)):
        yield "target", "This changes the build, so it needs a class, a species or a feature with no toggle."
    yield from _untestable(effect, library)
    yield from _unsupported(effect, entry)
    if effect.scale == "force_points" and effect.target in _BEFORE_FORCE_POINTS:
        yield "scale", "This target is worked out before Force Points are."
    if effect.scale == "quantity" and not isinstance(entry, Item):
        yield "scale", "Only an item has a number equipped."
    if effect.scale == "class_level" and (
        _is_condition(entry) or not isinstance(entry, Feature | CharacterClass)
    ):
        yield "scale", "Only a class, or a feature that is held, has a class level."
