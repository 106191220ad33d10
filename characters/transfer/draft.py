"""A character as a file describes it, with every name as written. Each reader produces one of these."""

from typing import Annotated

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationError,
)

from characters.rules.tables import SIZES
from characters.transfer.brackets import one_line

MAX_LEVELS = 40
MAX_ENTRIES = 300
MAX_ENTRY_LENGTH = 500
MAX_NAME_LENGTH = 100

Written = Annotated[str, StringConstraints(strip_whitespace=True, max_length=MAX_ENTRY_LENGTH)]
Entries = Annotated[tuple[Written, ...], Field(max_length=MAX_ENTRIES)]
Score = Annotated[int, Field(ge=0, le=99)]
Bonus = Annotated[int, Field(ge=-99, le=999)]
Count = Annotated[int, Field(ge=0, le=9999)]
Amount = Annotated[int, Field(ge=0, le=100_000_000)]


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True)


class Level(Frozen):
    class_name: Written
    die: Annotated[int, Field(ge=1, le=100)] | None = None
    increases: Annotated[tuple[Written, ...], Field(max_length=6)] = ()


class ArmorFigures(Frozen):
    """What the file says a suit of armor gives. A figure that it leaves out is None."""

    reflex: Score | None = None
    fortitude: Score | None = None
    max_dex: Score | None = None
    category: Written = ""


class Item(Frozen):
    name: Written
    quantity: Count = 1
    note: str = ""
    armor: ArmorFigures | None = None
    # None where the format has no such mark: a stat block's armor is worn and its weapons are at hand.
    equipped: bool | None = None


class Attack(Frozen):
    name: Written
    ranged: bool
    bonus: Bonus
    damage: Written
    note: Written = ""


class Skill(Frozen):
    name: Written
    total: Bonus | None = None


def _all_but_con(scores: dict[str, int | None]) -> dict[str, int | None]:
    if blank := [ability for ability, score in scores.items() if score is None and ability != "con"]:
        raise ValueError(f"{blank[0].title()} is blank, which only Con can be; 10 gives no modifier")
    return scores


class Draft(Frozen):
    name: Annotated[str, AfterValidator(one_line), Field(max_length=MAX_NAME_LENGTH)] = ""
    format: str
    species: Written = ""
    droid: bool = False
    size: Written = ""
    age: Written = ""
    levels: Annotated[tuple[Level, ...], Field(max_length=MAX_LEVELS)] = ()
    scores: Annotated[dict[str, Score | None], AfterValidator(_all_but_con)] = {}
    # False when species, age and level increases are still to be added.
    scores_final: bool = True
    # A published block's scores count worn gear, and its possessions are all it owns rather than a load.
    published: bool = False
    # True for a format that leaves out the feats that a first class gives.
    starting_feats_implied: bool = False
    feats: Entries = ()
    talents: Entries = ()
    powers: Entries = ()
    techniques: Entries = ()
    secrets: Entries = ()
    traits: Entries = ()
    languages: Entries = ()
    skills: Annotated[tuple[Skill, ...], Field(max_length=MAX_ENTRIES)] = ()
    items: Annotated[tuple[Item, ...], Field(max_length=MAX_ENTRIES)] = ()
    attacks: Annotated[tuple[Attack, ...], Field(max_length=MAX_ENTRIES)] = ()
    # Keyed as the `sheet` command names its numbers, with speed, dr, sr and cl besides.
    printed: dict[str, Annotated[int, Field(ge=-99, le=9999)]] = {}
    force_points: Count | None = None
    force_points_spent: Count = 0
    destiny_points: Count | None = None
    dark_side: Count = 0
    credits: Amount = 0
    experience: Amount = 0
    damage: Count = 0
    condition: Annotated[int, Field(ge=0, le=5)] = 0
    # Lines that the sheet has no field for, and lines that made no sense. Both end up in the notes.
    notes: tuple[str, ...] = ()
    unread: tuple[str, ...] = ()
    # What the file holds that is not brought in. The review names each.
    left_out: tuple[str, ...] = ()


def size_named(text: str) -> str:
    """The size that `text` begins with ("Colossal (Frigate)", "small"), or nothing."""
    return next((size for size in SIZES if text.strip().lower().startswith(size)), "")


def complaint(error: ValidationError) -> str:
    """The first fault that pydantic found, as one line that names the field."""
    fault = error.errors(include_url=False)[0]
    place = ".".join(str(step) for step in fault["loc"])
    return f"{place}: {fault['msg']}" if place else fault["msg"]
