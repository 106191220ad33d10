from hypothesis import given
from hypothesis import strategies as st

from characters.rules.numbers import Part, tally

parts = st.lists(
    st.builds(Part, st.just(""), st.integers(-5, 5), st.sampled_from(["", "dodge", "luck", "morale"]))
)


def test_only_the_largest_bonus_of_a_type_counts():
    number = tally([Part("a", 1, "luck"), Part("b", 3, "luck"), Part("c", 2, "morale")])
    assert (number.total, [part.label for part in number.lost]) == (5, ["a"])


def test_penalties_and_dodge_circumstance_and_untyped_bonuses_all_add():
    twice = [Part("", -2, "luck"), Part("", 1, "dodge"), Part("", 10, "circumstance"), Part("", 100)] * 2
    assert tally(twice).total == 218


@given(parts, st.randoms())
def test_order_never_changes_a_total_and_no_part_goes_missing(some, random):
    number = tally(some)
    random.shuffle(some)
    assert tally(some).total == number.total
    assert sorted(number.parts + number.lost) == sorted(some)
