"""The entries of a stat block's lists: feats and talents, skills, possessions."""

import re

from characters.transfer.brackets import hide_brackets, one_line, split_outside, take_brackets
from characters.transfer.draft import MAX_ENTRY_LENGTH, ArmorFigures, Item, Skill

SEPARATOR = r",(?!\d{3}\b)|;|(?:(?<=\w{5})|(?<=\)))\.(?=\s|$)|(?<=\))\s?(?=[^\W\d])(?!x\s?\d|with\b)"
PLACEHOLDER = re.compile(r"(?i)\W*(?:none|n/a|tbd|\[[^\]]*\])?\W*")
PROSE_WORDS = {
    "a",
    "an",
    "he",
    "she",
    "his",
    "her",
    "is",
    "was",
    "has",
    "had",
    "that",
    "to",
    "i",
    "it",
    "they",
}
SKILL = re.compile(
    r"(?<![^\W\d])(?P<name>[^\W\d][^\d+,;]{0,200}?)[\s:=]{0,3}(?:(?P<total>[+-]?\s?\d{1,2})\b|(?=[,;])|$)",
)
QUANTITY = re.compile(
    r"(?i)^(?P<before>\d{1,3})\s?x?\s(?=[^\W\d])|(?:\b|(?<=[a-z]{3}))x\s?(?P<after>\d{1,3})\b"
)
CREDITS = re.compile(
    r"(?i)(?P<before>\d[\d,]{0,12})\s?(?:credits?|creds?|cr)|credits?\W{0,3}(?P<after>\d[\d,]{0,12})\)?"
)
ARMOR_FIGURES = {
    "reflex": r"ref(?:lex)?|armou?r",
    "fortitude": r"fort(?:itude)?|equip(?:ment)?(?! bonus)",
    "max_dex": r"(?:max\.? ?)?dex(?:terity)?",
}


def without_prose(text: str) -> tuple[str, list[str]]:
    """A list, and the lines of story or comment that a paste carries on with after it."""
    lines, visible = text.split("\n"), hide_brackets(text)
    position = len(lines[0]) + 1
    for index, line in enumerate(lines[1:], 1):
        words = re.findall(r"[\w']+", visible[position : position + len(line)].lower())
        if len(words) > 6 and len(PROSE_WORDS.intersection(words)) > 1:
            return "\n".join(lines[:index]), [rest for rest in lines[index:] if rest]
        position += len(line) + 1
    return text, []


def without_aside(text: str) -> str:
    """A list without the bracket that belongs to its label: "Force Powers (Use the Force +12)"."""
    return re.sub(r"^[\s:]{0,3}\([^()]{0,40}\)", "", text)


def entries(text: str) -> list[str]:
    """A line break inside an entry is kept: only the library can tell a wrap from a lost comma."""
    text = text.strip(" \n:")
    lines = [line for line in hide_brackets(text).split("\n") if line]
    wrapped = 2 * sum("," in line or ";" in line for line in lines) >= len(lines)
    found = split_outside(text, SEPARATOR if wrapped else SEPARATOR + r"|\n(?!\()")
    return [entry.removeprefix("and ") for entry in found if not PLACEHOLDER.fullmatch(entry)]


def skills(text: str) -> tuple[list[Skill], list[str]]:
    """Each skill with its total, if it has one, and the remarks in brackets after the totals."""
    text = re.sub(r"\(([+-]?\d{1,2})\)(?<!\d \(\+\d\))", r" \1,", text.strip(" \n:"))
    visible = hide_brackets(text)
    if not re.search(r"\d", visible):
        return [Skill(name=one_line(entry)) for entry in entries(text)], []
    found, remarks = [], []
    for match in SKILL.finditer(visible):
        name = one_line(text[match.start("name") : match.end("name")]).strip(" .:")
        total = int(match["total"].replace(" ", "").replace("\n", "")) if match["total"] else None
        if total is None and len(take_brackets(name)[0].split()) > 3:
            remarks.append(name)
            continue
        found.append(Skill(name=name, total=total))
        if remark := re.match(r"\s?\(\x00{4,}\)", visible[match.end() : match.end() + MAX_ENTRY_LENGTH]):
            remarks.append(f"{name} {one_line(text[match.end() : match.end() + remark.end()])}")
    return found, remarks


def possessions(text: str) -> tuple[list[Item], int]:
    """The items in a list of possessions, and the credits among them."""
    items: list[Item] = []
    credits = 0
    for entry in entries(text):
        if money := CREDITS.fullmatch(one_line(entry)):
            credits += int((money["before"] or money["after"]).replace(",", ""))
        elif items and re.match(
            r"(?i)(?:light|medium|heavy|armou?red|padded|short|sporting|hip)\s?(?:\(|$)", entry
        ):
            # "Battle armor, heavy (+10 armor)" is one item, written as an index would.
            items[-1] = _item(f"{items[-1].name} {entry}")
        else:
            items.append(_item(entry))
    return items, credits


def _item(entry: str) -> Item:
    name, asides = take_brackets(entry)
    quantity = 1
    if counted := QUANTITY.search(name):
        quantity = int(counted["before"] or counted["after"])
        name = one_line(QUANTITY.sub(" ", name, count=1))
    elif asides and (counted := re.match(r"(?i)x?\s?(\d{1,3})(?:[;,]\s?|$)", asides[0])):
        quantity, asides[0] = int(counted[1]), asides[0][counted.end() :]
    note = "; ".join(filter(None, asides))
    name, note = name or note, note if name else ""
    if len(name) > MAX_ENTRY_LENGTH:
        name, note = name[:MAX_ENTRY_LENGTH], one_line(entry)
    return Item(name=name, quantity=quantity, note=note, armor=_armor_figures(note))


def _armor_figures(note: str) -> ArmorFigures | None:
    """Reads "+6 armor, +2 equipment" and "Reflex +8, Fort +4, Dex +2"."""
    figures: dict[str, int] = {}
    labels = "|".join(f"(?P<{figure}>{label})" for figure, label in ARMOR_FIGURES.items())
    number_first = re.search(rf"(?i)(?:^|[(,;]\s?)\+\s?\d{{1,2}}\s?(?:to )?(?:{labels})\b", note)
    forms = [
        rf"\+\s?(?P<amount>\d{{1,2}})\s?(?:to )?(?:{labels})\b",
        rf"\b(?:{labels})(?: def\w*| bonus)?:?\s?\+?(?P<amount>\d{{1,2}})\b",
    ]
    for form in forms if number_first else reversed(forms):
        for match in re.finditer(form, note, re.IGNORECASE):
            figures.setdefault(next(name for name in ARMOR_FIGURES if match[name]), int(match["amount"]))
        note = re.sub(form, "", note, flags=re.IGNORECASE)
    category = re.search(r"(?i)\b(light|medium|heavy) armou?r\b", note)
    if "reflex" not in figures:
        return None
    return ArmorFigures.model_validate(figures | {"category": category[1].lower() if category else ""})
