"""What a campaign file holds. Rows refer to each other by their place in the file, counted from 1."""

from functools import cache
from typing import Annotated, Any, Literal, NamedTuple

from django.db import models
from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, StringConstraints, create_model

from characters.models import ActiveEffect, CampaignNotes, Cooldown, PlayState, StashItem, Use
from characters.rules.dice import MAX_ROLLED
from characters.transfer.character_file import VERSION
from combat.models import Combatant, Encounter

ENDING = ".datapad.jsonl.gz"
MOST_CHARACTERS = 2000
MOST_ROWS = 50_000
MOST_EVENTS = 500_000


class Table(NamedTuple):
    model: type[models.Model]
    # The links whose targets must be in the file for a row to belong there. The first finds the rows.
    parents: tuple[str, ...]


# Each comes after the tables that it refers to. Characters and homebrew have formats of their own.
TABLES = {
    "notes": Table(CampaignNotes, ("campaign",)),
    "stash": Table(StashItem, ("campaign",)),
    "states": Table(PlayState, ("character",)),
    "uses": Table(Use, ("state",)),
    "cooldowns": Table(Cooldown, ("state",)),
    "effects": Table(ActiveEffect, ("state",)),
    "encounters": Table(Encounter, ("campaign",)),
    "combatants": Table(Combatant, ("encounter", "character", "state")),
}

# PostgreSQL refuses a null character, in JSON too.
Text = Annotated[str, StringConstraints(max_length=100_000, pattern=r"^[^\x00]*$")]
Figure = Annotated[int, Field(ge=-(10**9), le=10**9)]
KINDS: dict[str, Any] = {
    "BooleanField": bool,
    "CharField": str,
    "FloatField": float,
    "ForeignKey": int,
    "IntegerField": int,
    "JSONField": Annotated[list[Annotated[Text, Field(max_length=100)]], Field(max_length=10_000)],
    "OneToOneField": int,
    "TextField": str,
}


@cache
def columns_of(model: type[models.Model]) -> list["models.Field[Any, Any]"]:
    return [field for field in model._meta.concrete_fields if field.editable and not field.primary_key]


@cache
def row_schema(model: type[models.Model]) -> type[BaseModel]:
    """The types of a row's columns. Their limits are the model's own, checked as the row is stored."""
    fields: dict[str, Any] = {}
    for field in columns_of(model):
        kind = KINDS[field.get_internal_type()]
        # Some columns share a name with an attribute of pydantic's.
        fields[f"column_{field.name}"] = (kind | None if field.null else kind, Field(None, alias=field.name))
    return create_model(model.__name__, __config__=ConfigDict(extra="forbid"), **fields)


def checked_row(model: type[models.Model], row: object) -> dict[str, Any]:
    return row_schema(model).model_validate(row).model_dump(by_alias=True, exclude_unset=True)


class Seat(BaseModel):
    player: str = ""
    retired: bool = False
    file: dict[str, Any]


class Head(BaseModel):
    model_config = ConfigDict(extra="forbid")

    datapad: Literal["campaign"]
    version: Annotated[int, Field(ge=1, le=VERSION)]
    campaign: dict[str, Any]
    homebrew: dict[str, Any] = {}
    characters: Annotated[list[Seat], Field(max_length=MOST_CHARACTERS)] = []
    tables: dict[str, Annotated[list[Any], Field(max_length=MOST_ROWS)]] = {}
    # How many lines of log follow, so that a file cut short is noticed.
    events: Annotated[int, Field(ge=0, le=MOST_EVENTS)] = 0


class Die(BaseModel):
    sides: Figure
    face: Figure
    counted: bool
    value: Figure


class RollPart(BaseModel):
    label: Text
    amount: Figure


class Roll(BaseModel):
    label: Text = ""
    total: Figure
    kind: Text
    formula: Text
    dice: Annotated[list[Die], Field(max_length=4 * MAX_ROLLED)]
    flat: Figure = 0
    parts: Annotated[list[RollPart], Field(max_length=200)]
    natural: Figure | None
    typed: bool


class LogLine(BaseModel):
    at: AwareDatetime
    user: str | None = None
    character: int | None = None
    kind: Annotated[Text, Field(max_length=30)]
    text: Text = ""
    rolls: list[Roll] | None = None
    gm_text: Text = ""
    gm_rolls: list[Roll] | None = None
    secret: bool = False
    undoes: int | None = None
