"""Read one stat block, in plain text, into a draft."""

import re
from collections import defaultdict
from typing import Any

from characters.rules.refusal import Refusal
from characters.rules.tables import ABILITIES
from characters.transfer.brackets import one_line
from characters.transfer.draft import MAX_ENTRY_LENGTH, MAX_NAME_LENGTH, Draft, Level
from characters.transfer.readers.text import lists
from characters.transfer.readers.text.attacks import attacks, says_more
from characters.transfer.readers.text.header import Header, find_class_line, read_header
from characters.transfer.readers.text.sections import Section, leading_number, sections
from characters.transfer.spelling import Known

MAX_BLOCK_LENGTH = 50_000
NAMED_LISTS = {"feats", "talents", "powers", "techniques", "secrets", "languages"}
TALLIES = {"force_points", "destiny_points", "dark_side", "credits", "experience"}
FLAT = r"(?:flat[\s-]{0,2}foot(?:ed)?|\bff)"
FLAT_FOOTED = re.compile(rf"(?i){FLAT}[\s:]{{0,3}}(?P<after>\d{{1,2}})|(?P<before>\d{{1,2}})\s{{0,2}}{FLAT}")
# What may follow a number without saying anything new: a unit, a modifier, the same figure again.
NOTHING_NEW = re.compile(r"(?i)squares?|sq\b|^\s?\(?[+-]?\d{1,2}\)?(?=[\s,;]|$)|^/\d{1,4}")


def read_block(block: str, known: Known) -> Draft:
    if len(block) > MAX_BLOCK_LENGTH:
        raise Refusal(
            f"One stat block can have at most {MAX_BLOCK_LENGTH:,} characters. Leave out the story."
        )
    top, *rest = sections(block)
    header = read_header(top.text, known)
    reading = _Reading()
    for section in rest:
        reading.add(section)
    if not header.classes:
        _classes_further_down(header, reading.unread, known)
    _require_character(header, reading)
    if header.challenge is not None:
        reading.printed["cl"] = header.challenge
    if len(header.name) > MAX_NAME_LENGTH:
        header.other_lines.append(header.name)
    return Draft(
        name=header.name[:MAX_NAME_LENGTH],
        format="Stat block",
        published=True,
        species=header.species,
        droid=header.droid or reading.scores.get("con", 0) is None,
        size=header.size,
        age=header.age,
        levels=tuple(Level(class_name=name) for name, count in header.classes for _ in range(count)),
        scores=reading.scores,
        printed=reading.printed,
        notes=tuple(reading.notes),
        unread=(*header.other_lines, *reading.unread),
        **reading.lists,
        **reading.tallies,
    )


def _classes_further_down(header: Header, unread: list[str], known: Known) -> None:
    """Some sheets put a label, such as their experience, above the line with the classes."""
    for line in unread[:10]:
        if find_class_line(line, known):
            found = read_header(line, known)
            header.classes, header.droid = found.classes, header.droid or found.droid
            header.species, header.size = header.species or found.species, header.size or found.size
            unread.remove(line)
            return


def _require_character(header: Header, reading: "_Reading") -> None:
    defenses = {"reflex", "fortitude", "will"} & reading.printed.keys()
    who = f"“{header.name[:40]}”" if header.name else "This text"
    if not header.classes and len(defenses) < 3:
        raise Refusal(
            f"{who} is not a character's stat block: it has neither classes with levels "
            "(“Medium Human Scout 3”) nor three defenses (“Ref 15, Fort 14, Will 13”)."
        )
    missing = [
        name for ability, name in ABILITIES.items() if ability not in reading.scores and ability != "con"
    ]
    if header.classes and missing:
        raise Refusal(
            f"{who} has no {missing[0]} score. A stat block needs a line such as "
            "“Str 10, Dex 14, Con 12, Int 10, Wis 12, Cha 8”."
        )
    if header.classes and "con" not in reading.scores and not header.droid:
        raise Refusal(f"{who} has no Constitution score. For a droid, write “Con -”.")


class _Reading:
    """What the sections of one block have said so far."""

    def __init__(self) -> None:
        self.scores: dict[str, int | None] = {}
        self.printed: dict[str, int] = {}
        self.tallies: dict[str, Any] = {}
        self.lists: dict[str, Any] = defaultdict(list)
        self.notes: list[str] = []
        self.unread: list[str] = []

    def add(self, section: Section) -> None:
        if section.kind in NAMED_LISTS | {"skills", "possessions", "systems"}:
            text, prose = lists.without_prose(section.text)
            self._list(section.kind, text)
            self.unread += prose
        elif section.kind in {"melee", "ranged"}:
            found = attacks(section.text, ranged=section.kind == "ranged")
            self.lists["attacks"] += found
            if not found or says_more(section.text):
                self._note(section)
        elif section.kind in {"kept", "senses", "traits"}:
            if section.kind == "traits":
                listed = lists.entries(lists.without_aside(section.text))
                self.lists["traits"] += [entry for entry in listed if len(entry) <= MAX_NAME_LENGTH][:50]
            self._note(section)
        elif section.kind == "heading":
            self._not_understood(section.text)
        else:
            self._number(section)

    def _list(self, kind: str, text: str) -> None:
        if kind == "skills":
            found, remarks = lists.skills(text)
            self.lists["skills"] += found
            self.notes += remarks
        elif kind in {"possessions", "systems"}:
            items, credits = lists.possessions(text)
            self.lists["items"] += items
            self.tallies["credits"] = self.tallies.get("credits", 0) + credits
        else:
            for entry in lists.entries(lists.without_aside(text)):
                (self.lists[kind] if len(entry) <= MAX_ENTRY_LENGTH else self.unread).append(entry)

    def _number(self, section: Section) -> None:
        number, rest = leading_number(section)
        if section.kind in ABILITIES:
            self.scores[section.kind] = number or None if section.kind == "con" else number
        elif number is not None and section.kind in TALLIES:
            self.tallies[section.kind] = max(number, 0)
        elif number is not None:
            self.printed[section.kind] = number
        if section.kind == "hp" and (full := re.match(r"\s?/\s?(\d{1,4})", rest)):
            self.printed["hp"] = max(self.printed["hp"], int(full[1]))
        if section.kind == "reflex" and (flat := FLAT_FOOTED.search(rest)):
            self.printed["flat_footed"] = int(flat["after"] or flat["before"])
            rest = rest[: flat.start()] + rest[flat.end() :]
        same_line, _, below = NOTHING_NEW.sub("", rest).partition("\n")
        if same_line.count("(") > same_line.count(")"):
            same_line, below = f"{same_line} {below}", ""
        if any(letter.isalnum() for letter in same_line):
            self.notes.append(one_line(str(section).removesuffix(below.strip(" \n,;"))))
        self._not_understood(below)

    def _note(self, section: Section) -> None:
        # An unfilled template line says nothing: "Starship Maneuvers (Pilot +0)", "Melee by weapon +0 (dmg)".
        if re.sub(r"(?i)\((?:pilot [+-]\d+|dmg)\)|by weapon [+-]0|\W", "", section.text):
            self.notes.append(one_line(str(section)))

    def _not_understood(self, text: str) -> None:
        lines = (line.strip(" ,;:") for line in text.split("\n"))
        self.unread += [line for line in lines if any(letter.isalnum() for letter in line)]
