"""Parts of an entry read back in words, as its author types."""

from typing import Any

from characters.rules.effect_sentences import effect_sentence
from characters.rules.entries import ClassLevel, CostScale, Effect, Improvement, Prerequisite, Tier
from characters.rules.formula import VARIABLES, parse
from characters.rules.library import Library
from characters.rules.sentences import prerequisite_phrase
from characters.rules.validation import POOL_FORMULAS, formula_fault
from characters.rules.vocabulary import IMPROVEMENTS

SAMPLE_VALUES = dict.fromkeys(VARIABLES, 3) | {"bab": 4, "bdb": 4}
PRICES_SHOWN = 12


def formula_preview(field: str, text: str) -> str:
    if not text:
        return ""
    if fault := formula_fault(field, text):
        return fault
    formula = parse(text)
    least = most = formula.flat(SAMPLE_VALUES)
    for number, sides, multiplier in formula.dice:
        faces = (0, 1) if field in POOL_FORMULAS else (1, sides)
        low, high = sorted(face * number * multiplier for face in faces)
        least, most = least + low, most + high
    spread = f"{least:,} to {most:,}, on average {(least + most) / 2:,.1f}".removesuffix(".0")
    sample = "With base bonuses of +4 and modifiers of +3: " if formula.terms else ""
    return f"{sample}{formula.bound(SAMPLE_VALUES)}{f' gives {spread}' if least < most else ''}."


def scale_preview(scale: CostScale) -> str:
    return f"Prices: {', '.join(str(scale.price(number)) for number in range(1, PRICES_SHOWN + 1))}…"


def row_sentence(row: Any, library: Library) -> str:
    match row:
        case Effect():
            return effect_sentence(row, library)
        case Prerequisite():
            return f"Needs {prerequisite_phrase(row, library)}."
        case Tier():
            healing = f"heals {row.healing_per_level} a level" * bool(row.healing_per_level)
            return f"DC {row.dc}: {', '.join(filter(None, (row.text, row.damage, healing))) or 'nothing yet'}"
        case Improvement():
            if row.kind in ("offensive", "defensive", "damage"):
                price = f"priced by {library.name(row.scale)}" if row.scale else "at the table’s rising price"
            else:
                price = f"for {row.squares} point{'s' * (row.squares > 1)}"
            limit = f", up to {row.most} time{'s' * (row.most > 1)}" * bool(row.most)
            return (
                f"{row.label or IMPROVEMENTS[row.kind]}{f' × {row.step}' * (row.step > 1)}, {price}{limit}."
            )
    assert isinstance(row, ClassLevel)
    return f"Level {row.level}"
