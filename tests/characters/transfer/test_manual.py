"""The examples in docs/formats.md are what the product reads and prints."""

import json
import re

from characters.actions.imports import Landing
from characters.management.commands.sheet import answer
from characters.rules import choices
from characters.transfer.character_file import LEFT_OUT
from characters.transfer.readers import read
from tests.conftest import ROOT

MANUAL = (ROOT / "docs" / "formats.md").read_text(encoding="utf-8")
BLOCK, OUTLINE, ANSWER, FILE = re.findall(r"```\w*\n(.*?)```", MANUAL, re.DOTALL)


def arrival(text):
    landing = Landing()
    return landing.arrival(*read(text, landing.known))


def test_the_examples_import(packs):
    assert arrival(BLOCK).sheet.armor[:5] == ("scale coat", "light", 6, 2, 3)
    kira = arrival(FILE)
    assert (kira.sheet.hit_points.total, kira.file.choices.play.damage, kira.sheet.problems) == (31, 4, [])


def test_the_outline_gives_the_answer_shown(packs):
    pell, shown = arrival(OUTLINE), json.loads(ANSWER)
    given = json.loads(json.dumps(answer(pell.sheet, [each.name for each in pell.unknown])))
    assert given | {"skills": {name: given["skills"][name] for name in shown["skills"]}} == shown


def test_every_key_of_a_character_file_is_described():
    rows = (
        each for each in vars(choices).values() if hasattr(each, "_fields") and each is not choices.HouseRules
    )
    keys = {name for row in rows for name in row._fields} - LEFT_OUT
    assert {key for key in keys if not re.search(rf"[`.]{key}[`\[]", MANUAL)} == set()
