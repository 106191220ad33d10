"""The checks that a GM has called for, as the party view and a sheet show them."""

from typing import Any, NamedTuple

from django import template
from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe

from characters.actions.answers import outcome
from characters.models import Answer, CalledCheck, Campaign, Character
from characters.models.rows import rows

register = template.Library()


class Line(NamedTuple):
    character: Character
    result: str
    outcome: str
    can_roll: bool


def _line(answer: Answer, me: int, is_gm: bool) -> Line:
    character, waiting = answer.character, answer.able and answer.total is None
    result = "waiting" if waiting else str(answer.total) if answer.able else "cannot try"
    told = outcome(answer.passed) if is_gm or answer.call.outcome_shown else ""
    return Line(
        character, result, told, waiting and (is_gm or me in (character.owner_id, character.borrower_id))
    )


def has_calls(campaign: Campaign) -> bool:
    return bool(rows(CalledCheck, ("id",), campaign_id=[campaign.pk]))


@register.simple_tag(takes_context=True)
def called_checks(
    context: Any, campaign: Campaign | None, is_gm: bool, only: Character | None = None
) -> SafeString:
    """Every open call with its answers or, with `only`, the rolls that this character still owes."""
    if not (campaign and has_calls(campaign)):
        return mark_safe("")
    request = context["request"]
    answers = Answer.objects.filter(call__campaign=campaign, character__campaign=campaign)
    if only:
        answers = answers.filter(character=only, able=True, total=None)
    calls: dict[CalledCheck, list[Line]] = {}
    for answer in answers.select_related("call", "character").order_by("-call_id", "pk"):
        calls.setdefault(answer.call, []).append(_line(answer, request.user.pk, is_gm))
    shown = {"calls": calls.items(), "is_gm": is_gm, "only": only, "base": campaign.get_absolute_url()}
    return render_to_string("characters/campaign/calls.html", shown, request)
