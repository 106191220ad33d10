"""The party view, the searches and every other kind of page, among the page benchmarks."""

import random

from benchmarks.harness import times_floor
from characters.actions.new_character import store_character
from characters.actions.write import Actor, campaign_write
from characters.models.library.classes import CharacterClass
from characters.rules.choices import Choices
from tests.building import shipped_library
from tests.characters.random_builds import random_build

PARTY = 8
CAMPAIGN_PAGES = (
    "log/ stash/ notes/ settings/ invite/ award/ call/ rules/ homebrew/ homebrew/new/feat/ opponents/"
)
CHARACTER_PAGES = "manage/ export/ print/"
OTHER_PAGES = "/ /characters/new/ /import/ /compendium/ /compendium/jedi/ /dice/ /accounts/ /admin/"


def fill_party(gm, campaign):
    chance, library = random.Random(PARTY), shipped_library()
    with campaign_write(Actor(gm.pk), campaign.pk) as write:
        for number in range(campaign.characters.count(), PARTY):
            store_character(
                write, Choices(f"Hero {number}", build=random_build(library, chance, "gunslinger"))
            )


def figures(visitor, character):
    def page(name, path, at_most):
        return times_floor(name, visitor, lambda: visitor.get(path), at_most, rounds=20)

    campaign, sheet = character.campaign.get_absolute_url(), character.get_absolute_url()
    yield page(f"The party view with {PARTY} characters", campaign, 10)
    yield page("A compendium search", "/compendium/?q=shot", 6)
    for path in CAMPAIGN_PAGES.split():
        yield page(f"The campaign's {path}", campaign + path, 30)
    for path in CHARACTER_PAGES.split():
        yield page(f"The character's {path}", sheet + path, 30)
    for path in OTHER_PAGES.split():
        yield page(f"The page {path}", path, 30)
    yield page("The admin's list of entries", "/admin/characters/entry/", 30)
    jedi = CharacterClass.objects.get(slug="jedi")
    yield page("The admin's form for a class", f"/admin/characters/characterclass/{jedi.pk}/change/", 30)
