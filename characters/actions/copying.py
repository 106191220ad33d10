"""A copy of a character, to try another build or to play at a second table."""

from characters.actions.library import store_edits
from characters.actions.new_character import store_character
from characters.actions.personal import store_portrait
from characters.actions.roster import require_owner_or_gm
from characters.actions.write import Actor, table_write
from characters.models import Character, Notes, Portrait
from characters.models.access import character_access
from characters.models.fields import NAME_LENGTH
from characters.models.library.desk import Edit, character_pack
from characters.models.library.stack import Shelf
from characters.models.loading import sheet_of
from characters.rules.references import closure, slugs_chosen

SUFFIX = " (copy)"
COPIED_COLUMNS = ("ruleset", "score_method", "suggestion", "experience", "credits")


def copy_character(actor: Actor, character_id: int) -> Character:
    """The copy is the actor's, in no campaign, with the homebrew it uses. An NPC's stays beside it."""
    access = character_access(actor.user_id, character_id, edit=True)
    require_owner_or_gm(access)
    original = access.character
    with table_write(actor, original.campaign_id if original.npc else None) as write:
        sheet = sheet_of(original)
        choices = sheet.choices._replace(name=original.name[: NAME_LENGTH - len(SUFFIX)] + SUFFIX)
        copy = store_character(write, choices, **{name: getattr(original, name) for name in COPIED_COLUMNS})
        table = Shelf([copy.campaign_id or 0]).library_of(copy).entries
        used = closure(slugs_chosen(choices), sheet.library).values()
        if edits := [Edit(None, entry) for entry in used if table.get(entry.slug) != entry]:
            store_edits(actor.user_id, character_pack(copy), edits, "Copied")
        for notes in Notes.objects.filter(character=original):
            Notes.objects.create(character=copy, text=notes.text)
        for portrait in Portrait.objects.filter(character=original):
            store_portrait(copy, bytes(portrait.image))
        write.log("roster", f"{copy} is copied from {original}", character=copy, secret=copy.npc)
    return copy
