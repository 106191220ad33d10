"""A GM's invitation links, and the page that one leads to."""

from typing import Any

import segno
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from characters.actions import invitations
from characters.actions.write import Actor
from characters.forms.campaign import InviteForm
from characters.models.access import campaign_seat, role_in
from characters.models.invitation import invitation_for, open_invitations
from characters.views.campaign.frame import campaign_page
from characters.views.replies import cleaned, done, form_page, go_to, shows_and_takes
from characters.views.requests import actor_of, user_id
from project.accounts.signup import sign_up
from project.address import is_local_only, shareable
from project.views import trouble


@shows_and_takes
def invite(request: HttpRequest, pk: int) -> HttpResponse:
    seat = campaign_seat(user_id(request), pk, gm=True)
    if request.method == "POST":
        invitations.invite(actor_of(request), pk, cleaned(InviteForm(request.POST))["days"])
        return done(request, to=request.path)
    links = [
        (invitation, shareable(request, invitation.get_absolute_url()))
        for invitation in open_invitations().filter(campaign_id=pk)
    ]
    code = links and segno.make_qr(links[0][1]).svg_data_uri(light="#fff", scale=5)
    template = "characters/campaign/invite.html"
    context: dict[str, Any] = {
        "links": links,
        "code": code,
        "local_only": is_local_only(request),
        "form": InviteForm(),
    }
    return campaign_page(request, seat, template, "settings", **context)


@require_POST
def revoke(request: HttpRequest, pk: int, invitation: int) -> HttpResponse:
    invitations.revoke(actor_of(request), pk, invitation)
    return done(request, "That link no longer works.")


@login_not_required
@sensitive_post_parameters()
@shows_and_takes
def join(request: HttpRequest, token: str) -> HttpResponse:
    invitation = invitation_for(token)
    if invitation is None:
        reason = "It has expired, was revoked or was not copied whole. Ask your GM for a new link."
        return trouble(404, "This invitation doesn’t work", reason)
    campaign = invitation.campaign
    heading = f"Join {campaign}"
    if not request.user.is_authenticated:
        return sign_up(
            request,
            heading=heading,
            intro="You are invited to play. Choose a name and a password, and you are in.",
            welcome=lambda user: redirect(invitations.join(Actor(user.pk), token)),
        )
    if request.method == "POST":
        return go_to(request, invitations.join(actor_of(request), token).get_absolute_url())
    if role_in(user_id(request), campaign):
        return redirect(campaign)
    intro = f"You are invited to play, and are signed in as {request.user}."
    return form_page(request, heading, "Join the campaign", "/", intro=intro)
