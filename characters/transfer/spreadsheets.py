"""CSV that a spreadsheet opens as data, whatever users typed."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence

# Where a spreadsheet could start a cell: some locales split on semicolons, whatever the quoting.
FORMULA = re.compile(r"(?:^|(?<=[;\t\r\n]))(?=[ \"]{0,40}[=+\-@＝＋－＠])|^(?=\s)")
ROWS_A_CHUNK = 500

Cell = str | int | None


def inert(cell: Cell) -> Cell:
    """Numbers stay numbers. Text that could be a formula gets the apostrophe that marks text."""
    return FORMULA.sub("'", cell) if isinstance(cell, str) else cell


def csv_chunks(rows: Iterable[Sequence[Cell]]) -> Iterator[str]:
    # Without a byte order mark, Excel reads UTF-8 as the local code page.
    buffer = io.StringIO("\ufeff")
    buffer.seek(0, io.SEEK_END)
    writer = csv.writer(buffer)
    for number, row in enumerate(rows, 1):
        writer.writerow(map(inert, row))
        if number % ROWS_A_CHUNK == 0:
            yield buffer.getvalue()
            buffer.seek(0)
            buffer.truncate()
    yield buffer.getvalue()
