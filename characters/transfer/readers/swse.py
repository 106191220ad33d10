"""`.swse.json`, the export of the SWSE-CharacterSheet builder: choices by slug, and no totals."""

from typing import Any

from characters.rules.refusal import Refusal
from characters.rules.tables import ABILITIES
from characters.transfer.draft import ArmorFigures, Draft, Item, Level, Skill
from characters.transfer.readers.camel import Part
from characters.transfer.spelling import droid_species


class LevelEntry(Part):
    class_id: str
    hit_points: int | None = None


class Selection(Part):
    choice_id: str = ""
    feature_id: str
    spec: str | None = None


class Figures(Part):
    id: str = ""
    name: str = ""
    notes: str | None = None
    damage: str | None = None
    armor_type: str | None = None
    reflex: int | None = None
    fortitude: int | None = None
    max_dex: int | None = None


class Changes(Part):
    overrides: Figures = Figures()
    upgrades: list[Figures] = []


class InventoryEntry(Part):
    item_id: str
    quantity: int = 1
    equipped: bool = False
    mods: Changes = Changes()


class Droid(Part):
    degree: str | None = None
    size: str = ""
    systems: list[str] = []


class NearHuman(Part):
    trait: str | None = None


class SwseFile(Part):
    name: str = ""
    species_id: str | None = None
    near_human: NearHuman = NearHuman()
    droid: Droid = Droid()
    base_abilities: dict[str, int | None]
    ability_increases: dict[int, list[str]] = {}
    levels: list[LevelEntry] = []
    selections: list[Selection] = []
    trained_skills: list[str] = []
    languages: list[str] = []
    inventory: list[InventoryEntry] = []
    custom_items: list[Figures] = []
    credits: int = 0
    force_points_spent: int = 0
    destiny_points: int = 0
    destiny: str = ""
    dark_side_score: int = 0
    damage: int = 0
    condition_index: int = 0
    traits: dict[str, str] = {}
    notes: str = ""
    portrait: Any = None
    powers_spent: Any = None


def is_swse(data: dict[str, Any]) -> bool:
    return "baseAbilities" in data


def read_swse(data: dict[str, Any]) -> list[Draft]:
    file = SwseFile.model_validate(data)
    if not file.levels:
        raise Refusal(
            "This character has no levels yet. Give it a class in its builder, then export it again."
        )
    species = _name(file.species_id or "")
    droid = "droid" in species.lower()
    if droid:
        species = droid_species(f"{species} {file.droid.degree or ''} degree") or species
    picks: dict[str, Any] = {"talents": [], "powers": [], "techniques": [], "secrets": [], "feats": []}
    for selection in file.selections:
        kind = next(
            (kind for kind in picks if kind.removesuffix("s") in selection.choice_id.lower()), "feats"
        )
        option = f" ({_name(selection.spec)})" if selection.spec else ""
        picks[kind].append(_name(selection.feature_id) + option)
    custom = {item.id: item for item in file.custom_items}
    details = {
        **file.traits,
        "destiny": file.destiny,
        "near-human trait": _name(file.near_human.trait or ""),
    }
    left_out = {"the portrait": file.portrait, "which powers are spent": file.powers_spent}
    draft = Draft(
        name=file.name,
        format=".swse.json",
        species=species,
        droid=droid,
        size=file.droid.size if droid else "",
        levels=tuple(
            Level(
                class_name=_name(level.class_id),
                die=level.hit_points or None,
                increases=tuple(file.ability_increases.get(number, ())),
            )
            for number, level in enumerate(file.levels, 1)
        ),
        scores={ability: file.base_abilities.get(ability, 10) for ability in ABILITIES},
        scores_final=False,
        starting_feats_implied=True,
        skills=tuple(Skill(name=_name(skill)) for skill in file.trained_skills),
        languages=tuple(file.languages),
        items=(
            *(_item(entry, custom.get(entry.item_id, Figures())) for entry in file.inventory),
            *(Item(name=_name(system)) for system in file.droid.systems if droid),
        ),
        credits=max(file.credits, 0),
        force_points_spent=file.force_points_spent,
        destiny_points=file.destiny_points,
        dark_side=file.dark_side_score,
        damage=file.damage,
        condition=file.condition_index,
        notes=(
            *(f"{label.capitalize()}: {text}" for label, text in details.items() if text),
            *filter(None, [file.notes]),
        ),
        left_out=tuple(part for part, present in left_out.items() if present),
        **picks,
    )
    return [draft]


def _name(slug: str) -> str:
    return slug.replace("-", " ").replace("_", " ").title()


def _item(entry: InventoryEntry, custom: Figures) -> Item:
    figures = custom.model_copy(update=entry.mods.overrides.model_dump(exclude_unset=True))
    armor = ArmorFigures(
        reflex=figures.reflex,
        fortitude=figures.fortitude,
        max_dex=figures.max_dex,
        category=figures.armor_type or "",
    )
    remarks = [
        entry.mods.overrides.name,
        figures.damage,
        figures.notes,
        *(u.name for u in entry.mods.upgrades),
    ]
    return Item(
        name=custom.name or _name(entry.item_id),
        quantity=entry.quantity,
        note="; ".join(filter(None, remarks)),
        armor=armor if armor != ArmorFigures() else None,
        equipped=entry.equipped,
    )
