"""A GM's look at how an encounter's two sides match up."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from characters.rules.refusal import Refusal
from characters.views.drawing import joined
from combat.models.fighters import Fighter, fighters_of, party_of
from combat.rules.forecast import MAX_PAIRS, Group, assault
from combat.rules.odds import percent
from combat.rules.tactics import Option
from combat.views.encounters import gm_encounter
from combat.views.odds import average
from combat.views.throttle import throttled


def _groups(fighters: Iterable[Fighter]) -> list[Group]:
    """Those still standing, with the identical copies of an NPC together."""
    alike: dict[object, list[Fighter]] = {}
    for fighter in fighters:
        if not fighter.down:
            alike.setdefault((fighter.character.pk, fighter.sheet.play), []).append(fighter)
    return [
        Group(f"{len(rest) + 1} × {first.character.name}" if rest else first.name, first.sheet, len(rest) + 1)
        for first, *rest in alike.values()
    ]


def _cell(target: str, option: Option | None) -> str:
    """Built here, because a template takes as long over a cell as its odds do."""
    chance, how = "—", "no attack"
    if option:
        chance, how = percent(option.odds.hit), f"{option.name}, {average(option.expected_damage)}"
    return f'<td data-label="{escape(target)}"><b>{escape(chance)}</b> <small>{escape(how)}</small></td>'


def _count(attacks: float | None) -> str:
    return "—" if attacks is None else "1,000+" if attacks > 1000 else average(attacks)


def _table(title: str, goal: str, attackers: Sequence[Group], targets: Sequence[Group]) -> dict[str, Any]:
    grid, attacks, total = assault(attackers, targets)
    heads, names = sum(group.size for group in attackers), [group.name for group in targets]
    return {
        "title": title,
        "goal": goal,
        "targets": names,
        "rows": [
            (group.name, joined(map(_cell, names, row))) for group, row in zip(attackers, grid, strict=True)
        ],
        "attacks": list(zip(names, map(_count, attacks), strict=True)),
        "total": _count(total),
        "pace": f"about {_count(total / heads)} rounds at one attack each" if total else "it cannot be done",
    }


@require_safe
@throttled
def forecast(request: HttpRequest, pk: int) -> HttpResponse:
    (campaign, _), encounter = gm_encounter(request, pk)
    fighters = fighters_of(encounter)
    foes = _groups(each for each in fighters if each.character.npc)
    party = _groups([each for each in fighters if not each.character.npc] or party_of(campaign))
    if len(party) * len(foes) > MAX_PAIRS:
        raise Refusal(f"A forecast compares at most {MAX_PAIRS} different pairs of hero and opponent.")
    tables = []
    if party and foes:
        tables = [
            _table("The party attacks", "To drop the opponents", party, foes),
            _table("The opponents attack", "To drop the party", foes, party),
        ]
    context = {"encounter": encounter, "tables": tables, "has_party": bool(party)}
    d20 = any(group.sheet.ruleset.d20 for group in party)
    return render(request, "combat/odds/forecast.html", {**context, "d20": d20})
