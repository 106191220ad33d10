"""Work out a file's format and read it into drafts. Nothing here needs a database."""

import json
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

from pydantic import ValidationError
from pydantic_core import from_json

from characters.rules.refusal import Refusal
from characters.transfer.character_file import CharacterFile, is_datapad, read_character_file
from characters.transfer.draft import Draft, complaint
from characters.transfer.readers.foundry import is_foundry, read_foundry, units_of
from characters.transfer.readers.outline import is_outline, read_outline
from characters.transfer.readers.swse import is_swse, read_swse
from characters.transfer.readers.text.blocks import blocks, likely_count
from characters.transfer.readers.text.markup import plain_text
from characters.transfer.readers.text.stat_block import read_block
from characters.transfer.spelling import Known

Source = Draft | CharacterFile
Data = dict[str, Any]

MAX_FILE_BYTES = 10_000_000
MAX_TEXT_LENGTH = 4_000_000
MAX_CHARACTERS = 5000
# JSON from a chat comes in a code fence. One under a comment is refused as bad JSON, not as bad text.
JSON_OPENING = re.compile(
    r'(?:```\w*\s*)?(?=(?:(?://|#)[^\n]*\n\s*)?(?:(?:\[\s*)?\{\s*["}]|\[\s*[\]"]|\[\d+[,\]]))'
)
JSON_FORMATS: list[tuple[Callable[[Data], bool], Callable[[Data], Sequence[Source]]]] = [
    (is_datapad, read_character_file),
    (is_swse, read_swse),
    (is_foundry, read_foundry),
    (is_outline, read_outline),
]


def decode(content: bytes) -> str:
    if len(content) > MAX_FILE_BYTES:
        raise Refusal(f"A file can have at most {MAX_FILE_BYTES // 1_000_000} MB.")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise Refusal(
            "This file is not UTF-8 text. Save it as UTF-8, or copy its text and paste that. "
            "A campaign’s file goes to “Import a campaign”."
        ) from None


class Refused(NamedTuple):
    """One of several characters that could not be read, as it was written."""

    reason: str
    text: str


class Reading(NamedTuple):
    sources: list[Source]
    refused: list[Refused]

    @contextmanager
    def setting_aside(self, place: str, text: Callable[[], str]) -> Iterator[None]:
        try:
            with refusing(place):
                yield
        except Refusal as refusal:
            self.refused.append(Refused(str(refusal), text()))


def read(text: str, known: Known, most: int = MAX_CHARACTERS) -> Sequence[Source]:
    """Every character in `text`, or a Refusal for the first that cannot be read."""
    sources, refused = read_each(text, known, most)
    if refused:
        raise Refusal(refused[0].reason)
    return sources


def read_each(text: str, known: Known, most: int = MAX_CHARACTERS) -> Reading:
    """A character that cannot be read stops no other. A Refusal is about the text as a whole."""
    text = unicodedata.normalize("NFC", re.sub(r"\r\n?", "\n", text)).lstrip("\ufeff").strip()
    if not text:
        raise Refusal("There is nothing to import: the text is empty.")
    if opening := JSON_OPENING.match(text):
        return _read_json(text[opening.end() :].removesuffix("```"), most)
    if len(text) > MAX_TEXT_LENGTH:
        raise Refusal(
            f"Stat blocks can have at most {MAX_TEXT_LENGTH:,} characters in all. Import fewer at once."
        )
    text = plain_text(text)
    _require_at_most(most, likely_count(text))
    reading, found = Reading([], []), blocks(text, known)
    for number, block in enumerate(found, 1):
        with reading.setting_aside(f"Stat block {number}: " * (len(found) > 1), partial(str, block)):
            reading.sources.append(read_block(block, known))
    return reading


def _require_at_most(most: int, count: int) -> None:
    if count > most:
        raise Refusal(f"That is more than {most:,} characters. Import fewer at a time.")


@contextmanager
def refusing(place: str) -> Iterator[None]:
    """Turns a schema's complaint into a Refusal, and says where in the file either arose."""
    try:
        yield
    except ValidationError as error:
        raise Refusal(place + complaint(error)) from None
    except Refusal as refusal:
        raise Refusal(place + str(refusal)) from None


def _json_documents(text: str) -> list[tuple[str, Any]]:
    """One JSON value, a list of them, or one a line; each with the place to name in a refusal."""
    try:
        whole = from_json(text, allow_inf_nan=False)
    except ValueError as error:
        lines = text.split("\n")
        if not lines[0].rstrip().endswith("}") or len(lines) == 1:
            raise Refusal(f"This is not valid JSON: {error}.") from None
        return [(f"Line {n}: ", _json_line(n, line)) for n, line in enumerate(lines, 1) if line.strip()]
    if isinstance(whole, list):
        return [(f"Entry {number}: ", data) for number, data in enumerate(whole, 1)]
    return [("", whole)]


def _json_line(number: int, line: str) -> Any:
    try:
        return from_json(line.strip().lstrip("\ufeff"), allow_inf_nan=False)
    except ValueError as error:
        raise Refusal(f"Line {number} is not valid JSON: {str(error).replace('line 1 ', '')}.") from None


def _read_json(text: str, most: int) -> Reading:
    reading, documents = Reading([], []), _json_documents(text)
    _require_at_most(most, sum(max(len(units_of(data)), 1) for _, data in documents))
    for place, data in documents:
        with reading.setting_aside(place, partial(json.dumps, data, ensure_ascii=False)):
            reading.sources.extend(_read_document(data))
    if not any(reading):
        raise Refusal("This file holds no characters.")
    return reading


def _read_document(data: Any) -> Sequence[Source]:
    for recognises, reader in JSON_FORMATS:
        if isinstance(data, dict) and recognises(data):
            return reader(data)
    raise Refusal(
        "This JSON is not a character from Datapad, Foundry VTT, a .swse.json builder or an outline."
    )
