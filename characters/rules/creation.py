"""A new character: its first scores, levels, credits and gear."""

from typing import NamedTuple

from characters.rules.choices import Build, Choices, HouseRules, Level, Possession
from characters.rules.dice import Dice, Kind, roll_formula
from characters.rules.entries import CharacterClass, Item, Species, SuggestedBuild
from characters.rules.formula import parse
from characters.rules.formula_talents import even_purchases
from characters.rules.hit_dice import hit_dice
from characters.rules.library import Library
from characters.rules.options import class_options, standing_at
from characters.rules.refusal import Refusal
from characters.rules.scores import STANDARD_ARRAY, arranged
from characters.rules.sheet import sheet
from characters.rules.standing import Standing
from characters.rules.suggestions import suggested_picks, suggestion_for
from characters.rules.tables import ABILITIES


class Newcomer(NamedTuple):
    choices: Choices
    credits: int
    # The slug of the suggested build that it follows, if any.
    suggestion: str


def hit_die_for(standing: Standing, character_class: CharacterClass, number: int, dice: Dice) -> int | None:
    """A new level's die: rolled if the table says so, and otherwise the average until the player says."""
    rolled = hit_dice(standing, character_class, number)
    return rolled.roll(dice).total if rolled.count and standing.build.house.hit_points == "roll" else None


def _credits(character_class: CharacterClass, dice: Dice | None) -> int:
    """Rolled or, with no dice, the average."""
    if not character_class.starting_credits:
        return 0
    formula = parse(character_class.starting_credits).bound(dict.fromkeys(("bab", "bdb", *ABILITIES), 0))
    if dice:
        return max(roll_formula(formula, Kind.DAMAGE, {}, dice).total, 0)
    return max(formula.constant + sum(t.number * (t.sides + 1) * t.multiplier for t in formula.dice) // 2, 0)


def _with_points_spent(choices: Choices, library: Library) -> Choices:
    """On its own attacking talent if it has one, or else on the one that everyone has."""
    unspent = sheet(choices, library)
    attacking = (line for line in unspent.formula_talents.values() if line.offensive and line.defensive)
    line = min(attacking, key=lambda each: each.talent.everyone, default=None)
    return choices._replace(purchases=even_purchases(line, unspent.talent_points.total)) if line else choices


def newcomer(
    library: Library, house: HouseRules, dice: Dice, *, name: str, species: str, start: str, level: int = 1
) -> Newcomer:
    """`start` is a class, to choose everything oneself, or a suggested build, which fills it all in."""
    followed = library.find(SuggestedBuild, start)
    character_class = library.find(CharacterClass, followed.character_class if followed else start)
    if character_class is None or library.find(Species, species) is None:
        raise Refusal("Choose a species and a class from the lists.")
    most = min(len(character_class.levels), library.ruleset.max_level)
    if not 1 <= level <= most:
        raise Refusal(f"A {character_class.name} can start at levels 1 to {most}.")
    standing = standing_at(Build(species=species, house=house), library, 0)
    rolls = (hit_die_for(standing, character_class, number, dice) for number in range(1, level + 1))
    build = standing.build._replace(levels=tuple(Level(character_class.slug, die) for die in rolls))
    suggestion = followed or suggestion_for(build, library)
    abilities = standing.abilities
    order = [
        ability for ability in dict.fromkeys((*suggestion.abilities, *abilities)) if ability in abilities
    ]
    scores = arranged(STANDARD_ARRAY, order)
    build = build._replace(scores=tuple(scores.get(ability, STANDARD_ARRAY[-1]) for ability in ABILITIES))
    option = next((o for o in class_options(build, library, 1) if o.character_class is character_class), None)
    if option is None or option.reasons:
        reasons = "; ".join(option.reasons) if option else "It is retired"
        raise Refusal(f"This character cannot start as a {character_class.name}. {reasons}.")
    # A build's gear is chosen to fit the average purse.
    credits, gear = _credits(character_class, None if followed else dice), list(character_class.starting_gear)
    if followed:
        build = build._replace(picks=tuple(suggested_picks(build, library, followed)))
        for item in (library.find(Item, slug) for slug in followed.gear):
            if item and item.slug not in house.banned and (item.cost or 0) <= credits:
                credits -= item.cost or 0
                gear.append(item.slug)
    possessions = tuple(
        Possession(slug, quantity=gear.count(slug), equipped=True) for slug in dict.fromkeys(gear)
    )
    choices = Choices(name, build=build, possessions=possessions)
    if followed is None:
        return Newcomer(choices, credits, "")
    return Newcomer(_with_points_spent(choices, library), credits, followed.slug)
