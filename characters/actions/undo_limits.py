"""Rules that span several rows, which an undo out of order could break though each field is as it was left.

Each is asked about one row after the whole event has been reversed. Another app registers its own.
"""

from collections.abc import Collection
from functools import singledispatch
from typing import NamedTuple

from django.db.models import Model

from characters.actions.write import Write
from characters.models import ActiveEffect, Adjustment, Character, Level, Possession, Purchase
from characters.models.access import role_in
from characters.models.loading import sheet_of
from characters.rules.entries import Feature


class Reversal(NamedTuple):
    """What an undo did to a row. One that it removed has no `restored` columns."""

    write: Write
    restored: Collection[str]
    # The row was removed or brought back, rather than changed.
    whole: bool


@singledispatch
def obstacle(row: Model, reversal: Reversal) -> str:
    """Why the row cannot be left like this; blank if it can. Players read it, so it names no secret."""
    return ""


@obstacle.register
def _level(row: Level, reversal: Reversal) -> str:
    """A level's number is its place, so only the last comes and goes, and plans come after what is taken."""
    later = Level.objects.filter(character=row.character_id, pk__gt=row.pk)
    clash = (reversal.whole and later.exists()) or (row.planned and later.filter(planned=False).exists())
    return "a later level has been added since" * clash


@obstacle.register
def _armor(row: Possession, reversal: Reversal) -> str:
    if not (row.equipped and "equipped" in reversal.restored):
        return ""
    worn = [
        o.possession.id for o in sheet_of(row.character).inventory if o.is_armor and o.possession.equipped
    ]
    return "other armor has been put on since" * (row.pk in worn and len(worn) > 1)


@obstacle.register
def _fixed_number(row: Adjustment, reversal: Reversal) -> str:
    if not (row.fixed and reversal.restored):
        return ""
    same = Adjustment.objects.filter(character=row.character_id, target=row.target, subject=row.subject)
    return "that number has been set again since" * same.filter(fixed=True).exclude(pk=row.pk).exists()


@obstacle.register
def _toggle(row: ActiveEffect, reversal: Reversal) -> str:
    if not (row.entry and "entry" in reversal.restored):
        return ""
    sheet = sheet_of(row.state.character, row.state_id)

    def group(slug: str) -> tuple[str, str]:
        feature = sheet.library.find(Feature, slug)
        return (feature.toggle_group, "") if feature and feature.toggle_group else ("", slug)

    rivals = [active for active in sheet.play.actives if group(active.entry) == group(row.entry)]
    return "another effect has taken its place" * (len(rivals) > 1)


@obstacle.register
def _purchase(row: Purchase, reversal: Reversal) -> str:
    locked = not reversal.write.is_gm and row.character.states.get(own=True).in_encounter
    return "only a GM can undo a purchase during an encounter" * locked


@obstacle.register
def _loan(row: Character, reversal: Reversal) -> str:
    if row.borrower_id is None or "borrower_id" not in reversal.restored:
        return ""
    return "its borrower has left the campaign" * (role_in(row.borrower_id, row.campaign) is None)
