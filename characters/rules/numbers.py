"""A number that explains itself, and the one home of the stacking rules."""

from collections.abc import Iterable
from typing import NamedTuple

from characters.rules.vocabulary import STACKING_TYPES


class Part(NamedTuple):
    label: str
    value: int
    type: str = ""
    # From a condition or a toggle rather than from the build, so it applies on top of a set value.
    passing: bool = False
    # The slug of the entry or the ability that it comes from.
    source: str = ""

    @property
    def signed(self) -> str:
        return f"{self.value:+d}"


class Number(NamedTuple):
    """`total` is the sum of `parts`. `lost` did not stack, and `waiting` needs a toggle that is off."""

    total: int
    parts: tuple[Part, ...] = ()
    lost: tuple[Part, ...] = ()
    waiting: tuple[Part, ...] = ()

    @property
    def signed(self) -> str:
        return f"{self.total:+d}"

    @property
    def amounts(self) -> tuple[tuple[str, int], ...]:
        """The parts as a roll takes them."""
        return tuple((part.label, part.value) for part in self.parts if part.value)

    def plus(self, label: str, value: int, passing: bool = False) -> "Number":
        if not value:
            return self
        return self._replace(total=self.total + value, parts=(*self.parts, Part(label, value, "", passing)))


def tally(parts: Iterable[Part], waiting: Iterable[Part] = (), best_only: bool = False) -> Number:
    """Of one type only the largest bonus counts. Penalties, dodge, circumstance and untyped bonuses add."""
    counted: list[Part] = []
    lost: list[Part] = []
    places: dict[str, int] = {}
    for part in parts:
        if part.value <= 0 or (part.type in STACKING_TYPES and not best_only):
            counted.append(part)
            continue
        place = places.setdefault("" if best_only else part.type, len(counted))
        if place == len(counted):
            counted.append(part)
        elif part.value > counted[place].value:
            lost.append(counted[place])
            counted[place] = part
        else:
            lost.append(part)
    return Number(sum(part.value for part in counted), tuple(counted), tuple(lost), tuple(waiting))


def nonzero(*parts: Part) -> list[Part]:
    return [part for part in parts if part.value]
