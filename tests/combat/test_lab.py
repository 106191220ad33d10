import re
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import pytest
from django.core.cache import cache
from django.test import Client
from hypothesis import given, settings
from hypothesis import strategies as st

from characters.rules.formula import VARIABLES
from combat.forms.lab import READINGS
from combat.views import throttle
from combat.views.chart import Series, line_chart
from tests.characters.rules.test_formula import formulas
from tests.combat.reading import words

INLINE = {"HX-Request": "true"}


def test_the_lab_opens_with_a_chart_and_needs_no_account(client):
    response = client.get("/dice/")
    assert "Average 9.50, from 7 to 12" in words(response)
    assert response.text.count('<g class="series') == 2


def test_the_table_holds_the_charts_figures(client):
    assert "2 2.8% 100% 3 5.6% 97.2%" in words(client.get("/dice/", {"f1": "2d6"}))


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        (
            {"f1": "7 + 12d6", "defense": "6 + 10d6", "damage": "8 + 8d6", "hp": 60, "attacks": 5},
            "Success 85.7% per roll Damage 30.8 per attack Drop 99.7%",
        ),
        ({"f1": "d20 + 30", "defense": "10", "damage": "10"}, "Success 95% per roll Damage 10.0"),
        ({"f1": "1", "f2": "2d6", "k2": "sum", "attacker": 2, "defense": "7"}, "Success 58.3%"),
        ({"f1": "4d6", "k1": "sixes", "defense": "1"}, "Success 51.8%"),
        ({"f1": "Res x 2 + 1d6", "values": "resolve = 3"}, "from 7 to 12"),
        ({"f1": "3d4 x 400"}, "from 1,200 to 4,800"),
        ({"f1": "2d6 + Strenght", "f2": "1d4"}, "try Strength. 2d6 + Strenght"),
        ({"f1": "2d6 + Strenght", "f2": "1d4"}, "Average 2.50"),
        ({"f1": "Dex + 1d6"}, "needs a value for Dex"),
        ({"f1": "1d6", "values": "dex"}, "such as dex=3"),
        ({"f1": "150d6"}, "at most 100 dice"),
        ({"f1": "1" * 300}, "at most 200 characters"),
        ({"f1": "1d6", "hp": "99999"}, "Hit points: Ensure"),
        ({"f1": "1d6", "k1": "odd", "view": "odd"}, "valid choice"),
        ({"f1": "2d6", "defense": "2d8"}, "has a d8"),
        ({"f1": "2d8", "defense": "5", "damage": "1d6"}, "Damage follows a pool"),
        ({"f1": "2d6", "attacker": 3, "defense": "5"}, "Formula 3: Type it"),
        ({"f1": ""}, "Type a formula"),
    ],
)
def test_what_the_lab_says(client, query, expected):
    assert expected in words(client.get("/dice/", query, headers=INLINE))


def test_typed_markup_stays_text(client):
    assert "<b>x" not in client.get("/dice/", {"f1": "<b>x", "values": "<b>x", "k2": "<b>x"}).text


def test_the_address_keeps_only_what_was_filled_in(client):
    response = client.get("/dice/", {"f1": "2d6 + 1", "f2": "", "k1": "", "other": "x"}, headers=INLINE)
    assert parse_qsl(urlsplit(response["HX-Replace-Url"]).query) == [("f1", "2d6 + 1")]


@pytest.mark.parametrize("headers", [INLINE, {}])
def test_a_formula_rolls_with_or_without_script(client, headers):
    response = client.get("/dice/", {"f1": "1d6", "f2": "3d1 + 4", "roll": "2"}, headers=headers)
    assert re.search(r"Total 7\b", words(response))


def test_a_formula_that_cannot_be_read_is_not_rolled(client):
    assert client.get("/dice/", {"f1": "1d", "roll": "1"}, headers=INLINE).status_code == 400


@pytest.mark.parametrize(("seconds", "allowed"), [(0, 6), (0.07, 2)])
def test_one_address_is_limited_and_long_calculations_count_for_more(client, monkeypatch, seconds, allowed):
    cache.clear()
    spent = (tick * seconds for tick in range(99))
    monkeypatch.setattr(throttle, "time", SimpleNamespace(time=lambda: 15, thread_time=lambda: next(spent)))
    monkeypatch.setattr(throttle, "ALLOWANCE", 6)
    responses = [client.get("/dice/") for _ in range(allowed + 1)]
    assert [response.status_code for response in responses] == [200] * allowed + [429]
    assert responses[-1]["Retry-After"] == "45"
    assert client.get("/dice/", REMOTE_ADDR="127.0.0.2").status_code == 200


def test_a_charts_axes_end_on_round_numbers():
    chart = line_chart([Series("a", [(-3, 0.0), (17, 0.37)])], "x", "y", chances=True)
    assert [text for _, text in chart.y_ticks] == ["0%", "10%", "20%", "30%", "40%"]
    assert [text for _, text in chart.x_ticks] == ["0", "5", "10", "15"]
    assert chart.lines[0].path == "M58.0 222.0 384.0 27.8"


texts = formulas.map(str) | st.sampled_from(
    ["", "d20 + 4", "3d6", "0", "-7", "d1000", "d6 x 1000000", "d1 - 9d6"]
)


@settings(max_examples=40)
@given(
    st.fixed_dictionaries(
        dict.fromkeys(["f1", "f2", "defense", "damage"], texts)
        | {"k1": st.sampled_from(list(READINGS)), "hp": st.integers(1, 60), "attacks": st.integers(1, 4)}
    )
)
def test_any_formulas_are_drawn_or_explained(query):
    values = ",".join(f"{name}=2" for name in VARIABLES)
    text = words(Client().get("/dice/", query | {"values": values}, headers=INLINE))
    assert "Average" in text or "Formula" in text or "Type a formula" in text
