"""The game's fixed tables: abilities, sizes, ages, ranges and the condition track."""

from typing import NamedTuple

ABILITIES = {
    "str": "Strength",
    "dex": "Dexterity",
    "con": "Constitution",
    "int": "Intelligence",
    "wis": "Wisdom",
    "cha": "Charisma",
}
# No effect can test for a higher score, however high a score gets.
MOST_SCORE_TESTED = 100
DEFENSES = {"reflex": "Reflex", "fortitude": "Fortitude", "will": "Will"}


def modifier(score: int | None) -> int:
    """A missing score, such as a droid's Constitution, adds nothing."""
    return 0 if score is None else (score - 10) // 2


def experience_for(level: int) -> int:
    return 500 * level * (level - 1)


class Size(NamedTuple):
    reflex: int
    stealth: int
    threshold: int
    grapple: int
    carry: float
    unarmed: str
    bite: str
    # For a droid or a beast. A species' own adjustments include its size.
    strength: int
    dexterity: int
    constitution: int
    droid_hit_points: int


SIZES = {
    "fine": Size(10, 20, 0, -20, 0.01, "1", "1", -8, 8, 0, 0),
    "diminutive": Size(5, 15, 0, -15, 0.25, "1", "1d2", -6, 6, 0, 0),
    "tiny": Size(2, 10, 0, -10, 0.5, "1d2", "1d3", -4, 4, 0, 0),
    "small": Size(1, 5, 0, -5, 0.75, "1d3", "1d4", -2, 2, 0, 0),
    "medium": Size(0, 0, 0, 0, 1, "1d4", "1d6", 0, 0, 0, 0),
    "large": Size(-1, -5, 5, 5, 2, "1d6", "1d8", 8, -2, 8, 10),
    "huge": Size(-2, -10, 10, 10, 5, "1d8", "2d6", 16, -4, 16, 20),
    "gargantuan": Size(-5, -15, 20, 15, 10, "2d6", "3d6", 24, -4, 24, 50),
    "colossal": Size(-10, -20, 50, 20, 20, "3d6", "4d6", 32, -4, 32, 100),
}
SIZE_RANK = {size: rank for rank, size in enumerate(SIZES)}
SMALL_DROID_SPEED = 4
UNARMED_STEPS = ("1", "1d2", "1d3", "1d4", "1d6", "1d8", "1d10", "1d12")


def _aged(body: int, dex: int, mind: int) -> dict[str, int]:
    return {"str": body, "dex": dex, "con": body, "int": mind, "wis": mind, "cha": mind}


AGES = {
    "child": _aged(-4, -2, -2),
    "young adult": _aged(-1, -1, -1),
    "adult": _aged(0, 0, 0),
    "middle age": _aged(-1, -1, 1),
    "old": _aged(-3, -3, 2),
    "venerable": _aged(-6, -6, 3),
}

# The last square of point-blank, short, medium and long range.
RANGES = {
    "thrown": (6, 8, 10, 12),
    "pistol": (20, 40, 60, 80),
    "simple": (20, 40, 60, 80),
    "rifle": (30, 60, 150, 300),
    "heavy": (50, 100, 250, 500),
}
STUN_SETTING_RANGE = 6

ARMOR_CHECK_PENALTY = {"light": -2, "medium": -5, "heavy": -10}
HEAVY_LOAD_PENALTY = -10

# The book gives no figure for the last step, so it keeps the one above it.
CONDITION_PENALTY = (0, -1, -2, -5, -10, -10)
HALF_SPEED_STEP = 4
HELPLESS_STEP = 5
