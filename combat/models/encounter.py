"""An encounter and who is in it."""

import secrets

from django.db import models

from characters.models import Campaign, Character, PlayState
from characters.models.fields import NAME_LENGTH, flag, list_of, number, optional_number, text
from characters.models.play import MOST_ROUNDS

MOST_COMBATANTS = 200
MOST_INITIATIVE = 999
KEY_LENGTH = 16


def new_key() -> str:
    """Addresses use these, because gaps between ids would show players that something is hidden."""
    return secrets.token_hex(KEY_LENGTH // 2)


class Status(models.TextChoices):
    PREPARED = "prepared"
    RUNNING = "running"
    ENDED = "ended"


class Applying(models.TextChoices):
    UNOPPOSED = "unopposed", "At once, unless a hero could stop it"
    AT_ONCE = "at once", "Always at once"
    ON_TAP = "on tap", "Always wait for a tap"


class Encounter(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="encounters")
    name = models.CharField(max_length=NAME_LENGTH)
    notes = models.TextField(max_length=10_000, blank=True)
    status = text(10, Status.PREPARED.value, choices=Status)
    applying = text(10, Applying.UNOPPOSED.value, choices=Applying)

    # Combatants' keys, in the order of their turns.
    order = list_of()
    round = number(0, MOST_ROUNDS)
    turn = text(KEY_LENGTH)
    # The last turn that players know of. A hidden combatant's turn leaves both as they were.
    shown_round = number(0, MOST_ROUNDS)
    shown_turn = text(KEY_LENGTH)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["campaign"], condition=models.Q(status="running"), name="one_running_encounter"
            )
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return f"/campaigns/{self.campaign_id}/fight/" if self.running else f"/encounters/{self.pk}/"

    @property
    def running(self) -> bool:
        return self.status == Status.RUNNING

    @property
    def moment(self) -> str:
        """Names the turn in play, so that a press meant for it cannot act on a later one."""
        return f"{self.round}.{self.turn}"

    @property
    def shown_moment(self) -> str:
        return f"{self.shown_round}.{self.shown_turn}"


class Combatant(models.Model):
    """A player's character with its own play state, or a copy of an NPC with a play state of the copy's."""

    encounter = models.ForeignKey(Encounter, models.CASCADE, related_name="combatants")
    character = models.ForeignKey(Character, models.CASCADE, related_name="+")
    state = models.ForeignKey(PlayState, models.CASCADE, related_name="+")
    key = models.CharField(max_length=KEY_LENGTH, default=new_key, unique=True)
    name = models.CharField(max_length=NAME_LENGTH + 10)
    # Copies are numbered from their stem as players come to see them, so the numbers have no gaps.
    stem = text()
    copy = number(0, 100_000)
    # Those of one group share an initiative roll.
    group = text()
    hidden = flag()
    numbers_shown = flag()
    # Set by the GM, or by its first answer to a hit. Until then a wait would tell players that it has one.
    hits_wait = flag()

    initiative = optional_number(-MOST_INITIATIVE, MOST_INITIATIVE)
    tiebreak = number(-1_000_000, 1_000_000)
    roll_off = number(0, 1_000_000)
    surprised = flag()
    delaying = flag()
    readied = text()

    # The round in which its turn last began, and what it has done since.
    began = number(-1, MOST_ROUNDS, -1)
    done = flag()
    standard = flag()
    move = flag()
    swift = flag()
    blocks = number(0, 1000)
    opportunities = number(0, 1000)
    # Swift actions put towards Recover, and the round of the last one.
    recovering = number(0, 100)
    recovered_in = number(-1, MOST_ROUNDS, -1)
    force_point_in = number(-1, MOST_ROUNDS, -1)
    # A Destiny Point buys a turn only once in an encounter.
    seized_turn = flag()

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["encounter", "state"], name="once_in_an_encounter")]

    def __str__(self) -> str:
        return self.name
