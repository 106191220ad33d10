"""Loads the shipped packs: adds what is new and corrects what nobody edited."""

import hashlib
import json

from django.db import transaction

from characters.models import Pack
from characters.models.library.entry import Entry as EntryRow
from characters.models.library.storage import read_entries, store_entry
from characters.packs.files import PackFile, entry_table, read_pack, shipped_texts
from characters.rules.entries import Entry


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def entry_digest(entry: Entry) -> str:
    """Defaults are left out, so a field added in a later version does not make an entry look edited."""
    return _digest(json.dumps(entry_table(entry), sort_keys=True))


@transaction.atomic
def load_pack(file: PackFile, digest: str) -> Pack:
    header = file.header
    pack, _ = Pack.objects.get_or_create(site=True, slug=header.slug)
    pack.name, pack.summary, pack.shipped_digest = header.name, header.summary, digest
    pack.save()
    stored = {entry.slug: entry for entry in read_entries(pack=pack.pk).values()}
    shipped = dict(EntryRow.objects.filter(pack=pack).values_list("slug", "shipped_digest"))
    unedited = {slug for slug, entry in stored.items() if entry_digest(entry) == shipped[slug]}
    for entry in file.entries:
        if entry.slug not in stored or (entry.slug in unedited and entry != stored[entry.slug]):
            store_entry(pack, entry, entry_digest(entry))
    # Characters may still hold an entry that is no longer shipped.
    EntryRow.objects.filter(pack=pack, slug__in=unedited - {e.slug for e in file.entries}).update(
        status="retired"
    )
    return pack


def load_shipped() -> None:
    loaded = dict(Pack.objects.filter(site=True).values_list("slug", "shipped_digest"))
    for slug, text in shipped_texts().items():
        if loaded.get(slug) != _digest(text):
            load_pack(read_pack(text), _digest(text))
