"""The Play tab's repeated rows, as finished HTML.

A sheet has some 150 of them and is redrawn on every change; a template loop takes ten times as long.
"""

from collections.abc import Iterable
from functools import lru_cache
from html import escape

from django.utils.safestring import SafeString

from characters.rules.sheet import Sheet, Toggle
from characters.views.drawing import joined


def _explains(base: str, key: str, inside: str, style: str) -> str:
    key = escape(key)
    return f'<a class="{style}" id="n-{key}" href="{base}numbers/{key}/" data-dialog>{inside}</a>'


def tile(base: str, key: str, label: str, value: object, note: str = "") -> str:
    small = f"<small>{escape(note)}</small>" if note else ""
    return _explains(base, key, f"<span>{escape(label)}</span><b>{value}</b>{small}", "stat")


def figure(base: str, key: str, title: str, shown: str) -> str:
    """A number at the end of a row, which opens to its parts."""
    return _explains(base, key, f'<span class="sr">{escape(title)} </span>{escape(shown)}', "figure")


@lru_cache(maxsize=2048)
def check_row(base: str, key: str, name: str, note: str, shown: str, rolls: bool, style: str = "") -> str:
    inside = f"{escape(name)}<small>{escape(note)}</small>" if note else escape(name)
    if rolls:
        left = f'<button class="pick" name="key" value="{escape(key)}">{inside}</button>'
    else:
        left = f'<span class="pick">{inside}</span>'
    return f'<li class="{style}">{left}{figure(base, key, name, shown)}</li>'


def skill_rows(base: str, sheet: Sheet, can_edit: bool) -> SafeString:
    rows = []
    for line in sheet.skills:
        best = line.best
        note = "trained" if line.trained else ""
        if not best.usable:
            note = "can’t be rolled" if line.skill.locked else "needs training"
        note = f"with {best.skill.name}" if best is not line else note
        style = "trained" if line.trained else "" if best.usable else "closed"
        key, rolls = f"skill.{line.skill.slug}", can_edit and best.usable
        rows.append(check_row(base, key, line.skill.name, note, best.check.shown, rolls, style))
    return joined(rows)


def ability_tiles(base: str, sheet: Sheet, can_edit: bool) -> SafeString:
    tiles = []
    for ability, score in sheet.scores.items():
        name, shown = sheet.library.ability_name(ability), sheet.check(ability).shown
        inside = f'<span class="sr">Roll {escape(name)} </span>{shown}'
        check = f'<button name="key" value="check.{ability}">{inside}</button>'
        if not can_edit:
            check = figure(base, f"check.{ability}", f"{name} check", shown)
        tiles.append(f"<div>{tile(base, f'ability.{ability}', name[:3], score.total)}{check}</div>")
    return joined(tiles)


def attack_row(base: str, key: str, name: str, note: str, figures: str, can_edit: bool) -> str:
    inside = f"<span>{escape(name)}<small>{escape(note)}</small></span>"
    if can_edit:
        left = f'<a class="pick" href="{base}attack/{escape(key)}/" data-dialog>{inside}</a>'
    else:
        left = f'<span class="pick">{inside}</span>'
    return f'<li id="attack-{escape(key)}">{left}{figures}</li>'


@lru_cache(maxsize=2048)
def chip(element_id: str, value: str, label: str, on: bool) -> str:
    return (
        f'<button class="chip" id="{escape(element_id)}" name="set" value="{escape(value)}" '
        f'aria-pressed="{"true" if on else "false"}">{escape(label)}</button>'
    )


def stepper(key: str, title: str, shown: object, less: int | None, more: int | None) -> str:
    """Its buttons send "key:less" and "key:more". None switches one off."""
    key, title = escape(key), escape(title)

    def button(word: str, sign: str, amount: int | None) -> str:
        # A disabled button would drop the keyboard's focus.
        does = (
            'type="button" aria-disabled="true"' if amount is None else f'name="set" value="{key}:{amount}"'
        )
        return f'<button id="{word}-{key}" {does} aria-label="{title}: one {word}">{sign}</button>'

    return (
        f'<span class="stepper">{button("less", "−", less)}<b>{shown}</b>{button("more", "+", more)}</span>'
    )


def toggle_control(toggle: Toggle, note: str = "") -> str:
    feature, amount = toggle.feature, min(toggle.active.amount, toggle.most) if toggle.active else 0
    if toggle.most <= 1:
        label = f"{feature.name} · {note}" if note else feature.name
        return chip(
            f"t-{feature.slug}", f"{feature.slug}:{int(not toggle.active)}", label, bool(toggle.active)
        )
    less, more = amount - 1 if amount else None, amount + 1 if amount < toggle.most else None
    dial = stepper(f"{feature.slug}", feature.name, amount, less, more).replace(' id="', ' id="t-')
    return f'<span class="dial{" on" * bool(amount)}">{escape(feature.name)}{dial}</span>'


@lru_cache(maxsize=2048)
def entry_link(base: str, slug: str, name: str, note: str = "") -> str:
    small = f"<small>{escape(note)}</small>" if note else ""
    address = f"{base}entries/{escape(slug)}/"
    return f'<a class="pick" href="{address}" data-dialog><span>{escape(name)}{small}</span></a>'


def ware_row(slug: str, name: str, notes: Iterable[str], price: int | None) -> str:
    name, note = escape(name), escape(" · ".join(filter(None, notes)))
    action = '<small class="why">Not for sale</small>'
    if price is not None:
        words = (
            f'Buy<span class="sr"> {name} for</span> {price:,}'
            if price
            else f'Add<span class="sr"> {name}</span>'
        )
        action = f'<button class="small nowrap" name="item" value="{escape(slug)}">{words}</button>'
    return f'<li><span class="grow">{name}<small>{note}</small></span>{action}</li>'
