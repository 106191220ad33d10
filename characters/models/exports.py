"""Stored characters as files, in a fixed number of queries."""

from collections.abc import Sequence

from characters.models.character import Character
from characters.models.loading import sheets_of
from characters.models.personal import Notes, Portrait
from characters.packs.files import shipped_entries
from characters.rules.entries import Entry
from characters.rules.references import closure, slugs_chosen
from characters.rules.sheet import Sheet
from characters.transfer.character_file import COLUMNS, CharacterFile


def unshipped(entry: Entry, packs: Sequence[str]) -> bool:
    """Whether another Datapad with these packs would lack the entry, or have it differently."""
    versions = (shipped_entries(pack).get(entry.slug) for pack in reversed(packs))
    return next(filter(None, versions), None) != entry


def _homebrew_used(sheet: Sheet) -> tuple[Entry, ...]:
    library = sheet.library
    everyones = (entry.slug for entry in (*library.common_features, *library.common_weapons))
    used = closure([*slugs_chosen(sheet.choices), *everyones], library)
    return tuple(used[slug] for slug in sorted(used) if unshipped(used[slug], library.ruleset.packs))


def character_files(characters: Sequence[Character]) -> list[CharacterFile]:
    """With their notes, so only for those who may edit them. Load `campaign` with the characters."""
    notes = {row.character_id: row for row in Notes.objects.filter(character__in=characters)}
    portraits = dict(Portrait.objects.filter(character__in=characters).values_list("character_id", "image"))
    return [
        CharacterFile(
            sheet.choices,
            character.ruleset,
            {name: getattr(character, name) for name in COLUMNS},
            notes[character.pk].text if character.pk in notes else "",
            notes[character.pk].displaced if character.pk in notes else "",
            bytes(portraits.get(character.pk, b"")),
            _homebrew_used(sheet),
        )
        for character, sheet in zip(characters, sheets_of(characters), strict=True)
    ]
