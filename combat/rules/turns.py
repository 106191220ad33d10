"""The order of turns, and the actions that one turn holds."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from characters.rules.refusal import Refusal
from characters.rules.sheet import Sheet

SURPRISE_ROUND = 0
# From the heaviest. Each can be traded for any after it.
ACTIONS = ("standard", "move", "swift")
FULL_ROUND = "full-round"


class Count(NamedTuple):
    """Higher goes first: the roll, then the modifier, then a roll-off."""

    initiative: int
    tiebreak: int = 0
    roll_off: int = 0


class Turn(NamedTuple):
    round: int
    key: str

    @property
    def moment(self) -> str:
        """Names it in a form, so that a press meant for it cannot act on a later one."""
        return f"{self.round}.{self.key}"


def ranked(counts: Mapping[str, Count]) -> list[str]:
    """A group shares one count, so its members stay together in the order given."""
    return sorted(counts, key=counts.__getitem__, reverse=True)


def joined(order: Sequence[str], counts: Mapping[str, Count], key: str) -> list[str]:
    """Seat a latecomer after the last whose count is as high. Nobody else moves."""
    others = [other for other in order if other != key]
    place = max((place for place, other in enumerate(others, 1) if counts[other] >= counts[key]), default=0)
    return [*others[:place], key, *others[place:]]


def moved(order: Sequence[str], key: str, beside: str, after: bool) -> list[str]:
    others = [other for other in order if other != key]
    place = others.index(beside) + after
    return [*others[:place], key, *others[place:]]


def lap(order: Sequence[str], last: Turn) -> Iterator[Turn]:
    """Everyone's next turn, once each. If `last` names nobody, its round is about to begin."""
    start = order.index(last.key) + 1 if last.key in order else 0
    for place in range(start, start + len(order)):
        yield Turn(last.round + place // len(order), order[place % len(order)])


def next_turn(order: Sequence[str], last: Turn, out: Collection[str], surprised: Collection[str]) -> Turn:
    """Pass over those who are `out` of the fight and, in the surprise round, the `surprised`."""
    if not order:
        raise Refusal("Nobody is in this encounter. Add someone first.")
    first = list(lap(order, last))
    for turn in (*first, *lap(order, first[-1])):
        if turn.key not in out and not (turn.round == SURPRISE_ROUND and turn.key in surprised):
            return turn
    return first[0]


def precedes(order: Sequence[str], first: Turn, second: Turn) -> bool:
    """False unless both name someone in the order."""
    if first.key not in order or second.key not in order:
        return False
    return (first.round, order.index(first.key)) < (second.round, order.index(second.key))


def passed(order: Sequence[str], last: Turn, now: Turn) -> list[Turn]:
    """The turns that go by unplayed between two."""
    return [turn for turn in lap(order, last) if precedes(order, turn, now)]


def paid_with(action: str, spent: Collection[str]) -> tuple[str, ...]:
    """Which of a turn's actions pay for this one: the lightest that will do. Empty if none is left."""
    if action == FULL_ROUND:
        return () if spent else ACTIONS
    heavy_enough = ACTIONS[: ACTIONS.index(action) + 1] if action in ACTIONS else ()
    return tuple(each for each in reversed(heavy_enough) if each not in spent)[:1]


def recovery(swifts: int, last_round: int, this_round: int) -> int:
    """The swift actions that still count towards Recover: it allows no round without one."""
    return swifts if this_round - last_round <= 1 else 0


def recovery_obstacle(sheet: Sheet) -> str:
    """Why the Recover action is closed; blank if it is open."""
    if not sheet.play.condition:
        return "it is at the top of the condition track"
    if sheet.is_unconscious:
        return "it is down"
    return "a persistent condition prevents it" * bool(sheet.play.persistent)
