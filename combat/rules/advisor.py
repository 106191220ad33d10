"""The best ways to spend talent points on a formula talent's dice.

Every split that the budget allows is scored; none is skipped and nothing is sampled. Each attack's
odds are exact, and they are combined in double precision, for all the splits at once.
"""

from collections.abc import Sequence
from operator import mul

import numpy as np
from numpy.typing import NDArray

from characters.rules.dice import Kind
from characters.rules.refusal import Refusal
from combat.rules.attack import Location, Matchup, Outcome, Pool
from combat.rules.distribution import require_reachable, totals
from combat.rules.odds import hardest, hit_points, losses, results
from combat.rules.plans import (
    MAX_BUDGET,
    PLACES,
    Advice,
    Aim,
    Plan,
    Question,
    affordable,
    defended,
    improved,
)

DUEL_ROUNDS = 20

Floats = NDArray[np.float64]


class _Choices:
    """Some attack rolls crossed with some damage rolls, against one body.

    An attack roll only decides which kind of blow lands (plain or torso; ordinary or critical), and the
    damage roll only what a blow takes, so each is worked out once and the pairs are products.
    """

    def __init__(self, rolls: Sequence[Matchup], damages: Sequence[Pool]) -> None:
        self.matchup = rolls[0]
        blows: dict[object, tuple[Outcome, Location | None, list[float]]] = {}
        for index, matchup in enumerate(rolls):
            found, total = results(matchup)
            for result in found:
                location = hardest(matchup, result)
                key = (result.outcome.hit, result.outcome.multiplier, result.outcome.halved, location)
                chances = blows.setdefault(key, (result.outcome, location, [0.0] * len(rolls)))[2]
                chances[index] += result.weight / total
        # chances[roll, blow]
        self.chances = np.array([blow[2] for blow in blows.values()]).reshape(len(blows), len(rolls)).T
        self.damages = [totals(pool, Kind.DAMAGE) for pool in damages]
        # lost[damage][blow] lists the hit points that each of the damage roll's totals takes.
        self.lost = [
            [losses(self.matchup, outcome, location, damage) for outcome, location, _ in blows.values()]
            for damage in self.damages
        ]

    def expected_damage(self) -> Floats:
        """By [roll, damage]."""
        means = [
            [sum(map(mul, lost, damage.weights.values())) / damage.total for lost in by_blow]
            for damage, by_blow in zip(self.damages, self.lost, strict=True)
        ]
        expected: Floats = self.chances @ np.array(means).T
        return expected

    def dropped(self, attacks: int) -> Floats:
        """By [roll, damage, t]: the chance that t attacks, from 0 upwards, take all the hit points."""
        hp = hit_points(self.matchup.defender.body)
        require_reachable(attacks, hp)
        rolls, kinds = self.chances.shape
        assert kinds <= 2, "no attack has a third kind of blow"
        first, second = np.pad(self.chances, ((0, 0), (0, 2 - kinds))).T[:, :, None, None]

        # landed[roll, t, i, j]: the chance of i blows of the first kind and j of the second in t attacks.
        landed = np.zeros((rolls, attacks + 1, attacks + 1, attacks + 1))
        landed[:, 0, 0, 0] = 1
        for t in range(attacks):
            landed[:, t + 1] = landed[:, t] * (1 - first - second)
            landed[:, t + 1, 1:] += landed[:, t, :-1] * first
            landed[:, t + 1, :, 1:] += landed[:, t, :, :-1] * second

        # survives[damage, i, j]: the chance that those blows add up to less than the hit points.
        survives = np.empty((len(self.damages), attacks + 1, attacks + 1))
        for index, (damage, by_blow) in enumerate(zip(self.damages, self.lost, strict=True)):
            chances = [weight / damage.total for weight in damage.weights.values()]
            ones, others = (_sums(lost, chances, attacks, hp) for lost in [*by_blow, [], []][:2])
            survives[index] = np.einsum("ih,jh->ij", ones, others.cumsum(axis=1)[:, ::-1])
        standing: Floats = np.einsum("rtij,dij->rdt", landed, survives)
        return 1 - standing


def _sums(lost: list[int], chances: list[float], most: int, hp: int) -> Floats:
    """By [k, total]: the chance that k of these blows take exactly that total, for totals below `hp`."""
    sums = np.zeros((most + 1, hp))
    sums[0, 0] = 1
    if lost and (least := min(lost)) < hp:
        once = np.bincount([min(amount, hp) - least for amount in lost], chances)
        for k in range(1, (min(most, (hp - 1) // least) if least else most) + 1):
            room = hp - k * least
            sums[k, -room:] = np.convolve(sums[k - 1, (k - 1) * least :][:room], once)[:room]
    return sums


def _dropped_by(replies: Sequence[Matchup], defenses: Sequence[int]) -> Floats:
    """By [defense, round]. The foe answers each number of Defensive dice with whatever hurts most."""
    if not replies:
        raise Refusal("This opponent has no attack to duel with.")
    options = [
        _Choices([defended(reply, dice) for dice in defenses], [reply.attack.damage]) for reply in replies
    ]
    chosen = (
        np.array([option.expected_damage()[:, 0] for option in options]).round(PLACES).argmax(axis=0).tolist()
    )
    curves = {index: options[index].dropped(DUEL_ROUNDS)[:, 0] for index in set(chosen)}
    return np.array([curves[index][defense] for defense, index in enumerate(chosen)])


def _duel(mine: Floats, theirs: Floats) -> Floats:
    """By [offensive, damage, defensive], from each side's chance to have dropped the other by each round.

    Whoever needs fewer attacks wins. Needing the same number is settled by the coin toss, and no winner
    counts as half, so every tie is worth half.
    """
    mine_at, theirs_at = (np.diff(dropped, append=1) for dropped in (mine, theirs))
    theirs_later = 1 - theirs_at.cumsum(axis=-1)
    chances: Floats = np.einsum("rdt,ft->rdf", mine_at, theirs_later + theirs_at / 2)
    return chances


def advise(question: Question) -> Advice:
    matchup, budget = question.matchup, question.budget
    if not 0 <= budget <= MAX_BUDGET:
        raise Refusal(f"The advisor plans for 0 to {MAX_BUDGET} points.")
    offensive, defensive, damage = (affordable(prices, budget) for prices in question.prices[:3])
    hit_step, defense_step, damage_step = question.prices.steps
    mine = _Choices(
        [improved(matchup, extra * hit_step) for extra in range(len(offensive))],
        [matchup.attack.damage.with_extra_dice(extra * damage_step) for extra in range(len(damage))],
    )
    if question.aim is Aim.DUEL:
        theirs = _dropped_by(question.replies, [extra * defense_step for extra in range(len(defensive))])
        values = _duel(mine.dropped(DUEL_ROUNDS), theirs)
    else:
        defensive = [0]
        drop = question.aim is Aim.DROP
        values = (mine.dropped(question.attacks)[:, :, -1] if drop else mine.expected_damage())[:, :, None]

    costs = np.add.outer(np.add.outer(offensive, damage), defensive)
    scores = np.where(costs <= budget, values.round(PLACES), -1)
    tied_for_best = scores == scores.max(axis=(0, 2), keepdims=True)
    cheapest = np.where(tied_for_best, costs, budget + 1).transpose(1, 0, 2).reshape(len(damage), -1)
    plans = []
    for extra, place in enumerate(cheapest.argmin(axis=1).tolist()):
        hit_dice, defense_dice = divmod(place, len(defensive))
        at = (hit_dice, extra, defense_dice)
        plans.append(Plan(hit_dice, defense_dice, extra, int(costs[at]), float(values[at])))
    return Advice(float(values[0, 0, 0]), tuple(plans))
