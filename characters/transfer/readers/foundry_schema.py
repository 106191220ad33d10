"""The parts of a Foundry VTT actor that an import reads, across the versions of the `swse` system.

Foundry stores what was typed, so a number may be a string, a dash or null, and a list may be an object keyed
"0", "1" and so on.
"""

import re
from typing import Annotated, Any, TypeVar

from pydantic import (
    AfterValidator,
    AliasChoices,
    AliasPath,
    BeforeValidator,
    Field,
)

from characters.transfer.readers.camel import Part

T = TypeVar("T")


def number(value: object) -> int | None:
    match = re.match(r"\s*([+-]?\d{1,9})(?![\dd])", str(value))
    return int(match[1]) if match else None


def _letters(text: str) -> str:
    return re.sub(r"\W", "", text).lower()


def _listed(value: object) -> object:
    values = list(value.values()) if isinstance(value, dict) else value
    return [each for each in values if each is not None] if isinstance(values, list) else values


Number = Annotated[int | None, BeforeValidator(number)]
# An item's type, as "forcepower".
Kind = Annotated[str, AfterValidator(_letters)]
Listed = Annotated[list[T], BeforeValidator(_listed)]


class Change(Part):
    key: str = ""
    value: Any = None


class Prerequisite(Part):
    type: str = ""
    requirement: str = ""
    low: Number = None
    high: Number = None
    children: Listed["Prerequisite"] = []


class Provided(Part):
    """An entry of a compendium unit, which names an item instead of holding it."""

    name: str = ""
    type: Kind = ""
    quantity: Number = None
    first_level: bool = False
    equip: str | bool = ""
    payload: str = ""
    payloads: Listed[str] = []
    answers: Listed[str] = []


class ItemSystem(Part):
    changes: Listed[Change] = []
    attributes: Listed[Change] = []
    levels_taken: Listed[Number] = []
    selected_choices: Listed[str] = []
    payload: str = ""
    prerequisite: Prerequisite = Prerequisite()
    quantity: Number = None
    subtype: str = ""
    equipped: str | bool = ""


class Effect(Part):
    name: str = Field(default="", validation_alias=AliasChoices("name", "label"))
    changes: Listed[Change] = []
    flagged_level: Number = Field(default=None, validation_alias=AliasPath("flags", "swse", "level"))

    @property
    def level(self) -> int | None:
        """The class level that it stands for. A player may have renamed it from "Level 3"."""
        return self.flagged_level or number("".join(self.name.split()[-1:]))


class ActorItem(Part):
    id: str = Field(default="", alias="_id")
    name: str
    type: Kind
    system: ItemSystem = Field(default=ItemSystem(), validation_alias=AliasChoices("system", "data"))
    effects: Listed[Effect] = []

    def values(self, name: str) -> list[Any]:
        return [change.value for change in self.system.changes + self.system.attributes if change.key == name]

    def figure(self, name: str) -> int | None:
        return next(map(number, self.values(name)), None)


class Ability(Part):
    base: Number = None
    manual: Number = None
    estimate: Number = None
    custom_bonus: Number = None


class Training(Part):
    trained: bool = False


class Health(Part):
    override: Number = None
    value: Any = None
    max: Any = None


class Defense(Part):
    expected: Number = None


class Defenses(Part):
    reflex: Defense = Field(default=Defense(), validation_alias=AliasChoices("reflex", "ref"))
    fortitude: Defense = Field(default=Defense(), validation_alias=AliasChoices("fortitude", "fort"))
    will: Defense = Defense()


class Equipped(Part):
    id: str = ""


def _quantity(value: object) -> int | None:
    return number(value.get("quantity", value.get("value")) if isinstance(value, dict) else value)


Tally = Annotated[int | None, BeforeValidator(_quantity)]


class ActorSystem(Part):
    attributes: dict[str, Any] = Field(default={}, validation_alias=AliasChoices("abilities", "attributes"))
    changes: Listed[Change] = []
    attribute_generation_type: str = ""
    level_attribute_bonus: dict[str, dict[str, Number] | None] = {}
    skills: dict[str, Training | None] = {}
    provided_items: Listed[Provided] = []
    equipped_ids: Listed[Equipped | str] = []
    health: Health = Health()
    defense: Defenses = Defenses()
    size_override: str = ""
    size: Any = ""
    age: Number = None
    cl: Tally = None
    credits: Number = None
    xp: Tally = Field(default=None, validation_alias=AliasChoices("xp", "experience"))
    dark_side_score: Tally = None
    force_points: Tally = None
    destiny_points: Tally = None
    description: str = ""
    biography: str = ""


class Actor(Part):
    name: str = ""
    type: str
    system: ActorSystem = Field(validation_alias=AliasChoices("system", "data"))
    items: Listed[ActorItem] = []
