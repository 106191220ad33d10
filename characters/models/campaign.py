"""A campaign and who is in it."""

from django.conf import settings
from django.db import models

from characters.models.fields import MOST_CREDITS, NAME_LENGTH, flag, list_of, number, reference, text
from characters.rules.choices import HouseRules

DEFAULT_RULESET = "saga-d6"
HIT_POINT_RULES = {
    "any": "Each player chooses",
    "roll": "Rolled",
    "average": "The die’s average",
    "maximum": "The die’s maximum",
}


class Campaign(models.Model):
    name = models.CharField(max_length=NAME_LENGTH)
    ruleset = reference(default=DEFAULT_RULESET)
    # Site packs switched on beyond the ruleset's own.
    packs = list_of()
    banned = list_of()

    point_buy = number(0, 100, 25)
    hit_points = text(10, "any", choices=HIT_POINT_RULES)
    milestones = flag()
    destiny_points = flag()
    train_any_skill = flag()
    conditions_lower_threshold = flag(True)
    attacker_wins_ties = flag(True)
    hit_scale = reference()
    damage_scale = reference()

    # The party's shared purse.
    credits = number(0, MOST_CREDITS)

    # Every write raises the GMs' counter; a secret one leaves the table's alone.
    table_changes = models.BigIntegerField(default=0, editable=False)
    gm_changes = models.BigIntegerField(default=0, editable=False)
    deleted_at = models.DateTimeField(null=True, editable=False)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return f"/campaigns/{self.pk}/"

    @property
    def house_rules(self) -> HouseRules:
        columns = {name: getattr(self, name) for name in HouseRules._fields if name != "in_campaign"}
        return HouseRules(**columns)._replace(in_campaign=True, banned=frozenset(self.banned))


class Role(models.TextChoices):
    GM = "gm", "GM"
    PLAYER = "player", "Player"


class Member(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="members")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role, default=Role.PLAYER)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "user"], name="one_membership")]

    def __str__(self) -> str:
        return f"{self.user} ({self.get_role_display()})"
