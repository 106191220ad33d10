"""A stack of packs resolved into the one set of entries that a character or a table plays with."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TypeVar, cast

from characters.rules.entries import Entry, Feature, Ruleset, Weapon
from characters.rules.tables import ABILITIES, DEFENSES

E = TypeVar("E", bound=Entry)


def split(reference: str) -> tuple[str, str]:
    """ "weapon-focus:rifles" as its slug and its choice."""
    slug, _, choice = reference.partition(":")
    return slug, choice


def join(slug: str, choice: str) -> str:
    return f"{slug}:{choice}" if choice else slug


class Library:
    """Never changes once built, and is compared by identity, so it can key a cache."""

    def __init__(self, ruleset: Ruleset, entries: Iterable[Entry], personal: Iterable[Entry] = ()) -> None:
        """A later entry overrides an earlier one with its slug. `personal` is the character's own pack."""
        self.ruleset = ruleset
        self.entries = {entry.slug: entry for entry in entries}
        own = {entry.slug: entry for entry in personal if self.entries.get(entry.slug) != entry}
        self.personal = frozenset(own)
        self.entries.update(own)
        self._kinds: dict[type[Entry], tuple[Entry, ...]] = {}
        self._offered: dict[type[Entry], tuple[Entry, ...]] = {}

    def find(self, kind: type[E], slug: str) -> E | None:
        entry = self.entries.get(slug)
        return entry if isinstance(entry, kind) else None

    def all(self, kind: type[E]) -> tuple[E, ...]:
        """Every entry of the kind and its subkinds, by name, retired ones included."""
        if kind not in self._kinds:
            found = (entry for entry in self.entries.values() if isinstance(entry, kind))
            self._kinds[kind] = tuple(sorted(found, key=lambda entry: entry.name.casefold()))
        return cast(tuple[E, ...], self._kinds[kind])

    def offered(self, kind: type[E]) -> tuple[E, ...]:
        if kind not in self._offered:
            self._offered[kind] = tuple(entry for entry in self.all(kind) if entry.status != "retired")
        return cast(tuple[E, ...], self._offered[kind])

    @cached_property
    def common_features(self) -> tuple[Feature, ...]:
        return tuple(feature for feature in self.offered(Feature) if feature.everyone)

    @cached_property
    def common_weapons(self) -> tuple[Weapon, ...]:
        return tuple(weapon for weapon in self.offered(Weapon) if weapon.everyone)

    @cached_property
    def conditions(self) -> tuple[Feature, ...]:
        return tuple(feature for feature in self.offered(Feature) if feature.kind == "condition")

    def conditions_with(self, target: str) -> list[Feature]:
        return [each for each in self.conditions if any(effect.target == target for effect in each.effects)]

    def brought_by(self, entry: Entry) -> Iterator[tuple[Feature, str]]:
        """Each feature that it grants, with its choice, and those that they grant in turn."""
        references = list(dict.fromkeys(entry.grants))
        for slug, choice in map(split, references):
            if feature := self.find(Feature, slug):
                references += [each for each in dict.fromkeys(feature.grants) if each not in references]
                yield feature, choice

    def ability_name(self, ability: str) -> str:
        return self.ruleset.wis_label if ability == "wis" else ABILITIES[ability]

    def name(self, reference: str) -> str:
        """What to call a slug, an ability, a defense or a reference with a choice."""
        slug, choice = split(reference)
        if entry := self.entries.get(slug):
            name = entry.name
        else:
            name = self.ability_name(slug) if slug in ABILITIES else DEFENSES.get(slug, slug)
        if choice == "chosen":
            return f"{name} (same choice)"
        return f"{name} ({self.name(choice)})" if choice else name
