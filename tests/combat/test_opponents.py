"""The library of NPCs and prepared encounters, through their pages."""

import pytest

from characters.actions import roster
from characters.models import Campaign, Character
from combat.actions import combatants
from combat.models import Encounter
from tests.combat.fight import Fight

SCORES = {"str": 12, "dex": 11, "con": 11, "int": 10, "wis": 10, "cha": 10}
SPEEDER = {"name": "Speeder", "hit_points": 80, "reflex": 14, "fortitude": 22, "will": 5, "reduction": 5}
CANNON = {"attack-0-name": "Cannon", "attack-0-bonus": 6, "attack-0-damage": "3d10", "attack-0-ranged": "on"}


@pytest.fixture
def gm(table):
    return table.client(table.gm)


def enter(gm, table, way, fields):
    return gm.post(f"/campaigns/{table.campaign.pk}/opponents/{way}/", fields)


def test_quick_entry_from_classes_works_out_the_numbers(gm, table):
    fields = {"name": "Trooper", "classes": "nonheroic 4", "species": "human", "proficient": "on", **SCORES}
    fields |= {"feats": "Weapon Focus (rifles)", "items": "blaster rifle, stormtrooper armor"}
    assert enter(gm, table, "classes", fields).status_code == 302
    sheet = table.sheet(Character.objects.get(npc=True))
    rifle = next(iter(sheet.weapons.values()))
    assert (sheet.reflex.total, sheet.fortitude.total, sheet.hit_points.total, sheet.challenge) == (
        16,
        12,
        10,
        1,
    )
    assert (rifle.attack.total, str(rifle.damage)) == (4, "3d8")


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [
        ({"classes": "Wizard 3"}, "no class called “Wizard”"),
        ({"classes": "Soldier 999"}, "from 1 to 40 levels"),
        ({"classes": ","}, "from 1 to 40 levels"),
        ({"feats": "Basket Weaving"}, "no feat called “Basket Weaving”"),
        ({"items": "teapot"}, "no item called “teapot”"),
    ],
)
def test_a_name_that_the_library_lacks_is_pointed_out(gm, table, fields, complaint):
    reply = enter(gm, table, "classes", {"name": "Trooper", "classes": "Soldier 2/Scout", **SCORES, **fields})
    assert (reply.status_code, complaint in reply.text, Character.objects.count()) == (422, True, 0)


def test_bare_numbers_are_kept_and_can_be_edited(gm, table):
    assert enter(gm, table, "bare", SPEEDER | CANNON | {"attack-0-damage": "3d"}).status_code == 422
    enter(gm, table, "bare", SPEEDER | CANNON | {"machine": "on", "initiative": 3, "challenge": 4})
    npc = Character.objects.get()
    sheet = table.sheet(npc)
    assert [n.total for n in (sheet.hit_points, sheet.flat_footed, sheet.threshold)] == [80, 14, 22]
    assert (sheet.droid, sheet.initiative.modifier.total, sheet.challenge) == (True, 3, 4)
    assert str(sheet.defense[1].rolled) == "2d6 + 4"
    assert 'value="3d10"' in gm.get(f"/characters/{npc.pk}/figures/").text
    gm.post(f"/characters/{npc.pk}/figures/", SPEEDER | CANNON | {"hit_points": 90, "attack-0-bonus": 7})
    sheet = table.sheet(npc)
    assert (sheet.hit_points.total, [each.bonus for each in sheet.choices.fixed_attacks]) == (90, [7])


def test_both_ways_of_entry_work_in_the_elemental_ruleset(gm, table):
    Campaign.objects.update(ruleset="elemental")
    enter(gm, table, "bare", {"name": "Boar", "hit_points": 20, "bab": 2, "defense": 1, "offensive": 3})
    enter(gm, table, "classes", {"name": "Monk", "classes": "Aeromancer 5", "species": "human", **SCORES})
    boar, monk = (table.sheet(npc) for npc in Character.objects.all())
    assert str(boar.formula_talents["strike"].offensive.rolled.bound(boar.formula_values)) == "5d6 + 2"
    assert (str(boar.defense[1].rolled), monk.bdb.total) == ("2d6 + 1", 2)


def test_six_of_a_shipped_opponent_make_a_rated_encounter(gm, table):
    for name in "ABCD":
        table.character("scout 2", name=name)
    address = gm.post(f"/campaigns/{table.campaign.pk}/encounters/new/")["Location"]
    first = gm.get(f"{address}add/").context["opponents"][0]
    for count in (4, 2):
        gm.post(f"{address}add/", {"who": first.who, "count": count, "together": "on"})
    assert Character.objects.filter(npc=True).count() == 1
    page = gm.get(address)
    assert [row.name for row in page.context["rows"]] == [f"{first.name} {n}" for n in range(1, 7)]
    assert page.context["rating"] == (2, "fair", 1200, 300)
    assert f"{first.name} × 6 · CL 2 · 1,200 XP" in gm.get(f"/campaigns/{table.campaign.pk}/fight/").text


def test_an_encounter_has_a_limit(gm, table):
    fight = Fight(table)
    npc = fight.add("Trooper", 199)
    assert gm.post(f"/encounters/{fight.pk}/add/", {"who": f"npc:{npc.pk}", "count": 2}).status_code == 409
    assert Encounter.objects.get().combatants.count() == 199


def test_a_restored_opponent_is_back_in_the_encounters_that_were_prepared(table):
    later, sooner = Fight(table), Fight(table)
    npc = later.add("Trooper", 2)
    combatants.add_opponents(sooner.gm, sooner.pk, npc.pk)
    roster.delete_character(later.gm, npc.pk)
    assert later.order == []
    assert "Trooper ×" not in table.client(table.gm).get(later.page).text
    sooner.start(table.character())
    roster.restore_character(later.gm, npc.pk)
    assert (later.order, sooner.order) == (["Trooper 1", "Trooper 2"], ["Kira"])


def test_a_running_fight_can_be_printed(table):
    fight, gm = Fight(table).start(table.character()), table.client(table.gm)
    assert f'href="/encounters/{fight.pk}/print/"' in gm.get(fight.page).text
    assert "Kira" in gm.get(f"/encounters/{fight.pk}/print/").text
