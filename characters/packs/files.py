"""The pack file format: TOML with a [pack] table and an array of tables for each kind of entry."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from characters.rules.entries import KINDS, Entry, Strict
from characters.rules.refusal import Refusal

FORMAT = 1
SHIPPED = Path(__file__).parent
KIND_NAMES = {kind: name for name, kind in KINDS.items()}


@dataclass(frozen=True, kw_only=True)
class PackHeader(Strict):
    slug: str
    name: str
    summary: str = ""
    format: int = FORMAT


@dataclass(frozen=True)
class PackFile:
    header: PackHeader
    entries: tuple[Entry, ...]


@cache
def _adapter(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def _validated(kind: type, table: object, place: str) -> Any:
    try:
        return _adapter(kind).validate_python(table)
    except ValidationError as error:
        fault = error.errors()[0]
        field = " ".join(str(step + 1 if isinstance(step, int) else step) for step in fault["loc"])
        raise Refusal(
            f"{place}, {field}: {fault['msg']}." if field else f"{place}: {fault['msg']}."
        ) from None


def entry_table(entry: Entry) -> dict[str, Any]:
    """The entry as plain data, without the fields that hold their defaults."""
    kind: type = type(entry)
    table: dict[str, Any] = _adapter(kind).dump_python(entry, mode="json", exclude_defaults=True)
    return table


def read_entries(tables: dict[str, Any]) -> tuple[Entry, ...]:
    """Entries from plain data: a list of tables under each kind's name."""
    entries: dict[str, Entry] = {}
    for name, rows in tables.items():
        if name not in KINDS or not isinstance(rows, list):
            raise Refusal(f"“{name}” is not a list of entries. The kinds are: {', '.join(KINDS)}.")
        for number, row in enumerate(rows, 1):
            entry = _validated(KINDS[name], row, f"{name} {number}")
            if entries.setdefault(entry.slug, entry) is not entry:
                raise Refusal(f"Two entries have the slug “{entry.slug}”.")
    return tuple(entries.values())


def read_pack(text: str) -> PackFile:
    try:
        tables = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise Refusal(f"This is not a pack file: {error}.") from None
    header = _validated(PackHeader, tables.pop("pack", None), "[pack]")
    if header.format > FORMAT:
        raise Refusal(f"This pack has format {header.format}, which needs a newer Datapad.")
    return PackFile(header, read_entries(tables))


def shipped_texts() -> dict[str, str]:
    """Each shipped pack by slug. Its folder's files, joined, are one pack file."""
    return {
        header.parent.name: "\n".join(
            file.read_text(encoding="utf-8") for file in sorted(header.parent.glob("*.toml"))
        )
        for header in sorted(SHIPPED.glob("*/pack.toml"))
    }
