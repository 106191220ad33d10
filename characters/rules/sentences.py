"""Effects and prerequisites read back in words."""

from collections.abc import Iterable
from functools import lru_cache

from characters.rules.entries import KINDS, Effect, Entry, Feature, Prerequisite
from characters.rules.library import Library
from characters.rules.vocabulary import FACT_PREFIXES, FACTS, SCALES, TARGETS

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


def _amount_phrase(effect: Effect) -> str:
    if not effect.scale:
        return f"{effect.amount:+d}"
    scaled = SCALES[effect.scale]
    if abs(effect.per) != 1:
        scaled = f"{abs(effect.per)} × {scaled}"
    if effect.divisor != 1:
        scaled = f"half {scaled}" if effect.divisor == 2 else f"{scaled} / {effect.divisor}"
    sign = "-" if effect.per < 0 else "+"
    text = f"{effect.amount} {sign} {scaled}" if effect.amount else f"{sign} {scaled}"
    bounds = [
        f"{word} {bound}" for word, bound in (("at least", effect.least), ("at most", effect.most)) if bound
    ]
    return f"{text} ({', '.join(bounds)})" if bounds else text


def target_phrase(target: str, subject: str, library: Library, using: str = "") -> str:
    """ "Pilot checks", "Dexterity score", "Reflex"."""
    named = library.name(subject) if subject else "all skill" if target == "skill" else "any"
    return TARGETS[target].phrase.format(subject=named, using=library.name(using))


def effect_sentence(effect: Effect, library: Library) -> str:
    """ "+2 flanking bonus to attack in melee, but not with a formula talent."."""
    target, when = TARGETS[effect.target], list(effect.when)
    subject = effect.subject
    if target.subject == "skill" and not subject and "chosen" in when:
        subject = "the chosen skill’s" if effect.target == "skill" else "the chosen skill"
        when.remove("chosen")
    text = target_phrase(effect.target, subject, library, effect.using)
    if target.mode != "switch":
        bonus = f" {effect.type} bonus" if effect.type and effect.amount >= 0 and effect.per > 0 else ""
        amount = _amount_phrase(effect)
        if effect.scale and not effect.amount:
            # In front, such an amount would run into the words after it.
            kind = bonus.strip() or ("bonus" if effect.per > 0 else "penalty")
            text = f"{kind} to {text}, equal to {amount[2:]}{',' * bool(when)}"
        else:
            text = f"{amount}{bonus} to {text}"
    if when:
        text += " " + ", ".join(fact_phrase(fact, library) for fact in when)
    if effect.unless:
        text += ", but not " + listed((fact_phrase(fact, library) for fact in effect.unless), "or")
    return f"{text[0].upper()}{text[1:]}."


@lru_cache(maxsize=2048)
def prerequisite_phrase(prerequisite: Prerequisite, library: Library, choice: str = "") -> str:
    """What follows "Needs". With a `choice`, it is named in place of "the choice"."""
    chosen = library.name(choice) if choice else "the choice"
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
        "species": f"to be {names}",
        "trained": f"training in {names}",
        "talents": f"{amount} talent{plural} from {names}",
        "techniques": f"{amount} Force technique{plural}",
        "proficient": f"proficiency with {names or chosen}",
        "size": f"{names.title()} size or larger",
        "dark_side": f"a Dark Side Score of {amount}",
        "fallen": f"a Dark Side Score equal to {library.ability_name('wis')}",
        "story": f"the GM’s word: {prerequisite.note}",
    }
    if prerequisite.note and prerequisite.kind != "story":
        return prerequisite.note
    return phrases[prerequisite.kind]
