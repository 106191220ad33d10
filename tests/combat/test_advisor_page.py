import re

import pytest

from characters.actions.improvements import buy_improvement
from characters.rules.choices import Purchase
from tests.combat.reading import words


@pytest.fixture
def kira(table):
    return table.character("scout 5", dex=16, str=14, has="bolt")


def page(table, user, character, **query):
    return table.client(user).get(f"/characters/{character.pk}/advisor/bolt/", query)


def first_plan(response):
    form = re.search(r'<form method="post".*?</form>', response.text, re.DOTALL)[0]
    return dict(re.findall(r'name="(\w+)" value="([^"]*)"', form))


def buy(table, user, character, plan):
    return table.client(user).post(f"/characters/{character.pk}/advisor/bolt/buy/", plan)


@pytest.mark.parametrize("aim", ["damage", "drop", "duel"])
def test_buying_a_plan_gives_the_figure_that_it_promised(table, kira, aim):
    before = page(table, table.player, kira, aim=aim, budget=20)
    promised, plan = re.search(r'class="big">([^<]+)', before.text)[1], first_plan(before)
    assert buy(table, table.player, kira, plan).status_code == 302
    assert table.sheet(kira).talent_points_left == 30 - int(plan["cost"])
    assert f": {promised}. Raise the points" in words(page(table, table.player, kira, aim=aim, budget=0))


def test_a_plan_is_bought_once(table, kira):
    plan = first_plan(page(table, table.player, kira, budget=3))
    for _ in range(2):
        buy(table, table.player, kira, plan)
    assert table.sheet(kira).talent_points_left == 30 - int(plan["cost"])


def test_a_stale_plan_buys_nothing(table, kira):
    plan = first_plan(page(table, table.player, kira, budget=10))
    buy_improvement(table.actor(table.player), kira.pk, "bolt", "offensive")
    assert buy(table, table.player, kira, plan).status_code == 409
    assert table.sheet(kira).choices.purchases == (Purchase("bolt", "offensive"),)


def test_only_someone_who_can_edit_and_afford_it_buys(table, kira):
    plan = first_plan(page(table, table.player, kira))
    assert "Buy for" not in words(page(table, table.mate, kira))
    assert "more than are left" in words(page(table, table.player, kira, budget=220))
    assert [buy(table, user, kira, plan).status_code for user in (table.mate, table.stranger)] == [403, 404]
    assert buy(table, table.player, kira, plan | {"purchases": "bolt"}).status_code == 409
    assert page(table, table.stranger, kira).status_code == 404


def test_npcs_are_opponents_for_the_gm_alone(table, kira):
    npc, mate = (
        table.character("soldier 3", name="Warden", npc=True),
        table.character(name="Bo", owner=table.mate),
    )
    assert "Warden (Soldier 3) has 41 hit points" in words(page(table, table.gm, kira, foe=f"c-{npc.pk}"))
    assert "Bo (Scout 1) has 24 hit points" in words(page(table, table.player, kira, foe=f"c-{mate.pk}"))
    refused = words(page(table, table.player, kira, foe=f"c-{npc.pk}"))
    assert "Choose an opponent from the list" in refused
    assert "Warden" not in refused


@pytest.mark.parametrize(
    "query", [{"budget": 301}, {"budget": "lots"}, {"aim": "drop", "attacks": 21}, {"aim": "x"}]
)
def test_a_question_past_the_limits_gets_no_plan(table, kira, query):
    response = page(table, table.player, kira, **query)
    assert response.context["form"].errors
    assert "Best plans" not in words(response)


def test_the_advisor_works_without_the_d20_half(table):
    character = table.character(
        "desimancer 6", ruleset="elemental", species="human", has="bolt", in_campaign=False
    )
    assert "Best plans" in words(page(table, table.player, character, aim="duel"))
