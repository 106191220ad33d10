"""What a list in the editor offers, and searching it by name."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import accumulate, chain, islice

from characters.models.fields import NAME_LENGTH
from characters.rules.library import Library, split
from characters.rules.references import POOLS, label, options, resolves
from characters.rules.sentences import kind_name

MOST_FOUND = 20
# Marks on a value: a talent tree to be made along with the entry, and typing that matched nothing.
NEW, TYPED = "+", "?"


class _Index:
    """Names in order, and as one text, so that a search reads only the names that could match."""

    def __init__(self, named: Mapping[str, str]) -> None:
        self.pairs = sorted((name.casefold(), value) for value, name in named.items())
        self.text = "\n".join(name for name, _ in self.pairs)
        self.ends = list(accumulate(len(name) + 1 for name, _ in self.pairs))

    def starting(self, wanted: str) -> Iterator[str]:
        first = bisect_left(self.pairs, (wanted, ""))
        return (value for name, value in self.pairs[first : first + MOST_FOUND] if name.startswith(wanted))

    def holding(self, words: list[str]) -> Iterator[str]:
        start = 0
        while words and (found := self.text.find(max(words, key=len), start)) >= 0:
            place = bisect_right(self.ends, found)
            name, value = self.pairs[place]
            start = self.ends[place]
            if all(word in name for word in words):
                yield value


@lru_cache(maxsize=64)
def _index(pool: str, library: Library) -> _Index:
    return _Index(options(pool, library))


class Offer:
    """What one pool offers in one library. `packs` names the packs, for the pool of those."""

    def __init__(self, pool: str, library: Library, packs: Mapping[str, str]) -> None:
        self.pool, self.library = pool, library
        self.options = packs if pool == "pack" else options(pool, library)

    def label(self, value: str) -> str:
        if value.startswith(NEW):
            return f"{value[1:]} (new tree)"
        if value in self.options:
            return self.options[value]
        return label(self.pool, value, self.library) if resolves(self.pool, value, self.library) else value

    def note(self, value: str) -> str:
        """The kind of entry, where the pool mixes several."""
        entry = self.library.entries.get(split(value)[0]) if POOLS[self.pool].kinds else None
        return kind_name(entry) if entry else ""

    def search(self, text: str) -> list[str]:
        """Names that start with the text come first. Its words may stand anywhere in the others."""
        wanted = " ".join(text.casefold().split())
        if not wanted:
            return list(islice(self.options, MOST_FOUND))
        index = _Index(self.options) if self.pool == "pack" else _index(self.pool, self.library)
        matches = chain(
            index.starting(wanted), islice(index.holding(re.findall(r"\w+", wanted)), 2 * MOST_FOUND)
        )
        values = list(dict.fromkeys(matches))[:MOST_FOUND]
        if self.pool == "tree" and not (values and self.options[values[0]].casefold() == wanted):
            values.append(NEW + " ".join(text.split())[:NAME_LENGTH])
        return values

    def typed(self, text: str) -> str:
        """What text left in the search box means: its one match, or else it stays marked as typing."""
        found = self.search(text)
        exact = [value for value in found if self.label(value).casefold() == text.casefold()]
        return (exact or found)[0] if len(exact or found) == 1 else TYPED + text
