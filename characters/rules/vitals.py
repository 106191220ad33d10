"""Hit points, speed and the resources that run out."""

from typing import NamedTuple

from characters.rules.advancement import LevelLine
from characters.rules.bearer import Bearer
from characters.rules.effects import about
from characters.rules.entries import Feature
from characters.rules.hit_dice import hit_dice, species_formula
from characters.rules.numbers import Number, Part, nonzero
from characters.rules.tables import HALF_SPEED_STEP, SIZE_RANK, SIZES, SMALL_DROID_SPEED


class Resource(NamedTuple):
    most: Number
    spent: int

    @property
    def left(self) -> int:
        return max(self.most.total - self.spent, 0)


class UseLine(NamedTuple):
    """A feature with limited uses, or a Force power in the suite."""

    feature: Feature
    most: int
    spent: int

    @property
    def left(self) -> int:
        return max(self.most - self.spent, 0)


def hit_die(bearer: Bearer, line: LevelLine) -> int | None:
    """What a level's die counts as. A house rule overrides a player's roll without erasing it."""
    if bearer.choices.npc or line.number <= bearer.choices.build.listed_levels:
        return line.level.die
    if bearer.house.hit_points == "maximum":
        return hit_dice(bearer.standing, line.character_class, line.number).highest
    return None if bearer.house.hit_points == "average" else line.level.die


def hit_points(bearer: Bearer) -> Number:
    formula, last = species_formula(bearer.standing), bearer.ruleset.last_hit_dice_level
    if formula:
        # Lasting values only: a base bonus that is running must not add hit points.
        bonuses = formula.parts({**bearer.modifiers, "bab": bearer.standing.bab, "bdb": 0})
    else:
        bonuses = (("Constitution", bearer.modifiers["con"]),)
    each_level = sum(amount for _, amount in bonuses)
    lines = bearer.advancement.levels[: last or None]
    parts: list[Part] = []
    # Counted in halves, because averages are summed before they are rounded down.
    averaged = average_halves = floor_halves = 0
    for line in lines:
        character_class, die = line.character_class, hit_die(bearer, line)
        dice = hit_dice(bearer.standing, character_class, line.number)
        label = f"Level {line.number}, {character_class.name}"
        if not dice.count:
            starting = character_class.starting_hit_points if line.number == 1 else 0
            halves = 2 * starting
            parts += nonzero(Part(label, starting))
        elif die is None:
            halves = dice.lowest + dice.highest
            averaged, average_halves = averaged + dice.count, average_halves + halves
        else:
            halves = 2 * die
            parts.append(Part(f"{label} ({dice.text})", die))
        floor_halves += max(2 - halves - 2 * each_level, 0)
    parts += nonzero(
        Part(f"Average of {averaged} hit {'die' if averaged == 1 else 'dice'}", average_halves // 2),
        *(
            Part(
                f"{label or bearer.library.name(bearer.choices.build.species)} {amount:+d} × {len(lines)}",
                amount * len(lines),
            )
            for label, amount in bonuses
        ),
        Part("At least 1 a level", (average_halves + floor_halves) // 2 - average_halves // 2),
        Part(f"{bearer.size.title()} droid", SIZES[bearer.size].droid_hit_points if bearer.droid else 0),
    )
    number = bearer.ledger.number("hit_points", parts)
    return number.plus("At least 1", max(1 - number.total, 0))


def speed(bearer: Bearer) -> Number:
    species, armor = bearer.standing.species, bearer.armor
    base = Part(species.name, species.speed) if species else Part("Base", 6)
    if bearer.droid and SIZE_RANK[bearer.size] < SIZE_RANK["medium"]:
        base = Part(f"{bearer.size.title()} droid", min(base.value, SMALL_DROID_SPEED))
    slowed = armor is not None and armor.category != "light" and not bearer.ledger.holds("armor_speed")
    cut = Part("Heavy load" if bearer.is_heavy_laden else armor.name if armor else "", 0)
    if slowed or bearer.is_heavy_laden:
        # A talent that lengthens the stride is cut with it. A passing burst, or a change by hand, is not.
        stride = (part for part in bearer.ledger.number("speed").parts if part.source and not part.passing)
        natural = base.value + sum(part.value for part in stride)
        cut = cut._replace(value=natural * 3 // 4 - natural)
    number = bearer.ledger.number("speed", [base, *nonzero(cut)])
    number = number.plus("No less than 0", max(-number.total, 0), passing=True)
    limits = (
        (bearer.is_helpless, "Helpless", 0),
        (bearer.ruleset.d20 and bearer.load.weight > bearer.load.strain, "Too much to move", 0),
        (bearer.ruleset.d20 and bearer.load.is_straining, "Straining under the load", 1),
        (
            bearer.ruleset.d20 and bearer.play.condition >= HALF_SPEED_STEP,
            "Condition track",
            number.total // 2,
        ),
    )
    for holds, label, most in limits:
        if holds:
            return number.plus(label, min(most - number.total, 0), passing=True)
    return number


def run_multiplier(bearer: Bearer) -> int:
    armor = bearer.armor
    encased = armor is not None and armor.category == "heavy" and not bearer.ledger.holds("armor_speed")
    return (3 if encased or bearer.is_heavy_laden else 4) + bearer.ledger.total("run")


def force_points(bearer: Bearer) -> Resource:
    """The pool is replaced at each level, from the base of the class just taken."""
    classes = (line.character_class for line in reversed(bearer.advancement.levels))
    latest = next((each for each in classes if each.force_points), None)
    parts = [Part(latest.name, latest.force_points), Part("Half level", bearer.level // 2)] if latest else []
    most = (
        Number(0) if bearer.ledger.holds("no_force_points") else bearer.ledger.number("force_points", parts)
    )
    return Resource(most, bearer.play.force_points_spent)


def force_point_dice(bearer: Bearer) -> tuple[int, int]:
    """How many dice a Force Point rolls, of which the best counts, and their sides."""
    dice = 1 if bearer.level < 8 else 2 if bearer.level < 15 else 3
    return dice + bearer.ledger.total("force_point_dice"), 6 + bearer.ledger.total("force_point_sides")


def destiny_points(bearer: Bearer) -> Resource:
    parts = [Part("One a heroic level", bearer.heroic_level)]
    most = bearer.ledger.number("destiny_points", parts) if bearer.house.destiny_points else Number(0)
    return Resource(most, bearer.play.destiny_points_spent)


def second_winds(bearer: Bearer) -> Resource:
    parts = nonzero(Part("Heroic character", int(bearer.heroic_level > 0 and bearer.ruleset.d20)))
    return Resource(bearer.ledger.number("second_winds", parts), bearer.play.second_winds_spent)


def natural_healing(bearer: Bearer) -> Number:
    if bearer.droid:
        return Number(0)
    return bearer.ledger.number("natural_healing", [Part("Character level", bearer.level)])


def use_lines(bearer: Bearer) -> dict[str, UseLine]:
    spent, lines = dict(bearer.play.spent), dict[str, UseLine]()
    for feature, _, _, _, times in bearer.held.values():
        if each := feature.uses or int(feature.kind == "power"):
            earlier = lines[feature.slug].most if feature.slug in lines else 0
            more = 0 if earlier else bearer.ledger.total("uses", about(feature.slug))
            lines[feature.slug] = UseLine(feature, earlier + each * times + more, spent.get(feature.slug, 0))
    return lines
