"""Shipped effects, through the engine. Expected values are worked out from the rules, not from the data."""

from dataclasses import replace

import pytest

from characters.rules.choices import Possession
from characters.rules.damage import Body, apply_hit
from combat.rules.profiles import attack
from tests.building import hero_sheet

ARMS = " ".join(
    f"weapon-proficiency:{group}" for group in ("heavy-weapons", "lightsabers", "advanced-melee-weapons")
)


def change(weapon, has, on, classes="soldier 8", **scores):
    """What features and toggles add to a weapon's attack and flat damage, and the dice that it rolls."""
    scores = {"str": 14, "dex": 14} | scores
    plain = hero_sheet(classes, has=ARMS, gear=weapon, **scores).weapons["p1"]
    line = hero_sheet(classes, has=f"{ARMS} {has}", gear=weapon, on=on, **scores).weapons["p1"]
    dice = "+".join(f"{term.number}d{term.sides}" for term in line.damage.dice)
    return line.attack.total - plain.attack.total, line.damage.constant - plain.damage.constant, dice


@pytest.mark.parametrize(
    ("weapon", "has", "on", "expected"),
    [
        ("blaster-rifle", "point-blank-shot", "", (0, 0, "3d8")),
        ("blaster-rifle", "point-blank-shot", "point-blank-shot", (1, 1, "3d8")),
        ("mace", "point-blank-shot", "point-blank-shot", (0, 0, "1d8")),
        ("blaster-rifle", "rapid-shot", "rapid-shot", (-2, 0, "4d8")),
        ("blaster-rifle", "rapid-shot trigger-work", "rapid-shot", (0, 0, "4d8")),
        ("frag-grenade", "rapid-shot", "rapid-shot", (0, 0, "4d6")),
        ("blaster-rifle", "deadeye careful-shot", "aiming", (1, 0, "4d8")),
        ("blaster-rifle", "deadeye rapid-shot", "aiming rapid-shot", (-2, 0, "4d8")),
        ("blaster-rifle", "burst-fire", "burst-fire", (-5, 0, "5d8")),
        ("blaster-pistol", "burst-fire", "burst-fire", (0, 0, "3d6")),
        ("blaster-rifle", "", "autofire", (-5, 0, "3d8")),
        ("blaster-rifle", "", "autofire braced", (-5, 0, "3d8")),
        ("blaster-rifle", "controlled-burst", "autofire", (-2, 0, "3d8")),
        ("blaster-rifle", "burst-fire controlled-burst", "burst-fire", (-2, 0, "5d8")),
        # An autofire-only weapon is at -5 to begin with.
        ("light-repeating-blaster", "", "autofire", (0, 0, "3d8")),
        ("light-repeating-blaster", "", "braced", (3, 0, "3d8")),
        ("light-repeating-blaster", "burst-fire", "burst-fire braced", (3, 0, "5d8")),
        ("light-repeating-blaster", "controlled-burst", "braced", (5, 0, "3d8")),
        ("blaster-rifle", "", "short-range", (-2, 0, "3d8")),
        ("sporting-blaster-rifle", "far-shot", "short-range", (0, 0, "3d6")),
        ("blaster-rifle", "far-shot", "medium-range", (-2, 0, "3d8")),
        ("blaster-rifle", "far-shot", "long-range", (-5, 0, "3d8")),
        ("blaster-rifle targeting-scope", "", "long-range aiming", (-5, 0, "3d8")),
        ("blaster-rifle targeting-scope", "far-shot", "long-range aiming", (-2, 0, "3d8")),
        ("blaster-rifle", "precise-shot", "into-melee", (0, 0, "3d8")),
        ("blaster-rifle", "keen-shot", "target-concealed", (0, 0, "3d8")),
        ("blaster-rifle", "keen-shot", "target-unseen", (-5, 0, "3d8")),
        ("mace", "power-attack", "power-attack:3", (-3, 3, "1d8")),
        ("vibro-ax", "power-attack", "power-attack:3", (-3, 6, "2d10")),
        ("mace", "power-attack", "power-attack:20", (-8, 8, "1d8")),
        ("mace", "powerful-charge", "charging", (4, 4, "1d8")),
        ("thermal-detonator", "demolitionist demolitionist", "", (0, 0, "8d6")),
        # Mechanics +4 takes the place of the attack's +10.
        ("thermal-detonator", "demolitionist demolitionist", "placed-grenade", (-6, 0, "12d6")),
        ("mace", "rage", "rage", (2, 2, "1d8")),
        ("mace", "rage dreadful-rage", "rage", (5, 5, "1d8")),
        ("mace", "sneak-attack sneak-attack", "target-denied-dex", (0, 0, "1d8+2d6")),
        ("mace", "sneak-attack", "flanking", (2, 0, "1d8")),
        ("lightsaber", "battle-strike battle-strike", "battle-strike:2", (1, 0, "2d8+2d6")),
        ("lightsaber", "dark-rage", "dark-rage:3", (6, 6, "2d8")),
        (
            "lightsaber",
            "weapon-specialization-lightsabers weapon-specialization:lightsabers",
            "",
            (0, 2, "2d8"),
        ),
        ("lightsaber", "battle-meditation", "battle-meditation well-led inspired", (2, 0, "2d8")),
        ("blaster-rifle", "double-attack:rifles triple-attack:rifles", "full-attack", (-10, 0, "3d8")),
        (
            "blaster-rifle",
            "double-attack:rifles multiattack-proficiency-rifles",
            "full-attack",
            (-3, 0, "3d8"),
        ),
        ("blaster-pistol", "dual-weapon-mastery-i dual-weapon-mastery-ii", "two-weapons", (-2, 0, "3d6")),
    ],
)
def test_attacks(weapon, has, on, expected):
    assert change(weapon, has, on) == expected


def test_weak_or_clumsy_hands_pay_more():
    assert change("blaster-rifle", "rapid-shot", "rapid-shot", str=12)[0] == -5
    assert change("blaster-rifle", "burst-fire", "burst-fire", str=12)[0] == -10
    assert change("mace", "rapid-strike", "rapid-strike", dex=12)[0] == -5
    assert change("knife", "rapid-strike", "rapid-strike", dex=12)[0] == -2


def test_a_rifle_in_one_hand_and_a_thrown_lightsaber():
    def bonus(possession, has=""):
        return (
            hero_sheet("soldier", has=f"{ARMS} {has}", possessions=(possession,)).weapons["p0"].attack.total
        )

    assert bonus(Possession("blaster-rifle", grip="one")) == -4
    assert bonus(Possession("lightsaber", mode="thrown")) == -4
    assert bonus(Possession("lightsaber", mode="thrown"), "lightsaber-throw") == 1


@pytest.mark.parametrize(
    ("has", "gear", "on", "reflex", "flat_footed"),
    [
        ("", "", "fighting-defensively", 2, 0),
        ("acrobatics", "", "fighting-defensively", 5, 0),
        ("acrobatics", "", "total-defense", 10, 0),
        ("melee-defense dodge", "", "melee-defense:4 dodge", 5, 0),
        ("", "", "cover", 5, 5),
        ("field-tactics", "", "cover field-tactics", 10, 10),
        ("lightsaber-defense lightsaber-defense", "lightsaber", "lightsaber-defense", 2, 0),
        ("lightsaber-defense", "", "lightsaber-defense", 0, 0),
        ("lightsaber-defense makashi", "lightsaber", "lightsaber-defense", 3, 0),
        (
            "lightsaber-defense lightsaber-defense jarkai makashi",
            "lightsaber lightsaber",
            "lightsaber-defense",
            4,
            0,
        ),
        ("shift-defense-ii", "", "shift-ii-will-to-reflex", 2, 2),
        ("force-talisman:will", "", "force-talisman", 0, 0),
        ("force-talisman:will greater-force-talisman", "", "force-talisman", 1, 1),
    ],
)
def test_reflex(has, gear, on, reflex, flat_footed):
    sheet = hero_sheet("jedi 9", has=has, gear=gear, on=on)
    assert (sheet.reflex.total - 20, sheet.flat_footed.total - 20) == (reflex, flat_footed)


def test_class_level_scales():
    gunslinger = hero_sheet("soldier 7, gunslinger 4", gear="blaster-pistol")
    assert gunslinger.weapons["p1"].damage.constant == 5 + 2
    assert hero_sheet("soldier 7, elite-trooper 5").damage_reduction.total == 2
    assert change("mace", "hunters-target", "hunters-target", "scout 7, bounty-hunter 3")[1] == 3


def test_an_aimed_shot_costs_a_step_only_if_it_does_damage():
    sheet = hero_sheet("scout 7", has="hunters-mark debilitating-shot", gear="blaster-rifle", on="aiming")
    hit, body = attack(sheet, "p1").harm, Body(max_hp=50, threshold=30, shield=5)
    assert [apply_hit(body, replace(hit, amount=amount)).steps for amount in (5, 6)] == [0, 2]


def test_uses_add_up():
    sheet = hero_sheet("scoundrel 5", species="wookiee", has="extra-rage knack knack surge surge")
    assert {slug: line.most for slug, line in sheet.uses.items()} == {"rage": 2, "knack": 2, "surge": 2}


def test_spontaneous_skill_counts_once_and_only_untrained():
    sheet = hero_sheet("noble", has="spontaneous-skill spontaneous-skill pilot", on="spontaneous-check")
    assert [sheet.skill(slug).modifier.total for slug in ("climb", "pilot")] == [5, 5]


def test_species_traits():
    assert hero_sheet("scout", species="bothan").skill("gather-information").modifier.total == 0
    assert (
        hero_sheet("noble", species="bothan", has="gather-information")
        .skill("gather-information")
        .modifier.total
        == 10
    )
    assert not hero_sheet("soldier", species="ewok").standing.is_proficient("rifles")
    assert hero_sheet("scout", species="wookiee").standing.is_proficient("bowcaster")
    assert hero_sheet("soldier", species="yuuzhan-vong").force_points.left == 0
    assert "a living body" in hero_sheet("jedi", species="4th-degree-droid").problems[0]


def figures(sheet):
    numbers = (
        sheet.bab,
        sheet.grapple,
        sheet.reflex,
        sheet.flat_footed,
        sheet.fortitude,
        sheet.will,
        sheet.threshold,
    )
    return [number.total for number in numbers]


def attacks(sheet):
    return {line.name: (line.attack.total, str(line.damage)) for line in sheet.weapons.values()}


def test_published_stormtrooper():
    sheet = hero_sheet(
        "nonheroic 4",
        species="human",
        str=12,
        dex=11,
        con=11,
        has="armor-proficiency-light weapon-proficiency:rifles weapon-focus:rifles",
        gear="stormtrooper-armor blaster-rifle",
    )
    assert figures(sheet) == [3, 4, 16, 16, 12, 10, 12]
    assert attacks(sheet) == {"Blaster Rifle": (4, "3d8"), "Unarmed": (4, "1d4 + 1")}
    assert (sheet.hit_points.total, sheet.challenge) == (10, 1)


def test_published_chewbacca():
    sheet = hero_sheet(
        "scout 6, scoundrel 4",
        species="wookiee",
        final_scores=True,
        str=19,
        dex=13,
        con=20,
        has="martial-arts-i",
        gear="bowcaster",
    )
    assert figures(sheet) == [7, 11, 24, 22, 26, 21, 26]
    assert attacks(sheet) == {"Bowcaster": (8, "3d10 + 5"), "Unarmed": (11, "1d6 + 9")}


def test_published_han_solo():
    sheet = hero_sheet(
        "scoundrel 5, soldier 2, ace-pilot 3, gunslinger 2",
        species="human",
        str=13,
        dex=15,
        con=13,
        wis=12,
        has="weapon-focus:pistols weapon-specialization:pistols initiative perception skill-focus:initiative",
        gear="heavy-blaster-pistol",
    )
    assert figures(sheet) == [9, 11, 28, 26, 25, 25, 25]
    assert attacks(sheet)["Heavy Blaster Pistol"] == (12, "3d8 + 9")
    assert (sheet.initiative.modifier.total, sheet.perception.modifier.total) == (18, 12)


def test_published_rancor():
    sheet = hero_sheet(
        "beast 12",
        size="huge",
        final_scores=True,
        str=26,
        dex=9,
        con=23,
        int=2,
        wis=7,
        has="toughness" + " natural-armor" * 10,
        gear="bite",
    )
    assert figures(sheet) == [9, 27, 17, 17, 16, 8, 26]
    assert (sheet.hit_points.total, sheet.challenge) == (138, 11)
    assert attacks(sheet)["Bite"] == (17, "2d6 + 14")
