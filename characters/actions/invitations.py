"""Making, revoking and accepting invitations."""

from datetime import timedelta

from django.db import transaction
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils import timezone

from characters.actions.write import Actor, campaign_write
from characters.models import Campaign, Invitation, Member
from characters.models.invitation import invitation_for, open_invitations
from characters.models.rows import lock
from characters.rules.refusal import Refusal

MOST_MEMBERS = 50
MOST_INVITATIONS = 10
LIFETIMES = {1: "A day", 7: "A week", 30: "30 days"}


def invite(actor: Actor, campaign_id: int, days: int = 7) -> Invitation:
    with campaign_write(actor, campaign_id, gm=True) as write:
        write.secret, write.undoable = True, False
        if open_invitations().filter(campaign_id=campaign_id).count() >= MOST_INVITATIONS:
            raise Refusal(f"A campaign can have {MOST_INVITATIONS} open invitations. Revoke one first.")
        invitation = write.create(
            Invitation(campaign_id=campaign_id, expires_at=timezone.now() + timedelta(days=days))
        )
        write.log("invitation", "An invitation link is made")
    return invitation


def revoke(actor: Actor, campaign_id: int, invitation_id: int) -> None:
    with campaign_write(actor, campaign_id, gm=True) as write:
        write.secret, write.undoable = True, False
        write.delete(get_object_or_404(Invitation, pk=invitation_id, campaign_id=campaign_id))
        write.log("invitation", "An invitation link is revoked")


@transaction.atomic
def join(actor: Actor, token: str) -> Campaign:
    """Joining again changes nothing."""
    if invitation := invitation_for(token):
        lock(Campaign, invitation.campaign_id)
        # Again under the lock: it may just have been revoked or used up.
        invitation = invitation_for(token)
    if invitation is None:
        raise Http404
    campaign = invitation.campaign
    members = set(campaign.members.values_list("user_id", flat=True))
    if actor.user_id not in members:
        if len(members) >= MOST_MEMBERS:
            raise Refusal(f"{campaign} is full: a campaign can have {MOST_MEMBERS} members.")
        member = Member.objects.create(campaign=campaign, user_id=actor.user_id)
        with campaign_write(actor, campaign.pk) as write:
            write.undoable = False
            write.update(invitation, uses_left=invitation.uses_left - 1)
            write.log("member", f"{member.user} joins the campaign")
    return campaign
