"""A spreadsheet's rows as entries. A row that names an existing entry changes only the cells it fills."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, NamedTuple

from characters.models.library.desk import Desk
from characters.models.library.storage import columns_of, model_of
from characters.packs.spreadsheet import cells
from characters.packs.spreadsheet.grid import Grid, read_grid
from characters.packs.spreadsheet.kinds import SHEET_KINDS, headers
from characters.rules.blanks import blank_entry, weapon_defaults
from characters.rules.entries import CharacterClass, ClassLevel, Effect, Entry, TalentTree, Weapon
from characters.rules.library import Library
from characters.rules.references import pools_of
from characters.rules.refusal import Refusal
from characters.rules.sentences import kind_name
from characters.rules.slots import SLOT_KINDS
from characters.rules.tables import ABILITIES, DEFENSES
from characters.rules.validation import Fault
from characters.transfer.spelling import Names, key

MOST_ERRORS = 50
_REPEATS = {"stack": 0, "yes": 0, "true": 0, "no": 1, "false": 1, "perchoice": 1}
# What a class table's "Class features" cell may say besides the name of a feature.
_PICKS = {
    key(slot.one): f"{kind}s" for kind, slot in SLOT_KINDS.items() if f"{kind}s" in columns_of(ClassLevel)
}

Cells = dict[str, str]


class Spreadsheet(NamedTuple):
    entries: list[Entry]
    errors: list[str]
    # Columns that were not understood.
    ignored: list[str]
    grid: Grid
    # The row of each entry by slug, or of each level by slug and level.
    rows: dict[tuple[str, int], int]

    def place(self, row: int, field: str) -> str:
        column = next((column for column in self.grid.columns if column.field == field), None)
        return f"Row {row}, column {column.letter} ({column.title})" if field and column else f"Row {row}"

    def locate(self, entry: Entry, fault: Fault) -> str:
        """A fault that validation found, by its row and column."""
        in_table = fault.rows == "levels"
        row = self.rows.get((entry.slug, fault.place * in_table)) or self.rows.get((entry.slug, 0))
        field = "level" if fault.field == "levels" else fault.field if in_table else fault.rows or fault.field
        known = any(column.field == field for column in self.grid.columns)
        return (
            f"{self.place(row, field)}: {fault.message if known else fault}"
            if row
            else f"{entry.name}, {fault}"
        )


class _Reader:
    def __init__(self, desk: Desk, word: str, grid: Grid) -> None:
        self.desk, self.blank = desk, blank_entry(word, desk.library)
        unread = (
            c for n, c in enumerate(grid.columns) if not c.field and any(row[n] for _, row in grid.rows)
        )
        self.sheet = Spreadsheet(
            [], [], [column.title or f"column {column.letter}" for column in unread], grid, {}
        )
        self.entries: dict[str, Entry] = {}
        self.finder = cells.Finder(desk.library)

    @contextmanager
    def cell(self, row: int, field: str) -> Iterator[None]:
        try:
            yield
        except Refusal as refusal:
            self.sheet.errors.append(f"{self.sheet.place(row, field)}: {refusal}")

    def rows(self) -> Iterator[tuple[int, Cells]]:
        grid = self.sheet.grid
        for number, row in grid.rows:
            pairs = zip(grid.columns, row, strict=True)
            filled = {
                column.field: text for column, text in pairs if column.field and not cells.is_blank(text)
            }
            if filled and len(self.sheet.errors) <= MOST_ERRORS:
                yield number, filled

    def entry_named(self, name: str, blank: Entry, known: dict[str, Entry]) -> Entry:
        """`known` is the library's entries of the kind, by the key of their names, and grows."""
        spelling = key(name)
        if spelling in ("", "total", "subtotal"):
            raise Refusal(f"“{name[:40]}” does not look like a name. Remove the row if it is not an entry.")
        if spelling not in known:
            stem = f"{name} tree" if isinstance(blank, TalentTree) else name
            entry = known[spelling] = replace(blank, slug=self.desk.free_slug(stem, self.entries), name=name)
            self.entries[entry.slug] = entry
        return self.entries.get(known[spelling].slug, known[spelling])

    def known(self, blank: Entry) -> dict[str, Entry]:
        alike = (
            each
            for each in self.desk.library.all(type(blank))
            if getattr(each, "kind", "") == getattr(blank, "kind", "") or isinstance(each, CharacterClass)
        )
        return {key(entry.name): entry for entry in alike}

    def value(self, kind: type, field: str, text: str) -> Any:
        column = model_of(kind)._meta.get_field(field)
        if pool := pools_of(kind).get(field):
            return (self.finder.one if column.max_length else self.finder.several)(pool, text)
        return cells.column_value(column, text)


class _EntryReader(_Reader):
    """One row is one entry. Names are entered first, so that a row can need one further down."""

    def read(self) -> None:
        known, trees = self.known(self.blank), self.known(blank_entry("tree"))
        named = []
        for number, row in self.rows():
            with self.cell(number, "name"):
                if "name" not in row:
                    raise Refusal("It has no name.")
                entry = self.entry_named(row.pop("name"), self.blank, known)
                if (earlier := self.sheet.rows.setdefault((entry.slug, 0), number)) != number:
                    raise Refusal(f"{entry.name} is already in row {earlier}.")
                named.append((number, entry, row))
                for name in cells.items(row.get("trees", "")):
                    if not self.finder.names("tree").exact(name):
                        self.entry_named(
                            re.sub(r"( talent)? tree$", "", name, flags=re.IGNORECASE),
                            blank_entry("tree"),
                            trees,
                        )
        library = self.desk.library
        self.finder = cells.Finder(
            Library(library.ruleset, [*library.entries.values(), *self.entries.values()])
        )
        for number, entry, row in named:
            if len(self.sheet.errors) <= MOST_ERRORS:
                self.entries[entry.slug] = self.filled(number, entry, row)

    def filled(self, number: int, entry: Entry, row: Cells) -> Entry:
        values: dict[str, Any] = {}
        # These add to what other cells give, so they are read last.
        for field in sorted(row, key=lambda field: field in ("page", "traits", "classes")):
            with self.cell(number, field):
                values |= self.changes(replace(entry, **values), field, row[field], row)
        if isinstance(entry, Weapon) and entry.slug not in self.desk.library.entries:
            values = weapon_defaults(values, self.desk.library) | values
        if kind_name(entry) == "talent" and not (getattr(entry, "trees", ()) or "trees" in row):
            with self.cell(number, "trees"):
                raise Refusal("A talent needs a tree, or nobody can pick it.")
        return replace(entry, **values)

    def changes(self, entry: Any, field: str, text: str, row: Cells) -> dict[str, Any]:
        match field:
            case "prerequisites":
                return {field: self.finder.prerequisites(text)}
            case "page":
                book = entry.source if "source" in row else re.sub(r"(^|, )page \S+$", "", entry.source)
                return {"source": f"{book}, page {text}".removeprefix(", ")}
            case "repeatable":
                return {"max_picks": _REPEATS[key(text)] if key(text) in _REPEATS else cells.whole(text)}
            case "classes":
                self.offer_trees(self.finder.several("class", text), entry.trees)
                return {}
            case "traits":
                return self.traits(entry, text)
            case "attack":
                if (ranged := Names([("ranged", True), ("melee", False)]).exact(text)) is None:
                    raise Refusal(f"“{text[:40]}” should be melee or ranged.")
                return {"ranged": ranged}
            case "stun" if key(text) in ("yes", "no", "true", "false"):
                return {field: "setting" * cells.flag(text)}
            case "abilities" | "natural_armor":
                return self.bonuses(entry, field, text)
        if field in ABILITIES or field in DEFENSES:
            return self.bonuses(entry, field, text)
        return {field: self.value(type(entry), field, text)}

    def bonuses(self, entry: Entry, field: str, text: str) -> dict[str, Any]:
        effects = entry.effects
        for name, amount in (
            cells.ability_effects(text) if field == "abilities" else [(field, cells.whole(text))]
        ):
            if name in ABILITIES:
                bonus = Effect(target="ability", subject=name, amount=amount)
            elif name in DEFENSES:
                bonus = Effect(target=name, type="species", amount=amount)
            else:
                bonus = Effect(target="reflex", type="natural armor", amount=amount)
            effects = cells.with_bonus(effects, bonus)
        return {"effects": effects}

    def traits(self, entry: Entry, text: str) -> dict[str, Any]:
        """Those that the library has are granted. The others are kept in words."""
        found = {item: self.finder.names("feature").exact(item) for item in cells.items(text)}
        words = [f"{item}." for item, slug in found.items() if not slug and item not in entry.reminder]
        grants = (slug for slug in found.values() if slug and slug not in entry.grants)
        return {"grants": (*entry.grants, *grants), "reminder": " ".join([entry.reminder, *words]).strip()}

    def offer_trees(self, classes: tuple[str, ...], trees: tuple[str, ...]) -> None:
        for slug in classes:
            found = self.entries.get(slug, self.desk.library.entries[slug])
            assert isinstance(found, CharacterClass)
            if added := [tree for tree in trees if tree not in found.trees]:
                self.entries[slug] = replace(found, trees=(*found.trees, *added))


class _ClassReader(_Reader):
    """One row is one level. The class's name may be left out below its first row."""

    def read(self) -> None:
        known, name = self.known(self.blank), ""
        tables: dict[str, dict[int, ClassLevel]] = defaultdict(dict)
        for number, row in self.rows():
            name = row.pop("name", name)
            with self.cell(number, "level" if name else "name"):
                if not (name and "level" in row):
                    raise Refusal("Each row needs a class and a level.")
                entry = self.entry_named(name, replace(self.blank, levels=()), known)  # type: ignore[call-arg]
                assert isinstance(entry, CharacterClass)
                self.entries[entry.slug], level = entry, cells.whole(row.pop("level"))
                self.sheet.rows.setdefault((entry.slug, 0), number)
                if level in tables[entry.slug]:
                    raise Refusal(f"Level {level} is already in row {self.sheet.rows[entry.slug, level]}.")
                self.sheet.rows[entry.slug, level] = number
                old = next((each for each in entry.levels if each.level == level), None)
                tables[entry.slug][level] = self.level(
                    number, old or ClassLevel(level=level), row, old is None
                )
        for slug, table in tables.items():
            character_class: Any = self.entries[slug]
            levels = {row.level: row for row in character_class.levels} | table
            self.entries[slug] = replace(character_class, levels=tuple(levels[n] for n in sorted(levels)))

    def level(self, number: int, start: ClassLevel, row: Cells, is_new: bool) -> ClassLevel:
        values: dict[str, Any] = {}
        for field, text in row.items():
            with self.cell(number, field):
                values |= (
                    self.features(text) if field == "grants" else {field: self.value(ClassLevel, field, text)}
                )
        columns = {column.field for column in self.sheet.grid.columns}
        for total in sorted({"bab", "bdb"} & columns - row.keys()) if is_new else ():
            with self.cell(number, total):
                raise Refusal("The table has a gap here. Enter the total at this level, even if it is 0.")
        return replace(start, **values)

    def features(self, text: str) -> dict[str, Any]:
        names = cells.items(text)
        picks = [_PICKS[key(name)] for name in names if key(name) in _PICKS]
        grants = tuple(self.finder.one("feature", name) for name in names if key(name) not in _PICKS)
        return {field: picks.count(field) for field in picks} | {"grants": grants}


def read_spreadsheet(content: bytes, word: str, desk: Desk) -> Spreadsheet:
    """`word` is a key of `SHEET_KINDS`. Nothing is stored, and every cell that cannot be read is named."""
    fields, titles = (
        headers(word),
        {key(word), key(SHEET_KINDS[word].title), key("classes") * (word == "class")},
    )
    grid = read_grid(
        content, lambda title: fields.get(key(title[:100]), ""), lambda title: key(title) in titles
    )
    seen: dict[str, str] = {}
    for letter, title, field in grid.columns:
        if field and seen.setdefault(field, letter) != letter:
            raise Refusal(
                f"Columns {seen[field]} and {letter} ({title}) mean the same thing. Rename or remove one."
            )
    reader = (_ClassReader if word == "class" else _EntryReader)(desk, word, grid)
    reader.read()
    if not (reader.entries or reader.sheet.errors):
        raise Refusal("The spreadsheet has a header, but no rows under it.")
    return reader.sheet._replace(entries=list(reader.entries.values()))
