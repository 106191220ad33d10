"""Match the entries of a Feats, Talents or Force Powers line to the library.

One entry can hold several picks: "Weapon Proficiency (pistols, rifles)", "Force Training x2", or two feats
that lost the comma between them.
"""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeVar

from characters.rules.entries import Feature
from characters.transfer.brackets import one_line, split_outside, take_brackets
from characters.transfer.catalog import Catalog
from characters.transfer.spelling import Names, key

T = TypeVar("T")

MOST_REPEATS = 20
LONGEST_NAME_IN_WORDS = 8
TIMES = re.compile(r"(?i)(?:x\s?)?(\d{1,2})(?:\s?x| times)?|\+(\d{1,2})|\+?(\d{1,2})d\d{1,2}")
TRAILING_TIMES = re.compile(r"(?i)(?:\s|(?<=[a-z]{3})(?=x\s?\d))(x\s?\d\d?|\d\d?\s?x?|\+\d\d?(?:d\d\d?)?)$")
LEADING_TIMES = re.compile(r"(?i)^(\d\d?\s?x?)\s")
# "Core p.85", "SoTG 16", "level 3": an aside with a figure or a page mark is never the feat's option.
CITATION = re.compile(r"(?i)\d|\b(?:p|pg|page)\.")
NUMERAL = re.compile(r"(?i)\s(?:[iv]{1,3}|\d)$")
# "Martial Arts I/II" or "I-III": joined up, the numerals would read as one.
NUMERALS = re.compile(r"(?i)(.+)\s(i{1,3})\s?(?:[-–/&,+]|and)\s?(?:i{1,3}\s?(?:[/&,+]|and)\s?)?(i{1,3})")


class Match(NamedTuple):
    """A pick. Without a feature, `written` is a name that the library lacks."""

    feature: Feature | None
    choice: str = ""
    written: str = ""
    # Not a pick: the whole of an entry that said more than its name.
    gloss: bool = False


def match_features(entries: Iterable[str], kind: str, catalog: Catalog) -> list[Match]:
    matcher = _Matcher(kind, catalog)
    return [match for entry in entries for match in matcher.entry(entry)]


def covering(text: str, match: Callable[[str], list[T] | None]) -> list[T] | None:
    """`text` as a run of names with nothing between them, if every word belongs to one."""
    words = split_outside(text, r"\s+(?![\s(])")
    # What the words from each place onward come to, filled in from the end.
    tails: dict[int, list[T]] = {len(words): []}
    for start in reversed(range(len(words))):
        for end in range(min(len(words), start + LONGEST_NAME_IN_WORDS), start, -1):
            if end in tails and (found := match(" ".join(words[start:end]))):
                tails[start] = found + tails[end]
                break
    return tails.get(0)


class _Matcher:
    def __init__(self, kind: str, catalog: Catalog) -> None:
        self.catalog = catalog
        self.names: Names[Feature] = catalog.features(kind)
        # What a bare option continues: "Weapon Proficiency: pistols, rifles".
        self.stems: list[str] = []

    def entry(self, text: str) -> list[Match]:
        found = self._known(text)
        if not found and (continued := self._continued(text)):
            return continued
        if not found and "\n" in text:
            lines = split_outside(text, r"\n")
            if len(lines) > 1 and any(self._known(line) for line in lines):
                return [match for line in lines for match in self.entry(line)]
        found = found or covering(text, self._known) or self._glossed(text)
        if not found:
            self.stems = []
            return [Match(None, "", one_line(text))]
        if feature := found[-1].feature:
            self.stems = [NUMERAL.sub("", take_brackets(feature.name)[0])]
        return found

    def _glossed(self, text: str) -> list[Match] | None:
        """A name with words about it on one side: "Dodge - +1 to Reflex", "Level 3: Dodge"."""
        sides = split_outside(text, r":|\s-\s?|^\d{1,2}(?:st|nd|rd|th)?[.)]?\s")
        # Between two marks, the last word labels what follows: "Jedi: Block Noble: Wealth".
        readings = [
            [side, side.rpartition(" ")[0] * (side in sides[1:-1])] for side in sides if sides != [text]
        ]
        found = [match for each in readings for match in next(filter(None, map(self._known, each)), [])]
        found = [
            match for match in found if not (match.feature and match.feature.choice and not match.choice)
        ]
        return [*found, Match(None, "", one_line(text), gloss=True)] if found else None

    def _continued(self, text: str) -> list[Match] | None:
        # "Armor Proficiency light, medium, pistols" runs on into the feat that takes those options.
        kin = [
            other.name for stem in self.stems for other in self.names.sharing_last_word(stem) if other.choice
        ]
        return next(filter(None, (self._with_options(stem, [text]) for stem in self.stems + kin)), None)

    def _known(self, text: str) -> list[Match] | None:
        text = one_line(text)
        if run := NUMERALS.fullmatch(text):
            line = [self.names.exact(f"{run[1]} {'I' * n}") for n in range(len(run[2]), len(run[3]) + 1)]
            return [Match(each, "", each.name) for each in line if each] if line and all(line) else None
        name, asides, count = _parts(text)
        # A figure may belong to the name: "Martial Arts 2 (Core p.86)".
        outside = take_brackets(text)[0]
        whole = self.names.exact(outside) if outside != name else None
        if whole := whole or (None if "," in text else self.names.exact(text)):
            return [Match(whole, "", whole.name)]
        found = self._named(name, asides)
        return [match for match in found or () for _ in range(_times(match.feature, count))] or None

    def _named(self, name: str, asides: list[str]) -> list[Match] | None:
        found = next(filter(None, (self._with_options(name, [aside]) for aside in asides)), None)
        if found:
            return found
        if feature := self.names.find(name):
            # An option that the library lacks makes the whole pick unknown: it would change the wrong number.
            return None if feature.choice and asides else [Match(feature, "", name)]
        # The option may stand outside brackets: "Skill Focus: Knowledge (Tactics)", "WP pistols".
        words = name.replace(":", " ").split()
        for cut in range(min(len(words) - 1, 4), 0, -1):
            option = " ".join(words[cut:])
            for options in ([f"{option} ({aside})" for aside in asides[:1]], [option]):
                if options and (found := self._with_options(" ".join(words[:cut]), options, partly=False)):
                    return found
        # Or before the name: "Light Armor Proficiency".
        for cut in range(1, min(len(words), 3)):
            if match := self._with_option(" ".join(words[cut:]), " ".join(words[:cut])):
                return [match]
        # "Martial Arts" alone is the first of its line.
        first = self.names.exact(f"{name} I")
        return [Match(first, "", first.name)] if first else None

    def _with_options(self, name: str, texts: list[str], *, partly: bool = True) -> list[Match] | None:
        options = [each for text in texts for each in options_in(text)]
        found = [self._with_option(name, option) for option in options]
        if not any(found) or not (partly or all(found)):
            return covering(texts[0], lambda option: [m] if (m := self._with_option(name, option)) else None)
        return [
            match or Match(None, "", f"{name} ({option})")
            for match, option in zip(found, options, strict=True)
        ]

    def _with_option(self, name: str, option: str) -> Match | None:
        written = f"{name} ({option})"
        feature = self.names.find(name)
        choice = self.catalog.options(feature.choice).find(option) if feature and feature.choice else None
        # Some options are entries of their own: "Armor Proficiency (Light)", "Martial Arts II".
        own = self.names.exact(written)
        if not own and not choice:
            own = self.names.find(written) or self.names.exact(f"{name} {_without_echo(option, name)}")
            own = own if own != feature else None
        if own:
            return Match(own, "", written)
        return Match(feature, choice, written) if choice else None


def bare_name(text: str) -> str:
    """An entry without its count or its page reference."""
    name, options, _ = _parts(text)
    return one_line(" ".join([name, *(f"({option})" for option in options)])) or text


def _without_echo(option: str, name: str) -> str:
    """The "light" of "Armor Proficiency (light armor)"."""
    return " ".join(word for word in option.split() if key(word) != key(name.partition(" ")[0]))


def _times(feature: Feature | None, count: str) -> int:
    """A plus sign gives the whole bonus: "Improved Damage Threshold (+10)" was taken twice."""
    figures = TIMES.fullmatch(count)
    if feature is None or feature.max_picks == 1 or figures is None:
        return 1
    times = int(figures[1] or figures[2] or figures[3])
    each = feature.effects[0].amount if feature.effects and not figures[1] else 1
    return max(1, min(times // max(each, 1), MOST_REPEATS))


def _parts(text: str) -> tuple[str, list[str], str]:
    """An entry's name, the asides that may be its options, and the figure for how often it was taken."""
    name, asides = take_brackets(text)
    counts = [aside for aside in asides if TIMES.fullmatch(aside)]
    if counted := TRAILING_TIMES.search(name) or LEADING_TIMES.search(name):
        counts.append(counted[1])
        name = (name[: counted.start()] + name[counted.end() :]).strip()
    options = [aside for aside in asides if aside and not CITATION.search(aside)]
    return name, options, counts[0].strip() if counts else ""


def options_in(text: str) -> list[str]:
    """ "pistols, rifles and simple", or "Knowledge (Tactics, Technology)", one option at a time."""
    found = []
    for option in split_outside(text, r"(?i)[,;/&]|\band\b"):
        stem, fields = take_brackets(option)
        several = split_outside(fields[0], r"[,;]") if len(fields) == 1 else []
        found += [f"{stem} ({field})" for field in several] if len(several) > 1 else [one_line(option)]
    return found
