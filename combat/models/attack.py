"""An attack between the requests that resolve it."""

from functools import cache, cached_property
from typing import Any

from django.db import models
from pydantic import TypeAdapter

from characters.models import Campaign, Character
from characters.models.fields import flag, optional_number, text
from combat.models.encounter import KEY_LENGTH, Encounter, new_key
from combat.rules.exchange import Exchange


@cache
def _adapter() -> TypeAdapter[Exchange]:
    return TypeAdapter(Exchange)


def stored(exchange: Exchange) -> Any:
    return _adapter().dump_python(exchange, mode="json", exclude_defaults=True)


class PendingAttack(models.Model):
    """Its dice are stored once, with both sides' numbers as they stood when it was rolled."""

    key = models.CharField(max_length=KEY_LENGTH, default=new_key, unique=True)
    campaign = models.ForeignKey(Campaign, models.CASCADE, null=True, related_name="+", db_index=False)
    encounter = models.ForeignKey(Encounter, models.CASCADE, null=True, related_name="attacks")
    character = models.ForeignKey(Character, models.CASCADE, related_name="+")
    # The attacker's key as a fighter.
    attacker = models.CharField(max_length=KEY_LENGTH + 10)
    # The turn in which it was rolled. A Force Point can be added until that turn or the next attack.
    moment = text(KEY_LENGTH + 10)
    # Someone still has a step to take.
    open = flag()
    secret = flag()
    record = models.JSONField()
    # By target: what applying it wrote, for a GM to take back in order to answer it or an earlier hit.
    provisional = models.JSONField(null=True, blank=True)
    # The encounter's `passes` when it landed on someone for whom a GM could have stopped it.
    answerable_in = optional_number(0, 10**9)

    class Meta:
        ordering = ["pk"]
        indexes = [models.Index(fields=["campaign", "open"])]

    def __str__(self) -> str:
        return f"{self.exchange.attacker.name}’s attack"

    def get_absolute_url(self) -> str:
        return f"/attacks/{self.key}/"

    @property
    def is_current(self) -> bool:
        """Whether the turn in which it was rolled is still in play."""
        encounter = self.encounter
        if encounter is None:
            return True
        now = encounter.now if self.exchange.attacker.hidden else encounter.shown
        return encounter.running and self.moment == now.moment

    @property
    def is_answerable(self) -> bool:
        """A player who ends their turn straight after a hit does not take the answer from the GM."""
        return bool(self.encounter and self.encounter.running and self.encounter.passes == self.answerable_in)

    @cached_property
    def exchange(self) -> Exchange:
        return _adapter().validate_python(self.record)
