"""Everything that the compendium says about one entry."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from characters.compendium.figures import Table, figures, table
from characters.compendium.index import is_known, needs
from characters.compendium.trees import Branch, branches, required
from characters.rules import entries
from characters.rules.effect_sentences import effect_sentence
from characters.rules.entries import CharacterClass, Effect, Entry, Feature, TalentTree
from characters.rules.library import Library, split
from characters.rules.vocabulary import TARGETS

POOL_TARGETS = frozenset(
    {"bdb", "offensive_dice", "defensive_dice", "formula_dice", "formula_damage", "talent_points"}
)


class Link(NamedTuple):
    slug: str
    name: str


class Node(NamedTuple):
    """A talent in a drawn tree. `also` is what it needs that the lines do not show."""

    talent: Feature
    also: str
    children: list["Node"]


class Article(NamedTuple):
    figures: list[tuple[str, str]]
    needs: list[str]
    effects: list[str]
    table: Table | None
    links: list[tuple[str, list[Link]]]
    trees: list[tuple[TalentTree, list[Node]]]


def _is_shown(effect: Effect, library: Library) -> bool:
    """An effect that names an unknown entry can never apply, and its sentence would give a secret away."""
    facts = (fact.partition(":") for fact in effect.when + effect.unless)
    named = [rest for prefix, _, rest in facts if prefix in ("has", "on", "trained", "wielding", "is")]
    if TARGETS[effect.target].subject != "armor category":
        named += [effect.subject, effect.using]
    known = all(
        is_known(reference, library) or library.name(reference) != reference
        for reference in named
        if reference
    )
    return known and (library.ruleset.pools or effect.target not in POOL_TARGETS)


def _naming(entry: Entry, references: Iterable[str]) -> bool:
    return any(split(reference)[0] == entry.slug for reference in references)


@lru_cache(maxsize=32)
def _pointing_at(library: Library) -> Mapping[tuple[str, str], list[str]]:
    """The entries that need a feature, and those that grant it."""
    found = defaultdict(list)
    for entry in library.offered(Entry):
        rows = entry.levels if isinstance(entry, CharacterClass) else ()
        for reference in (*entry.grants, *(each for row in rows for each in row.grants)):
            found["grants", split(reference)[0]].append(entry.slug)
        for slug in required(entry):
            found["needs", slug].append(entry.slug)
    return found


def _related(entry: Entry, library: Library) -> Iterator[tuple[str, Iterable[str]]]:
    """Headings, each with references to other entries."""
    classes = library.offered(CharacterClass)
    yield "Builds on", sorted(required(entry))
    yield "Comes with", entry.grants
    match entry:
        case CharacterClass():
            yield "Class features", (reference for row in entry.levels for reference in row.grants)
            yield "Talent trees", entry.trees
            yield "Class skills", entry.class_skills
            yield "Starting feats", entry.starting_feats
            yield "Bonus feats", entry.bonus_feats
            yield "Starting gear", entry.starting_gear
            builds = library.offered(entries.SuggestedBuild)
            yield "Suggested builds", (build.slug for build in builds if build.character_class == entry.slug)
        case entries.Species():
            yield "Languages", entry.languages
        case entries.Skill():
            yield "Class skill of", (each.slug for each in classes if entry.slug in each.class_skills)
        case TalentTree():
            yield "Offered by", (each.slug for each in classes if entry.slug in each.trees)
        case Feature():
            yield "Leads to", _pointing_at(library).get(("needs", entry.slug), ())
            yield "Starting feat of", (each.slug for each in classes if _naming(entry, each.starting_feats))
            yield "Bonus feat of", (each.slug for each in classes if _naming(entry, each.bonus_feats))
            yield "Comes from", _pointing_at(library).get(("grants", entry.slug), ())
        case entries.Weapon():
            yield "Group", filter(None, [entry.group])
        case entries.WeaponGroup():
            weapons = library.offered(entries.Weapon)
            yield "Weapons", (weapon.slug for weapon in weapons if weapon.group == entry.slug)
        case entries.SuggestedBuild():
            yield "Class", [entry.character_class]
            yield "Picks, in order of preference", entry.picks
            yield "Gear", entry.gear


def _nodes(level: list[Branch], library: Library, above: frozenset[str] = frozenset()) -> list[Node]:
    nodes = []
    for talent, children in level:
        unseen = tuple(
            each
            for each in talent.prerequisites
            if each.kind != "has" or above.isdisjoint(split(subject)[0] for subject in each.subjects)
        )
        # Whatever a talent needs, those below it need too.
        shown = above | required(talent) | {talent.slug}
        also = needs(Entry(slug="", name="", prerequisites=unseen), library)
        nodes.append(Node(talent, ", ".join(also), _nodes(children, library, shown)))
    return nodes


@lru_cache(maxsize=64)
def _tree_nodes(tree: TalentTree, library: Library) -> list[Node]:
    return _nodes(branches(tree, library), library)


def article(entry: Entry, library: Library) -> Article:
    links = []
    for heading, references in _related(entry, library):
        known = (each for each in dict.fromkeys(references) if split(each)[0] in library.entries)
        named = (each if is_known(each, library) else split(each)[0] for each in known)
        if found := [Link(split(each)[0], library.name(each)) for each in named]:
            links.append((heading, found))
    slugs = entry.trees if isinstance(entry, Feature) else (entry.slug,)
    trees = [tree for slug in slugs if (tree := library.find(TalentTree, slug))]
    return Article(
        [(label, value) for label, value in figures(entry, library) if value],
        needs(entry, library),
        [effect_sentence(effect, library) for effect in entry.effects if _is_shown(effect, library)],
        table(entry, library),
        links,
        [(tree, _tree_nodes(tree, library)) for tree in trees],
    )
