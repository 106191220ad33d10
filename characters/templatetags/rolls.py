"""Draws stored rolls. The markup is built here because a pool or a log can hold hundreds of dice."""

from collections.abc import Iterable, Mapping
from typing import Any

from django import template
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe

register = template.Library()

_CAPTIONS = {
    "offensive": "4, 5 and 6 score",
    "defensive": "4, 5 and 6 score",
    "sixes": "6s score",
    "fives": "5s and 6s score",
}


@register.filter
def dice(fallen: Iterable[Mapping[str, Any]]) -> SafeString:
    """The `dice` of `Roll.as_json()`, drawn as dice and read out as one phrase."""
    drawn, spoken = [], []
    for die in fallen:
        sides, face, counted = int(die["sides"]), int(die["face"]), die["counted"]
        drawn.append(f'<i class="die d{sides} f{face}{"" if counted else " miss"}">{face}</i>')
        spoken.append(str(face) if counted else f"{face} not counted")
    if not drawn:
        return mark_safe("")
    label = ", ".join(spoken)
    return mark_safe(f'<span class="dice" role="img" aria-label="Dice: {label}">{"".join(drawn)}</span>')


def _working(shown: Mapping[str, Any]) -> str:
    """How the total came about, such as "Dice 2 (4, 5 and 6 score) · BAB +4 · Dex +3"."""
    steps = [f"{part['label']} {part['amount']:+d}".strip() for part in shown["parts"] if part["amount"]]
    if shown["dice"]:
        caption = _CAPTIONS.get(shown["kind"])
        from_dice = f"Dice {sum(die['value'] for die in shown['dice'])}"
        steps.insert(0, f"{from_dice} ({caption})" if caption else from_dice)
    return " · ".join(steps)


@register.filter
def roll(shown: Mapping[str, Any]) -> SafeString:
    """One `Roll.as_json()`, which may also carry a `label` such as "Damage"."""
    badges = [("accent", "natural 20")] * (shown["natural"] == 20)
    badges += [("bad", "natural 1")] * (shown["natural"] == 1) + [("warn", "real dice")] * shown["typed"]
    return format_html(
        '<div class="roll"><div><small><b>{}</b> {} {}</small>{}<small>{}</small></div>'
        '<b><span class="sr">Total </span>{}</b></div>',
        shown.get("label", ""),
        shown["formula"],
        format_html_join(" ", '<span class="badge {}">{}</span>', badges) if badges else "",
        dice(shown["dice"]),
        _working(shown),
        shown["total"],
    )


@register.filter
def rolls(shown: Iterable[Mapping[str, Any]] | None) -> SafeString:
    return mark_safe("".join(map(roll, shown or ())))
