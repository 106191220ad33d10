"""The whole check of entries before they are stored or played with. It needs no database."""

from collections.abc import Collection, Iterator

from django.core.exceptions import ValidationError

from characters.models.library.storage import columns_of, model_of
from characters.rules.entries import Entry
from characters.rules.library import Library
from characters.rules.references import parts
from characters.rules.refusal import Refusal
from characters.rules.sentences import kind_name
from characters.rules.validation import Fault, faults


def _limit_faults(entry: Entry) -> Iterator[Fault]:
    for part, rows, place in parts(entry):
        columns = model_of(type(part))._meta
        for name in columns_of(type(part)):
            try:
                columns.get_field(name).run_validators(getattr(part, name))
            except ValidationError as error:
                yield Fault(name, error.messages[0], rows, place)


def entry_faults(entry: Entry, before: Library, after: Library) -> list[Fault]:
    """What is wrong with an entry that, with any others, turns the library `before` into `after`."""
    replaced = before.entries.get(entry.slug)
    if replaced and type(replaced) is not type(entry):
        return [
            Fault("slug", f"“{entry.slug}” already belongs to the {kind_name(replaced)} {replaced.name}.")
        ]
    return list(_limit_faults(entry)) or faults(entry, after)


def require_sound(entries: Collection[Entry], library: Library) -> None:
    """Refuse entries that could not be added to the library together."""
    after = Library(library.ruleset, [*library.entries.values(), *entries])
    for entry in entries:
        if found := entry_faults(entry, library, after):
            raise Refusal(f"{(entry.name or entry.slug)[:100]}, {found[0]}")
