"""The pack file format: TOML with a [pack] table and an array of tables for each kind of entry."""

import hashlib
import json
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import tomli_w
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
    # The ruleset that a supplement adds to.
    ruleset: str = ""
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


def entry_digest(entry: Entry) -> str:
    """Defaults are left out, so a field added in a later version does not make an entry look edited."""
    return hashlib.sha256(json.dumps(entry_table(entry), sort_keys=True).encode()).hexdigest()


def entry_tables(entries: Iterable[Entry]) -> dict[str, list[dict[str, Any]]]:
    """What `read_entries` reads."""
    tables: dict[str, list[dict[str, Any]]] = {name: [] for name in KINDS}
    for entry in entries:
        tables[KIND_NAMES[type(entry)]].append(entry_table(entry))
    return {name: rows for name, rows in tables.items() if rows}


def read_entries(tables: dict[str, Any]) -> tuple[Entry, ...]:
    """Entries from plain data: a list of tables under each kind's name."""
    entries: dict[str, Entry] = {}
    for name, rows in tables.items():
        if name not in KINDS or not isinstance(rows, list):
            raise Refusal(f"“{name}” is not a list of entries. The kinds are: {', '.join(KINDS)}.")
        for number, row in enumerate(rows, 1):
            called = f" ({str(row['name'])[:100]})" if isinstance(row, dict) and "name" in row else ""
            entry = _validated(KINDS[name], row, f"{name} {number}{called}")
            if entries.setdefault(entry.slug, entry) is not entry:
                raise Refusal(f"Two entries have the slug “{entry.slug}”.")
    return tuple(entries.values())


def read_pack(text: str) -> PackFile:
    try:
        tables = tomllib.loads(text)
    except ValueError as error:
        raise Refusal(f"This is not a pack file: {error}.") from None
    except RecursionError:
        raise Refusal("This is not a pack file: its brackets nest too deeply.") from None
    if "pack" not in tables:
        raise Refusal("This is not a pack file: it has no [pack] table with a slug and a name.")
    header = _validated(PackHeader, tables.pop("pack"), "[pack]")
    if header.format > FORMAT:
        raise Refusal(f"This pack has format {header.format}, which needs a newer Datapad.")
    return PackFile(header, read_entries(tables))


def write_pack(file: PackFile) -> str:
    header = {name: value for name, value in vars(file.header).items() if value}
    return tomli_w.dumps({"pack": header, **entry_tables(file.entries)})


def shipped_texts() -> dict[str, str]:
    """Each shipped pack by slug. Its folder's files, joined, are one pack file."""
    return {
        header.parent.name: "\n".join(
            file.read_text(encoding="utf-8") for file in sorted(header.parent.glob("*.toml"))
        )
        for header in sorted(SHIPPED.glob("*/pack.toml"))
    }


@cache
def shipped_entries(pack: str) -> dict[str, Entry]:
    text = shipped_texts().get(pack)
    return {entry.slug: entry for entry in read_pack(text).entries} if text else {}
