"""The frame of a campaign's pages, with its tabs."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from characters.models.access import Seat


def campaign_page(
    request: HttpRequest, seat: Seat, template: str, tab: str, *, status: int = 200, **context: Any
) -> HttpResponse:
    frame = {"campaign": seat.campaign, "is_gm": seat.is_gm, "base": seat.campaign.get_absolute_url()}
    return render(request, template, {**frame, "tab": tab, **context}, status=status)
