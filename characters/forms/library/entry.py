"""The one form for every kind of entry, in the admin and in a campaign. Its fields come from the models."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from django.http import QueryDict
from django.utils.html import format_html
from django.utils.safestring import SafeString

from characters.forms.library.controls import Control, select
from characters.forms.library.layout import Section, layout
from characters.forms.library.offers import NEW
from characters.forms.library.readback import scale_preview
from characters.forms.library.tables import LevelTable, Part, Setting, Table
from characters.models.library.desk import Desk, Edit
from characters.models.library.pack import site_pack_names
from characters.rules.blanks import weapon_defaults
from characters.rules.entries import CostScale, Entry, Ruleset, TalentTree, Weapon
from characters.rules.library import Library
from characters.rules.sentences import kind_name
from characters.rules.validation import Fault, namesake


class Card(NamedTuple):
    title: str
    folded: bool
    html: SafeString | None = None
    table: Table | None = None


class Problem(NamedTuple):
    # The id of the control to mend, if there is one.
    anchor: str
    text: str


class _Status(Control):
    """Only a player's proposal is ever waiting for approval."""

    def html(self, attributes: str) -> str:
        choices = [
            choice for choice in self.column.flatchoices if choice[0] != "proposed" or self.raw == "proposed"
        ]
        return select(f'name="{self.name}" id="{self.name}" {attributes}', choices, self.raw)


class _Main(Part):
    def field(self, field: str, attributes: str = "", after: str = "") -> str:
        if field == "group":
            attributes = 'hx-post="" hx-trigger="change"'
            after = format_html(
                '<input type="hidden" name="group-had" value="{}">', self.values.get(field, "")
            )
        return super().field(field, attributes, after)

    def readbacks(self) -> dict[str, str]:
        scale = {field: self.values.get(field) for field in ("costs", "growth", "every")}
        if self.kind is CostScale and scale["costs"] and None not in scale.values():
            return {"costs-says": scale_preview(replace(CostScale(slug="", name=""), **scale))}  # type: ignore[arg-type]
        return super().readbacks()


def _following_group(data: QueryDict, library: Library) -> QueryDict:
    """What a weapon's group implies follows a change of group, unless its author has set it otherwise."""
    had = data.get("group-had", data.get("group"))
    before, after = (weapon_defaults({"group": group}, library) for group in (had, data.get("group")))
    followed = data.copy()
    for field, usual in before.items():
        if usual == (field in data if isinstance(usual, bool) else data.get(field, "")):
            followed.pop(field, None)
            if after[field] is not False:
                followed[field] = str(after[field])
    return followed


class EntryForm:
    def __init__(self, desk: Desk, start: Entry, data: QueryDict | None = None) -> None:
        """`start` has no slug if the entry is new."""
        self.desk, self.start, self.is_new = desk, start, not start.slug
        # In a campaign, a new entry's two buttons decide whether players see it.
        self.asks_to_reveal = self.is_new and bool(desk.pack.campaign_id)
        without = {"ours"} if not desk.pack.site else set()
        self.sections: list[Section] = layout(
            start, desk.library.ruleset, without | ({"status"} if self.asks_to_reveal else set())
        )
        packs = site_pack_names() if isinstance(start, Ruleset) else {}
        if data and isinstance(start, Weapon) and self.is_new:
            data = _following_group(data, desk.library)
        setting = Setting(desk.library, packs, data)
        self.main = _Main(type(start), "", setting)
        self.tables: dict[str, Table] = {}
        for title, fields, _ in self.sections:
            for field in fields:
                self.main.include(field, start)
            if not fields:
                self.tables[title] = (LevelTable if title == "levels" else Table)(
                    title, getattr(start, title), setting
                )
        if status := self.main.controls.get("status"):
            self.main.controls["status"] = _Status(status.column, status.name)
            self.main.controls["status"].start(status.raw)
        self.others: list[str] = []

    def _parts(self) -> Iterator[tuple[str, Part]]:
        yield "", self.main
        for table in self.tables.values():
            for place, row in enumerate(table.kept, 1):
                yield f"{'Level' if table.name == 'levels' else table.title + ', row'} {place}, ", row

    def readbacks(self) -> dict[str, str]:
        rows = (row for table in self.tables.values() if table.name != "levels" for row in table.rows)
        return {key: text for part in (self.main, *rows) for key, text in part.readbacks().items()}

    @property
    def cards(self) -> Iterator[Card]:
        for title, fields, folded in self.sections:
            if fields:
                mistaken = any(map(self.main.error_shown, fields))
                yield Card(title, folded and not mistaken, self.main.html(fields))
            else:
                yield Card(title, False, table=self.tables[title])

    @property
    def problems(self) -> list[Problem]:
        found = [
            Problem(part.controls[field].name, f"{place}{part.wording[field][0]}: {message}")
            for place, part in self._parts()
            for field, message in part.errors.items()
            if part.strict
        ]
        found += [
            Problem(name, f"{table.title}: {table.error}")
            for name, table in self.tables.items()
            if table.error
        ]
        return found + [Problem("", text) for text in self.others]

    def _blame(self, fault: Fault) -> None:
        part: Part = self.tables[fault.rows].kept[fault.place - 1] if fault.rows in self.tables else self.main
        if fault.field in self.tables and not fault.rows:
            self.tables[fault.field].error = fault.message
        elif fault.field in part.controls and (part is not self.main or not fault.rows):
            part.errors.setdefault(fault.field, fault.message)
        else:
            self.others.append(str(fault))

    def edits(self, status: str = "") -> list[Edit] | None:
        """The entry's edit, then any trees that it starts. None if anything is wrong."""
        for _, part in self._parts():
            part.strict = True
        if self.problems:
            return None
        desk, values = self.desk, dict[str, Any](self.main.values)
        values |= {name: tuple(row.value for row in table.kept) for name, table in self.tables.items()}
        values["slug"] = self.start.slug or desk.free_slug(values["name"])
        values["status"] = status or values.get("status", "open")
        trees: dict[str, TalentTree] = {}
        for mark in (value for value in values.get("trees", ()) if value.startswith(NEW)):
            slug = desk.free_slug(
                f"{mark[1:]} tree", [values["slug"], *(tree.slug for tree in trees.values())]
            )
            trees[mark] = TalentTree(
                slug=slug, name=mark[1:], status="hidden" if values["status"] == "hidden" else "open"
            )
        if trees:
            values["trees"] = tuple(
                trees[value].slug if value in trees else value for value in values["trees"]
            )
        entry = replace(self.start, **values)
        edits = [Edit(desk.own.get(entry.slug), entry), *(Edit(None, tree) for tree in trees.values())]
        if (self.is_new or entry.name != self.start.name) and (other := namesake(entry, desk.library)):
            self._blame(Fault("name", f"There is already a {kind_name(other)} called {other.name}."))
        for blamed, fault in desk.faults(edits, written=True):
            self._blame(fault if blamed is entry else Fault("trees", f"{blamed.name}, {fault}"))
        return None if self.problems else edits
