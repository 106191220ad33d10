"""Buying one of the advisor's plans."""

from collections.abc import Mapping

from django.db import transaction

from characters.actions.improvements import buy_improvements
from characters.actions.write import Actor
from characters.models import Character, Event
from characters.models.loading import sheet_of
from characters.rules.refusal import Refusal


@transaction.atomic
def buy_plan(
    actor: Actor, character_id: int, purchases: Mapping[tuple[str, str], int], left: int, cost: int
) -> Event:
    """Buy it only if it leaves the points that the page promised, since every purchase raises prices."""
    event = buy_improvements(actor, character_id, purchases)
    if sheet_of(Character.objects.get(pk=character_id)).talent_points_left != left - cost:
        raise Refusal("Points or prices have changed since that plan was made, so nothing was bought.")
    return event
