"""A GM makes one of every kind of entry from its blank form, and the table plays with them."""

from dataclasses import replace

import pytest

from characters.actions import gear, play
from characters.actions.house_rules import set_house_rules
from characters.actions.identity import create_character, describe
from characters.actions.picks import make_pick
from characters.models import Campaign, Member, Revision
from characters.models.library.desk import Desk, campaign_pack
from characters.models.library.stack import campaign_library
from characters.rules.dice import RandomDice
from characters.rules.entries import Species
from characters.rules.options import class_options
from characters.rules.refusal import Refusal
from characters.rules.sentences import kind_name
from tests.building import shipped_library
from tests.characters.library.pages import fields_of, send, words
from tests.characters.library.test_pack_files import upload
from tests.combat.fight import Fight, bare


def effect(target, amount, **more):
    return {"effects": 1, "effects__1__target": target, "effects__1__amount": amount, **more}


TIERS = {"tiers": [1, 2], "tiers__1__dc": 5, "tiers__1__damage": "1d6", "tiers__2__dc": 15}
MADE = [
    ("language", "Chitter", {}),
    ("skill", "Forage", {"ability": "wis"}),
    ("tree", "Law", {}),
    ("species", "Vrill", {"size": "small", "languages__typed": "Chitter", "reminder": "Glows in the dark."}),
    ("weapon_group", "Whips", {}),
    ("weapon", "Lash", {"group": "whips", "damage": "2d6", "size": "small", "cost": 50}),
    ("armor", "Duster", {"reflex": 3, "cost": 50}),
    ("gear", "Badge", {"cost": 5, **effect("will", 1)}),
    ("feat", "Steady", effect("fortitude", 2)),
    ("talent", "Posse", {"trees": "law", **effect("speed", 1)}),
    ("formula_talent", "Quickdraw", {"trees": "law"}),
    ("condition", "Dusty", {"reminder": "It coughs.", **effect("attack", -1)}),
    ("power", "Sting Wave", {**TIERS, "tiers__2__damage": "2d6"}),
    ("hit_location", "Hat", {"margin": 0, **effect("will", -2)}),
    ("cost_scale", "Steep", {"costs": "5"}),
    (
        "class",
        "Marshal",
        {"class_skills": "forage", "trees": "law", "starting_feats": "weapon-proficiency:whips"},
    ),
    (
        "class",
        "Judge",
        {
            "kind": "prestige",
            "prerequisites": 1,
            "prerequisites__1__kind": "level",
            "prerequisites__1__amount": 3,
        },
    ),
    (
        "build",
        "Lawkeeper",
        {
            "character_class": "marshal",
            "abilities": "str",
            "picks": ["forage", "steady", "posse", "quickdraw"],
            "gear": ["lash", "badge"],
        },
    ),
]


@pytest.fixture
def gm(table):
    return table.client(table.gm)


@pytest.fixture
def rules(table):
    return f"/campaigns/{table.campaign.pk}/homebrew/"


def save(gm, address, **fields):
    page = send(gm, gm.get(address), **fields)
    return send(gm, page) if "Confirm and save" in page.text else page


def test_one_of_every_kind_is_made_played_and_carried_to_another_table(table, gm, rules):
    for word, name, fields in MADE:
        assert f"Saved {name}." in words(save(gm, f"{rules}new/{word}/", name=name, **fields))
    set_house_rules(table.actor(table.gm), table.campaign.pk, {"damage_scale": "steep"}, ["Prices"])
    player, start = table.actor(table.player), {"species": "vrill", "start": "lawkeeper", "level": 3}
    vee = create_character(player, table.campaign.pk, RandomDice(), ruleset="", name="Vee", **start)
    gear.buy(player, vee.pk, "duster")
    make_pick(table.actor(table.gm), vee.pk, 0, "extra", "sting-wave")
    sheet = table.sheet(vee)
    assert (sheet.problems, sheet.speed.total, sheet.skill("forage").trained) == ([], 7, True)
    assert "Chitter" in sheet.languages
    assert ("Steady", 2) in sheet.fortitude.amounts and ("Badge", 1) in sheet.will.amounts
    assert [line.attack.total for line in sheet.weapons.values() if line.name == "Lash"] == [2 + 2]
    assert sheet.formula_talents["quickdraw"].improvements[2].price(1) == 5
    assert "hat" in [location.slug for location in sheet.hit_locations]
    options = class_options(sheet.choices.build, sheet.library, 4)
    assert [option.reasons for option in options if option.character_class.slug == "judge"] == [()]

    fight = Fight(table)
    fight.add("Ogre", **bare(hp=50, threshold=60))
    fight.start(vee, order=["Vee", "Ogre"])
    play.set_toggle(player, vee.pk, "dusty", 1)
    assert fight.attack("Vee", "Lash", "Ogre", dice="12", damage_dice="1 1").exchange.roll.total == 15
    assert fight.hp("Ogre") == 50 - (2 + 1 + 2)
    fight.attack("Vee", "sting-wave", "Ogre", dice="19", damage_dice="3 3")
    assert fight.hp("Ogre") == 45 - 6
    browser, page = table.client(table.player), vee.get_absolute_url()
    for slug, reminder in (("vrill", "Glows in the dark."), ("dusty", "It coughs.")):
        assert f"entries/{slug}/" in browser.get(page).text
        assert reminder in browser.get(f"{page}entries/{slug}/").text

    made, other = Desk(campaign_pack(table.campaign)).own, Campaign.objects.create(name="Core Worlds")
    Member.objects.create(campaign=other, user=table.gm, role="gm")
    send(gm, upload(gm, gm.get(f"{rules}export/").text, f"/campaigns/{other.pk}/homebrew/import/"))
    assert Desk(campaign_pack(other)).own == made

    def totals():
        return {key: number.total for key, (_, number) in table.sheet(vee).numbers.items()}

    before = totals()
    for slug, entry in made.items():
        assert gm.get(f"/compendium/{slug}/?in=campaign:{table.campaign.pk}").status_code == 200, slug
        assert f"Saved {entry.name}." in words(save(gm, f"{rules}entry/{slug}/", status="retired"))
    assert (totals(), table.sheet(vee).problems, browser.get(page).status_code) == (before, [], 200)


@pytest.mark.parametrize(
    ("word", "absent"),
    [
        ("condition", "uses"),
        ("condition", "grants-typed"),
        ("feat", "trees-typed"),
        ("formula_talent", "toggle"),
    ],
)
def test_a_form_leaves_out_what_its_kind_has_no_use_for(gm, rules, word, absent):
    assert absent in fields_of(gm.get(f"{rules}new/talent/"))
    assert absent not in fields_of(gm.get(f"{rules}new/{word}/"))


def test_a_table_without_the_d20_half_is_not_offered_its_entries_or_fields(table, gm, rules):
    assert "new/weapon/" in gm.get(rules).text and "reflex" in fields_of(gm.get(f"{rules}new/class/"))
    Campaign.objects.update(ruleset="elemental")
    assert "new/weapon/" not in gm.get(rules).text and "reflex" not in fields_of(gm.get(f"{rules}new/class/"))


def test_only_what_is_picked_or_bought_can_be_banned(gm, rules):
    def found(text):
        return [row[0] for row in gm.get(f"{rules}options/?pool=bannable&q={text}").json()["found"]]

    assert ("prone" in found("prone"), "alter-tree" in found("alter")) == (False, True)


def test_a_hidden_species_is_for_npcs_alone(table, brew):
    brew(Species(slug="vrill", name="Vrill", status="hidden", speed=9))
    npc, hero = table.character(npc=True), table.character()
    describe(table.actor(table.gm), npc.pk, {"species": "vrill"})
    assert table.sheet(npc).speed.total == 9
    with pytest.raises(Refusal):
        describe(table.actor(table.player), hero.pk, {"species": "vrill"})


def test_a_talent_with_no_formulas_can_be_used_and_cools_down(table):
    Campaign.objects.update(ruleset="elemental")
    table.campaign.refresh_from_db()
    terra = table.character("petramancer", name="Terra", has="anchor", ruleset="elemental")
    assert table.client(table.player).get(f"{terra.get_absolute_url()}attack/anchor/").status_code == 200
    fight = Fight(table).start(terra)
    fight.attack("Terra", "anchor")
    assert fight["Terra"].sheet.formula_talents["anchor"].ready_in == 13


def test_a_weapon_too_large_to_hold_is_flagged_wherever_it_is_listed(table):
    browser = table.client(table.player)
    for species, flagged in (("ewok", True), ("human", False)):
        page = table.character(species=species, gear="vibro-ax").get_absolute_url()
        for tab in ("", "gear/", "gear/shop/?q=vibro-ax"):
            assert ("too large to hold" in browser.get(page + tab).text) == flagged


def test_a_shipped_entry_of_every_kind_is_overridden_and_put_back(table, gm, rules):
    shipped = {kind_name(entry): entry for entry in shipped_library().entries.values()}
    del shipped["ruleset"]
    for entry in shipped.values():
        address = f"{rules}entry/{entry.slug}/"
        for summary in ("First", "Second"):
            save(gm, address, summary=summary)
        send(gm, gm.get(f"{rules}history/{Revision.objects.latest('pk').pk}/revert/"))
        assert campaign_library(table.campaign).entries[entry.slug] == replace(entry, summary="First")
        send(gm, gm.get(f"{address}reset/"))
        assert campaign_library(table.campaign).entries[entry.slug] == entry
