"""A form that merges with what is stored must read it and write it with nobody else's write between."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.db import transaction
from django.http import HttpRequest, HttpResponse

from characters.models import Campaign
from characters.models.rows import lock

View = Callable[..., HttpResponse]


def holding_the_table(campaign_of: Callable[[Any], int | None] = int) -> Callable[[View], View]:
    """Takes the campaign's lock for the whole of a POST. `campaign_of` gets the address's first argument."""

    def decorate(view: View) -> View:
        @wraps(view)
        def holding(request: HttpRequest, **arguments: Any) -> HttpResponse:
            if request.method != "POST":
                return view(request, **arguments)
            with transaction.atomic():
                if campaign_id := campaign_of(next(iter(arguments.values()))):
                    lock(Campaign, campaign_id)
                return view(request, **arguments)

        return holding

    return decorate
