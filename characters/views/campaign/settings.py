"""A campaign's people and its name, and leaving, deleting and restoring it."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST, require_safe

from characters.actions import campaigns, members
from characters.actions.roster import KEPT_FOR
from characters.forms.campaign import RenameForm, RoleForm
from characters.models import Member
from characters.models.access import campaign_seat
from characters.models.library.stack import campaign_library
from characters.models.party import player_characters
from characters.views.campaign.frame import campaign_page
from characters.views.editing import holding_the_table
from characters.views.replies import done, form_page, go_to, posted, shows_and_takes
from characters.views.requests import actor_of, user_id

KEEPS_CHARACTERS = "with a copy of the homebrew they use"


@require_safe
def settings(request: HttpRequest, pk: int) -> HttpResponse:
    seat = campaign_seat(user_id(request), pk)
    characters = list(player_characters(seat.campaign))
    people = [
        (member, [character for character in characters if character.owner_id == member.user_id])
        for member in seat.campaign.members.select_related("user").order_by("role", "user__username")
    ]
    ruleset = campaign_library(seat.campaign).ruleset.name
    template = "characters/campaign/settings.html"
    return campaign_page(request, seat, template, "settings", people=people, ruleset=ruleset)


@shows_and_takes
@holding_the_table()
def rename(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = campaign_seat(user_id(request), pk, gm=True).campaign
    form, page = RenameForm(posted(request), initial={"name": campaign.name}), f"/campaigns/{pk}/settings/"
    if form.is_valid():
        if form.has_changed():
            campaigns.rename_campaign(actor_of(request), pk, form.cleaned_data["name"])
        return go_to(request, page)
    return form_page(request, "Rename the campaign", "Rename", page, form)


@shows_and_takes
def role(request: HttpRequest, pk: int, user: int) -> HttpResponse:
    campaign_seat(user_id(request), pk, gm=True)
    member, page = get_object_or_404(Member, campaign_id=pk, user_id=user), f"/campaigns/{pk}/settings/"
    form = RoleForm(posted(request), member, is_me=user == user_id(request))
    if form.is_valid():
        actor, chosen = actor_of(request), form.cleaned_data["role"]
        if chosen == RoleForm.HAND_OVER:
            return go_to(request, page, members.hand_over(actor, pk, user).text)
        return go_to(request, page, members.set_role(actor, pk, user, chosen).text)
    intro = "A GM sees every secret of the campaign, past ones included, and can edit every character."
    return form_page(request, f"{member.user}’s role", "Change role", page, form, intro=intro)


@shows_and_takes
def remove(request: HttpRequest, pk: int, user: int) -> HttpResponse:
    campaign_seat(user_id(request), pk, gm=True)
    member, page = get_object_or_404(Member, campaign_id=pk, user_id=user), f"/campaigns/{pk}/settings/"
    if request.method == "POST":
        return done(request, members.remove_member(actor_of(request), pk, user).text, page)
    intro = (
        f"They keep their characters, {KEEPS_CHARACTERS}. "
        "Open invitation links stop working, so that they cannot come straight back."
    )
    return form_page(request, f"Remove {member.user}?", "Remove", page, intro=intro, tone="danger")


@shows_and_takes
def leave(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = campaign_seat(user_id(request), pk).campaign
    if request.method == "POST":
        members.remove_member(actor_of(request), pk, user_id(request))
        return go_to(request, "/", f"You have left {campaign}.")
    intro = f"You keep your characters, {KEEPS_CHARACTERS}. To come back you need an invitation."
    page = f"/campaigns/{pk}/settings/"
    return form_page(request, f"Leave {campaign}?", "Leave", page, intro=intro, tone="danger")


@shows_and_takes
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = campaign_seat(user_id(request), pk, gm=True).campaign
    if request.method == "POST":
        campaigns.delete_campaign(actor_of(request), pk)
        return go_to(request, "/", f"{campaign} is deleted. You can restore it for {KEPT_FOR.days} days.")
    intro = (
        f"Players keep their characters, {KEEPS_CHARACTERS}. The log, notes, stash, opponents and encounters "
        f"go with the campaign. A GM can restore it from the home page for {KEPT_FOR.days} days."
    )
    page = f"/campaigns/{pk}/settings/"
    return form_page(request, f"Delete {campaign}?", "Delete the campaign", page, intro=intro, tone="danger")


@require_POST
def restore(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = campaigns.restore_campaign(actor_of(request), pk)
    return go_to(request, campaign.get_absolute_url(), f"{campaign} is restored.")
