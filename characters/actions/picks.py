"""Filling a level's choices, and the GM's waivers."""

from characters.actions.levels import add_waiver, level_row
from characters.actions.new_character import MOST_ROWS
from characters.actions.write import Actor, CharacterWrite, character_write
from characters.models import Pick
from characters.rules.advancement import advance
from characters.rules.library import join, split
from characters.rules.options import SlotOptions, without
from characters.rules.refusal import Refusal
from characters.rules.slots import EXTRA, SLOT_KINDS
from characters.rules.suggestions import suggested_picks, suggestion_for


def _own_pick(write: CharacterWrite, pick_id: int) -> Pick:
    found = write.character.picks.filter(pk=pick_id).first()
    if found is None:
        raise Refusal("That choice has already been changed.")
    return found


def _require_extras(write: CharacterWrite) -> None:
    """A stat block is nothing but extras, so whoever plays one may edit them."""
    if not (write.is_gm or write.character.listed_levels):
        raise Refusal("Only the GM can give or take away something outside a level’s choices.")


def make_pick(
    actor: Actor,
    character_id: int,
    level: int,
    kind: str,
    reference: str,
    replacing: int | None = None,
    waive: bool = False,
) -> None:
    """Level 0 with the kind "extra" gives something outside any slot."""
    with character_write(actor, character_id) as write:
        character, sheet = write.character, write.sheet()
        library, dark_side = sheet.library, sheet.play.dark_side
        build = without(sheet.choices.build, replacing)
        if (level, kind) == (0, EXTRA):
            _require_extras(write)
            row, label = None, "outside any level"
        else:
            row, slots = level_row(write, level), advance(build, library, dark_side).levels[level - 1].slots
            if not any(slot.kind == kind and slot.open for slot in slots):
                raise Refusal("That choice is full. Remove or replace a pick first.")
            label = f"{SLOT_KINDS[kind].one}, level {level}"
        if len(build.picks) >= MOST_ROWS:
            raise Refusal(f"A character can have at most {MOST_ROWS:,} picks.")
        slug, choice = split(reference)
        option = SlotOptions(build, library, level, kind, dark_side).find(slug)
        if option is None:
            raise Refusal("Choose something from the list.")
        if waive and choice in option.waivable:
            add_waiver(write, slug)
            label += ", allowed by the GM"
        elif choice not in option.choices:
            raise Refusal(
                f"{library.name(reference)} is closed. {'; '.join(option.reasons) or 'Choose from the list'}."
            )
        if replacing:
            old = _own_pick(write, replacing)
            if (old.level_id, old.slot) != (row.pk if row else None, kind):
                raise Refusal("That pick belongs to another choice.")
            write.update(old, entry=slug, choice=choice, label="")
        else:
            write.create(Pick(character=character, level=row, slot=kind, entry=slug, choice=choice))
        write.log("build", f"{character} chooses {library.name(reference)} ({label})")


def drop_pick(actor: Actor, character_id: int, pick_id: int) -> None:
    with character_write(actor, character_id) as write:
        pick = _own_pick(write, pick_id)
        if pick.slot == EXTRA:
            _require_extras(write)
        name = pick.label or write.sheet().library.name(join(pick.entry, pick.choice))
        write.delete(pick)
        write.log("build", f"{write.character} gives up {name}")


def fill_suggested(actor: Actor, character_id: int) -> None:
    with character_write(actor, character_id) as write:
        character, sheet = write.character, write.sheet()
        build, library = sheet.choices.build, sheet.library
        picks = suggested_picks(
            build, library, suggestion_for(build, library, character.suggestion), sheet.play.dark_side
        )
        if not picks:
            raise Refusal("There is nothing to suggest for the choices that are open.")
        levels = list(character.levels.all())
        for level, slot, entry, choice, _, _ in picks:
            write.create(
                Pick(character=character, level=levels[level - 1], slot=slot, entry=entry, choice=choice)
            )
        names = ", ".join(library.name(join(pick.entry, pick.choice)) for pick in picks)
        write.log("build", f"{character} takes the suggestions: {names}")


def set_waiver(actor: Actor, character_id: int, slug: str, waived: bool) -> None:
    with character_write(actor, character_id) as write:
        character, library = write.character, write.sheet().library
        if not write.is_gm:
            raise Refusal("Only the GM can waive a prerequisite.")
        if waived and slug not in library.entries:
            raise Refusal("That is not in the library.")
        if waived:
            add_waiver(write, slug)
        for waiver in () if waived else character.waivers.filter(entry=slug):
            write.delete(waiver)
        write.log(
            "build",
            f"The GM {'allows' if waived else 'no longer allows'} {library.name(slug)} for {character}",
        )
