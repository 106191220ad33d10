"""Taking one's data away, and deleting one's account."""

import json
from tempfile import TemporaryFile
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.text import slugify

from characters.actions.campaigns import delete_campaign, erase_campaign, erase_characters
from characters.actions.members import remove_member
from characters.actions.write import Actor
from characters.models import Campaign, Character, Member, Role
from characters.models.exports import character_files
from characters.models.rows import lock
from characters.rules.refusal import Refusal
from project.campaign_files.saving import campaign_file
from project.campaign_files.schema import ENDING
from project.models import User


def own_characters(user: User) -> QuerySet[Character]:
    """A campaign's NPCs are the campaign's, whoever made them."""
    return Character.objects.filter(Q(npc=False) | Q(campaign=None), owner=user).select_related("campaign")


def _as_json(data: Any) -> str:
    return json.dumps(data, ensure_ascii=False, indent=1, default=str)


def _stem(row: Character | Campaign) -> str:
    return f"{slugify(row.name, allow_unicode=True)}-{row.pk}"


def account_archive(user: User) -> IO[bytes]:
    """A zip of the account, its characters and the campaigns it runs, as files that Datapad imports."""
    seats = list(user.memberships.filter(campaign__deleted_at=None).select_related("campaign"))
    characters = list(own_characters(user))
    account = {
        "username": user.username,
        "email": user.email,
        "joined": user.date_joined,
        "last_sign_in": user.last_login,
        "campaigns": [{"name": seat.campaign.name, "role": seat.role} for seat in seats],
        "log": list(user.events.filter(secret=False).order_by("pk").values("at", "text")),
    }
    file = TemporaryFile()  # noqa: SIM115 (the response closes it)
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        archive.writestr("account.json", _as_json(account))
        for character, export in zip(characters, character_files(characters), strict=True):
            archive.writestr(f"characters/{_stem(character)}.datapad.json", _as_json(export.as_json()))
        for campaign in (seat.campaign for seat in seats if seat.role == Role.GM):
            with archive.open(f"campaigns/{_stem(campaign)}{ENDING}", "w") as member:
                member.writelines(campaign_file(user.pk, campaign.pk))
    file.seek(0)
    return file


def run_alone(user: User) -> list[Campaign]:
    """The campaigns that have no other GM, deleted ones included."""
    others = Member.objects.filter(role=Role.GM).exclude(user=user).values("campaign")
    return list(Campaign.objects.filter(members__user=user).exclude(pk__in=others))


def obstacles(user: User) -> list[str]:
    """Why deleting the account would take something from other people."""
    found = [
        f"Others play in {campaign}. Hand it over to one of them, or delete it."
        for campaign in run_alone(user)
        if not campaign.deleted_at and campaign.members.exclude(user=user).exists()
    ]
    if user.is_superuser and not User.objects.filter(is_superuser=True, is_active=True).exclude(pk=user.pk):
        found.append("You are this site’s only admin. Make someone else an admin first.")
    return found


@transaction.atomic
def delete_account(user: User) -> None:
    """Its characters go for good. What it did stays in other people's logs."""
    for key in user.memberships.order_by("campaign_id").values_list("campaign_id", flat=True):
        lock(Campaign, key)
    # Or the last two admins could leave at once.
    list(
        User.objects.select_for_update(no_key=True)
        .filter(Q(is_superuser=True) | Q(pk=user.pk))
        .order_by("pk")
    )
    if reasons := obstacles(user):
        raise Refusal(reasons[0])
    for campaign in run_alone(user):
        if not campaign.deleted_at:
            delete_campaign(Actor(user.pk), campaign.pk)
        erase_campaign(campaign)
    for campaign in Campaign.objects.filter(members__user=user):
        heir = campaign.members.filter(role=Role.GM).exclude(user=user).earliest("pk")
        campaign.characters.filter(npc=True, owner=user).update(owner=heir.user_id)
        if not campaign.deleted_at:
            remove_member(Actor(user.pk), campaign.pk, user.pk)
    erase_characters(user.characters.all())
    user.events.filter(campaign=None, character=None).delete()
    user.delete()
