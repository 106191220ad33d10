"""What a level rolls for hit points: its class's die or, where the species has them, its hit dice."""

from dataclasses import dataclass

from characters.rules.dice import Dice, Kind, Roll, roll_formula
from characters.rules.entries import CharacterClass
from characters.rules.formula import DiceTerm, Formula, parse
from characters.rules.standing import Standing


@dataclass(frozen=True)
class HitDice:
    """The dice alone. Ability modifiers are added on the sheet, so that a later change reaches back."""

    count: int
    sides: int

    @property
    def lowest(self) -> int:
        return self.count

    @property
    def highest(self) -> int:
        return self.count * self.sides

    @property
    def text(self) -> str:
        return f"d{self.sides}" if self.count == 1 else f"{self.count}d{self.sides}"

    def roll(self, dice: Dice) -> Roll:
        return roll_formula(Formula(dice=(DiceTerm(self.count, self.sides),)), Kind.DAMAGE, {}, dice)


def species_formula(standing: Standing) -> Formula | None:
    return parse(standing.species.hit_dice) if standing.species and standing.species.hit_dice else None


def hit_dice(standing: Standing, character_class: CharacterClass, number: int) -> HitDice:
    """For the character's `number`th level. A count of zero means that there is nothing to roll."""
    ruleset, formula = standing.library.ruleset, species_formula(standing)
    if formula and formula.dice:
        count, sides = formula.dice_count, formula.dice[0].sides
    else:
        count, sides = (0 if formula else character_class.hit_dice), character_class.hit_die
    if number > ruleset.last_hit_dice_level > 0 or (number == 1 and character_class.starting_hit_points):
        return HitDice(0, sides)
    return HitDice(count + ruleset.starting_hit_dice * (number == 1), sides)
