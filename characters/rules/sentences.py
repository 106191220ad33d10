"""Targets, facts and prerequisites read back in words."""

from collections.abc import Iterable
from functools import lru_cache

from characters.rules.entries import KINDS, Entry, Feature, Prerequisite
from characters.rules.library import Library
from characters.rules.vocabulary import FACT_PREFIXES, FACTS, TARGETS

_NOUNS = {"tree": "talent tree", "power": "Force power", "build": "suggested build"}
KIND_NOUNS = {kind: _NOUNS.get(name, name.replace("_", " ")) for name, kind in KINDS.items()}


def listed(words: Iterable[str], last: str = "and") -> str:
    *others, final = list(dict.fromkeys(words)) or [""]
    return f"{', '.join(others)} {last} {final}" if others else final


def kind_name(entry: Entry) -> str:
    """What a player calls its kind: "feat", "talent tree", "formula talent"."""
    return entry.kind if type(entry) is Feature else KIND_NOUNS[type(entry)]


def fact_phrase(fact: str, library: Library) -> str:
    if fact in FACTS:
        return FACTS[fact]
    prefix, _, argument = fact.partition(":")
    if prefix == "score":
        ability, _, score = argument.partition(":")
        return FACT_PREFIXES[prefix].format(f"{library.name(ability)} {score}")
    return FACT_PREFIXES.get(prefix, "{}").format(library.name(argument or prefix))


def target_phrase(target: str, subject: str, library: Library, using: str = "") -> str:
    """ "Pilot checks", "Dexterity score", "Reflex"."""
    kind = TARGETS[target].subject
    named = library.name(subject) if subject else "all skill" if target == "skill" else f"any {kind}"
    return TARGETS[target].phrase.format(subject=named, using=library.name(using))


@lru_cache(maxsize=2048)
def prerequisite_phrase(prerequisite: Prerequisite, library: Library, choice: str = "") -> str:
    """What follows "Needs". With a `choice`, it is named in place of "what you choose"."""
    chosen = library.name(choice) if choice else "what you choose"
    amount = prerequisite.amount
    names = listed(
        (
            chosen
            if subject == "chosen"
            else library.name(subject.replace(":chosen", f":{choice or 'chosen'}"))
            for subject in prerequisite.subjects
        ),
        "or",
    )
    plural = "" if amount == 1 else "s"
    phrases = {
        "score": f"{names} {amount}",
        "max_score": f"{names} {amount} or less",
        "bab": f"BAB +{amount}",
        "level": f"level {amount}",
        "class_level": f"{names} level {amount}",
        "has": names,
        "lacks": f"to be without {names}",
        "species": f"to be of the {names} species",
        "trained": f"training in {names}",
        "talents": f"{amount} talent{plural} from {names}",
        "techniques": f"{amount} Force technique{plural}",
        "proficient": f"proficiency with {names or chosen}",
        "size": f"{names.title()} size or larger",
        "dark_side": f"a Dark Side Score of {amount} or more",
        "fallen": f"a Dark Side Score equal to the {library.ability_name('wis')} score",
        "story": f"the GM’s word: {prerequisite.note}",
    }
    if prerequisite.note and prerequisite.kind != "story":
        return prerequisite.note
    return phrases[prerequisite.kind]
