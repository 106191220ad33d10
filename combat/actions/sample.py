"""A campaign to try things in: four finished heroes of our own invention, and a fight waiting for them."""

from typing import NamedTuple

from django.db import transaction

from characters.actions.campaigns import create_campaign
from characters.actions.new_character import store_character
from characters.actions.write import Actor, campaign_write
from characters.models import Campaign
from characters.models.campaign import DEFAULT_RULESET
from characters.models.library.stack import campaign_library
from characters.rules.choices import Purchase
from characters.rules.creation import newcomer
from characters.rules.dice import Dice
from characters.rules.tables import experience_for
from combat.actions.combatants import add_opponents
from combat.actions.encounters import create_encounter

LEVEL = 3


class Hero(NamedTuple):
    name: str
    species: str
    build: str
    talent: str
    # Offensive, Defensive and Damage dice. Each hero keeps some points, to try buying more.
    dice: tuple[int, int, int]


HEROES = (
    Hero("Ilsa Varrow", "human", "storm-warden-build", "bolt", (3, 4, 2)),
    Hero("Grakkawar", "wookiee", "stone-wall-build", "stone-guard", (3, 4, 2)),
    Hero("Nim Tessaly", "twilek", "firebrand-build", "ember-lash", (3, 4, 2)),
    Hero("Odo Kreel", "rodian", "frost-stalker-build", "frost-needle", (2, 4, 3)),
)
AMBUSH = {"street-thug": 3, "spark-cultist": 1, "pirate-raider": 1}
NOTES = "Raiders wait among the crates for the heroes’ cargo. They run once their leader falls."


@transaction.atomic
def create_sample(actor: Actor, dice: Dice) -> Campaign:
    """The actor is its GM and owns the heroes."""
    campaign = create_campaign(actor, "Trouble at Cinder Dock", DEFAULT_RULESET)
    library = campaign_library(campaign)
    with campaign_write(actor, campaign.pk) as write:
        for name, species, build, talent, bought in HEROES:
            made = newcomer(
                library, campaign.house_rules, dice, name=name, species=species, start=build, level=LEVEL
            )
            kinds = zip(("offensive", "defensive", "damage"), bought, strict=True)
            purchases = tuple(Purchase(talent, kind, times) for kind, times in kinds)
            write.subject = store_character(
                write,
                made.choices._replace(purchases=purchases),
                credits=made.credits,
                suggestion=made.suggestion,
                score_method="standard",
                experience=experience_for(LEVEL),
            )
            write.log("build", f"{name} joins the party")
    encounter = create_encounter(actor, campaign.pk, "Ambush in Bay 9", NOTES)
    for slug, count in AMBUSH.items():
        add_opponents(actor, encounter.pk, slug, count)
    return campaign
