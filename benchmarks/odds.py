"""Exact odds beside icepool, and the largest questions beside the request floor.

Nothing is cached on either side: each run starts from fresh dice. Formulas are parsed beforehand.
"""

import math
from dataclasses import replace
from itertools import accumulate
from urllib.parse import urlencode

import icepool

from benchmarks.harness import medians, serving, signed_in, times_floor
from benchmarks.report import Figure
from characters.rules.formula import parse
from combat.rules.advisor import advise
from combat.rules.attack import Location
from combat.rules.distribution import MAX_DICE, MAX_GOAL, MAX_REPEATS, MAX_TOTALS
from combat.rules.odds import MAX_DAMAGE_DICE, Odds, plain_matchup
from combat.rules.plans import MAX_BUDGET, Aim, Prices, Question, improved
from project.models import User

TIMES_FASTER = 15
TIMES_FLOOR = 100
HIT_PRICES = [(die + 1) // 2 for die in range(1, 60)]
PRICES = Prices(HIT_PRICES, HIT_PRICES, range(1, 60))
ATTACK = [parse("12d6 + 7"), parse("10d6 + 6"), parse("8d6 + 8")]
UNIMPROVED = [parse("2d6 + 7"), ATTACK[1], parse("2d6 + 8")]


def icepool_dice():
    return icepool.Die([0, 1]), icepool.Die(range(1, 7))


def icepool_attack():
    point, d6 = icepool_dice()
    hit = 12 @ point + 7 >= 10 @ point + 6
    return hit, hit.if_else(8 @ d6 + 8, 0)


def icepool_one():
    hit, damage = icepool_attack()
    return hit.probability(True), damage.mean()


def our_one():
    odds = Odds(plain_matchup(*ATTACK, 60))
    return odds.hit, odds.expected_damage


def icepool_drop():
    return ((5 @ icepool_attack()[1]).probability(">=", 60),)


def our_drop():
    return (Odds(plain_matchup(*ATTACK, 60)).drop_within(5),)


def icepool_plan(budget=30):
    """Every affordable split, as the advisor tries them."""
    point, d6 = icepool_dice()
    defense, values = 10 @ point + 6, []
    for hit_dice, hit_cost in enumerate(accumulate(PRICES.offensive, initial=0)):
        if hit_cost <= budget:
            hit = (2 + hit_dice) @ point + 7 >= defense
            for damage_dice, damage_cost in enumerate(accumulate(PRICES.damage, initial=0)):
                if hit_cost + damage_cost <= budget:
                    values.append(hit.if_else((2 + damage_dice) @ d6 + 8, 0).mean())
    return (max(values),)


def our_plan():
    return (advise(Question(plain_matchup(*UNIMPROVED, 60), PRICES, 30)).best()[0].value,)


def beside_icepool(name, ours, theirs):
    assert all(map(math.isclose, ours(), theirs())), f"{name}: the answers differ"
    # Each is timed in a run of its own, so that neither evicts the other from the processor's cache.
    (our_time,), (their_time,) = medians(ours), medians(theirs)
    note = f"{our_time:.2f} ms, icepool {their_time:.1f} ms: {their_time / our_time:.0f} times faster"
    return Figure(name, our_time / their_time * 100, "% icepool", round(100 / TIMES_FASTER, 2), note)


def duel(hp, prices, budget):
    matchup = plain_matchup(parse("2d6 + 20"), parse("15d6 + 20"), parse("2d6 + 8"), hp)
    torso = Location("torso", "Torso", 1, adds_strength=True)
    matchup = replace(matchup, attack=replace(matchup.attack, strength=3, locations=(torso,)))
    return Question(matchup, prices, budget, Aim.DUEL, replies=(improved(matchup, 20, 12),))


def largest_question():
    """The most dice and totals, a penalty so that no total can be set aside, and an odd count of attacks."""
    pool, attacks = f"{MAX_DICE}d6", MAX_REPEATS - 1
    dice = MAX_DAMAGE_DICE // attacks
    sides = (MAX_TOTALS - 1) // dice + 1
    widest = {f"f{slot}": f"{MAX_DICE}d{MAX_TOTALS // MAX_DICE} + {slot}" for slot in (2, 3, 4)}
    damage = f"{dice}d{sides} - {dice * sides // 2}"
    return {"f1": pool, "defense": pool, "damage": damage, "hp": MAX_GOAL, "attacks": attacks, **widest}


def measure():
    yield beside_icepool("One opposed attack", our_one, icepool_one)
    yield beside_icepool("Dropping 60 hit points within 5 attacks", our_drop, icepool_drop)
    yield beside_icepool("The best use of 30 points", our_plan, icepool_plan)
    level_twenty, largest = duel(200, PRICES, 220), duel(MAX_GOAL, Prices(*[[1] * 60] * 3), MAX_BUDGET)
    with serving() as server:
        visitor = signed_in(server, User.objects.create(username="bench"))
        largest_page = f"/dice/?{urlencode(largest_question())}"
        assert f"in {MAX_REPEATS - 1} or fewer" in visitor.get(largest_page).text
        for name, job in {
            "A 220-point plan for a duel": lambda: advise(level_twenty),
            "The largest plan allowed": lambda: advise(largest),
            "The largest dice lab page allowed": lambda: visitor.get(largest_page),
        }.items():
            yield times_floor(name, visitor, job, TIMES_FLOOR, rounds=15)
