"""Forms that place a character: in a campaign, or with a borrower."""

from django import forms
from django.http import QueryDict

from characters.forms.fields import offer
from characters.models import Campaign, Character, Member


class MoveForm(forms.Form):
    campaign = forms.TypedChoiceField(label="Move to", coerce=int, empty_value=None, required=False)

    def __init__(self, data: QueryDict | None, character: Character) -> None:
        super().__init__(data)
        mine = Campaign.objects.filter(members__user=character.owner_id, deleted_at=None)
        self.places = [(str(each.pk), each.name) for each in mine if each.pk != character.campaign_id]
        if character.campaign_id:
            self.places.append(("", "No campaign"))
        offer(self, "campaign", self.places)


class BringForm(forms.Form):
    character = forms.TypedChoiceField(coerce=int, widget=forms.RadioSelect)

    def __init__(self, data: QueryDict | None, user_id: int, campaign: Campaign) -> None:
        mine = Character.objects.filter(owner_id=user_id, npc=False, retired=False, deleted_at=None)
        self.characters = list(mine.exclude(campaign=campaign).select_related("campaign"))
        super().__init__(data, initial={"character": self.characters[0].pk if self.characters else None})
        names = ((c.pk, f"{c} (leaves {c.campaign})" if c.campaign else c.name) for c in self.characters)
        offer(self, "character", names)


class LendForm(forms.Form):
    borrower = forms.TypedChoiceField(label="Member", coerce=int, empty_value=None, required=False)

    def __init__(self, data: QueryDict | None, character: Character) -> None:
        super().__init__(data)
        others = Member.objects.filter(campaign=character.campaign_id).exclude(user=character.owner_id)
        self.borrowers = list(others.order_by("user__username").values_list("user_id", "user__username"))
        offer(self, "borrower", self.borrowers)
