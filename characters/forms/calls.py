"""The GM's form for a check by the whole party."""

from typing import Any

from django import forms
from django.http import QueryDict

from characters.actions.calls import Request
from characters.forms.campaign import PartyForm
from characters.forms.fields import offer
from characters.forms.options import LongSelect
from characters.models import Campaign
from characters.models.library.stack import campaign_library
from characters.rules.entries import Skill
from characters.rules.tables import DEFENSES

SHOWN = {
    "outcome": "Success or failure",
    "number": "That, and the number to beat",
    "nothing": "Only their own totals",
}


class CallForm(PartyForm):
    subject = forms.ChoiceField(label="Check")
    dc = forms.IntegerField(label="DC (optional)", min_value=0, max_value=1000, required=False)
    opponent = forms.TypedChoiceField(
        label="Opponent", coerce=int, empty_value=None, required=False, widget=LongSelect
    )
    against = forms.ChoiceField(label="Their defense or skill", required=False)
    shown = forms.ChoiceField(label="Players are told", choices=SHOWN, initial="outcome")
    secret = forms.BooleanField(required=False)

    def __init__(self, data: QueryDict | None, campaign: Campaign) -> None:
        super().__init__(data, campaign)
        library = campaign_library(campaign)
        ruleset = library.ruleset
        checks = [
            ("Skills", [(f"skill.{skill.slug}", skill.name) for skill in library.offered(Skill)]),
            ("Abilities", [(f"check.{each}", library.ability_name(each)) for each in ruleset.abilities]),
        ]
        defenses = [("Defenses", list(DEFENSES.items()))] if ruleset.d20 else []
        others = campaign.characters.filter(deleted_at=None, retired=False).order_by("-npc", "name")
        offer(self, "subject", checks)
        offer(self, "opponent", [("", "Nobody"), *others.values_list("pk", "name")])
        offer(self, "against", defenses + checks)
        self.initial = {**self.initial, "subject": f"skill.{ruleset.perception_skill}"}

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if data.get("opponent") and data.get("dc") is not None:
            self.add_error("dc", "Give a DC or an opponent, not both.")
        return data

    @property
    def request(self) -> Request:
        return Request(*(self.cleaned_data[name] for name in Request._fields))
