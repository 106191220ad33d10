"""What the builder's pages send."""

from typing import Any

from django import forms

from characters.models import Character
from characters.models.character import MOST_SCORE
from characters.models.fields import NAME_LENGTH
from characters.models.rows import LARGEST_ID
from characters.rules.validation import MOST_LEVELS

# The longest that a picker's list gets. Searching finds the rest.
MOST_ROWS = 300


def _slug(**options: Any) -> forms.CharField:
    return forms.CharField(max_length=2 * NAME_LENGTH + 1, **options)


class NewCharacterForm(forms.Form):
    name = forms.CharField(
        max_length=NAME_LENGTH, widget=forms.TextInput({"autofocus": True, "autocomplete": "off"})
    )
    level = forms.IntegerField(label="Starting level", min_value=1, max_value=MOST_LEVELS, initial=1)
    species = _slug()
    start = _slug(label="Class")


class DescriptionForm(forms.ModelForm[Character]):
    """Each box is sent alone, so that an older tab overwrites nothing else."""

    experience_shown = forms.IntegerField(min_value=0)

    class Meta:
        model = Character
        fields = ["name", "species", "size", "age", "experience"]

    def __init__(self, data: Any) -> None:
        super().__init__(data)
        self.fields = {name: field for name, field in self.fields.items() if name in data}


class ScoreForm(forms.Form):
    ability = _slug()
    score = forms.IntegerField(min_value=1, max_value=MOST_SCORE)


class ClassForm(forms.Form):
    character_class = _slug(label="Class")
    planned = forms.BooleanField(required=False)
    waive = forms.BooleanField(required=False)


class HitDieForm(forms.Form):
    how = forms.ChoiceField(choices=[(how, how) for how in ("roll", "average", "typed")])
    die = forms.IntegerField(required=False)

    def clean(self) -> None:
        if self.cleaned_data.get("how") == "typed" and self.cleaned_data.get("die") is None:
            self.add_error("die", "Type the number that you rolled.")


class SlotForm(forms.Form):
    """Which picker is open."""

    slot = _slug(required=False)
    replace = forms.IntegerField(required=False, min_value=1, max_value=LARGEST_ID)
    q = forms.CharField(label="Search", required=False, max_length=NAME_LENGTH)
    rows = forms.IntegerField(required=False, min_value=1, max_value=MOST_ROWS)


class PickForm(SlotForm):
    """One of `take`, `allow` (take it with the GM's waiver) and `drop`."""

    take = _slug(required=False)
    allow = _slug(required=False)
    drop = forms.IntegerField(required=False, min_value=1, max_value=LARGEST_ID)


class WaiverForm(forms.Form):
    entry = _slug()
    revoke = forms.BooleanField(required=False)
