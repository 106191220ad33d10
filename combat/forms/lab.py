from typing import Any

from django import forms

from characters.rules.dice import Kind
from characters.rules.formula import MAX_LENGTH
from combat.rules.distribution import MAX_GOAL, MAX_REPEATS

SLOTS = range(1, 5)
READINGS = {"": "Auto", "sum": "Sum", "pool": "Pool", "sixes": "6s"}
KINDS = {"sum": Kind.DAMAGE, "pool": Kind.OFFENSIVE, "sixes": Kind.SIXES}


def formula_field(label: str, placeholder: str, **options: Any) -> forms.CharField:
    """Optional text that a phone's keyboard leaves as typed."""
    attrs = {
        "placeholder": placeholder,
        "autocomplete": "off",
        "autocapitalize": "off",
        "spellcheck": "false",
    }
    widget = forms.TextInput(attrs)
    return forms.CharField(label=label, max_length=MAX_LENGTH, required=False, widget=widget, **options)


class LabForm(forms.Form):
    """Formulas stay text here, so that one which is half typed does not stop the others being drawn."""

    values = formula_field("Values", "BAB = 4, Dex = 3, Str = 2")
    view = forms.ChoiceField(choices={"": "Exactly", "least": "At least"}, required=False)
    attacker = forms.TypedChoiceField(
        label="Attack with",
        choices={"": "First formula", 2: "Second formula", 3: "Third formula", 4: "Fourth formula"},
        coerce=int,
        empty_value=None,
        required=False,
    )
    defense = formula_field("Defense", "18, or 6 + 10d6")
    damage = formula_field("Damage", "8 + 8d6")
    hp = forms.IntegerField(label="Hit points", min_value=1, max_value=MAX_GOAL, required=False)
    attacks = forms.IntegerField(
        label="Attacks",
        min_value=1,
        max_value=MAX_REPEATS,
        required=False,
        widget=forms.NumberInput({"placeholder": "1"}),
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for slot in SLOTS:
            hint = "Strength x 2 + 3d6" if slot == 1 else "Compare with…"
            self.fields[f"f{slot}"] = formula_field(f"Formula {slot}", hint)
            label = f"Reading of formula {slot}"
            self.fields[f"k{slot}"] = forms.ChoiceField(label=label, choices=READINGS, required=False)

    def slots(self) -> list[tuple[forms.BoundField, forms.BoundField]]:
        return [(self[f"f{slot}"], self[f"k{slot}"]) for slot in SLOTS]
