"""An entry's tables in its form: effects, prerequisites, tiers and improvements, and the level table."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from typing import Any, NamedTuple

from django.http import QueryDict
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe

from characters.forms.library.controls import Named, control_for, select
from characters.forms.library.fieldset import Fieldset
from characters.forms.library.offers import Offer
from characters.forms.library.readback import formula_preview, row_sentence
from characters.forms.library.wording import TABLES, wording
from characters.models.library.storage import CHILDREN, columns_of, model_of
from characters.rules.blanks import PROGRESSIONS, progression_of
from characters.rules.entries import ClassLevel, Effect, Improvement, Prerequisite
from characters.rules.library import Library
from characters.rules.references import pools_of
from characters.rules.unread import never_read
from characters.rules.validation import FORMULAS, MOST_LEVELS, MOST_ROWS
from characters.rules.vocabulary import TARGETS

# The field that decides which others a row has.
_DECIDING: dict[type, str] = {Effect: "target", Prerequisite: "kind", Improvement: "kind"}
_SCALING = ("scale", "per", "divisor", "least", "most")
_FOLDED = (*_SCALING, "when", "unless")
_UNCOUNTED = ("has", "lacks", "species", "trained", "proficient", "size", "fallen", "story")
_ORDERED = ("grants", "picks", "gear", "starting_gear", "abilities", "packs")
_TOTALS = ("bab", "bdb")


class Setting(NamedTuple):
    """What every part of one form shares. `data` is None until the form has been sent."""

    library: Library
    packs: Mapping[str, str]
    data: QueryDict | None


class Part(Fieldset):
    """Controls for the columns of one model."""

    def __init__(self, kind: type, prefix: str, setting: Setting) -> None:
        super().__init__()
        self.kind, self.prefix, self.setting = kind, prefix, setting

    def include(self, field: str, source: Any, word: str = "") -> None:
        kind, (library, packs, data) = self.kind, self.setting
        column, name = model_of(kind)._meta.get_field(field), self.prefix + field
        control = control_for(column, name)
        if (pool := pools_of(kind, word).get(field)) and not column.choices:
            # Named for its pool, so that a skill does not stay chosen when a row turns to abilities.
            name += f"-{pool.replace(' ', '-')}" if word and pool != "fact" else ""
            offer = Offer(pool, library, packs)
            control = Named(column, name, offer, ordered=field in _ORDERED, small=bool(self.prefix))
        self.add(field, control, wording(kind, field), getattr(source, field, column.get_default()), data)

    def readbacks(self) -> dict[str, str]:
        """Text that follows the typing, by the id of the element that shows it."""
        formulas = (field for field in FORMULAS.get(self.kind, ()) if field in self.controls)
        return {
            f"{self.prefix}{field}-says": formula_preview(field, self.values.get(field, ""))
            for field in formulas
        }

    def field(self, field: str, attributes: str = "", after: str = "") -> str:
        key = f"{self.prefix}{field}-says"
        if field in FORMULAS.get(self.kind, ()) or field == "costs":
            says = "" if self.error_shown(field) else self.readbacks().get(key, "")
            after = f'<p class="says" id="{key}">{escape(says)}</p>'
        return super().field(field, attributes, after)


class Row(Part):
    def __init__(self, table: str, key: int, source: Any, setting: Setting) -> None:
        super().__init__(kind := CHILDREN[table], f"{table}-{key}-", setting)
        self.key, self.deciding, self.is_wanted = key, _DECIDING.get(kind, ""), False
        if self.deciding:
            self.include(self.deciding, source)
        word = self.values.get(self.deciding, "")
        # A row whose first question was never answered is dropped on saving.
        self.is_blank = bool(self.deciding) and not self.controls[self.deciding].raw
        for field in self._wanted(word) if word or not self.deciding else ():
            self.include(field, source, word)

    def _wanted(self, word: str) -> Iterator[str]:
        unused = {
            self.deciding,
            *(field for field, pool in pools_of(self.kind, word).items() if pool == "nothing"),
        }
        if self.kind is Effect and TARGETS[word].mode == "switch":
            unused |= {"amount", "type", *_SCALING}
        if self.kind is Prerequisite and word in _UNCOUNTED:
            unused.add("amount")
        if self.kind is Improvement:
            unused |= never_read(Improvement(slug="", kind=word)).keys()
        return (field for field in columns_of(self.kind) if field not in unused)

    @property
    def value(self) -> Any:
        return self.kind(**self.values) if self.controls.keys() == self.values.keys() else None

    @property
    def sentence(self) -> str:
        return row_sentence(self.value, self.setting.library) if self.value else "Not finished yet"

    def readbacks(self) -> dict[str, str]:
        return super().readbacks() | {f"{self.prefix}says": self.sentence}

    @property
    def is_open(self) -> bool:
        return self.is_wanted or self.is_blank or (self.strict and bool(self.errors))

    @property
    def main(self) -> SafeString:
        folded = _FOLDED if self.kind is Effect else ()
        others = [field for field in self.controls if field not in (self.deciding, "slug", *folded)]
        first = self.field(self.deciding, 'hx-post="" hx-trigger="change"') if self.deciding else ""
        if slug := self.controls.get("slug"):
            first += f'<input type="hidden" name="{slug.name}" value="{escape(slug.raw)}">'
        return mark_safe(first + self.html(others))

    @property
    def folded(self) -> SafeString:
        return self.html(_FOLDED if self.kind is Effect else ())

    @property
    def is_unfolded(self) -> bool:
        return any(self.values.get(field) or self.error_shown(field) for field in ("scale", "when", "unless"))


class Table:
    """Rows keep their keys while others come and go, so the page keeps its place."""

    def __init__(self, name: str, start: Sequence[Any], setting: Setting) -> None:
        self.name, self.error = name, ""
        self.title, self.one, self.help = TABLES[name]
        self.rows = self._rows(start, setting)

    def _rows(self, start: Sequence[Any], setting: Setting) -> list[Row]:
        name, data = self.name, setting.data
        if data is None:
            return [Row(name, key, row, setting) for key, row in enumerate(start, 1)]
        keys = [int(key) for key in dict.fromkeys(data.getlist(name)) if re.fullmatch("[0-9]{1,6}", key)]
        rows = [
            Row(name, key, None, setting)
            for key in keys[: MOST_ROWS + 1]
            if data.get("do") != f"drop {name} {key}"
        ]
        if data.get("do") == f"add {name}":
            rows.append(Row(name, max(keys, default=0) + 1, None, setting._replace(data=None)))
            rows[-1].is_wanted = True
        for row in rows:
            row.is_wanted |= data.get("do") == f"open {name} {row.key}"
            if "slug" in row.errors:
                taken = {each.values.get("slug") for each in rows}
                slugs = (row.values["kind"] + f"-{number}" * (number > 1) for number in count(1))
                row.values["slug"] = next(slug for slug in slugs if slug not in taken)
                row.controls["slug"].start("")
                del row.errors["slug"]
        return rows

    @property
    def kept(self) -> list[Row]:
        return [row for row in self.rows if not row.is_blank]


class LevelTable(Table):
    """Levels are numbered by their place. A column follows its progression when that choice is changed."""

    most = MOST_LEVELS

    def _rows(self, start: Sequence[Any], setting: Setting) -> list[Row]:
        data = setting.data
        if data is None:
            return [self._row(row.level, row, setting) for row in start]
        had, wanted = (self._count(data.get(name, "")) for name in ("levels-had", "levels-count"))
        if not wanted:
            self.error, wanted = f"A class has from 1 to {MOST_LEVELS} levels.", had
        rows = [self._row(level, None, setting) for level in range(1, min(had, wanted) + 1)]
        for level in range(len(rows) + 1, wanted + 1):
            totals = {column: rows[-1].values.get(column, 0) for column in _TOTALS if rows}
            rows.append(self._row(level, ClassLevel(level=level, **totals), setting._replace(data=None)))
        for column, progressions in PROGRESSIONS.items():
            choice = data.get(f"fill-{column}", "")
            first = 0 if choice != data.get(f"fill-{column}-was", "") else had
            for row in rows[first:] if choice in progressions else ():
                row.controls[column].raw = row.values[column] = progressions[choice](row.key)
                row.errors.pop(column, None)
        return rows

    @staticmethod
    def _count(text: str) -> int:
        return int(text) if re.fullmatch("[0-9]{1,3}", text) and int(text) <= MOST_LEVELS else 0

    def _row(self, level: int, source: ClassLevel | None, setting: Setting) -> Row:
        row = Row("levels", level, source or ClassLevel(level=level), setting)
        row.values["level"] = level
        for column in _TOTALS:
            if row.controls[column].raw == "":
                row.errors[column] = (
                    "The table has a gap here. Enter the total at this level, even if it is 0."
                )
        return row

    @property
    def columns(self) -> list[tuple[str, str, str]]:
        """Each with its label and help. Those that a progression fills come first."""
        fields = dict.fromkeys([*PROGRESSIONS, "grants", *columns_of(ClassLevel)])
        return [(field, *wording(ClassLevel, field)) for field in fields if field != "level"]

    @property
    def fills(self) -> SafeString:
        fields = []
        for column, progressions in PROGRESSIONS.items():
            now = progression_of(column, (row.values.get(column) for row in self.rows))
            name = f"fill-{column}"
            choices = [("", "Cell by cell"), *((each, each) for each in progressions)]
            fields.append(
                f'<div class="field"><label for="{name}">{wording(ClassLevel, column)[0]}</label>'
                + select(f'name="{name}" id="{name}" hx-post="" hx-trigger="change"', choices, now)
                + f'<input type="hidden" name="{name}-was" value="{now}"></div>'
            )
        return mark_safe("".join(fields))

    @property
    def body(self) -> SafeString:
        columns, lines = self.columns, []
        for row in self.rows:
            cells = []
            for field, label, _ in columns:
                control = row.controls[field]
                # Most cells are 0, and the table reads better without them.
                if field not in _TOTALS and control.raw in (0, "0"):
                    control.raw = ""
                cells.append(f"<td>{row.bare(field, f'{label} at level {row.key}')}</td>")
            lines.append(f'<tr><th scope="row">{row.key}</th>{"".join(cells)}</tr>')
        return mark_safe("".join(lines))
