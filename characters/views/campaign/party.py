"""The party view: everyone's numbers on one page."""

from functools import lru_cache
from itertools import starmap
from threading import Lock
from time import monotonic
from typing import NamedTuple

from django.http import HttpRequest, HttpResponse
from django.utils.safestring import SafeString
from django.views.decorators.http import require_safe

from characters.models import Campaign, Character, Portrait
from characters.models.access import Seat, campaign_seat
from characters.models.event import campaign_events
from characters.models.loading import inputs_of
from characters.models.party import player_characters
from characters.models.rows import rows
from characters.templatetags.calls import has_calls
from characters.views.campaign.comparison import Table, comparison
from characters.views.campaign.frame import campaign_page
from characters.views.campaign.heroes import card, hero
from characters.views.campaign.log import Log, read_log, usernames
from characters.views.drawing import joined
from characters.views.requests import user_id

LATEST_EVENTS = 6


class Party(NamedTuple):
    """The part of the page that is the same for every member."""

    cards: SafeString
    comparison: list[Table]
    retired: list[Character]
    # Everyone who owns or has borrowed a character in play.
    players: set[int | None]
    has_calls: bool


def _party(campaign: Campaign) -> Party:
    everyone = list(player_characters(campaign))
    playing = [character for character in everyone if not character.retired]
    heroes = list(starmap(hero, inputs_of(playing)))
    players = {key for each in playing for key in (each.owner_id, each.borrower_id)}
    names = usernames(players)
    portraits = dict(rows(Portrait, ("character_id", "digest"), character_id=[each.pk for each in playing]))
    cards = (card(c, each, names, portraits.get(c.pk)) for c, each in zip(playing, heroes, strict=True))
    retired = [character for character in everyone if character.retired]
    tables = comparison(playing, [each.column for each in heroes])
    return Party(joined(cards), tables, retired, players, has_calls(campaign))


def _latest(seat: Seat) -> Log:
    return read_log(campaign_events(*seat), seat.is_gm, seat.campaign.pk, LATEST_EVENTS)


# A notice makes every page at a table ask at once. They take turns, and the first works it out for all.
_refreshing = Lock()


@lru_cache(maxsize=16)
def _shared(campaign: Campaign, changes: int, second: int) -> tuple[Party, dict[bool, Log]]:
    """Every write raises `changes`. `second` ends the life of what none announces, such as a username."""
    return _party(campaign), {}


def _refreshed(seat: Seat) -> tuple[Party, Log]:
    with _refreshing:
        shared, logs = _shared(seat.campaign, seat.campaign.gm_changes, int(monotonic()))
        if seat.is_gm not in logs:
            logs[seat.is_gm] = _latest(seat)
        return shared, logs[seat.is_gm]


@require_safe
def party(request: HttpRequest, pk: int) -> HttpResponse:
    me, live = user_id(request), "X-Live" in request.headers
    seat = campaign_seat(me, pk)
    shared, latest = _refreshed(seat) if live else (_party(seat.campaign), _latest(seat))
    return campaign_page(
        request,
        seat,
        "characters/campaign/party.html" + "#party" * live,
        "party",
        **shared._asdict(),
        has_character=me in shared.players,
        log=latest.page_for(me),
    )
