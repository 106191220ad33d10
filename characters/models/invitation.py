"""Links that let people into a campaign, and make an account on the way if they need one."""

import secrets

from django.db import models
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.crypto import constant_time_compare, salted_hmac

from characters.models.campaign import Campaign
from characters.models.fields import number

MOST_USES = 20
KEY_LENGTH = 12


def new_key() -> str:
    return secrets.token_hex(KEY_LENGTH // 2)


class Invitation(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="invitations")
    key = models.CharField(max_length=KEY_LENGTH, default=new_key, unique=True, editable=False)
    expires_at = models.DateTimeField()
    uses_left = number(0, MOST_USES, MOST_USES)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return "an invitation"

    def get_absolute_url(self) -> str:
        return f"/join/{self.token}/"

    @property
    def token(self) -> str:
        """Signed with the site's key and never stored, so a copy of the database holds no working link."""
        return self.key + salted_hmac("invitation", self.key, algorithm="sha256").hexdigest()[:24]


def open_invitations() -> QuerySet[Invitation]:
    return Invitation.objects.filter(
        expires_at__gt=timezone.now(), uses_left__gt=0, campaign__deleted_at=None
    )


def invitation_for(token: str) -> Invitation | None:
    found = open_invitations().select_related("campaign").filter(key=token[:KEY_LENGTH]).first()
    return found if found and constant_time_compare(found.token, token) else None
