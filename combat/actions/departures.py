"""Leaving an encounter: by the GM's hand, or because the character has left the campaign."""

from collections.abc import Collection
from typing import Any

from django.dispatch import receiver

from characters.actions.roster import leaving
from characters.actions.state import refresh
from characters.actions.undo_limits import Reversal, obstacle
from characters.actions.write import Actor, Write
from characters.models import Character, PlayState
from combat.actions.fight import Fight
from combat.actions.frames import encounter_write
from combat.actions.wounds import log_for
from combat.models import Combatant, Encounter
from combat.models.encounter import Status
from combat.models.fighters import Fighter, chosen_fighters, fighters_of, rating_of


def release(write: Write, fighter: Fighter) -> None:
    """A hero keeps its wounds, and loses whatever lasts only as long as the fight."""
    write.update(fighter.state, fighting_in_id=None)
    refresh(write, fighter.state, fighter.sheet)


def _leave_order(fight: Fight, keys: Collection[str]) -> None:
    write, encounter = fight.write, fight.encounter
    gone = [seat for key, seat in fight.seats.items() if key in keys]
    # One that nobody touched was added by mistake, or never fought.
    fought = [f for f in fight.fighters.values() if f.key in keys and f.character.npc and f.is_hurt]
    heroes = [fighter for fighter in fight.fighters.values() if not fighter.character.npc]
    write.update(encounter, earned=encounter.earned + rating_of(fought, heroes).experience)
    for seat in gone:
        fight.hand_on_clock(seat.key, keys)
    if {encounter.turn, encounter.shown_turn} & set(keys) and len(gone) < len(fight.seats):
        fight.end_turn_of([seat.key for seat in gone], leaving=True)
        fight.log_turn()
    write.update(encounter, order=[key for key in encounter.order if key not in keys])
    for seat in gone:
        if not seat.character.npc:
            release(write, fight.fighters[seat.key])


def _unseat(write: Write, encounter: Encounter, keys: Collection[str]) -> None:
    if encounter.running:
        _leave_order(Fight(write, encounter), keys)
    for seat in Combatant.objects.filter(key__in=keys).select_related("state"):
        write.delete(seat if seat.state.own else seat.state)


def unseat_deleted(write: Write, encounter: Encounter) -> None:
    """Before it starts, or one restored in the middle would have no place in the order."""
    gone = encounter.combatants.filter(character__deleted_at__isnull=False)
    _unseat(write, encounter, set(gone.values_list("key", flat=True)))


def _log_leaving(write: Write, encounter: Encounter, fighters: list[Fighter]) -> str:
    place = "the fight" if encounter.running else encounter.name
    sentences = [f"{fighter.name} leaves {place}." for fighter in fighters]
    return log_for(write, "encounter", list(zip(fighters, sentences, sentences, strict=True)))


def remove(actor: Actor, encounter_id: int, keys: Collection[str]) -> str:
    with encounter_write(actor, encounter_id) as (write, encounter):
        fighters = chosen_fighters(encounter, keys)
        _unseat(write, encounter, {fighter.key for fighter in fighters})
        return _log_leaving(write, encounter, fighters)


@obstacle.register
def _back_without_a_turn(row: Combatant, reversal: Reversal) -> str:
    if not (reversal.whole and reversal.restored):
        return ""
    encounter = Encounter.objects.get(pk=row.encounter_id)
    return "the fight has started since" * (encounter.running and row.key not in encounter.order)


@obstacle.register
def _back_in_a_fight(row: PlayState, reversal: Reversal) -> str:
    """Only the end of a running encounter releases a hero, who could otherwise never rest again."""
    if row.fighting_in_id is None or "fighting_in_id" not in reversal.restored:
        return ""
    seated = Combatant.objects.filter(state=row, encounter__status=Status.RUNNING).exists()
    return "that fight is over" if not seated else f"{row} has retired since" * row.character.retired


@receiver(leaving)
def _drop_from_fights(write: Write, character: Character, **_: Any) -> None:
    seats = Combatant.objects.filter(character=character, encounter__campaign=character.campaign_id)
    # An NPC keeps its places in prepared encounters, unseen while it is deleted, for when it is restored.
    for encounter in Encounter.objects.filter(pk__in=seats.values("encounter"), status=Status.RUNNING):
        fighters = [fighter for fighter in fighters_of(encounter) if fighter.character == character]
        _unseat(write, encounter, {fighter.key for fighter in fighters})
        if character.npc:
            # What becomes of the NPC is a secret, but players see its copies go.
            was_secret, write.secret = write.secret, False
            _log_leaving(write, encounter, fighters)
            write.secret = was_secret
