"""Whether a character meets an entry's prerequisites, and what is missing if not."""

from characters.rules.entries import Entry, Prerequisite
from characters.rules.library import join, split
from characters.rules.sentences import prerequisite_phrase
from characters.rules.standing import Standing
from characters.rules.tables import SIZE_RANK


def _reached(prerequisite: Prerequisite, standing: Standing) -> int | None:
    """How far the character is, for the prerequisites that count something."""
    subjects = prerequisite.subjects
    match prerequisite.kind:
        case "score":
            return max((standing.scores.get(ability, 0) for ability in subjects), default=0)
        case "bab":
            return standing.bab
        case "level":
            return standing.level
        case "class_level":
            return max((standing.class_levels[slug] for slug in subjects), default=0)
        case "talents":
            return standing.count("talent", subjects)
        case "techniques":
            return standing.count("technique")
        case "dark_side":
            return standing.dark_side
    return None


def met(prerequisite: Prerequisite, choice: str, standing: Standing) -> bool:
    reached = _reached(prerequisite, standing)
    if reached is not None:
        return reached >= prerequisite.amount
    subjects = [with_choice(subject, choice) for subject in prerequisite.subjects]
    match prerequisite.kind:
        case "max_score":
            return all(standing.scores.get(ability, 0) <= prerequisite.amount for ability in subjects)
        case "has":
            return any(standing.has(subject) for subject in subjects)
        case "lacks":
            return not any(standing.has(subject) for subject in subjects)
        case "species":
            return standing.build.species in subjects
        case "trained":
            return not standing.trained.isdisjoint(subjects)
        case "proficient":
            return any(standing.is_proficient(subject) for subject in subjects or [choice])
        case "size":
            return any(SIZE_RANK[standing.size] >= SIZE_RANK[size] for size in subjects)
        case "fallen":
            return standing.dark_side >= standing.scores.get("wis", 1)
    # What is left is story, which only a waiver settles.
    return False


def with_choice(subject: str, choice: str) -> str:
    slug, own = split(subject)
    return choice if subject == "chosen" else join(slug, choice) if own == "chosen" else subject


def _shortfall(prerequisite: Prerequisite, choice: str, standing: Standing) -> str:
    phrase = prerequisite_phrase(prerequisite, standing.library, choice)
    reached = _reached(prerequisite, standing)
    if reached is None:
        return f"Needs {phrase}"
    if prerequisite.kind == "bab":
        return f"Needs {phrase} ({reached:+d} at level {standing.level})"
    if reached and prerequisite.kind in ("talents", "techniques"):
        return f"Needs {phrase} ({prerequisite.amount - reached} more)"
    return f"Needs {phrase} (has {reached})" if reached else f"Needs {phrase}"


def unmet(entry: Entry, choice: str, standing: Standing) -> list[str]:
    """Each prerequisite that does not hold, in words."""
    return [
        _shortfall(prerequisite, choice, standing)
        for prerequisite in entry.prerequisites
        if not met(prerequisite, choice, standing)
    ]
