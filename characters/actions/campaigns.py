"""A campaign from its start to its end."""

from django.db import transaction
from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone

from characters.actions.roster import KEPT_FOR, arrive, depart
from characters.actions.write import Actor, campaign_write, table_write
from characters.models import Campaign, Character, Departure, Event, Invitation, Member, Role
from characters.models.library.stack import rulesets
from characters.models.party import player_characters
from characters.models.rows import lock
from characters.rules.refusal import Refusal

MOST_CAMPAIGNS = 200


def create_campaign(actor: Actor, name: str, ruleset: str) -> Campaign:
    """The actor becomes its GM."""
    with table_write(actor, None) as write:
        if ruleset not in {each.slug for each in rulesets()}:
            raise Refusal("This site has no such ruleset.")
        if Member.objects.filter(user_id=actor.user_id, role=Role.GM).count() >= MOST_CAMPAIGNS:
            raise Refusal(f"One person can run at most {MOST_CAMPAIGNS} campaigns.")
        write.undoable = False
        write.campaign = campaign = write.create(Campaign(name=name, ruleset=ruleset))
        write.create(Member(campaign=campaign, user_id=actor.user_id, role=Role.GM))
        write.log("campaign", f"{campaign} begins")
    return campaign


def rename_campaign(actor: Actor, campaign_id: int, name: str) -> None:
    with campaign_write(actor, campaign_id, gm=True) as write:
        assert write.campaign
        write.update(write.campaign, name=name)
        write.log("campaign", f"The campaign is now called {name}")


def delete_campaign(actor: Actor, campaign_id: int) -> None:
    """The players' characters leave it first, and stay theirs. A GM can restore it for `KEPT_FOR`."""
    with campaign_write(actor, campaign_id, gm=True) as write:
        campaign, write.undoable = write.campaign, False
        assert campaign
        for character in player_characters(campaign):
            depart(write, character)
            Departure.objects.update_or_create(character=character, defaults={"campaign": campaign})
        campaign.invitations.all().delete()
        write.update(campaign, deleted_at=timezone.now())
        write.log("campaign", f"{campaign} is deleted")


def deleted_campaigns(user_id: int) -> QuerySet[Campaign]:
    """Those that the user can restore."""
    return Campaign.objects.filter(
        members__user_id=user_id, members__role=Role.GM, deleted_at__gt=timezone.now() - KEPT_FOR
    )


@transaction.atomic
def restore_campaign(actor: Actor, campaign_id: int) -> Campaign:
    """Its characters come back, except those that have since been deleted or joined another campaign."""
    lock(Campaign, campaign_id)
    campaign = get_object_or_404(deleted_campaigns(actor.user_id), pk=campaign_id)
    Campaign.objects.filter(pk=campaign_id).update(deleted_at=None)
    with campaign_write(actor, campaign_id, gm=True) as write:
        waiting = Character.objects.select_for_update(no_key=True).filter(
            pk__in=Departure.objects.filter(campaign=campaign).values("character"),
            owner__in=campaign.members.values("user"),
            campaign=None,
            deleted_at=None,
        )
        for character in waiting:
            arrive(write, character)
        write.log("campaign", f"{campaign} is restored")
    return campaign


@transaction.atomic
def erase_campaign(campaign: Campaign) -> None:
    """For good. It has been deleted first, so the players' characters have left."""
    campaign.characters.filter(npc=True).delete()
    # Characters keep the public part of their history. With no campaign, its secrets would be theirs.
    campaign.events.filter(Q(secret=True) | Q(character=None)).delete()
    campaign.events.update(gm_text="", gm_data={}, changes=[])
    campaign.delete()


@transaction.atomic
def erase_characters(characters: QuerySet[Character]) -> None:
    Event.objects.filter(campaign=None, character__in=characters).delete()
    characters.delete()


def clear_expired() -> None:
    """Removes for good what was deleted too long ago to restore, and invitations that no longer work."""
    now = timezone.now()
    for campaign in Campaign.objects.filter(deleted_at__lte=now - KEPT_FOR):
        erase_campaign(campaign)
    erase_characters(Character.objects.filter(deleted_at__lte=now - KEPT_FOR))
    Invitation.objects.filter(Q(expires_at__lte=now) | Q(uses_left=0)).delete()
