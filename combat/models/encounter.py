"""An encounter and who is in it."""

import secrets

from django.db import models

from characters.models import Campaign, Character, PlayState
from characters.models.fields import NAME_LENGTH, flag, list_of, number, optional_number, text
from characters.models.play import MOST_ROUNDS
from combat.rules.turns import Turn, precedes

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
    # The turn that is marked for players. While someone hidden acts, it is an earlier one or a later one.
    shown_round = number(0, MOST_ROUNDS)
    shown_turn = text(KEY_LENGTH)
    # What the start of the marked turn changed, if someone may yet turn out to act before it.
    opening = list_of(editable=False)
    # The heroes whose initiative was rolled for them, and who may type real dice until a turn ends.
    retypable = list_of(editable=False)
    # How often a GM has passed the turn. Until the next time, a hit that has landed can still be answered.
    passes = number(0, 10**9, editable=False)
    # The experience for opponents who were fought and then removed.
    earned = number(0, 10**9)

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
    def now(self) -> Turn:
        return Turn(self.round, self.turn)

    @property
    def shown(self) -> Turn:
        return Turn(self.shown_round, self.shown_turn)

    @property
    def moment(self) -> str:
        return self.now.moment

    @property
    def runs_ahead(self) -> bool:
        """Whether players have a turn marked that has not truly come."""
        return precedes(self.order, self.now, self.shown)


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

    # The round in which its turn last began, whether that turn is over, and what it has done since.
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

    @property
    def has_acted(self) -> bool:
        return self.standard or self.move or self.swift
