"""The party view and the compendium, among the page benchmarks."""

import itertools
import random
from urllib.parse import quote

from benchmarks.harness import times_floor
from benchmarks.sheet import when_new
from characters.actions.new_character import store_character
from characters.actions.write import Actor, campaign_write
from characters.rules.choices import Choices
from tests.building import shipped_library
from tests.characters.random_builds import random_build

PARTY = 8


def fill_party(gm, campaign):
    chance, library = random.Random(PARTY), shipped_library()
    with campaign_write(Actor(gm.pk), campaign.pk) as write:
        for number in range(campaign.characters.count(), PARTY):
            store_character(
                write, Choices(f"Hero {number}", build=random_build(library, chance, "gunslinger"))
            )


def figures(visitor, character):
    party = character.campaign.get_absolute_url()
    searches = itertools.cycle(["s", "shot", "blaster pistol", "def", "force", "armor"])
    yield times_floor(f"The party view with {PARTY} characters", visitor, lambda: visitor.get(party), 10)
    yield when_new(
        "The party view, one of them just changed", visitor, character, lambda: visitor.get(party), 10
    )
    yield times_floor(
        "A compendium search", visitor, lambda: visitor.get(f"/compendium/?q={quote(next(searches))}"), 6
    )
