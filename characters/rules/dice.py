"""Rolling: where faces come from, how each kind of roll reads them, and the result with every die."""

import random
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any, NamedTuple, Self

from characters.rules.formula import POOL_SIDES, Formula
from characters.rules.refusal import Refusal

# Room for the largest formula with every die that points and bonuses can add.
MAX_ROLLED = 500
MAX_TYPED_LENGTH = 2000

Parts = tuple[tuple[str, int], ...]


class Kind(StrEnum):
    OFFENSIVE = "offensive"
    DEFENSIVE = "defensive"
    DAMAGE = "damage"
    D20 = "d20"
    SIXES = "sixes"
    FIVES = "fives"
    HIGHEST = "highest"


FORMULA_KINDS = (Kind.OFFENSIVE, Kind.DEFENSIVE, Kind.DAMAGE)
POOL_KINDS = (Kind.OFFENSIVE, Kind.DEFENSIVE)
_LOWEST_SCORING_FACE = {Kind.OFFENSIVE: 4, Kind.DEFENSIVE: 4, Kind.SIXES: 6, Kind.FIVES: 5}


def face_value(kind: Kind, face: int) -> int:
    """What one face adds to a roll: a point or none in a pool, otherwise its number."""
    lowest = _LOWEST_SCORING_FACE.get(kind)
    return face if lowest is None else int(face >= lowest)


def usual_kind(formula: Formula) -> Kind:
    """How to read a formula when nobody says: its base bonus tells, and anything else is summed."""
    variables = dict(formula.terms)
    return Kind.OFFENSIVE if "bab" in variables else Kind.DEFENSIVE if "bdb" in variables else Kind.DAMAGE


class Dice(ABC):
    """A source of faces. Use it in a `with` block, whose end refuses typed dice that were left over."""

    typed = False

    @abstractmethod
    def faces(self, sides: Sequence[int]) -> list[int]:
        """One face for each die size given."""

    def finish(self) -> None:
        return

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        if error_type is None:
            self.finish()


class RandomDice(Dice):
    """Rolls from the system's random source, or repeatably from a seed."""

    def __init__(self, seed: int | None = None) -> None:
        self._random = random.SystemRandom() if seed is None else random.Random(seed)

    def faces(self, sides: Sequence[int]) -> list[int]:
        return [self._random.randint(1, size) for size in sides]


class TypedDice(Dice):
    """Real dice that a player rolled, used in the order given."""

    typed = True

    def __init__(self, faces: Iterable[int]) -> None:
        self._faces = list(faces)
        self._used = 0

    def faces(self, sides: Sequence[int]) -> list[int]:
        start, self._used = self._used, self._used + len(sides)
        if self._used > len(self._faces):
            raise self._wrong_count()
        faces = self._faces[start : self._used]
        for place, (face, size) in enumerate(zip(faces, sides, strict=True), start + 1):
            if not 1 <= face <= size:
                raise Refusal(f"Die {place} is a d{size}, which cannot show {face}.")
        return faces

    def finish(self) -> None:
        if self._used != len(self._faces):
            raise self._wrong_count()

    def _wrong_count(self) -> Refusal:
        needed = "1 die" if self._used == 1 else f"{self._used} dice"
        return Refusal(f"This roll needs {needed}, but you typed {len(self._faces)}.")


def dice_from(typed: str | None = None) -> Dice:
    """The real dice in text such as "5, 3, 4" or "5 3 4"; the system's if nothing was typed."""
    if typed is None or not typed.strip():
        return RandomDice()
    if len(typed) > MAX_TYPED_LENGTH:
        raise Refusal(f"Typed dice can be at most {MAX_TYPED_LENGTH} characters long.")
    words = re.findall(r"[^\s,;+]+", typed)
    for word in words:
        if not re.fullmatch(r"[0-9]{1,9}", word):
            raise Refusal(f"Type the dice as numbers, such as 5, 3, 4: “{word[:20]}” is not a face.")
    return TypedDice(map(int, words))


class Die(NamedTuple):
    """One die as it fell. `value` is what it added to the total: 0 if it did not count."""

    sides: int
    face: int
    counted: bool
    value: int


@dataclass(frozen=True, slots=True)
class Roll:
    kind: Kind
    formula: str
    dice: tuple[Die, ...]
    parts: Parts = ()
    typed: bool = False

    @property
    def flat(self) -> int:
        return sum(amount for _, amount in self.parts)

    @property
    def total(self) -> int:
        return self.flat + sum(die.value for die in self.dice)

    @property
    def natural(self) -> int | None:
        """The face of the d20 that counted, in a d20 roll."""
        return next(die.face for die in self.dice if die.counted) if self.kind is Kind.D20 else None

    def plus(self, label: str, amount: int) -> "Roll":
        return replace(self, parts=(*self.parts, (label, amount)))

    def joined(self, other: "Roll") -> "Roll":
        """This roll with another added afterwards, such as a Force Point's dice."""
        return replace(
            self,
            formula=f"{self.formula} + {other.formula}",
            dice=self.dice + other.dice,
            parts=self.parts + other.parts,
            typed=self.typed or other.typed,
        )

    def as_json(self) -> dict[str, Any]:
        return {
            "total": self.total,
            "kind": self.kind.value,
            "formula": self.formula,
            "dice": [die._asdict() for die in self.dice],
            "flat": self.flat,
            "parts": [{"label": label, "amount": amount} for label, amount in self.parts],
            "natural": self.natural,
            "typed": self.typed,
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Roll":
        dice = tuple(Die(**die) for die in data["dice"])
        parts = tuple((part["label"], part["amount"]) for part in data["parts"])
        return cls(Kind(data["kind"]), data["formula"], dice, parts, data["typed"])


def _require_rollable(count: int) -> None:
    if count > MAX_ROLLED:
        raise Refusal(f"One roll can use at most {MAX_ROLLED} dice.")


def _read(kind: Kind, sides: int, face: int, multiplier: int = 1) -> Die:
    value = face_value(kind, face) * multiplier
    return Die(sides, face, bool(value), value)


def _dropped(die: Die) -> Die:
    return die._replace(counted=False, value=0)


def roll_formula(formula: Formula, kind: Kind, values: Mapping[str, int], dice: Dice) -> Roll:
    """Roll a formula: Offensive and Defensive dice score on 4, 5 or 6, and Damage dice are summed."""
    if kind in _LOWEST_SCORING_FACE:
        formula.require_pool()
    _require_rollable(formula.dice_count)
    parts = formula.parts(values)
    terms = [term for term in formula.dice for _ in range(term.number)]
    faces = dice.faces([term.sides for term in terms])
    fallen = tuple(_read(kind, t.sides, face, t.multiplier) for t, face in zip(terms, faces, strict=True))
    return Roll(kind, str(formula), fallen, parts, dice.typed)


def roll_d20(modifier: int | Iterable[tuple[str, int]], dice: Dice) -> Roll:
    """A d20 check. The modifier is one number, or its (label, amount) parts."""
    parts = (("", modifier),) if isinstance(modifier, int) else tuple(modifier)
    (face,) = dice.faces([20])
    text = f"d20{sum(amount for _, amount in parts):+d}"
    return Roll(Kind.D20, text, (_read(Kind.D20, 20, face),), parts, dice.typed)


def roll_sixes(count: int, dice: Dice, kind: Kind = Kind.SIXES) -> Roll:
    """A pool of d6 whose total is its number of 6s or, with `Kind.FIVES`, of 5s and 6s."""
    count = max(count, 0)
    _require_rollable(count)
    fallen = tuple(_read(kind, POOL_SIDES, face) for face in dice.faces([POOL_SIDES] * count))
    return Roll(kind, f"{count}d{POOL_SIDES}", fallen, (), dice.typed)


def roll_highest(count: int, sides: int, dice: Dice, keep: int = 1) -> Roll:
    """Sum only the best dice: one of a Force Point's, or three of the 4d6 for an ability score."""
    _require_rollable(count)
    fallen = [_read(Kind.HIGHEST, sides, face) for face in dice.faces([sides] * count)]
    for index in sorted(range(count), key=lambda index: -fallen[index].face)[keep:]:
        fallen[index] = _dropped(fallen[index])
    text = f"{count}d{sides}" if keep >= count else f"best {keep} of {count}d{sides}"
    return Roll(Kind.HIGHEST, text, tuple(fallen), (), dice.typed)


def with_advantage(roll: Callable[[], Roll], advantage: int) -> Roll:
    """Roll twice and keep the higher total (advantage above 0) or the lower (below 0); once at 0."""
    first = roll()
    if not advantage:
        return first
    second = roll()
    if (second.total - first.total) * advantage > 0:
        dice = (*map(_dropped, first.dice), *second.dice)
    else:
        dice = (*first.dice, *map(_dropped, second.dice))
    word = "advantage" if advantage > 0 else "disadvantage"
    return replace(first, formula=f"{first.formula} with {word}", dice=dice)
