"""A character's sheet: a pure function of its choices and the library.

Each number is worked out when first read and then kept, so a roll pays only for what it rolls.
"""

from collections.abc import Iterable
from functools import cached_property, lru_cache
from math import inf
from typing import NamedTuple

from characters.rules import defenses, formula_talents, vitals
from characters.rules.bearer import Bearer
from characters.rules.checks import Check
from characters.rules.choices import Active, Choices
from characters.rules.effects import about
from characters.rules.entries import Entry, Feature, FormulaTalent, HitLocation, Skill, Species
from characters.rules.formula import Formula
from characters.rules.formula_talents import PoolLine, TalentLine
from characters.rules.library import Library, join
from characters.rules.numbers import Number, Part
from characters.rules.skills import SkillLine, ability_check, skill_line
from characters.rules.standing import Held
from characters.rules.tables import SIZES, experience_for
from characters.rules.vitals import Resource, UseLine
from characters.rules.vocabulary import DICE_KINDS
from characters.rules.weapons import WeaponLine, weapon_lines

RECOVER_SWIFTS = 3


class Toggle(NamedTuple):
    feature: Feature
    active: Active | None
    # Above 1, it takes an amount up to this.
    most: int


class Sheet(Bearer):
    def __init__(self, choices: Choices, library: Library) -> None:
        super().__init__(choices, library)
        if "force_points" in self.ledger.scales_used:
            self.ledger.scales["force_points"] = self.force_points.left
        # The last stage: no effect can make the hit points themselves depend on being bloodied.
        if self.play.damage and 3 * self.current_hit_points < self.hit_points.total:
            self.ledger.facts.add("bloodied")

    # Who

    @cached_property
    def classes(self) -> list[tuple[str, int]]:
        return [(held.name, row.level) for held, row in self.standing.class_rows()]

    @cached_property
    def class_line(self) -> str:
        return "/".join(f"{name} {level}" for name, level in self.classes)

    @cached_property
    def species_name(self) -> str:
        return self.library.name(self.choices.build.species)

    @cached_property
    def languages(self) -> list[str]:
        return [self.library.name(slug) for slug in self.standing.languages]

    @property
    def levels_at(self) -> float:
        """The experience that earns the next level. None does before the first or after the last."""
        return experience_for(self.level + 1) if 0 < self.level < self.ruleset.max_level else inf

    @cached_property
    def challenge(self) -> int:
        if self.choices.challenge is not None:
            return self.choices.challenge
        rows = self.standing.class_rows()
        return sum(max(row.level - held.challenge_lag, 0) // held.challenge_divisor for held, row in rows)

    @cached_property
    def features(self) -> list[tuple[str, Held]]:
        """What the character has, by name, without the situations and whatever everyone has."""
        own = (h for h in self.held.values() if not h.feature.everyone and h.feature.kind != "situation")
        return sorted(
            ((self.library.name(join(h.feature.slug, h.choice)), h) for h in own), key=lambda f: f[0]
        )

    @cached_property
    def noted(self) -> list[Entry]:
        """Its species, classes and conditions, where they say more than the sheet's numbers do."""
        under = (self.library.entries.get(slug) for slug in self.actives if (slug, "") not in self.held)
        entries = (self.standing.species, *self.standing.classes.values(), *under)
        return [
            entry
            for entry in entries
            if entry and (entry.reminder or (isinstance(entry, Species) and entry.swim_speed))
            if not isinstance(entry, Feature) or entry.kind == "condition"
        ]

    @cached_property
    def problems(self) -> list[str]:
        overspent = [f"Talent points: {-self.talent_points_left} more spent than earned"]
        return self.advancement.problems + overspent * (self.talent_points_left < 0)

    # Defenses

    @cached_property
    def alert_reflex(self) -> Number:
        return defenses.alert_reflex(self)

    @cached_property
    def flat_footed(self) -> Number:
        return defenses.flat_footed_reflex(self, self.alert_reflex)

    @cached_property
    def helpless_reflex(self) -> Number:
        return defenses.helpless_reflex(self, self.alert_reflex)

    @cached_property
    def reflex(self) -> Number:
        """As the character stands now."""
        if self.is_helpless:
            return self.helpless_reflex
        return self.flat_footed if self.is_flat_footed else self.alert_reflex

    @cached_property
    def fortitude(self) -> Number:
        return defenses.fortitude(self)

    @cached_property
    def will(self) -> Number:
        return defenses.will(self)

    @cached_property
    def threshold(self) -> Number:
        return defenses.threshold(self, self.fortitude)

    @cached_property
    def damage_reduction(self) -> Number:
        return self.ledger.number("damage_reduction")

    @cached_property
    def shields(self) -> Resource:
        return Resource(self.ledger.number("shield_rating"), self.play.shield_lost)

    @cached_property
    def has_evasion(self) -> bool:
        return self.ledger.holds("evasion")

    @cached_property
    def has_cover(self) -> bool:
        return self.ledger.holds("cover")

    @cached_property
    def has_concealment(self) -> bool:
        return self.ledger.holds("concealment")

    @cached_property
    def denies_dex(self) -> bool:
        return self.ledger.holds("deny_dex")

    @cached_property
    def is_cybernetic(self) -> bool:
        return self.ledger.holds("cybernetic")

    def attacks_against(self, ranged: bool) -> Number:
        """What this character's state adds to an enemy's attack."""
        return self.ledger.number("attacks_against", (), {"ranged" if ranged else "melee"})

    @cached_property
    def advantage_against(self) -> int:
        return self.ledger.advantage("advantage_against")

    def blocks(self, ranged: bool, blast: bool = False) -> list[tuple[str, SkillLine]]:
        """The reactions that could cancel such a hit now, each with the skill that it rolls."""
        if self.is_flat_footed or self.is_helpless:
            return []
        lines = self.ledger.holding("block", {"ranged" if ranged else "melee", *["blast"] * blast})
        return [(line.source.label, skill) for line in lines if (skill := self.skill(line.effect.using))]

    # Body and resources

    @cached_property
    def hit_points(self) -> Number:
        return vitals.hit_points(self)

    @cached_property
    def current_hit_points(self) -> int:
        return max(self.hit_points.total - self.play.damage, 0)

    @property
    def is_down(self) -> bool:
        """A ruleset with no condition track knocks a character out by hit points alone."""
        return self.is_unconscious or not self.current_hit_points

    @cached_property
    def wound_states(self) -> list[str]:
        """The situations that low hit points have put the character in, which nobody switched on."""
        if "bloodied" not in self.ledger.facts:
            return []
        situations = (held.feature for held in self.held.values() if held.feature.kind == "situation")
        return [f.name for f in situations if not f.toggle and any("bloodied" in e.when for e in f.effects)]

    @cached_property
    def round_damage(self) -> Number:
        return self.ledger.number("round_damage")

    @cached_property
    def speed(self) -> Number:
        return vitals.speed(self)

    @cached_property
    def run_multiplier(self) -> int:
        return vitals.run_multiplier(self)

    @cached_property
    def force_points(self) -> Resource:
        return vitals.force_points(self)

    @cached_property
    def force_point_dice(self) -> tuple[int, int]:
        return vitals.force_point_dice(self)

    @cached_property
    def destiny_points(self) -> Resource:
        return vitals.destiny_points(self)

    @property
    def most_dark_side(self) -> int:
        return self.scores["wis"].total if "wis" in self.scores else 0

    @cached_property
    def second_winds(self) -> Resource:
        return vitals.second_winds(self)

    @cached_property
    def second_wind_healing(self) -> int:
        return max(self.hit_points.total // 4, self.scores["con"].total if "con" in self.scores else 0)

    @cached_property
    def second_wind_formula(self) -> Formula:
        dice = max(self.ledger.total("second_wind_d6"), 0)
        return Formula(constant=self.second_wind_healing).with_extra_dice(dice)

    @cached_property
    def natural_healing(self) -> Number:
        return vitals.natural_healing(self)

    @cached_property
    def recover_swifts(self) -> int:
        return max(RECOVER_SWIFTS + self.ledger.total("recover_swifts"), 1)

    @cached_property
    def uses(self) -> dict[str, UseLine]:
        """Limited uses and Force powers, by slug."""
        return vitals.use_lines(self)

    # Toggles

    def _toggle(self, feature: Feature) -> Toggle:
        return Toggle(feature, self.actives.get(feature.slug), self.toggle_most(feature))

    @cached_property
    def toggles(self) -> dict[str, Toggle]:
        """The character's own toggles and the situations, by slug."""
        features = (held.feature for held in self.held.values())
        return {f.slug: self._toggle(f) for f in features if f.toggle and f.kind != "condition"}

    @cached_property
    def conditions(self) -> dict[str, Toggle]:
        """Every condition that the character could be put under, by slug."""
        return {feature.slug: self._toggle(feature) for feature in self.library.conditions}

    def assuming(self, slugs: Iterable[str]) -> "Sheet":
        """The same sheet with more toggles on. Each puts out the others of its group."""
        added = [feature for slug in slugs if (feature := self.library.find(Feature, slug))]
        groups = {feature.toggle_group for feature in added} - {""}
        kept = [
            active
            for active in self.play.actives
            if not ((feature := self.library.find(Feature, active.entry)) and feature.toggle_group in groups)
        ]
        on = {active.entry for active in kept}
        actives = (*kept, *(Active(feature.slug) for feature in added if feature.slug not in on))
        return sheet(self.choices._replace(play=self.play._replace(actives=actives)), self.library)

    @property
    def steady(self) -> "Sheet":
        """The same totals without the wounds and spent points, so one memoised sheet serves a whole fight."""
        play = self.play._replace(
            damage=self.hit_points.total if "bloodied" in self.ledger.facts else 0,
            bonus_hit_points=0,
            force_points_spent=self.play.force_points_spent * ("force_points" in self.ledger.scales_used),
            destiny_points_spent=0,
        )
        return sheet(self.choices._replace(play=play), self.library)

    def rounds_of(self, feature: Feature) -> int | None:
        """How long the toggle would stay on, if that is counted in rounds."""
        if not self.ledger.lines("rounds"):
            return None
        return max(self.assuming([feature.slug]).ledger.total("rounds", about(feature.slug)), 0) or None

    # Checks and attacks

    @cached_property
    def _skills(self) -> dict[str, SkillLine]:
        return {}

    def skill(self, slug: str) -> SkillLine | None:
        if slug not in self._skills and (skill := self.library.find(Skill, slug)):
            self._skills[slug] = skill_line(self, skill)
        return self._skills.get(slug)

    @cached_property
    def skills(self) -> list[SkillLine]:
        shown = (
            s for s in self.library.all(Skill) if s.status != "retired" or s.slug in self.standing.trained
        )
        return [line for skill in shown if (line := self.skill(skill.slug))]

    @property
    def initiative(self) -> SkillLine | None:
        return self.skill(self.ruleset.initiative_skill)

    @property
    def perception(self) -> SkillLine | None:
        return self.skill(self.ruleset.perception_skill)

    @property
    def initiative_tiebreak(self) -> int:
        """On equal rolls the higher modifier leads or, where checks are pools, the higher score."""
        line = self.initiative
        if line is None:
            return self.modifiers["dex"]
        score = self.scores.get(line.skill.ability)
        return score.total if score and self.ruleset.check_dice else line.best.modifier.total

    def check(self, ability: str) -> Check:
        return ability_check(self, ability)

    def ability_check(self, ability: str) -> Number:
        return self.check(ability).number

    @cached_property
    def grapple(self) -> Number:
        ability = max(self.ability_part("str"), self.ability_part("dex"), key=lambda part: part.value)
        parts = [
            Part("Base attack bonus", self.bab.total),
            ability,
            *self.size_part(SIZES[self.size].grapple),
        ]
        return self.ledger.number("grapple", parts + self.condition_parts)

    @cached_property
    def weapons(self) -> dict[str, WeaponLine]:
        return {line.key: line for line in weapon_lines(self)}

    # The pool half

    @cached_property
    def formula_talents(self) -> dict[str, TalentLine]:
        return formula_talents.talent_lines(self)

    def with_purchases(self, talent: FormulaTalent, purchases: dict[str, int]) -> TalentLine:
        """The talent as it would be with these improvements in place of its own."""
        return formula_talents.talent_line(self, talent, purchases)

    @cached_property
    def talent_points(self) -> Number:
        return formula_talents.talent_points(self) if self.ruleset.pools else Number(0)

    @cached_property
    def talent_points_left(self) -> int:
        return self.talent_points.total - formula_talents.points_spent(self)

    @cached_property
    def defense(self) -> tuple[str, PoolLine]:
        """The name and the Defensive formula that the character defends with."""
        return formula_talents.preset_defense(self, self.formula_talents, self.alert_reflex)

    @cached_property
    def hit_locations(self) -> list[HitLocation]:
        return sorted(self.library.offered(HitLocation), key=lambda location: location.margin)

    # Explanations

    @cached_property
    def numbers(self) -> dict[str, tuple[str, Number]]:
        """Every number on the sheet with its title, by a key that is safe in an address."""
        levels = [(held.kind, Part(held.name, row.level)) for held, row in self.standing.class_rows()]
        numbers = {
            "hit_points": ("Hit points", self.hit_points),
            "bab": ("Base attack bonus", self.bab),
            "speed": ("Speed", self.speed),
            "level": ("Character level", Number(self.level, tuple(part for _, part in levels))),
            "natural_healing": ("Healing from a night’s rest", self.natural_healing),
            "damage_reduction": ("Damage reduction", self.damage_reduction),
            "shields": ("Shield rating", self.shields.most),
        }
        for ability, score in self.scores.items():
            numbers[f"ability.{ability}"] = (self.library.ability_name(ability), score)
            numbers[f"check.{ability}"] = (
                f"{self.library.ability_name(ability)} check",
                self.ability_check(ability),
            )
        for skill in self.skills:
            numbers[f"skill.{skill.skill.slug}"] = (skill.skill.name, skill.modifier)
        if self.ruleset.d20:
            heroic = tuple(part for kind, part in levels if kind != "npc")
            others = tuple(part for kind, part in levels if kind == "npc")
            numbers |= {
                "heroic_level": ("Heroic level", Number(self.heroic_level, heroic, others)),
                "reflex": ("Reflex", self.reflex),
                "flat_footed": ("Flat-footed Reflex", self.flat_footed),
                "fortitude": ("Fortitude", self.fortitude),
                "will": ("Will", self.will),
                "threshold": ("Damage threshold", self.threshold),
                "grapple": ("Grapple", self.grapple),
                "force_points": ("Force Points", self.force_points.most),
                "destiny_points": ("Destiny Points", self.destiny_points.most),
                "second_winds": ("Second winds a day", self.second_winds.most),
            }
        for key, weapon in self.weapons.items():
            numbers[f"attack.{key}"] = (f"{weapon.name} attack", weapon.attack)
            numbers[f"damage.{key}"] = (f"{weapon.name} damage bonus", weapon.damage_bonus)
        if self.ruleset.pools:
            numbers["bdb"] = ("Base Defense", self.bdb)
            numbers["talent_points"] = ("Talent points", self.talent_points)
        for slug, talent in self.formula_talents.items():
            for kind in DICE_KINDS:
                if pool := getattr(talent, kind):
                    title = f"{talent.talent.name}: {kind.title()} dice gained or lost"
                    numbers[f"{kind}_dice.{slug}"] = (title, pool.dice)
        return numbers


@lru_cache(maxsize=256)
def sheet(choices: Choices, library: Library) -> Sheet:
    return Sheet(choices, library)
