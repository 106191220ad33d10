import pytest
from hypothesis import given
from hypothesis import strategies as st

from combat.rules.challenge import rating
from combat.rules.turns import Count, Turn, joined, next_turn, paid_with, ranked

counts = st.dictionaries(st.sampled_from("abcdefgh"), st.builds(Count, *[st.integers(0, 2)] * 3), min_size=1)


@given(counts)
def test_arriving_late_gives_the_same_order_as_being_there(everyone):
    order = []
    for key in everyone:
        order = joined(order, everyone, key)
    assert order == ranked(everyone)


@given(counts, st.sets(st.sampled_from("abcdefgh")), st.sets(st.sampled_from("abcdefgh")))
def test_everyone_standing_gets_one_turn_a_round(everyone, out, surprised):
    order = ranked(everyone)
    standing = [key for key in order if key not in out]
    expected = [Turn(0, key) for key in standing if key not in surprised]
    expected += [Turn(number, key) for number in (1, 2) for key in standing]
    turn = Turn(0, "")
    for wanted in expected:
        turn = next_turn(order, turn, out, surprised)
        assert turn == wanted


@pytest.mark.parametrize(
    ("action", "spent", "paid"),
    [
        ("swift", [], ("swift",)),
        ("swift", ["swift"], ("move",)),
        ("swift", ["swift", "move"], ("standard",)),
        ("move", ["move", "standard"], ()),
        ("full-round", [], ("standard", "move", "swift")),
        ("full-round", ["swift"], ()),
        ("reaction", [], ()),
    ],
)
def test_actions_trade_down_and_never_up(action, spent, paid):
    assert paid_with(action, spent) == paid


@pytest.mark.parametrize(
    ("challenges", "levels", "expected"),
    [
        ([5, 5, 5], [5] * 4, (5, "fair", 3000, 750)),
        ([5, 5, 5], [3] * 3, (6, "hard", 3000, 1000)),
        ([15, 15], [5] * 5, (9, "deadly", 6000, 1200)),
        ([1, 0], [6] * 4, (0, "easy", 30, 7)),
        ([3], [], (1, "", 600, 150)),
    ],
)
def test_encounter_level_and_experience(challenges, levels, expected):
    assert rating(challenges, levels) == expected
