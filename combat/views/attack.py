"""Attacking and assisting, from the sheet or from the tracker.

From the tracker (`?in=fight`) the result appears on the page. From anywhere else it goes to the tray.
"""

from typing import Any, NamedTuple

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_safe
from django.views.decorators.vary import vary_on_headers

from characters.models.access import campaign_seat, character_access
from characters.rules.damage import body_of
from characters.rules.refusal import Refusal
from characters.views.replies import cleaned, done, shows_and_takes
from characters.views.requests import actor_of, is_htmx, user_id
from combat.actions import answers, assists, attacks, resolving
from combat.forms.attack import AssistForm, AttackForm, StepForm
from combat.models import Combatant, PendingAttack
from combat.models.fighters import Fighter, acting_fighter, running_encounter, within_reach
from combat.rules import options
from combat.rules.labels import effect_name, health
from combat.rules.options import Option
from combat.views.cards import MOST_CARDS, Viewer, card, open_cards, viewer_of
from combat.views.odds import glance

# Past this many targets, the odds are shown for the first alone.
MOST_GLANCES = 12
PLAIN = attacks.Plan()


class TargetLine(NamedTuple):
    key: str
    name: str
    health: str
    odds: str


def _in_fight(request: HttpRequest) -> bool:
    return request.GET.get("in") == "fight"


def _target_lines(
    fighter: Fighter,
    is_gm: bool,
    chosen: Option | None = None,
    friendly: bool = False,
    plan: attacks.Plan = PLAIN,
) -> list[TargetLine]:
    """The other side first, or for something `friendly` one's own; the fallen last, unless it would help."""
    found = [each for each in within_reach(fighter, is_gm) if friendly or each.key != fighter.key]
    found.sort(
        key=lambda f: (f.down and not friendly, (f.character.npc == fighter.character.npc) != friendly)
    )
    lines = []
    for place, target in enumerate(found):
        known, body = is_gm or not target.veiled, body_of(target.sheet)
        weigh = known and chosen and chosen.opposed and not chosen.power and place < MOST_GLANCES
        state = f"{body.hp}/{body.max_hp} HP" if known and not body.down else health(body)
        odds = (
            glance(attacks.planned_matchup(fighter, chosen, target, plan, target.key))
            if weigh and chosen
            else ""
        )
        lines.append(
            TargetLine(target.key, target.name, f"hidden · {state}" if target.hidden else state, odds)
        )
    return lines


def _dialog(request: HttpRequest, template: str, fighter: Fighter, **context: Any) -> HttpResponse:
    return render(request, template, {"fighter": fighter, "in_fight": _in_fight(request), **context})


def _viewer(request: HttpRequest, pending: PendingAttack) -> Viewer:
    me = user_id(request)
    if pending.campaign_id is None:
        return Viewer(character_access(me, pending.character_id, edit=True).can_edit)
    viewer = viewer_of(me, pending.campaign_id, campaign_seat(me, pending.campaign_id).is_gm)
    if pending.secret and not viewer.is_gm:
        raise Http404
    return viewer


def _result(request: HttpRequest, pending: PendingAttack) -> HttpResponse:
    if _in_fight(request):
        return done(request, to=f"/campaigns/{pending.campaign_id}/fight/")
    if not is_htmx(request):
        return redirect(pending)
    response = render(request, "combat/card.html", {"card": card(pending, _viewer(request, pending))})
    response["HX-Trigger"] = "changed"
    return response


def _reweighed(request: HttpRequest, fighter: Fighter, is_gm: bool, key: str) -> HttpResponse:
    """The odds beside each target, for the situation now chosen in the open dialog."""
    plan = attacks.Plan(**cleaned(AttackForm(request.GET)))
    chosen = options.option(
        fighter.sheet.assuming(slug for slug in plan.situations if slug in fighter.sheet.toggles), key
    )
    return render(
        request, "combat/attack.html#odds", {"targets": _target_lines(fighter, is_gm, chosen, plan=plan)}
    )


@shows_and_takes
@vary_on_headers("HX-Target")
def attack(request: HttpRequest, pk: int, key: str) -> HttpResponse:
    copy = request.GET.get("as", "")
    if request.method == "POST":
        plan = attacks.Plan(**cleaned(AttackForm(request.POST)))
        return _result(request, attacks.attack(actor_of(request), pk, key, plan, copy))
    access = character_access(user_id(request), pk, edit=True)
    fighter = acting_fighter(access.character, copy)
    if request.headers.get("HX-Target") == "reweigh":
        return _reweighed(request, fighter, access.is_gm, key)
    sheet, chosen = fighter.sheet, options.option(fighter.sheet, key)
    targets = _target_lines(fighter, access.is_gm, chosen, chosen.heals) if chosen.takes_target else []
    attacking = chosen.opposed and not chosen.power
    return _dialog(
        request,
        "combat/attack.html",
        fighter,
        option=chosen,
        area=chosen.attack.area and bool(targets),
        splash=bool(chosen.weapon and chosen.weapon.area == "splash"),
        targets=targets,
        attacking=attacking,
        situations=options.situations(chosen),
        covers=options.covers(sheet) if chosen.opposed and targets else [],
        active=[effect_name(sheet, active) for active in options.counting(chosen)],
        out_of_turn=bool(fighter.encounter) and not fighter.has_turn,
        copy=copy,
    )


def _take_step(request: HttpRequest, key: str) -> PendingAttack:
    values, actor = cleaned(StepForm(request.POST)), actor_of(request)
    step, subject, name = [*values["step"].split(":", 2), "", ""][:3]
    match step:
        case "force":
            return resolving.add_force_point(actor, key, values["dice"])
        case "damage":
            return resolving.roll_damage(actor, key, subject, values["dice"])
        case "apply":
            return resolving.apply(actor, key, subject)
        case "dismiss":
            return resolving.dismiss(actor, key, subject)
        case "answer":
            return answers.answer(actor, key, subject, name, values["dice"])
        case "guard":
            return answers.take_instead(actor, key, subject, name)
    raise Refusal("An attack has no such step.")


@shows_and_takes
def pending_attack(request: HttpRequest, key: str) -> HttpResponse:
    if request.method == "POST":
        return _result(request, _take_step(request, key))
    try:
        pending = get_object_or_404(PendingAttack.objects.select_related("encounter"), key=key)
        shown = card(pending, _viewer(request, pending))
    except Http404:
        # A card in the tray outlives an attack that is undone.
        if "X-Live" not in request.headers:
            raise
        return render(request, "combat/card.html#gone", {"key": key})
    if is_htmx(request):
        return render(request, "combat/card.html", {"card": shown})
    side = pending.exchange.attacker
    in_fight = pending.campaign_id and (side.veiled or pending.encounter_id)
    back = f"/campaigns/{pending.campaign_id}/fight/" if in_fight else f"/characters/{side.character}/"
    return render(request, "combat/result.html", {"card": shown, "back": back})


@require_safe
def unfinished(request: HttpRequest, pk: int) -> HttpResponse:
    """For the top of a sheet: the fight it is in, and the attacks that wait for it."""
    character = character_access(user_id(request), pk, edit=True).character
    waiting = PendingAttack.objects.filter(campaign=character.campaign_id, open=True, secret=False)
    if character.campaign_id is None:
        waiting = waiting.filter(character=character)
    newest = waiting.select_related("encounter").order_by("-pk")[: 2 * MOST_CARDS]
    cards = [each for each in open_cards(newest, Viewer(False, {pk})) if each.has_steps]
    encounter = None if character.npc else running_encounter(character.campaign)
    seat = encounter and Combatant.objects.filter(encounter=encounter, character=character).first()
    context = {
        "cards": cards[:3],
        "encounter": seat and encounter,
        "seat": seat,
        "has_turn": bool(encounter and seat and seat.key == encounter.shown_turn),
    }
    return render(request, "combat/unfinished.html", context)


@shows_and_takes
def assist(request: HttpRequest, pk: int) -> HttpResponse:
    copy = request.GET.get("as", "")
    if request.method == "POST":
        kind, target, skill, dice = cleaned(AssistForm(request.POST)).values()
        event = assists.assist(actor_of(request), pk, kind, target, skill, dice, copy)
        if _in_fight(request) or not is_htmx(request):
            to = f"/campaigns/{event.campaign_id}/fight/" if _in_fight(request) else f"/characters/{pk}/"
            return done(request, event.text, to)
        response = render(request, "combat/assist.html#result", {"event": event})
        response["HX-Trigger"] = "changed"
        return response
    access = character_access(user_id(request), pk, edit=True)
    fighter = acting_fighter(access.character, copy)
    sheet = fighter.sheet
    medicine = sheet.skill(sheet.ruleset.first_aid_skill)
    return _dialog(
        request,
        "combat/assist.html",
        fighter,
        kinds=[pair for pair in assists.KINDS.items() if medicine or pair[0] != "first-aid"],
        skills=[(line.skill.slug, f"{line.skill.name} {line.best.check.shown}") for line in sheet.skills],
        targets=_target_lines(fighter, access.is_gm, friendly=True),
    )
