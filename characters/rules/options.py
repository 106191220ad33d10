"""What a picker offers for a slot or for the next level, and why the rest is closed."""

from collections.abc import Container, Iterable, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from characters.rules.advancement import advance, up_to, why_increase_closed
from characters.rules.choices import Build
from characters.rules.entries import CharacterClass, Entry, Feature, Language, Skill, TalentTree
from characters.rules.library import Library, split
from characters.rules.prerequisites import met
from characters.rules.slots import (
    EXTRA,
    SLOT_KINDS,
    already_has,
    choices_for,
    listed_feats,
    offers,
    open_trees,
    table_objections,
    why_class_closed,
    why_closed,
)
from characters.rules.standing import Standing


class Option(NamedTuple):
    entry: Entry
    # The choices that it is open with; ("",) if it asks for none. Empty if it is closed.
    choices: tuple[str, ...]
    reasons: tuple[str, ...] = ()
    # The choices that a GM's waiver would open.
    waivable: tuple[str, ...] = ()
    # Whether it is on this slot's list and not already taken. The others show only when searched for.
    listed: bool = True


class ClassOption(NamedTuple):
    character_class: CharacterClass
    # The class level that taking it would give.
    level: int
    reasons: tuple[str, ...]


def standing_at(build: Build, library: Library, level: int, dark_side: int = 0) -> Standing:
    return advance(up_to(build, level), library, dark_side).standing


def without(build: Build, pick_id: int | None) -> Build:
    return (
        build._replace(picks=tuple(pick for pick in build.picks if pick.id != pick_id)) if pick_id else build
    )


@lru_cache(maxsize=64)
def candidates(kind: str, library: Library) -> Mapping[str, Entry]:
    """Every entry of the kind that a slot takes, by slug and in the order of their names."""
    retired = {tree.slug for tree in library.all(TalentTree) if tree.status == "retired"}
    features = (
        f for f in library.offered(Feature) if f.is_picked and not (f.trees and retired.issuperset(f.trees))
    )
    found: Iterable[Entry]
    if kind == "ability":
        found = (
            Entry(slug=ability, name=library.ability_name(ability)) for ability in library.ruleset.abilities
        )
    elif kind in ("skill", "rank"):
        found = library.offered(Skill)
    elif kind == "language":
        found = library.offered(Language)
    elif kind == EXTRA:
        found = [*features, *library.offered(Skill), *library.offered(Language)]
    else:
        found = (feature for feature in features if feature.kind == SLOT_KINDS[kind].feature)
    return {entry.slug: entry for entry in found}


@lru_cache(maxsize=64)
def _talents_in(trees: frozenset[str], library: Library) -> frozenset[str]:
    return frozenset(talent.slug for talent in library.all(Feature) if not trees.isdisjoint(talent.trees))


def _option(kind: str, entry: Entry, standing: Standing, most: int | None = None) -> Option:
    """With `most`, it stops at that many open choices."""
    if kind == "ability":
        reasons = tuple(why_increase_closed(entry.slug, standing))
        return Option(entry, () if reasons else ("",), reasons)
    every = choices_for(entry, standing.library) if isinstance(entry, Feature) else [""]
    untaken = (choice for choice in every if kind == "rank" or not already_has(entry, choice, standing))
    objections = table_objections(entry, standing)
    if objections or kind == EXTRA:
        if not (free := tuple(untaken)):
            return _taken(entry)
        return Option(entry, (), tuple(objections), free, listed=False) if objections else Option(entry, free)
    character_class = standing.classes[standing.build.levels[-1].character_class]
    prerequisites = () if entry.slug in standing.build.waivers else entry.prerequisites
    opened, missed = [], {}
    for choice in untaken:
        # Counted first, because a feat can have hundreds of choices and wording a reason is slow.
        missed[choice] = sum([not met(each, choice, standing) for each in prerequisites])
        if not (missed[choice] or why_closed(kind, character_class, entry, choice, standing)):
            opened.append(choice)
            if len(opened) == most:
                break
    if opened or not missed:
        return Option(entry, tuple(opened)) if opened else _taken(entry)
    on_list = tuple(choice for choice in missed if offers(kind, character_class, entry, choice, standing))
    waivable = on_list or tuple(missed)
    reasons = tuple(why_closed(kind, character_class, entry, min(waivable, key=missed.__getitem__), standing))
    return Option(entry, (), reasons, () if entry.status == "proposed" else waivable, bool(on_list))


def _taken(entry: Entry) -> Option:
    return Option(entry, (), ("Already taken",), listed=False)


class SlotOptions:
    """Judged as the character stood at that level, and only when asked for: a library can hold thousands."""

    def __init__(self, build: Build, library: Library, level: int, kind: str, dark_side: int = 0) -> None:
        self.kind, self.standing = kind, standing_at(build, library, level, dark_side)
        self._candidates = candidates(kind, library)

    def find(self, slug: str, most: int | None = None) -> Option | None:
        entry = self._candidates.get(slug)
        return _option(self.kind, entry, self.standing, most) if entry else None

    def __iter__(self) -> Iterator[Option]:
        return (_option(self.kind, entry, self.standing) for entry in self._candidates.values())

    def within_reach(self) -> Container[str]:
        """The slugs outside which no option is `listed`, found without judging any."""
        standing, library = self.standing, self.standing.library
        if self.kind == EXTRA:
            return self._candidates
        character_class = standing.classes[standing.build.levels[-1].character_class]
        if self.kind == "talent":
            return _talents_in(open_trees(character_class.trees, library), library) | standing.build.waivers
        listed = listed_feats(self.kind, character_class, standing)
        if listed is None:
            return self._candidates
        return {split(reference)[0] for reference in listed} | standing.build.waivers


def class_options(build: Build, library: Library, level: int, dark_side: int = 0) -> list[ClassOption]:
    """The classes that this level could be in: those already held, the other open ones, then the closed."""
    standing = standing_at(build, library, level - 1, dark_side)
    options = [
        ClassOption(
            each,
            standing.class_levels[each.slug] + 1,
            tuple(why_class_closed(each, standing) or table_objections(each, standing)),
        )
        for each in library.all(CharacterClass)
        if each.status != "retired" or standing.class_levels[each.slug]
    ]
    return sorted(
        options, key=lambda o: (bool(o.reasons), -o.level, o.character_class.kind == "npc", len(o.reasons))
    )
