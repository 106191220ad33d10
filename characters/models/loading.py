"""Loads characters' choices in a fixed number of queries, however many there are."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from django.db.models import Model

from characters.models import character as models
from characters.models.character import Character
from characters.models.library.stack import Shelf
from characters.models.play import ActiveEffect, Cooldown, PlayState, Use
from characters.models.rows import rows
from characters.rules import choices
from characters.rules.choices import Active, Build, Choices, HouseRules, Play
from characters.rules.sheet import Sheet, sheet

PLAY_COLUMNS = tuple(name for name in Play._fields if name not in ("spent", "cooldowns", "actives"))
# The fields of `Choices` that are whole rows, with their models and tuples.
ROW_FIELDS: dict[str, tuple[type[Model], Any]] = {
    "purchases": (models.Purchase, choices.Purchase),
    "possessions": (models.Possession, choices.Possession),
    "adjustments": (models.Adjustment, choices.Adjustment),
    "fixed_attacks": (models.FixedAttack, choices.FixedAttack),
}


def _grouped(
    model: type[Model], parent: str, keys: Collection[int], columns: Sequence[str]
) -> dict[int, list[Any]]:
    groups = defaultdict(list)
    for row in rows(model, (parent, *columns), **{parent: keys}):
        groups[row[0]].append(row[1:])
    return groups


def _builds(characters: Collection[Character]) -> dict[int, Choices]:
    keys = [character.pk for character in characters]
    levels = _grouped(models.Level, "character_id", keys, ("id", *choices.Level._fields))
    picks = _grouped(models.Pick, "character_id", keys, ("level_id", *choices.Pick._fields[1:]))
    waivers = _grouped(models.Waiver, "character_id", keys, ("entry",))
    others = {
        name: _grouped(model, "character_id", keys, row._fields) for name, (model, row) in ROW_FIELDS.items()
    }
    loaded = {}
    for character in characters:
        key = character.pk
        numbers = {level[0]: number for number, level in enumerate(levels[key], 1)}
        build = Build(
            species=character.species,
            size=character.size,
            age=character.age,
            scores=character.scores,
            final_scores=character.final_scores,
            listed_levels=character.listed_levels,
            levels=tuple(choices.Level(*level[1:]) for level in levels[key]),
            picks=tuple(choices.Pick(numbers.get(pick[0], 0), *pick[1:]) for pick in picks[key]),
            waivers=frozenset(waiver[0] for waiver in waivers[key]),
            house=character.campaign.house_rules if character.campaign else HouseRules(),
        )
        lists: dict[str, Any] = {
            name: tuple(map(row._make, others[name][key])) for name, (_, row) in ROW_FIELDS.items()
        }
        loaded[key] = Choices(
            character.name,
            character.npc,
            build,
            defense=character.defense,
            challenge=character.challenge,
            **lists,
        )
    return loaded


def _plays(wanted: Sequence[tuple[Character, int | None]]) -> list[Play]:
    found = rows(
        PlayState,
        ("id", "character_id", "own", *PLAY_COLUMNS),
        id={state for _, state in wanted if state},
        character_id={character.pk for character, state in wanted if not state},
    )
    own = {row[1]: row[0] for row in found if row[2]}
    keys = [state or own.get(character.pk, 0) for character, state in wanted]
    columns = {row[0]: dict(zip(PLAY_COLUMNS, row[3:], strict=True)) for row in found}
    uses = _grouped(Use, "state_id", keys, ("feature", "spent"))
    cooldowns = _grouped(Cooldown, "state_id", keys, ("talent", "rounds_left"))
    actives = _grouped(ActiveEffect, "state_id", keys, Active._fields)
    return [
        Play(
            **columns.get(key, {}),
            spent=tuple(uses[key]),
            cooldowns=tuple(cooldowns[key]),
            actives=tuple(map(Active._make, actives[key])),
        )
        for key in keys
    ]


def _choices(wanted: Sequence[tuple[Character, int | None]]) -> list[Choices]:
    builds = _builds({character.pk: character for character, _ in wanted}.values())
    plays = zip(wanted, _plays(wanted), strict=True)
    return [builds[character.pk]._replace(play=play) for (character, _), play in plays]


def choices_of(characters: Iterable[Character]) -> list[Choices]:
    return _choices([(character, None) for character in characters])


def sheets_in_play(wanted: Sequence[tuple[Character, int | None]]) -> list[Sheet]:
    """A sheet for each character and play state's id; None means its own. Load `campaign` with them."""
    characters = {character.pk: character for character, _ in wanted}
    shelf = Shelf({c.campaign_id for c in characters.values() if c.campaign_id}, list(characters))
    return [
        sheet(chosen, shelf.library_of(character))
        for (character, _), chosen in zip(wanted, _choices(wanted), strict=True)
    ]


def sheets_of(characters: Iterable[Character]) -> list[Sheet]:
    return sheets_in_play([(character, None) for character in characters])


def sheet_of(character: Character, state: int | None = None) -> Sheet:
    return sheets_in_play([(character, state)])[0]
