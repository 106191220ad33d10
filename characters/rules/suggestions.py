"""Fills a character's open choices from a suggested build."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain

from characters.rules.advancement import Slot, advance, up_to
from characters.rules.choices import Build, Pick
from characters.rules.entries import SuggestedBuild
from characters.rules.library import Library, join, split
from characters.rules.options import SlotOptions


def suggestion_for(build: Build, library: Library, preferred: str = "") -> SuggestedBuild:
    """The named build, else one for the first class, else one with no preferences at all."""
    first = build.levels[0].character_class if build.levels else ""
    fitting = (each for each in library.offered(SuggestedBuild) if each.character_class == first)
    return library.find(SuggestedBuild, preferred) or next(fitting, SuggestedBuild(slug="", name=""))


def _unused(wanted: Sequence[str], build: Build) -> Iterator[str]:
    """A repeatable pick is listed once for each time that it is wanted."""
    made = Counter(join(pick.entry, pick.choice) for pick in build.picks)
    for reference in wanted:
        made[reference] -= 1
        if made[reference] < 0:
            yield reference


def _best(
    slot: Slot, build: Build, library: Library, suggestion: SuggestedBuild, dark_side: int
) -> str | None:
    options = SlotOptions(build, library, slot.level, slot.kind, dark_side)
    opened = (join(option.entry.slug, choice) for option in options for choice in option.choices)

    def is_open(reference: str) -> bool:
        slug, choice = split(reference)
        return (option := options.find(slug)) is not None and choice in option.choices

    if slot.kind == "rank":
        points = Counter(pick.entry for pick in build.picks if pick.slot == slot.kind)
        listed = list(filter(is_open, suggestion.picks))
        return min(listed or opened, key=points.__getitem__, default=None)
    wanted = suggestion.abilities if slot.kind == "ability" else _unused(suggestion.picks, build)
    return next(chain(filter(is_open, wanted), opened), None)


def suggested_picks(
    build: Build, library: Library, suggestion: SuggestedBuild, dark_side: int = 0
) -> list[Pick]:
    """A legal pick for every open choice that has one. Choices already made stay."""
    start = len(build.picks)
    for level in range(1, len(build.levels) + 1):
        # A pick can open more room at its own level, as Force Training does, so look again after each.
        while True:
            slots = advance(up_to(build, level), library, dark_side).levels[-1].slots
            found = (
                (slot, _best(slot, build, library, suggestion, dark_side)) for slot in slots if slot.open
            )
            slot, reference = next(((slot, best) for slot, best in found if best), (None, ""))
            if slot is None:
                break
            build = build._replace(picks=(*build.picks, Pick(level, slot.kind, *split(reference))))
    return list(build.picks[start:])
