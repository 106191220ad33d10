"""What the party owns together. Its credits are a column of the campaign."""

from django.db import models

from characters.models.campaign import Campaign
from characters.models.character import PossessionFields


class StashItem(PossessionFields):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="stash")
