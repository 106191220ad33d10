"""What happened to a character in play, kept apart from its build."""

from django.db import models
from django.utils.crypto import salted_hmac

from characters.models.campaign import Campaign
from characters.models.character import Character
from characters.models.fields import flag, labelled, number, optional_number, reference, text
from characters.models.library.entry import TARGET_CHOICES
from characters.rules.choices import Active
from characters.rules.tables import HELPLESS_STEP
from characters.rules.vocabulary import BONUS_TYPES, DURATIONS

MOST_HIT_POINTS = 1_000_000
MOST_ROUNDS = 100_000


class PlayState(models.Model):
    """Every character has its `own`. An NPC gets one more for each copy put into a fight."""

    character = models.ForeignKey(Character, models.CASCADE, related_name="states")
    own = flag(True)
    damage = number(0, MOST_HIT_POINTS)
    bonus_hit_points = number(0, MOST_HIT_POINTS)
    condition = number(0, HELPLESS_STEP)
    persistent = flag()
    dead = flag()
    shield_lost = number(0, 100_000)
    force_points_spent = number(-1000, 1000)
    destiny_points_spent = number(-1000, 1000)
    dark_side = number(0, 100)
    second_winds_spent = number(0, 100)
    winded = flag()
    # First aid helps a patient once between one night's rest and the next.
    had_first_aid = flag()
    # The campaign whose running encounter it is in. Leaving the campaign thus leaves the fight too.
    fighting_in = models.ForeignKey(Campaign, models.SET_NULL, null=True, blank=True, related_name="+")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["character"], condition=models.Q(own=True), name="one_own_state")
        ]

    def __str__(self) -> str:
        return str(self.character)

    @property
    def in_encounter(self) -> bool:
        return self.fighting_in_id is not None and self.fighting_in_id == self.character.campaign_id


class Use(models.Model):
    """Uses spent of a feature or a Force power."""

    state = models.ForeignKey(PlayState, models.CASCADE, related_name="uses")
    feature = reference()
    spent = number(0, 1000)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["state", "feature"], name="one_use_count")]

    def __str__(self) -> str:
        return f"uses of {self.feature}"


class Cooldown(models.Model):
    state = models.ForeignKey(PlayState, models.CASCADE, related_name="cooldowns")
    talent = reference()
    rounds_left = number(0, 1000)
    # The encounter's round in which it last counted down, so that no round counts twice.
    counted = number(-1, MOST_ROUNDS, -1)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["state", "talent"], name="one_cooldown")]

    def __str__(self) -> str:
        return f"the cooldown of {self.talent}"


class ActiveEffect(models.Model):
    state = models.ForeignKey(PlayState, models.CASCADE, related_name="actives")
    entry = reference()
    amount = number(-1000, 1000, 1)
    label = text()
    target = text(30, choices=TARGET_CHOICES)
    subject = reference()
    type = text(20, choices=labelled(BONUS_TYPES))
    lasts = text(10, "held", choices=DURATIONS)
    rounds_left = optional_number(0, 1000)
    # Whose turns count `rounds_left` down, if not the bearer's own: as they start or, with `at_end`, end.
    clock = models.ForeignKey(PlayState, models.SET_NULL, null=True, blank=True, related_name="timed")
    at_end = flag()
    # It began too late for the clock's coming tick to count.
    fresh = flag()

    def __str__(self) -> str:
        return self.label or self.entry


def effect_key(active: Active) -> str:
    """Pages use these, because gaps between ids would show players that someone hidden is under an effect."""
    return salted_hmac("effect", str(active.id)).hexdigest()[:16]
