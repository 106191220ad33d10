"""Cut a stat block at its labels.

Line breaks are only a hint, because pastes lose them and PDFs add them. What makes a word a label is what
follows it and which section it stands in: "Initiative +8" is a skill inside the Skills line.
"""

import re
from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise

from characters.rules.tables import ABILITIES
from characters.transfer.brackets import bracket_spans, hide_brackets


class Needs(Enum):
    """What it takes for a word to count as its label."""

    NOTHING = auto()  # Nobody writes these words for anything else.
    NUMBER = auto()  # A number follows.
    ATTACK = auto()  # A weapon and its bonus follow.
    LINE = auto()  # A common word: it starts a line, or a colon follows.
    COLON = auto()  # It also begins names ("Armor Proficiency"): a colon follows, or it has a line to itself.


SCORES = {short: f"{long}|{short}" for short, long in ABILITIES.items()}
SCORES |= {"int": "intelligence|intel|int", "cha": "charisma|char?|chr"}
# Where two labels start alike, the longer comes first.
LABELS = [
    ("heading", Needs.NOTHING, r"base stats|defen[sc]es?(?=:?\s{0,2}(?:ref|fort))|offense(?=:?\s{0,2}speed)"),
    ("heading", Needs.NOTHING, r"(?:abilities|ability scores|attributes|stats)(?=:?\s{0,2}str)"),
    ("heading", Needs.COLON, r"defen[sc]es?|offense|abilities|ability scores|attributes|attacks|combat"),
    ("kept", Needs.NOTHING, r"(?:untrained|secondary|other) skills"),
    (
        "traits",
        Needs.NOTHING,
        r"special (?:qualities|quality|abilities)|(?:species|racial) (?:traits|abilities)",
    ),
    ("kept", Needs.NOTHING, r"(?:atk|attack|special) (?:options?|actions?)"),
    ("kept", Needs.NOTHING, r"class (?:features|abilities)|immune"),
    ("kept", Needs.NOTHING, r"fighting space|weaknesses"),
    (
        "kept",
        Needs.NOTHING,
        r"starship man[eo]{1,2}uv[er]{2}s(?: known)?|formula talents|base defense|force regimens",
    ),
    ("senses", Needs.NOTHING, r"senses"),
    ("languages", Needs.NOTHING, r"languages(?: known| spoken)?"),
    ("talents", Needs.NOTHING, r"(?:class |force )?talents"),
    ("feats", Needs.NOTHING, r"(?:starting |bonus |class )?feats"),
    ("skills", Needs.NOTHING, r"(?:trained |primary )?skills(?: trained)?"),
    ("powers", Needs.NOTHING, r"force powers?(?: suite| known)|force powers|force suite"),
    ("techniques", Needs.NOTHING, r"force techniques(?: known)?"),
    ("secrets", Needs.NOTHING, r"force secrets(?: known)?"),
    ("possessions", Needs.NOTHING, r"poss?ess?ions"),
    ("systems", Needs.NOTHING, r"droid systems|systems(?=:?\s{0,2}\w{1,12}\s(?:locomotion|processor))"),
    ("systems", Needs.LINE, r"systems"),
    ("possessions", Needs.LINE, r"(?:added )?equipment|gear|inventory"),
    ("possessions", Needs.COLON, r"weapons?|armou?r|items"),
    ("languages", Needs.COLON, r"language"),
    ("talents", Needs.COLON, r"talent"),
    ("feats", Needs.COLON, r"feat"),
    ("powers", Needs.COLON, r"powers|force power"),
    ("techniques", Needs.COLON, r"techniques|force technique"),
    ("secrets", Needs.COLON, r"secrets|force secret"),
    ("melee", Needs.ATTACK, r"melee(?: attacks?)?"),
    ("ranged", Needs.ATTACK, r"ranged(?: attacks?)?"),
    ("destiny_points", Needs.NUMBER, r"destiny(?: points?| pts)?|dp"),
    ("force_points", Needs.NUMBER, r"force(?: points?| pts)?|fp"),
    ("dark_side", Needs.NUMBER, r"dark ?side(?: score| points?)?|ds[sp]"),
    ("experience", Needs.NUMBER, r"e?xp|experience(?: points)?"),
    ("credits", Needs.NUMBER, r"credits"),
    ("initiative", Needs.NUMBER, r"init(?:iative)?"),
    ("perception", Needs.NUMBER, r"perception"),
    ("reflex", Needs.NUMBER, r"ref(?:lex)?(?: def(?:en[sc]e)?)?"),
    ("fortitude", Needs.NUMBER, r"fort(?:itude)?(?: def(?:en[sc]e)?)?"),
    ("will", Needs.NUMBER, r"will(?: def(?:en[sc]e)?)?"),
    ("hp", Needs.NUMBER, r"hp|hit ?points"),
    ("threshold", Needs.NUMBER, r"(?:damage |dmg )?thresh?(?:h?old)?|dt"),
    ("dr", Needs.NUMBER, r"dr|damage reduction"),
    ("sr", Needs.NUMBER, r"sr|shield rating"),
    ("speed", Needs.NUMBER, r"speed|spd"),
    ("bab", Needs.NUMBER, r"base (?:attack|atk|att)(?: bonus)?|bab"),
    ("grapple", Needs.NUMBER, r"grp|grapple"),
    *[(ability, Needs.NUMBER, spellings) for ability, spellings in SCORES.items()],
    ("kept", Needs.LINE, r"speed|destiny|background|encumbrance|availability|appearance|description|notes"),
    ("kept", Needs.LINE, r"personality|history|biography|total cost"),
    ("kept", Needs.COLON, r"cost|reach|tactics|second wind|condition|height|weight|homeworld|special|note"),
]
LABEL = re.compile(
    # A label may be glued to what came before ("BasicDefenses") or to its own first entry ("FeatsDodge").
    r"(?:(?<![^\W\d])(?<!')|(?<=[a-z])(?=[A-Z]))(?i:"
    + "|".join(
        f"(?P<label{index}>{pattern})".replace(" ?", r"\s?").replace(" ", r"\s{1,2}")
        for index, (_, _, pattern) in enumerate(LABELS)
    )
    + r")(?:(?![^\W\d]|')|(?<=[a-z])(?=[A-Z]))"
)
NUMBER = re.compile(
    r"[.:=]?\s{0,2}(?:\(\x00{0,60}\):?\s?)?(?P<sign>[+-]?)\s?(?P<digits>\d{1,3}(?:,\d{3})+|\d+)"
)
NO_SCORE = re.compile(r"[.:]?\s{0,2}(?:-|n/?a\b|none\b|x\b|,|int)", re.IGNORECASE)
WEAPON = re.compile(r"(?!\s{1,2}(?:defen[sc]e|smash|disarm|weapons)\b)[^,;]{0,80}?(?:[+-]\s?\d|\dd\d)", re.I)
# In these sections, a name can pass for a short label: "Damage Reduction 10", "Ranged Flank", "credits 500".
INVENTORIES = {"talents", "feats", "skills", "possessions", "systems", "powers", "techniques", "secrets"}
# A bracket left open must not swallow the rest of the block when a stray one closes it much later.
FRESH_START = re.compile(r"^(?:base at|abilities|talents|feats|skills|possessions|defenses)", re.I | re.M)
ANY_SCORE = re.compile(rf"(?:{'|'.join(SCORES.values())})[\s:=.]{{0,3}}[\d-]", re.IGNORECASE)
SCORES_NUMBER_FIRST = re.compile(
    r"(?<![\w+-])"
    + r"[\s,;]{1,3}".join(rf"(\d{{1,2}}|-)\s?(?:{spellings})" for spellings in SCORES.values())
    + r"\b(?![\s:=]{0,3}\d)",
    re.IGNORECASE,
)
TITLE = re.compile(r"[^\n]{1,120}?\bCL\s?\d", re.IGNORECASE)
SCORE_TABLE = re.compile(
    r"\s{1,2}".join(f"(?:{long}|{short})" for short, long in ABILITIES.items())
    + r"[\s:]{1,30}"
    + r"\s{1,2}".join([r"(\d{1,2}|-)(?:\s?\([+-]?\d{1,2}\))?"] * 6),
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Section:
    kind: str
    label: str
    text: str

    def __str__(self) -> str:
        return f"{self.label}{self.text}".strip(" \n,;")


def sections(block: str) -> list[Section]:
    """The block's sections in order. The first, of kind "header", is what comes before any label."""
    block = SCORES_NUMBER_FIRST.sub(_scores_in_a_row, SCORE_TABLE.sub(_scores_in_a_row, block))
    visible = _visible(block)
    found: list[Section] = []
    kind, label, start = "header", "", 0
    seen: set[str] = set()
    # A name may hold a label ("Melee Specialist CL 2"), so the search starts after the title.
    title = TITLE.match(block)
    for match in LABEL.finditer(visible, title.end() if title else 0):
        next_kind, needs, _ = LABELS[int(str(match.lastgroup).removeprefix("label"))]
        if next_kind in {"speed", "destiny_points"} and not NUMBER.match(visible, match.end()):
            next_kind, needs = "kept", Needs.LINE
        if _is_label(match, next_kind, needs, kind, start, seen):
            found.append(Section(kind, label, block[start : match.start()]))
            kind, label, start = next_kind, match[0], match.end()
            seen.add(kind)
    return [*found, Section(kind, label, block[start:])]


def _scores_in_a_row(table: re.Match[str]) -> str:
    return ", ".join(f"{ability} {score}" for ability, score in zip(ABILITIES, table.groups(), strict=True))


def _visible(block: str) -> str:
    cuts = [0, *(match.start() for match in FRESH_START.finditer(block)), len(block)]
    return "".join(hide_brackets(block[start:end]) for start, end in pairwise(cuts))


def _is_label(
    match: re.Match[str], kind: str, needs: Needs, current: str, opened: int, seen: set[str]
) -> bool:
    text, start, end = match.string, match.start(), match.end()
    before = text[max(opened, start - 20) : start]
    starts_line = start == 0 or text[start - 1] == "\n"
    colon = text.startswith(":", end)
    alone = starts_line and text[end : end + 1] in {"", "\n"} and not before.rstrip().endswith((",", ";"))
    # After a comma, or first in its list, a word is an entry even if a PDF moved it to the start of a line.
    mid_list = current in INVENTORIES and (before.rstrip().endswith(",") or not before.strip(" \n:"))
    match needs:
        case Needs.NOTHING if kind == "senses":
            return colon or (kind not in seen and current not in INVENTORIES and "reflex" not in seen)
        case Needs.NOTHING:
            return colon or starts_line or kind not in seen or kind in {"kept", "traits", "heading"}
        case Needs.LINE:
            after_total = current == "skills" and bool(re.search(r"[\d)][\s.]*$", before))
            return colon or after_total or (starts_line and not before.rstrip().endswith(","))
        case Needs.COLON:
            # A wrapped "Improved / Defenses" or "Battle / Armor" can be left alone on a line too.
            in_name = current in INVENTORIES and not before.endswith("\n\n") and not colon
            return not in_name and (alone or (colon and (starts_line or current not in INVENTORIES)))
        case Needs.ATTACK:
            if current in INVENTORIES and (mid_list or not (starts_line or colon)):
                return False
            return colon or alone or bool(WEAPON.match(text, end))
    if kind in seen or (current == "skills" and kind in {"initiative", "perception"}):
        return False
    if current in INVENTORIES and (mid_list or not (starts_line or kind == "str")):
        return False
    number = NUMBER.match(text, end)
    if kind == "force_points" and (before.lower().rstrip().endswith("the") or (number and number["sign"])):
        return False
    if kind in ABILITIES:
        # Scores come in a run. One alone is a remark, such as an armor's "max Dex 3".
        in_run = current in ABILITIES or ANY_SCORE.search(text, end, end + 80)
        if not in_run or (number and number["sign"] == "+") or before.lower().endswith("max "):
            return False
    return bool(number or (kind == "con" and NO_SCORE.match(text, end)))


def leading_number(section: Section) -> tuple[int | None, str]:
    """The number that a section opens with, and whatever else it holds."""
    match = NUMBER.match(hide_brackets(section.text))
    if not match:
        return None, re.sub(r"(?i)^\W{0,9}(?:n/?a|none|x)\b", "", section.text)
    # "Dex 14 + 2 = 16" shows its working.
    if worked := re.match(
        r"(?:\s?[+-]\s?\d{1,2}[a-z ]{0,12}){1,6}\s?=\s?([+-]?\d{1,3})", section.text[match.end() :]
    ):
        return int(worked[1]), section.text[match.end() + worked.end() :]
    aside = "".join(section.text[start:end] for start, end in bracket_spans(section.text[: match.end()]))
    return int(match["sign"] + match["digits"].replace(",", "")[:12]), aside + section.text[match.end() :]
