"""What every number on a sheet starts from: the ledger of effects, scores, armor, load and condition.

It is set up in fixed stages (features and items, armor, scores, base bonuses), and each stage reads only
the ones before it.
"""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from characters.rules.advancement import advance, taken
from characters.rules.choices import Choices, Possession
from characters.rules.effects import Ledger, Source, about, is_put_on, score_facts
from characters.rules.entries import Armor, Effect, Feature, Item, Weapon
from characters.rules.features import feature_effects
from characters.rules.library import Library, join
from characters.rules.numbers import Number, Part, nonzero
from characters.rules.reach import OF_ONE_WEAPON
from characters.rules.standing import Held
from characters.rules.tables import (
    ARMOR_CHECK_PENALTY,
    CONDITION_PENALTY,
    HELPLESS_STEP,
    SIZES,
    modifier,
)
from characters.rules.vocabulary import TARGETS


class Owned(NamedTuple):
    """A possession with its library item, if it has one. `weight` is for the whole quantity."""

    possession: Possession
    item: Item | None
    name: str
    weight: float

    @property
    def is_armor(self) -> bool:
        return isinstance(self.item, Armor) or self.possession.armor_reflex is not None


class Worn(NamedTuple):
    name: str
    category: str
    reflex: int
    fortitude: int
    max_dex: int | None
    proficient: bool


class Load(NamedTuple):
    """In kilograms."""

    weight: float
    heavy: float
    lift: float
    strain: float

    @property
    def is_heavy(self) -> bool:
        return self.weight >= self.heavy

    @property
    def is_straining(self) -> bool:
        return self.weight > self.lift


class Bearer:
    def __init__(self, choices: Choices, library: Library) -> None:
        self.choices, self.library, self.ruleset = choices, library, library.ruleset
        self.name, self.play, self.house = choices.name, choices.play, choices.build.house
        self.advancement = advance(taken(choices.build), library, choices.play.dark_side)
        self.standing = standing = self.advancement.standing
        self.level, self.heroic_level = standing.level, standing.heroic_level
        self.droid, self.size = standing.droid, standing.size
        self.actives = {active.entry: active for active in self.play.actives if active.entry}
        self.inventory = tuple(self._owned(possession) for possession in choices.possessions)

        self.ledger = ledger = Ledger()
        ledger.facts = {fact for fact in standing.ledger.facts if not fact.startswith("score:")}
        ledger.scales = dict(standing.ledger.scales)
        granted = self._granted_by_items()
        self.held = standing.held | granted
        ledger.facts |= {f"has:{name}" for key in granted for name in (key[0], join(*key))}
        self._add_features(granted)
        self._add_actives()
        self._add_items()
        self.own_attacks = self._own_attacks()
        for weapon in (*library.common_weapons, *self.own_attacks):
            self._add_item(weapon, Source(weapon.name, weapon.slug), weapon.slug, equipped=True)
        self._add_adjustments()
        self.armor = self._worn()

        self.scores = {ability: self._score(ability) for ability in standing.abilities}
        self.modifiers = dict.fromkeys(standing.base_scores, 0)
        for ability, score in self.scores.items():
            self.modifiers[ability] = modifier(score.total)
            ledger.facts |= score_facts(ability, score.total)
        ledger.scales |= self.modifiers

        rows = [(f"{held.name} {row.level}", row) for held, row in standing.class_rows()]
        self.bab = ledger.number("bab", [Part(label, row.bab) for label, row in rows])
        self.bdb = ledger.number("bdb", [Part(label, row.bdb) for label, row in rows])
        self.formula_values = {"bab": self.bab.total, "bdb": self.bdb.total, **self.modifiers}

        self.load = self._load()
        self.is_heavy_laden = self.ruleset.d20 and self.load.is_heavy
        self.is_unconscious = self.play.condition >= HELPLESS_STEP or self.play.dead
        self.is_helpless = self.is_unconscious or ledger.holds("helpless")
        self.keeps_dex = ledger.holds("keep_dex")
        self.is_flat_footed = (ledger.holds("flat_footed") and not self.keeps_dex) or (
            self.ruleset.d20 and self.load.is_straining
        )
        penalty = CONDITION_PENALTY[self.play.condition] if self.ruleset.d20 else 0
        self.condition_parts = nonzero(Part("Condition track", penalty, passing=True, source="condition"))
        armor = self.armor
        unskilled = ARMOR_CHECK_PENALTY[armor.category] if armor and not armor.proficient else 0
        self.armor_check_parts = nonzero(Part("Armor check penalty", unskilled))

    def ability_part(self, ability: str) -> Part:
        return Part(self.library.ability_name(ability), self.modifiers[ability], source=ability)

    def size_part(self, value: int) -> list[Part]:
        return nonzero(Part(f"{self.size.title()} size", value, "size"))

    def toggle_most(self, feature: Feature) -> int:
        """The largest amount that the toggle takes. Zero means that it cannot be switched on."""
        if feature.costs_destiny_point and not self.house.destiny_points:
            return 0
        most = feature.toggle_most or 1
        for limit in (effect for effect in feature.effects if effect.target == "toggle_limit"):
            source = Source(feature.name, class_level=self.standing.class_level_of(feature))
            most = min(most, max(self.ledger.value(limit, source), 0))
        return min(most, self.standing.bab) if feature.toggle_bab else most

    def _own_attacks(self) -> dict[Weapon, Feature | None]:
        """The attacks that features and items give, each with the feature whose price a use of it pays."""
        find = self.library.find
        return {
            weapon: find(Feature, line.source.slug)
            for line in self.ledger.lines("own_attack")
            if (weapon := find(Weapon, line.effect.subject))
            and self.ledger.holds("own_attack", about(weapon.slug))
        }

    def _owned(self, possession: Possession) -> Owned:
        item = self.library.find(Item, possession.item)
        each = possession.weight if possession.weight is not None else item.weight if item else 0
        name = possession.name or (item.name if item else possession.item)
        return Owned(possession, item, name, each * possession.quantity)

    def _granted_by_items(self) -> dict[tuple[str, str], Held]:
        """A feature that the character has already gains one more pick, if it can be taken again."""
        standing = self.standing
        return {
            (feature.slug, choice): Held(
                feature, choice, name, self.level, standing.times(feature.slug, choice) + 1
            )
            for possession, item, name, _ in self.inventory
            if item and item.grants and possession.carried
            if possession.equipped or not isinstance(item, Armor)
            for feature, choice in self.library.brought_by(item)
            if not standing.is_full(feature, choice)
        }

    def _add_features(self, granted: Mapping[tuple[str, str], Held]) -> None:
        amounts = frozenset(
            (slug, min(active.amount, self.toggle_most(held.feature)))
            for (slug, _), held in self.held.items()
            if (active := self.actives.get(slug))
        )
        self.ledger.add_all(feature_effects(self.standing, tuple(granted.items()), amounts))

    def _add_actives(self) -> None:
        for active in self.play.actives:
            if active.target in TARGETS:
                bonus = Effect(
                    target=active.target, subject=active.subject, amount=active.amount, type=active.type
                )
                self.ledger.add(bonus, Source(active.label or "Bonus", passing=True))
        for slug, active in self.actives.items():
            entry = self.library.entries.get(slug)
            if f"has:{slug}" in self.ledger.facts:
                self.ledger.facts.add(f"on:{slug}")
            elif entry and is_put_on(entry):
                self.ledger.facts.add(f"on:{slug}")
                self.ledger.add_entry(entry, Source(entry.name, slug, toggle=active.amount, passing=True))

    def _add_items(self) -> None:
        ledger, weapons = self.ledger, 0
        worn: Counter[str] = Counter()
        for possession in self.choices.possessions:
            worn[possession.item] += possession.quantity * possession.equipped
        for possession, item, name, _ in self.inventory:
            if item and possession.carried:
                # Several of one item count once, however they are listed, unless an effect grows with them.
                quantity = worn.pop(item.slug, 0) if possession.equipped else 0
                source = Source(name, item.slug, quantity=quantity)
                self._add_item(item, source, str(possession.id), equipped=quantity > 0)
                if isinstance(item, Weapon) and possession.equipped:
                    ledger.facts |= {f"wielding:{item.slug}", f"wielding:{item.group}"}
                    weapons += possession.quantity
        if weapons > 1:
            ledger.facts.add("wielding-two")

    def _add_item(self, item: Item, source: Source, key: str, equipped: bool) -> None:
        for effect in item.effects:
            if isinstance(item, Weapon) and effect.target in OF_ONE_WEAPON:
                self.ledger.add(effect, source, f"this:{item.slug}:{key}")
            elif isinstance(item, Weapon) and effect.target == "proficient":
                self.ledger.add(effect, source, f"is:{item.slug}")
            elif equipped and isinstance(item, Armor) and effect.type == "equipment":
                self.ledger.add(effect, source, "armor-proficient")
            elif equipped:
                self.ledger.add(effect, source)

    def _add_adjustments(self) -> None:
        for target, amount, reason, subject, fixed, _ in self.choices.adjustments:
            if fixed:
                self.ledger.fixed[target, subject] = (reason or "By hand", amount)
            else:
                self.ledger.add(
                    Effect(target=target, subject=subject, amount=amount), Source(reason or "By hand")
                )

    def _worn(self) -> Worn | None:
        owned = next(
            (owned for owned in self.inventory if owned.possession.equipped and owned.is_armor), None
        )
        if owned is None:
            return None
        ledger, possession = self.ledger, owned.possession
        armor = owned.item if isinstance(owned.item, Armor) else Armor(slug="", name=owned.name)
        reflex, fortitude, max_dex = armor.reflex, armor.fortitude, armor.max_dex
        if possession.armor_reflex is not None:
            reflex, fortitude, max_dex = (
                possession.armor_reflex,
                possession.armor_fortitude,
                possession.max_dex,
            )
        proficient = ledger.holds("armor_proficient", about(armor.category))
        ledger.facts |= {"armored", f"armor:{armor.category}", f"wielding:{armor.slug}"}
        if proficient:
            ledger.facts.add("armor-proficient")
        return Worn(
            owned.name,
            armor.category,
            reflex + ledger.total("armor_bonus"),
            fortitude + ledger.total("armor_fortitude") if proficient else 0,
            None if max_dex is None else max_dex + ledger.total("max_dex"),
            proficient,
        )

    def _score(self, ability: str) -> Number:
        score = self.ledger.number(
            "ability", self.standing.score_parts(ability), about(ability), subject=ability
        )
        return score.plus("No score drops below 1", max(1 - score.total, 0))

    def _load(self) -> Load:
        strength = self.scores["str"].total if "str" in self.scores else 10
        most = strength**2 * SIZES[self.size].carry
        weight = sum(owned.weight for owned in self.inventory if owned.possession.carried)
        return Load(round(weight, 2), most / 4, most / 2, most)
