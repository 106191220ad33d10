"""Each field of an entry either does what the editor says, or is refused."""

from dataclasses import replace

import pytest

from characters.rules import entries as kinds
from characters.rules.blanks import blank_entry
from characters.rules.choices import Possession
from characters.rules.entries import Effect, Gear, Prerequisite
from characters.rules.idle_links import idle_links
from characters.rules.library import Library
from characters.rules.loose_ends import loose_ends
from characters.rules.options import SlotOptions
from characters.rules.validation import faults
from characters.rules.weapons import is_too_large
from tests.building import hero, hero_sheet, shipped_library

SHIPPED = shipped_library()
TOUGH = (Prerequisite(kind="level", amount=3),)


def odd(word, **fields):
    """As the editor starts it."""
    return replace(blank_entry(word, SHIPPED), slug="odd", name="Odd", **fields)


def does(**effect):
    return (Effect(**effect),)


def library_with(*entries):
    return Library(SHIPPED.ruleset, [*SHIPPED.entries.values(), *entries])


@pytest.mark.parametrize(
    ("entry", "field"),
    [
        (odd("skill", grants=("dodge",)), "grants"),
        (odd("hit_location", grants=("prone",)), "grants"),
        (odd("species", prerequisites=TOUGH), "prerequisites"),
        (odd("weapon", prerequisites=TOUGH), "prerequisites"),
        (odd("feat", trees=("alter-tree",)), "trees"),
        (odd("condition", grants=("prone",)), "grants"),
        (odd("condition", uses=2), "uses"),
        (odd("condition", effects=does(target="will", scale="class_level")), "scale"),
        (odd("formula_talent", toggle="held"), "toggle"),
        (odd("formula_talent", heals=True), "offensive"),
        (
            odd("formula_talent", improvements=(kinds.Improvement(slug="d", kind="damage", squares=2),)),
            "squares",
        ),
        (odd("feat", toggle_most=3), "toggle_most"),
        (odd("feat", toggle="round", toggle_bab=True), "toggle_bab"),
        (odd("feat", toggle_group="stance"), "toggle_group"),
        (odd("feat", costs_force_point=True), "costs_force_point"),
        (odd("feat", resets="day"), "resets"),
        (odd("feat", everyone=True, choice="skill"), "everyone"),
        (odd("feat", prerequisites=(Prerequisite(kind="class_level", subjects=("scout",)),)), "amount"),
        (odd("feat", prerequisites=(Prerequisite(kind="proficient"),)), "subjects"),
        (odd("feat", effects=does(target="will", amount=1, divisor=2)), "divisor"),
        (odd("feat", effects=does(target="fallen")), "target"),
        (odd("species", effects=does(target="attack", amount=1, when=("chosen",))), "when"),
        (odd("power", toggle="round", effects=does(target="will", scale="toggle")), "scale"),
        (odd("power", half_on_miss=True), "half_on_miss"),
        (odd("power", skill=""), "skill"),
        (odd("power", tiers=(kinds.Tier(dc=20), kinds.Tier(dc=15))), "tiers"),
        (odd("weapon", range="thrown"), "range"),
        (odd("weapon", stun_damage="2d6"), "stun_damage"),
        (odd("weapon", properties=("autofire-only",)), "properties"),
    ],
)
def test_a_field_that_would_do_nothing_is_refused(entry, field):
    assert [fault.field for fault in faults(entry, library_with(entry))] == [field]


@pytest.mark.parametrize(
    ("entry", "field"),
    [
        (odd("feat", effects=does(target="will", amount=1, when=("on:toughness",))), "when"),
        (odd("feat", effects=does(target="uses", subject="toughness", amount=1)), "subject"),
        (odd("feat", effects=does(target="rounds", subject="toughness", amount=1)), "subject"),
        (odd("gear", grants=("skill-training:pilot",)), "grants"),
        (replace(SHIPPED.entries["far-sight"], effects=does(target="trained", subject="pilot")), "effects"),
        (odd("feat", grants=("weapon-focus",)), "grants"),
    ],
)
def test_a_link_that_does_nothing_is_found_but_keeps_no_file_from_loading(entry, field):
    assert [fault.field for fault in idle_links(entry, library_with(entry))] == [field]
    assert faults(entry, library_with(entry)) == []


@pytest.mark.parametrize("ruleset", ["saga-d6", "elemental"])
def test_no_shipped_link_does_nothing(ruleset):
    library = shipped_library(ruleset)
    assert [str(fault) for entry in library.entries.values() for fault in idle_links(entry, library)] == []


@pytest.mark.parametrize(
    ("entry", "said"),
    [
        (odd("class", kind="prestige"), "no prerequisites"),
        (odd("skill"), "nobody can train it"),
        (odd("species", droid=True), "comes with Droid."),
        (odd("power", effects=does(target="will", amount=2)), "all the time"),
        (odd("gear"), "no cost"),
    ],
)
def test_what_would_surprise_a_player_is_pointed_out(entry, said):
    assert said in " ".join(loose_ends(entry, library_with(entry)))


def carrying(*grants, **options):
    charm = Gear(slug="charm", name="Charm", grants=grants)
    return hero_sheet("scout 4", gear="charm blaster-pistol", homebrew=(charm,), **options)


def test_an_item_adds_to_a_feature_that_its_bearer_has():
    sheet = carrying("sneak-attack", has="sneak-attack " * 3, on="target-denied-dex")
    assert sheet.weapons["p2"].extra_d6.total == 4
    assert carrying("toughness", has="toughness").hit_points.total == carrying("toughness").hit_points.total


def test_an_item_brings_what_its_features_come_with_and_their_choices():
    assert "lucky-attacks" in carrying("fools-luck").toggles
    sheet = carrying("weapon-specialization:lightsabers")
    assert "has:weapon-specialization:lightsabers" in sheet.ledger.facts


@pytest.mark.parametrize("worn", [True, False])
def test_armor_gives_its_features_only_while_worn(worn):
    suit = odd("armor", grants=("evasion",))
    assert hero_sheet(homebrew=(suit,), possessions=(Possession("odd", equipped=worn),)).has_evasion == worn


def test_an_item_can_give_an_attack():
    horn = odd("gear", effects=does(target="own_attack", subject="bellow-attack"))
    assert hero_sheet("scout 5", gear="odd", homebrew=(horn,)).weapons["bellow-attack"].attack.total == 5


@pytest.mark.parametrize("word", ["species", "class"])
def test_a_species_or_class_can_train_a_skill(word):
    entry = odd(word, effects=does(target="trained", subject="pilot"))
    sheet = hero_sheet("odd" if word == "class" else "scout", species="odd", homebrew=(entry,))
    assert sheet.skill("pilot").modifier.total == 5


def test_training_follows_a_condition_that_comes_true_later():
    feat = odd("feat", effects=does(target="trained", subject="pilot", when=("has:dodge",)))
    trained = [hero_sheet(has=has, homebrew=(feat,)).skill("pilot").trained for has in ("odd", "odd dodge")]
    assert trained == [False, True]


def test_choices_can_grow_with_class_level():
    linguist = odd("class", effects=does(target="language_picks", scale="class_level", divisor=2))
    slots = hero_sheet("odd 2, scout 2, odd 2", homebrew=(linguist,)).advancement.slots
    assert [(slot.level, slot.room) for slot in slots if slot.kind == "language"] == [(2, 1), (6, 1)]


def test_prerequisites_see_a_score_that_grows_with_level():
    giant = odd("species", effects=does(target="ability", subject="str", scale="level"))
    sheet = hero_sheet("scout 3", species="odd", picks=[(3, "feat", "power-attack")], homebrew=(giant,))
    assert (sheet.scores["str"].total, sheet.problems) == (13, [])


def talent_option(slug, *homebrew, **options):
    return SlotOptions(hero("scout", **options).build, library_with(*homebrew), 1, "talent").find(slug)


def test_a_new_force_talent_needs_what_its_tree_needs():
    talent = odd("talent", trees=("alter-tree",))
    assert talent_option("odd", talent).reasons == ("Needs Force Sensitivity",)
    assert talent_option("odd", talent, has="force-sensitivity").choices


def test_banning_or_retiring_a_tree_closes_its_talents_and_their_holders_keep_them():
    (tree,) = SHIPPED.entries["evasion"].trees
    retired, banned = replace(SHIPPED.entries[tree], status="retired"), frozenset({tree})
    assert talent_option("evasion", retired) is None
    assert talent_option("evasion", banned=banned).reasons == ("Banned in this campaign",)
    holder = hero_sheet(picks=[(1, "talent", "evasion")], homebrew=(retired,), banned=banned)
    assert (holder.has_evasion, holder.problems) == (True, ["Evasion: Banned in this campaign"])


def test_a_power_can_give_several_uses_a_pick():
    assert hero_sheet(has="odd odd", homebrew=(odd("power", uses=3),)).uses["odd"].most == 6


def test_a_weapon_takes_the_damage_type_in_its_formula():
    line = hero_sheet(gear="odd", homebrew=(odd("weapon", damage="2d6 [Ion]"),)).weapons["p1"]
    assert line.damage_type == "ion"


def test_a_new_elemental_species_or_class_has_that_games_hit_dice():
    elemental = shipped_library("elemental")

    def hit_points(classes, species):
        new = [replace(blank_entry(word, elemental), slug=word, name=word) for word in ("species", "class")]
        return hero_sheet(
            classes, species=species, wis=14, ruleset="elemental", homebrew=new
        ).hit_points.total

    assert hit_points("class 3", "species") == hit_points("aeromancer 3", "human")


def test_a_weapon_two_sizes_above_its_wielder_is_too_large():
    axe = SHIPPED.entries["vibro-ax"]
    assert [is_too_large(axe, size) for size in ("small", "medium")] == [True, False]
    assert not is_too_large(SHIPPED.entries["bellow-attack"], "tiny")
