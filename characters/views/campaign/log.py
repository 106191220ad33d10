"""The log of a campaign or a character, a page at a time, and undo."""

from collections.abc import Sequence
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import BooleanField, ExpressionWrapper, Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.safestring import SafeString
from django.views.decorators.http import require_POST, require_safe

from characters.actions.undo import undo
from characters.models import Event
from characters.models.access import campaign_seat
from characters.models.event import campaign_events
from characters.templatetags.rolls import rolls
from characters.views.campaign.frame import campaign_page, done
from characters.views.requests import actor_of, user_id

PAGE_SIZE = 40


class LogLine(NamedTuple):
    key: str
    text: str
    rolls: SafeString
    who: str
    moment: str
    when: str
    secret: bool
    undone: bool
    can_undo: bool


class LogPage(NamedTuple):
    lines: Sequence[LogLine]
    # The `before` of the next page, if there is one.
    older: str


def _line(event: dict[str, Any], me: int, is_gm: bool, campaign_id: int | None) -> LogLine:
    here = event["campaign_id"] == campaign_id
    is_gm = is_gm and here
    data = event["data"] | event["gm_data"] if is_gm else event["data"]
    undone, at = event["undone_by"] is not None, timezone.localtime(event["at"])
    reversible = event["changed"] and not undone and not event["undoes_id"]
    return LogLine(
        key=str(event["key"]),
        text=(is_gm and event["gm_text"]) or event["text"],
        rolls=rolls(data.get("rolls")),
        who=event["user__username"] or "",
        moment=at.isoformat(timespec="seconds"),
        when=f"{at.day} {at:%b, %H:%M %Z}",
        secret=event["secret"],
        undone=undone,
        can_undo=here and reversible and (is_gm or event["user_id"] == me),
    )


def log_lines(
    me: int, events: QuerySet[Event], is_gm: bool, campaign_id: int | None, size: int = PAGE_SIZE
) -> LogPage:
    """The newest of `events`. `is_gm` counts only for those of the campaign, or with None of no campaign."""
    columns = ("key", "campaign_id", "user_id", "user__username", "at", "secret", "undoes_id", "undone_by")
    changed = ExpressionWrapper(Q(changes__0__isnull=False), BooleanField())
    found = list(events.values(*columns, "text", "data", "gm_text", "gm_data", changed=changed)[: size + 1])
    lines = [_line(event, me, is_gm, campaign_id) for event in found[:size]]
    return LogPage(lines, lines[-1].key if found[size:] else "")


def log_page(request: HttpRequest, events: QuerySet[Event], is_gm: bool, campaign_id: int | None) -> LogPage:
    """The page that `?before=` asks for. Draw it as `log` with characters/campaign/log_lines.html."""
    if before := request.GET.get("before"):
        try:
            events = events.filter(pk__lt=events.values_list("pk", flat=True).get(key=UUID(before)))
        except (ValueError, Event.DoesNotExist):
            raise Http404 from None
    return log_lines(user_id(request), events, is_gm, campaign_id)


@require_safe
def log(request: HttpRequest, pk: int) -> HttpResponse:
    seat = campaign_seat(user_id(request), pk)
    page = log_page(request, campaign_events(*seat), seat.is_gm, pk)
    return campaign_page(request, seat, "characters/campaign/log.html", "log", log=page)


@require_POST
def undo_event(request: HttpRequest, key: UUID) -> HttpResponse:
    return done(request, undo(actor_of(request), key).text)
