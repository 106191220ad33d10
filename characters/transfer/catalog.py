"""A library indexed by every way that people write its names."""

from collections.abc import Iterable, Iterator
from functools import cache, cached_property, lru_cache
from typing import TypeVar

from characters.rules.entries import (
    Armor,
    CharacterClass,
    Entry,
    Feature,
    Item,
    Language,
    Skill,
    Species,
    Weapon,
    WeaponGroup,
)
from characters.rules.library import Library
from characters.rules.slots import choices_for
from characters.transfer.brackets import take_brackets
from characters.transfer.spelling import Known, Names, words

E = TypeVar("E", bound=Entry)

# Which kinds of feature a list may hold, its own first: authors file a talent under Feats all the time.
LISTED_KINDS = {
    "feat": ("feat", "talent", "class feature", "power", "technique", "secret"),
    "talent": ("talent", "feat", "class feature"),
    "power": ("power", "technique", "secret"),
    "technique": ("technique", "secret"),
    "secret": ("secret", "technique"),
    "trait": ("trait",),
}


def _spellings(entries: Iterable[E], *shorthand: str) -> Iterator[tuple[str, E]]:
    """Names and slugs, then each name without its brackets or without one of the `shorthand` words."""
    listed = list(entries)
    yield from ((entry.name, entry) for entry in listed)
    yield from ((entry.slug, entry) for entry in listed)
    for word in shorthand:
        for entry in listed:
            short = take_brackets(entry.name)[0] if word == "()" else entry.name.replace(word, "")
            yield short, entry


class Catalog:
    def __init__(self, library: Library) -> None:
        self.library = library
        self.classes = Names(_spellings(library.all(CharacterClass)), slips_from=5)
        self.species = Names(_spellings(library.all(Species)), slips_from=6)
        self.languages = Names(_spellings(library.all(Language)), slips_from=6)
        self.known = Known.of(
            (entry.name for entry in library.all(CharacterClass)),
            (entry.name for entry in library.all(Species)),
        )
        self.features = cache(self._features)
        self.options = cache(self._options)

    @cached_property
    def skills(self) -> Names[Skill]:
        skills = self.library.all(Skill)
        fields = [(inside[0], skill) for skill in skills if (inside := take_brackets(skill.name)[1])]
        return Names([*_spellings(skills), *fields], slips_from=6)

    @cached_property
    def items(self) -> Names[Item]:
        return Names(_spellings(self.library.all(Item), "()", " Armor", " Helmet and"))

    @cached_property
    def items_by_words(self) -> dict[frozenset[str], Item]:
        """For names written as an index would: "Blaster Pistol, Heavy"."""
        return {frozenset(words(item.name)): item for item in self.library.all(Item)}

    @cached_property
    def arms(self) -> Names[Item]:
        """Weapons and armor alone, whose names are often dressed up: "purple lightsaber"."""
        return Names(_spellings([*self.library.all(Weapon), *self.library.all(Armor)]))

    def _features(self, kind: str) -> Names[Feature]:
        features = self.library.all(Feature)
        return Names(
            spelling
            for allowed in LISTED_KINDS[kind]
            for spelling in _spellings(feature for feature in features if feature.kind == allowed)
        )

    def _options(self, choice: str) -> Names[str]:
        """What a feature with this kind of choice can be taken with."""
        library = self.library
        slugs = choices_for(Feature(slug="", name="", choice=choice), library)
        named = [(library.name(slug), slug) for slug in slugs] + [(slug, slug) for slug in slugs]
        for name, slug in named[: len(slugs)]:
            named += [(field, slug) for field in take_brackets(name)[1]]
            if library.find(WeaponGroup, slug):
                # "Advanced Melee Weapons" goes by "advanced melee", "advanced" and "advanced weapons".
                first, *rest = name.split()
                named += [(" ".join([first, *rest[:-1]]), slug), (first, slug)]
                named += [(" ".join([first, *rest[-1:]]), slug)]
        # A weapon stands for its group: "Weapon Focus (blaster pistols)".
        named += [(weapon.name, weapon.group) for weapon in library.all(Weapon) if weapon.group in slugs]
        return Names(named, slips_from=6)


@lru_cache(maxsize=32)
def catalog_of(library: Library) -> Catalog:
    return Catalog(library)
