"""The shipped packs are whole: everything that they name exists, and no rule is silently dropped."""

import re
from collections import Counter

import pytest

from characters.compendium.index import automation, section_of
from characters.rules import entries
from characters.rules.entries import Entry, Feature
from characters.rules.library import split
from characters.rules.references import references, resolves
from characters.rules.vocabulary import TARGETS
from tests.building import shipped_library, shipped_packs
from tests.conftest import ROOT

RULESETS = [e.slug for pack in shipped_packs().values() for e in pack if isinstance(e, entries.Ruleset)]


@pytest.fixture(params=RULESETS)
def library(request):
    return shipped_library(request.param)


def test_every_reference_resolves(library):
    for entry in [library.ruleset, *library.all(Entry)]:
        for pool, value, field, *_ in references(entry):
            assert resolves(pool, value, library), (entry.slug, field, value)


def test_every_effect_can_apply(library):
    for entry in library.all(Entry):
        for effect in entry.effects:
            is_switch = TARGETS[effect.target].mode == "switch"
            assert bool(effect.amount or effect.scale) != is_switch, entry.slug
            toggles = [fact[3:] for fact in effect.when + effect.unless if fact.startswith("on:")]
            assert all(library.entries[slug].toggle for slug in toggles), entry.slug


def test_every_feature_is_automated_or_has_a_reminder(library):
    awaited = {fact for entry in library.all(Entry) for effect in entry.effects for fact in effect.when}
    for feature in library.all(Feature):
        assert feature.summary, feature.slug
        works = feature.effects or feature.grants or isinstance(feature, entries.FormulaTalent)
        assert works or f"on:{feature.slug}" in awaited or feature.reminder, feature.slug
        assert bool(feature.uses) == bool(feature.resets), feature.slug


def test_every_trait_and_situation_can_be_had(library):
    rows = (row for entry in library.all(Entry) for row in (entry, *getattr(entry, "levels", ())))
    granted = {split(reference)[0] for row in rows for reference in row.grants}
    for feature in library.all(Feature):
        if feature.kind in ("trait", "class feature", "situation"):
            assert feature.everyone or feature.slug in granted, feature.slug


def test_the_manual_counts_what_is_automated():
    features = [entry for entry in shipped_packs()["saga"] if isinstance(entry, Feature)]
    counts = Counter((section_of(entry).many, automation(entry)) for entry in features)
    manual = (ROOT / "docs" / "rules.md").read_text(encoding="utf-8")
    printed = {
        (kind, level): int(number)
        for kind, *numbers in re.findall(r"^\| ([\w ]+) \| (\d+) \| (\d+) \| (\d+) \|$", manual, re.M)
        for level, number in zip(("full", "partly", "reminder"), numbers, strict=True)
        if number != "0"
    }
    totals = Counter(("All", automation(entry)) for entry in features)
    assert printed == counts + totals
