"""How hard an encounter is, and what overcoming it is worth."""

from collections.abc import Sequence
from typing import NamedTuple

USUAL_PARTY = 4
EXPERIENCE_PER_LEVEL = 200
LEAST_EXPERIENCE = 100
# An opponent this far below the party's level is worth a tenth.
TRIVIAL_GAP = 5


class Rating(NamedTuple):
    level: int
    # Blank when there is no party to compare with.
    difficulty: str
    experience: int
    share: int


def rating(challenges: Sequence[int], hero_levels: Sequence[int]) -> Rating:
    heroes = len(hero_levels) or USUAL_PARTY
    level = max(sum(challenges) // 3 + USUAL_PARTY - heroes, 0) if challenges else 0
    party_level = sum(hero_levels) // heroes
    experience = sum(
        max(EXPERIENCE_PER_LEVEL * challenge, LEAST_EXPERIENCE)
        // (10 if party_level - challenge >= TRIVIAL_GAP else 1)
        for challenge in challenges
    )
    above = level - party_level
    difficulty = "easy" if above < -1 else "fair" if above <= 1 else "hard" if above <= 3 else "deadly"
    return Rating(level, difficulty if hero_levels and challenges else "", experience, experience // heroes)
