"""The entries that shape a character: rulesets, classes, species, skills and suggested builds."""

from django.db import models

from characters.models.fields import choices_of, flag, labelled, list_of, number, reference, text
from characters.models.library.entry import Entry, entry_link
from characters.models.library.pack import PackRow
from characters.rules import entries
from characters.rules.formula import MAX_LENGTH
from characters.rules.tables import ABILITIES, SIZES
from characters.rules.validation import MOST_LEVELS


def all_abilities() -> list[str]:
    return list(ABILITIES)


class Ruleset(Entry):
    packs = list_of()
    d20 = flag(True)
    pools = flag()
    abilities = models.JSONField(default=all_abilities)
    wis_label = text(20, "Wisdom")
    max_level = number(1, MOST_LEVELS, 20)
    feat_levels = list_of()
    ability_levels = list_of()
    initiative_skill = reference()
    perception_skill = reference()
    first_aid_skill = reference(help_text="The skill that first aid rolls.")
    first_aid_item = reference(help_text="What first aid uses up, if anything.")
    hit_scale = reference()
    damage_scale = reference()
    npc_defense_share = number(1, 100, 3)
    bare_defense_dice = number(0, 20, 2)
    check_dice = number(0, 20)
    advantage_dice = number(0, 20, 3)
    rank_scale = reference()
    score_per_rank = number(
        1, 20, 2, help_text="A skill can have one rank for this many points of its score."
    )
    skill_points = number(0, 20)
    starting_hit_dice = number(0, 10)
    last_hit_dice_level = number(0, MOST_LEVELS)
    increases_stack = flag()


class CharacterClass(Entry):
    kind = text(10, "heroic", choices=choices_of(entries.CharacterClass, "kind", npc="NPC"))
    hit_die = number(1, 100, 8)
    hit_dice = number(1, 10, 1)
    starting_hit_points = number(0, 1000)
    reflex = number(-20, 20)
    fortitude = number(-20, 20)
    will = number(-20, 20)
    force_points = number(0, 100)
    starting_credits = text(MAX_LENGTH)
    starting_gear = list_of()
    trained_skills = number(0, 50)
    class_skills = list_of()
    starting_feats = list_of()
    starting_feat_picks = number(0, 20)
    bonus_feats = list_of()
    trees = list_of()
    ability_increases = number(0, 6, 2)
    challenge_divisor = number(1, 20, 1)
    challenge_lag = number(0, 20)

    class Meta:
        verbose_name = "class"
        verbose_name_plural = "classes"


class ClassLevel(PackRow):
    entry = models.ForeignKey(CharacterClass, models.CASCADE, related_name="levels")
    level = number(1, MOST_LEVELS, 1)
    bab = number(0, 100, verbose_name="BAB")
    bdb = number(0, 100, verbose_name="Base Defense")
    talent_points = number(0, 100)
    talents = number(0, 10)
    feats = number(0, 10)
    bonus_feats = number(0, 10)
    techniques = number(0, 10)
    secrets = number(0, 10)
    focuses = number(0, 10, verbose_name="skill focuses")
    ability_increases = number(0, 6)
    grants = list_of()

    class Meta:
        ordering = ["level"]
        constraints = [models.UniqueConstraint(fields=["entry", "level"], name="one_row_a_class_level")]

    def __str__(self) -> str:
        return f"Level {self.level}"


class Species(Entry):
    droid = flag()
    hit_dice = text(MAX_LENGTH)
    size = text(12, "medium", choices=labelled(SIZES))
    speed = number(0, 100, 6)
    swim_speed = number(0, 100)
    languages = list_of()
    age_starts = list_of()

    class Meta:
        verbose_name_plural = "species"


class Skill(Entry):
    entry_ptr = entry_link()
    ability = text(3, "int", choices=ABILITIES)
    armor_check = flag()
    trained_only = flag()
    locked = flag()
    uses_size = flag()


class Language(Entry):
    pass


class SuggestedBuild(Entry):
    character_class = reference(verbose_name="class")
    abilities = list_of()
    picks = list_of()
    gear = list_of()
