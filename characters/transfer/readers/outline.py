"""The outline format: one JSON object a line, with a character's names and final scores."""

from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, Field

from characters.transfer.draft import (
    MAX_LEVELS,
    ArmorFigures,
    Draft,
    Entries,
    Item,
    Level,
    Score,
    Skill,
    Written,
)

Listed = Annotated[Entries, BeforeValidator(lambda value: value or ())]


class Scores(BaseModel):
    str: Score
    dex: Score
    con: Score | None = None
    int: Score
    wis: Score
    cha: Score


class Armor(ArmorFigures):
    name: Written | None = None


class Outline(BaseModel):
    name: Written | None = None
    species: Written | None = None
    size: Written | None = None
    droid: bool | None = None
    classes: Annotated[
        list[tuple[Written, Annotated[int, Field(ge=1, le=MAX_LEVELS)]]],
        Field(min_length=1, max_length=MAX_LEVELS),
    ]
    abilities: Scores
    feats: Listed = ()
    talents: Listed = ()
    armor: Armor | None = None
    trained_skills: Listed = ()


def is_outline(data: dict[str, Any]) -> bool:
    return "classes" in data or "abilities" in data


def read_outline(data: dict[str, Any]) -> list[Draft]:
    outline = Outline.model_validate(data)
    armor = outline.armor
    draft = Draft(
        name=outline.name or "",
        format="Outline",
        published=True,
        species=outline.species or "",
        size=outline.size or "",
        droid=bool(outline.droid) or outline.abilities.con is None,
        levels=tuple(Level(class_name=name) for name, count in outline.classes for _ in range(count)),
        scores=outline.abilities.model_dump(),
        feats=outline.feats,
        talents=outline.talents,
        skills=tuple(Skill(name=name) for name in outline.trained_skills),
        items=(Item(name=armor.name or "Armor", armor=armor, equipped=True),) if armor else (),
    )
    return [draft]
