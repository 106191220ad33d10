"""How two sides match up before a fight: who hits whom, and how many attacks it takes."""

from collections import defaultdict, deque
from collections.abc import Mapping, Sequence
from operator import mul
from typing import NamedTuple

from characters.rules.sheet import Sheet
from combat.rules.odds import Workings, hit_points
from combat.rules.tactics import Option, best_attacks

# Far above any creature, and room for most vehicles.
MAX_HIT_POINTS = 5000
# Eight heroes against twenty-five different opponents.
MAX_PAIRS = 200


class Group(NamedTuple):
    """Combatants with the same numbers."""

    name: str
    sheet: Sheet
    size: int = 1


class Assault(NamedTuple):
    """One side attacking the other. `grid[attacker][target]` is the best attack, if there is any."""

    grid: list[list[Option | None]]
    # To drop one member of each target group; None if it cannot be done, or the target is past the limit.
    attacks: list[float | None]
    total: float | None


def attacks_to_drop(chances: Mapping[int, float], hp: int) -> float | None:
    """The average number of attacks that take `hp`, given the chance of each loss above 0."""
    landing = sum(chances.values())
    if not landing or hp > MAX_HIT_POINTS:
        return None
    # With h left it takes one attack, and then what the rest takes. Misses only repeat the same step.
    by_loss = [chances.get(loss, 0) for loss in range(1, min(max(chances), hp) + 1)]
    needed = deque([0.0], maxlen=len(by_loss))
    for _ in range(hp):
        needed.appendleft((1 + sum(map(mul, by_loss, needed))) / landing)
    return needed[0]


def assault(attackers: Sequence[Group], targets: Sequence[Group]) -> Assault:
    """Each attack comes from any one of the attackers, all equally likely."""
    workings, sheets = Workings(), [target.sheet for target in targets]
    grid = [best_attacks(attacker.sheet, sheets, workings) for attacker in attackers]
    heads = sum(attacker.size for attacker in attackers)
    attacks = []
    for column in zip(*grid, strict=True):
        chances: dict[int, float] = defaultdict(float)
        hp = 0
        for attacker, option in zip(attackers, column, strict=True):
            if option:
                hp = hit_points(option.odds.matchup.defender.body)
                weights, total = option.odds.lost
                for loss, weight in weights.items():
                    if loss:
                        chances[loss] += weight / total * attacker.size / heads
        attacks.append(attacks_to_drop(chances, hp) if hp else None)
    each = [needed * target.size for needed, target in zip(attacks, targets, strict=True) if needed]
    return Assault(grid, attacks, sum(each) if len(each) == len(targets) else None)
