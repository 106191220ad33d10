"""Walks a character's levels in order: what each gives, which choices it opens, and which picks hold.

A pick that does not hold is kept and flagged. It has no effect until it is mended or waived.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, TypeVar

from characters.rules.choices import Build, Level, Pick
from characters.rules.effects import about
from characters.rules.entries import CharacterClass, ClassLevel, Entry, Feature, Language, Skill
from characters.rules.library import Library, join, split
from characters.rules.slots import (
    EXTRA,
    SLOT_KINDS,
    table_objections,
    unqualified,
    why_class_closed,
    why_closed,
)
from characters.rules.standing import Standing
from characters.rules.tables import modifier
from characters.rules.vocabulary import TARGETS

T = TypeVar("T")
UNKNOWN = "Not in the library"
_SLOT_ORDER = {kind: place for place, kind in enumerate(SLOT_KINDS)}
# The target of the effects that open more of each kind of choice.
_EARNED = {kind: target for kind in SLOT_KINDS if (target := f"{kind}_picks") in TARGETS}


class Picked(NamedTuple):
    pick: Pick
    name: str
    faults: tuple[str, ...] = ()
    working: bool = True


class Slot(NamedTuple):
    """All of one level's choices of one kind. `room` is how many it takes."""

    level: int
    kind: str
    room: int
    picks: tuple[Picked, ...] = ()

    @property
    def open(self) -> int:
        return max(self.room - len(self.picks), 0)

    @property
    def label(self) -> str:
        return SLOT_KINDS[self.kind].many if self.room > 1 else SLOT_KINDS[self.kind].one


class LevelLine(NamedTuple):
    number: int
    level: Level
    character_class: CharacterClass
    row: ClassLevel
    slots: tuple[Slot, ...]
    granted: tuple[str, ...]
    faults: tuple[str, ...]


@dataclass(frozen=True)
class Advancement:
    standing: Standing
    levels: tuple[LevelLine, ...]
    extras: tuple[Picked, ...]
    species_faults: tuple[str, ...]

    @property
    def slots(self) -> list[Slot]:
        return [slot for line in self.levels for slot in line.slots]

    @property
    def open_slots(self) -> list[Slot]:
        return [slot for slot in self.slots if slot.open]

    @property
    def picked(self) -> list[Picked]:
        return [*self.extras, *(picked for slot in self.slots for picked in slot.picks)]

    @property
    def problems(self) -> list[str]:
        named = [(self.standing.library.name(self.standing.build.species), self.species_faults)]
        named += [(f"Level {line.number}, {line.character_class.name}", line.faults) for line in self.levels]
        named += [(picked.name, picked.faults) for picked in self.picked]
        return [f"{name}: {'; '.join(faults)}" for name, faults in named if faults]

    @property
    def unknown(self) -> list[str]:
        """The names that the library lacks."""
        names = [self.standing.build.species] if UNKNOWN in self.species_faults else []
        names += [line.character_class.name for line in self.levels if UNKNOWN in line.faults]
        return list(
            dict.fromkeys(names + [picked.name for picked in self.picked if UNKNOWN in picked.faults])
        )


def up_to(build: Build, level: int) -> Build:
    """The build as it stood after that many levels."""
    if level >= len(build.levels):
        return build
    picks = tuple(pick for pick in build.picks if pick.level <= level)
    return build._replace(levels=build.levels[:level], picks=picks)


def taken(build: Build) -> Build:
    """Without the levels that are only planned."""
    planned = (place for place, level in enumerate(build.levels) if level.planned)
    return up_to(build, next(planned, len(build.levels)))


class _Grant(NamedTuple):
    feature: Feature
    choice: str
    origin: str
    # A starting feat is lost if its prerequisites are unmet at level 1. Other grants keep waiting.
    starting: bool


def _by_level(build: Build) -> dict[int, list[Pick]]:
    picks = defaultdict(list)
    for pick in sorted(build.picks, key=lambda pick: _SLOT_ORDER.get(pick.slot, -1)):
        picks[min(pick.level, len(build.levels))].append(pick)
    return picks


def _fork(whole: T) -> T:
    """A copy with lists, sets and dicts of its own. What they hold, other than lists, never changes."""
    fork = copy(whole)
    for name, value in vars(whole).items():
        if isinstance(value, list | set | dict):
            vars(fork)[name] = own = value.copy()
            if isinstance(own, dict):
                dict.update(own, {key: each.copy() for key, each in own.items() if type(each) is list})
    return fork


class _Walk:
    def __init__(self, build: Build, library: Library, dark_side: int) -> None:
        self.build, self.library = build, library
        self.standing = Standing(build, library, dark_side)
        self.waiting: list[_Grant] = []
        self.granted: list[str] = []
        self.extras: list[Picked] = []
        # Room that earlier levels opened, for the kinds whose total follows scores and effects.
        self.opened: Counter[str] = Counter()
        # A stat block lists granted feats too; each such pick stands for the grant, not for a second copy.
        self.listed = Counter(
            (p.entry, p.choice) for p in build.picks if p.slot == EXTRA and build.listed_levels
        )
        self.picks = _by_level(build)
        self.lines: list[LevelLine] = []

    def run(self) -> "_Walk":
        species = self.standing.species
        if species:
            self.grant(species.grants, species.name)
        for feature in self.library.common_features:
            self.waiting.append(_Grant(feature, "", "Everyone", False))
        self.settle_grants()
        for pick in self.picks[0]:
            self.take_extra(pick)
        self.granted.clear()
        self.lines += map(self.take_level, self.build.levels)
        return self

    def extended(self, build: Build) -> "_Walk":
        """A copy that has gone on to the last level of a build, which is this one's with a level more."""
        walk = _fork(self)
        walk.standing = _fork(self.standing)
        walk.standing.ledger = _fork(self.standing.ledger)
        walk.build = walk.standing.build = build
        walk.picks = _by_level(build)
        walk.lines.append(walk.take_level(build.levels[-1]))
        return walk

    def advancement(self) -> Advancement:
        species = self.standing.species
        faults = table_objections(species, self.standing) if species else [UNKNOWN] * bool(self.build.species)
        return Advancement(self.standing, tuple(self.lines), tuple(self.extras), tuple(faults))

    def grant(self, references: Iterable[str], origin: str, starting: bool = False) -> None:
        for slug, choice in map(split, references):
            if feature := self.library.find(Feature, slug):
                self.waiting.append(_Grant(feature, choice, origin, starting))

    def settle_grants(self) -> None:
        place = 0
        while place < len(self.waiting):
            feature, choice, origin, _ = self.waiting[place]
            if feature.slug not in self.build.waivers and unqualified(feature, choice, self.standing):
                place += 1
                continue
            del self.waiting[place]
            place = 0
            if self.listed[feature.slug, choice]:
                self.listed[feature.slug, choice] -= 1
            elif not self.standing.is_full(feature, choice):
                if not feature.everyone and feature.kind != "situation":
                    self.granted.append(self.library.name(join(feature.slug, choice)))
                self.gain(feature, choice, origin)

    def gain(self, entry: Entry, choice: str, origin: str) -> None:
        standing = self.standing
        if isinstance(entry, Feature):
            # Granting only with the first copy ends any loop of features that grant each other.
            if not standing.times(entry.slug, choice):
                self.grant(entry.grants, entry.name)
            standing.gain(entry, choice, origin)
        elif isinstance(entry, Skill):
            standing.train(entry.slug)
        elif isinstance(entry, Language) and entry.slug not in standing.languages:
            standing.languages.append(entry.slug)

    def named(self, pick: Pick, faults: Iterable[str], working: bool) -> Picked:
        known = pick.entry in self.library.entries
        name = pick.label if pick.label and not known else self.library.name(join(pick.entry, pick.choice))
        return Picked(pick, name, tuple(faults), working)

    def take_extra(self, pick: Pick) -> None:
        entry = self.library.entries.get(pick.entry)
        if entry:
            self.gain(entry, pick.choice, "")
            self.settle_grants()
        faults = table_objections(entry, self.standing) if entry else [UNKNOWN]
        self.extras.append(self.named(pick, faults, entry is not None))

    def take_level(self, level: Level) -> LevelLine:
        standing = self.standing
        number = standing.level + 1
        listed = number <= self.build.listed_levels
        character_class = self.library.find(CharacterClass, level.character_class)
        if character_class is None:
            character_class = CharacterClass(slug=level.character_class, name=level.character_class)
            faults = [UNKNOWN]
        else:
            faults = [] if listed else why_class_closed(character_class, standing)
            faults += table_objections(character_class, standing)
        row = standing.take_level(character_class)
        if row.level == 1:
            self.grant(character_class.grants, character_class.name)
        self.grant(row.grants, character_class.name)
        if number == 1 and not listed and not character_class.starting_feat_picks:
            omitted = standing.ledger.holds
            feats = (
                feat
                for feat in character_class.starting_feats
                if not omitted("omit_starting_feat", about(feat))
            )
            self.grant(feats, character_class.name, starting=True)
        self.settle_grants()
        for pick in self.picks[number]:
            if pick.slot == EXTRA:
                self.take_extra(pick)
        picks = [pick for pick in self.picks[number] if pick.slot != EXTRA]
        slots = _LevelChoices(self, character_class, row, listed).settle(picks)
        self.waiting = [grant for grant in self.waiting if not grant.starting]
        granted, self.granted = tuple(self.granted), []
        return LevelLine(number, level, character_class, row, slots, granted, tuple(faults))


def _given(character_class: CharacterClass, row: ClassLevel, standing: Standing) -> dict[str, int]:
    """Room that the level itself opens."""
    number, ruleset = standing.level, standing.library.ruleset
    joining = row.level == 1 and character_class.kind == "heroic"
    return {
        "ability": row.ability_increases
        + character_class.ability_increases * (number in ruleset.ability_levels),
        "focus": row.focuses,
        "starting_feat": character_class.starting_feat_picks if number == 1 else int(joining),
        "feat": row.feats + (number in ruleset.feat_levels),
        "bonus_feat": row.bonus_feats,
        "talent": row.talents,
        "technique": row.techniques,
        "secret": row.secrets,
    }


class _LevelChoices:
    """One level's picks. Each is admitted once it fits, since one gained at the same level counts."""

    def __init__(self, walk: _Walk, character_class: CharacterClass, row: ClassLevel, listed: bool) -> None:
        self.walk, self.standing = walk, walk.standing
        self.character_class, self.listed = character_class, listed
        self.given = {} if listed else _given(character_class, row, self.standing)
        self.admitted: Counter[str] = Counter()

    def settle(self, picks: list[Pick]) -> tuple[Slot, ...]:
        results: dict[int, Picked] = {}
        left = list(range(len(picks)))
        while left:
            for place in left:
                results[place] = self.try_pick(picks[place])
            before, left = left, [place for place in left if not results[place].working]
            if left == before:
                break
        slots = []
        made = defaultdict(list)
        for result in results.values():
            made[result.pick.slot].append(result)
        for kind in SLOT_KINDS:
            earned = self.earned(kind)
            room = self.room_given(kind) + earned * (not self.listed)
            if not (room or earned or kind in made):
                continue
            picked = tuple(made.get(kind, ()))
            if earned:
                self.walk.opened[kind] += earned
            if kind == "starting_feat" and room > len(picked) and not self.starting_feat_left():
                room = len(picked)
            if room or picked:
                slots.append(Slot(self.standing.level, kind, room, picked))
        return tuple(slots)

    def starting_feat_left(self) -> bool:
        """Whether the class has a starting feat that could still be picked."""
        find = self.standing.library.find
        feats = [
            (find(Feature, slug), choice) for slug, choice in map(split, self.character_class.starting_feats)
        ]
        return any(
            feat
            and (
                (feat.choice and not choice)
                or not why_closed("starting_feat", self.character_class, feat, choice, self.standing)
            )
            for feat, choice in feats
        )

    def earned(self, kind: str) -> int:
        """Room from scores and effects that no earlier level has opened, so a rise in Int reaches back."""
        standing = self.standing
        total = standing.ledger.total(_EARNED[kind]) if kind in _EARNED else 0
        if kind == "skill" and (skills := next(iter(standing.classes.values())).trained_skills):
            total += max(skills + modifier(standing.scores.get("int")), 1)
        elif kind == "language" and standing.library.all(Language):
            total += max(modifier(standing.scores.get("int")), 0)
        return total and max(total - self.walk.opened[kind], 0)

    def room_given(self, kind: str) -> int:
        ruleset = self.standing.library.ruleset
        # Skill points follow Int, which an increase at this very level may raise.
        if kind == "rank" and ruleset.rank_scale and not self.listed:
            return max(ruleset.skill_points + modifier(self.standing.scores.get("int")), 1)
        return self.given.get(kind, 0)

    def try_pick(self, pick: Pick) -> Picked:
        walk, standing = self.walk, self.standing
        entry = standing.library.entries.get(pick.entry)
        beyond = self.admitted[pick.slot] - self.room_given(pick.slot)
        if self.listed or (beyond >= 0 and beyond >= self.earned(pick.slot)):
            faults = ["This level has no room for it"]
        elif pick.slot == "ability":
            faults = why_increase_closed(pick.entry, standing)
        elif entry is None:
            faults = [UNKNOWN]
        else:
            faults = why_closed(pick.slot, self.character_class, entry, pick.choice, standing)
        if faults:
            return walk.named(pick, faults, False)
        self.admitted[pick.slot] += 1
        if pick.slot == "ability":
            standing.increases[pick.entry].append(standing.level)
            standing.rescore(pick.entry)
        elif pick.slot == "rank":
            standing.skill_points[pick.entry] += 1
        elif entry:
            walk.gain(entry, pick.choice, "")
            faults = table_objections(entry, standing)
        walk.settle_grants()
        return walk.named(pick, faults, True)


def why_increase_closed(ability: str, standing: Standing) -> list[str]:
    if ability not in standing.abilities:
        return ["This character has no such score"]
    again = standing.level in standing.increases[ability] and not standing.library.ruleset.increases_stack
    return ["Already raised at this level"] if again else []


@lru_cache(maxsize=8)
def _walked(build: Build, library: Library, dark_side: int) -> _Walk:
    return _Walk(build, library, dark_side).run()


@lru_cache(maxsize=256)
def advance(build: Build, library: Library, dark_side: int = 0) -> Advancement:
    """Every level of the build, planned ones included.

    Choosing for a level tries many builds that differ only there, so they share the walk up to it. A stat
    block's cannot: a pick listed at its last level may stand for a grant of its first.
    """
    if build.listed_levels or not build.levels:
        return _Walk(build, library, dark_side).run().advancement()
    return _walked(up_to(build, len(build.levels) - 1), library, dark_side).extended(build).advancement()
