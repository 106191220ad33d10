"""The tracker's share of `pages`: an encounter of 40, damage to one of them, and an attack resolved in it.

The forecast and the advisor are timed on their first view: every round has new characters.
"""

import random
from itertools import cycle

from benchmarks.harness import WARM_UP, against_floor, medians, signed_in, times_floor
from characters.actions.campaigns import create_campaign
from characters.actions.new_character import store_character
from characters.actions.write import Actor, campaign_write
from characters.models import Adjustment, Member
from characters.packs.opponents import shipped_opponents
from characters.rules.choices import Choices, Possession
from characters.rules.entries import Weapon
from combat.actions.combatants import add_opponents
from combat.actions.encounters import create_encounter, edit_encounter, start_encounter
from combat.models.fighters import fighters_of
from project.models import User
from tests.building import hero, shipped_library
from tests.characters.random_builds import random_build

HEROES = ("soldier 9", "jedi 9", "scout 5, scoundrel 4", "noble 9")
KINDS, COPIES = 9, 4
FIRST_VIEWS = 10


def battle(gm, player):
    """Four heroes and 36 opponents of nine kinds, tough enough that every blow finds its target standing."""
    actor = Actor(gm.pk)
    campaign = create_campaign(actor, "Battle", "saga-d6")
    Member.objects.create(campaign=campaign, user=player)
    with campaign_write(Actor(player.pk), campaign.pk) as write:
        party = [store_character(write, hero(classes, dex=18, gear="blaster-rifle")) for classes in HEROES]
    encounter = create_encounter(actor, campaign.pk)
    for slug in list(shipped_opponents("saga-d6"))[::2][:KINDS]:
        add_opponents(actor, encounter.pk, slug, COPIES)
    for npc in campaign.characters.filter(npc=True):
        Adjustment.objects.create(character=npc, target="hit_points", amount=5000)
    edit_encounter(actor, encounter.pk, applying="at once")
    start_encounter(actor, encounter.pk, [character.pk for character in party])
    encounter.refresh_from_db()
    return encounter


def muster(gm):
    """An encounter of ten kinds of opponent, for eight random heroes of level 10 with two weapons each."""
    actor, library = Actor(gm.pk), shipped_library()
    campaign = create_campaign(actor, "Muster", "saga-d6")
    chance = random.Random(campaign.pk)
    weapons = [each.slug for each in library.all(Weapon) if each.cost]
    with campaign_write(actor, campaign.pk) as write:
        for number in range(8):
            build = random_build(library, chance, "gunslinger", levels=10)
            gear = tuple(Possession(slug, equipped=True) for slug in chance.sample(weapons, 2))
            store_character(write, Choices(f"Hero {number}", build=build, possessions=gear))
    encounter = create_encounter(actor, campaign.pk)
    for slug in chance.sample(list(shipped_opponents("saga-d6")), 10):
        add_opponents(actor, encounter.pk, slug, 2)
    return encounter


def first_view(name, visitor, journeys):
    """Each journey is the page with the link, which is not timed, and the page that the link leads to."""
    before, pages = map(iter, zip(*journeys, strict=True))
    floor, _, taken = medians(
        lambda: visitor.get("/floor"),
        lambda: visitor.get(next(before)),
        lambda: visitor.get(next(pages)),
        rounds=FIRST_VIEWS,
    )
    return against_floor(f"{name}, first view", taken, floor, 30)


def first_views(master, gm):
    unseen = [f"{muster(gm).get_absolute_url()}forecast/" for _ in range(WARM_UP + FIRST_VIEWS)]
    yield first_view("A forecast from a bookmark", master, [("/floor", page) for page in unseen])
    encounters = [muster(gm) for _ in range(WARM_UP + FIRST_VIEWS)]
    pages = [each.get_absolute_url() for each in encounters]
    yield first_view("A forecast of 8 heroes and 10 kinds", master, [(p, f"{p}forecast/") for p in pages])
    pages = [each.campaign.characters.filter(npc=False).first().get_absolute_url() for each in encounters]
    yield first_view("The advisor", master, [(f"{p}talents/", f"{p}advisor/strike/") for p in pages])


def figures(server, gm):
    player, _ = User.objects.get_or_create(username="fighter")
    encounter = battle(gm, player)
    master, seat, page = signed_in(server, gm), signed_in(server, player), encounter.get_absolute_url()
    fighters = fighters_of(encounter)
    shooter = next(fighter for fighter in fighters if not fighter.character.npc)
    targets = cycle([fighter.key for fighter in fighters if fighter.character.npc])
    rifle = f"/characters/{shooter.character.pk}/attack/{next(iter(shooter.sheet.weapons))}/?in=fight"

    def damage():
        fields = {"do": "damage", "who": next(targets), "amount": 3}
        return master.post(f"/encounters/{encounter.pk}/change/", fields, htmx=True)

    def attack():
        # With the modifier nearly every attack hits, and so rolls and applies its damage.
        return seat.post(rifle, {"targets": next(targets), "modifier": 30}, htmx=True)

    def next_turn():
        encounter.refresh_from_db()
        return master.post(f"/encounters/{encounter.pk}/next/", {"moment": encounter.moment}, htmx=True)

    yield times_floor("Damage to a combatant", master, damage, 4)
    yield times_floor("An attack resolved among 40 combatants", seat, attack, 15)
    yield times_floor("An encounter of 40, for the GM", master, lambda: master.get(page), 15)
    yield times_floor("An encounter of 40, for a player", seat, lambda: seat.get(page), 15)
    yield times_floor("The targets of an attack among 40", seat, lambda: seat.get(rifle, htmx=True), 30)
    yield times_floor("The next turn among 40", master, next_turn, 30)
    yield from first_views(master, gm)
