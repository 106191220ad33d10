from collections import Counter
from dataclasses import fields, replace
from fractions import Fraction
from itertools import product

import icepool
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from characters.rules.checks import Check
from characters.rules.damage import Body, Hit, Reduction, apply_hit
from characters.rules.dice import Kind, RandomDice, TypedDice, roll_d20
from characters.rules.formula import DiceTerm, Formula, parse
from characters.rules.numbers import Number, Part
from characters.rules.refusal import Refusal
from combat.rules.attack import D20Attack, Defender, Matchup, Pool, PoolAttack, Situation
from combat.rules.distribution import Distribution, totals
from combat.rules.odds import Odds, Workings, check_totals, percent, plain_matchup
from tests.combat.rules.test_attack import HEAD, LEGS, TORSO


def formulas(sides=st.just(6), most=12, terms=1, multipliers=st.just(1), flat=st.integers(-6, 10)):  # noqa: B008
    dice = st.lists(st.builds(DiceTerm, st.integers(1, most), sides, multipliers), max_size=terms)
    return st.builds(Formula, constant=flat, dice=dice.map(tuple))


mixed = formulas(st.sampled_from([1, 2, 4, 6, 8, 12]), 4, 3, st.sampled_from([1, 1, 1, 2, 3, -1]))


def icepool_die(formula, pool=False):
    total = icepool.Die([formula.constant])
    for number, sides, multiplier in formula.dice:
        total += (number @ (icepool.Die([0, 0, 0, 1, 1, 1]) if pool else icepool.d(sides))) * multiplier
    return total


def chances(distribution):
    return {value: Fraction(weight, distribution.total) for value, weight in distribution.weights.items()}


@settings(max_examples=60)
@given(mixed, st.integers(-1, 1))
def test_totals_agree_exactly_with_icepool(formula, advantage):
    die = icepool_die(formula)
    die = {0: die, 1: icepool.highest(die, die), -1: icepool.lowest(die, die)}[advantage]
    ours = chances(totals(Pool(formula, advantage=advantage), Kind.DAMAGE))
    assert list(ours.items()) == [(value, die.probability(value)) for value in die]


@settings(max_examples=60)
@given(formulas(), formulas(), mixed, st.integers(1, 90), st.integers(1, 7))
def test_attacks_agree_exactly_with_icepool(offensive, defensive, damage, hp, attacks):
    hit = icepool_die(offensive, pool=True) >= icepool_die(defensive, pool=True)
    dealt = hit.if_else(icepool_die(damage).clip(1, None), 0)
    odds = Odds(plain_matchup(offensive, defensive, damage, hp))
    assert odds.hit == hit.probability(True)
    assert odds.expected_damage == dealt.mean()
    assert odds.drop_within(attacks) == (attacks @ dealt).probability(">=", hp)


def real_rolls(pool, kind):
    """The total of every way that the pool's dice can fall, by rolling each."""
    sides = [term.sides for term in pool.rolled.dice for _ in range(term.number)] * (1 + abs(pool.advantage))
    falls = product(*(range(1, size + 1) for size in sides))
    return Counter(pool.roll(kind, TypedDice(faces)).total for faces in falls)


def real_outcomes(matchup):
    if isinstance(matchup.attack, D20Attack):
        rolls = [roll_d20(matchup.bonus, TypedDice([face])) for face in range(1, 21)]
        return Counter(matchup.d20_outcome(roll.natural, roll.total) for roll in rolls)
    outcomes = Counter()
    sides = real_rolls(matchup.offensive, Kind.OFFENSIVE), real_rolls(matchup.defensive, Kind.DEFENSIVE)
    for (offensive, ways), (defensive, other_ways) in product(*(side.items() for side in sides)):
        outcomes[matchup.pool_outcome(offensive, defensive)] += ways * other_ways
    return outcomes


small = st.integers(0, 4)
flag = st.booleans()
small_pools = st.builds(Pool, formulas(most=2, flat=st.integers(0, 6))) | st.builds(
    Pool, formulas(most=1, flat=small), advantage=st.integers(-1, 1)
)
damage_pools = st.builds(Pool, formulas(st.sampled_from([4, 6]), 2, flat=st.integers(-4, 8)))
harms = st.builds(
    Hit,
    damage_type=st.sampled_from(["", "energy", "ion"]),
    stun=st.sampled_from([False, False, True]),
    threshold_lowered=small,
    steps_on_damage=st.integers(0, 1),
)
d20_attacks = st.builds(
    D20Attack, st.integers(-5, 15), damage_pools, harms, flag, flag, critical_from=st.integers(19, 20)
)
pool_attacks = st.builds(
    PoolAttack,
    small_pools,
    damage_pools,
    harms,
    strength=small,
    locations=st.just((TORSO, LEGS, HEAD)),
    wins_ties=flag,
)
bodies = st.builds(
    Body,
    st.integers(1, 25),
    bonus_hp=small,
    condition=small,
    shield=small,
    threshold=st.integers(4, 14),
    reductions=st.lists(st.builds(Reduction, small, st.sampled_from(["", "energy"])), max_size=1).map(tuple),
    droid=flag,
)
defenders = st.builds(Defender, bodies, st.integers(8, 22), defensive=small_pools, armored=flag, evasion=flag)


def changed_in_one_way(matchup):
    """The same matchup with each flag flipped, and each number raised, one at a time."""
    for part in fields(matchup):
        held = getattr(matchup, part.name)
        for field in fields(held):
            value = getattr(held, field.name)
            if isinstance(value, bool | int):
                others = [not value if isinstance(value, bool) else value + 1]
            elif isinstance(value, Pool):
                others = [value.with_extra_dice(1), replace(value, formula=value.formula.plus(1))]
                others.append(replace(value, advantage=int(not value.advantage)))
            else:
                others = {
                    "against": ["will"],
                    "locations": [(LEGS,)],
                    "modifiers": [(("Flanking", 2),)],
                    "harm": [Hit(stun=True)],
                    "body": [Body(9, shield=5)],
                }[field.name]
            yield from (replace(matchup, **{part.name: replace(held, **{field.name: new})}) for new in others)


@settings(max_examples=60)
@given(st.builds(Matchup, d20_attacks | pool_attacks, defenders))
def test_shared_workings_change_no_figure(matchup):
    workings = Workings()
    for each in (matchup, *changed_in_one_way(matchup)):
        shared, alone = Odds(each, workings), Odds(each)
        assert (shared.hit, shared.critical, shared.lost) == (alone.hit, alone.critical, alone.lost)
        assert shared.expected_damage == alone.lost.mean


@settings(max_examples=120)
@given(st.builds(Matchup, d20_attacks | pool_attacks, defenders, st.builds(Situation, splashed=flag)))
def test_odds_agree_with_enumerating_real_rolls(matchup):
    outcomes, damages = real_outcomes(matchup), real_rolls(matchup.attack.damage, Kind.DAMAGE)

    def average(measure):
        def weight(outcome, location):
            hits = ((matchup.hit(outcome, damage, location), ways) for damage, ways in damages.items())
            return sum(measure(apply_hit(matchup.defender.body, hit)) * ways for hit, ways in hits)

        best = (
            ways * max(weight(outcome, location) for location in (None, *matchup.locations(outcome)))
            for outcome, ways in outcomes.items()
            if outcome.deals_damage
        )
        return Fraction(sum(best), outcomes.total() * damages.total())

    def share(wanted):
        return Fraction(sum(ways for outcome, ways in outcomes.items() if wanted(outcome)), outcomes.total())

    odds = Odds(matchup)
    assert odds.hit == share(lambda outcome: outcome.hit)
    assert odds.critical == share(lambda outcome: outcome.critical)
    assert odds.reaches(LEGS) == share(lambda outcome: LEGS in matchup.locations(outcome))
    assert odds.expected_damage == average(lambda wound: wound.lost)
    assert odds.threshold == average(lambda wound: wound.reached_threshold)
    assert odds.drop == average(lambda wound: wound.after.down)
    assert odds.drop_within(1) == average(lambda wound: wound.after.hp == 0)


def test_the_largest_drop_stays_exact():
    matchup = plain_matchup(parse("100d6"), parse("100d6"), parse("30d6 - 999"), 20)
    odds = Odds(matchup)
    assert odds.drop_within(20) == odds.hit**20
    assert Odds(replace(matchup, defender=Defender(Body(20)))).drop_within(20) == 1


@pytest.mark.parametrize(
    ("text", "words"), [("101d6", "100 dice"), ("20d100", "totals"), ("d6x9999 + d6", "totals")]
)
def test_dice_past_the_limits_are_refused(text, words):
    with pytest.raises(Refusal, match=words):
        totals(Pool(parse(text)), Kind.DAMAGE)


def test_a_check_ignores_natural_ones_and_twenties():
    assert [check_totals(Check(Number(9))).at_least(dc) for dc in (10, 20, 30)] == [1, Fraction(1, 2), 0]


@pytest.mark.parametrize(
    ("kind", "number"), [(Kind.D20, 3), (Kind.SIXES, 2), (Kind.FIVES, 2), (Kind.SIXES, -1)]
)
@pytest.mark.parametrize("advantage", [-1, 0, 1])
def test_checks_agree_with_enumerating_real_rolls(kind, number, advantage):
    check = Check(Number(number, (Part("Skill", number),)), kind, advantage)
    sides = [die.sides for die in check.roll(RandomDice(0)).dice]
    real = Counter(
        check.roll(TypedDice(faces)).total for faces in product(*(range(1, size + 1) for size in sides))
    )
    assert chances(check_totals(check)) == chances(Distribution(real, real.total()))


@pytest.mark.parametrize(
    ("chance", "text"),
    [
        (Fraction(0), "0%"),
        (Fraction(1), "100%"),
        (Fraction(1, 10**400), "<0.1%"),
        (1 - Fraction(1, 10**400), ">99.9%"),
        (Fraction(9996, 10000), ">99.9%"),
        (1.0, ">99.9%"),
        (Fraction(11, 20), "55%"),
        (Fraction(1, 3), "33.3%"),
    ],
)
def test_only_a_certainty_reads_as_one(chance, text):
    assert percent(chance) == text
