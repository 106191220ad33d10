"""The log of a campaign or a character, a page at a time, and undo."""

from collections.abc import Iterable
from html import escape
from typing import Any, NamedTuple
from uuid import UUID

from django.contrib.auth import get_user_model
from django.db.models import BooleanField, ExpressionWrapper, Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.safestring import SafeString
from django.views.decorators.http import require_POST, require_safe

from characters.actions.members import step_downs
from characters.actions.undo import undo
from characters.models import Event
from characters.models.access import campaign_seat
from characters.models.event import GM_UNDOES, campaign_events
from characters.models.rows import rows
from characters.templatetags.rolls import rolls
from characters.views.campaign.frame import campaign_page
from characters.views.drawing import joined
from characters.views.replies import done
from characters.views.requests import actor_of, user_id

PAGE_SIZE = 40
COLUMNS = ("id", "key", "campaign_id", "user_id", "at", "secret", "undoes_id", "text", "data")
GM_COLUMNS = ("gm_text", "gm_data")
# The changes themselves can be long, and no page shows them.
HAS_CHANGES = ExpressionWrapper(~Q(changes=[]), BooleanField())


class LogPage(NamedTuple):
    # The items of the list. Their markup is built here because nearly every live page redraws them.
    lines: SafeString
    # The `before` of the next page, if there is one.
    older: str


class Line(NamedTuple):
    # All but the item's end, which its Undo button comes before.
    start: str
    # Blank if it cannot be undone.
    undo: str
    # The player who may undo it, besides the GMs.
    undoer: int | None


class Log(NamedTuple):
    """A page as the GMs see it, or the players. Only its Undo buttons depend on who is reading."""

    lines: list[Line]
    older: str
    is_gm: bool

    def page_for(self, me: int) -> LogPage:
        items = (
            f"{start}{undo * (self.is_gm or undoer == me)}</div></li>" for start, undo, undoer in self.lines
        )
        return LogPage(joined(items), self.older)


def usernames(keys: Iterable[int | None]) -> dict[int, str]:
    return dict(rows(get_user_model(), ("id", "username"), id=set(keys) - {None}))


def _drawn(event: dict[str, Any], who: str, as_gm: bool, with_rolls: bool, undone: bool) -> tuple[str, str]:
    """The start of its item, and its Undo button."""
    key, at, secret = event["key"], timezone.localtime(event["at"]), event["secret"]
    text = escape((as_gm and event["gm_text"]) or event["text"])
    data = event["data"] | event["gm_data"] if as_gm else event["data"]
    dice = rolls(data.get("rolls")) if with_rolls else ""
    when = f'<time datetime="{at.isoformat(timespec="seconds")}">{at.day} {at:%b, %H:%M %Z}</time>'
    facts = " · ".join(filter(None, (escape(who), when, "GMs only" * secret, "undone" * undone)))
    return (
        f'<li id="event-{key}" class="{"undone " * undone}{"secret" * secret}"><p>{text}</p>'
        f'{dice}<div class="meta spread"><span>{facts}</span>',
        f'<button class="quiet small" formaction="/events/{key}/undo/" hx-post="/events/{key}/undo/" '
        f'aria-label="Undo: {text}">Undo</button>',
    )


def read_log(
    events: QuerySet[Event],
    is_gm: bool,
    campaign_id: int | None,
    size: int = PAGE_SIZE,
    with_rolls: bool = True,
) -> Log:
    """The newest of `events`. `is_gm` counts only for those of the campaign, or with None of no campaign."""
    found = list(events.values(*COLUMNS, *GM_COLUMNS * is_gm, changed=HAS_CHANGES)[: size + 1])
    shown = found[:size]
    names = usernames(event["user_id"] for event in shown)
    undone = {row[0] for row in rows(Event, ("undoes_id",), undoes_id=[event["id"] for event in shown])}
    changed = [event["id"] for event in shown if event["changed"] and event["campaign_id"] == campaign_id]
    stepped_down = step_downs(campaign_id, after=changed[-1]) if changed and not is_gm else {}
    lines = []
    for event in shown:
        here, is_undone, user = event["campaign_id"] == campaign_id, event["id"] in undone, event["user_id"]
        start, undo_button = _drawn(event, names.get(user, ""), is_gm and here, with_rolls, is_undone)
        reversible = event["id"] in changed and not is_undone and not event["undoes_id"]
        as_player = event["id"] > stepped_down.get(user, 0) and GM_UNDOES not in event["data"]
        lines.append(Line(start, undo_button if reversible else "", user if as_player else None))
    return Log(lines, str(shown[-1]["key"]) if found[size:] else "", is_gm)


def log_page(request: HttpRequest, events: QuerySet[Event], is_gm: bool, campaign_id: int | None) -> LogPage:
    """The page that `?before=` asks for. Draw it as `log` with characters/campaign/log_lines.html."""
    if before := request.GET.get("before"):
        try:
            events = events.filter(pk__lt=events.values_list("pk", flat=True).get(key=UUID(before)))
        except (ValueError, Event.DoesNotExist):
            raise Http404 from None
    return read_log(events, is_gm, campaign_id).page_for(user_id(request))


@require_safe
def log(request: HttpRequest, pk: int) -> HttpResponse:
    seat = campaign_seat(user_id(request), pk)
    page = log_page(request, campaign_events(*seat), seat.is_gm, pk)
    return campaign_page(request, seat, "characters/campaign/log.html", "log", log=page)


@require_POST
def undo_event(request: HttpRequest, key: UUID) -> HttpResponse:
    return done(request, undo(actor_of(request), key).text)
