"""The advisor's page: the best ways to spend points on one formula talent."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe
from django.views.decorators.vary import vary_on_headers

from characters.models.access import character_access
from characters.models.loading import sheet_of
from characters.rules.refusal import Refusal
from characters.rules.sentences import listed
from characters.views.replies import cleaned, go_to
from characters.views.requests import actor_of, is_htmx, user_id
from combat.actions.plans import buy_plan
from combat.forms.odds import AdvisorForm, PlanForm
from combat.rules.odds import Odds, hit_points, percent
from combat.rules.planning import Study, rested, typical_foe
from combat.rules.plans import Aim, Plan, Question
from combat.views.chart import Series, line_chart
from combat.views.odds import average, known_characters
from combat.views.throttle import throttled


def _measure(question: Question) -> str:
    if question.aim is Aim.DROP:
        return f"Chance to drop in {question.attacks} attack{'s' * (question.attacks > 1)}"
    return "Damage per attack" if question.aim is Aim.DAMAGE else "Chance to win the duel"


def _plan(study: Study, plan: Plan) -> dict[str, Any]:
    changes, odds = study.changes(plan), Odds(study.after(plan))
    formulas = []
    for change in changes:
        before = getattr(change.talent, change.kind).formula
        elsewhere = f" ({change.talent.talent.name})" * (change.talent is not study.talent)
        formulas.append(
            (f"{change.kind.title()}{elsewhere}", change.dice, str(before.with_extra_dice(change.dice)))
        )
    return {
        "cost": plan.cost,
        "formulas": formulas,
        "hit": percent(odds.hit),
        "damage": average(odds.expected_damage),
        "purchases": ",".join(
            f"{change.talent.talent.slug} {change.improvement.improvement.slug} {change.purchases}"
            for change in changes
        ),
    }


def _advice(study: Study, question: Question) -> dict[str, Any]:
    # NumPy costs each worker 12 MB, so it loads when someone first asks for advice.
    from combat.rules.advisor import advise

    advice, chances, measure = advise(question), question.aim is not Aim.DAMAGE, _measure(question)
    shown = percent if chances else average
    best, now, defender = advice.best(), Odds(study.matchup), study.matchup.defender

    def dice(plan: Plan) -> list[int]:
        return [count * step for count, step in zip(plan[:3], question.prices.steps, strict=True)]

    points = [(dice(plan)[2], plan.value) for plan in advice.trade_off]
    series = [
        Series("The rest spent as well as it can be", points),
        Series("Now", [(x, advice.before) for x, _ in (points[0], points[-1])], 2),
    ]
    ring = (dice(best[0])[2], best[0].value) if best else None
    return {
        "measure": measure,
        "aim": question.aim.value,
        "before": {
            "value": shown(advice.before),
            "hit": percent(now.hit),
            "damage": average(now.expected_damage),
        },
        "plans": [_plan(study, plan) | {"value": shown(plan.value)} for plan in best],
        "chart": line_chart(series, "Damage dice bought", measure, chances=chances, ring=ring),
        "splits": [(*dice(plan), plan.cost, shown(plan.value)) for plan in advice.trade_off],
        "foe": {
            "name": study.foe.name,
            "classes": study.foe.class_line,
            "hp": hit_points(defender.body),
            "defensive": str(defender.defensive.rolled.bound(dict(defender.defensive.values))),
            "attack": listed([each.name for each in study.replies], "or") if question.replies else "",
        },
    }


@require_safe
@vary_on_headers("HX-Request")
@throttled
def advisor(request: HttpRequest, pk: int, slug: str) -> HttpResponse:
    access = character_access(user_id(request), pk)
    sheet, foes = rested(sheet_of(access.character)), known_characters(user_id(request), access.character)
    if slug not in sheet.formula_talents:
        raise Http404
    left = sheet.talent_points_left
    form = AdvisorForm(request.GET.dict(), {key: foe.name for key, foe in foes.items()}, left)
    context: dict[str, Any] = {
        "character": access.character,
        "can_edit": access.can_edit,
        "talent": sheet.formula_talents[slug].talent,
        "left": left,
        "d20": sheet.ruleset.d20,
        "form": form,
    }
    if form.is_valid():
        asked = form.cleaned_data
        foe = rested(sheet_of(foes[asked["foe"]])) if asked["foe"] in foes else typical_foe(sheet)
        study = Study(sheet, slug, foe)
        try:
            context |= _advice(study, study.question(asked["budget"], Aim(asked["aim"]), asked["attacks"]))
        except Refusal as refusal:
            context["problem"] = str(refusal)
    return render(request, "combat/odds/advisor.html" + "#advice" * is_htmx(request), context)


@require_POST
def buy(request: HttpRequest, pk: int, slug: str) -> HttpResponse:
    character_access(user_id(request), pk, edit=True)
    event = buy_plan(actor_of(request), pk, **cleaned(PlanForm(request.POST)))
    return go_to(request, reverse("advisor", args=[pk, slug]), f"{event.text}.")
