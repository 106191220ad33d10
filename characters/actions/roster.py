"""Where a character plays and who plays it: moving, retiring, lending, deleting and restoring."""

from contextlib import suppress
from datetime import timedelta

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Q, QuerySet
from django.dispatch import Signal
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils import timezone

from characters.actions.homebrew import keeping_homebrew
from characters.actions.write import (
    Actor,
    CharacterWrite,
    Write,
    campaign_write,
    character_write,
    table_write,
)
from characters.models import Campaign, Character, Departure, Event, Member, Role
from characters.models.access import Access, campaign_seat, character_access, role_in
from characters.models.library.stack import Shelf
from characters.models.rows import lock
from characters.rules.refusal import Refusal

# Sent with `write` and `character` before it leaves its campaign, retires or is deleted, and before the
# event is logged. A receiver changes its own rows through the write.
leaving = Signal()

KEPT_FOR = timedelta(days=30)
LENT_FOR = timedelta(hours=12)


def require_owner(access: Access) -> None:
    if not access.is_owner:
        raise PermissionDenied(f"Only {access.character}’s own player can do that.")


def require_owner_or_gm(access: Access) -> None:
    """A borrower plays a character, and decides nothing more about it."""
    if not (access.is_owner or access.is_gm):
        raise PermissionDenied(f"Only {access.character}’s own player or a GM can do that.")


def depart(write: Write, character: Character) -> None:
    """Takes it out of the write's campaign, with a copy of the homebrew it uses. The caller logs."""
    write.undoable = False
    leaving.send(Character, write=write, character=character)
    with keeping_homebrew([character]):
        write.update(character, campaign_id=None, borrower_id=None)


def arrive(write: Write, character: Character) -> None:
    """Brings one that has no campaign into the write's. The caller logs."""
    assert write.campaign
    write.undoable = False
    Departure.objects.filter(character=character).delete()
    with keeping_homebrew([character]):
        write.update(character, campaign_id=write.campaign.pk)


def _take_ruleset(write: Write, character: Character) -> None:
    """A table plays one game. A character whose classes that game lacks would be left with nothing."""
    campaign = write.campaign
    assert campaign
    shelf = Shelf([campaign.pk], [character.pk])
    old, new = shelf.library_of(character), shelf.library(campaign.ruleset, campaign, character.pk)
    for slug in (*character.levels.values_list("character_class", flat=True), character.species):
        if slug in old.entries and slug not in new.entries:
            reason = f"it plays {new.ruleset.name}, which has no {old.name(slug)}"
            raise Refusal(f"{character} cannot join {campaign}: {reason}.")
    write.update(character, ruleset=campaign.ruleset)


@transaction.atomic
def move_character(actor: Actor, character_id: int, campaign_id: int | None) -> None:
    """Its player moves it anywhere. A GM can only send it out of their campaign."""
    origin = character_access(actor.user_id, character_id, edit=True).character.campaign_id
    if campaign_id:
        campaign_seat(actor.user_id, campaign_id)
    # Always in this order, or two moves in opposite directions could deadlock.
    for key in sorted(filter(None, (origin, campaign_id))):
        lock(Campaign, key)
    with character_write(actor, character_id) as write:
        character = write.character
        require_owner_or_gm(write.access)
        if character.npc or (campaign_id and not write.access.is_owner):
            raise PermissionDenied("Only a player’s own character can be moved to a campaign.")
        if character.campaign_id == campaign_id:
            raise Refusal(f"{character} is already there.")
        if character.campaign_id:
            depart(write, character)
            write.log("roster", f"{character} leaves the party")
    if campaign_id:
        with campaign_write(actor, campaign_id) as arrival:
            _take_ruleset(arrival, character)
            arrive(arrival, character)
            # What another GM allowed, or the player alone at home, is flagged until this table's GM agrees.
            for waiver in () if arrival.is_gm else character.waivers.all():
                arrival.delete(waiver)
            arrival.log("roster", f"{character} joins the party", character=character)


def retire_character(actor: Actor, character_id: int, retired: bool) -> Event:
    """A retired character keeps its sheet and its campaign, and is left out of the party."""
    with character_write(actor, character_id) as write:
        character = write.character
        require_owner_or_gm(write.access)
        if character.retired == retired:
            raise Refusal(f"{character} is already {'retired' if retired else 'in play'}.")
        if retired:
            leaving.send(Character, write=write, character=character)
        write.update(character, retired=retired, borrower_id=None)
        return write.log("roster", f"{character} {'retires' if retired else 'returns to play'}")


def _other_member(write: CharacterWrite, user_id: int | None) -> Member:
    member = Member.objects.filter(campaign=write.campaign, user=user_id).first()
    if member is None or write.character.npc or user_id == write.character.owner_id:
        raise Refusal("A player’s character can go only to another member of its campaign.")
    return member


def lend_character(actor: Actor, character_id: int, borrower_id: int | None) -> Event:
    """With no borrower, the loan ends. A borrower can end it, but not pass it on."""
    with character_write(actor, character_id) as write:
        character, write.undoable = write.character, False
        if borrower_id is None:
            if character.borrower_id is None:
                raise Refusal(f"{character} is not on loan.")
            write.update(character, borrower_id=None)
            return write.log("roster", f"{character} is back with {character.owner}")
        require_owner_or_gm(write.access)
        member = _other_member(write, borrower_id)
        write.update(character, borrower_id=borrower_id)
        return write.log("loan", f"{character} is lent to {member.user}")


def hand_on_character(actor: Actor, character_id: int, heir_id: int | None) -> Event:
    """Its player gives it to another member for good, as a GM does with ready-made heroes."""
    with character_write(actor, character_id) as write:
        character, write.undoable = write.character, False
        require_owner(write.access)
        heir = _other_member(write, heir_id)
        write.update(character, owner_id=heir.user_id, borrower_id=None)
        return write.log("roster", f"{character} now belongs to {heir.user}")


def end_old_loans() -> None:
    recent = Event.objects.filter(kind="loan", at__gt=timezone.now() - LENT_FOR)
    for character in Character.objects.exclude(borrower=None):
        # The owner may have moved or deleted it meanwhile, which ends the loan too.
        with suppress(Refusal, Http404), character_write(Actor(character.owner_id), character.pk):
            if not recent.filter(character=character).exists():
                lend_character(Actor(character.owner_id), character.pk, None)


def delete_character(actor: Actor, character_id: int) -> Character:
    """It can be restored for `KEPT_FOR`. A GM deletes NPCs, but never a player's character."""
    with character_write(actor, character_id) as write:
        character, write.undoable = write.character, False
        if character.npc:
            leaving.send(Character, write=write, character=character)
        else:
            require_owner(write.access)
        if write.campaign and not character.npc:
            depart(write, character)
            Departure.objects.update_or_create(character=character, defaults={"campaign": write.campaign})
        write.update(character, deleted_at=timezone.now())
        write.log("roster", f"{character} is deleted")
    return character


def deleted_characters(user_id: int) -> QuerySet[Character]:
    """Those that the user can restore: their own, and the NPCs of campaigns that they run."""
    run = Member.objects.filter(user_id=user_id, role=Role.GM, campaign__deleted_at=None).values("campaign")
    mine = Q(owner_id=user_id, campaign=None) | Q(campaign__in=run)
    return Character.objects.filter(mine, deleted_at__gt=timezone.now() - KEPT_FOR)


def restore_character(actor: Actor, character_id: int) -> Character:
    """It goes back to its campaign, if its player is still there."""
    restorable = deleted_characters(actor.user_id)
    campaign = get_object_or_404(restorable, pk=character_id).campaign
    if departure := Departure.objects.filter(character_id=character_id).first():
        campaign = departure.campaign if role_in(actor.user_id, departure.campaign) else None
    with table_write(actor, campaign.pk if campaign else None) as write:
        character = get_object_or_404(restorable, pk=character_id)
        write.undoable, write.secret = False, character.npc
        write.update(character, deleted_at=None)
        if campaign and not character.npc:
            arrive(write, character)
        write.log("roster", f"{character} is restored", character=character)
    return character
