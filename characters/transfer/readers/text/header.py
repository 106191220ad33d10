"""The top of a stat block: "Darth Krayt CL 20", then "Medium Human Jedi 7/Jedi Knight 4"."""

import re
from dataclasses import dataclass, field

from characters.rules.tables import AGES, SIZES
from characters.transfer.brackets import HIDDEN, bracket_spans, one_line, take_brackets
from characters.transfer.draft import MAX_LEVELS
from characters.transfer.spelling import DEGREE, Known, droid_species, key

CHALLENGE = re.compile(
    r"(?:\bstatistics\s{0,2})?[(\[]?\b(?:CL|challenge\slevel)[\s:]{0,3}(?P<level>\d{1,2})\b[)\]]?|\bstatistics\b",
    re.IGNORECASE,
)
SIZE = re.compile(rf"\b(?:{'|'.join(SIZES)})\b", re.IGNORECASE)
SIZE_LETTERS = {"t": "Tiny", "s": "Small", "m": "Medium", "med": "Medium", "l": "Large", "h": "Huge"}
AGE = re.compile(r"\b(?:young[\s-]adult|middle[\s-]aged?|child|adult|old|venerable)\b", re.IGNORECASE)
# Words that describe the character, or label a field, without naming a species or a class.
FILLER = {"male", "female", "m", "f", "size", "sized", "sex", "gender", "race", "species", "variations"}
FILLER |= {"class", "classes", "level", "levels", "lvl", "lv", "and"}
TOKEN = re.compile(
    r"(?P<number>\d{1,3})(?:st|nd|rd|th)?(?!\w|-\w)"
    r"|(?P<word>[^\W\d_][^\W\d]*(?:['-][^\W\d]+)*)|[/\\¶]|\d+",
    re.I,
)
# A form may put several on a line: "Species: Human Gender: Male".
SENTENCE = re.compile(r"(?:\S{1,60} ){3,20}\S{0,60}[:.!?]\n")
FIELD = re.compile(
    r"\b(?P<label>(?:character )?name|species|race|size|age)\s?:\s?(?P<value>[^\n:]{1,100}?)(?=$|[,;]? \w+:)",
    re.IGNORECASE | re.MULTILINE,
)
LEVEL_FIRST = re.compile(
    r"\b(?:(?:level|lvl|lv)\.?\s?(?P<level>\d\d?)"
    r"|(?P<ordinal>\d\d?)(?:st|nd|rd|th)?[\s-]level|(?P<bare>\d\d?)) ",
    re.IGNORECASE,
)
WORD = re.compile(r"[\w'-]+|/")


@dataclass
class ClassLine:
    """Where a block names its classes. The lead-in is what precedes the first: size, sex and species."""

    start: int
    end: int
    lead_in: list[str]
    classes: list[tuple[str, int]]
    confidence: int


@dataclass
class Header:
    name: str = ""
    size: str = ""
    species: str = ""
    droid: bool = False
    age: str = ""
    challenge: int | None = None
    classes: list[tuple[str, int]] = field(default_factory=list)
    other_lines: list[str] = field(default_factory=list)


@dataclass
class _Mention:
    """Some words and the number after them, which may be a class and its level."""

    words: list[re.Match[str]]
    level: int | None
    end: int
    after_slash: bool


def read_header(text: str, known: Known) -> Header:
    header = Header()
    challenge = next((match for match in CHALLENGE.finditer(text) if match["level"]), None)
    header.challenge = int(challenge["level"]) if challenge else None
    line = find_class_line(text, known)
    before, after = (text[: line.start], text[line.end :]) if line else (text, "")
    if line:
        header.classes = line.classes
        tail, _, below = after.partition("\n")
        lead_in, trailing = line.lead_in, [word[0] for word in WORD.finditer(tail)]
        # The description may follow the classes instead: "Soldier 3, Human male".
        plain = [word for word in trailing if word.lower() not in FILLER and not SIZE.fullmatch(word)]
        if known.species.exact(" ".join(plain)):
            lead_in, after = [*lead_in, *trailing], below
        _describe(header, lead_in, text[line.start : line.end] + tail, known)
        header.other_lines += [
            f"({aside})"
            for aside in take_brackets(CHALLENGE.sub("", text[line.start : line.end]))[1]
            if not (aside.isdigit() or DEGREE.search(aside))
        ]
    for match in FIELD.finditer(text):
        if match["label"].lower().endswith("name"):
            header.name = match["value"]
        elif match["label"].lower() == "age":
            header.age = header.age or match["value"]
        elif not line or not line.start <= match.end() <= line.end + 1:
            _describe(header, take_brackets(match["value"])[0].split(), match["value"], known)
    lines = _lines(FIELD.sub("", before))
    titles = [each for each in lines if challenge or not (": " in each or each.lower() in FILLER)] or lines
    if titles and not header.name:
        titled = _lines(FIELD.sub("", text[: challenge.start()])) if challenge else []
        # A title is short, and no sentence. Under an introduction, the name is the line before the block.
        introduced = len(titles) > 3 or len(titles[0]) > 60 or SENTENCE.match(before)
        usual = titles[-1] if introduced else titles[0]
        header.name = titled[-1] if titled and titled[-1] in lines else usual
        lines.remove(header.name)
    header.other_lines += lines + _lines(FIELD.sub("", after))
    return header


def _lines(text: str) -> list[str]:
    trimmed = (line.strip(" ,;:-/").rstrip(" (") for line in CHALLENGE.sub("\n", text).split("\n"))
    return [line for line in trimmed if any(letter.isalnum() for letter in line)]


def _describe(header: Header, lead_in: list[str], written: str, known: Known) -> None:
    """Sort the words ahead of the classes into size, age and species."""
    words = list(lead_in)
    sized = next((word for word in words if SIZE.fullmatch(word.split("-")[0])), None)
    lettered = next((word for word in words[:2] if word.lower() in SIZE_LETTERS), None)
    if sized:
        header.size = sized.split("-")[0].title()
        words.remove(sized)
    elif lettered:
        header.size = SIZE_LETTERS[lettered.lower()]
        words.remove(lettered)
    species = " ".join(word for word in words if word.lower() not in FILLER)
    if age := AGE.search(written):
        header.age = next(name for name in AGES if key(age[0]).startswith(key(name)))
        species = one_line(AGE.sub("", species))
    header.droid = header.droid or bool(DEGREE.search(written) or re.search(r"(?i)\bdroid\b", species))
    bracketed = next(filter(None, map(known.species.exact, take_brackets(written)[1])), "")
    header.species = droid_species(written) or species or bracketed or header.species


def find_class_line(text: str, known: Known) -> ClassLine | None:
    """The likeliest run of classes and levels in `text`. Of two as likely, the later: a title comes first."""
    visible = _visible(text, known)
    runs: list[list[_Mention]] = []
    for mention in _mentions(visible, known):
        named = known.classes.find(_said(mention.words)) is not None
        adjoins = bool(runs) and "¶" not in visible[runs[-1][-1].end : mention.words[0].start()]
        if runs and (mention.after_slash or (named and adjoins and _class_at_end(runs[-1][-1].words, known))):
            runs[-1].append(mention)
        else:
            runs.append([mention])
    lines = [line for run in runs if (line := _class_line(run, visible, known))]
    return max(reversed(lines), key=lambda line: line.confidence, default=None)


def _visible(text: str, known: Known) -> str:
    """`text` at the same length, holding only what can be part of a class line, and "¶" for the CL."""
    text = CHALLENGE.sub(lambda match: "¶".ljust(len(match[0])), text.replace("¶", " "))
    letters = list(text)
    for start, end in bracket_spans(text):
        inside = text[start + 1 : end - 1]
        level = re.fullmatch(r"(?i)(?:level |lvl )?\d{1,2}", inside)
        opening = re.match(r"\D{1,60}(?=\d)", inside)
        classes = opening and _class_at_end(list(WORD.finditer(opening[0])), known)
        if not (level or (classes and start < 200 and "\n" not in text[:start])):
            letters[start:end] = HIDDEN * (end - start)
    text = DEGREE.sub(lambda match: "droid".ljust(len(match[0])), "".join(letters))

    return LEVEL_FIRST.sub(lambda match: _mark_level_first(match, known), text)


def _mark_level_first(match: re.Match[str], known: Known) -> str:
    """Put "§" after a level that comes before its class, as in "3rd-level Scout" and "3 Scout"."""
    text = match.string
    before = text[max(0, match.start() - 40) : match.start()].rsplit("\n", 1)[-1]
    after = re.split(r"[\n/,¶]", text[match.end() : match.end() + 60])[0]
    leads = not re.search(r"\d", after) and _class_at_end(list(WORD.finditer(after)), known)
    if match["bare"]:
        leads = leads and known.classes.find(after) is not None
    if not leads or _class_at_end(list(WORD.finditer(before.rpartition("/")[2])), known):
        return match[0]
    return f"{match['level'] or match['ordinal'] or match['bare']}§".ljust(len(match[0]))


def _mentions(visible: str, known: Known) -> list[_Mention]:
    mentions: list[_Mention] = []
    words: list[re.Match[str]] = []
    after_slash, stated = False, None

    def close(level: int | None, end: int) -> None:
        nonlocal words, after_slash, stated
        mentions.append(_Mention(words[-12:], level, end, after_slash))
        words, after_slash, stated = [], False, None

    tokens = list(TOKEN.finditer(visible))
    for token, following in zip(tokens, [*tokens[1:], None], strict=False):
        if token["word"]:
            words.append(token)
            ends_line = following is None or "\n" in visible[token.end() : following.start()]
            if (ends_line or following is None or following[0] in "/¶" or following["number"]) and stated:
                close(stated, token.end())
            elif (following is None or following[0] == "¶") and _class_at_end(words, known):
                close(None, token.end())
        elif token["number"] and visible.startswith("§", token.end()):
            stated = int(token["number"])
        elif token["number"]:
            level = int(token["number"])
            waiting = [each for each in mentions[-4:] if each.level is None and each.end >= 0]
            if words:
                close(level, token.end())
            # "Noble/Scoundrel 3/2" lists its levels after its classes; "Scoundrel/1" has a stray slash.
            elif waiting and after_slash:
                first = mentions.index(waiting[-1], max(0, len(mentions) - 4))
                for each, later in zip(mentions[first:], mentions[first + 1 :], strict=False):
                    each.level = later.level
                mentions[-1].level, mentions[-1].end, after_slash = level, token.end(), False
        elif token[0] in "/\\":
            if words and (after_slash or _class_at_end(words, known)):
                close(None, words[-1].end())
            words, after_slash = [], not words
        else:
            words, after_slash = [], False
    return mentions


def _said(words: list[re.Match[str]]) -> str:
    return " ".join(word[0] for word in words if word[0].lower() not in FILLER)


def _class_at_end(words: list[re.Match[str]], known: Known) -> int:
    """How many of the last words spell a class that the library has."""
    counts = (count for count in range(min(4, len(words)), 0, -1) if words[-count][0].lower() not in FILLER)
    return next((count for count in counts if known.classes.find(_said(words[-count:]))), 0)


def _class_line(run: list[_Mention], visible: str, known: Known) -> ClassLine | None:
    words = run[0].words
    length = _class_at_end(words, known)
    # The description starts at its size. Failing that it is the line that the first class is on.
    sizes = [index for index, word in enumerate(words) if SIZE.fullmatch(word[0].split("-")[0])]
    line_start = visible.rfind("\n", 0, words[-max(length, 1)].start()) + 1
    on_line = [index for index, word in enumerate(words) if word.start() >= line_start]
    first = sizes[-1] if sizes else on_line[0]
    if not sizes and length:
        start = _description_start(words[:-length], known)
        # With no line of its own, the name runs into the description: "Kira Vess, Human Scout 3".
        opens_text = words[first].start() < 200 and not visible[: words[first].start()].strip()
        if start is not None and (start < first or opens_text):
            first = start
    while sizes and first and words[first - 1][0].lower() in FILLER and first - 1 in on_line:
        first -= 1
    words = words[first:]
    described = [word for word in words if word[0].lower() not in FILLER and not SIZE.fullmatch(word[0])]
    species = _species_at_start(described, known)
    named = length > 0
    if not named:
        if not (sizes or species) or len(described) <= species:
            return None
        length = len(words) - words.index(described[species or min(1, len(described) - 1)])
    classes = [(_said(words[-length:]), run[0].level), *((_said(each.words), each.level) for each in run[1:])]
    if len(run) == 1 and run[0].level is None and not (sizes or species):
        return None
    levels = [(name, 1 if level is None else level) for name, level in classes if name]
    if any(not 0 < level <= MAX_LEVELS for _, level in levels):
        return None
    titled = visible[run[-1].end : run[-1].end + 4].lstrip(" ,").startswith("¶")
    named = named or any(known.classes.find(name) for name, _ in levels)
    confidence = 4 * named + 3 * bool(sizes) + 2 * bool(species) + (len(run) > 1) - titled
    confidence -= 2 * (run[0].level is None)
    return ClassLine(words[0].start(), run[-1].end, [word[0] for word in words[:-length]], levels, confidence)


def _species_at_start(words: list[re.Match[str]], known: Known) -> int:
    """How many of the first words name a species that the library has, or a droid."""
    droid = [index + 1 for index, word in enumerate(words) if word[0].lower() == "droid"]
    counts = range(min(3, len(words)), 0, -1)
    return max(
        droid, default=next((count for count in counts if known.species.find(_said(words[:count]))), 0)
    )


def _description_start(words: list[re.Match[str]], known: Known) -> int | None:
    """Where the words stop being a name: at a species that the library has, or at a word such as "male"."""
    places = range(len(words))
    species = (index for index in places if known.species.exact(_said(words[index:])))
    return next(species, next((index for index in places if words[index][0].lower() in FILLER), None))
