"""Shipped rules that need more than a bonus. Expected values are worked out from the rules."""

import pytest

from characters.rules.choices import Possession
from characters.rules.entries import CharacterClass
from characters.rules.slots import why_class_closed
from combat.rules import options, profiles
from tests.building import hero_sheet

FORCE, DESTINY = "force-point-in-a-power", "destiny-point-in-a-power"


def skill(slug, **more):
    return hero_sheet("scout 4", **more).skill(slug).modifier.total


@pytest.mark.parametrize(
    ("slug", "more", "total"),
    [
        ("survival", {"on": "tracking-fast"}, -3),
        ("survival", {"on": "tracking-fast", "has": "expert-tracker"}, 2),
        ("survival", {"has": "expert-tracker"}, 2),
        ("stealth", {"on": "sneaking-fast"}, -3),
        ("stealth", {"on": "sneaking-fast sniping", "has": "hidden-movement"}, -8),
        ("climb", {"on": "climbing-fast"}, -3),
        ("perception", {"on": "far-away:3"}, -13),
        ("perception", {"on": "far-away:3", "gear": "electrobinoculars"}, -1),
    ],
)
def test_ways_of_using_a_skill(slug, more, total):
    assert skill(slug, **more) == total


@pytest.mark.parametrize(("quantities", "total"), [([1], 1), ([3], -1), ([1, 2], -1), ([4, 1, 1, 1], -3)])
def test_prostheses_cost_one_each_up_to_five(quantities, total):
    worn = (
        Possession("cybernetic-prosthesis", quantity=n, equipped=True, id=i) for i, n in enumerate(quantities)
    )
    assert skill("use-the-force", possessions=tuple(worn)) == total


def test_a_spontaneous_check_opens_a_trained_skill_but_not_the_force():
    sheet = hero_sheet("noble 3", has="spontaneous-skill", on="spontaneous-check")
    assert (sheet.skill("mechanics").usable, sheet.skill("use-the-force").usable) == (True, False)
    assert not hero_sheet("noble 3", has="spontaneous-skill").skill("mechanics").usable


def test_scopes_do_not_add_up():
    gear = "blaster-rifle targeting-scope targeting-scope low-light-targeting-scope"
    assert hero_sheet("soldier", gear=gear, on="aiming long-range").weapons["p1"].attack.total == 1 - 5


def test_a_blaster_on_stun_reaches_six_squares():
    pistol = Possession("blaster-pistol", mode="stun", id=1)
    assert hero_sheet(possessions=(pistol,)).weapons["p1"].ranges == (6,)


def test_burst_fire_without_proficiency_is_still_autofire():
    line = hero_sheet("noble", has="burst-fire", gear="light-repeating-blaster", on="burst-fire").weapons[
        "p1"
    ]
    assert (line.attack.total, line.area, str(line.damage)) == (-10, "burst", "3d8")


def test_a_heavy_load_cuts_a_long_stride_too():
    laden = {"possessions": (Possession(name="Crate", weight=20),), "has": "long-stride"}
    assert hero_sheet(species="ewok", **laden).speed.total == 4


@pytest.mark.parametrize(
    ("size", "scores"), [("huge", [26, 6, 26]), ("small", [8, 12, 10]), ("", [10, 10, 10])]
)
def test_a_beasts_size_changes_its_scores_unless_they_are_final(size, scores):
    def body(**more):
        sheet = hero_sheet("beast 2", int=2, size=size, **more)
        assert sheet.standing.scores == {name: score.total for name, score in sheet.scores.items()}
        return [sheet.scores[ability].total for ability in ("str", "dex", "con")]

    assert (body(), body(final_scores=True)) == (scores, [10, 10, 10])


def test_a_beast_needs_int_3_for_another_class():
    def closed(*picks):
        sheet = hero_sheet("beast 4", int=2, picks=picks)
        classes = (sheet.library.find(CharacterClass, slug) for slug in ("scout", "beast"))
        return [why_class_closed(each, sheet.standing) for each in classes]

    assert closed() == [["Beast allows no other class yet"], []]
    assert closed((4, "ability", "int")) == [[], []]


@pytest.mark.parametrize(
    ("slug", "con", "rounds"),
    [("rage", 16, 8), ("channel-anger", 8, 4), ("damage-reduction-10", 16, 10), ("dodge", 16, None)],
)
def test_toggles_that_last_a_number_of_rounds(slug, con, rounds):
    sheet = hero_sheet(has=f"rage {slug}", con=con)
    assert sheet.rounds_of(sheet.toggles[slug].feature) == rounds


@pytest.mark.parametrize(
    ("classes", "spent", "dice"), [("jedi 4", 0, 7), ("jedi 4", 5, 2), ("jedi 4", 7, 0), ("jedi 20", 0, 10)]
)
def test_force_recovery_adds_a_die_for_each_point_held(classes, spent, dice):
    sheet = hero_sheet(classes, has="force-recovery", force_points_spent=spent)
    assert (sheet.second_wind_formula.dice_count, sheet.second_wind_formula.constant) == (
        dice,
        sheet.second_wind_healing,
    )


def test_special_attacks_get_no_weapon_bonuses():
    more = {
        "has": "point-blank-shot demolitionist mechanics",
        "on": "point-blank-shot two-weapons",
        "dex": 16,
    }
    sheet = hero_sheet("scout 6", species="ithorian", gear="explosive-charge detonite", **more)
    lines = (sheet.weapons[key] for key in ("bellow-attack", "p1", "p2"))
    assert [(line.attack.total, str(line.damage), line.attacks) for line in lines] == [
        (6, "3d6", 1),
        (8, "12d6", 1),
        (8, "7d6", 1),
    ]
    assert "bellow-attack" not in hero_sheet("scout 6").weapons


def test_a_placed_charge_always_hits_and_never_doubles():
    matchup = profiles.matchup(hero_sheet(gear="detonite"), "p1", hero_sheet("jedi 20"))
    assert {matchup.d20_outcome(face, face)[:4] for face in (1, 20)} == {(True, 1, False, False)}


def test_keen_shot_sees_through_a_concealed_target_unless_it_is_total():
    def penalty(has, theirs=""):
        return profiles.matchup(
            hero_sheet(has=has), "unarmed", hero_sheet(has=theirs, on="concealed")
        ).modifier

    assert [penalty(""), penalty("keen-shot"), penalty("keen-shot", "total-concealment")] == [-2, 0, -5]


def power(slug, on="", has="", **more):
    return options.option(hero_sheet("jedi 8", has=f"{slug} {has}", on=on, **more), slug)


@pytest.mark.parametrize(
    ("slug", "on", "damage"),
    [
        ("force-slam", "", ["4d6"]),
        ("force-slam", FORCE, ["6d6"]),
        ("force-lightning", FORCE, ["8d6"]),
        ("force-grip", FORCE, ["4d6", "6d6", "8d6"]),
        ("move-object", DESTINY, ["8d6", "10d6", "12d6", "14d6", "16d6"]),
        ("force-lightning", "devastating-force-point", ["12d6"]),
        ("force-grip", "devastating-destiny-point", ["4d6", "8d6", "12d6"]),
    ],
)
def test_points_add_dice_to_a_power(slug, on, damage):
    used = power(slug, on, "devastating-power force-slam").power
    assert ([tier.damage for tier in used.tiers] or [used.damage]) == damage


def test_a_power_offers_only_the_points_that_would_change_it():
    def offered(slug, **more):
        return {f.slug for f in options.situations(power(slug, has="devastating-power surge", **more))}

    assert offered("farseeing") == set()
    assert offered("vital-transfer") == offered("surge") == {FORCE}
    assert offered("surge", destiny_points=True) == {FORCE, DESTINY}
    assert offered("force-slam") == {FORCE, "devastating-force-point"}


@pytest.mark.parametrize(
    ("slug", "more"), [("force-grip", 10), ("force-slam", 10), ("force-stun", 10), ("force-lightning", 0)]
)
def test_big_targets_resist_some_powers(slug, more):
    matchup = power(slug).against(hero_sheet("nonheroic", size="huge"))
    assert matchup.defense == getattr(matchup.defender, matchup.attack.against) + more


@pytest.mark.parametrize(
    ("on", "margin", "steps"), [("", -1, 0), ("", 4, 1), ("", 5, 2), ("", 14, 3), (FORCE, 5, 3)]
)
def test_force_stun_goes_by_its_margin(on, margin, steps):
    matchup = power("force-stun", on).against(hero_sheet())
    assert matchup.hit(matchup.d20_outcome(10, matchup.defense + margin), 0).steps == steps


@pytest.mark.parametrize(("levels", "cover"), [(2, 1), (5, 2), (10, 4)])
def test_command_cover_stops_at_half_the_class_level(levels, cover):
    def reflex(on):
        return hero_sheet(f"noble 7, officer {levels}", listed_levels=20, on=on).reflex.total

    assert reflex("command-cover:4") - reflex("") == cover
