"""A campaign's Export tab, with the party table and the roll log as CSV."""

from collections.abc import Iterator

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.utils import timezone
from django.views.decorators.http import require_safe

from characters.models import Character, Member
from characters.models.access import Seat, campaign_seat
from characters.models.event import campaign_events
from characters.models.loading import sheets_of
from characters.models.party import party_of
from characters.rules.sheet import Sheet
from characters.transfer.printed import FIGURES
from characters.transfer.spreadsheets import Cell
from characters.views.campaign.frame import campaign_page
from characters.views.requests import user_id
from characters.views.transfer.downloads import csv_download

D20_FIGURES = ("reflex", "flat_footed", "fortitude", "will", "threshold", "grapple")
LOG_COLUMNS = ("Time", "User", "Kind", "What happened", "Roll", "Formula", "Dice", "Total", "Marks")


@require_safe
def export_page(request: HttpRequest, pk: int) -> HttpResponse:
    seat = campaign_seat(user_id(request), pk)
    return campaign_page(request, seat, "characters/transfer/export_campaign.html", "export")


def _party_row(character: Character, sheet: Sheet, player: str) -> dict[str, Cell]:
    row: dict[str, Cell] = {
        "Name": character.name,
        "Player": player,
        "Species": sheet.species_name,
        "Classes": sheet.class_line,
        "Level": sheet.level,
        "Experience": character.experience,
        "Credits": character.credits,
        "Hit points": sheet.current_hit_points,
        "Maximum hit points": sheet.hit_points.total,
        "Base attack bonus": sheet.bab.total,
        "Speed": sheet.speed.total,
    }
    if sheet.ruleset.pools:
        row["Base Defense"] = sheet.bdb.total
    if sheet.ruleset.d20:
        row |= {FIGURES[key].label: FIGURES[key].total(sheet) for key in D20_FIGURES}
        row |= {"Condition step": sheet.play.condition, "Force Points": sheet.force_points.left}
    row |= {sheet.library.ability_name(ability): score.total for ability, score in sheet.scores.items()}
    row |= {line.skill.name: line.best.check.number.total for line in sheet.skills if line.best.usable}
    return row | {"Languages": ", ".join(sheet.languages)}


@require_safe
def party_csv(request: HttpRequest, pk: int) -> StreamingHttpResponse:
    campaign = campaign_seat(user_id(request), pk).campaign
    party = party_of(campaign)
    players = dict(Member.objects.filter(campaign=campaign).values_list("user_id", "user__username"))
    rows = [
        _party_row(character, sheet, players.get(character.owner_id, ""))
        for character, sheet in zip(party, sheets_of(party), strict=True)
    ]
    columns = list(dict.fromkeys(["Name", *(column for row in rows for column in row)]))
    return csv_download(
        [columns, *([row.get(name) for name in columns] for row in rows)], f"{campaign} party"
    )


def _log_rows(seat: Seat) -> Iterator[list[Cell]]:
    """Oldest first, with a row for each roll of an event."""
    yield list(LOG_COLUMNS)
    columns = ("at", "user__username", "kind", "text", "data", "gm_text", "gm_data", "secret", "undone_by")
    events = campaign_events(*seat).order_by("pk").values_list(*columns)
    for at, user, kind, text, data, gm_text, gm_data, secret, undone_by in events.iterator():
        if seat.is_gm:
            text, data = gm_text or text, data | gm_data
        event: list[Cell] = [f"{timezone.localtime(at):%Y-%m-%d %H:%M:%S}", user, kind, text]
        marks = ["secret"] * secret + ["undone"] * (undone_by is not None)
        for roll in data.get("rolls") or [{}]:
            faces = " ".join(str(die["face"]) for die in roll.get("dice", ()))
            noted = ", ".join(marks + ["real dice"] * bool(roll.get("typed")))
            yield [*event, roll.get("label"), roll.get("formula"), faces, roll.get("total"), noted]


@require_safe
def log_csv(request: HttpRequest, pk: int) -> StreamingHttpResponse:
    seat = campaign_seat(user_id(request), pk)
    return csv_download(_log_rows(seat), f"{seat.campaign} log")
