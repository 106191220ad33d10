"""A character's d20 attacks: weapons, unarmed strikes and attacks given as finished numbers."""

import re
from collections.abc import Set
from dataclasses import replace
from itertools import filterfalse
from typing import NamedTuple

from characters.rules.bearer import Bearer
from characters.rules.choices import FixedAttack, Possession
from characters.rules.entries import Feature, Skill, Weapon, WeaponGroup
from characters.rules.formula import DiceTerm, Formula, parse
from characters.rules.numbers import Number, Part, nonzero, tally
from characters.rules.skills import skill_line
from characters.rules.standing import weapon_facts
from characters.rules.tables import RANGES, SIZE_RANK, SIZES, STUN_SETTING_RANGE, UNARMED_STEPS

NOT_PROFICIENT = -5
EXTRA_ATTACK_PENALTY = -5
TWO_WEAPON_PENALTY = -10


class Riders(NamedTuple):
    """What a hit carries besides its damage."""

    critical_from: int = 20
    critical_multiplier: int = 2
    lower_threshold: int = 0
    lower_dr: int = 0
    hit_steps: int = 0
    threshold_steps: int = 0
    damage_steps: int = 0
    ignores_cover: bool = False
    ignores_concealment: bool = False


class Manner(NamedTuple):
    """How an attack departs from a plain roll against Reflex."""

    against: str = "reflex"
    sure: bool = False
    half_on_miss: bool = False
    drains: bool = False
    own_steps: int = 0


class WeaponLine(NamedTuple):
    # "p12" for a possession, "f3" for a fixed attack, or the slug of a weapon that everyone has.
    key: str
    name: str
    attack: Number
    # The flat part of the damage, and the dice gained. `damage` is the whole roll, if there is one.
    damage_bonus: Number
    extra_dice: Number
    extra_d6: Number
    damage: Formula | None
    damage_type: str
    ranged: bool
    stun: bool
    # "", "burst", "splash" or "cone".
    area: str
    ignores_dr: bool
    riders: Riders
    # How many attacks it makes as the toggles stand.
    attacks: int = 1
    ready: bool = True
    two_handed: bool = False
    # The last square of each range band that it reaches.
    ranges: tuple[int, ...] = ()
    weapon: Weapon | None = None
    possession: Possession | None = None
    manner: Manner = Manner()
    # The feature that gives the attack, if one does.
    feature: Feature | None = None


def riders(bearer: Bearer, facts: Set[str]) -> Riders:
    total = bearer.ledger.total
    return Riders(
        20 - total("critical_range", facts),
        2 + total("critical_multiplier", facts),
        total("lower_threshold", facts),
        total("lower_dr", facts),
        total("hit_steps", facts),
        total("threshold_steps", facts),
        total("damage_steps", facts),
        bearer.ledger.holds("ignore_cover", facts),
        bearer.ledger.holds("ignore_concealment", facts),
    )


def _manner(bearer: Bearer, facts: Set[str]) -> Manner:
    holds = bearer.ledger.holds
    return Manner(
        next((name for name in ("fortitude", "will") if holds(f"against_{name}", facts)), "reflex"),
        holds("sure_hit", facts),
        holds("half_on_miss", facts),
        holds("drain", facts),
        bearer.ledger.total("own_steps", facts),
    )


def multiattack_parts(bearer: Bearer, facts: Set[str]) -> tuple[int, list[Part]]:
    """The number of attacks, and the penalty that all of them take."""
    ledger, parts = bearer.ledger, []
    two, in_use = ledger.holds("two_weapons"), [facts]
    if two:
        # The other hand's extra attacks cost this one too.
        in_use += [
            _held_facts(bearer, owned.item, owned.possession)
            for owned in bearer.inventory
            if isinstance(owned.item, Weapon) and owned.possession.equipped
        ]
    extra = max(ledger.total("extra_attacks", each) for each in in_use) if ledger.holds("full_attack") else 0
    if extra:
        parts.append(Part("Full attack", EXTRA_ATTACK_PENALTY * extra, passing=True))
    if two:
        parts.append(Part("Two weapons", TWO_WEAPON_PENALTY, passing=True))
        parts += [part._replace(passing=True) for part in ledger.number("two_weapon_relief", (), facts).parts]
    for relief in ledger.number("multiattack", (), facts).parts if parts else ():
        owed = -sum(part.value for part in parts)
        parts += nonzero(relief._replace(value=min(relief.value, owed), passing=True))
    return 1 + extra + two, parts


def _better(bearer: Bearer, switch: str, facts: Set[str]) -> Part:
    dex_allowed = bearer.modifiers["dex"] > bearer.modifiers["str"] and bearer.ledger.holds(switch, facts)
    return bearer.ability_part("dex" if dex_allowed else "str")


def is_too_large(weapon: Weapon, size: str) -> bool:
    """Two hands manage a weapon one size above its wielder, and no more."""
    return SIZE_RANK[weapon.size] > SIZE_RANK[size] + 1 and weapon.is_held


def _held_facts(bearer: Bearer, weapon: Weapon, possession: Possession) -> set[str]:
    facts = weapon_facts(bearer.ledger, bearer.library, weapon)
    facts.add(f"this:{weapon.slug}:{possession.id if possession.item else weapon.slug}")
    if "special" in facts:
        return facts
    if possession.mode == "thrown" and "throwable" in facts:
        facts = facts - {"melee"} | {"ranged", "thrown"}
    elif weapon.ranged and weapon.range == "thrown":
        facts.add("thrown")
    larger = SIZE_RANK[weapon.size] - SIZE_RANK[bearer.size]
    if facts & {"unarmed", "natural"}:
        return facts | {"light"}
    if larger < 0:
        facts.add("light")
    group = bearer.library.find(WeaponGroup, weapon.group)
    usual = "two" if group and group.two_hands else "one"
    if "thrown" not in facts and (larger > 0 or "two-hands" in facts or (possession.grip or usual) == "two"):
        facts.add("two-handed")
    return facts


def _base_dice(bearer: Bearer, weapon: Weapon, possession: Possession, stun: bool) -> Formula | None:
    text = possession.damage or (stun and weapon.stun_damage) or weapon.damage
    if not text and {"unarmed", "natural"} & set(weapon.properties):
        size = SIZES[bearer.size]
        text = size.bite if "bite" in weapon.properties else size.unarmed
    if "unarmed" in weapon.properties and text in UNARMED_STEPS:
        step = UNARMED_STEPS.index(text) + bearer.ledger.total("unarmed_steps")
        text = UNARMED_STEPS[max(min(step, len(UNARMED_STEPS) - 1), 0)]
    return parse(text).bound(bearer.formula_values) if text else None


def _damage_roll(base: Formula | None, dice: Number, d6: Number, bonus: Number) -> Formula | None:
    if base is None:
        return None
    formula = base.with_extra_dice(dice.total) if base.dice else base
    if d6.total > 0:
        formula = replace(formula, dice=(*formula.dice, DiceTerm(d6.total, 6)))
    return formula.plus(bonus.total)


def _damage_bonus(bearer: Bearer, weapon: Weapon, possession: Possession, facts: Set[str]) -> Number:
    parts = [] if "special" in facts else [Part("Half heroic level", bearer.heroic_level // 2)]
    if weapon.adds_strength:
        ability = _better(bearer, "dex_damage", facts)
        if {"melee", "two-handed"} <= facts and "light" not in facts and ability.value > 0:
            ability = ability._replace(label=f"{ability.label} × 2, in two hands", value=2 * ability.value)
        parts.append(ability)
    parts += nonzero(Part("This weapon", possession.damage_bonus))
    return bearer.ledger.number("damage", parts, facts)


def _attack(bearer: Bearer, held: Possession, facts: Set[str], penalties: list[Part]) -> Number:
    ledger = bearer.ledger
    for line in ledger.holding("skill_attack", facts):
        if skill := bearer.library.find(Skill, line.effect.using):
            return skill_line(bearer, skill).modifier
    ability = bearer.ability_part("dex") if "ranged" in facts else _better(bearer, "dex_attack", facts)
    usual = [Part("Base attack bonus", bearer.bab.total), ability]
    parts = [
        *([Part("Character level", bearer.level)] if ledger.holds("level_attack", facts) else usual),
        *nonzero(
            Part("Not proficient", 0 if "proficient" in facts else NOT_PROFICIENT),
            Part("This weapon", held.attack_bonus),
        ),
        *bearer.armor_check_parts,
        *penalties,
        *bearer.condition_parts,
    ]
    return ledger.number("attack", parts, facts)


def weapon_line(bearer: Bearer, weapon: Weapon, possession: Possession | None = None) -> WeaponLine:
    ledger, held = bearer.ledger, possession or Possession(equipped=True)
    facts = _held_facts(bearer, weapon, held)
    if area := weapon.area or ("burst" if ledger.holds("area", facts) else ""):
        facts.add("area")
    ranged = "ranged" in facts
    stun = weapon.stun == "only" or (weapon.stun == "setting" and held.mode == "stun")
    attacks, penalties = (1, []) if "special" in facts else multiattack_parts(bearer, facts)
    base, bonus = _base_dice(bearer, weapon, held, stun), _damage_bonus(bearer, weapon, held, facts)
    dice, d6 = ledger.number("weapon_dice", (), facts), ledger.number("damage_d6", (), facts)
    ranges: tuple[int, ...] = RANGES.get(weapon.range, ()) if ranged else ()
    if ranges and stun and weapon.stun == "setting":
        ranges = (STUN_SETTING_RANGE,)
    return WeaponLine(
        key=f"p{possession.id}" if possession else weapon.slug,
        name=held.name or weapon.name,
        attack=_attack(bearer, held, facts, penalties),
        damage_bonus=bonus,
        extra_dice=dice,
        extra_d6=d6,
        damage=_damage_roll(base, dice, d6, bonus),
        damage_type=weapon.damage_type or (base.damage_type.lower() if base else ""),
        ranged=ranged,
        stun=stun,
        area=area,
        ignores_dr="ignores-dr" in facts,
        riders=riders(bearer, facts),
        attacks=attacks,
        ready=held.equipped,
        two_handed="two-handed" in facts,
        ranges=ranges[:3] if "inaccurate" in facts else ranges,
        weapon=weapon,
        possession=possession,
        manner=_manner(bearer, facts),
    )


def fixed_line(bearer: Bearer, fixed: FixedAttack) -> WeaponLine:
    """The given numbers already hold the build's bonuses, so only conditions and toggles are added."""
    facts = {"weapon", "proficient", "ranged" if fixed.ranged else "melee", *["area"] * fixed.area}

    def on_top(target: str, *base: Part) -> Number:
        number = bearer.ledger.number(target, (), facts)
        return tally([*base, *(part for part in number.parts if part.passing)], number.waiting)

    boost = (part for part in bearer.bab.parts if part.passing)
    bonus, dice, d6 = on_top("damage"), on_top("weapon_dice"), on_top("damage_d6")
    base = parse(fixed.damage).bound(bearer.formula_values) if fixed.damage else None
    return WeaponLine(
        key=f"f{fixed.id}",
        name=fixed.name,
        attack=on_top("attack", Part("As given", fixed.bonus), *boost, *bearer.condition_parts),
        damage_bonus=bonus,
        extra_dice=dice,
        extra_d6=d6,
        damage=_damage_roll(base, dice, d6, bonus),
        damage_type=fixed.damage_type,
        ranged=fixed.ranged,
        stun=fixed.stun,
        area="burst" if fixed.area else "",
        ignores_dr=fixed.ignores_dr,
        riders=riders(bearer, facts),
    )


def _letters(name: str, aside: str) -> str:
    return re.sub(rf"\({aside}\)|\W", "", name.casefold())


def stands_for(given: str, weapon: Weapon | None, name: str) -> bool:
    """Whether an attack given as finished numbers, such as "Frag grenade (2)", is this weapon's plain one."""
    return _letters(given, r"\d+") in (_letters(name, "[^()]*"), weapon and _letters(weapon.name, "[^()]*"))


def weapon_lines(bearer: Bearer) -> tuple[WeaponLine, ...]:
    """In order: fixed attacks, weapons in hand, the others carried, those from features, and everyone's."""
    if not bearer.ruleset.d20:
        return ()
    carried = [
        weapon_line(bearer, owned.item, owned.possession)
        for owned in bearer.inventory
        if isinstance(owned.item, Weapon) and owned.possession.carried
    ]
    calculated = (
        *sorted(carried, key=lambda line: not line.ready),
        *(
            weapon_line(bearer, weapon)._replace(feature=giver)
            for weapon, giver in bearer.own_attacks.items()
        ),
        *(weapon_line(bearer, weapon) for weapon in bearer.library.common_weapons),
    )
    given = bearer.choices.fixed_attacks

    def replaced(line: WeaponLine) -> bool:
        """An NPC is played as printed, but for a weapon that is set to stun or to be thrown."""
        usual = bearer.choices.npc and not (line.possession and line.possession.mode)
        return usual and any(stands_for(fixed.name, line.weapon, line.name) for fixed in given)

    def has_variant(line: WeaponLine) -> bool:
        return any(fixed.name.casefold().startswith(f"{line.name.casefold()} ") for fixed in given)

    if not given:
        return calculated
    kept, fixed_lines = (
        list(filterfalse(replaced, calculated)),
        (fixed_line(bearer, fixed) for fixed in given),
    )
    # A rifle comes before "Rifle with autofire".
    return (*filter(has_variant, kept), *fixed_lines, *filterfalse(has_variant, kept))
