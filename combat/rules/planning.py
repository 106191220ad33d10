"""Puts a character's talent and an opponent to the advisor."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from characters.rules.choices import Build, Choices, Level, Play
from characters.rules.entries import CharacterClass
from characters.rules.formula_talents import ImprovementLine, TalentLine, even_purchases
from characters.rules.refusal import Refusal
from characters.rules.sheet import Sheet, sheet
from characters.rules.tables import ABILITIES
from characters.rules.vocabulary import DICE_KINDS
from combat.rules import profiles
from combat.rules.attack import D20Attack, Matchup
from combat.rules.plans import MAX_EXTRA_DICE, Aim, Plan, Prices, Question, improved
from combat.rules.tactics import Option, ranked_attacks

TYPICAL_SCORE = 14


def rested(character: Sheet) -> Sheet:
    """Points are spent for good, so a plan ignores today's wounds and toggles."""
    return sheet(character.choices._replace(play=Play()), character.library)


def _improvement(line: TalentLine, kind: str) -> ImprovementLine | None:
    return next((each for each in line.improvements if each.improvement.kind == kind), None)


def _prices(line: ImprovementLine | None) -> list[int]:
    if line is None:
        return []
    last = min(line.most, line.times + MAX_EXTRA_DICE // max(line.improvement.step, 1))
    return [line.price(number) for number in range(line.times + 1, last + 1)]


def typical_foe(character: Sheet) -> Sheet:
    """Of the character's level and the middle heroic class by hit die, with 14 in every score.

    It puts a third of its points into each formula of the talent that everyone has.
    """
    library = character.library
    classes = sorted(
        (c for c in library.offered(CharacterClass) if c.kind == "heroic"), key=lambda c: c.hit_die
    )
    levels = tuple(Level(each.slug) for each in classes[len(classes) // 2 :][:1]) * max(character.level, 1)
    build = Build(scores=(TYPICAL_SCORE,) * len(ABILITIES), levels=levels, house=character.house)
    unspent = sheet(Choices("A typical foe", build=build), library)
    line = next(iter(unspent.formula_talents.values()), None)
    purchases = even_purchases(line, unspent.talent_points.total) if line else ()
    return sheet(unspent.choices._replace(purchases=purchases), library)


class Change(NamedTuple):
    """One formula's share of a plan."""

    kind: str
    talent: TalentLine
    improvement: ImprovementLine
    purchases: int

    @property
    def dice(self) -> int:
        return self.purchases * self.improvement.improvement.step


@dataclass(frozen=True)
class Study:
    """Both sheets are rested."""

    character: Sheet
    slug: str
    foe: Sheet

    @cached_property
    def talent(self) -> TalentLine:
        line = self.character.formula_talents.get(self.slug)
        if line is None or self.slug not in profiles.attacks(self.character) or not line.damage:
            raise Refusal("The advisor is for formula talents that attack and deal damage.")
        return line

    @cached_property
    def guard(self) -> TalentLine | None:
        """The talent whose Defensive dice count, since a character defends with only one."""
        character, own = self.character, self.talent.defensive
        name, preset = character.defense
        if own and own.rolled == preset.rolled and character.choices.defense not in character.formula_talents:
            return self.talent
        return next((line for line in character.formula_talents.values() if line.talent.name == name), None)

    @cached_property
    def matchup(self) -> Matchup:
        return profiles.against(profiles.talent_attack(self.character, self.talent), self.foe)

    @cached_property
    def replies(self) -> list[Option]:
        """The foe's attacks that could be its best: none below its best weapon, which no plan weakens."""
        replies = []
        for option in ranked_attacks(self.foe, self.character):
            replies.append(option)
            if isinstance(option.odds.matchup.attack, D20Attack):
                break
        return replies

    def _lines(self) -> Iterator[tuple[str, TalentLine | None, ImprovementLine | None]]:
        for kind, line in zip(DICE_KINDS, (self.talent, self.guard, self.talent), strict=True):
            yield kind, line, line and _improvement(line, kind)

    def question(self, budget: int, aim: Aim, attacks: int) -> Question:
        lines = [each for _, _, each in self._lines()]
        offensive, defensive, damage = map(_prices, lines)
        prices = Prices(offensive, defensive, damage, tuple(e.improvement.step if e else 1 for e in lines))
        replies = tuple(each.odds.matchup for each in self.replies) if aim is Aim.DUEL else ()
        return Question(self.matchup, prices, budget, aim, attacks, replies)

    def changes(self, plan: Plan) -> list[Change]:
        return [
            Change(kind, line, each, getattr(plan, kind))
            for kind, line, each in self._lines()
            if line and each and getattr(plan, kind)
        ]

    def after(self, plan: Plan) -> Matchup:
        dice = {change.kind: change.dice for change in self.changes(plan)}
        return improved(self.matchup, dice.get("offensive", 0), dice.get("damage", 0))
