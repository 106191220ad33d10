"""What a GM does for the whole party at once."""

from django.http import HttpRequest, HttpResponse

from characters.actions import awards
from characters.forms.campaign import AwardForm, PartyForm
from characters.models.access import campaign_seat
from characters.views.replies import done, form_page, posted, shows_and_takes
from characters.views.requests import actor_of, user_id


@shows_and_takes
def award(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = campaign_seat(user_id(request), pk, gm=True).campaign
    form, party = AwardForm(posted(request), campaign), campaign.get_absolute_url()
    if form.is_valid():
        given = {name: value for name, value in form.cleaned_data.items() if value}
        return done(request, awards.award(actor_of(request), pk, **given).text, party)
    return form_page(request, "Award", "Award", party, form)


@shows_and_takes
def rest(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = campaign_seat(user_id(request), pk, gm=True).campaign
    form, party = PartyForm(posted(request), campaign), campaign.get_absolute_url()
    if form.is_valid():
        return done(request, awards.rest_party(actor_of(request), pk, form.cleaned_data["who"]).text, party)
    intro = "A night’s rest heals, ends passing conditions and brings back uses."
    return form_page(request, "Rest the party", "Rest", party, form, intro=intro)
