import pytest

from characters.actions.new_character import store_character
from characters.actions.write import campaign_write
from characters.packs.opponents import shipped_opponents
from characters.rules.entries import FormulaTalent
from characters.rules.sheet import sheet
from characters.rules.slots import unqualified
from tests.building import shipped_library
from tests.characters.packs.test_content import RULESETS


def sheets(ruleset):
    return [sheet(choices, shipped_library(ruleset)) for choices in shipped_opponents(ruleset).values()]


@pytest.mark.parametrize("ruleset", RULESETS)
def test_every_opponent_is_legal_and_armed(ruleset):
    assert len(sheets(ruleset)) >= 5
    for npc in sheets(ruleset):
        assert not npc.problems and not npc.is_heavy_laden, npc.name
        for _, held in npc.features:
            assert not unqualified(held.feature, held.choice, npc.standing), (npc.name, held.feature.name)
        assert all(owned.item for owned in npc.inventory), npc.name
        assert npc.armor is None or npc.armor.proficient, npc.name
        assert all(npc.standing.is_proficient(line.weapon.slug) for line in npc.weapons.values()), npc.name
        assert len(npc.weapons) > 1 or len(npc.formula_talents) > 1, npc.name
        for talent, improvement, times in npc.choices.purchases:
            bought = {line.improvement.slug: line.times for line in npc.formula_talents[talent].improvements}
            assert bought[improvement] == times, npc.name


def test_they_run_from_the_weakest_to_challenge_level_15():
    opponents = sheets("saga-d6")
    levels = [npc.challenge for npc in opponents]
    assert levels == sorted(levels) and set(levels) == set(range(1, 16))
    with_formulas = [n for n in opponents if any(isinstance(h.feature, FormulaTalent) for _, h in n.features)]
    assert len(opponents) >= 20 and len(with_formulas) >= 4


def test_a_stored_opponent_keeps_its_numbers(table):
    choices = shipped_opponents("saga-d6")["stone-enforcer"]
    with campaign_write(table.actor(table.gm), table.campaign.pk) as write:
        stored = table.sheet(store_character(write, choices, ruleset="saga-d6"))
    assert (stored.hit_points.total, stored.bab.total, stored.talent_points_left) == (100, 8, 6)
