import json

import pytest
from django.core.management import execute_from_command_line


def run(capsys, *arguments):
    """Run a command as the shell does, giving its exit status, output and error lines."""
    status = 0
    try:
        execute_from_command_line(["manage.py", *arguments])
    except SystemExit as stop:
        status = stop.code
    out, err = capsys.readouterr()
    return status, out, err.splitlines()


@pytest.mark.parametrize(
    ("formula", "options", "total"),
    [
        ("Attack Bonus + Dex + 5d6", "--kind offensive --set bab=4 --set dex=3 --dice 5,3,4,2,1", 9),
        ("Defense Bonus + Dex + 2d6", "--set BDB=4,Dexterity=-1 --dice 6,3", 4),
        ("Strength x 2 + 3d6", "--kind damage --set str=4 --dice 3,6,2", 19),
        ("Resolve + 3d1", "--set res=+2", 5),
    ],
)
def test_roll_prints_json(capsys, formula, options, total):
    status, out, err = run(capsys, "roll", formula, *options.split())
    assert (status, json.loads(out)["total"], err) == (0, total, [])


@pytest.mark.parametrize(
    "arguments",
    [
        [],
        ["2d6 +\n"],
        ["Dex + 2d6"],
        ["2d6", "--kind", "lucky"],
        ["2d6", "--bogus"],
        ["2d6", "--dice", "1"],
        ["2d6", "--dice", "1,7"],
        ["2d6", "--set", "luck=1"],
        ["2d6", "--set", "dex=\nhigh"],
    ],
)
def test_bad_input_is_one_line_on_standard_error(capsys, arguments):
    status, out, err = run(capsys, "roll", *arguments)
    assert (bool(status), out, len(err)) == (True, "", 1)
