"""What importing some entries into a pack would do."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from characters.models.library.desk import Desk, Edit
from characters.packs.files import entry_digest
from characters.rules.entries import Entry


class Plan(NamedTuple):
    edits: list[Edit]
    # What the file would change, but for someone's edit here.
    kept: list[Edit]
    unchanged: int


def plan_import(desk: Desk, entries: Iterable[Entry], *, overwrite: bool, hide: bool) -> Plan:
    """An import adds and corrects, and deletes nothing. With `hide`, what is new to the pack is hidden."""
    loaded, edits, kept, unchanged = desk.loaded_digests(), list[Edit](), list[Edit](), 0
    for entry in entries:
        old = desk.own.get(entry.slug)
        if old and old.status == "hidden" and not desk.pack.site:
            # Whether players see it is this table's business, not the file's.
            entry = replace(entry, status="hidden")
        if entry == (old or (None if desk.pack.site else desk.below.entries.get(entry.slug))):
            unchanged += 1
        elif old is None:
            edits.append(Edit(None, replace(entry, status="hidden") if hide else entry))
        else:
            # Revealing what came in hidden is not an edit.
            as_loaded = (entry_digest(old), entry_digest(replace(old, status="hidden")))
            (edits if overwrite or loaded.get(entry.slug) in as_loaded else kept).append(Edit(old, entry))
    return Plan(edits, kept, unchanged)
