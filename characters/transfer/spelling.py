"""When two spellings are the same name."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Generic, TypeVar

from rapidfuzz import process
from rapidfuzz.distance import OSA

T = TypeVar("T", covariant=True)

# Shorthand and other spellings, word by word.
WORDS = {
    "1": "i",
    "2": "ii",
    "3": "iii",
    "first": "1st",
    "second": "2nd",
    "third": "3rd",
    "fourth": "4th",
    "fifth": "5th",
    "adv": "advanced",
    "ap": "armorproficiency",
    "armour": "armor",
    "armoured": "armored",
    "atk": "attack",
    "axe": "ax",
    "commlink": "comlink",
    "critical": "crit",
    "defence": "defense",
    "dmg": "damage",
    "dr": "damagereduction",
    "dwm": "dualweaponmastery",
    "ewp": "exoticweaponproficiency",
    "imp": "improved",
    "info": "information",
    "init": "initiative",
    "kn": "knowledge",
    "know": "knowledge",
    "lightsabre": "lightsaber",
    "linguistic": "linguist",
    "medpack": "medpac",
    "nh": "nonheroic",
    "nob": "noble",
    "scd": "scoundrel",
    "scn": "scoundrel",
    "sct": "scout",
    "sld": "soldier",
    "sol": "soldier",
    "med": "medium",
    "perc": "perception",
    "pbs": "pointblankshot",
    "prof": "proficiency",
    "proficiencie": "proficiency",
    "proficient": "proficiency",
    "sensitive": "sensitivity",
    "sf": "skillfocus",
    "spec": "specialization",
    "specialisation": "specialization",
    "tech": "technology",
    "the": "",
    "utf": "useforce",
    "wf": "weaponfocus",
    "wp": "weaponproficiency",
    "wpn": "weapon",
}


def words(text: str) -> list[str]:
    """The words of a name without case, accents, punctuation, plurals or shorthand."""
    folded = re.sub(r"['’\u0300-\u036f]", "", unicodedata.normalize("NFKD", text).casefold())
    found = []
    for word in re.findall(r"[^\W_]+", folded):
        singular = word.removesuffix("s") if len(word) > 3 else word
        found.append(WORDS.get(singular, singular))
    return [word for word in found if word]


@lru_cache(maxsize=8192)
def key(text: str) -> str:
    """Equal for "Point Blank Shot" and "point-blank shot", "Light saber" and "Lightsabers"."""
    return "".join(words(text))


class Names(Generic[T]):
    """Things looked up by any spelling of their names. The first thing to claim a spelling keeps it."""

    def __init__(self, named: Iterable[tuple[str, T]], *, slips_from: int = 8) -> None:
        self._slips_from = slips_from
        self._by_key: dict[str, T] = {}
        for name, thing in named:
            self._by_key.setdefault(key(name), thing)
        self._by_key.pop("", None)
        self._keys = list(self._by_key)

    def exact(self, text: str) -> T | None:
        return self._by_key.get(key(text))

    def find(self, text: str) -> T | None:
        """The exact name, or the only one that is a single slip of the finger from a long name.

        A first letter or a numeral is never a slip: "Inspire Fear IV" is not a mistyped "Inspire Fear II".
        """
        wanted = key(text)
        if wanted in self._by_key or len(wanted) < self._slips_from:
            return self._by_key.get(wanted)
        near = [
            other
            for other, _, _ in process.extract(wanted, self._keys, scorer=OSA.distance, score_cutoff=1)
            if other[0] == wanted[0] and not re.search(r"\b([ivx]+|\d+)\W*$", text, re.IGNORECASE)
        ]
        return self._by_key[near[0]] if len(near) == 1 else None

    def sharing_last_word(self, text: str) -> list[T]:
        ending = "".join(words(text)[-1:])
        return [thing for name, thing in self._by_key.items() if name.endswith(ending)]

    def nearest(self, text: str) -> T | None:
        """What a misspelt name probably means: worth offering, not worth assuming."""
        best = process.extractOne(key(text), self._keys, scorer=OSA.normalized_similarity, score_cutoff=0.75)
        return self._by_key[best[0]] if best else None


@dataclass(frozen=True)
class Known:
    """The names that a reader needs to tell where a species ends and a class begins."""

    classes: Names[str]
    species: Names[str]

    @classmethod
    def of(cls, classes: Iterable[str], species: Iterable[str]) -> "Known":
        return cls(
            Names(((name, name) for name in classes), slips_from=5), Names((name, name) for name in species)
        )


def droid_species(text: str) -> str:
    """The species for any way of writing a degree: "droid (4th-degree)", "Fourth Degree Droid Model"."""
    match = DEGREE.search(text)
    if not match:
        return ""
    written = (match["before"] or match["after"]).lower()
    ordinal = (
        WORDS.get(written) if written.isalpha() else ("1st", "2nd", "3rd", "4th", "5th")[int(written[0]) - 1]
    )
    return f"{ordinal}-Degree Droid"


DEGREE = re.compile(
    r"\b(?P<before>[1-5](?:st|nd|rd|th)?|first|second|third|fourth|fifth)[\s-]{0,3}degree\b"
    r"|\bdegree[\s:-]{0,3}(?P<after>[1-5])\b",
    re.IGNORECASE,
)
