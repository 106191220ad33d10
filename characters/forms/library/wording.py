"""What the editor calls each field, and its help. A field that is missing here uses its column's own."""

from django.utils.text import capfirst

from characters.models.library.storage import model_of
from characters.rules import entries as kinds
from characters.rules.vocabulary import TARGETS

_ACTION = ("Action", "The action that it takes, in words: standard, swift, reaction.")

_WORDING: dict[type, dict[str, tuple[str, str]]] = {
    kinds.Entry: {
        "slug": ("Slug", "Made from the first name, and never changed."),
        "name": ("Name", "It can be changed later without breaking a sheet."),
        "summary": ("Summary", "A line or two, shown in pickers and the compendium."),
        "reminder": (
            "Reminder",
            "Whatever the effects do not do by themselves. Sheets show it as not automated.",
        ),
        "source": ("Source", "The book and page, or whose idea it was."),
        "ours": ("Datapad’s own", "Made up or filled in by this project, rather than published."),
        "status": (
            "Status",
            "Retired entries keep working but cannot be picked. Only GMs and NPCs get hidden ones.",
        ),
        "grants": (
            "Comes with",
            "Feats, talents and traits given free, each once its own prerequisites hold.",
        ),
    },
    kinds.Effect: {
        "target": ("What it changes", "A number on the sheet, or a rule that it switches on."),
        "subject": ("Which", "For skills, none means every skill."),
        "using": ("Using", "The other skill, or the weapon group."),
        "amount": ("Amount", "Negative for a penalty."),
        "type": ("Bonus type", "Of one type only the best counts. Untyped, dodge and circumstance add up."),
        "scale": ("Grows with", "Added to the amount."),
        "per": ("Multiplied by", "2 doubles what it grows with; -1 subtracts it."),
        "divisor": ("Divided by", "2 halves what it grows with, rounding down."),
        "least": ("At least", "A floor for the total."),
        "most": ("At most", "A cap on the total."),
        "when": ("Only", "It applies when all of these hold: in melee, with rifles, while flanking."),
        "unless": ("Except", "It does not apply when any of these holds."),
    },
    kinds.Prerequisite: {
        "kind": ("What it needs", "Every prerequisite must be met."),
        "subjects": ("Which", "Any one of these will do."),
        "amount": ("How much", "The score, bonus, level or count."),
        "note": ("In words", "Replaces the usual wording. A story prerequisite needs it."),
    },
    kinds.Ruleset: {
        "packs": ("Packs", "Where its entries come from. A later pack overrides an earlier one."),
        "d20": ("The d20 half", "Defenses, the condition track, weapons and the Force."),
        "pools": ("The pool half", "Base Defense, talent points and formula talents."),
        "abilities": ("Abilities", "The scores that a character has, in the order shown."),
        "wis_label": ("Name for Wisdom", "Such as Resolve."),
        "max_level": ("Highest level", "Beyond it, a level needs the GM’s waiver."),
        "feat_levels": ("Feat levels", "Character levels that give a feat: 1, 3, 6."),
        "ability_levels": ("Ability levels", "Character levels that raise scores: 4, 8, 12."),
        "initiative_skill": ("Initiative skill", "Rolled for turn order."),
        "perception_skill": ("Perception skill", "Shown on the party page."),
        "hit_scale": ("Price of hit dice", "For Offensive and Defensive dice."),
        "damage_scale": ("Price of damage dice", "For Damage dice."),
        "npc_defense_share": (
            "NPC defense share",
            "An NPC puts one unspent point in this many into Defensive dice.",
        ),
        "bare_defense_dice": (
            "Bare defense dice",
            "The d6 of an opponent that has only a Reflex to defend with.",
        ),
        "check_dice": ("Check dice", "0 rolls checks on a d20. More makes them a pool of that many d6."),
        "advantage_dice": (
            "Advantage dice",
            "Gained by a pool check with advantage, lost with disadvantage.",
        ),
        "rank_scale": (
            "Price of skill ranks",
            "With a scale, skills are bought in ranks rather than trained.",
        ),
        "skill_points": ("Skill points", "Each level gives this many plus Int, where skills have ranks."),
        "starting_hit_dice": ("Extra first hit dice", "Rolled at level 1, on top of the usual dice."),
        "last_hit_dice_level": ("Last level with hit dice", "0 means that every level rolls."),
        "increases_stack": ("Increases stack", "One level’s ability increases may all go to one score."),
    },
    kinds.CharacterClass: {
        "kind": ("Kind", "NPC classes add nothing to heroic level."),
        "hit_die": ("Hit die", "8 means a d8 a level."),
        "hit_dice": ("Hit dice a level", "Usually 1."),
        "starting_hit_points": ("First hit points", "At level 1, before Con. 0 rolls instead."),
        "reflex": ("Reflex", "The class bonus."),
        "fortitude": ("Fortitude", "The class bonus."),
        "will": ("Will", "The class bonus."),
        "force_points": ("Force Points", "Each level, before half level is added."),
        "starting_credits": ("Starting credits", "Dice, such as 3d4 x 250."),
        "starting_gear": ("Starting gear", "Free for a character who starts in this class."),
        "trained_skills": ("Trained skills", "How many, before Int is added."),
        "class_skills": ("Class skills", "The skills that it can train."),
        "starting_feats": ("Starting feats", "All of them as a first class; one when multiclassing into it."),
        "starting_feat_picks": ("Starting feats to pick", "0 gives a first class all of its starting feats."),
        "bonus_feats": ("Bonus feats", "What its bonus feat picks may take."),
        "trees": ("Talent trees", "Where its talent picks go. Type a new name to start a tree."),
        "ability_increases": ("Ability increases", "Scores raised at each of the ruleset’s ability levels."),
        "challenge_divisor": ("Levels per challenge level", "3 for a nonheroic class."),
        "challenge_lag": ("Levels without challenge", "Taken off before the challenge level is counted."),
    },
    kinds.ClassLevel: {
        "level": ("Level", "The level in this class."),
        "bab": ("BAB", "The total at this level."),
        "bdb": ("Base Defense", "The total at this level."),
        "talent_points": ("Talent points", "Gained at this level."),
        "talents": ("Talents", "Picks from the class’s trees."),
        "feats": ("Any feats", "Picks from all feats, beyond those that every character gets."),
        "bonus_feats": ("Bonus feats", "Picks from the class’s bonus feats."),
        "techniques": ("Force techniques", "Picks gained at this level."),
        "secrets": ("Force secrets", "Picks gained at this level."),
        "focuses": ("Skill focuses", "Picks gained at this level."),
        "ability_increases": ("Ability increases", "Beyond those that every character gets."),
        "grants": ("Class features", "Given at this level."),
    },
    kinds.Species: {
        "droid": (
            "A droid",
            "It has no Constitution and does not heal by resting. Its size changes its scores.",
        ),
        "size": ("Size", "Changes Reflex, Stealth, threshold and unarmed damage."),
        "speed": ("Speed", "In squares."),
        "swim_speed": ("Swim speed", "In squares; 0 for none."),
        "languages": ("Languages", "Known from the start."),
        "age_starts": ("Ages", "The first year of young adult, adult, middle age, old and venerable."),
        "hit_dice": (
            "Hit dice",
            "A formula for each level’s hit points. Blank uses the class’s die and Con.",
        ),
    },
    kinds.Skill: {
        "ability": ("Ability", "Its modifier is added to the check."),
        "armor_check": ("Armor hinders it", "So does a heavy load."),
        "trained_only": ("Trained only", "It cannot be rolled untrained."),
        "locked": ("Locked", "It cannot be rolled until an effect unlocks it."),
        "uses_size": ("Size matters", "Smaller is better, as for Stealth."),
    },
    kinds.TalentTree: {
        "any_class": ("Open to every class", "Otherwise only the classes that list it offer it.")
    },
    kinds.Feature: {
        "kind": ("Kind", "Decides which picks can take it. A condition can be put on anyone."),
        "everyone": ("Everyone has it", "Nobody needs to pick it."),
        "trees": ("Talent trees", "A talent is picked through a tree. Type a new name to start one."),
        "choice": ("Asks for", "Chosen when it is picked. An effect can then apply “with the choice made”."),
        "max_picks": ("Can be taken", "Times, for each choice. 0 means no limit."),
        "uses": ("Uses", "0 means no limit."),
        "resets": ("Uses last for", "When spent uses come back."),
        "toggle": ("Switched on", "With a switch, its effects wait until the player turns it on."),
        "toggle_most": ("Largest amount", "Above 0, the switch takes an amount that effects can grow with."),
        "toggle_bab": ("Amount limited by BAB", "As for Power Attack."),
        "toggle_group": ("Switch group", "Of the switches with the same word here, one is on at a time."),
        "costs_force_point": ("Costs a Force Point", "Spent each time that it is used."),
        "costs_destiny_point": ("Costs a Destiny Point", "Spent each time that it is used."),
    },
    kinds.ForcePower: {
        "skill": ("Skill", "The check that it rolls."),
        "uses": ("Uses", "For each time that it is picked."),
        "toggle_most": (
            "Largest amount",
            "It is switched on with the number of the tier reached, up to this.",
        ),
        "action": _ACTION,
        "side": ("Side", "A dark power raises the Dark Side Score."),
        "against": ("Against", "The defense that the check must reach."),
        "damage": ("Damage", "A formula, if it is the same at every tier."),
        "half_on_miss": ("Half on a miss", "A miss still deals half damage."),
        "area": ("Covers an area", "It can have several targets."),
        "steps": ("Condition steps", "How far a hit moves the target down the track."),
    },
    kinds.Tier: {
        "dc": ("DC", "The check that reaches this tier."),
        "text": ("Result", "In words."),
        "damage": ("Damage", "A formula, such as 4d6."),
        "healing_per_level": ("Healing", "Hit points for each of the target’s levels."),
    },
    kinds.FormulaTalent: {
        "offensive": (
            "Offensive formula",
            "Each d6 that shows 4, 5 or 6 is a point. Blank if it does not attack.",
        ),
        "defensive": (
            "Defensive formula",
            "Rolled against an attacker’s Offensive. Blank if it does not defend.",
        ),
        "damage": ("Damage formula", "Faces are added up. A damage type goes last: Str x 2 + 2d6 [Fire]."),
        "heals": ("It heals", "The Damage formula restores hit points instead."),
        "action": _ACTION,
        "ranged": ("Ranged", "Otherwise it is a melee attack."),
        "range": ("Range", "In squares."),
        "area": ("Area", "In words, such as 3-square cone."),
        "cooldown": ("Cooldown", "Rounds to wait between uses."),
        "duration": ("Bonus lasts", "Rounds that its effects last after a use. 0 means always."),
    },
    kinds.Improvement: {
        "slug": ("Slug", "What purchases are recorded under."),
        "kind": ("What it improves", "Dice rise in price; the others cost the same each time."),
        "label": ("Called", "Blank uses the usual name."),
        "squares": ("Points", "The price of anything but a die."),
        "step": ("Each gives", "Dice, rounds or squares."),
        "most": ("At most", "Purchases. 0 means no limit."),
        "scale": ("Price of dice", "None uses the table’s own scale."),
    },
    kinds.CostScale: {
        "costs": ("Costs", "Of the first purchase, the second and so on: 1, 1, 2, 2, 3."),
        "growth": ("Then rises by", "Past the list, the price goes up by this much…"),
        "every": ("Every", "…once in this many purchases."),
    },
    kinds.HitLocation: {
        "margin": ("Margin", "How far Offensive must beat Defensive. Its effects fall on the target."),
        "adds_strength": ("Adds Strength", "The attacker’s Strength modifier is added to the damage."),
        "tests_threshold": ("Tests the threshold", "Damage is compared with the damage threshold."),
    },
    kinds.WeaponGroup: {
        "exotic": ("Exotic", "Proficiency is gained one weapon at a time."),
        "two_hands": ("Two hands", "Held in both hands unless the wielder says otherwise."),
    },
    kinds.Item: {
        "grants": (
            "Comes with",
            "Features given while it is carried, or worn if it is armor, whatever they need.",
        ),
        "cost": ("Cost", "In credits. Blank if it is not for sale."),
        "weight": ("Weight", "In kilograms."),
        "availability": ("Availability", "Such as licensed, restricted or rare."),
    },
    kinds.Weapon: {
        "group": ("Group", "The proficiency that it needs. A new weapon takes its group’s usual range."),
        "everyone": ("Everyone has it", "As with an unarmed strike."),
        "ranged": ("Ranged", "It attacks with Dex."),
        "size": ("Size", "Smaller than its wielder is light; larger needs two hands."),
        "damage": ("Damage", "Dice, such as 3d6. Blank for a natural weapon that follows size."),
        "damage_type": ("Damage type", "Such as energy or slashing."),
        "stun": ("Stun", "Whether it can deal stun damage."),
        "stun_damage": ("Stun damage", "Blank if it is the same as the damage."),
        "range": ("Range", "The row of the range table."),
        "area": ("Area", "For grenades and the like."),
        "area_squares": ("Area in squares", "The radius or length."),
        "shots": ("Shots", "Before reloading. It is shown, and not counted down."),
        "adds_strength": ("Adds Strength", "To damage, as melee and thrown weapons do."),
        "properties": ("Properties", "Effects can test for these."),
    },
    kinds.Armor: {
        "category": ("Category", "Decides the proficiency, the check penalty and speed."),
        "reflex": ("Reflex", "The armor bonus, used in place of heroic level."),
        "fortitude": ("Fortitude", "The equipment bonus, for a proficient wearer."),
        "max_dex": ("Dex limit", "Blank for none."),
    },
    kinds.Gear: {"category": ("Category", "The shelf that the shop puts it on.")},
    kinds.SuggestedBuild: {
        "character_class": ("Class", "The class that it is for."),
        "abilities": ("Best scores first", "Add them in order."),
        "picks": ("Picks", "In order: each open choice takes the first of these that fits it."),
        "gear": ("Gear", "What it starts with."),
    },
}

# The heading, the word for one row, and the help of each of an entry's tables.
TABLES = {
    "levels": ("Level table", "level", "Fill a column from a progression, then change any cell."),
    "effects": ("Effects", "an effect", "What it changes on the sheet by itself."),
    "prerequisites": ("Prerequisites", "a prerequisite", "What a character needs before taking it."),
    "tiers": ("Tiers", "a tier", "What each result of the check does."),
    "improvements": ("Improvements", "an improvement", "What talent points can buy for it."),
}


# Each heading starts at this target, and runs to the next.
_TARGET_HEADINGS = {
    "ability": "Abilities and body",
    "reflex": "Defending",
    "armor_bonus": "Armor",
    "skill": "Skills",
    "attack": "Attacks",
    "own_attack": "Attacks with rules of their own",
    "power_dice": "Force powers",
    "offensive_dice": "Formula talents",
    "attack_advantage": "Advantage (+1) and disadvantage (-1)",
    "round_damage": "Resources",
    "skill_picks": "Choices in the builder",
}


def target_groups() -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    heading = ""
    for target in TARGETS:
        heading = _TARGET_HEADINGS.get(target, heading)
        groups.setdefault(heading, []).append(target)
    return groups


def wording(kind: type, field: str) -> tuple[str, str]:
    """The field's label and its help."""
    for base in kind.__mro__:
        if field in _WORDING.get(base, {}):
            return _WORDING[base][field]
    column = model_of(kind)._meta.get_field(field)
    return capfirst(column.verbose_name), column.help_text
