"""The fixed words that effects and prerequisites are written in.

Rules code knows these words and never an entry's name, so homebrew can do whatever shipped content does.
"""

from typing import Literal, NamedTuple


class Target(NamedTuple):
    phrase: str
    # "sum" follows the stacking rules, "best" keeps the one largest amount, "switch" takes no amount.
    mode: Literal["sum", "best", "switch"] = "sum"
    # What the effect's conditions are tested against, besides the bearer.
    about: Literal["", "attack", "skill", "defense", "power"] = ""
    # The kinds of thing that the effect's `subject` and `using` name.
    subject: Literal["", "ability", "skill", "feature", "weapon", "armor category"] = ""
    using: Literal["", "skill", "weapon group"] = ""
    # False where it is known to change no total on a sheet, which saves a picker trying it on one.
    in_totals: bool = True


TARGETS = {
    "ability": Target("{subject} score", subject="ability"),
    "size_scores": Target("Your size changes your Str, Dex and Con", "switch"),
    "ability_checks": Target("ability checks", about="skill"),
    "bab": Target("base attack bonus"),
    "bdb": Target("Base Defense"),
    "hit_points": Target("hit points"),
    "speed": Target("speed, in squares"),
    "run": Target("the running multiplier", in_totals=False),
    "grapple": Target("grapple checks"),
    # Defending
    "reflex": Target("Reflex", about="defense"),
    "fortitude": Target("Fortitude", about="defense"),
    "will": Target("Will", about="defense"),
    "defenses": Target("every defense", about="defense"),
    "flat_footed_reflex": Target("flat-footed Reflex"),
    "threshold": Target("damage threshold"),
    "attacks_against": Target("attacks against you", about="attack"),
    "damage_reduction": Target("damage reduction", "best"),
    "shield_rating": Target("shield rating", "best"),
    "keep_dex": Target("Keep your Dex and dodge bonuses when flat-footed", "switch"),
    "evasion": Target(
        "Area attacks deal you half damage on a hit and none on a miss", "switch", in_totals=False
    ),
    "flat_footed": Target("You are flat-footed", "switch"),
    "helpless": Target("You are helpless", "switch"),
    "fallen": Target("Being knocked out leaves you in this condition", "switch", in_totals=False),
    "cover": Target("You have cover against area attacks", "switch"),
    "concealment": Target("You have ordinary concealment", "switch"),
    "cybernetic": Target("Ion damage affects you as it does a droid", "switch"),
    "block": Target("Roll {using} to cancel a hit", "switch", "attack", using="skill", in_totals=False),
    "block_relief": Target("points off the penalty for each earlier block", "best"),
    # Armor
    "armor_bonus": Target("your armor’s Reflex bonus"),
    "armor_fortitude": Target("your armor’s Fortitude bonus"),
    "max_dex": Target("your armor’s Dex limit"),
    "armor_proficient": Target("You are proficient with {subject} armor", "switch", subject="armor category"),
    "level_or_armor": Target("Reflex uses the better of heroic level and armor bonus", "switch"),
    "level_and_half_armor": Target("Reflex may use heroic level plus half the armor bonus", "switch"),
    "armor_speed": Target("Armor does not slow you", "switch"),
    # Skills. A blank subject means every skill.
    "skill": Target("{subject} checks", about="skill", subject="skill"),
    "trained": Target("You are trained in {subject}", "switch", "skill", "skill"),
    "class_skill": Target("{subject} counts as a class skill", "switch", "skill", "skill"),
    "unlock_skill": Target("You can roll {subject}", "switch", "skill", "skill", in_totals=False),
    "stand_in": Target(
        "Roll {using} in place of {subject}", "switch", "skill", "skill", "skill", in_totals=False
    ),
    "reroll": Target(
        "You may reroll {subject}, keeping the second result", "switch", "skill", "skill", in_totals=False
    ),
    "reroll_better": Target(
        "You may reroll {subject}, keeping the better result", "switch", "skill", "skill", in_totals=False
    ),
    # Attacks. "attack" reaches formula talents too, as dice; the damage targets are for weapons alone.
    "attack": Target("attack rolls", about="attack"),
    "damage": Target("weapon damage", about="attack"),
    "weapon_dice": Target("weapon damage dice", about="attack", in_totals=False),
    "damage_d6": Target("d6 of extra weapon damage", about="attack", in_totals=False),
    "unarmed_steps": Target("steps of unarmed damage die"),
    "critical_multiplier": Target("the critical hit multiplier", about="attack", in_totals=False),
    "critical_range": Target("the critical hit range", about="attack", in_totals=False),
    "lower_threshold": Target("points ignored of the target's threshold", "best", "attack", in_totals=False),
    "lower_dr": Target("points ignored of the target's damage reduction", "best", "attack", in_totals=False),
    "hit_steps": Target("condition steps dealt by a hit", about="attack"),
    "damage_steps": Target("condition steps dealt by a hit that does damage", about="attack"),
    "threshold_steps": Target("condition steps dealt on reaching the threshold", about="attack"),
    "extra_attacks": Target("attacks in a full attack", about="attack"),
    "multiattack": Target("points off the full attack penalty", about="attack"),
    "two_weapon_relief": Target("points off the two-weapon penalty", "best", "attack"),
    "proficient": Target("You are proficient", "switch", "attack"),
    "familiar": Target(
        "Treat the {subject} as one of the {using}", "switch", subject="weapon", using="weapon group"
    ),
    "dex_attack": Target("Attack with Dex if it beats Str", "switch", "attack"),
    "dex_damage": Target("Deal damage with Dex if it beats Str", "switch", "attack"),
    "ignore_cover": Target("Your target gains nothing from cover", "switch", "attack", in_totals=False),
    "ignore_concealment": Target(
        "Your target gains nothing from ordinary concealment", "switch", "attack", in_totals=False
    ),
    "deny_dex": Target("Your target counts as flat-footed", "switch"),
    "area": Target("The attack covers an area", "switch", "attack"),
    "full_attack": Target("You make your extra attacks, at their penalty", "switch"),
    "two_weapons": Target("You attack with two weapons or both ends of one", "switch"),
    # Attacks that follow rules of their own
    "own_attack": Target("You can attack with {subject}", "switch", subject="weapon"),
    "skill_attack": Target("Roll {using} in place of the attack", "switch", "attack", using="skill"),
    "level_attack": Target("Attack with character level in place of BAB and ability", "switch", "attack"),
    "against_fortitude": Target("The attack is against Fortitude", "switch", "attack"),
    "against_will": Target("The attack is against Will", "switch", "attack"),
    "sure_hit": Target("The attack hits whatever is rolled", "switch", "attack"),
    "half_on_miss": Target("A miss deals half damage", "switch", "attack"),
    "drain": Target("You heal as much as the target loses", "switch", "attack"),
    "own_steps": Target("condition steps that the attack costs you", about="attack"),
    # Force powers. On a power, these apply to it alone and do not wait for it to be switched on.
    "power_dice": Target("a power’s damage dice", about="power"),
    "power_percent": Target("the percentage of a power’s damage dice", about="power"),
    "power_steps": Target("condition steps dealt by a power", about="power"),
    "power_amount": Target("the amount that a power is switched on with", about="power"),
    "power_lasts": Target("The power lasts for the encounter", "switch", "power"),
    "margin_per_step": Target("points of a power’s margin for each further step", "best", "power"),
    "size_resists": Target("Targets add their size’s threshold bonus to their defense", "switch", "power"),
    "healing_toll": Target("You lose half of what the power heals", "switch", "power"),
    # Formula talents
    "offensive_dice": Target("Offensive dice", about="attack"),
    "defensive_dice": Target("Defensive dice", about="attack"),
    "formula_dice": Target("Damage formula dice", about="attack"),
    "formula_damage": Target("formula damage", about="attack"),
    "talent_points": Target("talent points"),
    # Advantage is +1 and disadvantage is -1. They cancel out, and do not add up.
    "attack_advantage": Target("advantage on Offensive rolls", about="attack"),
    "defense_advantage": Target("advantage on Defensive rolls", about="attack"),
    "damage_advantage": Target("advantage on Damage formulas", about="attack"),
    "check_advantage": Target("advantage on checks", about="skill"),
    "advantage_against": Target("advantage on Offensive rolls against you"),
    "no_disadvantage": Target("Your checks never have disadvantage", "switch", "skill"),
    # Resources
    "round_damage": Target("damage taken as your turn starts"),
    "force_points": Target("Force Points a level"),
    "force_point_dice": Target("Force Point dice, keeping the best", in_totals=False),
    "force_point_sides": Target("sides on each Force Point die", in_totals=False),
    "no_force_points": Target("You have no Force Points", "switch"),
    "destiny_points": Target("Destiny Points"),
    "second_winds": Target("second winds a day"),
    "second_wind_d6": Target("d6 of extra healing from a second wind", in_totals=False),
    "natural_healing": Target("hit points from a night's rest"),
    "recover_swifts": Target("swift actions needed to Recover", in_totals=False),
    "uses": Target("uses of {subject}", subject="feature"),
    "rounds": Target("rounds that {subject} stays on", subject="feature"),
    "toggle_limit": Target("the limit on the amount that this is switched on with"),
    # Choices that open in the builder
    "skill_picks": Target("trained skills to choose"),
    "language_picks": Target("languages to choose", in_totals=False),
    "feat_picks": Target("feats to choose"),
    "talent_picks": Target("talents to choose"),
    "power_picks": Target("Force powers to choose"),
    "focus_picks": Target("skill focuses to choose"),
    "ability_picks": Target("ability increases to choose"),
    "one_class": Target("You can take no new class", "switch"),
    "omit_starting_feat": Target("Your first class does not give {subject}", "switch", subject="feature"),
}

# A blank type is an untyped bonus. "base" is a formula talent's boost to BAB or Base Defense.
BONUS_TYPES = (
    "armor",
    "base",
    "circumstance",
    "class",
    "competence",
    "cover",
    "dark side",
    "deflection",
    "dodge",
    "equipment",
    "flanking",
    "Force",
    "insight",
    "luck",
    "morale",
    "natural armor",
    "rage",
    "size",
    "species",
    "stability",
)
STACKING_TYPES = frozenset({"", "dodge", "circumstance"})

SCALES = {
    "level": "character level",
    "heroic_level": "heroic level",
    "class_level": "class level",
    "bab": "BAB",
    "toggle": "the amount chosen",
    "quantity": "the number equipped",
    "force_points": "unspent Force Points",
    "str": "Str modifier",
    "dex": "Dex modifier",
    "con": "Con modifier",
    "int": "Int modifier",
    "wis": "Wis modifier",
    "cha": "Cha modifier",
}

WEAPON_PROPERTIES = {
    "accurate": "with an accurate weapon",
    "inaccurate": "with an inaccurate weapon",
    "double": "with a double weapon",
    "throwable": "with a throwable weapon",
    "reach": "with a reach weapon",
    "two-hands": "with a weapon that needs two hands",
    "ignores-dr": "with a weapon that ignores damage reduction",
    "autofire": "with a weapon capable of autofire",
    "autofire-only": "with an autofire-only weapon",
    "retractable-stock": "with a retractable stock",
    "consumed": "with a weapon that is used up",
    "unarmed": "with unarmed attacks",
    "natural": "with natural weapons",
    "bite": "with a bite or gore",
    # It gets no half level, no extra attacks and nothing that applies "with a weapon".
    "special": "with a special attack",
    "placed": "with an explosive that is placed",
}

# What an effect's `when` and `unless` can test.
FACTS = {
    "chosen": "with the choice made",
    "armored": "in armor",
    "armor-proficient": "in armor you are proficient with",
    "armor:light": "in light armor",
    "armor:medium": "in medium armor",
    "armor:heavy": "in heavy armor",
    "wielding-two": "with two weapons ready",
    "bloodied": "while you are below a third of your hit points",
    "melee": "in melee",
    "ranged": "at range",
    "thrown": "when throwing",
    "weapon": "with a weapon",
    "area": "in an area attack",
    "formula": "with a formula talent",
    "blast": "against a weapon’s burst, splash or cone",
    "damaging": "with a power that deals damage",
    "proficient": "if you are proficient",
    "exotic": "with an exotic weapon",
    "light": "with a light weapon",
    "two-handed": "in two hands",
    "trained": "if you are trained",
    "armor-check": "on skills that armor hinders",
    **WEAPON_PROPERTIES,
}
# These take an argument after a colon: "has:dodge", "is:rifles", "based:str", "score:str:13".
FACT_PREFIXES = {
    "has": "if you have {}",
    "on": "while “{}” is on",
    "trained": "if you are trained in {}",
    "wielding": "while you wield {}",
    "is": "with {}",
    "based": "based on {}",
    "score": "if you have {} or more",
    "damage": "against {} damage",
}

PREREQUISITES = {
    "score": "An ability score of at least",
    "max_score": "An ability score of at most",
    "bab": "Base attack bonus",
    "level": "Character level",
    "class_level": "Levels in a class",
    "has": "Has a feat, talent, trait or power",
    "lacks": "Does not have a feat, talent or trait",
    "species": "Is of a species",
    "trained": "Trained in a skill",
    "talents": "A number of talents from certain trees",
    "techniques": "A number of Force techniques",
    "proficient": "Proficient with the choice made",
    "size": "At least a size",
    "dark_side": "Dark Side Score of at least",
    "fallen": "Dark Side Score equal to Wisdom",
    "story": "Something in the story, which the GM confirms",
}

# What a feature asks for when it is picked.
CHOICES = {
    "weapon group": "a weapon group",
    "exotic weapon": "an exotic weapon",
    "group or exotic": "a weapon group or exotic weapon",
    "weapon": "a weapon",
    "skill": "a skill",
    "trained skill": "a trained skill",
    "untrained class skill": "an untrained class skill",
    "known power": "a Force power you know",
    "defense": "a defense",
}

# How long a toggle stays on unless the player switches it off.
DURATIONS = {
    "attack": "for one attack",
    "round": "until your next turn",
    "encounter": "for the encounter",
    "held": "until switched off",
}
RESETS = {"round": "a round", "encounter": "an encounter", "day": "a day"}

DICE_KINDS = ("offensive", "defensive", "damage")
IMPROVEMENTS = {
    "offensive": "Offensive die",
    "defensive": "Defensive die",
    "damage": "Damage die",
    "cooldown": "Shorter cooldown",
    "duration": "Longer base bonus",
    "range": "Longer range",
    "other": "Other",
}
