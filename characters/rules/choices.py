"""What a player chose and what happened in play: everything a sheet is computed from, and no totals.

The values are hashable, so computing can be memoised on them. Row fields match their models' columns.
"""

from typing import NamedTuple


class HouseRules(NamedTuple):
    in_campaign: bool = False
    point_buy: int = 25
    # "any" lets each player choose; otherwise "roll", "average" or "maximum".
    hit_points: str = "any"
    milestones: bool = False
    destiny_points: bool = False
    train_any_skill: bool = False
    conditions_lower_threshold: bool = True
    attacker_wins_ties: bool = True
    hit_scale: str = ""
    damage_scale: str = ""
    banned: frozenset[str] = frozenset()


class Level(NamedTuple):
    character_class: str
    # The hit die as rolled, without Con. None counts as the die's average.
    die: int | None = None
    planned: bool = False


class Pick(NamedTuple):
    """`slot` is a kind from `slots.SLOT_KINDS`, or "extra" for something held outside any slot."""

    level: int
    slot: str
    entry: str
    choice: str = ""
    # The name as written, for something that the library lacks.
    label: str = ""
    id: int = 0


class Build(NamedTuple):
    """The choices that advancement depends on."""

    species: str = ""
    # Blank means the species' own.
    size: str = ""
    age: str = "adult"
    # In the order of `tables.ABILITIES`. A Con of None makes a droid of any species.
    scores: tuple[int | None, ...] = (10, 10, 10, 10, 10, 10)
    # The scores already include species, size, age and worn equipment, as a stat block's do.
    final_scores: bool = False
    # The first this many levels open no slots and give no starting feats: their picks are all "extra".
    listed_levels: int = 0
    levels: tuple[Level, ...] = ()
    picks: tuple[Pick, ...] = ()
    # Entries whose prerequisites the GM has waived.
    waivers: frozenset[str] = frozenset()
    house: HouseRules = HouseRules()


class Purchase(NamedTuple):
    talent: str
    improvement: str
    times: int = 1


class Possession(NamedTuple):
    """A library item, a custom one, or one based on a library item with some figures of its own."""

    item: str = ""
    name: str = ""
    quantity: int = 1
    # Worn or ready in hand. Something equipped is always carried.
    equipped: bool = False
    carried: bool = True
    # "one" or "two" hands; blank is the weapon's usual grip.
    grip: str = ""
    # "stun" or "thrown"; blank is the weapon's usual use.
    mode: str = ""
    weight: float | None = None
    attack_bonus: int = 0
    damage_bonus: int = 0
    damage: str = ""
    # With `armor_reflex` set, all three replace the item's. With no item, the armor counts as light.
    armor_reflex: int | None = None
    armor_fortitude: int = 0
    max_dex: int | None = None
    note: str = ""
    id: int = 0


class Adjustment(NamedTuple):
    """A change by hand to one of `vocabulary.TARGETS`. A `fixed` one sets the number, before conditions."""

    target: str
    amount: int
    reason: str = ""
    subject: str = ""
    fixed: bool = False
    id: int = 0


class FixedAttack(NamedTuple):
    """An attack given as finished numbers."""

    name: str
    bonus: int
    damage: str = ""
    damage_type: str = ""
    ranged: bool = False
    area: bool = False
    stun: bool = False
    ignores_dr: bool = False
    id: int = 0


class Active(NamedTuple):
    """A toggle, condition, hit location or base bonus by its `entry`, or an ad hoc bonus by its `target`."""

    entry: str = ""
    amount: int = 1
    label: str = ""
    target: str = ""
    subject: str = ""
    type: str = ""
    # A key of `vocabulary.DURATIONS`; `rounds_left` counts a timed effect down.
    lasts: str = "held"
    rounds_left: int | None = None
    id: int = 0


class Play(NamedTuple):
    damage: int = 0
    bonus_hit_points: int = 0
    condition: int = 0
    persistent: bool = False
    dead: bool = False
    shield_lost: int = 0
    # Negative when points were gained beyond the level's.
    force_points_spent: int = 0
    destiny_points_spent: int = 0
    dark_side: int = 0
    second_winds_spent: int = 0
    # A second wind was taken in this encounter.
    winded: bool = False
    # (feature, uses spent) and (formula talent, rounds until ready).
    spent: tuple[tuple[str, int], ...] = ()
    cooldowns: tuple[tuple[str, int], ...] = ()
    actives: tuple[Active, ...] = ()


class Choices(NamedTuple):
    name: str = ""
    npc: bool = False
    build: Build = Build()
    purchases: tuple[Purchase, ...] = ()
    # The formula talent that defends. Blank takes the best one.
    defense: str = ""
    # The GM's own challenge level, in place of the calculated one.
    challenge: int | None = None
    possessions: tuple[Possession, ...] = ()
    adjustments: tuple[Adjustment, ...] = ()
    fixed_attacks: tuple[FixedAttack, ...] = ()
    play: Play = Play()
