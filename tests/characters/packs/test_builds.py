"""Each suggested build carries a character all the way up, on its own list."""

import pytest

from characters.rules.choices import HouseRules
from characters.rules.creation import newcomer
from characters.rules.dice import RandomDice
from characters.rules.entries import CharacterClass, SuggestedBuild
from characters.rules.library import join
from characters.rules.sheet import sheet
from tests.building import shipped_library
from tests.characters.packs.test_content import RULESETS

BUILDS = [
    pytest.param(shipped_library(ruleset), build, id=build.slug)
    for ruleset in ("saga-d6", "elemental")
    for build in shipped_library(ruleset).all(SuggestedBuild)
]


def follower(library, build, level):
    made = newcomer(
        library, HouseRules(), RandomDice(1), name="Kira", species="human", start=build.slug, level=level
    )
    return sheet(made.choices, library)


@pytest.mark.parametrize("ruleset", RULESETS)
def test_every_heroic_class_has_one(ruleset):
    library = shipped_library(ruleset)
    heroic = {each.slug for each in library.all(CharacterClass) if each.kind == "heroic"}
    assert {build.character_class for build in library.all(SuggestedBuild)} == heroic


@pytest.mark.parametrize(("library", "build"), BUILDS)
def test_it_fills_twenty_levels_with_its_own_picks(library, build):
    hero = follower(library, build, 20)
    assert not hero.problems and not hero.advancement.open_slots
    picks = [join(pick.entry, pick.choice) for pick in hero.choices.build.picks if pick.slot != "ability"]
    assert [pick for pick in picks if pick not in build.picks] == []


@pytest.mark.parametrize(("library", "build"), BUILDS)
def test_it_can_afford_and_use_its_gear(library, build):
    hero = follower(library, build, 1)
    assert set(build.gear) <= {owned.item.slug for owned in hero.inventory}
    assert all(hero.standing.is_proficient(line.weapon.slug) for line in hero.weapons.values())
    assert not hero.is_heavy_laden
