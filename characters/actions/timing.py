"""How time passes for a play state. These change rows and leave the logging to their caller."""

from collections.abc import Collection

from django.db.models import Q, QuerySet

from characters.actions.write import Write
from characters.models import ActiveEffect, Cooldown, Use
from characters.rules.sheet import Sheet


def _counted_by(state_id: int, at_end: bool) -> Q:
    clocked = Q(clock=state_id) | Q(clock=None, state=state_id)
    return clocked & Q(at_end=at_end, rounds_left__isnull=False)


def ticking_at_start(state_id: int) -> QuerySet[ActiveEffect]:
    """The effects that the start of its turn would end or count down."""
    ending = Q(state=state_id, lasts="round", rounds_left=None)
    return ActiveEffect.objects.filter(ending | _counted_by(state_id, at_end=False))


def _count_effects(write: Write, state_id: int, at_end: bool) -> None:
    for effect in ActiveEffect.objects.filter(_counted_by(state_id, at_end)):
        assert effect.rounds_left is not None
        if effect.fresh:
            write.update(effect, fresh=False)
        elif effect.rounds_left > 1:
            write.update(effect, rounds_left=effect.rounds_left - 1)
        else:
            write.delete(effect)


def end_effects(write: Write, state_id: int, lasting: str) -> None:
    """End the untimed effects of one of `vocabulary.DURATIONS`."""
    for effect in ActiveEffect.objects.filter(state=state_id, lasts=lasting, rounds_left=None):
        write.delete(effect)


def start_turn(write: Write, state_id: int, sheet: Sheet) -> None:
    end_effects(write, state_id, "round")
    _count_effects(write, state_id, at_end=False)
    if back := [slug for slug, line in sheet.uses.items() if line.spent and line.feature.resets == "round"]:
        for use in Use.objects.filter(state=state_id, feature__in=back):
            write.delete(use)


def end_turn(write: Write, state_id: int) -> None:
    _count_effects(write, state_id, at_end=True)


def count_round(write: Write, state_ids: Collection[int], round_number: int | None = None) -> None:
    """Bring cooldowns a round nearer. A numbered round counts once, however often it is announced."""
    for cooldown in Cooldown.objects.filter(state__in=state_ids):
        if round_number is not None and cooldown.counted >= round_number:
            continue
        if cooldown.rounds_left > 1:
            counted = cooldown.counted if round_number is None else round_number
            write.update(cooldown, rounds_left=cooldown.rounds_left - 1, counted=counted)
        else:
            write.delete(cooldown)
