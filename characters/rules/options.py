"""What a picker offers for a slot or for the next level, and why the rest is closed."""

from functools import lru_cache
from typing import NamedTuple

from characters.rules.advancement import advance, up_to, why_increase_closed
from characters.rules.choices import Build
from characters.rules.entries import CharacterClass, Entry, Feature, Language, Skill
from characters.rules.library import Library
from characters.rules.slots import (
    EXTRA,
    SLOT_KINDS,
    already_has,
    choices_for,
    offers,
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


def _candidates(kind: str, library: Library) -> list[Entry]:
    if kind in ("skill", "rank"):
        return list(library.offered(Skill))
    if kind == "language":
        return list(library.offered(Language))
    features = (
        f for f in library.offered(Feature) if not f.everyone and f.kind not in ("situation", "condition")
    )
    if kind == EXTRA:
        return [*features, *library.offered(Skill), *library.offered(Language)]
    return [feature for feature in features if feature.kind == SLOT_KINDS[kind].feature]


def _option(kind: str, entry: Entry, standing: Standing) -> Option:
    every = choices_for(entry, standing.library) if isinstance(entry, Feature) else [""]
    free = tuple(choice for choice in every if kind == "rank" or not already_has(entry, choice, standing))
    if not free:
        return Option(entry, (), ("Already taken",), listed=False)
    if objections := table_objections(entry, standing):
        return Option(entry, (), tuple(objections), free, listed=False)
    if kind == EXTRA:
        return Option(entry, free)
    character_class = standing.classes[standing.build.levels[-1].character_class]
    on_list = tuple(choice for choice in free if offers(kind, character_class, entry, choice, standing))
    faults = {choice: why_closed(kind, character_class, entry, choice, standing) for choice in free}
    if opened := tuple(choice for choice in free if not faults[choice]):
        return Option(entry, opened)
    nearest = min((faults[choice] for choice in on_list or free), key=len)
    return Option(
        entry, (), tuple(nearest), () if entry.status == "proposed" else on_list or free, bool(on_list)
    )


@lru_cache(maxsize=64)
def slot_options(
    build: Build, library: Library, level: int, kind: str, dark_side: int = 0
) -> tuple[Option, ...]:
    """Judged as the character stood at that level. What it qualifies for comes first."""
    standing = standing_at(build, library, level, dark_side)
    if kind == "ability":
        return tuple(
            Option(Entry(slug=ability, name=library.ability_name(ability)), () if reasons else ("",), reasons)
            for ability in standing.abilities
            for reasons in [tuple(why_increase_closed(ability, standing))]
        )
    options = (_option(kind, entry, standing) for entry in _candidates(kind, library))
    return tuple(sorted(options, key=lambda option: (not option.choices, not option.listed)))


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
