"""Skill and ability checks."""

from typing import NamedTuple

from characters.rules.bearer import Bearer
from characters.rules.checks import Check
from characters.rules.dice import Kind
from characters.rules.entries import Skill
from characters.rules.numbers import Number, Part, nonzero
from characters.rules.tables import HEAVY_LOAD_PENALTY, SIZES

TRAINED_BONUS = 5


class SkillLine(NamedTuple):
    skill: Skill
    check: Check
    trained: bool
    # False for a skill that needs training or unlocking before it can be rolled at all.
    usable: bool
    # "second" or "better": which result a reroll keeps.
    reroll: str = ""
    # Another skill that may be rolled in its place.
    stand_in: "SkillLine | None" = None

    @property
    def modifier(self) -> Number:
        return self.check.number

    @property
    def best(self) -> "SkillLine":
        """The line to roll: this one, or its stand-in if that is higher."""
        other = self.stand_in
        return other if other and (not self.usable or other.modifier.total > self.modifier.total) else self


def skill_line(bearer: Bearer, skill: Skill, with_stand_in: bool = True) -> SkillLine:
    ledger, trained = bearer.ledger, skill.slug in bearer.standing.trained
    facts = {f"is:{skill.slug}", f"based:{skill.ability}"}
    ruleset = bearer.ruleset
    base = (
        Part("Base dice", ruleset.check_dice) if ruleset.check_dice else Part("Half level", bearer.level // 2)
    )
    parts = [base, bearer.ability_part(skill.ability)]
    if ruleset.rank_scale:
        parts.append(Part("Ranks", bearer.standing.ranks(skill.slug)[0]))
    if trained:
        facts.add("trained")
        parts.append(Part("Trained", TRAINED_BONUS))
    if skill.uses_size:
        parts += bearer.size_part(SIZES[bearer.size].stealth)
    if skill.armor_check:
        facts.add("armor-check")
        parts += bearer.armor_check_parts
        if bearer.is_heavy_laden:
            parts.append(Part("Heavy load", HEAVY_LOAD_PENALTY))
    parts += bearer.condition_parts
    advantage = ledger.advantage("check_advantage", facts)
    if ruleset.check_dice:
        label = "Advantage" if advantage > 0 else "Disadvantage"
        parts += nonzero(Part(label, advantage * ruleset.advantage_dice, passing=True))
    number = ledger.number("skill", parts, facts, subject=skill.slug)
    check = Check(number, Kind.SIXES) if ruleset.check_dice else Check(number, advantage=advantage)
    able = trained or not skill.trained_only
    unlocked = ledger.holds("unlock_skill", facts)
    usable = able and unlocked if skill.locked else able or unlocked
    reroll = (
        "better"
        if ledger.holds("reroll_better", facts)
        else "second"
        if ledger.holds("reroll", facts)
        else ""
    )
    others = [
        skill_line(bearer, other, with_stand_in=False)
        for line in (ledger.holding("stand_in", facts) if with_stand_in else ())
        if (other := bearer.library.find(Skill, line.effect.using))
    ]
    stand_in = max((other for other in others if other.usable), key=lambda o: o.modifier.total, default=None)
    return SkillLine(skill, check, trained, usable, reroll, stand_in)


def ability_check(bearer: Bearer, ability: str) -> Check:
    ledger, pool, facts = bearer.ledger, bearer.ruleset.check_dice, {f"based:{ability}"}
    parts = [*nonzero(Part("Base dice", pool)), bearer.ability_part(ability), *bearer.condition_parts]
    number = ledger.number("ability_checks", parts, facts)
    return Check(number, Kind.FIVES if pool else Kind.D20, ledger.advantage("check_advantage", facts))
