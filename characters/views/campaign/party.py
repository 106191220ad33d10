"""The party view: everyone's numbers on one page."""

from functools import lru_cache
from html import escape
from threading import Lock
from time import monotonic
from typing import NamedTuple

from django.http import HttpRequest, HttpResponse
from django.utils.safestring import SafeString, mark_safe
from django.views.decorators.http import require_safe

from characters.models import Campaign, Character, Portrait
from characters.models.access import campaign_seat
from characters.models.event import campaign_events
from characters.models.loading import sheets_of
from characters.models.party import player_characters
from characters.models.rows import rows
from characters.rules.sheet import Sheet
from characters.rules.tables import CONDITION_PENALTY
from characters.views.campaign.comparison import Table, comparison
from characters.views.campaign.frame import campaign_page
from characters.views.campaign.log import log_lines, usernames
from characters.views.requests import user_id
from characters.views.sheet.frame import can_level_up

LATEST_EVENTS = 6


def _stats(sheet: Sheet) -> list[tuple[str, object]]:
    stats: list[tuple[str, object]] = []
    if sheet.ruleset.d20:
        stats += [("Ref", sheet.reflex.total), ("Fort", sheet.fortitude.total), ("Will", sheet.will.total)]
    stats.append(("BAB", sheet.bab.signed))
    if not sheet.ruleset.d20:
        stats.append(("Defense", sheet.bdb.signed))
    if sheet.perception:
        stats.append((sheet.perception.skill.name, sheet.perception.best.check.shown))
    return stats


def _badges(character: Character, sheet: Sheet) -> list[tuple[str, str]]:
    play, badges = sheet.play, []
    if sheet.is_unconscious:
        badges.append(("bad", "Dead" if play.dead else "Disabled" if sheet.droid else "Unconscious"))
    elif play.condition and sheet.ruleset.d20:
        badges.append(("warn", f"Condition {CONDITION_PENALTY[play.condition]}"))
    if play.persistent:
        badges.append(("warn", "Persistent"))
    badges += [("", active.label or sheet.library.name(active.entry)) for active in play.actives]
    if not sheet.level:
        badges.append(("warn", "No class yet"))
    elif can_level_up(character, sheet):
        badges.append(("good", "Can level up"))
    return badges


def _card(character: Character, sheet: Sheet, names: dict[int, str], portrait: str | None) -> str:
    """Built here rather than in the template, which took a third of the page's time."""
    most, left, bonus = sheet.hit_points.total, sheet.current_hit_points, sheet.play.bonus_hit_points
    address, player = character.get_absolute_url(), names.get(character.owner_id, "")
    if character.borrower_id:
        player += f", lent to {names.get(character.borrower_id)}"
    what = f"{sheet.species_name} {sheet.class_line} · {player}".strip(" ·")
    picture = f'<img class="avatar" src="{address}portrait.webp?{portrait}" alt="">' if portrait else ""
    stats = "".join(f'<div class="stat"><span>{escape(n)}</span><b>{v}</b></div>' for n, v in _stats(sheet))
    badges = (f'<span class="badge {tone}">{escape(text)}</span>' for tone, text in _badges(character, sheet))
    return (
        f'<a class="card hero" id="hero-{character.pk}" href="{address}"><div class="who">{picture}'
        f'<div class="grow"><h2>{escape(character.name)}</h2><small>{escape(what)}</small></div>'
        f'<span class="health"><span class="sr">Hit points </span><b class="big">{left}</b>'
        f'<span class="muted">/{most}{f" +{bonus}" if bonus else ""}</span></span></div>'
        f'<meter max="{most}" value="{left}" low="{most / 4}" high="{most / 2}" optimum="{most}" '
        f'aria-hidden="true"></meter><div class="stats">{stats}</div><div>{" ".join(badges)}</div></a>'
    )


class Party(NamedTuple):
    """The part of the page that is the same for every member."""

    cards: SafeString
    comparison: list[Table]
    retired: list[Character]
    # Everyone who owns or has borrowed a character in play.
    players: set[int | None]


def _party(campaign: Campaign) -> Party:
    everyone = list(player_characters(campaign))
    playing = [character for character in everyone if not character.retired]
    sheets = sheets_of(playing)
    players = {key for each in playing for key in (each.owner_id, each.borrower_id)}
    names = usernames(players)
    portraits = dict(rows(Portrait, ("character_id", "digest"), character_id=[each.pk for each in playing]))
    cards = (_card(c, sheet, names, portraits.get(c.pk)) for c, sheet in zip(playing, sheets, strict=True))
    retired = [character for character in everyone if character.retired]
    return Party(mark_safe("".join(cards)), comparison(playing, sheets), retired, players)


# A notice makes every page at a table ask at once. They take turns, and the first works it out for all.
_refreshing = Lock()


@lru_cache(maxsize=16)
def _refreshed(campaign: Campaign, changes: int, second: int) -> Party:
    """Every write raises `changes`. `second` ends the life of what none announces, such as a username."""
    return _party(campaign)


@require_safe
def party(request: HttpRequest, pk: int) -> HttpResponse:
    me, live = user_id(request), "X-Live" in request.headers
    seat = campaign_seat(me, pk)
    if live:
        with _refreshing:
            shared = _refreshed(seat.campaign, seat.campaign.gm_changes, int(monotonic()))
    else:
        shared = _party(seat.campaign)
    return campaign_page(
        request,
        seat,
        "characters/campaign/party.html" + "#party" * live,
        "party",
        **shared._asdict(),
        has_character=me in shared.players,
        log=log_lines(me, campaign_events(*seat), seat.is_gm, pk, LATEST_EVENTS),
    )
