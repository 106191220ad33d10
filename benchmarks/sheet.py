"""The sheet's figures among the page benchmarks: the whole sheet, an edit and a roll."""

import itertools
import random
import secrets

from django.db.models import F

from benchmarks.harness import against_floor, medians, times_floor
from characters.actions.campaigns import create_campaign
from characters.actions.new_character import store_character
from characters.actions.write import Actor, campaign_write
from characters.models import PlayState
from characters.rules.choices import Choices, Possession
from characters.rules.entries import Armor, Gear, Weapon
from tests.building import shipped_library
from tests.characters.random_builds import random_build


def veteran(user, seed=20):
    """A random legal multiclass character of level 20, with random gear, in a campaign of its own."""
    chance, library, actor = random.Random(seed), shipped_library(), Actor(user.pk)
    counts = {Weapon: 4, Armor: 1, Gear: 10}
    sold = {kind: [item for item in library.all(kind) if item.cost] for kind in counts}
    items = [item for kind, count in counts.items() for item in chance.sample(sold[kind], count)]
    gear = tuple(Possession(item.slug, equipped=not isinstance(item, Gear)) for item in items)
    choices = Choices("Veteran", build=random_build(library, chance, "gunslinger"), possessions=gear)
    with campaign_write(actor, create_campaign(actor, "Benchmark", "saga-d6").pk) as write:
        return store_character(write, choices)


def when_new(name, visitor, character, request, at_most):
    """Before each run the sheet is made one that the server has not seen, so nothing of it is memoised."""
    state = PlayState.objects.filter(character=character)
    _, floor, taken = medians(
        lambda: state.update(shield_lost=F("shield_lost") + 1), lambda: visitor.get("/floor"), request
    )
    return against_floor(name, taken, floor, at_most)


def figures(visitor, character):
    base = character.get_absolute_url()

    def do(deed, target, **fields):
        headers = {"HX-Target": target, "X-Once": secrets.token_hex(12)}
        return visitor.post(f"{base}do/{deed}/", fields, headers, htmx=True)

    PlayState.objects.filter(character=character).update(damage=0, condition=0)
    steps = itertools.cycle([1, -1])
    yield times_floor("A roll", visitor, lambda: do("check", "tray", key="skill.perception"), 4)
    yield times_floor(
        "Damage on the sheet", visitor, lambda: do("hit-points", "tab", change="damage", amount=1), 5
    )
    yield when_new(
        "An edit that changes every number",
        visitor,
        character,
        lambda: do("condition", "tab", change=next(steps)),
        5,
    )
    yield when_new(
        "The full sheet at level 20, just changed", visitor, character, lambda: visitor.get(base), 6
    )
    yield times_floor("The full sheet at level 20, unchanged", visitor, lambda: visitor.get(base), 6)
    yield times_floor(
        "A shop search",
        visitor,
        lambda: visitor.get(f"{base}gear/shop/?q=bla", {"HX-Target": "wares"}, htmx=True),
        6,
    )
