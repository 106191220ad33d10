"""Datapad's own JSON for one character: its choices, its story and the homebrew that it uses."""

import base64
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import Base64Bytes, BaseModel, BeforeValidator, ConfigDict, Field, field_validator

from characters.packs.files import entry_tables, read_entries
from characters.rules.choices import Choices, HouseRules
from characters.rules.entries import Entry
from characters.rules.refusal import Refusal
from characters.rules.tables import ABILITIES
from characters.transfer.draft import MAX_LEVELS

VERSION = 1
MOST_HOMEBREW = 2000
# Row ids belong to one database, and house rules to a campaign.
LEFT_OUT = {"id", "house"}
COUNTED = ("spent", "cooldowns")


def require_version(data: dict[str, Any]) -> None:
    version = data.get("version")
    if isinstance(version, int) and version > VERSION:
        raise Refusal(f"This file has version {version}, which needs a newer Datapad.")


def _plain(value: Any) -> Any:
    """Named tuples as objects, without the fields that hold their defaults."""
    if hasattr(value, "_fields"):
        defaults = value._field_defaults
        return {
            name: _plain(field)
            for name, field in value._asdict().items()
            if name not in LEFT_OUT and (name not in defaults or field != defaults[name])
        }
    if isinstance(value, frozenset):
        return sorted(value)
    return [_plain(each) for each in value] if isinstance(value, tuple) else value


def choices_json(choices: Choices) -> dict[str, Any]:
    data: dict[str, Any] = _plain(choices)
    data.setdefault("build", {})["scores"] = dict(zip(ABILITIES, choices.build.scores, strict=True))
    for name in COUNTED:
        if name in data.get("play", ()):
            data["play"][name] = dict(data["play"][name])
    return data


def _as_tuples(data: Any) -> Any:
    """Undo what `choices_json` does for readability. Anything of the wrong shape is left for validation."""
    if not isinstance(data, dict):
        return data
    data = dict(data)
    if isinstance(build := data.get("build"), dict) and isinstance(scores := build.get("scores"), dict):
        data["build"] = build | {"scores": [scores.get(ability, 10) for ability in ABILITIES]}
    if isinstance(play := data.get("play"), dict):
        data["play"] = play | {
            name: list(play[name].items()) for name in COUNTED if isinstance(play.get(name), dict)
        }
    return data


def _numbered(rows: tuple[Any, ...]) -> tuple[Any, ...]:
    return tuple(row._replace(id=number) for number, row in enumerate(rows, 1))


class _Document(BaseModel):
    model_config = ConfigDict(extra="forbid")

    datapad: Literal["character"]
    version: Annotated[int, Field(ge=1, le=VERSION)]
    ruleset: str
    character: Annotated[Choices, BeforeValidator(_as_tuples)]
    experience: int = 0
    credits: int = 0
    score_method: str = "typed"
    suggestion: str = ""
    notes: str = ""
    displaced_notes: str = ""
    portrait: Base64Bytes = Field(default=b"")
    homebrew: dict[str, Any] = {}

    @field_validator("character")
    @classmethod
    def _whole(cls, choices: Choices) -> Choices:
        build, play = choices.build, choices.play
        if len(build.scores) != len(ABILITIES) or len(build.levels) > MAX_LEVELS:
            raise ValueError(f"a character has six scores and at most {MAX_LEVELS} levels")
        if any(not 0 <= pick.level <= len(build.levels) for pick in build.picks):
            raise ValueError("a pick belongs to a level that the character does not have")
        for keys in (
            [each[:2] for each in choices.purchases],
            *([k for k, _ in getattr(play, n)] for n in COUNTED),
        ):
            if len(set(keys)) < len(keys):
                raise ValueError("a purchase, spent use or cooldown is listed twice")
        return choices._replace(
            build=build._replace(house=HouseRules()),
            possessions=_numbered(choices.possessions),
            fixed_attacks=_numbered(choices.fixed_attacks),
        )


# The character's own columns that no rule reads.
COLUMNS = ("experience", "credits", "score_method", "suggestion")


class CharacterFile(NamedTuple):
    choices: Choices
    ruleset: str
    columns: dict[str, Any]
    notes: str = ""
    # The other version of the notes, after two people edited them at once.
    displaced_notes: str = ""
    portrait: bytes = b""
    homebrew: tuple[Entry, ...] = ()

    def as_json(self) -> dict[str, Any]:
        extras = {
            "notes": self.notes,
            "displaced_notes": self.displaced_notes,
            "homebrew": entry_tables(self.homebrew),
            "portrait": base64.b64encode(self.portrait).decode(),
        }
        return {
            "datapad": "character",
            "version": VERSION,
            "ruleset": self.ruleset,
            **self.columns,
            "character": choices_json(self.choices),
            **{name: value for name, value in extras.items() if value},
        }


def is_datapad(data: dict[str, Any]) -> bool:
    return "datapad" in data


def read_character_file(data: dict[str, Any]) -> list[CharacterFile]:
    if data["datapad"] == "campaign":
        raise Refusal("This file is a whole campaign. Use “Import a campaign” for it.")
    require_version(data)
    document = _Document.model_validate(data)
    if sum(len(rows) for rows in document.homebrew.values() if isinstance(rows, list)) > MOST_HOMEBREW:
        raise Refusal(f"A character can bring at most {MOST_HOMEBREW:,} homebrew entries.")
    columns = {name: getattr(document, name) for name in COLUMNS}
    homebrew = read_entries(document.homebrew)
    return [
        CharacterFile(
            document.character,
            document.ruleset,
            columns,
            document.notes,
            document.displaced_notes,
            document.portrait,
            homebrew,
        )
    ]
