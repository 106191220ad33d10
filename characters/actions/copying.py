"""A copy of a character, to try another build or to play at a second table."""

from characters.actions.homebrew import as_own
from characters.actions.imports import store_file
from characters.actions.roster import require_owner_or_gm
from characters.actions.write import Actor, table_write
from characters.models import Character
from characters.models.access import character_access
from characters.models.exports import character_files
from characters.models.fields import NAME_LENGTH
from characters.models.library.stack import Shelf, entries_by_slug

SUFFIX = " (copy)"


def copy_character(actor: Actor, character_id: int) -> Character:
    """The copy is the actor's, in no campaign, with the homebrew it uses. An NPC's stays beside it."""
    access = character_access(actor.user_id, character_id, edit=True)
    require_owner_or_gm(access)
    original = access.character
    with table_write(actor, original.campaign_id if original.npc else None) as write:
        (file,) = character_files([original])
        shelf = Shelf([write.campaign.pk] if write.campaign else [], [original.pk])
        # What the copy's own table has stays the table's, so that the copy follows its later edits.
        at_hand = shelf.library(original.ruleset, write.campaign, secrets=original.npc).entries
        version = shelf.characters.get(original.pk)
        brought = {entry.slug: entry for entry in file.homebrew} | dict(
            entries_by_slug(version) if version else {}
        )
        file = file._replace(
            choices=file.choices._replace(name=original.name[: NAME_LENGTH - len(SUFFIX)] + SUFFIX),
            homebrew=tuple(as_own(entry) for slug, entry in brought.items() if at_hand.get(slug) != entry),
        )
        copy = store_file(write, file)
        write.log("roster", f"{copy} is copied from {original}", character=copy, secret=copy.npc)
    return copy
