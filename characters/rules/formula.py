"""Formulas such as `Attack Bonus + Dex + 2d6`: reading them, and writing them back."""

import difflib
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from typing import NamedTuple

from lark import Lark, Token, Transformer, UnexpectedInput, UnexpectedToken, v_args

from characters.rules.refusal import Refusal

MAX_LENGTH = 200
MAX_DICE = 200
MAX_SIDES = 1000
MAX_NUMBER = 1_000_000
POOL_SIDES = 6

SPELLINGS = {
    "bab": ("Attack Bonus", "Base Attack Bonus", "Base Attack", "BAB"),
    "bdb": ("Defense Bonus", "Base Defense Bonus", "Base Defense", "Defence Bonus", "BDB"),
    "str": ("Str", "Strength"),
    "dex": ("Dex", "Dexterity"),
    "con": ("Con", "Constitution"),
    "int": ("Int", "Intelligence"),
    "wis": ("Wis", "Wisdom", "Res", "Resolve"),
    "cha": ("Cha", "Charisma"),
}
VARIABLES = tuple(SPELLINGS)
_NAMES = {name.lower(): (variable, name) for variable, names in SPELLINGS.items() for name in names}
_NAME_PATTERN = "|".join(name.replace(" ", r"\s+") for name in sorted(_NAMES, key=len, reverse=True))

# A name may run straight into the x of "Strx2", but into no other letter. (?a:) keeps case folding
# to ASCII, so that whatever matches is in the table of names.
_GRAMMAR = rf"""
    start: sum [UNIT] [TYPE]
    sum: [SIGN] product (SIGN product)*
    ?product: atom | product TIMES signed -> multiply
    ?signed: atom | SIGN atom -> sum
    ?atom: DICE -> dice | NUMBER -> number | NAME _MODIFIER? -> variable | "(" sum ")"

    DICE.2: /([0-9]+\s*)?d[0-9]+/i
    NUMBER: /[0-9]+/
    NAME: /(?a:{_NAME_PATTERN})(?![a-wyz])/i
    _MODIFIER: /mod(ifier)?(?![a-wyz])/i
    SIGN: /[-+−–]/
    TIMES: /[x×*]/i
    UNIT: /(years?|inch(es)?|feet|ft|cm|kg|squares?|rounds?|credits?)\b/i
    TYPE: /\[\[[^\[\]|]*\|\s*\[\s*\w[\w \/-]*\]\s*\]\]|\[\s*\w[\w \/-]*\]/

    // Wiki source wraps a formula in italics and ends its line with two backslashes.
    %ignore /\s+|\/\/|\\\\/
"""


class FormulaError(Refusal):
    """A formula that cannot be read. `position` is the offset of the fault in `text`."""

    def __init__(self, problem: str, text: str, position: int) -> None:
        self.problem, self.text, self.position = problem, text, position
        before = " ".join(text[:position].split())[-30:]
        place = f"character {position + 1}, after “{before}”" if before else "the start"
        super().__init__(f"{problem} (at {place}).")


class DiceTerm(NamedTuple):
    """`number` dice whose result is multiplied: 3d4 × 100 is (3, 4, 100) and - 1d6 is (1, 6, -1)."""

    number: int
    sides: int
    multiplier: int = 1


@dataclass(frozen=True, slots=True)
class Formula:
    terms: tuple[tuple[str, int], ...] = ()
    constant: int = 0
    dice: tuple[DiceTerm, ...] = ()
    damage_type: str = ""
    unit: str = ""
    # The author's name for each variable (Resolve, not Wis), which changes no result.
    names: tuple[tuple[str, str], ...] = field(default=(), compare=False)

    @property
    def dice_count(self) -> int:
        return sum(term.number for term in self.dice)

    def parts(self, values: Mapping[str, int]) -> tuple[tuple[str, int], ...]:
        """Everything but the dice, as (label, amount). The constant has no label."""
        if missing := [self._name(variable) for variable, _ in self.terms if variable not in values]:
            raise Refusal(f"{self} needs a value for {' and '.join(missing)}.")
        parts = [
            (_multiplied(self._name(variable), times), values[variable] * times)
            for variable, times in self.terms
        ]
        return (*parts, ("", self.constant)) if self.constant else tuple(parts)

    def flat(self, values: Mapping[str, int]) -> int:
        """The total of everything but the dice."""
        try:
            return sum([values[variable] * times for variable, times in self.terms], self.constant)
        except KeyError:
            return sum(amount for _, amount in self.parts(values))  # which refuses, naming what is missing

    def bound(self, values: Mapping[str, int]) -> "Formula":
        """The same formula with its variables folded into the constant."""
        return Formula((), self.flat(values), self.dice, self.damage_type, self.unit)

    def plus(self, amount: int) -> "Formula":
        return replace(self, constant=self.constant + amount) if amount else self

    def with_extra_dice(self, extra: int) -> "Formula":
        """More of the formula's own dice (d6 if it has none), or fewer, down to none."""
        if not extra:
            return self
        dice = list(self.dice)
        if extra > 0:
            plain = next((index for index, term in enumerate(dice) if term.multiplier == 1), None)
            if plain is None:
                dice.append(DiceTerm(extra, dice[0].sides if dice else POOL_SIDES))
            else:
                dice[plain] = dice[plain]._replace(number=dice[plain].number + extra)
        else:
            for index, term in enumerate(dice):
                if term.multiplier > 0:
                    lost = min(term.number, -extra)
                    dice[index] = term._replace(number=term.number - lost)
                    extra += lost
        return replace(self, dice=tuple(term for term in dice if term.number))

    def require_pool(self) -> None:
        """Refuse a formula that cannot be read as an Offensive or Defensive pool."""
        for term in self.dice:
            if term.sides != POOL_SIDES:
                raise Refusal(f"Offensive and Defensive formulas roll d6, but {self} has a d{term.sides}.")

    def _name(self, variable: str) -> str:
        return dict(self.names).get(variable, SPELLINGS[variable][0])

    def __str__(self) -> str:
        pieces = [(times, _multiplied(self._name(variable), times)) for variable, times in self.terms]
        pieces += [(times, _multiplied(f"{number}d{sides}", times)) for number, sides, times in self.dice]
        if self.constant or not pieces:
            pieces.append((self.constant, str(abs(self.constant))))
        text = " ".join(f"{'-' if sign < 0 else '+'} {piece}" for sign, piece in pieces)
        text = text[2:] if text[0] == "+" else f"-{text[2:]}"
        return " ".join(filter(None, (text, self.unit, self.damage_type and f"[{self.damage_type}]")))


def _multiplied(text: str, times: int) -> str:
    return text if abs(times) == 1 else f"{text} × {abs(times)}"


def variable_named(name: str) -> str:
    """The variable that any spelling stands for: "Resolve" gives "wis"."""
    try:
        return _NAMES[" ".join(name.lower().split())][0]
    except KeyError:
        raise Refusal(f"“{name[:30]}” is not one of {', '.join(VARIABLES)}.") from None


class _Fault(Exception):
    def __init__(self, problem: str, token: Token) -> None:
        self.problem, self.position = problem, token.start_pos or 0


def _scaled(formula: Formula, times: int) -> Formula:
    if not times:
        return Formula()
    return replace(
        formula,
        terms=tuple((variable, multiplier * times) for variable, multiplier in formula.terms),
        constant=formula.constant * times,
        dice=tuple(term._replace(multiplier=term.multiplier * times) for term in formula.dice),
    )


def _added(left: Formula, right: Formula) -> Formula:
    terms = dict(left.terms)
    for variable, multiplier in right.terms:
        terms[variable] = terms.get(variable, 0) + multiplier
    return Formula(
        terms=tuple(term for term in terms.items() if term[1]),
        constant=left.constant + right.constant,
        dice=left.dice + right.dice,
        names=right.names + left.names,
    )


def _within_limits(formula: Formula, token: Token) -> Formula:
    if formula.dice_count > MAX_DICE:
        raise _Fault(f"A formula can roll at most {MAX_DICE} dice", token)
    numbers = [formula.constant, *(times for _, times in formula.terms)]
    if any(abs(number) > MAX_NUMBER for number in (*numbers, *(term.multiplier for term in formula.dice))):
        raise _Fault(f"A number in a formula can be at most {MAX_NUMBER:,}", token)
    return formula


@v_args(inline=True)
class _Builder(Transformer[Token, Formula]):
    """Runs inside the parser, so brackets nest without recursion."""

    def start(self, formula: Formula, unit: Token | None, damage_type: Token | None) -> Formula:
        label = (damage_type or "").rpartition("[")[2].partition("]")[0]
        return replace(formula, unit=(unit or "").lower(), damage_type=" ".join(label.split()).title())

    def sum(self, first_sign: Token | None, first: Formula, *rest: Token | Formula) -> Formula:
        total = first if first_sign in (None, "+") else _scaled(first, -1)
        for sign, term in zip(rest[::2], rest[1::2], strict=True):
            assert isinstance(sign, Token) and isinstance(term, Formula)
            total = _within_limits(_added(total, term if sign == "+" else _scaled(term, -1)), sign)
        return total

    def multiply(self, left: Formula, times: Token, right: Formula) -> Formula:
        for formula, factor in ((left, right), (right, left)):
            if not factor.terms and not factor.dice:
                return _within_limits(_scaled(formula, factor.constant), times)
        raise _Fault("One side of a multiplication must be a plain number", times)

    def dice(self, token: Token) -> Formula:
        count, _, sides = token.lower().partition("d")
        term = DiceTerm(int(count.strip() or 1), int(sides))
        if not 1 <= term.sides <= MAX_SIDES:
            raise _Fault(f"A die has 1 to {MAX_SIDES} sides", token)
        return _within_limits(Formula(dice=(term,) if term.number else ()), token)

    def number(self, token: Token) -> Formula:
        return _within_limits(Formula(constant=int(token)), token)

    def variable(self, token: Token) -> Formula:
        variable, name = _NAMES[" ".join(token.lower().split())]
        return Formula(terms=((variable, 1),), names=((variable, name),))


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", transformer=_Builder())


def _explain(error: UnexpectedInput, text: str) -> FormulaError:
    operand = "a number, dice such as 2d6, an ability or a base bonus"
    expected = error.expected if isinstance(error, UnexpectedToken) else getattr(error, "allowed", set())
    if isinstance(error, UnexpectedToken) and error.token.type == "$END":
        problem = f"Expected {operand}" if "NUMBER" in expected else "A closing bracket is missing"
        return FormulaError(problem, text, len(text))
    position = error.pos_in_stream or 0
    word = re.match(r"[^\W\d_]{1,30}|\w{1,30}|.", text[position:], re.DOTALL)
    found = word[0] if word else ""
    if "NUMBER" not in expected:
        hint = "a damage type in brackets comes last" if found == "[" else "expected +, - or ×"
    elif close := difflib.get_close_matches(found.lower(), _NAMES, n=1):
        hint = f"try {_NAMES[close[0]][1]}"
    else:
        hint = f"expected {operand}"
    shown = found if found.isprintable() else ascii(found)[1:-1]
    return FormulaError(f"Cannot read “{shown}”: {hint}", text, position)


@lru_cache(maxsize=4096)
def parse(text: str) -> Formula:
    """Read a formula, or raise a FormulaError that points at the fault."""
    if len(text) > MAX_LENGTH:
        raise FormulaError(f"A formula can be at most {MAX_LENGTH} characters long", text, MAX_LENGTH)
    # Text pasted from a page brings non-breaking spaces. Swapping one for one keeps positions true.
    spaced = re.sub(r"\s", " ", text)
    try:
        formula = _parser().parse(spaced)
    except UnexpectedInput as error:
        raise _explain(error, spaced) from None
    except _Fault as fault:
        raise FormulaError(fault.problem, spaced, fault.position) from None
    assert isinstance(formula, Formula)
    return formula


def read_values(assignments: Iterable[str]) -> dict[str, int]:
    """Values for variables, from text such as "bab=4" or "Dex = +3, Resolve = -1"."""
    values = {}
    for assignment in filter(str.strip, ",".join(assignments).split(",")):
        name, _, number = assignment.partition("=")
        if not re.fullmatch(r"\s*[-+]?[0-9]{1,4}\s*", number):
            raise Refusal(f"“{assignment.strip()[:30]}” should be a name and a whole number, such as dex=3.")
        values[variable_named(name)] = int(number.strip())
    return values
