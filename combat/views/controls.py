"""The tracker's buttons: for the turn, for those who are ticked, and for one combatant."""

from collections.abc import Callable
from functools import partial
from urllib.parse import urlencode

from django.core.exceptions import PermissionDenied
from django.forms import model_to_dict
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from characters.actions.write import Actor
from characters.models.access import Seat, campaign_seat
from characters.rules.refusal import Refusal
from characters.views.editing import holding_the_table
from characters.views.replies import cleaned, done, form_page, posted, shows_and_takes
from characters.views.requests import actor_of, user_id
from combat.actions import combatants, deeds, departures, effects, initiative, turns, wounds
from combat.actions.frames import campaign_of_combatant
from combat.forms.encounter import ChangeForm, CombatantForm, EffectForm, ReadyForm
from combat.models.fighters import Fighter, chosen_fighters, combatant_fighter
from combat.views import lines
from combat.views.encounters import gm_encounter

FOR_THE_TICKED: dict[str, Callable[[Actor, int, list[str]], str]] = {
    "worse": partial(wounds.move_on_track, steps=1),
    "better": partial(wounds.move_on_track, steps=-1),
    "hide": combatants.switch_hidden,
    "numbers": combatants.switch_numbers,
    "remove": departures.remove,
}
FOR_ONE: dict[str, Callable[[Actor, str], None]] = {
    "delay": turns.delay,
    "resume": turns.resume,
    "seize": turns.seize_turn,
    "trigger": turns.trigger,
    "recover": deeds.recover,
    "second-wind": deeds.second_wind,
    "recharge": deeds.recharge_shields,
    "survive": deeds.survive,
}


@require_POST
def next_turn(request: HttpRequest, pk: int) -> HttpResponse:
    return done(request, turns.next_turn(actor_of(request), pk, request.POST.get("moment", "")))


@require_POST
def reroll(request: HttpRequest, pk: int) -> HttpResponse:
    initiative.reroll(actor_of(request), pk)
    return done(request)


@require_POST
def change(request: HttpRequest, pk: int) -> HttpResponse:
    do, who, amount, kind = cleaned(ChangeForm(request.POST)).values()
    actor = actor_of(request)
    if do in FOR_THE_TICKED:
        return done(request, FOR_THE_TICKED[do](actor, pk, who))
    if amount is not None and do == "damage":
        return done(request, wounds.deal_damage(actor, pk, who, amount, kind))
    if amount is not None and do in ("heal", "bonus"):
        return done(
            request, (wounds.heal if do == "heal" else wounds.give_bonus_hit_points)(actor, pk, who, amount)
        )
    gm_encounter(request, pk)
    if do == "effect":
        return redirect(f"/encounters/{pk}/effect/?{urlencode({'who': who}, doseq=True)}")
    raise Refusal("Type an amount first.")


@shows_and_takes
def effect(request: HttpRequest, pk: int) -> HttpResponse:
    _, encounter = gm_encounter(request, pk)
    who = cleaned(ChangeForm({"do": "effect", "who": request.GET.getlist("who")}))["who"]
    fighters = chosen_fighters(encounter, who)
    form = EffectForm(posted(request), fighters)
    if form.is_valid():
        return done(
            request,
            effects.add_effect(actor_of(request), pk, who, form.active()),
            encounter.get_absolute_url(),
        )
    context = {"form": form, "names": ", ".join(fighter.name for fighter in fighters), "encounter": encounter}
    return render(request, "combat/effect.html", context, status=422 if form.errors else 200)


def _controlled(request: HttpRequest, key: str, gm: bool = False) -> tuple[Seat, Fighter]:
    seat = campaign_seat(user_id(request), campaign_of_combatant(key))
    fighter = combatant_fighter(seat.campaign, key, seat.is_gm)
    if not seat.is_gm and (gm or not fighter.played_by(user_id(request))):
        raise PermissionDenied("Only a GM can do that.")
    return seat, fighter


@shows_and_takes
def combatant(request: HttpRequest, key: str) -> HttpResponse:
    """Its panel, and the steps that the panel's buttons take."""
    if request.method == "POST":
        return _take_step(request, key)
    seat, fighter = _controlled(request, key)
    assert fighter.combatant is not None
    encounter = fighter.combatant.encounter
    context = {
        "panel": lines.panel(fighter, seat.is_gm),
        "is_gm": seat.is_gm,
        "back": encounter.get_absolute_url(),
    }
    return render(
        request, "combat/combatant.html", context | {"here": f"/encounters/{encounter.pk}/" * seat.is_gm}
    )


def _take_step(request: HttpRequest, key: str) -> HttpResponse:
    actor, news = actor_of(request), ""
    step, _, subject = request.POST.get("step", "").partition(":")
    if step in FOR_ONE:
        FOR_ONE[step](actor, key)
    elif step == "done":
        news = turns.finish_turn(actor, key, subject)
    elif step == "initiative":
        initiative.type_roll(actor, key, request.POST.get("dice", ""))
    elif step in ("spend", "unspend"):
        deeds.tick(actor, key, subject, spent=step == "spend")
    elif step == "end":
        effects.end_effect(actor, key, subject)
    elif step == "skill":
        news = deeds.roll_skill(actor, key, request.POST.get("skill", ""))
    else:
        raise Http404
    return done(request, news)


@shows_and_takes
def ready(request: HttpRequest, key: str) -> HttpResponse:
    seat, fighter = _controlled(request, key)
    form, back = ReadyForm(posted(request)), f"{seat.campaign.get_absolute_url()}fight/"
    if form.is_valid():
        turns.ready(actor_of(request), key, form.cleaned_data["trigger"])
        return done(request, to=back)
    return form_page(request, f"{fighter.name} readies an action", "Ready", back, form)


@shows_and_takes
@holding_the_table(campaign_of_combatant)
def edit_combatant(request: HttpRequest, key: str) -> HttpResponse:
    _, fighter = _controlled(request, key, gm=True)
    seat = fighter.combatant
    assert seat is not None
    form = CombatantForm(
        posted(request),
        initial={"name": fighter.name} | model_to_dict(seat, ["group", "initiative", "hits_wait"]),
    )
    npc = fighter.character.npc
    for name, applies in (("name", npc), ("hits_wait", npc), ("initiative", seat.encounter.running)):
        if not applies:
            del form.fields[name]
    back = seat.encounter.get_absolute_url()
    if form.is_valid():
        combatants.edit_combatant(actor_of(request), key, **form.cleaned_data)
        return done(request, to=back)
    return form_page(request, fighter.name, "Save", back, form)
