"""From computed sheets to the plain numbers that attacks and odds work on.

Range, flanking, cover and the like are toggles: put them on with `Sheet.assuming` first.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import lru_cache

from characters.rules import sheet as sheets
from characters.rules.choices import Active
from characters.rules.damage import Hit, body_of
from characters.rules.defenses import HELPLESS_MODIFIER
from characters.rules.dice import Parts
from characters.rules.entries import Entry
from characters.rules.formula import Formula, parse
from characters.rules.formula_talents import PoolLine, TalentLine
from characters.rules.powers import PowerLine
from characters.rules.refusal import Refusal
from characters.rules.sheet import Sheet
from characters.rules.tables import SIZES
from characters.rules.weapons import Riders, WeaponLine
from combat.rules.attack import (
    Attack,
    D20Attack,
    Defender,
    Defense,
    Location,
    Matchup,
    Pool,
    PoolAttack,
    Situation,
)

HELPLESS_MELEE_BONUS = 5
# A forecast makes hundreds of matchups, in a handful of situations.
_situation = lru_cache(maxsize=64)(Situation)


def pool(sheet: Sheet, line: PoolLine | None) -> Pool:
    if line is None:
        return Pool(Formula())
    return Pool(
        line.formula.plus(line.bonus.total),
        tuple(sheet.formula_values.items()),
        line.dice.total,
        line.advantage,
    )


def _harm(riders: Riders, damage_type: str) -> Hit:
    return Hit(
        damage_type=damage_type,
        reduction_lowered=riders.lower_dr,
        threshold_lowered=riders.lower_threshold,
        steps=riders.hit_steps,
        steps_on_damage=riders.damage_steps,
        steps_on_threshold=riders.threshold_steps,
    )


def weapon_attack(line: WeaponLine) -> D20Attack:
    return D20Attack(
        line.attack.total,
        Pool(line.damage or Formula()),
        replace(_harm(line.riders, line.damage_type), stun=line.stun, ignores_reduction=line.ignores_dr),
        melee=not line.ranged,
        area=bool(line.area),
        blast=bool(line.weapon and line.weapon.area),
        against=Defense(line.manner.against),
        sure=line.manner.sure,
        half_on_miss=line.manner.half_on_miss,
        critical_from=line.riders.critical_from,
        critical_multiplier=line.riders.critical_multiplier,
        harmless=line.damage is None,
    )


def talent_attack(sheet: Sheet, line: TalentLine) -> PoolAttack:
    damage = pool(sheet, line.damage)
    return PoolAttack(
        pool(sheet, line.offensive),
        damage,
        _harm(line.riders, damage.formula.damage_type),
        melee=not line.talent.ranged,
        area=bool(line.talent.area),
        strength=sheet.modifiers["str"],
        locations=tuple(
            Location(
                each.slug, each.name, each.margin, each.adds_strength, each.tests_threshold, each.summary
            )
            for each in sheet.hit_locations
        ),
        wins_ties=sheet.house.attacker_wins_ties,
        harmless=line.damage is None,
    )


def power_attack(sheet: Sheet, line: PowerLine) -> D20Attack:
    """A Force power against a defense. The tier reached may bring damage of its own."""
    power = line.power
    skill, damage = sheet.skill(power.skill), power.damage
    return D20Attack(
        skill.modifier.total if skill else 0,
        Pool(parse(damage) if damage else Formula(), tuple(sheet.formula_values.items())),
        Hit(damage_type=parse(damage).damage_type if damage else "", steps=power.steps),
        area=power.area,
        against=Defense(power.against or Defense.REFLEX),
        is_check=True,
        half_on_miss=power.half_on_miss,
        harmless=not damage,
        size_resists=line.size_resists,
        margin_per_step=line.margin_per_step,
    )


@lru_cache(maxsize=64)
def attacks(sheet: Sheet) -> Mapping[str, str]:
    """The name of each weapon and formula talent that can attack, by its key."""
    names = {key: line.name for key, line in sheet.weapons.items()}
    talents = sheet.formula_talents.items()
    return names | {
        slug: line.talent.name for slug, line in talents if line.offensive and not line.talent.heals
    }


@lru_cache(maxsize=256)
def attack(sheet: Sheet, key: str) -> Attack:
    if key not in attacks(sheet):
        raise Refusal(f"{sheet.name} has no such attack.")
    if key in sheet.weapons:
        return weapon_attack(sheet.weapons[key])
    return talent_attack(sheet, sheet.formula_talents[key])


def _is_helpless(sheet: Sheet) -> bool:
    return sheet.is_helpless or sheet.is_down


def defensive(sheet: Sheet, line: PoolLine) -> Pool:
    """A helpless target rolls no dice and has Dex -5."""
    if not _is_helpless(sheet):
        return pool(sheet, line)
    formula = replace(line.formula, dice=())
    if not formula.terms:  # Bare numbers: the constant has Dex in it already.
        formula = formula.plus(sheet.helpless_reflex.total - sheet.alert_reflex.total)
    return Pool(formula, tuple((sheet.formula_values | {"dex": HELPLESS_MODIFIER}).items()))


@lru_cache(maxsize=64)
def defender(sheet: Sheet) -> Defender:
    return Defender(
        body_of(sheet),
        sheet.reflex.total,
        sheet.fortitude.total,
        sheet.will.total,
        defensive(sheet, sheet.defense[1]) if sheet.ruleset.pools else Pool(Formula()),
        armored=sheet.armor is not None,
        evasion=sheet.has_evasion,
        covered=sheet.has_cover,
        bulk=SIZES[sheet.size].threshold,
    )


def _exposure(used: Attack, target: Sheet) -> Parts:
    """What the target's own state adds to an attack roll."""
    # One roll serves every target of an area, and a Force power's check is not an attack roll.
    if used.area or (isinstance(used, D20Attack) and used.is_check):
        return ()
    return _exposed_to(used.melee, target)


@lru_cache(maxsize=64)
def _exposed_to(melee: bool, target: Sheet) -> Parts:
    parts = target.attacks_against(not melee).amounts
    # The bonus against the helpless is the one against the prone, so they do not add.
    lacking = HELPLESS_MELEE_BONUS - sum(amount for _, amount in parts if amount > 0)
    return (*parts, ("Helpless", lacking)) if melee and _is_helpless(target) and lacking > 0 else parts


def against(
    used: Attack, target: Sheet, *, modifier: int = 0, splashed: bool = False, destiny: bool = False
) -> Matchup:
    modifiers = _exposure(used, target) + ((("Situation", modifier),) if modifier else ())
    if isinstance(used, PoolAttack) and not used.area and target.advantage_against:
        advantage = max(min(used.offensive.advantage + target.advantage_against, 1), -1)
        used = replace(used, offensive=replace(used.offensive, advantage=advantage))
    return Matchup(used, defender(target), _situation(modifiers, splashed, destiny))


def with_actives(sheet: Sheet, actives: Iterable[Active]) -> Sheet:
    return sheets.sheet(
        sheet.choices._replace(play=sheet.play._replace(actives=tuple(actives))), sheet.library
    )


def flat_footed(sheet: Sheet) -> Sheet:
    return with_actives(sheet, (*sheet.play.actives, Active(target="flat_footed")))


def _affects(entry: Entry | None, target: str) -> bool:
    return entry is not None and any(effect.target == target for effect in entry.effects)


def _without(sheet: Sheet, target: str) -> Sheet:
    """With every toggle off that has an effect on this target."""
    entries = sheet.library.entries
    return with_actives(sheet, (a for a in sheet.play.actives if not _affects(entries.get(a.entry), target)))


def facing(attacker: Sheet, key: str, target: Sheet) -> tuple[Sheet, Sheet]:
    """Both sheets for one attack, once each has what the other's state does to it."""
    used, denying = attack(attacker, key), attacker.denies_dex
    if denying:
        target = flat_footed(target)
    if used.area:  # One roll serves every target, so none of them changes the attacker's numbers.
        return attacker, target
    riders = (attacker.weapons.get(key) or attacker.formula_talents[key]).riders
    if target.has_cover and riders.ignores_cover:
        target = _without(target, "cover")
    if target.has_concealment and riders.ignores_concealment:
        target = _without(target, "concealment")
    if not (target.is_flat_footed or _is_helpless(target)):
        return _without(attacker, "deny_dex") if denying else attacker, target
    toggles = (slug for slug, toggle in attacker.toggles.items() if _affects(toggle.feature, "deny_dex"))
    return attacker if denying else attacker.assuming(list(toggles)[:1]), target


def matchup(
    attacker: Sheet,
    key: str,
    target: Sheet,
    *,
    modifier: int = 0,
    splashed: bool = False,
    destiny: bool = False,
) -> Matchup:
    attacker, target = facing(attacker, key, target)
    return against(attack(attacker, key), target, modifier=modifier, splashed=splashed, destiny=destiny)
