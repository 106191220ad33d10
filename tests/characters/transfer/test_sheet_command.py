import json
import os
import subprocess
import sys

import pytest
from django.core.management import CommandError, call_command

from tests.characters.transfer.samples import BOOK, OUTLINE
from tests.conftest import ROOT


def test_a_reader_that_stops_early_gets_no_traceback(tmp_path):
    file = tmp_path / "many.jsonl"
    file.write_text(f"{json.dumps(OUTLINE)}\n" * 200)
    environment = {name: value for name, value in os.environ.items() if name != "DATABASE_URL"}
    environment |= {"DATAPAD_HOME": str(tmp_path / "home"), "DJANGO_SETTINGS_MODULE": "project.settings"}
    command = [sys.executable, ROOT / "manage.py", "sheet", file]
    with subprocess.Popen(
        command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as running:
        assert json.loads(running.stdout.readline())["name"] == "Pell"
        running.stdout.close()
        assert (running.stderr.read(), running.wait()) == (b"", 0)


def test_it_works_on_a_fresh_data_folder_and_prints_only_json(tmp_path):
    file = tmp_path / "pell.jsonl"
    file.write_text(json.dumps(OUTLINE | {"feats": ["Toughness", "Gearhead"], "printed": {"bab": 19}}))
    environment = {name: value for name, value in os.environ.items() if name != "DATABASE_URL"}
    environment |= {"DATAPAD_HOME": str(tmp_path / "home"), "DJANGO_SETTINGS_MODULE": "project.settings"}
    done = subprocess.run(
        [sys.executable, ROOT / "manage.py", "sheet", file], env=environment, capture_output=True, check=True
    )
    answer = json.loads(done.stdout)
    assert len(answer.pop("skills")) == 25
    assert answer == {
        "name": "Pell",
        "classes": [["Soldier", 4]],
        "abilities": OUTLINE["abilities"],
        "heroic_level": 4,
        "bab": 4,
        "reflex": 17,
        "flat_footed": 15,
        "fortitude": 17,
        "will": 14,
        "threshold": 17,
        "hp": 30 + 16 + 4 + 4,
        "grapple": 6,
        "initiative": 4,
        "perception": 2,
        "unknown": ["Gearhead"],
    }


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (None, "No such file"),
        (b"", "empty"),
        (b"\x89PNG\r\n", "not UTF-8"),
        (b"Milk, eggs, power converters", "not a character"),
        (b'{"classes": [["Scout", 1]]}', "abilities: Field required"),
    ],
)
def test_a_bad_file_is_one_line_that_names_it_and_nothing_else(
    capsys, monkeypatch, packs, tmp_path, content, reason
):
    monkeypatch.setattr("characters.management.commands.sheet.prepare", lambda: None)
    good, bad = tmp_path / "good.txt", tmp_path / "bad.txt"
    good.write_text(BOOK, encoding="utf-8")
    if content is not None:
        bad.write_bytes(content)
    with pytest.raises(CommandError, match=f"bad.txt: .*{reason}"):
        call_command("sheet", str(good), str(bad))
    assert capsys.readouterr().out == ""
