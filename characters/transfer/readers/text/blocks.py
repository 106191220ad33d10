"""Find where one stat block ends and the next begins."""

import re
from collections import Counter

from characters.transfer.brackets import hide_brackets
from characters.transfer.readers.text.header import CHALLENGE, find_class_line
from characters.transfer.spelling import Known

# What every block states once. When one comes round again, a new block has begun somewhere before it.
LANDMARK = re.compile(
    r"(?P<defenses>(?<![a-z]{2})ref(?:lex)?(?:\s{1,2}defen[sc]e)?[\s:]{0,3}\d\d?\b[^+]{0,120}?fort)"
    r"|(?P<scores>str(?:ength)?[\s:]{0,3}\d\d?\b.{0,20}?dex)",
    re.IGNORECASE | re.DOTALL,
)
# The end of the last entry of the block before, when no line break marks it.
LAST_ENTRY = re.compile(r"(?s).*(?:[,;:]\s\S{1,40}|\)|\+\d{1,2})\s(?=\S)")


def likely_count(text: str) -> int:
    """How many blocks there are, judged quickly, so that too many can be refused unread."""
    return max(Counter(landmark.lastgroup for landmark in LANDMARK.finditer(text)).values(), default=1)


def blocks(text: str, known: Known) -> list[str]:
    starts = [0]
    seen: set[str | None] = set()
    previous = 0
    for landmark in LANDMARK.finditer(text):
        if landmark.lastgroup in seen:
            start = _block_start(text[previous : landmark.start()], known)
            if start is not None:
                starts.append(previous + start)
                seen.clear()
        seen.add(landmark.lastgroup)
        previous = landmark.end()
    return [text[start:end].strip() for start, end in zip(starts, [*starts[1:], len(text)], strict=True)]


def _block_start(gap: str, known: Known) -> int | None:
    """Where the next block's name starts, in text that runs from the end of one block into the next."""
    line = find_class_line(gap, known)
    challenges = [match.start() for match in CHALLENGE.finditer(gap)]
    if line and line.confidence > 4:
        near = [start for start in challenges if line.start - 200 < start < line.start]
        name_ends = near[0] if near else line.start
    elif challenges:
        name_ends = challenges[-1]
    else:
        return None
    before = gap[:name_ends].rstrip()
    start = before.rfind("\n") + 1
    title = before[start:]
    if start and len(title) <= 80 and not re.match(r"(?i)possessions|skills|equipment|feats", title):
        return start
    last_entry = LAST_ENTRY.match(hide_brackets(title))
    return start + last_entry.end() if last_entry else name_ends
