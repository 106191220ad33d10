"""A CSV or xlsx file as rows of text under a header, wherever that header stands."""

import csv
import io
import re
import unicodedata
import zipfile
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import Any, NamedTuple
from xml.etree.ElementTree import ParseError

from characters.rules.refusal import Refusal

MOST_ROWS = 5000
LAST_ROW = 2**20
MOST_COLUMNS = 100
MOST_UNZIPPED = 30_000_000
MOST_SHEETS = 20
ROWS_ABOVE_HEADER = 30
DELIMITERS = ",;\t|"

Rows = dict[int, list[str]]


class Column(NamedTuple):
    letter: str
    title: str
    # What it holds, or nothing for a column that is not understood.
    field: str


class Grid(NamedTuple):
    columns: list[Column]
    # Each with its number in the file.
    rows: list[tuple[int, list[str]]]


def decoded(content: bytes) -> str:
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise Refusal("This file is not UTF-8 text. From a spreadsheet, save it as “CSV UTF-8” or as .xlsx.")
    return text


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.12g}"
    return "" if cell is None else unicodedata.normalize("NFC", " ".join(str(cell).split()))


def _limited(rows: Iterable[Sequence[object]]) -> Rows:
    """The rows with something in them, by number. Spreadsheets trail many that are only formatted."""
    filled: Rows = {}
    for number, row in enumerate(rows, 1):
        if row.count(None) < len(row) and any(texts := list(map(_text, row[:MOST_COLUMNS]))):
            filled[number] = texts
        if len(filled) > MOST_ROWS + ROWS_ABOVE_HEADER or number > LAST_ROW:
            raise Refusal(f"A spreadsheet can have at most {MOST_ROWS:,} rows.")
    return filled


def _worksheets(content: bytes) -> dict[str, Rows]:
    # With NumPy, which it imports, openpyxl costs each worker 18 MB. It loads when it is first needed.
    from openpyxl import load_workbook

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(part.file_size for part in archive.infolist()) > MOST_UNZIPPED:
                raise Refusal("This workbook is too large once unpacked. Save the one sheet by itself.")
        book = load_workbook(io.BytesIO(content), read_only=True, data_only=True)
        if len(book.worksheets) > MOST_SHEETS:
            raise Refusal(f"This workbook has over {MOST_SHEETS} sheets. Save the one sheet by itself.")
        for sheet in book.worksheets:
            # Some programs record a sheet's size wrongly.
            sheet.reset_dimensions()
        return {
            sheet.title: _limited(sheet.iter_rows(max_col=MOST_COLUMNS, values_only=True))
            for sheet in book.worksheets
        }
    except (zipfile.BadZipFile, KeyError, ValueError, OSError, ParseError, TypeError, IndexError):
        raise Refusal("This workbook cannot be read. Save it again as .xlsx or as “CSV UTF-8”.") from None


def _header(rows: Rows, field_of: Callable[[str], str]) -> tuple[int, int]:
    """How many columns the likeliest header row names, and its number. It must have a name column."""
    named = (
        (number, set(map(field_of, row)) - {""}) for number, row in islice(rows.items(), ROWS_ABOVE_HEADER)
    )
    score, number = max(
        ((len(fields), -number) for number, fields in named if "name" in fields), default=(0, 0)
    )
    return score, -number


def _csv_rows(text: str, field_of: Callable[[str], str]) -> Rows:
    """Split at whichever delimiter gives the fullest header."""
    top = list(islice(io.StringIO(text, newline=""), ROWS_ABOVE_HEADER))

    def reader(lines: Iterable[str], delimiter: str, strict: bool = False) -> Any:
        return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)

    try:
        delimiter = max(DELIMITERS, key=lambda each: _header(_limited(reader(top, each)), field_of)[0])
        # People pad quoted cells with spaces, which a strict reader would refuse along with a stray quote.
        unpadded = re.sub(rf'" +(?=[{delimiter}\r\n]|$)', '"', text)
        return _limited(reader(io.StringIO(unpadded, newline=""), delimiter, strict=True))
    except csv.Error:
        raise Refusal(
            "A quotation mark opens a cell that it does not close. Save the file again from a spreadsheet."
        ) from None


def read_grid(content: bytes, field_of: Callable[[str], str], is_wanted: Callable[[str], bool]) -> Grid:
    """`field_of` reads a header cell. `is_wanted` picks a sheet by its name, where several would do."""
    if content.startswith(b"PK"):
        sheets = {title: rows for title, rows in _worksheets(content).items() if _header(rows, field_of)[0]}
        wanted = [title for title in sheets if is_wanted(title)] or list(sheets)
        if len(wanted) > 1:
            names = ", ".join(f"“{title}”" for title in wanted)
            raise Refusal(f"Several sheets could be meant: {names}. Save the one to import by itself.")
        rows = sheets[wanted[0]] if wanted else {}
    else:
        rows = _csv_rows(decoded(content), field_of)
    score, top = _header(rows, field_of)
    if not score:
        raise Refusal("No header row was found. The first row should name the columns, one of them Name.")
    header = rows[top]
    # Printed tables repeat their header on each page.
    body = [(number, row) for number, row in rows.items() if number > top and row != header]
    if spilt := next((number for number, row in body if any(row[len(header) :])), None):
        raise Refusal(f"Row {spilt} has more cells than the header. Quote any cell with a separator in it.")
    from openpyxl.utils import get_column_letter

    columns = [Column(get_column_letter(n), title, field_of(title)) for n, title in enumerate(header, 1)]
    return Grid(columns, [(number, (row + [""] * len(header))[: len(header)]) for number, row in body])
