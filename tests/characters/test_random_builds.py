from random import Random

import pytest

from characters.actions.levels import take_level
from characters.actions.picks import fill_suggested
from characters.actions.undo import undo
from characters.rules.advancement import up_to
from characters.rules.choices import Active, Choices, HouseRules, Play, Possession
from characters.rules.creation import newcomer
from characters.rules.dice import RandomDice
from characters.rules.entries import CharacterClass, Item, SuggestedBuild
from characters.rules.sheet import sheet
from tests.building import shipped_library
from tests.characters.random_builds import random_build

LIBRARY = shipped_library()
CLASSES = [each.slug for each in LIBRARY.all(CharacterClass)]


@pytest.mark.parametrize("aim", CLASSES)
def test_a_random_legal_character_holds_to_level_20(aim, table):
    random = Random(aim)
    build = random_build(LIBRARY, random, aim)
    gear = tuple(
        Possession(item.slug, equipped=True, id=n)
        for n, item in enumerate(random.sample(LIBRARY.all(Item), 6))
    )
    for level in range(1, 21):
        rested = sheet(Choices(build=up_to(build, level), possessions=gear), LIBRARY)
        on = [Active(slug, 2) for slug in (*rested.toggles, *rested.conditions) if random.random() < 0.2]
        played = sheet(
            rested.choices._replace(play=Play(condition=random.randint(0, 5), actives=tuple(on))), LIBRARY
        )
        assert played.problems == []
        for title, number in (*rested.numbers.values(), *played.numbers.values()):
            assert number.total == sum(part.value for part in number.parts), title
    assert aim in played.standing.classes

    number = random.randint(8, 19)
    kira, actor = table.character(build=up_to(build, number), force_points_spent=2), table.actor(table.gm)
    before = table.sheet(kira)
    take_level(actor, kira.pk, build.levels[number].character_class, RandomDice(1))
    if table.sheet(kira).advancement.levels[-1].slots and aim != "beast":
        fill_suggested(actor, kira.pk)
    assert table.sheet(kira).level == number + 1
    for event in list(kira.events.all()):
        undo(actor, event.key)
    assert table.sheet(kira).choices == before.choices
    assert table.sheet(kira).numbers == before.numbers


@pytest.mark.parametrize("start", [each.slug for each in LIBRARY.all(SuggestedBuild)])
def test_a_suggested_build_leaves_nothing_to_choose(start):
    for species, level in (("human", 1), ("wookiee", 12)):
        made = newcomer(
            LIBRARY, HouseRules(), RandomDice(1), name="", species=species, start=start, level=level
        )
        found = sheet(made.choices, LIBRARY)
        assert (found.level, found.problems, found.advancement.open_slots) == (level, [], [])
        assert made.credits >= 0 and found.inventory
        assert 0 <= found.talent_points_left < found.talent_points.total / 3
