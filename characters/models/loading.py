"""Loads any number of characters' choices in one query, which sees a write whole or not at all."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import starmap
from threading import Lock
from typing import Any

from django.db.models import Model

from characters.models import character as models
from characters.models.character import Character
from characters.models.library.stack import Shelf
from characters.models.play import ActiveEffect, Cooldown, PlayState, Use
from characters.models.rows import Groups, Table, together
from characters.rules import choices
from characters.rules.choices import Active, Build, Choices, HouseRules, Play
from characters.rules.library import Library
from characters.rules.sheet import Sheet, sheet

# The character's columns that `Build` and `Choices` hold under the same names.
BUILD_COLUMNS = ("species", "size", "age", "final_scores", "listed_levels")
CHOICES_COLUMNS = ("name", "npc", "defense", "challenge")
PLAY_COLUMNS = tuple(name for name in Play._fields if name not in ("spent", "cooldowns", "actives"))
# The fields of `Choices` that are whole rows, with their models and tuples.
ROW_FIELDS: dict[str, tuple[type[Model], Any]] = {
    "purchases": (models.Purchase, choices.Purchase),
    "possessions": (models.Possession, choices.Possession),
    "adjustments": (models.Adjustment, choices.Adjustment),
    "fixed_attacks": (models.FixedAttack, choices.FixedAttack),
}
# After a change a table's pages all ask for the same sheets at once. In turn, only the first computes them.
_computing = Lock()
_OF_CHARACTERS = "character_id IN ({characters})"
_STATES = "id IN ({states}) OR (own AND character_id IN ({characters}))"
_OF_STATES = f"state_id IN (SELECT id FROM {PlayState._meta.db_table} WHERE {_STATES})"
_TABLES = {
    "levels": Table(models.Level, "character_id", ("id", *choices.Level._fields), _OF_CHARACTERS),
    "picks": Table(models.Pick, "character_id", ("level_id", *choices.Pick._fields[1:]), _OF_CHARACTERS),
    "waivers": Table(models.Waiver, "character_id", ("entry",), _OF_CHARACTERS),
    **{
        name: Table(model, "character_id", row._fields, _OF_CHARACTERS)
        for name, (model, row) in ROW_FIELDS.items()
    },
    "states": Table(PlayState, "character_id", ("id", "own", *PLAY_COLUMNS), _STATES),
    "spent": Table(Use, "state_id", ("feature", "spent"), _OF_STATES),
    "cooldowns": Table(Cooldown, "state_id", ("talent", "rounds_left"), _OF_STATES),
    "actives": Table(ActiveEffect, "state_id", Active._fields, _OF_STATES),
}


def _described(choices: Choices, character: Character) -> Choices:
    """With what the character's own row says."""
    build = choices.build._replace(
        **{name: getattr(character, name) for name in BUILD_COLUMNS},
        scores=character.scores,
        house=character.campaign.house_rules if character.campaign else HouseRules(),
    )
    return choices._replace(**{name: getattr(character, name) for name in CHOICES_COLUMNS}, build=build)


def _unplayed(character: Character, found: Mapping[str, Groups]) -> Choices:
    levels, picks, waivers = (found[name].get(character.pk, ()) for name in ("levels", "picks", "waivers"))
    numbers = {level[0]: number for number, level in enumerate(levels, 1)}
    build = Build(
        levels=tuple(choices.Level(*level[1:]) for level in levels),
        picks=tuple(choices.Pick(numbers.get(pick[0], 0), *pick[1:]) for pick in picks),
        waivers=frozenset(waiver[0] for waiver in waivers),
    )
    lists: dict[str, Any] = {
        name: tuple(map(row._make, found[name].get(character.pk, ())))
        for name, (_, row) in ROW_FIELDS.items()
    }
    return _described(Choices(build=build, **lists), character)


def _play(character: Character, state: int | None, found: Mapping[str, Groups]) -> Play:
    for key, own, *columns in found["states"].get(character.pk, ()):
        if key == state or (own and not state):
            return Play(
                **dict(zip(PLAY_COLUMNS, columns, strict=True)),
                spent=found["spent"].get(key, ()),
                cooldowns=found["cooldowns"].get(key, ()),
                actives=tuple(map(Active._make, found["actives"].get(key, ()))),
            )
    # The state was removed since it was asked for, as when an opponent leaves a fight.
    return Play()


def _choices(wanted: Sequence[tuple[Character, int | None]]) -> list[Choices]:
    if not wanted:
        return []
    characters = {character.pk: character for character, _ in wanted}
    states = [state for _, state in wanted if state]
    found = dict(
        zip(_TABLES, together(tuple(_TABLES.values()), characters=characters, states=states), strict=True)
    )
    unplayed = {key: _unplayed(character, found) for key, character in characters.items()}
    return [
        unplayed[character.pk]._replace(play=_play(character, state, found)) for character, state in wanted
    ]


def choices_of(characters: Iterable[Character]) -> list[Choices]:
    return _choices([(character, None) for character in characters])


def _inputs(wanted: Sequence[tuple[Character, int | None]]) -> list[tuple[Choices, Library]]:
    characters = {character.pk: character for character, _ in wanted}
    shelf = Shelf({c.campaign_id for c in characters.values() if c.campaign_id}, list(characters))
    libraries = [shelf.library_of(character) for character, _ in wanted]
    return list(zip(_choices(wanted), libraries, strict=True))


def inputs_of(characters: Iterable[Character]) -> list[tuple[Choices, Library]]:
    """What each one's sheet is computed from."""
    return _inputs([(character, None) for character in characters])


def sheets_in_play(wanted: Sequence[tuple[Character, int | None]]) -> list[Sheet]:
    """A sheet for each character and play state's id; None means its own. Load `campaign` with them."""
    inputs = _inputs(wanted)
    with _computing:
        return list(starmap(sheet, inputs))


def sheets_of(characters: Iterable[Character]) -> list[Sheet]:
    return sheets_in_play([(character, None) for character in characters])


def sheet_of(character: Character, state: int | None = None) -> Sheet:
    return sheets_in_play([(character, state)])[0]


def sheet_again(before: Sheet, character: Character, state: PlayState | None) -> Sheet:
    """Without a query, when nothing but the columns of these two rows can have changed."""
    play = before.play._replace(**{name: getattr(state, name) for name in PLAY_COLUMNS if state})
    return sheet(_described(before.choices, character)._replace(play=play), before.library)
