import pytest

from characters.rules.entries import Effect
from characters.rules.sentences import effect_sentence
from tests.building import shipped_library


@pytest.mark.parametrize(
    ("fields", "sentence"),
    [
        ({"amount": 2, "type": "dodge"}, "+2 dodge bonus to Reflex."),
        (
            {"scale": "toggle", "per": 2, "type": "dodge"},
            "Dodge bonus to Reflex, equal to 2 × the amount chosen.",
        ),
        ({"scale": "level", "per": -1, "divisor": 2}, "Penalty to Reflex, equal to half character level."),
        ({"scale": "level", "amount": 1}, "1 + character level to Reflex."),
    ],
)
def test_an_effect_reads_as_a_sentence(fields, sentence):
    assert effect_sentence(Effect(target="reflex", **fields), shipped_library()) == sentence
