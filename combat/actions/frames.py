"""The frames of a fight's writes: each takes the table's lock, then loads and checks who is asking."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.core.exceptions import PermissionDenied
from django.http import Http404

from characters.actions.write import Actor, Write, campaign_write, character_write
from characters.models.rows import LARGEST_ID, instance, rows
from combat.models import Combatant, Encounter
from combat.models.fighters import Fighter, acting_fighter, combatant_fighter


def campaign_of(encounter_id: int) -> int:
    found = rows(Encounter, ("campaign_id",), id=[min(encounter_id, LARGEST_ID)])
    if not found:
        raise Http404
    return int(found[0][0])


def campaign_of_combatant(key: str) -> int:
    found = rows(Combatant, ("encounter_id",), key=[key])
    return campaign_of(found[0][0] if found else 0)


@contextmanager
def encounter_write(actor: Actor, encounter_id: int) -> Iterator[tuple[Write, Encounter]]:
    """For GMs. To a player no encounter exists, and one that is not running is a secret."""
    with campaign_write(actor, campaign_of(encounter_id)) as write:
        encounter = instance(Encounter, encounter_id)
        if encounter is None or write.campaign is None or not write.is_gm:
            raise Http404
        encounter.campaign, write.secret = write.campaign, not encounter.running
        yield write, encounter


@contextmanager
def combatant_write(actor: Actor, key: str, gm: bool = False) -> Iterator[tuple[Write, Fighter, Combatant]]:
    """For GMs and, unless `gm`, whoever plays it. What a veiled opponent does is logged in secret."""
    with campaign_write(actor, campaign_of_combatant(key)) as write:
        assert write.campaign is not None
        fighter = combatant_fighter(write.campaign, key, write.is_gm).still_in_play()
        if not write.is_gm and (gm or not fighter.played_by(actor.user_id)):
            raise PermissionDenied("Only a GM can do that.")
        assert fighter.combatant is not None
        write.subject = fighter.subject
        write.secret = fighter.veiled or not fighter.combatant.encounter.running
        yield write, fighter, fighter.combatant


@contextmanager
def fighter_write(actor: Actor, character_id: int, copy: str = "") -> Iterator[tuple[Write, Fighter]]:
    """For whoever may edit the character. `copy` is the key of one of an NPC's copies."""
    with character_write(actor, character_id) as write:
        fighter = acting_fighter(write.character, copy)
        write.subject, write.secret = fighter.subject, fighter.hidden
        yield write, fighter
