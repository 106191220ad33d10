"""The players' characters in a campaign."""

from collections.abc import Collection, Iterable

from django.db import models
from django.db.models import QuerySet
from django.utils.text import get_text_list

from characters.models.campaign import Campaign
from characters.models.character import Character
from characters.rules.refusal import Refusal


def player_characters(campaign: Campaign) -> QuerySet[Character]:
    """Retired ones included. Each comes with `campaign` loaded, as `sheets_of` wants."""
    return campaign.characters.filter(npc=False, deleted_at=None)


def party_of(campaign: Campaign) -> list[Character]:
    return list(player_characters(campaign).filter(retired=False))


def chosen_from_party(campaign: Campaign, keys: Collection[int]) -> list[Character]:
    chosen = [character for character in party_of(campaign) if character.pk in keys]
    if not chosen or len(chosen) != len(set(keys)):
        raise Refusal("The party has changed since that was chosen. Choose again.")
    return chosen


def names_of(characters: Iterable[Character]) -> str:
    return str(get_text_list([character.name for character in characters], "and"))


class Departure(models.Model):
    """Where a character played until it or the campaign was deleted, so that restoring puts it back."""

    character = models.OneToOneField(Character, models.CASCADE, related_name="+")
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return f"{self.character}’s place in {self.campaign}"
