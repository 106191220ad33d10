"""A campaign's notes: one text that the table shares, and one for its GMs."""

from django.db import models

from characters.models.campaign import Campaign
from characters.models.fields import flag
from characters.models.personal import VersionedText


class CampaignNotes(VersionedText):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="notes")
    secret = flag()

    class Meta:
        verbose_name_plural = "campaign notes"
        constraints = [models.UniqueConstraint(fields=["campaign", "secret"], name="one_text_of_each_kind")]

    def __str__(self) -> str:
        return "the GM’s notes" if self.secret else "the shared notes"
