from typing import Any

from django import forms

from characters.rules.damage import Body
from characters.rules.formula import Formula, parse
from characters.rules.refusal import Refusal
from combat.forms.lab import formula_field
from combat.rules.attack import Defender, Pool
from combat.rules.distribution import MAX_REPEATS
from combat.rules.plans import MAX_BUDGET, Aim

TYPICAL, TYPED = "typical", "typed"
MOST_TYPED = 9999


class TargetForm(forms.Form):
    """`targets` are those whose numbers the viewer may know; any other defense has to be typed."""

    target = forms.ChoiceField()
    reflex = forms.IntegerField(min_value=-MOST_TYPED, max_value=MOST_TYPED, required=False)
    defensive = formula_field("Defensive formula", "6 + 4d6")
    threshold = forms.IntegerField(min_value=1, max_value=MOST_TYPED, required=False)
    hp = forms.IntegerField(label="Hit points", min_value=1, max_value=MOST_TYPED, required=False)

    def __init__(self, data: dict[str, str], targets: dict[str, str], *, pools: bool, d20: bool) -> None:
        choices = targets | {TYPICAL: "A typical foe of this level", TYPED: "Numbers that I type"}
        super().__init__({**data, "target": data.get("target") or next(iter(choices))}, auto_id="odds-%s")
        self.fields["target"] = forms.ChoiceField(
            label="Against",
            choices=choices,
            error_messages={"invalid_choice": "Choose a target from the list, or type its numbers."},
        )
        del self.fields["reflex" if pools else "defensive"]
        if not d20:
            del self.fields["threshold"]

    def clean_defensive(self) -> Formula | None:
        if not (text := self.cleaned_data["defensive"]):
            return None
        try:
            formula = parse(text).bound({})
            formula.require_pool()
        except Refusal as refusal:
            raise forms.ValidationError(str(refusal)) from None
        return formula

    def numbers(self) -> list[forms.BoundField]:
        return [field for field in self if field.name != "target"]

    def defender(self) -> Defender | None:
        """The typed target, once it has a defense."""
        data = self.cleaned_data
        body = Body(data["hp"] or MOST_TYPED, threshold=data.get("threshold"))
        if data.get("defensive"):
            return Defender(body, defensive=Pool(data["defensive"]))
        return None if data.get("reflex") is None else Defender(body, reflex=data["reflex"])


class AdvisorForm(forms.Form):
    aim = forms.ChoiceField(
        choices={
            Aim.DAMAGE.value: "Most damage per attack",
            Aim.DROP.value: "Best chance to drop the foe",
            Aim.DUEL.value: "Best chance to win a duel",
        }
    )
    foe = forms.ChoiceField()
    budget = forms.IntegerField(label="Points to spend", min_value=0, max_value=MAX_BUDGET)
    attacks = forms.IntegerField(label="Attacks to drop it in", min_value=1, max_value=MAX_REPEATS)

    def __init__(self, data: dict[str, Any], foes: dict[str, str], points: int) -> None:
        usual = {
            "aim": Aim.DAMAGE.value,
            "foe": TYPICAL,
            "budget": min(max(points, 0), MAX_BUDGET),
            "attacks": 3,
        }
        super().__init__({name: data.get(name) or value for name, value in usual.items()})
        self.fields["foe"] = forms.ChoiceField(
            label="Opponent",
            choices={TYPICAL: "A typical foe of this level"} | foes,
            error_messages={"invalid_choice": "Choose an opponent from the list."},
        )


class PlanForm(forms.Form):
    """`purchases` lists a talent, an improvement and a count: "bolt offensive 3,bolt damage 2"."""

    purchases = forms.RegexField(
        r"^[^\s,]+ [^\s,]+ [0-9]{1,3}(,[^\s,]+ [^\s,]+ [0-9]{1,3}){0,2}\Z", max_length=700
    )
    left = forms.IntegerField()
    cost = forms.IntegerField()

    def clean_purchases(self) -> dict[tuple[str, str], int]:
        listed = map(str.split, self.cleaned_data["purchases"].split(","))
        return {(talent, improvement): int(count) for talent, improvement, count in listed}
