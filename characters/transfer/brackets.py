"""Lists and brackets as stat blocks write them: nested, mixed, and now and then left open."""

import re

HIDDEN = "\x00"


def bracket_spans(text: str) -> list[tuple[int, int]]:
    """Where each outermost closed bracket starts and ends. One left open hides nothing."""
    opened: list[int] = []
    spans: list[tuple[int, int]] = []
    for mark in re.finditer(r"[()\[\]{}]", text):
        if mark[0] in "([{":
            opened.append(mark.start())
        elif opened:
            start = opened.pop()
            while spans and spans[-1][0] > start:
                spans.pop()
            spans.append((start, mark.end()))
    return spans


def hide_brackets(text: str) -> str:
    """`text` at the same length with whatever is in brackets hidden, to search what lies outside them."""
    pieces, done = [], 0
    for start, end in bracket_spans(text):
        pieces += [text[done:start], "(", HIDDEN * (end - start - 2), ")"]
        done = end
    return "".join(pieces) + text[done:]


def split_outside(text: str, separator: str) -> list[str]:
    """The pieces of `text` between matches of the pattern that lie outside brackets, trimmed."""
    pieces, done = [], 0
    for match in re.finditer(separator, hide_brackets(text)):
        pieces.append(text[done : match.start()])
        done = match.end()
    pieces.append(text[done:])
    trimmed = (piece.strip(" \n,;.") for piece in pieces)
    return [piece for piece in trimmed if any(letter.isalnum() for letter in piece)]


def take_brackets(text: str) -> tuple[str, list[str]]:
    """What stands outside the brackets, and the inside of each: ("Skill Focus", ["Knowledge (Tactics)"])."""
    outside, inside, done = [], [], 0
    for start, end in bracket_spans(text):
        outside.append(text[done:start])
        inside.append(one_line(text[start + 1 : end - 1]))
        done = end
    return one_line(" ".join([*outside, text[done:]])), inside


def one_line(text: str) -> str:
    return " ".join(text.split())
