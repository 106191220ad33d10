"""The sheet's forms. A small form's fields are named after the arguments of the action that it feeds."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile

from characters.actions.personal import MOST_PORTRAIT_BYTES, encoded_portrait
from characters.forms.fields import offer, typed_dice
from characters.forms.options import LongSelect
from characters.models.fields import MOST_CREDITS, NAME_LENGTH, WholeNumber
from characters.models.personal import MOST_NOTE_LENGTH
from characters.rules.dice import FORMULA_KINDS
from characters.rules.formula import MAX_LENGTH
from characters.rules.prices import MARKETS
from characters.rules.refusal import Refusal

MOST_AMOUNT = 100_000
DAMAGE_KINDS = {
    "": "An ordinary hit",
    "stun": "Stun",
    "ion": "Ion",
    "piercing": "Ignores damage reduction, as a lightsaber does",
    "loss": "A plain loss, which nothing reduces",
}


def _words(*words: str, **options: Any) -> forms.ChoiceField:
    return forms.ChoiceField(choices=[(word, word) for word in words], **options)


def _step() -> forms.TypedChoiceField:
    return forms.TypedChoiceField(choices=[(1, "1"), (-1, "-1")], coerce=int)


def _key() -> forms.CharField:
    return forms.CharField(max_length=2 * NAME_LENGTH)


def _row() -> forms.IntegerField:
    return forms.IntegerField(min_value=1, max_value=2**62)


class NoFields(forms.Form):
    pass


class StepForm(forms.Form):
    change = _step()


class SwitchForm(forms.Form):
    on = forms.BooleanField(required=False)


class KeyForm(forms.Form):
    key = _key()


class RowForm(forms.Form):
    row = _row()


class SettingForm(forms.Form):
    """A button sends one value, so it names both what it sets and the amount: "power-attack:3"."""

    set = forms.RegexField(r"\A[^:]+:-?[0-9]{1,4}\Z", max_length=2 * NAME_LENGTH)

    def clean(self) -> dict[str, Any]:
        key, _, amount = self.cleaned_data.get("set", ":0").partition(":")
        return {"key": key, "amount": int(amount)}


class RowSettingForm(SettingForm):
    set = forms.RegexField(r"\A[0-9]{1,18}:(-1|0|1)\Z")

    def clean(self) -> dict[str, Any]:
        values = super().clean()
        return {"row": int(values["key"] or 0), "amount": values["amount"]}


class HitPointsForm(forms.Form):
    change = _words("damage", "heal", "bonus")
    amount = WholeNumber(min_value=1, max_value=MOST_AMOUNT)
    kind = forms.ChoiceField(choices=DAMAGE_KINDS, required=False)
    damage_type = forms.CharField(max_length=NAME_LENGTH, required=False)


class WakeForm(forms.Form):
    stunned = forms.BooleanField(required=False)
    dice = typed_dice()


class CheckForm(KeyForm):
    modifier = forms.IntegerField(min_value=-100, max_value=100, required=False)
    dice = typed_dice()

    def clean_modifier(self) -> int:
        return self.cleaned_data["modifier"] or 0


class FormulaForm(forms.Form):
    formula = forms.CharField(max_length=MAX_LENGTH)
    kind = _words(*FORMULA_KINDS, required=False)
    dice = typed_dice()


class FollowUpForm(forms.Form):
    event = forms.UUIDField()
    offer = _words("boost", "reroll")
    dice = typed_dice()


class ImprovementForm(forms.Form):
    talent = _key()
    improvement = _key()


class DefenseForm(forms.Form):
    talent = forms.CharField(max_length=NAME_LENGTH, required=False)


class CreditsForm(StepForm):
    amount = WholeNumber(min_value=1, max_value=MOST_CREDITS)
    reason = forms.CharField(max_length=NAME_LENGTH, required=False)


class BuyForm(forms.Form):
    item = _key()
    quantity = WholeNumber(min_value=1, max_value=MOST_AMOUNT)
    market = forms.ChoiceField(choices=MARKETS)


class PartWithForm(RowForm):
    quantity = WholeNumber(min_value=1, max_value=MOST_AMOUNT)
    each = WholeNumber(label="Credits each", min_value=0, max_value=MOST_CREDITS)
    sold = forms.BooleanField(required=False)


class AdjustmentForm(forms.Form):
    target = forms.ChoiceField(label="Number", widget=LongSelect)
    amount = forms.IntegerField(min_value=-1000, max_value=1000, help_text="Negative for a penalty.")
    reason = forms.CharField(max_length=NAME_LENGTH, help_text="It is shown among the number’s parts.")
    fixed = forms.BooleanField(label="Set the number to this amount instead of adding", required=False)

    def __init__(self, data: Mapping[str, Any] | None, targets: Mapping[str, str], target: str) -> None:
        super().__init__(data, initial={"target": target})
        offer(self, "target", targets.items())


class NotesForm(forms.Form):
    # The limit counts each line end once, and browsers send two characters for it.
    text = forms.CharField(label="Notes", max_length=2 * MOST_NOTE_LENGTH, required=False, strip=False)
    version = forms.CharField(max_length=64, required=False)
    discard = forms.BooleanField(required=False)


class PortraitForm(forms.Form):
    image = forms.FileField(
        label="Picture",
        widget=forms.FileInput({"accept": "image/jpeg,image/png,image/webp,image/gif"}),
        help_text=f"JPEG, PNG, WebP or GIF, up to {MOST_PORTRAIT_BYTES >> 20} MB. It is cropped to a square.",
    )

    def clean_image(self) -> bytes:
        file: UploadedFile[bytes] = self.cleaned_data["image"]
        if (file.size or 0) > MOST_PORTRAIT_BYTES:
            raise forms.ValidationError(f"A portrait can be at most {MOST_PORTRAIT_BYTES >> 20} MB.")
        try:
            return encoded_portrait(file)
        except Refusal as refusal:
            raise forms.ValidationError(str(refusal)) from None
