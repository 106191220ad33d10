"""What a player chose. Rows mirror the tuples in `rules.choices`, and no total is ever stored."""

from django.conf import settings
from django.db import models

from characters.models.campaign import DEFAULT_RULESET, Campaign
from characters.models.fields import (
    MOST_CREDITS,
    NAME_LENGTH,
    BoundedFloat,
    between,
    flag,
    labelled,
    number,
    optional_number,
    reference,
    text,
)
from characters.models.library.entry import TARGET_CHOICES
from characters.models.library.items import MOST_KILOGRAMS
from characters.rules.formula import MAX_LENGTH
from characters.rules.formula_talents import MOST_PURCHASES
from characters.rules.tables import ABILITIES, AGES, SIZES

MOST_SCORE = 99
SCORE_COLUMNS = {ability: name.lower() for ability, name in ABILITIES.items()}
GRIPS = {"one": "One hand", "two": "Two hands"}
SCORE_METHODS = {"standard": "Standard array", "points": "Point buy", "rolled": "Rolled", "typed": "Typed in"}


class Character(models.Model):
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="characters")
    campaign = models.ForeignKey(Campaign, models.SET_NULL, null=True, blank=True, related_name="characters")
    # Another member who may play it for now.
    borrower = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    name = models.CharField(max_length=NAME_LENGTH)
    npc = flag()
    ruleset = reference(default=DEFAULT_RULESET)
    species = reference()
    size = text(12, choices=labelled(SIZES))
    age = text(12, "adult", choices=labelled(AGES))

    score_method = text(10, "typed", choices=SCORE_METHODS)
    strength = number(0, MOST_SCORE, 10)
    dexterity = number(0, MOST_SCORE, 10)
    constitution = optional_number(0, MOST_SCORE, default=10)
    intelligence = number(0, MOST_SCORE, 10)
    wisdom = number(0, MOST_SCORE, 10)
    charisma = number(0, MOST_SCORE, 10)
    final_scores = flag()
    listed_levels = number(0, 100)

    # The suggested build that fills open choices.
    suggestion = reference()
    defense = reference()
    challenge = optional_number(0, 100)
    experience = number(0, 100_000_000)
    credits = number(0, MOST_CREDITS)
    retired = flag()
    deleted_at = models.DateTimeField(null=True, editable=False)

    class Meta:
        ordering = ["name", "pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return f"/characters/{self.pk}/"

    @property
    def scores(self) -> tuple[int | None, ...]:
        return tuple(getattr(self, column) for column in SCORE_COLUMNS.values())


class CharacterRow(models.Model):
    """One of a character's choices. Rows of a kind are in the order they were made."""

    class Meta:
        abstract = True
        ordering = ["pk"]


class Level(CharacterRow):
    """A level's number is its place among the character's levels."""

    character = models.ForeignKey(Character, models.CASCADE, related_name="levels")
    character_class = reference()
    die = optional_number(1, 1000)
    planned = flag()

    def __str__(self) -> str:
        return f"a level of {self.character_class}"


class Pick(CharacterRow):
    character = models.ForeignKey(Character, models.CASCADE, related_name="picks")
    # Null for something held from before level 1, such as a stat block's feats.
    level = models.ForeignKey(Level, models.CASCADE, null=True, blank=True, related_name="picks")
    slot = models.CharField(max_length=20)
    entry = reference()
    choice = reference()
    label = text(200)

    def __str__(self) -> str:
        return self.label or self.entry


class Waiver(CharacterRow):
    """The GM lets this character have an entry whatever its prerequisites."""

    character = models.ForeignKey(Character, models.CASCADE, related_name="waivers")
    entry = reference()

    class Meta(CharacterRow.Meta):
        constraints = [models.UniqueConstraint(fields=["character", "entry"], name="one_waiver")]

    def __str__(self) -> str:
        return f"the waiver for {self.entry}"


class Purchase(CharacterRow):
    character = models.ForeignKey(Character, models.CASCADE, related_name="purchases")
    talent = reference()
    improvement = reference()
    times = number(0, MOST_PURCHASES, 1)

    class Meta(CharacterRow.Meta):
        constraints = [
            models.UniqueConstraint(fields=["character", "talent", "improvement"], name="one_purchase")
        ]

    def __str__(self) -> str:
        return f"an improvement of {self.talent}"


class PossessionFields(CharacterRow):
    item = reference()
    name = text()
    quantity = number(1, 100_000, 1)
    equipped = flag()
    carried = flag(True)
    grip = text(3, choices=GRIPS)
    mode = text(6, choices=labelled(["stun", "thrown"]))
    weight = BoundedFloat(null=True, blank=True, validators=between(0, MOST_KILOGRAMS))
    attack_bonus = number(-100, 100)
    damage_bonus = number(-100, 100)
    damage = text(MAX_LENGTH)
    armor_reflex = optional_number(0, 100)
    armor_fortitude = number(0, 100)
    max_dex = optional_number(0, 100)
    note = text(500)

    class Meta(CharacterRow.Meta):
        abstract = True

    def __str__(self) -> str:
        return self.name or self.item


class Possession(PossessionFields):
    character = models.ForeignKey(Character, models.CASCADE, related_name="possessions")


class Adjustment(CharacterRow):
    character = models.ForeignKey(Character, models.CASCADE, related_name="adjustments")
    target = models.CharField(max_length=30, choices=TARGET_CHOICES)
    subject = reference()
    amount = number(-100_000, 100_000)
    reason = text()
    fixed = flag()

    def __str__(self) -> str:
        return self.reason or "an adjustment"


class FixedAttack(CharacterRow):
    character = models.ForeignKey(Character, models.CASCADE, related_name="fixed_attacks")
    name = models.CharField(max_length=NAME_LENGTH)
    bonus = number(-100, 100)
    damage = text(MAX_LENGTH)
    damage_type = text()
    ranged = flag()
    area = flag()
    stun = flag()
    ignores_dr = flag()

    def __str__(self) -> str:
        return self.name
