import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from characters.models import PlayState
from characters.rules.choices import Adjustment, FixedAttack
from combat.models.encounter import Combatant, Encounter
from combat.rules import profiles
from combat.views.odds import glance
from tests.building import hero_sheet
from tests.combat.reading import words


@pytest.fixture
def kira(table):
    return table.character("soldier 6", str=14, has="power-attack bolt", gear="mace")


def mace(table, character):
    return f"/characters/{character.pk}/odds/{next(iter(table.sheet(character).weapons))}/"


def droid(table, name="Droid"):
    numbers = (Adjustment("reflex", 19, fixed=True), Adjustment("hit_points", 10, fixed=True))
    attacks = (FixedAttack("Zapper", 6, "10"),)
    return table.character("", name=name, npc=True, adjustments=numbers, fixed_attacks=attacks)


def enlist(encounter, npc, **fields):
    state = PlayState.objects.create(character=npc, own=False)
    return Combatant.objects.create(encounter=encounter, character=npc, state=state, name=npc.name, **fields)


def test_a_glance_gives_the_four_figures():
    turret = hero_sheet("", npc=True, fixed_attacks=(FixedAttack("Gun", 1, "16", id=1),))
    matchup = profiles.matchup(turret, "f1", hero_sheet("soldier"))
    assert glance(matchup) == "50% to hit · 8.8 damage · 50% threshold · 5% drop"


def test_odds_against_a_typed_defense_advise_on_power_attack(table, kira):
    typed = {"target": "typed", "reflex": 14, "threshold": 13, "hp": 26}
    text = words(table.client(table.player).get(mace(table, kira), typed))
    assert "d20+8 against Reflex 14 Hit 75% 5% critical Damage 7.6" in text
    assert "Threshold 13.1% to reach 13 Drop 0.6% from 26 hp" in text
    assert "Power Attack is best at 3: 8.1 damage per attack with it, 7.6 without" in text


def test_a_situation_reaches_the_odds(table, kira):
    typed = {"target": "typed", "reflex": 14, "on": ["flanking", "rage", "nonsense"]}
    text = words(table.client(table.player).get(mace(table, kira), typed))
    assert "d20+10 against" in text
    assert "Drop" not in text


def test_a_talents_odds_list_its_locations(table, kira):
    mate = table.character("soldier 6", name="Bo", owner=table.mate)
    text = words(
        table.client(table.player).get(f"/characters/{kira.pk}/odds/bolt/", {"target": f"c-{mate.pk}"})
    )
    assert "2d6 + 6 against 2d6 + 6 Hit 68.8%" in text
    assert "Torso 1 31.2% Legs 2 6.2% Arms 3 0% Head 5 0%" in text


@pytest.mark.parametrize(
    ("typed", "message"), [("Dex + 2d6", "needs a value"), ("2d8", "d8"), ("150d6", "100 dice")]
)
def test_a_bad_typed_defense_is_explained(table, kira, typed, message):
    query = {"target": "typed", "defensive": typed}
    assert message in words(table.client(table.player).get(f"/characters/{kira.pk}/odds/bolt/", query))


def test_a_player_gets_odds_only_against_numbers_that_are_shown(table, kira):
    encounter = Encounter.objects.create(campaign=table.campaign, name="Dock", status="running")
    Combatant.objects.create(
        encounter=encounter, character=kira, state=PlayState.objects.get(character=kira), name="Kira"
    )
    library = droid(table, "Shelved")
    veiled, hidden = (
        enlist(encounter, droid(table, "Veiled")),
        enlist(encounter, droid(table, "Lurker"), hidden=True, numbers_shown=True),
    )
    shown = enlist(encounter, droid(table, "Shown"), numbers_shown=True)

    def asked(user, key):
        return words(table.client(user).get(mace(table, kira), {"target": key}))

    assert "Reflex 19" in asked(table.player, shown.key)
    for key in (veiled.key, hidden.key, f"c-{library.pk}", f"c-{veiled.character_id}"):
        assert asked(table.player, key) == asked(table.player, "nobody")
    for key in (veiled.key, hidden.key, f"c-{library.pk}"):
        assert "Reflex 19" in asked(table.gm, key)
    dialog = mace(table, kira).replace("/odds/", "/attack/")
    reweighed = table.client(table.player).get(dialog, {"modifier": 2}, headers={"HX-Target": "reweigh"})
    assert re.findall(r"odds-for-(\w+)[^>]*>(\d+)%", reweighed.text) == [(shown.key, "60")]
    assert not {"Shelved", "Veiled", "Lurker"} & set(asked(table.player, "").split())


def test_odds_are_for_those_who_may_read_the_sheet(table, kira):
    npc = droid(table)
    for user, address, status in [
        (table.mate, mace(table, kira), 200),
        (table.stranger, mace(table, kira), 404),
        (table.player, mace(table, npc), 404),
        (table.player, f"/characters/{npc.pk}/chances/skill.pilot/", 404),
        (table.player, f"/characters/{kira.pk}/odds/nothing/", 404),
        (table.player, f"/characters/{kira.pk}/chances/skill.nothing/", 404),
    ]:
        assert table.client(user).get(address).status_code == status, address


@pytest.mark.parametrize(
    ("options", "key", "expected"),
    [
        ({"has": "pilot", "dex": 18}, "skill.pilot", "DC 10 100% DC 15 80% DC 20 55%"),
        ({"str": 14}, "check.str", "DC 20 15% DC 25 0%"),
        ({"species": "duros", "dex": 8}, "skill.pilot", "DC 10 60% 84% with a reroll"),
    ],
)
def test_a_checks_chances(table, options, key, expected):
    character = table.character("scout 2", **options)
    assert expected in words(table.client(table.player).get(f"/characters/{character.pk}/chances/{key}/"))


def test_a_pool_checks_chances(table):
    character = table.character("aeromancer", ruleset="elemental", in_campaign=False)
    address = f"/characters/{character.pk}/chances/skill.perception/"
    assert "DC 1 51.8% DC 2 13.2%" in words(table.client(table.player).get(address))


def test_the_forecast_groups_copies_and_is_the_gms_alone(table):
    table.character("soldier 6", ruleset="saga", str=14, gear="mace")
    encounter = Encounter.objects.create(campaign=table.campaign, name="Dock")
    address, gm, npc = f"/encounters/{encounter.pk}/forecast/", table.client(table.gm), droid(table)
    assert "Add opponents" in words(gm.get(address))
    for _ in range(3):
        enlist(encounter, npc)
    text = words(gm.get(address))
    assert "Attacker 3 × Droid Kira 50% Mace, 5.2" in text
    assert "3 × Droid 50% Zapper, 5.5" in text
    assert "What this leaves out" in text
    assert [table.client(user).get(address).status_code for user in (table.player, table.stranger)] == [
        404,
        404,
    ]

    def queries():
        gm.get(address)
        with CaptureQueriesContext(connection) as captured:
            gm.get(address)
        return len(captured)

    few = queries()
    for name in "ABC":
        enlist(encounter, droid(table, name))
        table.character("scout", name=name)
    assert queries() == few
