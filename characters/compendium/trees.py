"""A talent tree's talents, arranged by their prerequisites."""

from typing import NamedTuple

from characters.rules.entries import Entry, Feature, TalentTree
from characters.rules.library import Library, split

# Deeper chains than any game has are drawn from the top again, so that a page stays readable.
DEEPEST = 12


class Branch(NamedTuple):
    talent: Feature
    children: list["Branch"]


def required(entry: Entry) -> set[str]:
    """The slugs of the features that an entry's prerequisites ask for."""
    return {
        split(subject)[0] for each in entry.prerequisites if each.kind == "has" for subject in each.subjects
    }


def branches(tree: TalentTree, library: Library) -> list[Branch]:
    """Each talent once, under whichever of its prerequisites in the tree comes latest."""
    waiting = {talent.slug: talent for talent in library.offered(Feature) if tree.slug in talent.trees}
    parents = {slug: required(talent) & waiting.keys() for slug, talent in waiting.items()}
    roots: list[Branch] = []
    row: dict[str, Branch] = {}
    for depth in range(len(waiting)):
        # If nothing is ready, the rest need each other, and all go at the top.
        ready = [slug for slug in waiting if parents[slug].isdisjoint(waiting)] or list(waiting)
        above, row = row if depth % DEEPEST else {}, {slug: Branch(waiting.pop(slug), []) for slug in ready}
        for slug, branch in row.items():
            parent = above.get(min(parents[slug] & above.keys(), default=""))
            (parent.children if parent else roots).append(branch)
    return roots
