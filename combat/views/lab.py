"""The dice lab: open to anyone, with its whole state in the address."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate
from typing import Any, NamedTuple

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.html import escape
from django.utils.http import urlencode
from django.utils.safestring import SafeString, mark_safe
from django.views.decorators.http import require_safe
from django.views.decorators.vary import vary_on_headers

from characters.rules.dice import Kind, RandomDice, roll_formula, usual_kind
from characters.rules.formula import POOL_SIDES, Formula, FormulaError, parse, read_values
from characters.rules.refusal import Refusal
from characters.views.requests import is_htmx
from combat.forms.lab import KINDS, SLOTS, LabForm
from combat.rules.attack import Pool
from combat.rules.distribution import Distribution, totals
from combat.rules.lab import Contest
from combat.rules.odds import percent
from combat.views.chart import Chart, Series, line_chart
from combat.views.throttle import throttled
from project.address import shareable

OPENING = {"f1": "Attack Bonus + Dex + 5d6", "f2": "Attack Bonus + Dex + 8d6", "values": "BAB = 4, Dex = 3"}
EXAMPLES: dict[str, dict[str, str | int]] = {
    "A pool attack": {"f1": "7 + 12d6", "defense": "6 + 10d6", "damage": "8 + 8d6", "hp": 60, "attacks": 3},
    "A blaster shot": {"f1": "d20 + 7", "defense": "18", "damage": "3d8 + 3", "hp": 30, "attacks": 3},
    "Three weapons": {"f1": "3d6 + 4", "f2": "3d8", "f3": "2d10 + 2", "view": "least"},
}
_EXAMPLE_QUERIES = {name: urlencode(query) for name, query in EXAMPLES.items()}
_CAPTIONS = {Kind.DAMAGE: "faces summed", Kind.SIXES: "6s score"}
# The chart leaves out tails that would be flat lines. The table has every total.
_FAINT = 0.0001


class Problem(NamedTuple):
    """What is wrong with a field and, for a formula, its text before and from the fault."""

    label: str
    message: str
    before: str = ""
    after: str = ""


@dataclass(frozen=True)
class Curve:
    slot: int
    formula: Formula
    kind: Kind
    distribution: Distribution

    @property
    def caption(self) -> str:
        return _CAPTIONS.get(self.kind, "4, 5 and 6 score")

    @property
    def summary(self) -> str:
        weights = self.distribution.weights
        return f"Average {float(self.distribution.mean):,.2f}, from {min(weights):,} to {max(weights):,}"

    def _rows(self) -> Iterator[tuple[int, int, int]]:
        """Each total with its weight, and the weight of it and all above."""
        weights, total = self.distribution
        above = accumulate(weights.values(), lambda left, weight: left - weight, initial=total)
        return zip(weights, weights.values(), above, strict=False)

    def series(self, at_least: bool) -> Series:
        total = self.distribution.total
        points = [
            (value, (above if at_least else weight) / total)
            for value, weight, above in self._rows()
            if min(above, total - above + weight) / total >= _FAINT
        ]
        return Series(str(self.formula), points, self.slot)

    def table(self) -> SafeString:
        """Built here because it can run to a thousand rows."""
        total = self.distribution.total

        def cell(weight: int) -> str:
            return f'<td class="num">{escape(percent(Fraction(1) if weight == total else weight / total))}'

        return mark_safe(
            "".join(f"<tr><th>{v}{cell(weight)}{cell(above)}" for v, weight, above in self._rows())
        )


class Lab:
    """Works out all that can be from what is typed, and notes what cannot."""

    def __init__(self, form: LabForm) -> None:
        self.problems = [
            Problem(str(form.fields[name].label or name), str(errors[0]))
            for name, errors in form.errors.items()
        ]
        self.data = form.cleaned_data
        self.values: dict[str, int] = {}
        with self._noting("Values"):
            self.values = read_values([self.data.get("values", "")])
        typed = [slot for slot in SLOTS if self.data.get(f"f{slot}")]
        self.attacker = (
            (self.data.get("attacker") or min(typed, default=1)) if self.data.get("defense") else None
        )
        self.curves = [curve for slot in typed if (curve := self._curve(slot))]

    @contextmanager
    def _noting(self, label: str) -> Iterator[None]:
        try:
            yield
        except FormulaError as error:
            before, after = error.text[: error.position], error.text[error.position :]
            self.problems.append(Problem(label, f"{error.problem}.", before, after or "…"))
        except Refusal as refusal:
            self.problems.append(Problem(label, str(refusal)))

    def _kind(self, slot: int, formula: Formula) -> Kind:
        if reading := self.data.get(f"k{slot}"):
            return KINDS[reading]
        # Beside a defense, every formula of d6 is read as an attack would be, so that they compare.
        pool = self.attacker and formula.dice and all(term.sides == POOL_SIDES for term in formula.dice)
        return Kind.OFFENSIVE if pool else usual_kind(formula)

    def _curve(self, slot: int) -> Curve | None:
        with self._noting(f"Formula {slot}"):
            formula = parse(self.data[f"f{slot}"])
            kind = self._kind(slot, formula)
            return Curve(slot, formula, kind, totals(Pool(formula, tuple(self.values.items())), kind))
        return None

    def _formula(self, name: str) -> Formula | None:
        with self._noting(name.title()):
            return parse(self.data[name]).bound(self.values) if self.data.get(name) else None
        return None

    def curve(self, slot: object) -> Curve | None:
        return next((curve for curve in self.curves if str(curve.slot) == str(slot)), None)

    def chart(self) -> Chart | None:
        at_least = self.data.get("view") == "least"
        series = [curve.series(at_least) for curve in self.curves]
        label = "Chance of at least" if at_least else "Chance of exactly"
        return line_chart(series, "Total", label, chances=True) if series else None

    def contest(self) -> dict[str, Any] | None:
        defense, damage, curve = self._formula("defense"), self._formula("damage"), self.curve(self.attacker)
        if self.attacker and not self.data.get(f"f{self.attacker}"):
            self.problems.append(
                Problem(f"Formula {self.attacker}", "Type it, to set it against the defense.")
            )
        if not (defense and curve):
            return None
        hp, attacks = self.data.get("hp"), self.data.get("attacks") or 1
        with self._noting("Against a defense"):
            verdict = Contest(
                curve.formula.bound(self.values), curve.kind, defense, damage, hp, attacks
            ).verdict()
            stats = [("Success", percent(verdict.success), "per roll")]
            if verdict.expected_damage is not None:
                stats.append(("Damage", f"{float(verdict.expected_damage):,.1f}", "per attack"))
            if verdict.drop is not None:
                stats.append(("Drop", percent(verdict.drop), f"{hp} hp in {attacks} or fewer"))
            return {"title": f"{curve.formula} against {defense}", "rule": verdict.rule, "stats": stats}
        return None

    def roll(self, slot: str) -> dict[str, Any] | None:
        curve = self.curve(slot)
        return roll_formula(curve.formula, curve.kind, self.values, RandomDice()).as_json() if curve else None


@login_not_required
@require_safe
@vary_on_headers("HX-Request")
@throttled
def dice_lab(request: HttpRequest) -> HttpResponse:
    form = LabForm(request.GET)
    if not any(name in request.GET for name in form.fields):
        form = LabForm(OPENING)
    lab = Lab(form)
    context: dict[str, Any] = {"form": form, "lab": lab, "rolled": lab.roll(request.GET.get("roll", ""))}
    inline = is_htmx(request)
    if inline and "roll" in request.GET:
        if not context["rolled"]:
            return HttpResponse("Fix that formula, then roll it.", status=400, content_type="text/plain")
        return render(request, "combat/odds/lab.html#rolled", context)
    query = {name: form.data[name] for name in form.fields if form.data.get(name)}
    path = f"{request.path}?{urlencode(query or {'f1': ''})}"
    context |= {"contest": lab.contest(), "chart": lab.chart(), "link": shareable(request, path)}
    if not inline:
        return render(request, "combat/odds/lab.html", context | {"examples": _EXAMPLE_QUERIES})
    response = render(request, "combat/odds/lab.html#results", context)
    response["HX-Replace-Url"] = path
    return response
