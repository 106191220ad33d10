"""The party view: everyone's numbers on one page."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils.html import format_html, format_html_join
from django.views.decorators.http import require_safe

from characters.models import Character, Member, Portrait
from characters.models.access import campaign_seat
from characters.models.event import campaign_events
from characters.models.loading import sheets_of
from characters.models.party import player_characters
from characters.models.rows import rows
from characters.rules.sheet import Sheet
from characters.rules.tables import CONDITION_PENALTY, experience_for
from characters.views.campaign.comparison import comparison
from characters.views.campaign.frame import campaign_page
from characters.views.campaign.log import log_lines
from characters.views.requests import user_id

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
    elif sheet.level < sheet.ruleset.max_level and character.experience >= experience_for(sheet.level + 1):
        badges.append(("good", "Can level up"))
    return badges


def _card(
    character: Character, sheet: Sheet, names: dict[int, str], portraits: dict[int, str]
) -> dict[str, Any]:
    most, left, bonus = sheet.hit_points.total, sheet.current_hit_points, sheet.play.bonus_hit_points
    player = names.get(character.owner_id, "")
    meter = '<meter max="{}" value="{}" low="{}" high="{}" optimum="{}" aria-label="Hit points"></meter>'
    return {
        "address": character.get_absolute_url(),
        "id": f"hero-{character.pk}",
        "name": character.name,
        "portrait": portraits.get(character.pk),
        "what": f"{sheet.species_name} {sheet.class_line}".strip(),
        "player": f"{player}, lent to {names.get(character.borrower_id)}"
        if character.borrower_id
        else player,
        "left": str(left),
        "most": f"/{most} +{bonus}" if bonus else f"/{most}",
        "meter": format_html(meter, most, left, most / 4, most / 2, most),
        "stats": format_html_join("", '<div class="stat"><span>{}</span><b>{}</b></div>', _stats(sheet)),
        "badges": format_html_join(" ", '<span class="badge {}">{}</span>', _badges(character, sheet)),
    }


@require_safe
def party(request: HttpRequest, pk: int) -> HttpResponse:
    me = user_id(request)
    seat = campaign_seat(me, pk)
    everyone = list(player_characters(seat.campaign))
    playing = [character for character in everyone if not character.retired]
    sheets = sheets_of(playing)
    names = dict(Member.objects.filter(campaign_id=pk).values_list("user_id", "user__username"))
    portraits = dict(rows(Portrait, ("character_id", "digest"), character_id=[each.pk for each in playing]))
    return campaign_page(
        request,
        seat,
        "characters/campaign/party.html",
        "party",
        cards=[
            _card(character, sheet, names, portraits)
            for character, sheet in zip(playing, sheets, strict=True)
        ],
        retired=[character for character in everyone if character.retired],
        has_character=any(me in (character.owner_id, character.borrower_id) for character in playing),
        comparison=comparison(playing, sheets),
        log=log_lines(me, campaign_events(*seat), seat.is_gm, pk, LATEST_EVENTS),
    )
