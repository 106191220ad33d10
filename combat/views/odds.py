"""Odds beside an attack or a check."""

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache, partial
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe
from django.views.decorators.vary import vary_on_headers

from characters.models import Character
from characters.models.access import Access, access_to, character_access, role_in
from characters.models.loading import sheet_of
from characters.rules.dice import Kind
from characters.rules.refusal import Refusal
from characters.rules.sheet import Sheet
from characters.views.requests import user_id
from combat.forms.odds import TYPED, TYPICAL, TargetForm
from combat.models.fighters import acting_fighter, within_reach
from combat.rules import options, profiles
from combat.rules.attack import Defender, Matchup, PoolAttack
from combat.rules.odds import Odds, check_totals, percent
from combat.rules.planning import typical_foe
from combat.rules.tactics import Trade, trades
from combat.views.throttle import throttled

D20_DCS = range(10, 36, 5)
POOL_DCS = range(1, 5)


def average(damage: Fraction | float) -> str:
    return "<0.1" if 0 < damage < 0.05 else f"{float(damage):,.1f}"


@lru_cache(maxsize=1024)
def glance(matchup: Matchup) -> str:
    """One line to set beside a target. Show it only to someone who may know that target's numbers."""
    try:
        odds = Odds(matchup)
    except Refusal:
        return ""
    figures = [f"{percent(odds.hit)} to hit"]
    if not matchup.attack.harmless:
        figures.append(f"{average(odds.expected_damage)} damage")
        if matchup.defender.body.threshold is not None:
            figures.append(f"{percent(odds.threshold)} threshold")
        figures.append(f"{percent(odds.drop)} drop")
    return " · ".join(figures)


def known_characters(viewer: int, character: Character) -> dict[str, Character]:
    """The others in a character's campaign whose sheets the viewer may read, party first."""
    if character.campaign is None:
        return {}
    role = role_in(viewer, character.campaign)
    others = character.campaign.characters.filter(retired=False).exclude(pk=character.pk)
    return {f"c-{c.pk}": c for c in others.order_by("npc", "name", "pk") if access_to(viewer, c, role)}


def _sides(viewer: int, access: Access, by: str) -> tuple[Sheet, dict[str, tuple[str, Callable[[], Sheet]]]]:
    """The attacker, and the name and sheet of each target whose numbers the viewer may know."""
    character = access.character
    attacker = acting_fighter(character, by)
    seated = attacker.encounter and role_in(viewer, character.campaign)
    near = within_reach(attacker, access.is_gm) if seated else []
    known = [each for each in near if each.key != attacker.key and (access.is_gm or not each.veiled)]
    # The other side comes first, since the first is the one shown.
    known.sort(key=lambda each: each.character.npc == character.npc)
    targets: dict[str, tuple[str, Callable[[], Sheet]]] = {
        each.key: (each.name, partial(getattr, each, "sheet")) for each in known
    }
    listed = {each.character.pk for each in known}
    for key, other in known_characters(viewer, character).items():
        if other.pk not in listed:
            targets[key] = (other.name, partial(sheet_of, other))
    return attacker.sheet, targets


def _advice(trade: Trade) -> dict[str, Any]:
    name, damages, best = trade.name, trade.damages, trade.best
    if not best:
        verdict = f"{name} does not pay"
    else:
        verdict = f"{name} is best at {best}" if len(damages) > 2 else f"{name} pays"
    labels = ["Off", *(map(str, range(1, len(damages))) if len(damages) > 2 else ["On"])]
    return {
        "verdict": verdict,
        "gain": f"{average(max(damages[1:]))} damage per attack with it, {average(damages[0])} without",
        "now": labels[min(trade.current, len(labels) - 1)].lower(),
        "amounts": list(zip(labels, map(average, damages), strict=True)) if len(damages) > 2 else [],
    }


def _figures(attacker: Sheet, key: str, target: Sheet | Defender, hp_known: bool) -> dict[str, Any]:
    def matchup_of(sheet: Sheet) -> Matchup:
        if isinstance(target, Defender):
            return Matchup(profiles.attack(sheet, key), target)
        return profiles.matchup(sheet, key, target)

    matchup = matchup_of(attacker)
    odds, attack, body = Odds(matchup), matchup.attack, matchup.defender.body
    if isinstance(attack, PoolAttack):
        offensive, defensive = (
            p.rolled.bound(dict(p.values)) for p in (matchup.offensive, matchup.defensive)
        )
        contest = f"{offensive} against {defensive}"
        locations = [(each.name, each.margin, percent(odds.reaches(each))) for each in attack.locations]
    else:
        contest, locations = f"d20{matchup.bonus:+d} against Reflex {matchup.defense}", []
    stats = [
        ("Hit", percent(odds.hit), f"{percent(odds.critical)} critical" if odds.critical else "per attack")
    ]
    if not attack.harmless:
        stats.append(("Damage", average(odds.expected_damage), "per attack"))
        if body.threshold is not None:
            stats.append(("Threshold", percent(odds.threshold), f"to reach {body.threshold}"))
        if hp_known:
            stats.append(("Drop", percent(odds.drop), f"from {body.hp} hp"))
    advice = [_advice(trade) for trade in trades(attacker, key, matchup_of) if len(trade.damages) > 1]
    return {"contest": contest, "stats": stats, "locations": locations, "advice": advice}


@require_safe
@vary_on_headers("HX-Target")
@throttled
def attack_odds(request: HttpRequest, pk: int, key: str) -> HttpResponse:
    access = character_access(user_id(request), pk)
    by = request.GET.get("by", "")
    attacker, targets = _sides(user_id(request), access, by)
    if not (name := profiles.attacks(attacker).get(key)):
        raise Http404
    situations = options.situations(options.option(attacker, key))
    assumed = [feature.slug for feature in situations if feature.slug in request.GET.getlist("on")]
    attacker = attacker.assuming(assumed)
    form = TargetForm(
        {field: request.GET.get(field, "") for field in TargetForm.base_fields},
        {key: label for key, (label, _) in targets.items()},
        pools=key not in attacker.weapons,
        d20=attacker.ruleset.d20,
    )
    context: dict[str, Any] = {"character": access.character, "name": name, "form": form, "by": by}
    context |= {
        "d20": attacker.ruleset.d20,
        "situations": situations,
        "assumed": assumed,
        "typing": form.data["target"] == TYPED,
    }
    if form.is_valid():
        choice = form.cleaned_data["target"]
        if choice == TYPED:
            target: Sheet | Defender | None = form.defender()
        else:
            target = typical_foe(attacker) if choice == TYPICAL else targets[choice][1]()
        try:
            if target:
                context |= _figures(attacker, key, target, choice != TYPED or bool(form.cleaned_data["hp"]))
        except Refusal as refusal:
            context["problem"] = str(refusal)
    inner = request.headers.get("HX-Target") == "attack-odds"
    return render(request, "combat/odds/attack.html" + "#odds" * inner, context)


@require_safe
@vary_on_headers("HX-Target")
def check_odds(request: HttpRequest, pk: int, key: str) -> HttpResponse:
    """`key` is that of the sheet's number: "skill.pilot" or "check.str"."""
    character = character_access(user_id(request), pk).character
    sheet = sheet_of(character)
    group, _, slug = key.partition(".")
    if group == "skill" and (line := sheet.skill(slug)):
        name, check, rerolls = line.skill.name, line.best.check, bool(line.best.reroll)
    elif group == "check" and slug in sheet.scores:
        name, check, rerolls = sheet.library.ability_name(slug), sheet.check(slug), False
    else:
        raise Http404
    found = check_totals(check)
    chances = [(dc, found.at_least(dc)) for dc in (D20_DCS if check.kind is Kind.D20 else POOL_DCS)]
    context = {
        "character": character,
        "name": name,
        "shown": check.shown,
        "rows": [(dc, percent(chance), percent(1 - (1 - chance) ** 2)) for dc, chance in chances],
        "rerolls": rerolls,
    }
    inner = request.headers.get("HX-Target") == "check-odds"
    return render(request, "combat/odds/check.html" + "#odds" * inner, context)
