"""Between library rows and the immutable entries that rules and pack files use."""

import dataclasses
from collections import defaultdict
from typing import Any

from django.apps import apps
from django.core.exceptions import ValidationError
from django.db import transaction

from characters.models.library.entry import Entry as EntryRow
from characters.models.library.pack import Pack
from characters.rules import entries
from characters.rules.entries import KINDS, Entry
from characters.rules.refusal import Refusal

# The fields of an entry that are tables of their own.
CHILDREN: dict[str, type] = {
    "effects": entries.Effect,
    "prerequisites": entries.Prerequisite,
    "levels": entries.ClassLevel,
    "tiers": entries.Tier,
    "improvements": entries.Improvement,
}


def model_of(kind: type) -> Any:
    """The model that has the name of a class in `rules.entries`."""
    return apps.get_model("characters", kind.__name__)


def columns_of(kind: type) -> tuple[str, ...]:
    return tuple(field.name for field in dataclasses.fields(kind) if field.name not in CHILDREN)


def children_of(kind: type) -> tuple[str, ...]:
    return tuple(field.name for field in dataclasses.fields(kind) if field.name in CHILDREN)


def frozen(kind: type, values: dict[str, Any]) -> Any:
    return kind(
        **{name: tuple(value) if isinstance(value, list) else value for name, value in values.items()}
    )


def read_entries(**lookups: Any) -> dict[int, Entry]:
    """The entries whose rows match, such as `pack=3` or `pk=7`, by row, in a fixed number of queries."""
    through_entry = {f"entry__{lookup}": value for lookup, value in lookups.items()}
    children: dict[tuple[int, str], list[Any]] = defaultdict(list)
    for name, kind in CHILDREN.items():
        for values in model_of(kind).objects.filter(**through_entry).values("entry_id", *columns_of(kind)):
            children[values.pop("entry_id"), name].append(frozen(kind, values))
    found = {}
    for kind in KINDS.values():
        for values in model_of(kind).objects.filter(**lookups).order_by("pk").values("pk", *columns_of(kind)):
            key = values.pop("pk")
            found[key] = frozen(kind, values | {name: children[key, name] for name in children_of(kind)})
    return found


def _filled(row: Any, source: Any, place: str) -> Any:
    for name in columns_of(type(source)):
        value = getattr(source, name)
        setattr(row, name, list(value) if isinstance(value, tuple) else value)
    try:
        row.clean_fields(exclude={"pack", "entry", "entry_ptr"})
    except ValidationError as error:
        field, messages = next(iter(error.message_dict.items()))
        raise Refusal(f"{place}, {field}: {messages[0]}") from None
    return row


@transaction.atomic
def store_entry(pack: Pack, entry: Entry, shipped_digest: str | None = None) -> EntryRow:
    """Add the entry to the pack, or replace the one with its slug."""
    model, old = model_of(type(entry)), EntryRow.objects.filter(pack=pack, slug=entry.slug).first()
    row = model.objects.filter(pk=old.pk).first() if old else model(pack=pack)
    if row is None:
        raise Refusal(f"The slug “{entry.slug}” already belongs to another kind of entry, {old}.")
    if shipped_digest is not None:
        row.shipped_digest = shipped_digest
    _filled(row, entry, entry.name or entry.slug).save()
    for name in children_of(type(entry)):
        child_model = model_of(CHILDREN[name])
        if old:
            child_model.objects.filter(entry=row).delete()
        if items := getattr(entry, name):
            child_model.objects.bulk_create(
                _filled(child_model(entry=row), item, f"{entry.name}, {name} {place}")
                for place, item in enumerate(items, 1)
            )
    stored: EntryRow = row
    return stored
