"""A Force power as it would be used now, with whatever points its user has chosen to put into it."""

from dataclasses import replace
from typing import NamedTuple

from characters.rules.bearer import Bearer
from characters.rules.entries import ForcePower
from characters.rules.formula import parse
from characters.rules.vocabulary import TARGETS

POWER_TARGETS = frozenset(name for name, target in TARGETS.items() if target.about == "power")


class PowerLine(NamedTuple):
    # Its damage, tiers, steps and duration are those of this use.
    power: ForcePower
    # Added to the number of the tier reached, for a power that is switched on.
    amount: int
    # A hit is worth another step for each full this many points of margin.
    margin_per_step: int
    size_resists: bool
    # The user loses half of what it heals.
    takes_toll: bool
    # The toggles that are off and would change it.
    options: frozenset[str]


def power_line(bearer: Bearer, power: ForcePower) -> PowerLine:
    ledger, facts = bearer.ledger, {f"is:{power.slug}"}
    if power.damage or any(tier.damage for tier in power.tiers):
        facts.add("damaging")
    dice, percent = ledger.total("power_dice", facts), ledger.total("power_percent", facts)

    def raised(damage: str) -> str:
        if not (damage and (dice or percent)):
            return damage
        formula = parse(damage)
        return str(formula.with_extra_dice(formula.dice_count * percent // 100 + dice))

    used = replace(
        power,
        damage=raised(power.damage),
        tiers=tuple(replace(tier, damage=raised(tier.damage)) for tier in power.tiers),
        steps=power.steps + ledger.total("power_steps", facts),
        toggle="encounter" if power.toggle and ledger.holds("power_lasts", facts) else power.toggle,
    )
    return PowerLine(
        used,
        ledger.total("power_amount", facts),
        ledger.total("margin_per_step", facts),
        ledger.holds("size_resists", facts),
        ledger.holds("healing_toll", facts),
        ledger.awaited(POWER_TARGETS, facts),
    )
