"""Making a character, and changing who it is: name, species, size, age and ability scores."""

from collections.abc import Mapping

from characters.actions.new_character import store_character
from characters.actions.write import Actor, CharacterWrite, character_write, table_write
from characters.models import Character
from characters.models.character import SCORE_COLUMNS, SCORE_METHODS
from characters.models.library.stack import campaign_library, ruleset_library
from characters.rules import scores as rules
from characters.rules.choices import HouseRules
from characters.rules.creation import newcomer
from characters.rules.dice import Dice
from characters.rules.entries import Species
from characters.rules.refusal import Refusal
from characters.rules.sheet import Sheet
from characters.rules.tables import experience_for

# With these the scores are a fixed set, to be placed.
PLACED_METHODS = ("standard", "rolled")


def create_character(
    actor: Actor,
    campaign_id: int | None,
    dice: Dice,
    *,
    ruleset: str,
    name: str,
    species: str,
    start: str,
    level: int,
) -> Character:
    """In a campaign, the character uses the campaign's ruleset."""
    with table_write(actor, campaign_id) as write:
        campaign = write.campaign
        library = campaign_library(campaign) if campaign else ruleset_library(ruleset)
        house = campaign.house_rules if campaign else HouseRules()
        made = newcomer(library, house, dice, name=name, species=species, start=start, level=level)
        write.subject = store_character(
            write,
            made.choices,
            ruleset=library.ruleset.slug,
            credits=made.credits,
            suggestion=made.suggestion,
            score_method="standard",
            experience=experience_for(level),
        )
        write.log("build", f"{name} is created at level {level}, with {made.credits:,} credits")
        return write.subject


def base_scores(sheet: Sheet) -> dict[str, int]:
    """The scores as chosen, for the abilities that the character has."""
    return {ability: sheet.standing.base_scores[ability] or 0 for ability in sheet.standing.abilities}


def _store_scores(write: CharacterWrite, scores: Mapping[str, int]) -> None:
    write.update(write.character, **{SCORE_COLUMNS[ability]: score for ability, score in scores.items()})


def _standard(sheet: Sheet) -> dict[str, int]:
    return rules.arranged(rules.STANDARD_ARRAY, rules.ranking(base_scores(sheet)))


def describe(actor: Actor, character_id: int, changed: Mapping[str, str | int]) -> None:
    """Change any of name, species, size, age and experience. Only the fields given are written.

    With `experience_shown`, experience changes by the difference, so that an award made meanwhile is kept.
    """
    with character_write(actor, character_id) as write:
        character, before, changed = write.character, write.sheet(), dict(changed)
        awarded = character.experience - int(changed.pop("experience_shown", character.experience))
        # Enter sends a box twice, and the second time its number is already there.
        if changed.get("experience", character.experience) != character.experience:
            changed["experience"] = max(int(changed["experience"]) + awarded, 0)
        changed = {name: value for name, value in changed.items() if getattr(character, name) != value}
        if not changed:
            return
        old_name, shown = character.name, dict(changed)
        if "species" in changed:
            species = before.library.find(Species, str(changed["species"]))
            if species is None or not species.is_available or species.slug in before.house.banned:
                raise Refusal("Choose a species from the list.")
            shown["species"] = species.name
            # A size picked for the old species, or a missing Con, would be wrong for the new one.
            lacks_con = character.constitution is None and not species.droid
            write.update(character, size="", constitution=10 if lacks_con else character.constitution)
        write.update(character, **changed)
        if "species" in changed and character.score_method == "standard":
            _store_scores(write, _standard(write.sheet()))
        write.log(
            "build",
            f"{old_name}: "
            + ", ".join(f"{name} is now {value or 'as usual'}" for name, value in shown.items()),
        )


def set_score(actor: Actor, character_id: int, ability: str, score: int) -> None:
    with character_write(actor, character_id) as write:
        sheet, method = write.sheet(), write.character.score_method
        old = base_scores(sheet)
        if ability not in old:
            raise Refusal(f"{write.character} has no such score.")
        new = rules.swapped(old, ability, score) if method in PLACED_METHODS else {**old, ability: score}
        if method == "points":
            left = rules.points_left(new, sheet.house.point_buy)
            if left is None:
                raise Refusal("Point buy takes scores from 8 to 18.")
            if left < 0 and score > old[ability]:
                raise Refusal(f"That is {-left} over the budget. Lower another score first.")
        if new != old:
            _store_scores(write, new)
            names = (
                f"{sheet.library.name(each)} {old[each]} → {new[each]}"
                for each in new
                if new[each] != old[each]
            )
            write.log("build", f"{write.character}: {', '.join(names)}")


def set_score_method(actor: Actor, character_id: int, method: str, dice: Dice) -> None:
    """Each choice of "rolled" is a new roll, and the log shows its dice."""
    with character_write(actor, character_id) as write:
        if method not in SCORE_METHODS:
            raise Refusal("Choose a way of making scores from the list.")
        sheet, text = write.sheet(), f"{write.character}’s scores: {SCORE_METHODS[method].lower()}"
        old = base_scores(sheet)
        if method == "standard":
            _store_scores(write, _standard(sheet))
        elif method == "rolled":
            rolls = rules.roll_scores(len(old), dice)
            _store_scores(write, rules.arranged((roll.total for roll in rolls), rules.ranking(old)))
            text += " " + ", ".join(f"{r.total} ({' '.join(str(die.face) for die in r.dice)})" for r in rolls)
        elif method == "points":
            left = rules.points_left(old, sheet.house.point_buy)
            if left is None or left < 0:
                _store_scores(write, dict.fromkeys(old, min(rules.POINT_COSTS)))
        write.update(write.character, score_method=method)
        write.log("build", text)
