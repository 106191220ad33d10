"""Where a character stands after some number of levels: what prerequisites are tested against."""

from collections import Counter
from typing import NamedTuple

from characters.rules.choices import Build
from characters.rules.effects import Ledger, Source, about, score_facts
from characters.rules.entries import (
    CharacterClass,
    ClassLevel,
    CostScale,
    Entry,
    Feature,
    Skill,
    Slugs,
    Species,
    Weapon,
    WeaponGroup,
)
from characters.rules.library import Library, join, split
from characters.rules.numbers import Part, nonzero
from characters.rules.reach import OF_THE_BUILD
from characters.rules.tables import ABILITIES, AGES, SIZES, modifier
from characters.rules.vocabulary import TARGETS

# Only these effects bear on what may be picked. The sheet keeps a ledger of its own with all of them.
_NOT_BUILDING = frozenset(TARGETS) - OF_THE_BUILD - {"ability", "proficient", "familiar"}
_SETTLED = frozenset({"ability", "size_scores", "trained"})
ALREADY_IN_FINAL_SCORES = frozenset({"ability"})


class Held(NamedTuple):
    feature: Feature
    choice: str
    # What brought it: a class, a species, another feature or a kind of slot.
    origin: str
    level: int
    times: int = 1


def class_row(character_class: CharacterClass, class_level: int) -> ClassLevel:
    """Past the end of its table a class keeps its totals and gives nothing new."""
    rows = character_class.levels
    if class_level <= len(rows):
        return rows[class_level - 1]
    return (
        ClassLevel(level=class_level, bab=rows[-1].bab, bdb=rows[-1].bdb)
        if rows
        else ClassLevel(level=class_level)
    )


def _names(references: Slugs, feature: Feature) -> bool:
    return any(split(reference)[0] == feature.slug for reference in references)


def weapon_facts(ledger: Ledger, library: Library, weapon: Weapon) -> set[str]:
    """What is true of a weapon for this bearer, however it is held."""
    familiar = ledger.holding("familiar", about(weapon.slug))
    group = library.find(WeaponGroup, familiar[0].effect.using if familiar else weapon.group)
    facts = {f"is:{weapon.slug}", "ranged" if weapon.ranged else "melee", *weapon.properties}
    if "special" in facts:
        return facts | {"proficient"}
    facts.add("weapon")
    if group:
        facts.add(f"is:{group.slug}")
        if group.exotic:
            facts.add("exotic")
    if facts & {"unarmed", "natural"} or ledger.holds("proficient", facts):
        facts.add("proficient")
    return facts


class Standing:
    """Grows level by level inside `advancement.advance`, and is only read after that."""

    def __init__(self, build: Build, library: Library, dark_side: int) -> None:
        self.build, self.library, self.dark_side = build, library, dark_side
        self.species = library.find(Species, build.species)
        self.size = build.size or (self.species.size if self.species else "medium")
        self.base_scores = dict(zip(ABILITIES, build.scores, strict=True))
        self.droid = bool(self.species and self.species.droid) or self.base_scores["con"] is None
        self.abilities = [a for a in library.ruleset.abilities if not (self.droid and a == "con")]
        self.level = 0
        self.classes: dict[str, CharacterClass] = {}
        self.class_levels: Counter[str] = Counter()
        self.increases: dict[str, list[int]] = {ability: [] for ability in ABILITIES}
        self.held: dict[tuple[str, str], Held] = {}
        self.trained: set[str] = set()
        self.skill_points: Counter[str] = Counter()
        self.languages: list[str] = list(self.species.languages) if self.species else []
        self.scores: dict[str, int] = {}
        self.ledger = Ledger()
        self._proficient: dict[tuple[str, int], bool] = {}
        self.final_skip = ALREADY_IN_FINAL_SCORES if build.final_scores else frozenset()
        self._skip = _NOT_BUILDING | self.final_skip
        # Whether it has an effect that later levels or picks could change.
        self._unsettled = False
        if self.species:
            self._add_effects(self.species, "")
        self._settle()

    @property
    def heroic_level(self) -> int:
        return self.ledger.scales.get("heroic_level", 0)

    @property
    def bab(self) -> int:
        return self.ledger.scales.get("bab", 0)

    def score_parts(self, ability: str) -> list[Part]:
        """A score before any effect."""
        parts = [Part("Base score", self.base_scores[ability] or 0)]
        if not self.build.final_scores:
            if self.droid or (not self.species and self.ledger.holds("size_scores")):
                size = SIZES[self.size]
                change = {"str": size.strength, "dex": size.dexterity, "con": size.constitution}.get(
                    ability, 0
                )
                parts += nonzero(Part(f"{self.size.title()} {'droid' if self.droid else 'size'}", change))
            if not self.droid:
                parts += nonzero(Part(self.build.age.capitalize(), AGES[self.build.age][ability]))
        return parts + [Part(f"Level {level}", 1) for level in self.increases[ability]]

    def rescore(self, *changed: str) -> None:
        for ability in changed or self.abilities:
            score = max(self.ledger.number("ability", self.score_parts(ability), about(ability)).total, 1)
            self.scores[ability] = score
            self.ledger.scales[ability] = modifier(score)
            self.ledger.facts |= score_facts(ability, score)

    def take_level(self, character_class: CharacterClass) -> ClassLevel:
        slug, scales = character_class.slug, self.ledger.scales
        if joining := slug not in self.classes:
            self.classes[slug] = character_class
            self._add_effects(character_class, "")
        self.level += 1
        self.class_levels[slug] += 1
        scales["level"] = self.level
        scales["heroic_level"] = self.heroic_level + (character_class.kind != "npc")
        scales["bab"] = sum(row.bab for _, row in self.class_rows())
        if self._unsettled or (joining and character_class.effects):
            self._settle()
        return class_row(character_class, self.class_levels[slug])

    def class_rows(self) -> list[tuple[CharacterClass, ClassLevel]]:
        return [(held, class_row(held, self.class_levels[slug])) for slug, held in self.classes.items()]

    def class_level_of(self, feature: Feature) -> int:
        """Levels in all the classes that offer a feature; for one that none offers, the character level."""
        levels = sum(
            self.class_levels[slug]
            for slug, held in self.classes.items()
            if not set(feature.trees).isdisjoint(held.trees)
            or _names(held.grants, feature)
            or any(_names(row.grants, feature) for row in held.levels if row.grants)
        )
        if not levels:
            granting = (h.feature for h in self.held.values() if feature.slug in h.feature.grants)
            parent = next(granting, None) if feature.kind == "situation" else None
            return self.class_level_of(parent) if parent and parent.kind != "situation" else self.level
        return levels

    def times(self, slug: str, choice: str) -> int:
        held = self.held.get((slug, choice))
        return held.times if held else 0

    def has(self, reference: str) -> bool:
        return f"has:{reference}" in self.ledger.facts

    def is_full(self, feature: Feature, choice: str) -> bool:
        return bool(feature.max_picks) and self.times(feature.slug, choice) >= feature.max_picks

    def gain(self, feature: Feature, choice: str, origin: str) -> None:
        if self.is_full(feature, choice):
            return
        key = (feature.slug, choice)
        held = self.held.get(key)
        self.held[key] = (
            held._replace(times=held.times + 1) if held else Held(feature, choice, origin, self.level)
        )
        self.ledger.facts |= {f"has:{feature.slug}", f"has:{join(*key)}"}
        targets = {effect.target for effect in feature.effects}
        if not targets <= _NOT_BUILDING:
            self._add_effects(feature, choice)
        if self._unsettled or not targets.isdisjoint(_SETTLED):
            self._settle()

    def _settle(self) -> None:
        """Bring what is kept as a result up to date with the effects behind it."""
        ledger = self.ledger
        if "class_level" in ledger.scales_used:
            ledger.relevel(self._class_level)
        self.rescore()
        for skill in self.library.all(Skill) if ledger.lines("trained") else ():
            if skill.slug not in self.trained and ledger.holds("trained", about(skill.slug)):
                self.train(skill.slug)

    def _class_level(self, slug: str) -> int:
        feature = self.library.find(Feature, slug)
        return self.class_level_of(feature) if feature else self.class_levels[slug]

    def train(self, skill: str) -> None:
        self.trained.add(skill)
        self.ledger.facts.add(f"trained:{skill}")
        if self._unsettled:
            self._settle()

    def ranks(self, skill: str) -> tuple[int, int]:
        """The ranks that the points in a skill have bought, and the points still needed for the next."""
        scale = self.library.find(CostScale, self.library.ruleset.rank_scale) or CostScale(slug="", name="")
        ranks, points = 0, self.skill_points[skill]
        while points >= (price := max(scale.price(ranks + 1), 1)):
            ranks, points = ranks + 1, points - price
        return ranks, price - points

    def is_class_skill(self, skill: str) -> bool:
        listed = any(skill in held.class_skills for held in self.classes.values())
        return listed or self.ledger.holds("class_skill", about(skill))

    def is_proficient(self, choice: str) -> bool:
        """With a weapon or with a whole group."""
        # A picker asks about every weapon for each of several feats. Only a new fact or level changes it.
        key = (choice, len(self.ledger.facts) + self.level)
        if key not in self._proficient:
            weapon = self.library.find(Weapon, choice)
            self._proficient[key] = (
                "proficient" in weapon_facts(self.ledger, self.library, weapon)
                if weapon
                else self.ledger.holds("proficient", {"weapon", f"is:{choice}"})
            )
        return self._proficient[key]

    def count(self, kind: str, trees: tuple[str, ...] = ()) -> int:
        """Picks held of a kind of feature, and from any of the trees if some are given."""
        return sum(
            held.times
            for held in self.held.values()
            if held.feature.kind == kind and (not trees or not set(trees).isdisjoint(held.feature.trees))
        )

    def _add_effects(self, entry: Entry, choice: str) -> None:
        self.ledger.add_entry(entry, Source(entry.name, entry.slug, choice), self._skip)
        for effect in (each for each in entry.effects if each.target not in self._skip):
            varies = effect.scale or {*effect.when, *effect.unless} - {"chosen"}
            if effect.scale == "class_level" or (varies and effect.target in _SETTLED):
                self._unsettled = True
