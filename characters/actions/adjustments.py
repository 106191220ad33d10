"""Changes to a number by hand, each with its reason."""

from characters.actions.new_character import MOST_ROWS
from characters.actions.write import Actor, character_write
from characters.models import Adjustment, Event
from characters.rules import choices
from characters.rules.library import join, split
from characters.rules.refusal import Refusal
from characters.rules.sentences import target_phrase
from characters.rules.sheet import Sheet

_ANY_SHEET = ("hit_points", "bab", "attack", "speed", "damage_reduction", "natural_healing", "ability_checks")
_D20 = (
    *("reflex", "fortitude", "will", "defenses", "flat_footed_reflex", "threshold", "damage", "grapple"),
    *("shield_rating", "force_points", "destiny_points", "second_winds"),
)
_POOLS = ("bdb", "talent_points", "offensive_dice", "defensive_dice", "formula_dice", "formula_damage")
# These stand for several numbers, which cannot all be set to one value.
_GROUPS = ("defenses", "skill", "attack", "ability_checks")


def adjustable(sheet: Sheet) -> dict[str, str]:
    """What can be adjusted, as "target" or "target:subject", with its name."""
    targets = [*_ANY_SHEET, *(_D20 * sheet.ruleset.d20), *(_POOLS * sheet.ruleset.pools)]
    targets += [join("ability", ability) for ability in sheet.scores]
    targets += ["skill", *(join("skill", line.skill.slug) for line in sheet.skills)]
    phrases = {target: target_phrase(*split(target), sheet.library) for target in targets}
    return {target: phrase[0].upper() + phrase[1:] for target, phrase in phrases.items()}


def described(adjustment: choices.Adjustment, sheet: Sheet) -> str:
    phrase = target_phrase(adjustment.target, adjustment.subject, sheet.library)
    if adjustment.fixed:
        return f"{phrase[0].upper()}{phrase[1:]} set to {adjustment.amount}"
    return f"{adjustment.amount:+d} to {phrase}"


def adjust(
    actor: Actor, character_id: int, target: str, amount: int, reason: str, fixed: bool = False
) -> Event:
    with character_write(actor, character_id) as write:
        sheet = write.sheet()
        if target not in adjustable(sheet):
            raise Refusal("That number cannot be adjusted.")
        if fixed and target in _GROUPS:
            raise Refusal("That is several numbers, so it can be raised or lowered but not set.")
        if len(sheet.choices.adjustments) >= MOST_ROWS:
            raise Refusal(f"A character can have at most {MOST_ROWS:,} adjustments.")
        target, subject = split(target)
        names = {"character": write.character, "target": target, "subject": subject, "fixed": fixed}
        for earlier in Adjustment.objects.filter(**names) if fixed else ():
            write.delete(earlier)
        write.create(Adjustment(**names, amount=amount, reason=reason))
        what = described(choices.Adjustment(target, amount, reason, subject, fixed), sheet)
        return write.log("adjustment", f"{sheet.name}: {what} ({reason})")


def remove_adjustment(actor: Actor, character_id: int, row: int) -> Event:
    with character_write(actor, character_id) as write:
        sheet = write.sheet()
        adjustment = next((each for each in sheet.choices.adjustments if each.id == row), None)
        if adjustment is None:
            raise Refusal("That adjustment is already gone.")
        write.delete(Adjustment.objects.get(pk=row))
        return write.log("adjustment", f"{sheet.name}: no longer {described(adjustment, sheet)}")
