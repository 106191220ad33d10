"""Several rules on one number. Each figure is worked out from the rules, not read off a sheet."""

import pytest

from characters.rules.choices import Possession
from tests.building import hero_sheet

SNIPER = "careful-shot deadeye debilitating-shot hunters-mark"
SABERS = "lightsaber-defense " * 3


@pytest.mark.parametrize(
    ("weapon", "mode", "gain"),
    [
        ("blaster-rifle", "", (1 + 3, 1, 2)),
        ("blaster-rifle", "autofire", (0, 0, 0)),
        ("light-repeating-blaster", "", (0, 0, 0)),
        ("frag-grenade", "", (0, 0, 0)),
        ("blaster-cannon", "", (0, 0, 0)),
    ],
)
def test_aiming_does_nothing_for_an_area_attack(weapon, mode, gain):
    def figures(on):
        sheet = hero_sheet("soldier", has=SNIPER, gear=f"{weapon} targeting-scope", on=f"medium-range {on}")
        line = sheet.weapons["p1"]
        return line.attack.total, line.extra_dice.total, line.riders.damage_steps

    assert tuple(a - b for a, b in zip(figures(f"{mode} aiming"), figures(mode), strict=True)) == gain


@pytest.mark.parametrize(
    ("options", "attack", "damage"),
    [
        # Rage and Dark Rage are both rage bonuses. Str is 14.
        ({"species": "wookiee", "has": "dark-rage", "on": "rage dark-rage:2"}, 6 + 2 + 4, 3 + 2 + 4),
        # A charge and Acrobatic Strike are both competence bonuses.
        ({"has": "acrobatic-strike powerful-charge", "on": "charging acrobatic-strike"}, 6 + 2 + 2, 3 + 3),
        # To a Small wielder with Str 14 it is two-handed, which doubles Str and Power Attack.
        ({"species": "ewok", "str": 16, "has": "power-attack", "on": "power-attack:3"}, 6 + 2 - 3, 3 + 4 + 6),
        # To a Large one with Str 12 it is light, and Power Attack stops at BAB.
        ({"species": "hutt", "has": "power-attack", "on": "power-attack:9"}, 6 + 1 - 6, 3 + 1 + 6),
        (
            {
                "has": "double-attack:lightsabers dual-weapon-mastery-i multiattack-proficiency-lightsabers",
                "on": "two-weapons",
            },
            6 - 5 - 5 + 2,
            3,
        ),
        (
            {
                "dex": 18,
                "has": "weapon-finesse ataru",
                "possessions": (Possession("lightsaber", equipped=True, id=1, grip="two"),),
            },
            6 + 4,
            3 + 8,
        ),
        ({"has": "attune-weapon revenge", "on": "attune-weapon revenge"}, 6 + 2, 3 + 2),
    ],
)
def test_a_lightsaber(options, attack, damage):
    line = hero_sheet("jedi 6", gear="lightsaber", **options).weapons["p1"]
    assert (line.attack.total, line.damage_bonus.total) == (attack, damage)


@pytest.mark.parametrize(
    ("options", "alert", "flat_footed"),
    [
        ({"has": f"{SABERS} makashi niman", "gear": "lightsaber", "on": "lightsaber-defense"}, 23, 18),
        ({"has": f"{SABERS} jarkai makashi", "gear": "lightsaber " * 2, "on": "lightsaber-defense"}, 23, 17),
        ({"has": "martial-arts-i dodge acrobatics", "on": "dodge fighting-defensively"}, 24, 17),
        # A Small droid has +2 Dex.
        ({"species": "2nd-degree-droid", "size": "small"}, 19, 18),
        (
            {
                "species": "trandoshan",
                "dex": 20,
                "gear": "battle-armor",
                "has": "armor-proficiency-medium improved-armored-defense second-skin armor-mastery",
            },
            10 + 6 + 9 // 2 + 3 + 1 + 1,
            10 + 6 + 9 // 2 + 1 + 1,
        ),
    ],
)
def test_reflex(options, alert, flat_footed):
    sheet = hero_sheet("jedi 6", **options)
    assert (sheet.reflex.total, sheet.flat_footed.total) == (alert, flat_footed)


def test_class_level_counts_every_class_that_offers_the_talent_and_no_other():
    sheet = hero_sheet("jedi 7, sith-apprentice 3, sith-lord 2", has="dark-healing")
    assert sheet.weapons["dark-healing-attack"].damage.dice_count == 5
