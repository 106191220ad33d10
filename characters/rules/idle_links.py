"""Links to other entries that would do nothing, given what those entries say now.

An edit elsewhere can leave a stored entry like this, and its exports must still open. So these are refused
only as an entry is written, and never in a file.
"""

from collections.abc import Iterator

from characters.rules.entries import Effect, Entry, Feature, Item
from characters.rules.library import Library, split
from characters.rules.reach import OF_THE_BUILD, can_be_on
from characters.rules.references import references
from characters.rules.unread import Found
from characters.rules.validation import Fault
from characters.rules.vocabulary import CHOICES


def _choiceless(entry: Entry, library: Library) -> Iterator[Fault]:
    """Nobody is asked about a feature that is simply given, so without its choice it would never arrive."""
    given = ("grants",) if getattr(entry, "starting_feat_picks", 0) else ("grants", "starting_feats")
    for _, value, field, rows, place in references(entry):
        if field in given and (feature := library.find(Feature, value)) and feature.choice:
            asked = CHOICES.get(feature.choice, "a choice")
            yield Fault(field, f"{feature.name} needs {asked}. Take the one that names it.", rows, place)


def _builds(entry: Entry) -> bool:
    return any(effect.target in OF_THE_BUILD for effect in entry.effects)


def _lent_builds(entry: Entry, library: Library) -> Iterator[Fault]:
    """Items come and go after the levels are walked, so what they grant cannot open a choice or train."""
    if isinstance(entry, Item):
        for feature, _ in library.brought_by(entry):
            if _builds(feature):
                yield Fault("grants", f"{feature.name} changes the build, which an item cannot do.")
    elif _builds(entry):
        for item in library.all(Item):
            if item.grants and any(feature.slug == entry.slug for feature, _ in library.brought_by(item)):
                yield Fault("effects", f"{item.name} comes with it, and an item cannot change the build.")


def _of_effect(effect: Effect, library: Library) -> Found:
    named = library.find(Feature, split(effect.subject)[0])
    if effect.target == "uses" and named and not (named.uses or named.kind == "power"):
        yield "subject", f"{named.name} has no limit on its uses."
    if effect.target == "rounds" and named and not named.toggle:
        yield "subject", f"{named.name} has no switch."
    for field in ("when", "unless"):
        for prefix, slug in map(split, getattr(effect, field)):
            if prefix == "on" and not can_be_on(library.entries.get(slug)):
                yield field, f"{library.name(slug)} has no switch, so it is never on."


def idle_links(entry: Entry, library: Library) -> Iterator[Fault]:
    yield from _choiceless(entry, library)
    yield from _lent_builds(entry, library)
    for place, effect in enumerate(entry.effects, 1):
        yield from (Fault(field, message, "effects", place) for field, message in _of_effect(effect, library))
