"""The fields of an attack and of its later steps. Their pages are written by hand, for speed."""

from typing import Any

from django import forms

from characters.forms.fields import typed_dice
from characters.models.fields import NAME_LENGTH
from combat.actions.assists import KINDS
from combat.models.encounter import MOST_COMBATANTS

MOST_MODIFIER = 50


class KeysField(forms.MultipleChoiceField):
    """Keys or slugs that the action looks up itself, once it holds the lock."""

    def validate(self, value: Any) -> None:
        if len(value) > MOST_COMBATANTS or any(len(key) > NAME_LENGTH for key in value):
            raise forms.ValidationError("That is too many to choose.")

    def to_python(self, value: Any) -> list[str]:
        return [key for key in dict.fromkeys(super().to_python(value) or ()) if key]


def word(**options: Any) -> forms.CharField:
    return forms.CharField(max_length=NAME_LENGTH, required=False, **options)


class AttackForm(forms.Form):
    targets = KeysField(required=False)
    situations = KeysField(required=False)
    cover = word()
    modifier = forms.IntegerField(min_value=-MOST_MODIFIER, max_value=MOST_MODIFIER, required=False)
    main = word()
    destiny = forms.BooleanField(required=False)
    finishing = forms.BooleanField(required=False)
    dice = typed_dice()
    defense_dice = typed_dice("Defensive dice")
    damage_dice = typed_dice("Damage dice")

    def clean_modifier(self) -> int:
        return self.cleaned_data["modifier"] or 0


class StepForm(forms.Form):
    # The step, a colon, the target or location, a colon, and the answer.
    step = forms.CharField(max_length=3 * NAME_LENGTH)
    dice = typed_dice()


class AssistForm(forms.Form):
    kind = forms.ChoiceField(choices=KINDS)
    target = word()
    skill = word()
    dice = typed_dice()
