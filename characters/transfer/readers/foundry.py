"""Actors of Foundry VTT's `swse` system: a player's export, or the units of a compendium source file."""

import re
from collections import defaultdict
from typing import Any

from characters.rules.refusal import Refusal
from characters.rules.tables import ABILITIES, AGES
from characters.transfer.draft import MAX_LEVELS, ArmorFigures, Draft, Item, Level, Skill, size_named
from characters.transfer.readers.foundry_schema import (
    Ability,
    Actor,
    ActorItem,
    ItemSystem,
    Prerequisite,
    Provided,
    number,
)
from characters.transfer.readers.text.markup import plain_text
from characters.transfer.spelling import droid_species, key

PICKS = {
    "feat": "feats",
    "talent": "talents",
    "forcepower": "powers",
    "forcetechnique": "techniques",
    "forcesecret": "secrets",
    "language": "languages",
}
GEAR = {"weapon", "armor", "equipment", "item", "implant", "droidsystem", "upgrade"}
# Traits repeat what a species or a class gives, so they are read only for size, age and scores.
READ_ELSEWHERE = {"class", "species", "trait"}


def is_foundry(data: dict[str, Any]) -> bool:
    return "entries" in data or ("type" in data and ("system" in data or "data" in data))


def units_of(data: object) -> list[Any]:
    entries = data.get("entries") if isinstance(data, dict) else None
    return entries if isinstance(entries, list) else []


def read_foundry(data: dict[str, Any]) -> list[Draft]:
    entries = data.get("entries", [data])
    if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        raise Refusal("This compendium file has no list of actors.")
    return [_read_actor(entry) for entry in entries]


def _read_actor(data: dict[str, Any]) -> Draft:
    system = re.search(r"'system(?:Id)?': '([\w-]{1,40})'", str([data.get("flags"), data.get("_stats")]))
    if system and system[1] != "swse":
        raise Refusal(f"This Foundry file is from the “{system[1]}” game system, not Saga Edition's “swse”.")
    if data.get("type") not in ("character", "npc"):
        raise Refusal(f"This Foundry file holds a “{str(data.get('type'))[:40]}”, not a character.")
    actor = Actor.model_validate(data)
    stats = actor.system
    provided = sorted(stats.provided_items, key=lambda entry: not entry.first_level)
    items = actor.items or [item for entry in provided for item in _as_items(entry)]
    species = next((item for item in items if item.type == "species"), ActorItem(name="", type="species"))
    droid = "droid" in species.name.lower() or any(
        str(v).lower() == "true" for v in species.values("isDroid")
    )
    size = _size(actor, species, items)
    facts = {key(size)} | {key(item.name) for item in items if not item.system.prerequisite.type}
    traits = [
        item for item in items if item.type == "trait" and _holds(item.system.prerequisite, stats.age, facts)
    ]
    levels = _levels(items, stats.level_attribute_bonus)
    if not levels:
        raise Refusal(f"“{actor.name[:40]}” has no class levels in this Foundry file.")

    lists: dict[str, Any] = defaultdict(list)
    untrained = {key(name) for name, skill in stats.skills.items() if not (skill and skill.trained)}
    worn = {entry if isinstance(entry, str) else entry.id for entry in stats.equipped_ids}
    for item in items:
        needs = item.system.prerequisite
        # A species' conditional feat is on the actor whether or not its skill is trained.
        if item.type == "feat" and needs.type == "TRAINED SKILL" and key(needs.requirement) in untrained:
            lists["notes"].append(f"Once trained in {needs.requirement}: {_written(item)}")
        elif item.type in PICKS:
            lists[PICKS[item.type]] += [_written(item)] * min(item.system.quantity or 1, MAX_LEVELS)
        elif item.type in GEAR:
            lists["items"].append(_possession(item, worn))
        elif item.type not in READ_ELSEWHERE:
            lists["notes"].append(f"{item.type.capitalize()}: {_written(item)}")
    lists["notes"] += [f"{change.key}: {change.value}" for change in stats.changes]
    lists["notes"] += filter(None, map(plain_text, (stats.description, stats.biography)))
    printed = {name: defense.expected for name, defense in stats.defense} | {
        "hp": stats.health.override,
        "cl": stats.cl,
    }
    # The file's maximum is stale, so the damage taken cannot be worked out from it.
    wounded = stats.health.value not in (None, stats.health.max)
    return Draft(
        name=actor.name,
        left_out=("the current hit points",) * wounded,
        format="Foundry VTT",
        species=droid_species(species.name) or species.name,
        droid=droid,
        size=size,
        age=next((trait.name for trait in traits if key(trait.name) in map(key, AGES)), ""),
        levels=levels,
        scores=_scores(actor, [species, *traits], levels, droid=droid),
        skills=tuple(
            Skill(name=name.title()) for name, skill in stats.skills.items() if skill and skill.trained
        ),
        printed={name: value for name, value in printed.items() if value},
        credits=max(stats.credits or 0, 0),
        experience=stats.xp or 0,
        dark_side=stats.dark_side_score or 0,
        force_points=stats.force_points or None,
        destiny_points=stats.destiny_points,
        **lists,
    )


def _as_items(entry: Provided) -> list[ActorItem]:
    """What dropping a unit's entry on a sheet would make."""
    system = ItemSystem.model_validate(
        {
            "selectedChoices": [*filter(None, [entry.payload]), *entry.payloads, *entry.answers],
            "equipped": entry.equip,
            "quantity": 1 if entry.type == "class" else entry.quantity,
        }
    )
    copies = min(entry.quantity or 1, MAX_LEVELS + 1) if entry.type == "class" else 1
    return [ActorItem(name=entry.name, type=entry.type, system=system)] * copies


def _written(item: ActorItem) -> str:
    options = item.system.selected_choices or list(filter(None, [item.system.payload]))
    return f"{item.name} ({', '.join(options)})" if options and options[0] not in item.name else item.name


def _size(actor: Actor, species: ActorItem, items: list[ActorItem]) -> str:
    sizes = [item.name for item in items if item.type == "trait" and not item.system.prerequisite.type]
    stated = [actor.system.size_override, *species.system.selected_choices, *sizes, str(actor.system.size)]
    return next(
        (size for text in stated if (size := size_named(text)) and len(text.split("(")[0].split()) == 1), ""
    )


def _holds(prerequisite: Prerequisite, age: int | None, facts: set[str]) -> bool:
    """An actor carries the traits of every age and droid size at once; this picks those that apply."""
    children = (_holds(child, age, facts) for child in prerequisite.children)
    match prerequisite.type.upper():
        case "":
            return True
        case "AGE":
            return bool(age) and (prerequisite.low or 0) <= (age or 0) <= (prerequisite.high or age or 0)
        case "AND":
            return all(children)
        case "OR":
            return any(children)
        case _:
            return key(prerequisite.requirement) in facts


def _levels(items: list[ActorItem], increases: dict[str, dict[str, int | None] | None]) -> tuple[Level, ...]:
    """Newer actors have an item a class, listing the levels it was taken at; older ones have one a level."""
    taken: list[tuple[int, str, int | None]] = []
    for item in (item for item in items if item.type == "class"):
        first = any(str(value).lower() == "true" for value in item.values("isFirstLevel"))
        rolls = {
            effect.level: number(change.value)
            for effect in item.effects
            for change in effect.changes
            if change.key.lower() == "rolledhp"
        }
        # The sheet's hit point box writes `rolledHp`; `rolledHP` is what the system filled in beforehand.
        own_roll = item.figure("rolledHp") or item.figure("rolledHP")
        for class_level, level in enumerate(sorted(filter(None, item.system.levels_taken)) or [0], 1):
            roll = rolls.get(class_level) or (own_roll if class_level == 1 else None)
            taken.append((level or (0 if first else MAX_LEVELS), item.name, roll))
    taken.sort(key=lambda entry: entry[0])
    return tuple(
        Level(
            class_name=name,
            die=roll if roll and roll > 0 else None,
            increases=tuple(name for name, amount in (increases.get(str(level)) or {}).items() if amount),
        )
        for level, (_, name, roll) in enumerate(taken, 1)
    )


def _scores(
    actor: Actor, sources: list[ActorItem], levels: tuple[Level, ...], *, droid: bool
) -> dict[str, int | None]:
    """Final scores by the file's own traits, so that a species we lack counts. Stored totals are stale."""
    scores: dict[str, int | None] = {}
    for ability, name in ABILITIES.items():
        stored = Ability.model_validate(actor.system.attributes.get(ability) or {})
        # A unit has no traits of its own yet, so its figures are final however they are labelled.
        if actor.system.attribute_generation_type == "Manual" or not actor.items:
            score = stored.manual or stored.estimate or stored.base or 10
        else:
            bonuses = [
                number(value) or 0 for source in sources for value in source.values(f"{name.lower()}Bonus")
            ]
            score = (stored.base or 10) + sum(bonuses) + sum(ability in level.increases for level in levels)
        scores[ability] = None if droid and ability == "con" else max(1, score + (stored.custom_bonus or 0))
    return scores


def _possession(item: ActorItem, worn: set[str]) -> Item:
    armor = ArmorFigures(
        reflex=item.figure("armorReflexDefenseBonus"),
        fortitude=item.figure("equipmentFortitudeDefenseBonus"),
        max_dex=item.figure("maximumDexterityBonus"),
        category=item.system.subtype,
    )
    return Item(
        name=item.name,
        quantity=item.system.quantity or 1,
        armor=armor if armor.reflex is not None else None,
        equipped=item.system.equipped in (True, "equipped") or bool(item.id and item.id in worn),
    )
