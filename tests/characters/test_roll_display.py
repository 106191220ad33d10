from characters.rules.dice import Kind, TypedDice, roll_d20, roll_formula
from characters.rules.formula import parse
from characters.templatetags.rolls import roll


def test_a_pool_shows_each_die_which_counted_and_the_sum():
    formula, dice = parse("Attack Bonus + Dex + 5d6"), TypedDice([5, 3, 4, 2, 1])
    html = roll(roll_formula(formula, Kind.OFFENSIVE, {"bab": 4, "dex": 3}, dice).as_json())
    assert html.count('class="die d6') == 5
    assert html.count(" miss") == 3
    assert "Dice: 5, 3 not counted, 4, 2 not counted, 1 not counted" in html
    assert "Total </span>9<" in html
    assert "real dice" in html


def test_labels_stay_text():
    html = roll({"label": "<b>x", **roll_d20([("<i>luck", 2)], TypedDice([20])).as_json()})
    assert "&lt;b&gt;x" in html
    assert "&lt;i&gt;luck +2" in html
    assert "natural 20" in html
