"""Every published row that changes one of its holder's own numbers has an effect on that number.

The lists are model-labelled, from a reading of each row of the fact tables.
"""

import re

import pytest

from characters.rules.entries import Entry
from characters.rules.library import split
from tests.characters.packs.test_fact_tables import SAGA, table

CHANGES = {
    "attack": """
        acrobatic-strike burst-fire careful-shot dreadful-rage far-shot improved-disarm melee-defense
        point-blank-shot power-attack powerful-charge precise-shot rapid-shot rapid-strike weapon-focus
        battle-meditation lightsaber-throw fools-luck skirmisher hyperdriven starship-raider keen-shot revenge
        linked-defense expert-gunner controlled-burst greater-weapon-focus channel-anger attune-weapon
        trigger-work greater-weapon-focus-lightsabers shien deployment-tactics dark-scourge battle-strike
        dark-rage rage build-lightsaber familiar-foe targeting-scope low-light-targeting-scope
        e-web-repeating-blaster lightsaber short-lightsaber""",
    "proficient": "exotic-weapon-proficiency weapon-proficiency exotic-weapon-mastery",
    "familiar": "gungan-weapon-familiarity wookiee-weapon-familiarity yuuzhan-vong-weapon-familiarity",
    "dex_attack": "weapon-finesse",
    "ignore_cover": "sniper",
    "extra_attacks": "double-attack triple-attack",
    "two_weapon_relief": "dual-weapon-mastery-i dual-weapon-mastery-ii dual-weapon-mastery-iii",
    "multiattack": """
        multiattack-proficiency-heavy-weapons multiattack-proficiency-rifles multiattack-proficiency-pistols
        multiattack-proficiency-lightsabers""",
    "grapple": "expert-grappler",
    "own_attack": "bellow dark-healing",
    "half_on_miss": "improved-dark-healing",
    "damage": """
        dreadful-rage point-blank-shot power-attack powerful-charge dark-side-scourge melee-smash revenge
        weapon-specialization weapon-specialization-lightsabers hunters-target greater-weapon-specialization
        greater-weapon-specialization-lightsabers channel-anger dark-rage rage natural-weapons trusty-sidearm
        combat-gloves-small-wearer combat-gloves-medium-wearer""",
    "dex_damage": "ataru",
    "weapon_dice": """
        burst-fire deadeye mighty-swing rapid-shot rapid-strike demolitionist empower-weapon bellow
        dark-healing""",
    "damage_d6": "sneak-attack channel-aggression assault-tactics battle-strike",
    "unarmed_steps": "martial-arts-i martial-arts-ii martial-arts-iii",
    "critical_multiplier": "triple-crit",
    "critical_range": "vaapad",
    "lower_threshold": "devastating-attack greater-devastating-attack",
    "lower_dr": "penetrating-attack greater-penetrating-attack",
    "hit_steps": "dastardly-strike",
    "damage_steps": "hunters-mark debilitating-shot",
    "threshold_steps": "stunning-strike",
    "power_dice": "force-grip force-slam move-object",
    "power_percent": "devastating-power",
    "power_steps": "force-lightning force-stun",
    "power_amount": "battle-strike surge",
    "reflex": """
        dodge martial-arts-i martial-arts-ii martial-arts-iii melee-defense mobility lightsaber-defense jarkai
        makashi niman deployment-tactics field-tactics shift-defense-i shift-defense-ii shift-defense-iii
        familiar-foe command-cover gungan zabrak trandoshan""",
    "fortitude": "gamorrean twilek zabrak flight-suit space-suit all-temperature-cloak",
    "will": "niman bothan ithorian zabrak force-resistance",
    "defenses": """
        improved-defenses resist-the-dark-side fools-luck dark-presence force-talisman
        greater-force-talisman""",
    "attacks_against": "elusive-target total-concealment inspire-fear-i inspire-fear-ii inspire-fear-iii",
    "keep_dex": "uncanny-dodge-i",
    "evasion": "evasion",
    "block": "block deflect",
    "block_relief": "shii-cho",
    "armor_proficient": "armor-proficiency-light armor-proficiency-medium armor-proficiency-heavy",
    "level_or_armor": "armored-defense",
    "level_and_half_armor": "improved-armored-defense",
    "armor_bonus": "second-skin attune-armor",
    "max_dex": "armor-mastery attune-armor",
    "damage_reduction": "damage-reduction-10 damage-reduction",
    "threshold": "improved-damage-threshold gamorrean",
    "hit_points": "toughness trandoshan aqualish",
    "second_winds": "extra-second-wind tough-as-nails",
    "second_wind_d6": "force-recovery",
    "natural_healing": "extraordinary-recuperation",
    "healing_toll": "vital-transfer",
    "skill": """
        skill-focus spontaneous-skill fools-luck hyperdriven expert-tracker hidden-movement extreme-effort
        surge electrobinoculars sensor-pack bacta-tank-empty cybernetic-prosthesis medical-kit medpac
        helmet-package concealed-holster stormtrooper-armor hold-out-blaster-pistol bothan cerean ewok
        ithorian mon-calamari quarren rodian neimoidian""",
    "trained": "skill-training",
    "stand_in": """
        force-persuasion force-intuition trace force-perception force-pilot force-treatment
        force-deception""",
    "ability_checks": "gambler extreme-effort hyperdriven",
    "ability": "corellian-powersuit",
    "force_points": "force-boon",
    "force_point_dice": "power-of-the-dark-side",
    "force_point_sides": "strong-in-the-force",
    "speed": "long-stride surge",
    "armor_speed": "juggernaut",
    "run": "sprint",
}
# Rows with a figure in them that is none of the holder's own numbers.
OTHER_FIGURES = {
    "an ally's or a foe's": """
        skilled-advisor inspire-confidence bolster-ally born-leader coordinate fearless-leader rally
        walk-the-line cover-fire adept-negotiator master-negotiator demand-surrender severing-strike
        wicked-strike short-range-comlink""",
    "a vehicle's": "elusive-dogfighter",
    "steps up the track, which the player takes": "resilience indomitable",
    "part of a procedure at the table": "cybernetic-surgery force-thrust force-disarm sever-force",
    "what a situation or a weapon has already": "charging-fire explosive-charge detonite",
}


def reach(entry):
    """The entry and whatever it grants."""
    return [entry, *(each for grant in entry.grants for each in reach(SAGA.entries[split(grant)[0]]))]


def targets_changed_by(slug):
    own = reach(SAGA.entries[slug])
    held = {f"has:{entry.slug}" for entry in own}
    conditional = (e for entry in SAGA.all(Entry) for e in entry.effects if not held.isdisjoint(e.when))
    return {effect.target for effect in (*(e for entry in own for e in entry.effects), *conditional)}


@pytest.mark.parametrize("target", CHANGES)
def test_each_row_has_an_effect_on_the_number_that_it_changes(target):
    assert [slug for slug in CHANGES[target].split() if target not in targets_changed_by(slug)] == []


@pytest.mark.parametrize("name", ["feats", "talents", "force", "gear"])
def test_no_row_with_a_signed_figure_or_dice_is_left_off_the_lists(name):
    listed = {slug for slugs in (*CHANGES.values(), *OTHER_FIGURES.values()) for slug in slugs.split()}
    figured = (
        e.slug for e, row in table(name) if re.search(r"[+-]\d|\dd\d", f"{row['effect']} {row.get('tiers')}")
    )
    assert [slug for slug in figured if slug not in listed] == []
