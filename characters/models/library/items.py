"""Weapons, armor and gear."""

from django.db import models

from characters.models.fields import (
    MOST_CREDITS,
    BoundedFloat,
    between,
    choices_of,
    flag,
    labelled,
    list_of,
    number,
    optional_number,
    reference,
    text,
)
from characters.models.library.entry import Entry, entry_link
from characters.rules import entries
from characters.rules.formula import MAX_LENGTH
from characters.rules.tables import RANGES, SIZES

MOST_KILOGRAMS = 1_000_000


class WeaponGroup(Entry):
    exotic = flag()
    two_hands = flag()


class ItemFields(models.Model):
    cost = optional_number(0, MOST_CREDITS)
    weight = BoundedFloat(default=0, validators=between(0, MOST_KILOGRAMS))
    availability = text()

    class Meta:
        abstract = True


class Weapon(Entry, ItemFields):
    group = reference()
    everyone = flag()
    ranged = flag()
    size = text(12, "medium", choices=labelled(SIZES))
    damage = text(MAX_LENGTH)
    damage_type = text()
    stun = text(
        10, choices=choices_of(entries.Weapon, "stun", setting="Has a stun setting", only="Stun only")
    )
    stun_damage = text(MAX_LENGTH)
    range = text(10, choices=labelled(RANGES))
    area = text(10, choices=choices_of(entries.Weapon, "area"))
    area_squares = number(0, 100)
    shots = number(0, 10_000)
    adds_strength = flag()
    properties = list_of()


class Armor(Entry, ItemFields):
    category = text(10, "light", choices=choices_of(entries.Armor, "category"))
    reflex = number(0, 100)
    fortitude = number(0, 100)
    max_dex = optional_number(0, 100)

    class Meta:
        verbose_name_plural = "armor"


class Gear(Entry, ItemFields):
    entry_ptr = entry_link()
    category = text()

    class Meta:
        verbose_name_plural = "gear"
