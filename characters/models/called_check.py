"""A check that the GM has called for, and each character's answer."""

import uuid

from django.db import models

from characters.models.campaign import Campaign
from characters.models.character import Character
from characters.models.fields import flag, optional_number, text

MOST_TARGET = 1_000_000


class CalledCheck(models.Model):
    key = models.UUIDField(default=uuid.uuid4, unique=True)
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="called_checks")
    # A key of `Sheet.numbers`, such as "skill.pilot".
    subject = text(120)
    name = text(120)
    # What it is against, in words: for players, and for GMs.
    against = text(400)
    gm_against = text(400)
    target = optional_number(-MOST_TARGET, MOST_TARGET)
    # The opposing roll's modifier, which breaks a tie. Against a DC or a defense there is none.
    opposing_edge = optional_number(-MOST_TARGET, MOST_TARGET)
    outcome_shown = flag(True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"the call for {self.name}"


class Answer(models.Model):
    call = models.ForeignKey(CalledCheck, models.CASCADE, related_name="answers")
    character = models.ForeignKey(Character, models.CASCADE, related_name="+")
    # False for a skill that the character cannot roll at all.
    able = flag(True)
    total = optional_number(-MOST_TARGET, MOST_TARGET)
    passed = models.BooleanField(null=True, blank=True)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["call", "character"], name="one_answer")]

    def __str__(self) -> str:
        return f"{self.character}’s answer"
