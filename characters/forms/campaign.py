"""Forms for a campaign and the people in it."""

from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.html import format_html

from characters.actions.invitations import LIFETIMES
from characters.forms.fields import offer
from characters.forms.merging import MergingForm
from characters.models import Campaign, Member, Role
from characters.models.campaign import DEFAULT_RULESET
from characters.models.fields import MOST_CREDITS, NAME_LENGTH, WholeNumber
from characters.models.library.stack import rulesets
from characters.models.party import party_of

RULESET_LABEL = '<span>{}<span class="help"><br>{}</span></span>'
MOST_AWARDED_EXPERIENCE = 1_000_000


class NameForm(forms.Form):
    name = forms.CharField(max_length=NAME_LENGTH)


class RenameForm(MergingForm, NameForm):
    pass


class NewCampaignForm(NameForm):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        offered = sorted(rulesets(), key=lambda ruleset: (ruleset.slug != DEFAULT_RULESET, ruleset.name))
        self.fields["name"].widget.attrs["autofocus"] = True
        self.fields["ruleset"] = forms.ChoiceField(
            choices=[(each.slug, format_html(RULESET_LABEL, each.name, each.summary)) for each in offered],
            initial=DEFAULT_RULESET,
            widget=forms.RadioSelect,
        )


class InviteForm(forms.Form):
    days = forms.TypedChoiceField(label="Works for", choices=LIFETIMES, coerce=int, initial=7)


class RoleForm(forms.Form):
    HAND_OVER = "hand over"

    role = forms.ChoiceField(widget=forms.RadioSelect)

    def __init__(self, data: QueryDict | None, member: Member, is_me: bool) -> None:
        super().__init__(data, initial={"role": member.role})
        roles = [(Role.PLAYER.value, "Player"), (Role.GM.value, "GM" if is_me else "GM, beside you")]
        handing_over = [(self.HAND_OVER, "GM in your place: hand the campaign over, and become a player")]
        offer(self, "role", roles if is_me else roles + handing_over)


class PartyForm(forms.Form):
    """Starts with the whole party ticked."""

    who = forms.TypedMultipleChoiceField(
        coerce=int, widget=forms.CheckboxSelectMultiple, error_messages={"required": "Choose someone."}
    )

    def __init__(self, data: QueryDict | None, campaign: Campaign) -> None:
        party = party_of(campaign)
        super().__init__(data, initial={"who": [character.pk for character in party]})
        offer(self, "who", ((character.pk, character.name) for character in party))


class AwardForm(PartyForm):
    experience = WholeNumber(min_value=0, max_value=MOST_AWARDED_EXPERIENCE, required=False)
    milestone = forms.BooleanField(label="A milestone: one level each", required=False)
    credits = WholeNumber(min_value=0, max_value=MOST_CREDITS, required=False)
    split = forms.BooleanField(
        label="Split the amounts evenly", required=False, help_text="Otherwise each gets the whole amount."
    )
    reason = forms.CharField(label="What for (optional)", max_length=200, required=False)

    def __init__(self, data: QueryDict | None, campaign: Campaign) -> None:
        super().__init__(data, campaign)
        del self.fields["experience" if campaign.milestones else "milestone"]
