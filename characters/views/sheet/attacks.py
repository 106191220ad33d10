"""The sheet's list of attacks: weapons and formula talents."""

from characters.compendium.figures import counted
from characters.rules.entries import Weapon
from characters.rules.formula_talents import TalentLine
from characters.rules.sheet import Sheet
from characters.rules.vocabulary import DICE_KINDS
from characters.rules.weapons import WeaponLine, is_too_large
from characters.views.sheet import markup


def pool_text(sheet: Sheet, talent: TalentLine, kind: str) -> str:
    """What is rolled, in numbers alone: "5d6+7"."""
    return tight(getattr(talent, kind).rolled.bound(sheet.formula_values))


def tight(formula: object) -> str:
    return str(formula).partition(" [")[0].replace(" ", "")


def size_note(item: object, sheet: Sheet) -> str:
    return "too large to hold" if isinstance(item, Weapon) and is_too_large(item, sheet.size) else ""


def _weapon_row(base: str, sheet: Sheet, line: WeaponLine, can_edit: bool) -> str:
    notes = (
        f"{line.attacks} attacks" * (line.attacks > 1),
        "stun" if line.stun else line.damage_type,
        f"against {line.manner.against.title()}" * (line.manner.against != "reflex"),
        line.area,
        f"{'/'.join(map(str, line.ranges))} sq" if line.ranges else "melee" * (not line.ranged),
        "two hands" * (line.two_handed and not line.ranged),
        size_note(line.possession and line.weapon, sheet),
        "stowed" * (not line.ready),
    )
    figures = markup.figure(base, f"attack.{line.key}", f"{line.name} attack", line.attack.signed)
    damage = tight(line.damage) if line.damage else "–"
    figures += markup.figure(base, f"damage.{line.key}", f"{line.name} damage", damage)
    return markup.attack_row(base, line.key, line.name, " · ".join(filter(None, notes)), figures, can_edit)


def _talent_row(base: str, sheet: Sheet, line: TalentLine, can_edit: bool) -> str:
    talent = line.talent
    notes = (
        f"ready in {counted(line.ready_in, 'round')}" if line.ready_in else "",
        "formula",
        "heals" if talent.heals else line.damage.formula.damage_type.lower() if line.damage else "",
        f"{line.range} sq" if talent.ranged or line.range > 1 else "melee" * bool(line.offensive),
        talent.area,
        f"cooldown {line.cooldown}" if line.cooldown and not line.ready_in else "",
    )
    kinds = [kind for kind in DICE_KINDS if getattr(line, kind)]
    figures = "".join(
        markup.figure(
            base, f"{kind}_dice.{talent.slug}", f"{talent.name} {kind}", pool_text(sheet, line, kind)
        )
        for kind in kinds
        if kind != "defensive" or len(kinds) == 1
    )
    return markup.attack_row(
        base, talent.slug, talent.name, " · ".join(filter(None, notes)), figures, can_edit
    )


def attack_rows(base: str, sheet: Sheet, can_edit: bool) -> list[str]:
    """The character's own attacks come before those that everyone has."""
    rows = [
        (bool(line.weapon and line.weapon.everyone), _weapon_row(base, sheet, line, can_edit))
        for line in sheet.weapons.values()
    ]
    rows += [
        (line.talent.everyone and not line.spent, _talent_row(base, sheet, line, can_edit))
        for line in sheet.formula_talents.values()
    ]
    return [row for _, row in sorted(rows, key=lambda each: each[0])]
