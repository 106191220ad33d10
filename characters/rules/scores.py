"""The ways of making ability scores: the standard array, point buy and rolling."""

from collections.abc import Iterable, Mapping, Sequence

from characters.rules.dice import Dice, Roll, roll_highest
from characters.rules.refusal import Refusal
from characters.rules.tables import ABILITIES, modifier

STANDARD_ARRAY = (15, 14, 13, 12, 10, 8)
POINT_COSTS = {8: 0, 9: 1, 10: 2, 11: 3, 12: 4, 13: 5, 14: 6, 15: 8, 16: 10, 17: 13, 18: 16}


def arranged(values: Iterable[int], order: Sequence[str]) -> dict[str, int]:
    """The best values go to the abilities that come first. A droid leaves the worst unused."""
    return dict(zip(order, sorted(values, reverse=True), strict=False))


def ranking(scores: Mapping[str, int]) -> list[str]:
    return sorted(scores, key=lambda ability: -scores[ability])


def swapped(scores: Mapping[str, int], ability: str, value: int) -> dict[str, int]:
    """Give an ability one of the set's values. The ability that had it takes the old one."""
    other = ability if scores[ability] == value else next((a for a in scores if scores[a] == value), None)
    if other is None:
        raise Refusal(f"{value} is not one of these scores. To enter any score, choose “Typed in”.")
    return {**scores, other: scores[ability], ability: value}


def point_budget(budget: int, abilities: int) -> int:
    """The budget is for six abilities, so 25 and 28 become a droid's 21 and 23."""
    return round(budget * abilities / len(ABILITIES))


def points_left(scores: Mapping[str, int], budget: int) -> int | None:
    """None if a score cannot be bought at all."""
    if not POINT_COSTS.keys() >= set(scores.values()):
        return None
    return point_budget(budget, len(scores)) - sum(POINT_COSTS[score] for score in scores.values())


def roll_scores(count: int, dice: Dice) -> list[Roll]:
    return [roll_highest(4, 6, dice, keep=3) for _ in range(count)]


def may_reroll(scores: Iterable[int]) -> bool:
    """Whether the book lets a rolled set be thrown out."""
    values = list(scores)
    return sum(map(modifier, values)) <= 0 or max(values) <= 13
