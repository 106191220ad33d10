"""One cell's text as a value. A cell that cannot be read raises a Refusal that says why."""

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise
from typing import Any

from django.db import models

from characters.rules.entries import Effect, Prerequisite
from characters.rules.library import Library
from characters.rules.references import POOLS, options
from characters.rules.refusal import Refusal
from characters.rules.tables import ABILITIES
from characters.transfer.spelling import Names, key

_NOTHING = {"", "-", "–", "—", "none", "n/a", "na"}
_YES, _NO = {"yes", "y", "true", "x", "1", "✓"}, {"no", "n", "false", "0"}
_UNITS = r"(?:cr(?:edits?)?\.?|kg|squares?|sq\.?|st|nd|rd|th)?"
_ABILITY = "|".join(f"{name}|{short}" for short, name in ABILITIES.items())


def is_blank(text: str) -> bool:
    return text.casefold() in _NOTHING


def _plain(text: str) -> str:
    """A number in a spreadsheet's scientific format, written out. Other text is left as it is."""
    scientific = re.fullmatch(r"[-+]?[0-9]{1,12}(\.[0-9]{1,15})?[eE][-+]?[0-9]{1,2}", text)
    return f"{Decimal(text).normalize():f}" if scientific else text


def _signed(text: str) -> str:
    return re.sub("[−–]", "-", text)


def whole(text: str) -> int:
    """Takes "+3", "1,200 credits", "d8", "6.0" and "3rd". A separator counts only before three digits."""
    digits = r"[0-9]{1,3}(?:[,. '’][0-9]{3}){1,3}|[0-9]{1,12}"
    pattern = rf"(?:1?d)?([-+]?) ?({digits})(?:[.,]0{{1,2}})? ?{_UNITS}"
    plain = _plain(text)
    found = re.fullmatch(pattern, _signed(plain), re.IGNORECASE)
    if not found or (plain != text and "." in plain):
        raise Refusal(f"“{text[:40]}” is not a whole number.")
    return int(found[1] + re.sub(r"\D", "", found[2]))


def decimal(text: str) -> float:
    number = re.sub(r" ?kg$", "", _plain(text), flags=re.IGNORECASE)
    if re.fullmatch(r"[1-9][0-9]{0,2},[0-9]{3}", number):
        raise Refusal(
            f"“{text}” could be thousands or a decimal. Write it with a point, or with no separator."
        )
    if not re.fullmatch(r"\+?([0-9]{1,9}([.,][0-9]{1,15})?|[.,][0-9]{1,15})", number):
        raise Refusal(f"“{text[:40]}” is not a number.")
    return float(number.replace(",", "."))


def flag(text: str) -> bool:
    if text.casefold() not in _YES | _NO:
        raise Refusal(f"“{text[:40]}” should be yes or no.")
    return text.casefold() in _YES


def items(text: str) -> list[str]:
    """Split at semicolons or, with none, at commas, but never inside brackets."""
    outside = re.sub(r"\([^()]*\)", lambda brackets: "_" * len(brackets[0]), text)
    cuts = [-1, *(cut.start() for cut in re.finditer(";" if ";" in outside else ",", outside)), len(text)]
    pieces = (text[start + 1 : end].strip(" .") for start, end in pairwise(cuts))
    return [re.sub(r"^and ", "", piece) for piece in pieces if not is_blank(piece)]


def column_value(column: "models.Field[Any, Any]", text: str) -> Any:
    """For a column that names no entry."""
    if column.choices:
        known = Names((str(word), value) for value, name in column.flatchoices for word in (value, name))
        if (value := known.exact(text)) is None:
            raise Refusal(
                f"“{text[:40]}” is not one of: {', '.join(value for value, _ in column.flatchoices)}."
            )
        return value
    if isinstance(column, models.JSONField):
        return tuple(map(whole, items(text)))
    readers = ((models.BooleanField, flag), (models.IntegerField, whole), (models.FloatField, decimal))
    return next((read(text) for kind, read in readers if isinstance(column, kind)), text)


class Finder:
    """Reads names against a library."""

    def __init__(self, library: Library) -> None:
        self.library = library
        self._names: dict[str, Names[str]] = {}

    def names(self, pool: str) -> Names[str]:
        if pool not in self._names:
            offered = options(pool, self.library)
            spellings = [(name, value) for value, name in offered.items()] + [
                (value, value) for value in offered
            ]
            if pool in ("weapon group", "tree"):
                spellings += [(key(name).removesuffix("weapon"), value) for value, name in offered.items()]
                spellings += [(f"{name} talent tree", value) for value, name in offered.items()]
            self._names[pool] = Names(spellings)
        return self._names[pool]

    def one(self, pool: str, text: str) -> str:
        if value := self.names(pool).exact(text):
            return value
        near = self.names(pool).nearest(text[:100])
        advice = f" Did you mean {options(pool, self.library)[near]}?" if near else ""
        raise Refusal(f"“{text[:60]}” is not {POOLS[pool].noun} that the library has.{advice}")

    def several(self, pool: str, text: str) -> tuple[str, ...]:
        return tuple(self.one(pool, item) for item in items(text))

    def prerequisites(self, text: str) -> tuple[Prerequisite, ...]:
        return tuple(self._prerequisite(item[:300]) for item in items(text))

    def _either(self, pool: str, text: str) -> tuple[str, ...]:
        if value := self.names(pool).exact(text):
            return (value,)
        return tuple(self.one(pool, each) for each in re.split(r",? or |, ", text, flags=re.IGNORECASE))

    def _prerequisite(self, text: str) -> Prerequisite:
        def match(pattern: str) -> re.Match[str] | None:
            return re.fullmatch(pattern, text, re.IGNORECASE)

        count = r"[: ]*\+?([0-9]{1,3})\+?"
        if found := match(rf"({_ABILITY}){count}"):
            return Prerequisite(kind="score", subjects=(found[1][:3].lower(),), amount=int(found[2]))
        if found := match(rf"(?:bab|base attack(?: bonus)?){count}"):
            return Prerequisite(kind="bab", amount=int(found[1]))
        if found := match(rf"(?:character )?level{count}") or match(r"([0-9]{1,2})(?:st|nd|rd|th)[- ]level"):
            return Prerequisite(kind="level", amount=int(found[1]))
        if found := match(rf"(?:force )?techniques{count}"):
            return Prerequisite(kind="techniques", amount=int(found[1]))
        if found := match(r"(?:talents: ?)?([0-9]{1,2}) (?:talents? )?from (.+)"):
            return Prerequisite(kind="talents", subjects=self._either("tree", found[2]), amount=int(found[1]))
        if found := match(r"trained(?: in(?: the)? |: ?)(.+?)(?: skill)?"):
            return Prerequisite(kind="trained", subjects=self._either("skill", found[1]))
        if found := match(r"(?:story|other|member): ?(.+)"):
            return Prerequisite(kind="story", note=found[1])
        if (found := match(r"(?:species: ?)?(.+?)(?: species)?")) and (
            slug := self.names("species").exact(found[1])
        ):
            return Prerequisite(kind="species", subjects=(slug,))
        if (found := match(r"(.+?) (?:level )?([0-9]{1,2})")) and (
            slug := self.names("class").exact(found[1])
        ):
            return Prerequisite(kind="class_level", subjects=(slug,), amount=int(found[2]))
        name = re.sub(r"^(feat|talent|power|trait): ?| (feat|talent)$", "", text, flags=re.IGNORECASE)
        try:
            return Prerequisite(kind="has", subjects=self._either("needed feature", name))
        except Refusal as refusal:
            raise Refusal(f"{refusal} For something that the GM confirms, start it with “story:”.") from None


def ability_effects(text: str) -> Iterator[tuple[str, int]]:
    """ "+2 Dex, -2 Con" or "Dex +2; Con -2"."""
    for item in items(_signed(text)):
        found = re.fullmatch(
            rf"([-+]? ?[0-9]{{1,2}})? ?({_ABILITY}):? ?([-+]? ?[0-9]{{1,2}})?", item, re.IGNORECASE
        )
        if not found or bool(found[1]) == bool(found[3]):
            raise Refusal(f"“{item[:40]}” should be an ability and an amount, such as +2 Dex.")
        yield found[2][:3].lower(), whole((found[1] or found[3]).strip())


def with_bonus(effects: tuple[Effect, ...], bonus: Effect) -> tuple[Effect, ...]:
    """The effects with this plain bonus in place of the one that they had, or without it at 0."""
    same = [effect == replace(bonus, amount=effect.amount) for effect in effects]
    replaced = [bonus if is_same else effect for effect, is_same in zip(effects, same, strict=True)]
    return tuple(
        effect for effect in replaced + [bonus] * (not any(same)) if effect is not bonus or bonus.amount
    )
