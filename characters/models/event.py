"""The append-only log of rolls and changes."""

import uuid

from django.conf import settings
from django.db import models
from django.db.models import Q, QuerySet
from django.utils import timezone

from characters.models.access import Access
from characters.models.campaign import Campaign
from characters.models.character import Character

# In an event's `data`: a player may not undo it, though it was theirs.
GM_UNDOES = "gm_undoes"


class Event(models.Model):
    # Addresses use this, because gaps between ids would show players that secret events exist.
    key = models.UUIDField(default=uuid.uuid4, unique=True)
    campaign = models.ForeignKey(Campaign, models.SET_NULL, null=True, related_name="events", db_index=False)
    character = models.ForeignKey(
        Character, models.SET_NULL, null=True, related_name="events", db_index=False
    )
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="events")
    at = models.DateTimeField(default=timezone.now)
    kind = models.CharField(max_length=30)
    # The public part, and what GMs see in its place. Players get nothing at all of a secret event.
    text = models.TextField(blank=True)
    data = models.JSONField(default=dict)
    gm_text = models.TextField(blank=True)
    gm_data = models.JSONField(default=dict)
    secret = models.BooleanField(default=False)
    # Each row written, with its fields before and after. It is for undo, and is never shown to players.
    changes = models.JSONField(default=list)
    undoes = models.OneToOneField("self", models.CASCADE, null=True, related_name="undone_by")
    # The fingerprint of the request, so that a repeat of it does nothing.
    once = models.CharField(max_length=64, null=True, unique=True)  # noqa: DJ001 (blanks would collide)

    class Meta:
        ordering = ["-pk"]
        indexes = [models.Index(fields=["campaign", "id"]), models.Index(fields=["character", "id"])]

    def __str__(self) -> str:
        return self.text


def campaign_events(campaign: Campaign, is_gm: bool) -> QuerySet[Event]:
    events = Event.objects.filter(campaign=campaign)
    return events if is_gm else events.filter(secret=False)


def character_events(access: Access) -> QuerySet[Event]:
    """Its history. What happened at an earlier table is for the owner alone, less that table's secrets."""
    character = access.character
    here = Q(campaign=character.campaign_id) & (Q() if access.is_gm else Q(secret=False))
    elsewhere = Q(secret=False) if access.is_owner else Q(secret=False, campaign=None)
    return Event.objects.filter(here | elsewhere, character=character)
