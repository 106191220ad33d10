"""Printed attack lines: "Lightsaber +18 (2d8+17) and Lightsaber +18 (2d8+17) with Double Attack"."""

import re
from itertools import pairwise

from characters.transfer.brackets import hide_brackets, one_line
from characters.transfer.draft import MAX_NAME_LENGTH, Attack

DICE = re.compile(
    r"(?P<dice>\d{1,2}d\d{1,3}|^\d{1,2}(?=$|[\s,+-]))(?P<kind>\s[a-z]{3,12}(?=\s?[+-]))?"
    r"(?P<more>(?:\s?[+-]\s?\d{1,3}(?:d\d{1,3})?){0,4}(?:\s?x\s?\d{1,2})?)",
    re.IGNORECASE,
)
BONUS = re.compile(
    r"(?:(?<![\w+-])|(?<=[a-z]{3})(?=\+))(?P<bonus>[+-]\s?\d{1,2})(?P<again>(?:\s?/\s?[+-]\d{1,2}){0,5})(?![\w-])"
    r"(?:\seach)?"
    r"(?:\s{0,2}(?P<bracket>\(\x00*\))"
    r"|[\s,:]{0,3}(?:(?:dmg|damage):?\s)?\(?(?P<bare>\d{1,2}d\d{1,3}(?:\s?[+-]\s?\d{1,3})?)(?:\s(?:dmg|damage))?)",
    re.IGNORECASE,
)


def attacks(text: str, *, ranged: bool) -> list[Attack]:
    """The attacks of one Melee or Ranged section that have both a bonus and damage."""
    text = text.strip(" \n:")
    matches = list(BONUS.finditer(hide_brackets(text)))
    # The text between two attacks ends the first ("with Rapid Shot or") and names the second.
    gaps = [text[a.end() : b.start()] for a, b in pairwise(matches)]
    cuts = [_cut(gap) for gap in gaps]
    names = [text[: matches[0].start()], *(name for _, name, _ in cuts)] if matches else []
    tails = [*(tail for tail, _, _ in cuts), text[matches[-1].end() :] if matches else ""]
    joined = [False, *(together for _, _, together in cuts), False]
    # "with Double Attack" at the end of a full attack describes each of its blows.
    for index in range(len(matches) - 2, -1, -1):
        if joined[index + 1] and not tails[index].strip():
            tails[index] = tails[index + 1]

    found: list[Attack] = []
    for index, match in enumerate(matches):
        written = (
            text[match.start("bracket") + 1 : match.end("bracket") - 1] if match["bracket"] else match["bare"]
        )
        damage = DICE.search(one_line(written))
        if not damage:
            continue
        name = re.sub(r"(?i)^(?:ranged|melee)\b", "", one_line(names[index])).strip(" ,;:") or "Attack"
        tail = re.sub(r"(?i)\bor\W{0,3}$", "", one_line(tails[index])).strip(" ,;.")
        remarks = [damage["kind"] or "", damage.string[: damage.start()], damage.string[damage.end() :]]
        if joined[index] or joined[index + 1] or match["again"]:
            remarks.append("full attack")
        if tail.lower().startswith("with "):
            name = f"{name} {tail}"
        else:
            remarks.append(tail)
        attack = Attack(
            name=(name[0].upper() + name[1:])[:MAX_NAME_LENGTH],
            ranged=ranged,
            bonus=int("".join(match["bonus"].split())),
            damage=(damage["dice"] + damage["more"]).replace(" ", "").lower(),
            note=", ".join(filter(None, (remark.strip(" ,;") for remark in remarks)))[:200],
        )
        if attack not in found[-6:]:
            found.append(attack)
    return found


def says_more(text: str) -> bool:
    """Whether an attack line holds anything that `attacks` leaves out, such as a weapon with no damage."""
    read = len(BONUS.findall(hide_brackets(text)))
    return not read or len(re.findall(r"\dd\d", text)) != read


def _cut(gap: str) -> tuple[str, str, bool]:
    """The end of one attack, the name of the next, and whether "and" makes them one full attack."""
    visible = hide_brackets(gap).rstrip()
    for joint in (r"\bor\s", r"\band\s", r"[;,]", r"\n"):
        if found := list(re.finditer(joint, visible, re.IGNORECASE)):
            return gap[: found[-1].start()], gap[found[-1].end() :], joint == r"\band\s"
    return "", gap, False
