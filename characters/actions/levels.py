"""Taking, planning, changing and dropping levels."""

from characters.actions.write import Actor, CharacterWrite, character_write
from characters.models import Level, Waiver
from characters.models.library.classes import MOST_LEVELS
from characters.rules.creation import hit_die_for
from characters.rules.dice import Dice
from characters.rules.entries import CharacterClass
from characters.rules.options import class_options
from characters.rules.refusal import Refusal
from characters.rules.sheet import Sheet


def level_row(write: CharacterWrite, number: int) -> Level:
    levels = list(write.character.levels.all())
    if not 1 <= number <= len(levels):
        raise Refusal(f"{write.character} has no level {number}.")
    return levels[number - 1]


def add_waiver(write: CharacterWrite, slug: str) -> None:
    if not write.is_gm:
        raise Refusal("Only the GM can waive a prerequisite.")
    if not write.character.waivers.filter(entry=slug).exists():
        write.create(Waiver(character=write.character, entry=slug))


def _allowed_class(
    write: CharacterWrite, sheet: Sheet, number: int, slug: str, waive: bool
) -> CharacterClass:
    options = class_options(sheet.choices.build, sheet.library, number, sheet.play.dark_side)
    option = next((option for option in options if option.character_class.slug == slug), None)
    if option is None:
        raise Refusal("Choose a class from the list.")
    if option.reasons and not waive:
        raise Refusal(f"{option.character_class.name} is closed. {'; '.join(option.reasons)}.")
    if option.reasons:
        add_waiver(write, slug)
    return option.character_class


def take_level(
    actor: Actor, character_id: int, slug: str, dice: Dice, *, planned: bool = False, waive: bool = False
) -> int:
    """Returns the level's number. Taking a level that was planned keeps the picks planned for it."""
    with character_write(actor, character_id) as write:
        character, sheet = write.character, write.sheet()
        made = len(sheet.choices.build.levels)
        number = (made if planned else sheet.level) + 1
        if number > MOST_LEVELS:
            raise Refusal(f"A character can have at most {MOST_LEVELS} levels.")
        character_class = _allowed_class(write, sheet, number, slug, waive)
        die = None if planned else hit_die_for(character_class, sheet.house, dice)
        if number <= made:
            write.update(level_row(write, number), character_class=slug, die=die, planned=False)
        else:
            write.create(Level(character=character, character_class=slug, die=die, planned=planned))
        if not planned:
            # A new level replaces the pool of Force Points.
            write.update(write.state, force_points_spent=0)
        text = f"{character} {'plans' if planned else 'takes'} level {number} as {character_class.name}"
        write.log("level", text + (f", rolling {die} for hit points" if die else ""))
        return number


def change_class(
    actor: Actor, character_id: int, number: int, slug: str, dice: Dice, waive: bool = False
) -> None:
    """Picks that no longer fit, at this level or later, are kept and flagged."""
    with character_write(actor, character_id) as write:
        level, sheet = level_row(write, number), write.sheet()
        if level.character_class == slug:
            return
        character_class = _allowed_class(write, sheet, number, slug, waive)
        old = sheet.library.find(CharacterClass, level.character_class)
        same_die = level.planned or (old is not None and old.hit_die == character_class.hit_die)
        die = level.die if same_die else hit_die_for(character_class, sheet.house, dice)
        write.update(level, character_class=slug, die=die)
        write.log("level", f"{write.character}’s level {number} becomes {character_class.name}")


def set_hit_die(actor: Actor, character_id: int, number: int, dice: Dice | None) -> None:
    """Roll the level's die, from the system's dice or typed ones. With no dice it counts as its average."""
    with character_write(actor, character_id) as write:
        level, sheet = level_row(write, number), write.sheet()
        if level.planned or not sheet.advancement.levels[number - 1].rolls_hit_die:
            raise Refusal(f"Level {number} has no hit die to roll.")
        if sheet.house.hit_points not in ("any", "roll" if dice else "any") and not write.character.npc:
            raise Refusal("This campaign’s house rules set how hit points are gained.")
        sides, die, how = sheet.advancement.levels[number - 1].character_class.hit_die, None, "the average"
        if dice:
            with dice:
                (die,) = dice.faces([sides])
            how = f"{die} on a {'real ' * dice.typed}d{sides}"
        write.update(level, die=die)
        write.log("level", f"{write.character}’s hit points for level {number}: {how}")


def drop_level(actor: Actor, character_id: int, number: int) -> None:
    with character_write(actor, character_id) as write:
        character, level = write.character, level_row(write, number)
        if number != character.levels.count():
            raise Refusal("Only the last level can be removed. An earlier one can change its class.")
        write.delete(level)
        write.update(character, listed_levels=min(character.listed_levels, number - 1))
        write.log("level", f"{character} gives up level {number}")
