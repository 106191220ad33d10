"""Forms for a campaign and the people in it."""

from typing import Any

from django import forms

from characters.actions.invitations import LIFETIMES
from characters.models.campaign import DEFAULT_RULESET
from characters.models.fields import NAME_LENGTH
from characters.models.library.stack import rulesets


class NameForm(forms.Form):
    name = forms.CharField(max_length=NAME_LENGTH)


class NewCampaignForm(NameForm):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        offered = sorted(rulesets(), key=lambda ruleset: (ruleset.slug != DEFAULT_RULESET, ruleset.name))
        self.fields["name"].widget.attrs["autofocus"] = True
        self.fields["ruleset"] = forms.ChoiceField(
            choices=[(each.slug, f"{each.name}: {each.summary}".strip(": ")) for each in offered],
            initial=DEFAULT_RULESET,
            widget=forms.RadioSelect,
        )


class InviteForm(forms.Form):
    days = forms.TypedChoiceField(label="Works for", choices=LIFETIMES, coerce=int, initial=7)
