"""Published characters and other tools' files, through the `sheet` command."""

import json

import pytest
from django.core.management import call_command

pytestmark = pytest.mark.usefixtures("packs")


@pytest.fixture(autouse=True)
def prepared(monkeypatch):
    """The test database is ready already."""
    monkeypatch.setattr("characters.management.commands.sheet.prepare", lambda: None)


def records(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def sheets(capsys, *paths):
    call_command("sheet", *map(str, paths))
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def checked(numbers, record):
    found = {}
    for key in record["checked"]:
        group, _, skill = key.partition(".")
        found[key] = numbers[group][skill] if skill else numbers[group]
    return found


def assert_as_recorded(sheet, record):
    assert (sheet["classes"], sheet["abilities"]) == (record["classes"], record["abilities"]), sheet["name"]
    assert checked(sheet, record) == checked(record["printed"], record), sheet["name"]


def test_every_published_outline_has_its_checked_numbers_unless_its_species_is_unknown(capsys, cases):
    published = records(cases / "stat-blocks.jsonl")
    calculated = sheets(capsys, cases / "stat-blocks.jsonl")
    assert len(calculated) == len(published) == 212
    for sheet, record in zip(calculated, published, strict=True):
        assert sheet["bab"] == record["printed"]["bab"], sheet["name"]
        if record["core_only"] or record["species"] not in sheet["unknown"]:
            assert_as_recorded(sheet, record)


def test_the_text_of_a_published_block_gives_the_same_numbers(capsys, cases):
    published = [record for record in records(cases / "stat-blocks.jsonl") if "text" in record]
    calculated = sheets(capsys, *(cases / "stat-block-text" / record["text"] for record in published))
    assert len(calculated) == 19
    for sheet, record in zip(calculated, published, strict=True):
        assert sheet["name"] == record["name"]
        assert_as_recorded(sheet, record)


def test_forum_wiki_foundry_and_builder_files_give_their_recorded_numbers(capsys, cases):
    expected = records(cases / "imports" / "expected.jsonl")
    calculated = sheets(capsys, *(cases / "imports" / record["file"] for record in expected))
    assert len(calculated) == 28
    for sheet, record in zip(calculated, expected, strict=True):
        assert_as_recorded(sheet, record)
        if record["file"] in ("kira-vess.swse.json", "fvtt-Actor-v12-test.json"):
            assert sheet["hp"] == record["printed"]["hp"]


def test_all_the_text_samples_pasted_together_give_what_each_gives_alone(capsys, cases, tmp_path):
    paths = [
        *cases.glob("stat-block-text/*"),
        *cases.glob("imports/*.txt"),
        *cases.glob("imports/*.wikitext"),
    ]
    together = tmp_path / "all.txt"
    together.write_text("\n".join(path.read_text(encoding="utf-8") for path in paths), encoding="utf-8")
    alone = [sheet | {"name": ""} for sheet in sheets(capsys, *paths)]
    assert [sheet | {"name": ""} for sheet in sheets(capsys, together)] == alone
