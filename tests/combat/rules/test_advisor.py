from dataclasses import replace
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from characters.rules.formula import parse
from characters.rules.refusal import Refusal
from combat.rules.advisor import advise
from combat.rules.attack import D20Attack, Matchup, Pool
from combat.rules.odds import Odds, plain_matchup
from combat.rules.plans import Aim, Prices, Question, defended, improved
from tests.combat.rules.test_odds import d20_attacks, defenders, pool_attacks

HIT_PRICES = [(die + 1) // 2 for die in range(1, 40)]
PRICES = Prices(HIT_PRICES, HIT_PRICES, range(1, 40))


def duel(mine, theirs):
    """Play the rounds out for each side going first, in exact fractions."""
    curves = [[0, *map(Odds(matchup).drop_within, range(1, 21))] for matchup in (mine, theirs)]

    def going_first(first, second):
        wins = sum((first[t] - first[t - 1]) * (1 - second[t - 1]) for t in range(1, 21))
        return wins + Fraction((1 - first[20]) * (1 - second[20]), 2)

    return (going_first(*curves) + 1 - going_first(*reversed(curves))) / 2


def value(question, offensive, defensive, damage):
    mine = improved(question.matchup, offensive, damage)
    if question.aim is Aim.DUEL:
        replies = [defended(reply, defensive) for reply in question.replies]
        return duel(mine, max(replies, key=lambda reply: Odds(reply).expected_damage))
    odds = Odds(mine)
    return odds.drop_within(question.attacks) if question.aim is Aim.DROP else odds.expected_damage


def cost(offensive, defensive, damage):
    return sum(
        sum(prices[:count]) for prices, count in zip(PRICES[:3], (offensive, defensive, damage), strict=True)
    )


@pytest.mark.parametrize(("aim", "budget"), [(Aim.DAMAGE, 12), (Aim.DROP, 12), (Aim.DUEL, 3)])
@settings(max_examples=15)
@given(
    matchup=st.builds(Matchup, pool_attacks, defenders),
    replies=st.lists(st.builds(Matchup, pool_attacks | d20_attacks, defenders), min_size=1, max_size=2),
    attacks=st.integers(1, 5),
)
def test_the_advisor_agrees_with_brute_force(aim, budget, matchup, replies, attacks):
    question = Question(matchup, PRICES, budget, aim, attacks, tuple(replies))
    defenses = range(8) if aim is Aim.DUEL else [0]
    splits = [split for split in product(range(8), defenses, range(8)) if cost(*split) <= budget]
    values = {split: value(question, *split) for split in splits}
    advice = advise(question)
    assert advice.before == pytest.approx(values[0, 0, 0], abs=1e-12)
    assert [plan.damage for plan in advice.trade_off] == sorted({split[2] for split in splits})
    for plan in advice.trade_off:
        assert plan.cost == cost(*plan[:3])
        assert plan.value == pytest.approx(values[plan[:3]], abs=1e-12)
        best = max(worth for split, worth in values.items() if split[2] == plan.damage)
        assert plan.value == pytest.approx(best, abs=2e-9)
    top = advice.best()[0].value if advice.best() else advice.before
    assert top == pytest.approx(max(values.values()), abs=2e-9)


def test_no_point_is_spent_on_a_hit_that_is_already_certain():
    matchup = plain_matchup(parse("20 + 2d6"), parse("2d6"), parse("2d6"), 30)
    assert advise(Question(matchup, PRICES, 12)).best(1)[0][:4] == (0, 0, 4, 10)


def test_a_hopeless_attack_gets_no_plan():
    matchup = plain_matchup(parse("2d6"), parse("50"), parse("2d6"), 30)
    assert advise(Question(matchup, PRICES, 12, Aim.DROP)).best() == []


def test_a_level_twenty_budget_fits_and_a_mirror_duel_starts_even():
    matchup = plain_matchup(parse("20 + 2d6"), parse("20 + 2d6"), parse("8 + 2d6"), 180)
    question = Question(matchup, PRICES, 220, Aim.DUEL, replies=(matchup,))
    advice = advise(question)
    assert advice.before == pytest.approx(0.5)
    assert advice.best()[0].value > 0.99
    with pytest.raises(Refusal, match="300 points"):
        advise(replace(question, budget=301))


def test_a_purchase_can_be_worth_several_dice():
    matchup = plain_matchup(parse("9"), parse("0"), parse("2d6"), 30)
    (plan,) = advise(Question(matchup, PRICES._replace(steps=(1, 1, 2)), 3)).best(1)
    assert (plan.damage, plan.value) == (2, pytest.approx(21))


def test_defensive_dice_are_worth_nothing_once_the_foe_would_draw_a_weapon():
    talent = plain_matchup(parse("2d6"), parse("2d6"), parse("10"), 30)
    weapon = Matchup(D20Attack(1, Pool(parse("10"))), talent.defender)
    prices = Prices(defensive=HIT_PRICES)
    plans = [
        advise(Question(talent, prices, 12, Aim.DUEL, replies=replies)).best()[0].defensive
        for replies in ((talent,), (talent, weapon))
    ]
    assert plans == [6, 1]
