"""Searching and filtering a library. The index is built once for each version of it."""

from functools import cached_property, lru_cache
from typing import NamedTuple

from characters.rules import entries
from characters.rules.entries import Entry, Feature, ForcePower, FormulaTalent, Item, Weapon
from characters.rules.library import Library, split
from characters.rules.sentences import prerequisite_phrase
from characters.transfer.spelling import key


class Section(NamedTuple):
    key: str
    one: str
    many: str


# In the order they are listed. A feature goes by its `kind`, and anything else by its table in a pack.
SECTIONS = {
    section.key: section
    for section in (
        Section("class", "Class", "Classes"),
        Section("species", "Species", "Species"),
        Section("skill", "Skill", "Skills"),
        Section("focus", "Skill focus", "Skill focuses"),
        Section("feat", "Feat", "Feats"),
        Section("tree", "Talent tree", "Talent trees"),
        Section("talent", "Talent", "Talents"),
        Section("formula_talent", "Formula talent", "Formula talents"),
        Section("power", "Force power", "Force powers"),
        Section("technique", "Force technique", "Force techniques"),
        Section("secret", "Force secret", "Force secrets"),
        Section("weapon", "Weapon", "Weapons"),
        Section("armor", "Armor", "Armor"),
        Section("gear", "Gear", "Gear"),
        Section("condition", "Condition", "Conditions"),
        Section("situation", "Situation", "Situations"),
        Section("trait", "Trait", "Traits"),
        Section("class feature", "Class feature", "Class features"),
        Section("build", "Suggested build", "Suggested builds"),
        Section("weapon_group", "Weapon group", "Weapon groups"),
        Section("language", "Language", "Languages"),
        Section("hit_location", "Hit location", "Hit locations"),
        Section("cost_scale", "Cost scale", "Cost scales"),
    )
}
AUTOMATION = {"full": "Automated", "partly": "Partly automated", "reminder": "Not automated"}
_TABLES = {kind: name for name, kind in entries.KINDS.items()}
_PLACES = {key: place for place, key in enumerate(SECTIONS)}


def section_of(entry: Entry) -> Section | None:
    table = _TABLES[type(entry)]
    return SECTIONS.get(entry.kind if isinstance(entry, Feature) and table == "feature" else table)


def automation(entry: Entry) -> str:
    """A key of `AUTOMATION`, or "" for an entry with no rule of its own."""
    works = bool(entry.effects or entry.grants)
    if isinstance(entry, Feature):
        works = works or bool(entry.uses or entry.toggle) or isinstance(entry, ForcePower | FormulaTalent)
    else:
        works = works or isinstance(entry, Weapon | entries.Armor)
    if entry.reminder:
        return "partly" if works else "reminder"
    return "full" if works else ""


def is_known(reference: str, library: Library) -> bool:
    """False for a reference to an entry that this reader's library lacks, which may be a GM's secret."""
    return all(slug in library.entries for slug in split(reference) if slug not in ("", "chosen"))


def needs(entry: Entry, library: Library) -> list[str]:
    phrases = []
    for prerequisite in entry.prerequisites:
        names_entries = prerequisite.kind not in ("score", "max_score", "size")
        if not names_entries or all(is_known(subject, library) for subject in prerequisite.subjects):
            phrases.append(prerequisite_phrase(prerequisite, library))
        elif prerequisite.kind != "lacks":
            phrases.append("something that is not in this compendium")
    return phrases


def figures_line(entry: Entry, library: Library) -> str:
    """The few figures that tell an entry from its neighbors in a list."""
    words: list[str] = []
    if isinstance(entry, FormulaTalent):
        words = [entry.damage or entry.offensive or entry.defensive]
    elif isinstance(entry, Feature):
        words = [library.name(tree) for tree in entry.trees if tree in library.entries]
    elif isinstance(entry, Weapon):
        group = library.entries.get(entry.group)
        words = [group.name if group else "", f"{entry.damage} {entry.damage_type}".strip()]
    elif isinstance(entry, entries.Armor):
        words = [entry.category.capitalize(), f"Reflex {entry.reflex:+d}"]
    if isinstance(entry, Item) and entry.cost is not None:
        words.append(f"{entry.cost:,} credits")
    return " · ".join(filter(None, words))


class Row(NamedTuple):
    entry: Entry
    section: Section
    automation: str
    figures: str
    # Lower-case text to search: the name alone, and everything.
    name: str
    text: str


def searchable(text: str) -> str:
    """Phones type a curly apostrophe, and nobody remembers a hyphen."""
    return text.casefold().replace("’", "").replace("'", "").replace("-", " ")


def _row(entry: Entry, section: Section, library: Library) -> Row:
    figures = figures_line(entry, library)
    text = " ".join([entry.name, section.one, entry.summary, entry.reminder, figures, *needs(entry, library)])
    return Row(entry, section, automation(entry), figures, searchable(entry.name), searchable(text))


class Index:
    def __init__(self, library: Library) -> None:
        self.library = library
        sectioned = ((entry, section_of(entry)) for entry in library.offered(Entry))
        rows = [_row(entry, section, library) for entry, section in sectioned if section]
        self.rows = sorted(rows, key=lambda row: _PLACES[row.section.key])
        self.by_section: dict[str, list[Row]] = {}
        for row in self.rows:
            self.by_section.setdefault(row.section.key, []).append(row)

    @cached_property
    def _spellings(self) -> list[tuple[str, Row]]:
        return [(key(row.entry.name), row) for row in self.rows]

    def _respelt(self, query: str, section: str) -> list[Row]:
        """Names as an import would read them: "medpack", "vibroax", "armour"."""
        wanted = key(query)
        found = (row for spelling, row in self._spellings if wanted and wanted in spelling)
        return [row for row in found if section in ("", row.section.key)]

    def _open_to(self, character_class: entries.CharacterClass, rows: list[Row]) -> list[Row]:
        """What a class's own lists offer: its trees and their talents, feats, skills and features."""
        any_class = (tree.slug for tree in self.library.all(entries.TalentTree) if tree.any_class)
        trees = {*character_class.trees, *any_class}
        granted = (reference for level in character_class.levels for reference in level.grants)
        references = (*character_class.starting_feats, *character_class.bonus_feats, *character_class.grants)
        slugs = {split(reference)[0] for reference in (*references, *granted)}
        slugs |= {character_class.slug, *character_class.class_skills, *trees}
        return [
            row
            for row in rows
            if row.entry.slug in slugs
            or (isinstance(row.entry, Feature) and not trees.isdisjoint(row.entry.trees))
            or (isinstance(row.entry, entries.SuggestedBuild) and row.entry.character_class in slugs)
        ]

    def search(self, query: str, section: str = "", for_class: str = "", automated: str = "") -> list[Row]:
        """Rows with every word of the query: names that start with it, other names, then the rest."""
        rows = self.by_section.get(section, []) if section else self.rows
        words = searchable(query).split()
        for word in dict.fromkeys(words):
            rows = [row for row in rows if word in row.text]
        rows = rows or self._respelt(query, section)
        if automated:
            rows = [row for row in rows if row.automation == automated]
        if character_class := self.library.find(entries.CharacterClass, for_class):
            rows = self._open_to(character_class, rows)
        if not words:
            return rows
        phrase = " ".join(words)
        starting, within, rest = list[Row](), list[Row](), list[Row]()
        for row in rows:
            place = row.name.find(phrase)
            (rest if place < 0 else within if place else starting).append(row)
        return sorted(starting, key=lambda row: row.name != phrase) + within + rest


@lru_cache(maxsize=32)
def index_of(library: Library) -> Index:
    return Index(library)
