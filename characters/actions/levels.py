"""Taking, planning, changing and dropping levels."""

from characters.actions.write import Actor, CharacterWrite, character_write
from characters.models import Level, Waiver
from characters.rules.creation import hit_die_for
from characters.rules.dice import Dice
from characters.rules.entries import CharacterClass
from characters.rules.hit_dice import hit_dice
from characters.rules.options import class_options
from characters.rules.refusal import Refusal
from characters.rules.sheet import Sheet
from characters.rules.validation import MOST_LEVELS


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
        die = None if planned else hit_die_for(sheet.standing, character_class, number, dice)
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
        sizes = {hit_dice(sheet.standing, each, number) if each else None for each in (old, character_class)}
        same_die = level.planned or len(sizes) == 1
        die = level.die if same_die else hit_die_for(sheet.standing, character_class, number, dice)
        write.update(level, character_class=slug, die=die)
        write.log("level", f"{write.character}’s level {number} becomes {character_class.name}")


def set_hit_die(
    actor: Actor, character_id: int, number: int, dice: Dice | None, typed: int | None = None
) -> None:
    """Roll the level's hit dice, or take the total of real ones. With neither, the average counts."""
    with character_write(actor, character_id) as write:
        level, sheet = level_row(write, number), write.sheet()
        if level.planned:
            raise Refusal("Hit points are settled when the level is taken.")
        rolled = hit_dice(sheet.standing, sheet.advancement.levels[number - 1].character_class, number)
        if not rolled.count:
            raise Refusal(f"Level {number} has no hit die to roll.")
        if typed is not None and not rolled.lowest <= typed <= rolled.highest:
            raise Refusal(
                f"{rolled.text} shows {rolled.lowest} to {rolled.highest}. Modifiers are added for you."
            )
        die = rolled.roll(dice).total if dice else typed
        if not write.character.npc and sheet.house.hit_points not in (("any", "roll") if die else ("any",)):
            raise Refusal("This campaign’s house rules set how hit points are gained.")
        write.update(level, die=die)
        how = f"{'rolled' if dice else 'typed'} {die} on {rolled.text}" if die else "the average"
        write.log("level", f"{write.character}’s hit points for level {number}: {how}")


def drop_level(actor: Actor, character_id: int, number: int) -> None:
    with character_write(actor, character_id) as write:
        character, level = write.character, level_row(write, number)
        if number != character.levels.count():
            raise Refusal("Only the last level can be removed. An earlier one can change its class.")
        write.delete(level)
        write.update(character, listed_levels=min(character.listed_levels, number - 1))
        write.log("level", f"{character} gives up level {number}")
