"""Who is at the table, and who runs it. A campaign always has a GM."""

from django.shortcuts import get_object_or_404

from characters.actions.roster import depart
from characters.actions.write import Actor, Write, campaign_write
from characters.models import Event, Member, Role
from characters.models.party import player_characters
from characters.rules.refusal import Refusal


def _member(write: Write, user_id: int) -> Member:
    write.undoable = False
    return get_object_or_404(Member.objects.select_related("user"), campaign=write.campaign, user_id=user_id)


def step_downs(campaign_id: int | None, after: int) -> dict[int | None, int]:
    """Who has given up a GM's rights since an event, each with the last event at which they did."""
    later = Event.objects.filter(campaign=campaign_id, pk__gt=after, kind="member").order_by("pk")
    return {
        data["stepped_down"]: key for key, data in later.values_list("pk", "data") if "stepped_down" in data
    }


def _step_down(write: Write, member: Member) -> dict[str, int]:
    """Returns the `data` of the event that the caller logs."""
    campaign = member.campaign
    heir = campaign.members.filter(role=Role.GM).exclude(pk=member.pk).order_by("pk").first()
    if heir is None:
        raise Refusal("A campaign needs a GM. Hand it over to someone first, or delete it.")
    # NPCs belong to the campaign, so they must not go if this person's account does.
    campaign.characters.filter(npc=True, owner=member.user).update(owner=heir.user)
    write.update(member, role=Role.PLAYER)
    return {"stepped_down": member.user_id}


def set_role(actor: Actor, campaign_id: int, user_id: int, role: Role) -> Event:
    with campaign_write(actor, campaign_id, gm=True) as write:
        member = _member(write, user_id)
        if member.role == role:
            raise Refusal(f"{member.user} already has that role.")
        if role == Role.PLAYER:
            return write.log("member", f"{member.user} is now a player", data=_step_down(write, member))
        write.update(member, role=role)
        return write.log("member", f"{member.user} is now a GM")


def hand_over(actor: Actor, campaign_id: int, user_id: int) -> Event:
    """The member becomes a GM, and the actor a player."""
    with campaign_write(actor, campaign_id, gm=True) as write:
        heir, me = _member(write, user_id), _member(write, actor.user_id)
        if heir == me:
            raise Refusal("Choose someone else to hand the campaign to.")
        write.update(heir, role=Role.GM)
        data = _step_down(write, me)
        return write.log("member", f"{me.user} hands the campaign over to {heir.user}", data=data)


def remove_member(actor: Actor, campaign_id: int, user_id: int) -> Event:
    """Anyone can leave, and a GM can remove anyone. Their characters go with them."""
    willing = user_id == actor.user_id
    with campaign_write(actor, campaign_id, gm=not willing) as write:
        member = _member(write, user_id)
        campaign = member.campaign
        data = _step_down(write, member) if member.role == Role.GM else {}
        for character in player_characters(campaign):
            if character.owner_id == user_id:
                depart(write, character)
            elif character.borrower_id == user_id:
                write.update(character, borrower_id=None)
        if not willing:
            # They may still hold a link that would let them straight back in.
            campaign.invitations.all().delete()
        write.delete(member)
        text = f"{member.user} {'leaves' if willing else 'is removed from'} the campaign"
        return write.log("member", text, data=data)
