import json

import pytest

from tests.characters.test_roll_command import run

ATTACK = ["odds", "--offensive", "7 + 12d6", "--defensive", "6 + 10d6", "--damage", "8 + 8d6"]


def test_odds_prints_json(capsys):
    status, out, err = run(capsys, *ATTACK, "--hp", "60", "--attacks", "5")
    assert (status, err) == (0, [])
    assert json.loads(out) == {
        "hit": 0.8568606376647949,
        "expected_damage": 30.846982955932617,
        "drop": 0.9974232086508613,
    }


def test_a_near_certainty_is_not_printed_as_one(capsys):
    _, out, _ = run(capsys, "odds", "--offensive", "BAB + 90d6", "--defensive", "2", "--set", "bab=1")
    assert 0.999 < json.loads(out)["hit"] < 1


@pytest.mark.parametrize(
    "extra",
    [
        ["--hp", "0"],
        ["--hp", "many"],
        ["--hp", "9999999"],
        ["--hp", "5", "--attacks", "21"],
        ["--hp", "5", "--attacks", "20", "--damage", "31d6"],
        ["--attacks", "-1"],
        ["--offensive", "2d8"],
        ["--damage", "150d6"],
        ["--damage", "Str + 2d6"],
        ["--defensive", ""],
    ],
)
def test_bad_input_is_one_line_on_standard_error(capsys, extra):
    status, out, err = run(capsys, *ATTACK, *extra)
    assert (bool(status), out, len(err)) == (True, "", 1)
