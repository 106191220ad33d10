"""What the game offers, as immutable values.

These classes are also the schema of a pack file, and the library's models have the same fields.
An entry is known by its slug, which is unique across kinds. Where a feature needs a choice, a reference
to it adds the choice after a colon: "weapon-proficiency:pistols".
"""

from dataclasses import dataclass
from typing import ClassVar, Literal

Slugs = tuple[str, ...]
Status = Literal["open", "retired", "hidden", "proposed"]
FeatureKind = Literal[
    "feat",
    "talent",
    "trait",
    "class feature",
    "power",
    "technique",
    "secret",
    "focus",
    "situation",
    "condition",
]


class Strict:
    # A misspelt key in a pack file must be an error, not a rule that silently does nothing.
    __pydantic_config__: ClassVar[dict[str, str]] = {"extra": "forbid"}


@dataclass(frozen=True, kw_only=True)
class Effect(Strict):
    """Worth `amount + per * scale // divisor`, kept between `least` and `most`.

    It applies when every fact in `when` holds and none in `unless` does.
    """

    target: str
    subject: str = ""
    using: str = ""
    amount: int = 0
    type: str = ""
    scale: str = ""
    per: int = 1
    divisor: int = 1
    least: int | None = None
    most: int | None = None
    when: Slugs = ()
    unless: Slugs = ()


@dataclass(frozen=True, kw_only=True)
class Prerequisite(Strict):
    """Any one of `subjects` will do. "weapon-focus:chosen" means with the same choice."""

    kind: str
    subjects: Slugs = ()
    amount: int = 0
    note: str = ""


@dataclass(frozen=True, kw_only=True)
class Entry(Strict):
    slug: str
    name: str
    summary: str = ""
    # The part of the rule that is left to the table. It is shown as "not automated".
    reminder: str = ""
    source: str = ""
    # Made up or filled in by this project, as opposed to published.
    ours: bool = False
    # Retired entries keep working but cannot be picked. Hidden ones exist for GMs and NPCs alone.
    status: Status = "open"
    # Features that come with this entry, each as soon as its own prerequisites hold.
    grants: Slugs = ()
    effects: tuple[Effect, ...] = ()
    prerequisites: tuple[Prerequisite, ...] = ()

    @property
    def is_available(self) -> bool:
        return self.status in ("open", "hidden")


@dataclass(frozen=True, kw_only=True)
class Ruleset(Entry):
    # Later packs override earlier ones.
    packs: Slugs = ()
    d20: bool = True
    pools: bool = False
    abilities: Slugs = ("str", "dex", "con", "int", "wis", "cha")
    wis_label: str = "Wisdom"
    max_level: int = 20
    feat_levels: tuple[int, ...] = ()
    ability_levels: tuple[int, ...] = ()
    initiative_skill: str = ""
    perception_skill: str = ""
    # First aid rolls this skill and uses up one of this item, if one is named.
    first_aid_skill: str = ""
    first_aid_item: str = ""
    hit_scale: str = ""
    damage_scale: str = ""
    # An NPC whose GM bought nothing puts one point in this many into Defensive dice.
    npc_defense_share: int = 3
    bare_defense_dice: int = 2
    # Above zero, a check is a pool of this many d6, plus one for each point of its modifier.
    check_dice: int = 0
    # The dice that a pool skill check gains with advantage, or loses with disadvantage.
    advantage_dice: int = 3
    # With a scale, each level gives this many skill points plus Int, and they buy ranks at its prices.
    rank_scale: str = ""
    skill_points: int = 0
    # A skill can have one rank for every this many points of its ability score.
    score_per_rank: int = 2
    # More hit dice at level 1, and the last level that rolls any. Zero means that every level does.
    starting_hit_dice: int = 0
    last_hit_dice_level: int = 0
    # One level's ability increases may all go to the same score.
    increases_stack: bool = False


@dataclass(frozen=True, kw_only=True)
class ClassLevel(Strict):
    """`bab` and `bdb` are totals at this class level; the rest is gained at it."""

    level: int
    bab: int = 0
    bdb: int = 0
    talent_points: int = 0
    talents: int = 0
    feats: int = 0
    bonus_feats: int = 0
    techniques: int = 0
    secrets: int = 0
    focuses: int = 0
    ability_increases: int = 0
    grants: Slugs = ()


@dataclass(frozen=True, kw_only=True)
class CharacterClass(Entry):
    kind: Literal["heroic", "prestige", "npc"] = "heroic"
    hit_die: int = 8
    hit_dice: int = 1
    # Zero means that the first level is rolled like any other.
    starting_hit_points: int = 0
    reflex: int = 0
    fortitude: int = 0
    will: int = 0
    force_points: int = 0
    starting_credits: str = ""
    starting_gear: Slugs = ()
    trained_skills: int = 0
    class_skills: Slugs = ()
    starting_feats: Slugs = ()
    # As a first class: zero gives every starting feat, and any other number is how many to pick.
    starting_feat_picks: int = 0
    bonus_feats: Slugs = ()
    trees: Slugs = ()
    # Scores raised at each of the ruleset's ability levels.
    ability_increases: int = 2
    # The class adds (levels - challenge_lag) // challenge_divisor to the challenge level.
    challenge_divisor: int = 1
    challenge_lag: int = 0
    levels: tuple[ClassLevel, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Species(Entry):
    """Ability adjustments are effects; traits and bonus feats are grants."""

    droid: bool = False
    # A formula for each level's hit points, in place of the class's die and Con.
    hit_dice: str = ""
    size: str = "medium"
    speed: int = 6
    swim_speed: int = 0
    languages: Slugs = ()
    # The first year of young adult, adult, middle age, old and venerable.
    age_starts: tuple[int, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Skill(Entry):
    ability: str = "int"
    armor_check: bool = False
    trained_only: bool = False
    # Cannot be rolled until an effect unlocks it.
    locked: bool = False
    uses_size: bool = False


@dataclass(frozen=True, kw_only=True)
class Language(Entry):
    pass


@dataclass(frozen=True, kw_only=True)
class TalentTree(Entry):
    """Its prerequisites hold for each of its talents."""

    # Otherwise only the classes that list the tree offer it.
    any_class: bool = False


@dataclass(frozen=True, kw_only=True)
class Feature(Entry):
    """Anything a character has or is under. With a `toggle`, all of its effects wait until it is on.

    A condition can be put on anyone. A situation belongs to those who are granted it, or to `everyone`.
    """

    kind: FeatureKind = "feat"
    everyone: bool = False
    trees: Slugs = ()
    choice: str = ""
    # How often it can be held, for each choice. Zero means no limit; each pick adds the effects and uses.
    max_picks: int = 1
    uses: int = 0
    resets: str = ""
    toggle: str = ""
    # Above zero, the toggle takes an amount up to this, and up to BAB as well with `toggle_bab`.
    toggle_most: int = 0
    toggle_bab: bool = False
    # Of the toggles that share a group, one is on at a time.
    toggle_group: str = ""
    costs_force_point: bool = False
    costs_destiny_point: bool = False

    @property
    def is_picked(self) -> bool:
        return not self.everyone and self.kind not in ("situation", "condition")

    @property
    def cost_in_points(self) -> str:
        points = ["Force Point"] * self.costs_force_point + ["Destiny Point"] * self.costs_destiny_point
        return " and a ".join(points)


@dataclass(frozen=True, kw_only=True)
class Tier(Strict):
    dc: int
    text: str = ""
    damage: str = ""
    healing_per_level: int = 0


@dataclass(frozen=True, kw_only=True)
class ForcePower(Feature):
    """Each pick gives its `uses`, at least one. A toggle goes on with its tier's number as the amount."""

    skill: str = ""
    action: str = ""
    side: Literal["", "dark", "light"] = ""
    against: Literal["", "reflex", "fortitude", "will"] = ""
    damage: str = ""
    half_on_miss: bool = False
    area: bool = False
    steps: int = 0
    tiers: tuple[Tier, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Improvement(Strict):
    """Dice are priced on `scale`, or the table's scale for their kind; the rest cost `squares` each."""

    slug: str
    kind: str
    label: str = ""
    squares: int = 1
    # Rounds, squares of range or dice that one purchase is worth.
    step: int = 1
    # Zero means no limit.
    most: int = 0
    scale: str = ""


@dataclass(frozen=True, kw_only=True)
class FormulaTalent(Feature):
    """With a `duration`, its effects are a base bonus that lasts that many rounds after each use."""

    offensive: str = ""
    defensive: str = ""
    damage: str = ""
    # The Damage formula heals.
    heals: bool = False
    action: str = ""
    ranged: bool = False
    range: int = 1
    area: str = ""
    cooldown: int = 0
    duration: int = 0
    improvements: tuple[Improvement, ...] = ()


@dataclass(frozen=True, kw_only=True)
class CostScale(Entry):
    """Past the listed costs, a die costs `growth` more than the one `every` places before it."""

    costs: tuple[int, ...] = (1,)
    growth: int = 1
    every: int = 1

    def price(self, number: int) -> int:
        """Of the `number`th die bought for one formula, or of a skill's `number`th rank."""
        beyond = number - len(self.costs)
        if beyond <= 0:
            return self.costs[number - 1]
        every = min(self.every, len(self.costs))
        steps = -(-beyond // every)
        return self.costs[number - steps * every - 1] + steps * self.growth


@dataclass(frozen=True, kw_only=True)
class HitLocation(Entry):
    """Its effects fall on the target, through the target's next turn."""

    margin: int = 1
    adds_strength: bool = False
    tests_threshold: bool = False


@dataclass(frozen=True, kw_only=True)
class WeaponGroup(Entry):
    # Proficiency is gained one weapon at a time.
    exotic: bool = False
    # Held in two hands unless the wielder says otherwise.
    two_hands: bool = False


@dataclass(frozen=True, kw_only=True)
class Item(Entry):
    """An item's effects apply while it is equipped; a weapon's attack effects apply to it alone.

    Its grants last while it is carried or, for armor, worn.
    """

    cost: int | None = None
    weight: float = 0
    availability: str = ""


@dataclass(frozen=True, kw_only=True)
class Weapon(Item):
    group: str = ""
    everyone: bool = False
    ranged: bool = False
    size: str = "medium"
    # Unarmed and natural weapons leave this blank and take their die from the wielder's size.
    damage: str = ""
    damage_type: str = ""
    stun: Literal["", "setting", "only"] = ""
    stun_damage: str = ""
    range: str = ""
    area: Literal["", "burst", "splash", "cone"] = ""
    area_squares: int = 0
    shots: int = 0
    adds_strength: bool = False
    properties: Slugs = ()

    @property
    def is_held(self) -> bool:
        return {"unarmed", "natural", "special"}.isdisjoint(self.properties)


@dataclass(frozen=True, kw_only=True)
class Armor(Item):
    category: Literal["light", "medium", "heavy"] = "light"
    reflex: int = 0
    fortitude: int = 0
    max_dex: int | None = None


@dataclass(frozen=True, kw_only=True)
class Gear(Item):
    category: str = ""


@dataclass(frozen=True, kw_only=True)
class SuggestedBuild(Entry):
    """Each open choice takes the first of `picks` that fits it."""

    character_class: str = ""
    # All of the abilities, most wanted first.
    abilities: Slugs = ()
    picks: Slugs = ()
    gear: Slugs = ()


# The table names of a pack file.
KINDS: dict[str, type[Entry]] = {
    "ruleset": Ruleset,
    "class": CharacterClass,
    "species": Species,
    "skill": Skill,
    "language": Language,
    "tree": TalentTree,
    "feature": Feature,
    "power": ForcePower,
    "formula_talent": FormulaTalent,
    "cost_scale": CostScale,
    "hit_location": HitLocation,
    "weapon_group": WeaponGroup,
    "weapon": Weapon,
    "armor": Armor,
    "gear": Gear,
    "build": SuggestedBuild,
}
