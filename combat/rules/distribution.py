"""Exact distributions of dice totals, as whole-number weights.

Adding two rolls convolves their weights. Writing each list of weights as one long number, with a
fixed run of digits for each, turns that into a single multiplication. The numbers are Decimals
because that module multiplies long ones far faster than int does, and reads and prints them in
linear time.
"""

from collections.abc import Iterable, Sequence
from decimal import MAX_EMAX, MAX_PREC, Context, Decimal, Inexact, localcontext
from fractions import Fraction
from itertools import accumulate, pairwise
from math import gcd
from operator import mul
from typing import NamedTuple

from characters.rules.dice import POOL_KINDS, Kind, face_value
from characters.rules.refusal import Refusal
from combat.rules.attack import Pool

MAX_DICE = 100
MAX_TOTALS = 1000
MAX_REPEATS = 20
MAX_GOAL = 500

_EXACT = Context(prec=MAX_PREC, Emax=MAX_EMAX, traps=[Inexact])


class Distribution(NamedTuple):
    """`weights` maps each possible value to its share of `total`."""

    weights: dict[int, int]
    total: int

    @property
    def mean(self) -> Fraction:
        return Fraction(sum(map(mul, self.weights, self.weights.values())), self.total)

    def at_least(self, goal: int) -> Fraction:
        return Fraction(sum(weight for value, weight in self.weights.items() if value >= goal), self.total)


class _Addend(NamedTuple):
    """`times` independent draws, whose weights belong to lowest, lowest + step, and so on."""

    weights: Sequence[int]
    lowest: int
    step: int
    times: int = 1

    def negated(self) -> "_Addend":
        highest = self.lowest + self.step * (len(self.weights) - 1)
        return _Addend(self.weights[::-1], -highest, self.step, self.times)


def _pack(weights: Iterable[object], width: int) -> Decimal:
    return Decimal("".join([str(weight).zfill(width) for weight in weights]))


def _unpack(packed: Decimal, width: int, length: int, keep: int) -> list[str]:
    digits = str(packed).zfill(width * length)
    return [digits[start : start + width] for start in range(0, width * min(length, keep), width)]


def _die(kind: Kind, sides: int, multiplier: int, number: int) -> _Addend:
    values = [face_value(kind, face) for face in range(1, sides + 1)]
    weights = [0] * (values[-1] - values[0] + 1)
    for value in values:
        weights[value - values[0]] += 1
    common, step = gcd(*weights), abs(multiplier)
    die = _Addend([weight // common for weight in weights], values[0] * step, step, number)
    return die if multiplier > 0 else die.negated()


def _added(addends: list[_Addend], flat: int) -> Distribution:
    """The distribution of a sum, with its values in rising order."""
    step = gcd(*[addend.step for addend in addends]) or 1
    lowest, length, total = flat, 1, 1
    for weights, low, own_step, times in addends:
        lowest += low * times
        length += (len(weights) - 1) * times * own_step // step
        total *= sum(weights) ** times
    if length > MAX_TOTALS:
        raise Refusal(f"Odds are worked out for dice that span at most {MAX_TOTALS:,} totals.")
    width = len(str(total))
    packed = Decimal(1)
    for weights, _, own_step, times in addends:
        if len(weights) > 1:
            packed = _EXACT.multiply(packed, _EXACT.power(_pack(weights, width * own_step // step), times))
    counts = map(int, _unpack(packed, width, length, length))
    values = range(lowest, lowest + length * step, step)
    return Distribution({value: count for value, count in zip(values, counts, strict=True) if count}, total)


def _addends(pool: Pool, kind: Kind) -> list[_Addend]:
    formula = pool.rolled
    if kind in POOL_KINDS:
        formula.require_pool()
    if formula.dice_count > MAX_DICE:
        raise Refusal(f"Odds are worked out for at most {MAX_DICE} dice in a formula.")
    addends = [_die(kind, sides, multiplier, number) for number, sides, multiplier in formula.dice]
    if not (pool.advantage and addends):
        return addends
    # The better of two rolls is at most v when both are, so its running weights are the squares.
    once = _added(addends, 0).weights
    values = range(min(once), max(once) + 1, gcd(*[addend.step for addend in addends]))
    order = 1 if pool.advantage > 0 else -1
    running = [0, *accumulate(once.get(value, 0) for value in values[::order])]
    weights = [after**2 - before**2 for before, after in pairwise(running)]
    return [_Addend(weights[::order], values.start, values.step)]


def totals(pool: Pool, kind: Kind) -> Distribution:
    """Every total that `pool.roll(kind, dice)` can give, in rising order."""
    return _added(_addends(pool, kind), pool.flat)


def margins(first: Pool, first_kind: Kind, second: Pool, second_kind: Kind) -> Distribution:
    """By how much the first roll can beat the second, in rising order."""
    subtracted = [addend.negated() for addend in _addends(second, second_kind)]
    return _added(_addends(first, first_kind) + subtracted, first.flat - second.flat)


def require_reachable(repeats: int, goal: int) -> None:
    if not 1 <= repeats <= MAX_REPEATS:
        raise Refusal(f"Odds are worked out for 1 to {MAX_REPEATS} attacks.")
    if not 1 <= goal <= MAX_GOAL:
        raise Refusal(f"Odds are worked out for 1 to {MAX_GOAL:,} hit points.")


def reaching(single: Distribution, repeats: int, goal: int) -> Fraction:
    """The chance that this many draws, none of them negative, add up to at least `goal`."""
    if repeats * max(single.weights) < goal:
        return Fraction(0)
    # Only totals short of the goal are kept, and the two halves meet in a dot product.
    short = [single.weights.get(value, 0) for value in range(min(goal, max(single.weights) + 1))]
    powers: dict[int, list[str]] = {0: ["1"], 1: [str(weight) for weight in short]}

    def power(times: int) -> list[str]:
        if times not in powers:
            left, right = power(times // 2), power(times - times // 2)
            width = len(str(single.total**times))
            product = _pack(left, width) * _pack(right, width)
            powers[times] = _unpack(product, width, len(left) + len(right) - 1, goal)
        return powers[times]

    with localcontext(_EXACT):
        at_most = list(accumulate(map(Decimal, power(repeats // 2))))
        at_most += at_most[-1:] * (goal - len(at_most))
        failing = sum(map(mul, map(Decimal, power(repeats - repeats // 2)), reversed(at_most)))
    return 1 - Fraction(int(failing), single.total**repeats)
