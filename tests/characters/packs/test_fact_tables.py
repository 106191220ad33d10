"""The Saga pack against the fact tables that it was made from, where those are at hand."""

import csv
import re

import pytest
from django.utils.text import slugify

from characters.rules import entries
from tests.building import shipped_library
from tests.conftest import ROOT

SAGA = shipped_library("saga")


def table(name):
    path = ROOT.parent / "shared" / "rules" / "saga" / f"{name}.csv"
    if not path.is_file():
        pytest.skip("../shared/rules is not here")
    with path.open(encoding="utf-8") as file:
        return [(SAGA.entries[slugify(row["name"])], row) for row in csv.DictReader(file)]


def cells(text):
    return text.split("; ") if text else []


def names(references):
    return [SAGA.name(reference) for reference in references]


def test_the_whole_core_book_is_there():
    kinds = [feature.kind for feature in SAGA.all(entries.Feature)]
    assert [kinds.count(kind) for kind in ("feat", "power", "technique", "secret")] == [64, 16, 7, 5]
    assert sum(len(feature.trees) for feature in SAGA.all(entries.Feature)) == 200
    others = (
        entries.CharacterClass,
        entries.Species,
        entries.Skill,
        entries.TalentTree,
        entries.Armor,
        entries.Gear,
    )
    assert [len(SAGA.all(kind)) for kind in others] == [19, 26, 25, 40, 11, 54], "two explosives are weapons"


def test_classes():
    for entry, row in table("classes"):
        columns = (
            "hit_die",
            "starting_hp",
            "reflex",
            "fortitude",
            "will",
            "force_point_base",
            "trained_skills",
        )
        ours = (
            entry.hit_die,
            entry.starting_hit_points,
            entry.reflex,
            entry.fortitude,
            entry.will,
            entry.force_points,
            entry.trained_skills,
        )
        assert ours == tuple(int(row[column] or 0) for column in columns), entry.slug
        levels = range(1, int(row["max_level"]) + 1)
        assert [each.bab for each in entry.levels] == [
            n if row["bab"] == "full" else 3 * n // 4 for n in levels
        ]
        for kind in ("talent", "bonus_feat", "technique", "secret"):
            gained = [str(each.level) for each in entry.levels if getattr(each, f"{kind}s")]
            assert gained == cells(row[f"{kind}_levels"]), (entry.slug, kind)
        assert names(entry.trees) == cells(row["talent_trees"])
        assert names(entry.starting_feats) == cells(row["starting_feats"])
        assert names(entry.bonus_feats) == cells(row["bonus_feats"])


def test_species():
    for entry, row in table("species"):
        bonuses = {effect.subject or effect.target: effect.amount for effect in entry.effects}
        columns = ("str", "dex", "con", "int", "wis", "cha", "reflex", "fortitude", "will")
        assert bonuses == {column: int(row[column]) for column in columns if row[column] not in ("", "0")}
        assert (entry.size, entry.speed) == (row["size"].lower(), int(row["speed"]))


def test_skills():
    for entry, row in table("skills"):
        assert (entry.ability, entry.armor_check) == (row["ability"].lower(), row["armor_check"] == "yes")


@pytest.mark.parametrize("name", ["feats", "talents"])
def test_prerequisites_and_repeats(name):
    for entry, row in table(name):
        assert (entry.max_picks != 1) == row["repeatable"].startswith("stacks"), entry.slug
        features = [SAGA.name(each.subjects[0]) for each in entry.prerequisites if each.kind == "has"]
        assert features == re.findall(r"(?:feat|talent|power|trait):([^;]+)", row["prerequisites"])
        least = [
            (p.subjects[0] if p.subjects else p.kind, str(p.amount))
            for p in entry.prerequisites
            if p.kind in ("score", "bab")
        ]
        assert least == re.findall(r"(\w+):(\d+)", row["prerequisites"])


@pytest.mark.parametrize("name", ["weapons", "armor", "gear"])
def test_equipment(name):
    for entry, row in table(name):
        assert (entry.cost or 0, entry.weight) == (int(row["cost"] or 0), float(row["weight_kg"] or 0))
        for column in row.keys() & {
            "damage",
            "damage_type",
            "stun_damage",
            "range",
            "reflex",
            "fortitude",
            "max_dex",
        }:
            assert str(getattr(entry, column)) == row[column], (entry.slug, column)


@pytest.mark.parametrize("name", ["feats", "talents", "force", "gear"])
def test_the_wording_is_our_own(name):
    for entry, row in table(name):
        assert not row["effect"] or row["effect"] not in f"{entry.summary} {entry.reminder}", entry.slug
