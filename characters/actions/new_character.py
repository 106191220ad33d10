"""Stores a whole character from its choices: a new one, an import or a copy."""

from collections.abc import Iterable
from typing import Any

from django.db.models import Model

from characters.actions.write import Write, check_limits
from characters.models import ActiveEffect, Character, Cooldown, Level, Pick, PlayState, Use, Waiver
from characters.models.character import SCORE_COLUMNS
from characters.models.loading import BUILD_COLUMNS, CHOICES_COLUMNS, PLAY_COLUMNS, ROW_FIELDS
from characters.rules.choices import Choices
from characters.rules.refusal import Refusal

# Rows of any one kind on a character, such as picks or possessions.
MOST_ROWS = 1000


def _store(model: type[Model], rows: Iterable[dict[str, Any]], **parent: Model) -> list[Any]:
    made = [model(**parent, **{name: value for name, value in row.items() if name != "id"}) for row in rows]
    if len(made) > MOST_ROWS:
        raise Refusal(f"A character can have at most {MOST_ROWS:,} {model._meta.verbose_name_plural}.")
    for row in made:
        check_limits(row)
    return model._default_manager.bulk_create(made)


def own_columns(choices: Choices) -> dict[str, Any]:
    """What of the choices goes into the character's own row."""
    return {
        **{name: getattr(choices, name) for name in CHOICES_COLUMNS},
        **{name: getattr(choices.build, name) for name in BUILD_COLUMNS},
        **dict(zip(SCORE_COLUMNS.values(), choices.build.scores, strict=True)),
    }


def store_character(write: Write, choices: Choices, **columns: Any) -> Character:
    """Add it to the write's campaign, owned by the actor. `columns` gives the ruleset, credits and the like.

    The caller logs the event. Undo does not remove a character; deleting it does.
    """
    if choices.npc and not write.is_gm:
        raise Refusal("Only a GM can add an NPC to a campaign.")
    build, play = choices.build, choices.play
    character = Character(
        campaign=write.campaign,
        **own_columns(choices),
        **{"owner_id": write.actor.user_id, **columns},
    )
    check_limits(character)
    character.save()
    levels = dict(
        enumerate(_store(Level, (level._asdict() for level in build.levels), character=character), 1)
    )
    _store(
        Pick,
        (pick._asdict() | {"level": levels.get(pick.level)} for pick in build.picks),
        character=character,
    )
    _store(Waiver, ({"entry": entry} for entry in sorted(build.waivers)), character=character)
    for name, (model, _) in ROW_FIELDS.items():
        _store(model, (row._asdict() for row in getattr(choices, name)), character=character)
    (state,) = _store(PlayState, [{name: getattr(play, name) for name in PLAY_COLUMNS}], character=character)
    _store(Use, ({"feature": slug, "spent": spent} for slug, spent in play.spent), state=state)
    _store(Cooldown, ({"talent": slug, "rounds_left": left} for slug, left in play.cooldowns), state=state)
    _store(ActiveEffect, (active._asdict() for active in play.actives), state=state)
    return character
