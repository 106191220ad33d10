"""Loads the shipped packs: adds what is new and corrects what nobody edited."""

import hashlib
from dataclasses import replace

from django.db import transaction

from characters.models import Pack
from characters.models.library.entry import Entry as EntryRow
from characters.models.library.storage import read_entries, store_entries
from characters.packs.files import PackFile, entry_digest, read_pack, shipped_texts


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


@transaction.atomic
def load_pack(file: PackFile, digest: str) -> Pack:
    header = file.header
    pack, _ = Pack.objects.get_or_create(site=True, slug=header.slug)
    pack.name, pack.summary, pack.shipped_digest = header.name, header.summary, digest
    pack.ruleset = header.ruleset
    pack.save()
    stored = {entry.slug: entry for entry in read_entries(pack=pack.pk).values()}
    shipped = dict(EntryRow.objects.filter(pack=pack).values_list("slug", "shipped_digest"))
    unedited = {slug for slug, entry in stored.items() if entry_digest(entry) == shipped[slug]}
    # Characters may still hold an entry that is no longer shipped.
    dropped = [replace(stored[slug], status="retired") for slug in unedited - {e.slug for e in file.entries}]
    due = []
    for entry in (*file.entries, *dropped):
        old = stored.get(entry.slug)
        correctable = type(old) is type(entry) and (entry.slug in unedited or old == entry)
        if old is None or (correctable and shipped[entry.slug] != entry_digest(entry)):
            due.append(entry)
    store_entries(pack, due, entry_digest)
    return pack


def load_shipped() -> None:
    loaded = dict(Pack.objects.filter(site=True).values_list("slug", "shipped_digest"))
    for slug, text in shipped_texts().items():
        if loaded.get(slug) != _digest(text):
            load_pack(read_pack(text), _digest(text))
