"""Who may see and change what. Every view and every action asks here."""

from typing import Any, NamedTuple

from django.core.exceptions import PermissionDenied
from django.http import Http404

from characters.models.campaign import Campaign, Member, Role
from characters.models.character import Character
from characters.models.rows import LARGEST_ID, instance, rows

RULES_EDITORS = "Rules editors"


class Seat(NamedTuple):
    campaign: Campaign
    is_gm: bool


class Access(NamedTuple):
    character: Character
    can_edit: bool
    is_owner: bool
    # The GM of its campaign. Outside a campaign, the owner is their own GM.
    is_gm: bool


def campaign_of_character(character_id: int) -> int | None:
    found = rows(Character, ("campaign_id",), id=[min(character_id, LARGEST_ID)])
    return found[0][0] if found else None


def role_in(user_id: int, campaign: Campaign | None) -> str | None:
    if campaign is None or campaign.deleted_at:
        return None
    members = rows(Member, ("user_id", "role"), campaign_id=[campaign.pk])
    return next((role for member, role in members if member == user_id), None)


def campaign_seat(user_id: int, campaign_id: int, gm: bool = False) -> Seat:
    """To anyone outside it, a campaign does not exist."""
    campaign = instance(Campaign, campaign_id)
    role = role_in(user_id, campaign)
    if campaign is None or role is None:
        raise Http404
    if gm and role != Role.GM:
        raise PermissionDenied("Only a GM can do that.")
    return Seat(campaign, role == Role.GM)


def access_to(user_id: int, character: Character, role: str | None) -> Access | None:
    """Owners and their GMs edit a player's character, and the party reads it. NPCs are the GMs' alone."""
    is_owner = character.owner_id == user_id
    is_gm = role == Role.GM if character.campaign_id else is_owner
    if character.deleted_at or not (is_gm or (not character.npc and (is_owner or role))):
        return None
    return Access(character, is_gm or is_owner or character.borrower_id == user_id, is_owner, is_gm)


def character_access(user_id: int, character_id: int, edit: bool = False) -> Access:
    """To anyone who may not read it, a character does not exist."""
    character = instance(Character, character_id)
    if character is None:
        raise Http404
    character.campaign = instance(Campaign, character.campaign_id)
    access = access_to(user_id, character, role_in(user_id, character.campaign))
    if access is None:
        raise Http404
    if edit and not access.can_edit:
        raise PermissionDenied(f"Only {character.name}’s player or GM can change that.")
    return access


def may_edit_rules(user: Any) -> bool:
    """Admins and rules editors change the site's packs. An admin page asks often, so the answer is kept."""
    if not hasattr(user, "edits_rules"):
        user.edits_rules = user.is_superuser or user.groups.filter(name=RULES_EDITORS).exists()
    return bool(user.is_active and user.edits_rules)


def require_rules_editor(user: Any) -> None:
    if not may_edit_rules(user):
        raise PermissionDenied("Only an admin or a rules editor can do that.")
