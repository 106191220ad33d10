import pytest

from characters.rules.effect_sentences import effect_sentence
from characters.rules.entries import Effect
from characters.rules.vocabulary import TARGETS
from tests.building import shipped_library


@pytest.mark.parametrize(
    ("fields", "sentence"),
    [
        ({"amount": 2, "type": "dodge"}, "+2 dodge bonus to Reflex."),
        (
            {"scale": "toggle", "per": 2, "type": "dodge"},
            "Add twice the amount chosen to Reflex, as a dodge bonus.",
        ),
        ({"scale": "level", "per": -1, "divisor": 2}, "Subtract half your character level from Reflex."),
        ({"scale": "level", "amount": 1}, "Add 1 + your character level to Reflex."),
        ({"scale": "dex", "least": 0}, "Add your Dex modifier (at least 0) to Reflex."),
        (
            {"scale": "bab", "per": -1, "amount": 2, "least": -5},
            "Subtract your BAB minus 2 (at most 5) from Reflex.",
        ),
    ],
)
def test_an_amount_reads_as_words(fields, sentence):
    assert effect_sentence(Effect(target="reflex", **fields), shipped_library()) == sentence


@pytest.mark.parametrize(
    ("slug", "sentence"),
    [
        ("weapon-focus", "+1 to attack rolls with the chosen weapons."),
        ("force-talisman", "+1 Force bonus to the chosen defense."),
        ("force-training", "Choose extra Force powers equal to 1 + your Wis modifier (at least 1)."),
        ("shake-it-off", "The Recover action takes 1 fewer swift action."),
        ("devastating-attack", "With the chosen weapons, lower the target’s threshold by 5 points."),
        ("damage-reduction-10", "You have damage reduction 10."),
        ("block", "In melee while you wield Lightsabers, roll Use the Force to cancel a hit."),
        ("spontaneous-check", "You can roll any skill, except for Use the Force."),
        (
            "deadeye",
            "With a ranged weapon while “Aiming” is on, roll 1 extra weapon damage die, except in an "
            "area attack or while “Rapid Shot” or “Burst Fire” is on.",
        ),
    ],
)
def test_shipped_effects_read_as_plain_english(slug, sentence):
    library = shipped_library()
    assert sentence in [effect_sentence(effect, library) for effect in library.entries[slug].effects]


@pytest.mark.parametrize("target", [name for name, target in TARGETS.items() if target.mode != "switch"])
def test_a_penalty_never_reads_as_a_bonus(target):
    for fields in ({}, {"scale": "level"}):
        effects = (Effect(target=target, amount=2 * sign, per=sign, **fields) for sign in (1, -1))
        bonus, penalty = (effect_sentence(effect, shipped_library()) for effect in effects)
        assert bonus != penalty
