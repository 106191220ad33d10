from characters.models.called_check import Answer, CalledCheck
from characters.models.campaign import Campaign, Member, Role
from characters.models.campaign_notes import CampaignNotes
from characters.models.character import (
    Adjustment,
    Character,
    FixedAttack,
    Level,
    Pick,
    Possession,
    Purchase,
    Waiver,
)
from characters.models.event import Event
from characters.models.invitation import Invitation
from characters.models.library import classes, entry, features, items
from characters.models.library.pack import Pack
from characters.models.library.revision import Revision
from characters.models.party import Departure
from characters.models.personal import Notes, Portrait
from characters.models.play import ActiveEffect, Cooldown, PlayState, Use
from characters.models.stash import StashItem

__all__ = [
    "ActiveEffect",
    "Adjustment",
    "Answer",
    "CalledCheck",
    "Campaign",
    "CampaignNotes",
    "Character",
    "Cooldown",
    "Departure",
    "Event",
    "FixedAttack",
    "Invitation",
    "Level",
    "Member",
    "Notes",
    "Pack",
    "Pick",
    "PlayState",
    "Portrait",
    "Possession",
    "Purchase",
    "Revision",
    "Role",
    "StashItem",
    "Use",
    "Waiver",
    "classes",
    "entry",
    "features",
    "items",
]
