"""The ledger of a character's effects: which of them hold, and what they are worth.

Effects are tested and valued when a number asks for them, so the order they were added in changes no total.
"""

from collections.abc import Callable, Iterable, Iterator, Set
from functools import lru_cache
from typing import NamedTuple

from characters.rules.entries import Effect, Entry, Feature, ForcePower, FormulaTalent, HitLocation
from characters.rules.numbers import Number, Part, tally
from characters.rules.tables import MOST_SCORE_TESTED
from characters.rules.vocabulary import TARGETS

NO_FACTS: frozenset[str] = frozenset()


def about(subject: str) -> frozenset[str]:
    """The facts of a question about one ability, defense, skill or entry."""
    return frozenset({f"is:{subject}"})


@lru_cache(maxsize=512)
def score_facts(ability: str, score: int) -> frozenset[str]:
    return frozenset(f"score:{ability}:{least}" for least in range(1, min(score, MOST_SCORE_TESTED) + 1))


class Source(NamedTuple):
    """Where effects come from, and what their amounts scale with."""

    label: str
    slug: str = ""
    choice: str = ""
    times: int = 1
    class_level: int = 0
    toggle: int = 1
    passing: bool = False
    quantity: int = 1


class Line(NamedTuple):
    effect: Effect
    source: Source
    needs: frozenset[str]
    # The toggles among its conditions, kept apart to tell "does not apply" from "is waiting".
    toggles: frozenset[str]
    unless: frozenset[str]


@lru_cache(maxsize=8192)
def _conditions(facts: tuple[str, ...], choice: str) -> tuple[frozenset[str], frozenset[str]]:
    named = {f"is:{choice}" if fact == "chosen" else fact for fact in facts}
    toggles = frozenset(fact for fact in named if fact.startswith("on:"))
    return frozenset(named - toggles), toggles


def waits_on_toggle(entry: Entry) -> bool:
    if isinstance(entry, FormulaTalent) and entry.duration:
        return True
    return isinstance(entry, Feature) and bool(entry.toggle)


def is_put_on(entry: Entry | None) -> bool:
    """A condition or a hit location, which falls on a character who does not hold it."""
    return isinstance(entry, HitLocation) or (isinstance(entry, Feature) and entry.kind == "condition")


class Ledger:
    def __init__(self) -> None:
        self.facts: set[str] = set()
        self.scales: dict[str, int] = {}
        self.scales_used: set[str] = set()
        # (target, subject) to the reason and the value that a number was set to by hand.
        self.fixed: dict[tuple[str, str], tuple[str, int]] = {}
        self._lines: dict[str, list[Line]] = {}

    def add(self, effect: Effect, source: Source, *conditions: str) -> None:
        self.scales_used.add(effect.scale)
        when = effect.when + conditions
        if effect.subject:
            when += (f"is:{effect.subject}",)
        needs, toggles = _conditions(when, source.choice)
        unless = NO_FACTS.union(*_conditions(effect.unless, source.choice)) if effect.unless else NO_FACTS
        self._lines.setdefault(effect.target, []).append(Line(effect, source, needs, toggles, unless))

    def add_entry(self, entry: Entry, source: Source, skip: Set[str] = NO_FACTS) -> None:
        conditions = (f"on:{entry.slug}",) if waits_on_toggle(entry) else ()
        for effect in entry.effects:
            if isinstance(entry, ForcePower) and TARGETS[effect.target].about == "power":
                self.add(effect, source, f"is:{entry.slug}")
            elif effect.target not in skip:
                self.add(effect, source, *conditions)

    def add_all(self, other: "Ledger") -> None:
        self.scales_used |= other.scales_used
        for target, lines in other._lines.items():
            self._lines.setdefault(target, []).extend(lines)

    def relevel(self, class_level: Callable[[str], int]) -> None:
        """Give each source the class level that its slug has now."""
        for lines in self._lines.values():
            for place, line in enumerate(lines):
                if line.effect.scale == "class_level":
                    source = line.source._replace(class_level=class_level(line.source.slug))
                    lines[place] = line._replace(source=source)

    def lines(self, target: str) -> list[Line]:
        """Whether or not they hold."""
        return self._lines.get(target, [])

    def _relevant(self, target: str, context: Set[str]) -> Iterator[Line]:
        facts = self.facts
        for line in self._lines.get(target, ()):
            if (
                line.needs - context <= facts
                and line.unless.isdisjoint(context)
                and line.unless.isdisjoint(facts)
            ):
                yield line

    def holding(self, target: str, context: Set[str] = NO_FACTS) -> list[Line]:
        if target not in self._lines:
            return []
        return [line for line in self._relevant(target, context) if line.toggles <= self.facts]

    def holds(self, target: str, context: Set[str] = NO_FACTS) -> bool:
        return bool(self.holding(target, context))

    def awaited(self, targets: Iterable[str], context: Set[str]) -> frozenset[str]:
        """The toggles that would start or stop an effect on these targets."""
        lines = (line for target in targets for line in self._relevant(target, context))
        named = (fact for line in lines for fact in (line.toggles | line.unless) - self.facts)
        return frozenset(fact.removeprefix("on:") for fact in named if fact.startswith("on:"))

    def value(self, effect: Effect, source: Source) -> int:
        value = effect.amount
        if effect.scale:
            own = {"class_level": source.class_level, "toggle": source.toggle, "quantity": source.quantity}
            value += effect.per * own.get(effect.scale, self.scales.get(effect.scale, 0)) // effect.divisor
        if effect.least is not None:
            value = max(value, effect.least)
        if effect.most is not None:
            value = min(value, effect.most)
        return value * source.times

    def number(
        self,
        target: str,
        base: Iterable[Part] = (),
        context: Set[str] = NO_FACTS,
        *,
        also: str = "",
        subject: str = "",
    ) -> Number:
        """The base parts plus the effects on `target` and on `also`, stacked."""
        parts = list(base)
        waiting: list[Part] = []
        for name in (target, also):
            if name not in self._lines:
                continue
            for effect, source, _, toggles, _ in self._relevant(name, context):
                if value := self.value(effect, source):
                    part = Part(
                        source.label, value, effect.type, source.passing or bool(toggles), source.slug
                    )
                    (parts if toggles <= self.facts else waiting).append(part)
        best_only = TARGETS[target].mode == "best"
        number = tally(parts, waiting, best_only)
        if fixed := self.fixed.get((target, subject)):
            if best_only:
                return tally([*parts, Part(*fixed)], waiting, best_only)
            lasting = tally(part for part in parts if not part.passing)
            return number.plus(f"{fixed[0]} (set to {fixed[1]})", fixed[1] - lasting.total)
        return number

    def advantage(self, target: str, context: Set[str] = NO_FACTS) -> int:
        """1, 0 or -1."""
        values = [self.value(line.effect, line.source) for line in self.holding(target, context)]
        hindered = any(value < 0 for value in values) and not self.holds("no_disadvantage", context)
        return any(value > 0 for value in values) - hindered

    def total(self, target: str, context: Set[str] = NO_FACTS) -> int:
        if target not in self._lines and not self.fixed:
            return 0
        return self.number(target, (), context).total
