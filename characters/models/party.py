"""The players' characters in a campaign."""

from django.db.models import QuerySet

from characters.models.campaign import Campaign
from characters.models.character import Character


def player_characters(campaign: Campaign) -> QuerySet[Character]:
    """Retired ones included. Each comes with `campaign` loaded, as `sheets_of` wants."""
    return campaign.characters.filter(npc=False, deleted_at=None)


def party_of(campaign: Campaign) -> list[Character]:
    return list(player_characters(campaign).filter(retired=False))
