"""Between library rows and the immutable entries that rules and pack files use."""

import dataclasses
from collections import defaultdict
from collections.abc import Callable, Collection
from functools import cache
from typing import Any

from django.apps import apps
from django.core.exceptions import ValidationError
from django.db import models, transaction

from characters.models.library.entry import Entry as EntryRow
from characters.models.library.pack import Pack, touch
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


@cache
def _names(kind: type) -> tuple[str, ...]:
    return tuple(field.name for field in dataclasses.fields(kind))


def columns_of(kind: type) -> tuple[str, ...]:
    return tuple(name for name in _names(kind) if name not in CHILDREN)


def children_of(kind: type) -> tuple[str, ...]:
    return tuple(name for name in _names(kind) if name in CHILDREN)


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
def store_entries(
    pack: Pack, entries: Collection[Entry], digest: Callable[[Entry], str] | None = None
) -> None:
    """Add each to the pack, or replace the one with its slug. `digest` marks them as loaded from a file."""
    stored = EntryRow.objects.filter(pack=pack, slug__in=[entry.slug for entry in entries])
    keys = dict(stored.values_list("slug", "pk"))
    kinds = {type(entry) for entry in entries if entry.slug in keys}
    old = {
        (kind, row.slug): row for kind in kinds for row in model_of(kind).objects.filter(pk__in=keys.values())
    }
    children: dict[type, list[Any]] = defaultdict(list)
    for entry in entries:
        row = old.get((type(entry), entry.slug)) if entry.slug in keys else model_of(type(entry))(pack=pack)
        if row is None:
            raise Refusal(f"The slug “{entry.slug}” already belongs to another kind of entry.")
        if digest:
            row.shipped_digest = digest(entry)
        # Past PackRow.save, because the token is replaced once, below.
        models.Model.save(_filled(row, entry, entry.name or entry.slug))
        for name in children_of(type(entry)):
            kind = CHILDREN[name]
            children[kind] += (
                _filled(model_of(kind)(entry=row), item, f"{entry.name}, {name} {place}")
                for place, item in enumerate(getattr(entry, name), 1)
            )
    for kind, rows in children.items():
        if keys:
            model_of(kind).objects.filter(entry__in=keys.values()).delete()
        model_of(kind).objects.bulk_create(rows)
    touch([pack.pk])
