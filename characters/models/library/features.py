"""Feats, talents, Force powers and formula talents, with the tables that they use."""

from django.db import models

from characters.models.fields import NAME_LENGTH, choices_of, flag, list_of, number, reference, text
from characters.models.library.entry import Entry
from characters.models.library.pack import PackRow
from characters.rules import entries
from characters.rules.formula import MAX_LENGTH
from characters.rules.formula_talents import MOST_PURCHASES
from characters.rules.vocabulary import CHOICES, DURATIONS, IMPROVEMENTS, RESETS


class TalentTree(Entry):
    any_class = flag()


class FeatureFields(models.Model):
    kind = text(15, "feat", choices=choices_of(entries.Feature, "kind"))
    everyone = flag()
    trees = list_of()
    choice = text(30, choices=CHOICES)
    max_picks = number(0, 100, 1)
    uses = number(0, 100)
    resets = text(10, choices=RESETS)
    toggle = text(10, choices=DURATIONS)
    toggle_most = number(0, 100)
    toggle_bab = flag()
    toggle_group = text()
    costs_force_point = flag()
    costs_destiny_point = flag()

    class Meta:
        abstract = True


class Feature(Entry, FeatureFields):
    pass


class ForcePower(Entry, FeatureFields):
    skill = reference()
    action = text()
    side = text(5, choices=choices_of(entries.ForcePower, "side"))
    against = text(10, choices=choices_of(entries.ForcePower, "against"))
    damage = text(MAX_LENGTH)
    half_on_miss = flag()
    area = flag()
    steps = number(0, 5)

    class Meta:
        verbose_name = "Force power"


class Tier(PackRow):
    entry = models.ForeignKey(ForcePower, models.CASCADE, related_name="tiers")
    dc = number(0, 100, verbose_name="DC")
    healing_per_level = number(0, 100)
    damage = text(MAX_LENGTH)
    text = text(300)

    class Meta:
        ordering = ["dc", "pk"]

    def __str__(self) -> str:
        return f"DC {self.dc}"


class FormulaTalent(Entry, FeatureFields):
    offensive = text(MAX_LENGTH)
    defensive = text(MAX_LENGTH)
    damage = text(MAX_LENGTH)
    heals = flag()
    action = text()
    ranged = flag()
    range = number(0, 1000, 1)
    area = text()
    cooldown = number(0, 100)
    duration = number(0, 100)


class Improvement(PackRow):
    entry = models.ForeignKey(FormulaTalent, models.CASCADE, related_name="improvements")
    slug = models.SlugField(max_length=NAME_LENGTH)
    kind = models.CharField(max_length=10, choices=IMPROVEMENTS)
    label = text(200)
    squares = number(1, 100, 1)
    step = number(1, 100, 1)
    most = number(0, MOST_PURCHASES)
    scale = reference()

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["entry", "slug"], name="improvement_slug_unique")]

    def __str__(self) -> str:
        return self.label or self.get_kind_display()


def one_point() -> list[int]:
    return [1]


class CostScale(Entry):
    costs = models.JSONField(default=one_point)
    growth = number(0, 100, 1)
    every = number(1, 100, 1)


class HitLocation(Entry):
    margin = number(0, 100, 1)
    adds_strength = flag()
    tests_threshold = flag()
