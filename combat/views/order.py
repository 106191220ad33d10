"""Draws the order of turns. The markup is built here because every change redraws it on every screen."""

from collections.abc import Iterable

from django.utils.html import escape
from django.utils.safestring import SafeString

from characters.views.drawing import joined
from combat.views.lines import Row


def _who(row: Row, for_gm: bool) -> str:
    name, address = escape(row.name), f"/combatants/{row.key}/"
    parts = [f'<a href="{address}" data-dialog>{name}</a>' if for_gm else f"<b>{name}</b>"]
    parts += [f'<span class="badge {tone}">{escape(text)}</span>' for text, tone in row.badges]
    if row.step:
        parts.append(
            f'<button class="small" form="row-steps" formaction="{address}" hx-post="{address}" '
            f'name="step" value="{row.step[0]}">{row.step[1]}</button>'
        )
    return " ".join(parts)


def _drawn(row: Row, for_gm: bool) -> str:
    current = ' aria-current="true"' * row.current
    box = (
        f'<label class="tick"><input type="checkbox" form="ticked" name="who" value="{row.key}" '
        f'id="tick-{row.key}" aria-label="{escape(row.name)}"></label>'
    )
    figures = "".join(
        f'<span><span class="name">{name} </span>{escape(value)}</span>' for name, value in row.defenses
    )
    return (
        f'<li id="row-{row.key}" class="{row.classes}"{current}>{box * for_gm}'
        f'<span class="order">{row.initiative}</span><span class="grow who">{_who(row, for_gm)}</span>'
        f'<span class="health"><span class="{row.tone}">{row.health}</span><meter min="0" max="100" low="25" '
        f'high="51" optimum="100" value="{row.meter}" aria-hidden="true"></meter></span>'
        + (f'<span class="figures">{figures}</span></li>' if figures else "</li>")
    )


def drawn_rows(rows: Iterable[Row], for_gm: bool) -> SafeString:
    return joined(_drawn(row, for_gm) for row in rows)
