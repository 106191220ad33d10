"""The home page: my campaigns and my characters."""

from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from characters.actions.campaigns import create_campaign, deleted_campaigns
from characters.actions.roster import KEPT_FOR, deleted_characters
from characters.forms.campaign import NewCampaignForm
from characters.models import Campaign, Character, Member
from characters.models.loading import sheets_of
from characters.views.replies import form_page, go_to, posted, shows_and_takes
from characters.views.requests import actor_of, user_id


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    me = user_id(request)
    seats = Member.objects.filter(user_id=me, campaign__deleted_at=None).select_related("campaign")
    mine = Character.objects.filter(Q(owner_id=me) | Q(borrower_id=me), npc=False, deleted_at=None)
    characters = list(mine.select_related("campaign"))
    playing = [character for character in characters if not character.retired]
    deleted: list[Campaign | Character] = [*deleted_campaigns(me), *deleted_characters(me)]
    context = {
        "deleted": [(each, each.deleted_at + KEPT_FOR) for each in deleted if each.deleted_at],
        "seats": seats.order_by("campaign__name", "pk"),
        "playing": list(zip(playing, sheets_of(playing), strict=True)),
        "retired": [character for character in characters if character.retired],
    }
    return render(request, "characters/home.html", context)


@shows_and_takes
def new_campaign(request: HttpRequest) -> HttpResponse:
    form = NewCampaignForm(posted(request))
    if form.is_valid():
        return go_to(request, create_campaign(actor_of(request), **form.cleaned_data).get_absolute_url())
    return form_page(request, "New campaign", "Create campaign", "/", form, intro="You will be its GM.")
