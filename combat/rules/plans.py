"""What the advisor is asked and what it answers. Unlike `advisor`, this loads without NumPy."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import accumulate, takewhile
from typing import NamedTuple

from combat.rules.attack import Matchup, PoolAttack

MAX_BUDGET = 300
MAX_EXTRA_DICE = 35
# A gain past this decimal place is not worth a point.
PLACES = 9


class Aim(StrEnum):
    DAMAGE = "damage"
    DROP = "drop"
    DUEL = "duel"


class Prices(NamedTuple):
    """What each further purchase would cost, in order, for each of a talent's formulas."""

    offensive: Sequence[int] = ()
    defensive: Sequence[int] = ()
    damage: Sequence[int] = ()
    # The dice that one purchase gives, in the same order.
    steps: tuple[int, ...] = (1, 1, 1)


class Plan(NamedTuple):
    """Purchases for each formula. `value` is damage per attack or a chance, as the aim has it."""

    offensive: int
    defensive: int
    damage: int
    cost: int
    value: float


class Advice(NamedTuple):
    before: float
    # The best plan for each number of Damage dice bought, from none upwards.
    trade_off: tuple[Plan, ...]

    def best(self, count: int = 3) -> list[Plan]:
        """The best plans first, leaving out any that gains nothing or costs more for no more."""
        plans: list[Plan] = []
        for plan in sorted(self.trade_off, key=lambda plan: (-round(plan.value, PLACES), plan.cost)):
            tied = plans and round(plan.value, PLACES) == round(plans[-1].value, PLACES)
            if round(plan.value, PLACES) > round(self.before, PLACES) and not tied:
                plans.append(plan)
        return plans[:count]


@dataclass(frozen=True, slots=True)
class Question:
    """`matchup` is the talent against the foe. A duel also needs the foe's possible `replies`."""

    matchup: Matchup
    prices: Prices
    budget: int
    aim: Aim = Aim.DAMAGE
    attacks: int = 3
    replies: tuple[Matchup, ...] = ()


def improved(matchup: Matchup, offensive: int = 0, damage: int = 0) -> Matchup:
    attack = matchup.attack
    assert isinstance(attack, PoolAttack)
    pools = attack.offensive.with_extra_dice(offensive), attack.damage.with_extra_dice(damage)
    return Matchup(replace(attack, offensive=pools[0], damage=pools[1]), matchup.defender, matchup.situation)


def defended(reply: Matchup, defensive: int) -> Matchup:
    defender = replace(reply.defender, defensive=reply.defender.defensive.with_extra_dice(defensive))
    return replace(reply, defender=defender)


def affordable(prices: Sequence[int], budget: int) -> list[int]:
    """The cost of 0, 1, 2... dice, as far as the budget goes."""
    return [0, *takewhile(lambda cost: cost <= budget, accumulate(prices[:MAX_EXTRA_DICE]))]
