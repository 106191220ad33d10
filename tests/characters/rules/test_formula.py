import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from characters.rules.formula import VARIABLES, DiceTerm, Formula, FormulaError, parse, variable_named
from characters.rules.refusal import Refusal

seeded = settings(derandomize=True, deadline=None, max_examples=200)
multipliers = st.integers(-9, 9).filter(bool)
formulas = st.builds(
    Formula,
    terms=st.dictionaries(st.sampled_from(VARIABLES), multipliers, max_size=4).map(
        lambda terms: tuple(terms.items())
    ),
    constant=st.integers(-999, 999),
    dice=st.lists(st.builds(DiceTerm, st.integers(1, 20), st.integers(1, 100), multipliers), max_size=3).map(
        tuple
    ),
    damage_type=st.sampled_from(["", "Electricity", "Blunt Force"]),
)


@pytest.mark.parametrize(
    ("text", "terms", "constant", "dice", "damage_type"),
    [
        ("Attack Bonus + Dex + 2d6", {"bab": 1, "dex": 1}, 0, [(2, 6, 1)], ""),
        ("Defense Bonus + Int + 6d6", {"bdb": 1, "int": 1}, 0, [(6, 6, 1)], ""),
        ("Strength x 2 + 1d6 [Bludgeoning]", {"str": 2}, 0, [(1, 6, 1)], "Bludgeoning"),
        ("INTELLIGENCE × 2 + 2D6 [electricity]", {"int": 2}, 0, [(2, 6, 1)], "Electricity"),
        ("Resolve * 2 + 6d6", {"wis": 2}, 0, [(6, 6, 1)], ""),
        ("Res + 3d6 + 2", {"wis": 1}, 2, [(3, 6, 1)], ""),
        ("Res x 6 + 3 x 6d6", {"wis": 6}, 0, [(6, 6, 3)], ""),
        ("2 + Int modifier", {"int": 1}, 2, [], ""),
        ("(2 + Int Modifier)", {"int": 1}, 2, [], ""),
        ("(3+Int)", {"int": 1}, 3, [], ""),
        ("2d6+1", {}, 1, [(2, 6, 1)], ""),
        ("+1d6", {}, 0, [(1, 6, 1)], ""),
        ("3d6 + 15 years", {}, 15, [(3, 6, 1)], ""),
        ("3d6 + 60 inches", {}, 60, [(3, 6, 1)], ""),
        ("3d4x100", {}, 0, [(3, 4, 100)], ""),
        ("d20 − 1d4 - 2", {}, -2, [(1, 20, 1), (1, 4, -1)], ""),
        ("bab+bdb+Dexx2-2xdexterity+Cha", {"bab": 1, "bdb": 1, "cha": 1}, 0, [], ""),
        ("(Str + Con + 1) x 2", {"str": 2, "con": 2}, 2, [], ""),
        ("Attack\u00a0Bonus\u00a0+ 2 d6\n", {"bab": 1}, 0, [(2, 6, 1)], ""),
        (r"//Str x 2 + 2d6 [[damage#damage types|[Burning]]]//\\", {"str": 2}, 0, [(2, 6, 1)], "Burning"),
        (r"//Str + 2d6// [[damage#damage types|[Ki]]] \\", {"str": 1}, 0, [(2, 6, 1)], "Ki"),
    ],
)
def test_every_spelling_is_read(text, terms, constant, dice, damage_type):
    formula = parse(text)
    assert dict(formula.terms) == terms
    assert (formula.constant, list(formula.dice), formula.damage_type) == (constant, dice, damage_type)


@pytest.mark.parametrize(
    ("text", "position", "words"),
    [
        ("", 0, "Expected a number"),
        ("Dex + ", 6, "Expected a number"),
        ("2d6 + Strenght", 6, "try Strength"),
        ("Dex 2d6", 4, "expected +, - or ×"),
        ("2d6 / 2", 4, "“/”"),
        ("(2 + Int", 8, "closing bracket"),
        ("Str x Dex", 4, "plain number"),
        ("1 + 2d0", 4, "1 to 1000 sides"),
        ("999999999d6", 0, "at most 200 dice"),
        ("150d6 + 51d6", 6, "at most 200 dice"),
        ("1000 x 1000 x 2", 12, "at most 1,000,000"),
        ("(" * 5000, 200, "200 characters"),
    ],
)
def test_a_bad_formula_points_at_the_place(text, position, words):
    with pytest.raises(FormulaError) as caught:
        parse(text)
    assert caught.value.position == position
    assert words in str(caught.value)


def test_clean_text_keeps_the_authors_names():
    assert str(parse("//resolve X2+ 6D6 -1[ki]//")) == "Resolve × 2 + 6d6 - 1 [Ki]"


@pytest.mark.parametrize(
    ("text", "extra", "expected"),
    [
        ("Strength + 2d6", 4, "Strength + 6d6"),
        ("3d8 + 2", 1, "4d8 + 2"),
        ("Str", 2, "Str + 2d6"),
        ("3d4 x 100", 1, "3d4 × 100 + 1d4"),
        ("Dex + 2d6", -5, "Dex"),
        ("2d6 + 2d6 - 1d6", -3, "1d6 - 1d6"),
    ],
)
def test_extra_dice(text, extra, expected):
    assert str(parse(text).with_extra_dice(extra)) == expected


def test_a_missing_value_is_refused_not_read_as_zero():
    with pytest.raises(Refusal, match="needs a value for Dex"):
        parse("BAB + Dex").flat({"bab": 1})


def test_resolve_is_wisdom():
    assert variable_named("RESOLVE") == "wis"
    assert parse("Res x 2").flat({"wis": 3}) == 6


@seeded
@given(formulas)
def test_clean_text_reads_back_in_any_case(formula):
    assert parse(str(formula)) == parse(str(formula).upper()) == formula


pieces = st.sampled_from([*"+-x*()[]|d0269 \\/\n\0ſİ²٣", "2d6", "Str", "Attack", " Bonus", "mod", "[Ki]"])


@seeded
@given(st.lists(pieces, max_size=10).map("".join) | st.text(max_size=20))
def test_any_text_is_read_or_refused_in_one_line(text):
    try:
        formula = parse(text)
    except FormulaError as error:
        assert 0 <= error.position <= len(text)
        assert len(str(error).splitlines()) == 1
    else:
        assert parse(str(formula)) == formula
