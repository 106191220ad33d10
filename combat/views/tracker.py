"""The running encounter: the GM's tracker, the players' view of it, and the shared display."""

from typing import Any

from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from characters.models import Event
from characters.models.access import Seat, campaign_seat
from characters.models.event import campaign_events
from characters.views.campaign.frame import campaign_page
from characters.views.campaign.log import LogPage, read_log
from characters.views.requests import user_id
from combat.actions.fight import round_name
from combat.models import Encounter
from combat.models.fighters import Fighter, fighters_of, running_encounter, turn_after, upcoming
from combat.rules import turns
from combat.views import lines
from combat.views.cards import MOST_CARDS, Card, Viewer, card, open_cards
from combat.views.encounters import listing
from combat.views.order import drawn_rows

# In events. Anything older is undone from the log.
UNDO_REACH = 500
LOG_LINES = 7


def _cards(encounter: Encounter, viewer: Viewer) -> list[Card]:
    """The latest attack, then the earlier ones that still wait."""
    attacks = encounter.attacks.order_by("-pk")
    latest = (attacks if viewer.is_gm else attacks.filter(secret=False)).first()
    if latest is None:
        return []
    waits = Q(campaign=encounter.campaign_id, open=True)
    if viewer.is_gm:
        waits |= Q(answerable_in=encounter.passes)
    earlier = attacks.filter(waits, pk__lt=latest.pk)[: 2 * MOST_CARDS]
    return [card(latest, viewer), *open_cards(earlier, viewer)]


def _up_next(encounter: Encounter, fighters: list[Fighter], is_gm: bool) -> str:
    if not fighters:
        return ""
    turn = upcoming(encounter, fighters) if is_gm else turn_after(fighters, encounter.shown)
    return next(fighter.name for fighter in fighters if fighter.key == turn.key)


def _board(encounter: Encounter, fighters: list[Fighter], viewer: Viewer) -> dict[str, Any]:
    """What every view of the fight shows. The encounter itself stays out: its name and notes are secrets."""
    now = encounter.now if viewer.is_gm else encounter.shown
    rows = [lines.row(fighter, viewer.is_gm) for fighter in fighters]
    current = next((fighter for fighter in fighters if fighter.key == now.key), None)
    return {
        "running": True,
        "round": round_name(now.round),
        "surprise": now.round == turns.SURPRISE_ROUND,
        "current": current.name if current else "",
        "my_turn": bool(current and current.character.pk in viewer.characters),
        "up_next": _up_next(encounter, fighters, viewer.is_gm),
        "rows": rows,
        "drawn_rows": drawn_rows(rows, viewer.is_gm),
        "cards": _cards(encounter, viewer),
    }


def _recent(request: HttpRequest, seat: Seat) -> LogPage:
    events = campaign_events(*seat)
    return read_log(events, seat.is_gm, seat.campaign.pk, LOG_LINES, with_rolls=False).page_for(
        user_id(request)
    )


def _last_step(seat: Seat) -> dict[str, Any] | None:
    """The newest event that can still be undone, so that pressing Undo again goes further back."""
    latest = Event.objects.filter(pk__in=campaign_events(*seat).values("pk")[:UNDO_REACH])
    # Not `undoes=None`, which leads SQLite to go through every event of the site by that column's index.
    standing = latest.exclude(kind="undo").filter(undone_by=None, changes__0__isnull=False)
    return standing.values("key", "text", "gm_text").first()  # type: ignore[return-value]


def _for_gm(encounter: Encounter, seat: Seat) -> dict[str, Any]:
    fighters = fighters_of(encounter)
    d20 = all(fighter.sheet.ruleset.d20 for fighter in fighters)
    return _board(encounter, fighters, Viewer(True)) | {
        "encounter": encounter,
        "here": f"/encounters/{encounter.pk}/",
        "d20": d20,
        "columns": lines.defense_names(d20),
        "panels": [lines.panel(fighter, True) for fighter in fighters if fighter.key == encounter.turn],
        "marked": next((f.name for f in fighters if f.key == encounter.shown_turn != encounter.turn), ""),
        "undo": _last_step(seat),
    }


def _for_player(encounter: Encounter, me: int) -> dict[str, Any]:
    fighters = fighters_of(encounter, secrets=False)
    mine = sorted((f for f in fighters if f.played_by(me)), key=lambda fighter: not fighter.has_turn)
    board = _board(encounter, fighters, Viewer(False, {fighter.character.pk for fighter in mine}))
    return board | {"panels": [lines.panel(fighter, False) for fighter in mine]}


@require_safe
def fight(request: HttpRequest, pk: int) -> HttpResponse:
    me = user_id(request)
    seat = campaign_seat(me, pk)
    if encounter := running_encounter(seat.campaign):
        context = _for_gm(encounter, seat) if seat.is_gm else _for_player(encounter, me)
    else:
        context = listing(seat.campaign) if seat.is_gm else {}
    template = "combat/fight.html#fight" if "X-Live" in request.headers else "combat/fight.html"
    return campaign_page(request, seat, template, "fight", log=_recent(request, seat), **context)


@require_safe
def display(request: HttpRequest, pk: int) -> HttpResponse:
    """For a screen that the whole table sees, so it is a player's view whoever opens it."""
    campaign = campaign_seat(user_id(request), pk).campaign
    encounter = running_encounter(campaign)
    board = _board(encounter, fighters_of(encounter, secrets=False), Viewer(False)) if encounter else {}
    return render(request, "combat/display.html", {"campaign": campaign, "is_gm": False, **board})
