"""A sheet as a stat block in the books' layout, which the stat block reader takes back."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from characters.rules.bearer import Owned
from characters.rules.entries import Armor
from characters.rules.formula_talents import TalentLine
from characters.rules.sheet import Sheet
from characters.rules.vocabulary import DICE_KINDS
from characters.rules.weapons import WeaponLine
from characters.transfer.brackets import one_line


class Line(NamedTuple):
    label: str
    text: str


def description(sheet: Sheet) -> str:
    return one_line(f"{sheet.size.title()} {sheet.species_name} {sheet.class_line}")


def title(sheet: Sheet) -> str:
    return one_line(f"{sheet.name} CL {sheet.challenge}" if sheet.ruleset.d20 else sheet.name)


def _times(name: str, times: int) -> str:
    return f"{name} x{times}" if times > 1 else name


def features(sheet: Sheet, *kinds: str) -> list[str]:
    return [_times(name, held.times) for name, held in sheet.features if held.feature.kind in kinds]


def _joined(parts: Iterable[object], joint: str = ", ") -> str:
    return joint.join(str(part) for part in parts if part)


def attack(line: WeaponLine) -> str:
    damage = _joined([str(line.damage or "").replace(" ", ""), "stun" * line.stun, line.area])
    return f"{line.name} {line.attack.signed}" + (f" ({damage})" if line.damage else "")


def attacks(sheet: Sheet) -> list[WeaponLine]:
    return list({attack(line): line for line in sheet.weapons.values()}.values())


def formulas(sheet: Sheet, line: TalentLine) -> dict[str, str]:
    """Each of a formula talent's formulas with the character's numbers in it, by kind."""
    pools = {kind: getattr(line, kind) for kind in DICE_KINDS}
    return {kind: str(pool.rolled.bound(sheet.formula_values)) for kind, pool in pools.items() if pool}


def _formula_talent(sheet: Sheet, line: TalentLine) -> str:
    parts = [f"{kind} {formula}" for kind, formula in formulas(sheet, line).items()]
    return f"{line.talent.name} ({_joined([*parts, line.cooldown and f'cooldown {line.cooldown}'])})"


def _possession(owned: Owned) -> str:
    possession, item = owned.possession, owned.item
    asides = [f"as {item.name}"] if item and possession.name and possession.name != item.name else []
    if owned.is_armor:
        suit = item if isinstance(item, Armor) and possession.armor_reflex is None else None
        reflex = suit.reflex if suit else possession.armor_reflex
        fortitude = suit.fortitude if suit else possession.armor_fortitude
        max_dex = suit.max_dex if suit else possession.max_dex
        asides.append(f"+{reflex} armor, +{fortitude} equipment")
        asides += [f"max Dex +{max_dex}"] * (suit is None and max_dex is not None)
    asides += (
        ["stowed"] if not possession.carried else ["not worn"] * (owned.is_armor and not possession.equipped)
    )
    return _times(owned.name, possession.quantity) + (f" ({'; '.join(asides)})" if asides else "")


def _points(sheet: Sheet) -> list[Line]:
    tallies = {
        "Destiny": sheet.destiny_points.most.total and str(sheet.destiny_points.left),
        "Force": sheet.force_points.most.total and str(sheet.force_points.left),
        "Dark Side": sheet.play.dark_side,
    }
    return [Line(label, str(left)) for label, left in tallies.items() if left and sheet.ruleset.d20]


def _d20_defenses(sheet: Sheet) -> Line:
    reflex = f"Ref {sheet.alert_reflex.total} (flat-footed {sheet.flat_footed.total})"
    return Line("Defenses", f"{reflex}, Fort {sheet.fortitude.total}, Will {sheet.will.total}")


def stat_lines(sheet: Sheet, credits: int = 0) -> list[list[Line]]:
    """The block below its description. Each inner list is one printed line."""
    d20, initiative, perception = sheet.ruleset.d20, sheet.initiative, sheet.perception
    name = sheet.library.ability_name
    scores = [
        f"{name(ability)[:3]} {sheet.scores[ability].total if ability in sheet.scores else '-'}"
        for ability in sheet.ruleset.abilities
    ]
    unknown = [each.name for each in sheet.advancement.picked if each.pick.label and not each.working]
    owned = sorted(sheet.inventory, key=lambda each: not each.possession.equipped)
    rows = [
        _points(sheet),
        [
            Line("Init", initiative.best.check.shown if initiative else ""),
            Line("Senses", f"{perception.skill.name} {perception.best.check.shown}" if perception else ""),
        ],
        [Line("Languages", _joined(sheet.languages))],
        [_d20_defenses(sheet)] if d20 else [],
        [
            Line("hp", str(sheet.hit_points.total)),
            Line("DR", str(sheet.damage_reduction.total or "")),
            Line("SR", str(sheet.shields.most.total or "")),
            Line("Threshold", str(sheet.threshold.total) if d20 else ""),
        ],
        [Line("Speed", f"{sheet.speed.total} squares")],
        *(
            [Line("Ranged" if line.ranged else "Melee", attack(line))]
            for line in sorted(attacks(sheet), key=lambda line: line.ranged)
        ),
        [Line("Base Atk", sheet.bab.signed), Line("Grp", sheet.grapple.signed if d20 else "")],
        [Line("Base Defense", sheet.bdb.signed if sheet.ruleset.pools else "")],
        [Line("Formula Talents", _joined(_formula_talent(sheet, t) for t in sheet.formula_talents.values()))],
        [Line("Force Powers Known", _joined(features(sheet, "power")))],
        [Line("Force Secrets", _joined(features(sheet, "secret")))],
        [Line("Force Techniques", _joined(features(sheet, "technique")))],
        [Line("Abilities", _joined(scores))],
        [Line("Special Qualities", _joined(features(sheet, "trait", "class feature", "focus")))],
        [Line("Talents", _joined(features(sheet, "talent")))],
        [Line("Feats", _joined([*features(sheet, "feat"), *unknown]))],
        [Line("Skills", _joined(f"{s.skill.name} {s.check.shown}" for s in sheet.skills if s.trained))],
        [Line("Possessions", _joined([*map(_possession, owned), credits and f"{credits:,} credits"]))],
    ]
    filled = ([Line(label, one_line(text)) for label, text in row if text] for row in rows)
    return [row for row in filled if row]


def plain_text(sheet: Sheet, credits: int = 0) -> str:
    rows = ("; ".join(f"{label} {text}" for label, text in row) for row in stat_lines(sheet, credits))
    return "\n".join([title(sheet), description(sheet), *rows, ""])


def markdown(sheet: Sheet, credits: int = 0) -> str:
    def escaped(text: str) -> str:
        return re.sub(r"[\\`*_\[\]<>#|~&!]", r"\\\g<0>", text)

    rows = (
        "; ".join(f"**{label}** {escaped(text)}" for label, text in row) for row in stat_lines(sheet, credits)
    )
    # Two spaces end a line without ending the paragraph.
    return f"### {escaped(title(sheet))}\n\n" + "  \n".join([escaped(description(sheet)), *rows]) + "\n"
