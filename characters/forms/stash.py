"""Forms for the stash, and for passing things on."""

from django import forms
from django.http import QueryDict

from characters.actions.gear import counted
from characters.actions.stash import held_by, item_name, library_for
from characters.forms.fields import offer
from characters.models import Campaign, Character
from characters.models.fields import MOST_CREDITS, NAME_LENGTH, WholeNumber

MOST_OF_AN_ITEM = 100_000
CREDITS = "credits"


class LootForm(forms.Form):
    name = forms.CharField(
        label="Item", max_length=NAME_LENGTH, widget=forms.TextInput({"list": "items", "autocomplete": "off"})
    )
    quantity = WholeNumber(label="How many", min_value=1, max_value=MOST_OF_AN_ITEM, initial=1)
    note = forms.CharField(label="Note (optional)", max_length=500, required=False)


class StashCreditsForm(forms.Form):
    amount = WholeNumber(label="Credits", min_value=1, max_value=MOST_CREDITS)
    sign = forms.TypedChoiceField(
        label="The party",
        choices={1: "Earns them", -1: "Pays them"},
        coerce=int,
        initial=1,
        widget=forms.RadioSelect,
    )


class GiveForm(forms.Form):
    """`what` is an item's id or `CREDITS`; `to` is a character's id, or 0 for the stash or the bin."""

    what = forms.ChoiceField(error_messages={"invalid_choice": "That is no longer there to give."})
    amount = WholeNumber(label="How many", min_value=1, max_value=MOST_CREDITS, initial=1)
    to = forms.TypedChoiceField(coerce=int, widget=forms.RadioSelect)

    def __init__(
        self,
        data: QueryDict | None,
        giver: Character | Campaign,
        receivers: list[tuple[int, str]],
        wanted: str | None,
    ) -> None:
        super().__init__(data, initial={"what": wanted, "to": receivers[0][0]})
        library = library_for(giver)
        items = [(row.pk, counted(item_name(row, library), row.quantity)) for row in held_by(giver)]
        offer(self, "what", [(CREDITS, f"Credits ({giver.credits:,})"), *items])
        offer(self, "to", receivers)
