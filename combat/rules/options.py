"""What a character can use on its turn, as the attack dialog and the tracker offer it."""

from dataclasses import replace
from typing import NamedTuple

from characters.rules.choices import Active
from characters.rules.damage import Body
from characters.rules.entries import Feature, ForcePower
from characters.rules.formula_talents import TalentLine
from characters.rules.powers import PowerLine, power_line
from characters.rules.refusal import Refusal
from characters.rules.sheet import Sheet
from characters.rules.vocabulary import TARGETS
from characters.rules.weapons import WeaponLine
from combat.rules import profiles
from combat.rules.attack import Attack, Defender, Matchup, Situation
from combat.rules.labels import is_public
from combat.rules.turns import FULL_ROUND

# Switches that are about attacking, though no one attack's facts are tested for them.
_ATTACK_SWITCHES = frozenset({"full_attack", "two_weapons", "deny_dex", "ignore_cover"})


class Option(NamedTuple):
    """A weapon, a formula talent or a Force power: just one of the three is set."""

    sheet: Sheet
    key: str
    name: str
    weapon: WeaponLine | None = None
    talent: TalentLine | None = None
    power_line: PowerLine | None = None

    @property
    def power(self) -> ForcePower | None:
        return self.power_line.power if self.power_line else None

    @property
    def feature(self) -> Feature | None:
        if self.weapon:
            return self.weapon.feature
        return self.talent.talent if self.talent else self.power

    @property
    def heals(self) -> bool:
        if self.power:
            return any(tier.healing_per_level for tier in self.power.tiers)
        return bool(self.talent and self.talent.talent.heals)

    @property
    def opposed(self) -> bool:
        if self.talent:
            return self.talent.offensive is not None and not self.heals
        return self.power is None or bool(self.power.against)

    @property
    def attack(self) -> Attack:
        if self.power_line:
            return profiles.power_attack(self.sheet, self.power_line)
        if self.talent:
            return profiles.talent_attack(self.sheet, self.talent)
        assert self.weapon is not None
        return profiles.weapon_attack(self.weapon)

    @property
    def takes_target(self) -> bool:
        harms = self.power and (self.power.steps or any(tier.damage for tier in self.power.tiers))
        return bool(self.opposed or self.heals or harms or not self.attack.harmless)

    @property
    def action(self) -> str:
        if self.weapon:
            return FULL_ROUND if self.weapon.attacks > 1 else "standard"
        return (self.talent.talent.action if self.talent else self.power.action if self.power else "").lower()

    @property
    def closed(self) -> str:
        """Why it cannot be used now, if it cannot."""
        if self.talent and (rounds := self.talent.ready_in):
            return "ready next round" if rounds == 1 else f"ready in {rounds} rounds"
        line = self.sheet.uses.get(self.key)
        return "no uses left" if line and not line.left else ""

    @property
    def figures(self) -> str:
        """Such as "+7 · 3d8 + 2"."""
        values = self.sheet.formula_values
        if self.weapon:
            return " · ".join(filter(None, (self.weapon.attack.signed, str(self.weapon.damage or ""))))
        if self.talent:
            pools = (self.talent.offensive, self.talent.damage)
            rolled = (pool.rolled.bound(values) for pool in pools if pool)
            return " · ".join(str(replace(formula, damage_type="")) for formula in rolled)
        assert self.power is not None
        skill = self.sheet.skill(self.power.skill)
        against = self.power.against and f"against {self.power.against.title()}"
        return " ".join(filter(None, (skill and skill.check.shown, against)))

    def against(
        self, target: Sheet, modifier: int = 0, splashed: bool = False, destiny: bool = False
    ) -> Matchup:
        if self.power or not self.opposed:
            return profiles.against(self.attack, target, modifier=modifier, destiny=destiny)
        return profiles.matchup(
            self.sheet, self.key, target, modifier=modifier, splashed=splashed, destiny=destiny
        )

    def alone(self, modifier: int = 0) -> Matchup:
        """With no target."""
        return Matchup(self.attack, Defender(Body(1)), Situation((("Situation", modifier),) * bool(modifier)))

    def parts(self, target: Sheet | None) -> tuple[tuple[str, int], ...]:
        """What its own side adds to the d20."""
        if self.power:
            skill = self.sheet.skill(self.power.skill)
            return skill.modifier.amounts if skill else ()
        sheet = profiles.facing(self.sheet, self.key, target)[0] if target else self.sheet
        return sheet.weapons[self.key].attack.amounts


def options(sheet: Sheet) -> dict[str, Option]:
    """Weapons in hand come first, and what everyone has last."""
    found = [Option(sheet, key, line.name, weapon=line) for key, line in sheet.weapons.items()]
    for slug, line in sheet.formula_talents.items():
        found.append(Option(sheet, slug, line.talent.name, talent=line))
    for slug, use in sheet.uses.items():
        if isinstance(use.feature, ForcePower):
            found.append(Option(sheet, slug, use.feature.name, power_line=power_line(sheet, use.feature)))

    def rank(option: Option) -> int:
        entry = option.weapon.weapon if option.weapon else option.feature
        return 2 if entry and entry.everyone else int(bool(option.weapon and not option.weapon.ready))

    return {option.key: option for option in sorted(found, key=rank)}


def option(sheet: Sheet, key: str) -> Option:
    if found := options(sheet).get(key):
        return found
    raise Refusal(f"{sheet.name} has no such attack.")


def outlasts_attack(feature: Feature) -> bool:
    """Whether choosing the toggle has a price or a side effect, so that it must really be switched on."""
    targets = {effect.target for effect in feature.effects} - _ATTACK_SWITCHES
    beyond = any(TARGETS[name].about != "attack" or name == "defensive_dice" for name in targets)
    return beyond or bool(feature.uses or feature.cost_in_points)


def situations(chosen: Option) -> list[Feature]:
    """The toggles that are off and would change this attack."""
    if chosen.power_line:
        slugs = chosen.power_line.options
        return [
            toggle.feature for slug, toggle in chosen.sheet.toggles.items() if slug in slugs and toggle.most
        ]
    if not chosen.opposed:
        return []
    sheet, attack = chosen.sheet, chosen.attack

    def matters(feature: Feature) -> bool:
        targets = {effect.target for effect in feature.effects}
        if "deny_dex" in targets or ("ignore_cover" in targets and not (attack.melee or attack.area)):
            return True
        if not any(TARGETS[name].about == "attack" or name in _ATTACK_SWITCHES for name in targets):
            return False
        return profiles.attack(sheet.assuming([feature.slug]), chosen.key) != attack

    off = (t.feature for t in sheet.toggles.values() if not t.active and t.most == 1)
    found = [feature for feature in off if feature.kind != "power" and matters(feature)]

    def place(feature: Feature) -> tuple[bool, bool, str, int]:
        """Its own feats first, then each group from the mildest, such as the range bands in order."""
        worth = sum(effect.amount for effect in feature.effects if effect.target == "attack")
        return feature.everyone, not feature.toggle_group, feature.toggle_group, -worth

    return sorted(found, key=place)


def counting(chosen: Option) -> list[Active]:
    """The effects that are on and that change this attack."""
    sheet = chosen.sheet

    def matters(active: Active) -> bool:
        feature = sheet.library.find(Feature, active.entry)
        if feature and any(effect.target in _ATTACK_SWITCHES for effect in feature.effects):
            return not chosen.power
        others = (each for each in sheet.play.actives if each is not active)
        without = options(profiles.with_actives(sheet, others)).get(chosen.key)
        return without is None or (without.attack, without.power_line) != (chosen.attack, chosen.power_line)

    return list(filter(matters, sheet.play.actives))


def put_into(chosen: Option) -> list[Feature]:
    """The toggles, good for one use, that are on and that this power takes up."""
    sheet, power = chosen.sheet, chosen.power
    if power is None:
        return []
    on = [t.feature for t in sheet.toggles.values() if t.active and t.feature.toggle == "attack"]
    without = profiles.with_actives(
        sheet, (a for a in sheet.play.actives if a.entry not in {f.slug for f in on})
    )
    return [feature for feature in on if feature.slug in power_line(without, power).options]


def covers(sheet: Sheet) -> list[Feature]:
    """The conditions that give cover, which a target may have against one attacker alone."""
    return sheet.library.conditions_with("cover")


def unlabelled(matchup: Matchup, target: Sheet) -> Matchup:
    """The attacker's roll lists what the target adds to it, and must not name an opponent's features."""
    private = {name for name, _ in target.features} | {
        target.library.name(active.entry) or active.label
        for active in target.play.actives
        if not is_public(target, active)
    }
    parts = tuple(("The target" if label in private else label, n) for label, n in matchup.modifiers())
    return replace(matchup, situation=replace(matchup.situation, modifiers=parts))


def finishing(matchup: Matchup) -> Matchup:
    """As a coup de grace."""
    harm = replace(matchup.attack.harm, finishing=True)
    return replace(matchup, attack=replace(matchup.attack, harm=harm))
