"""Skill and ability checks."""

from typing import NamedTuple

from characters.rules.bearer import Bearer
from characters.rules.entries import Skill
from characters.rules.numbers import Number, Part
from characters.rules.tables import HEAVY_LOAD_PENALTY, SIZES

TRAINED_BONUS = 5


class SkillLine(NamedTuple):
    skill: Skill
    modifier: Number
    trained: bool
    # False for a skill that needs training or unlocking before it can be rolled at all.
    usable: bool
    # "second" or "better": which result a reroll keeps.
    reroll: str = ""
    # Another skill that may be rolled in its place.
    stand_in: "SkillLine | None" = None

    @property
    def best(self) -> "SkillLine":
        """The line to roll: this one, or its stand-in if that is higher."""
        other = self.stand_in
        return other if other and (not self.usable or other.modifier.total > self.modifier.total) else self


def skill_line(bearer: Bearer, skill: Skill, with_stand_in: bool = True) -> SkillLine:
    ledger, trained = bearer.ledger, skill.slug in bearer.standing.trained
    facts = {f"is:{skill.slug}", f"based:{skill.ability}"}
    parts = [Part("Half level", bearer.level // 2), bearer.ability_part(skill.ability)]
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
    modifier = ledger.number("skill", parts + bearer.condition_parts, facts, subject=skill.slug)
    usable = (trained or not skill.trained_only) and (not skill.locked or ledger.holds("unlock_skill", facts))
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
    return SkillLine(skill, modifier, trained, usable, reroll, stand_in)


def ability_check(bearer: Bearer, ability: str) -> Number:
    parts = [bearer.ability_part(ability), *bearer.condition_parts]
    return bearer.ledger.number("ability_checks", parts, {f"based:{ability}"})
