"""How one column of the library is read from a form and drawn in it.

A class's page has some 300 controls, so they are drawn here as strings and not through widget templates.
"""

import re
from collections.abc import Iterable
from functools import cache
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.db import models
from django.http import QueryDict
from django.utils.html import escape
from django.utils.text import capfirst

from characters.forms.library.offers import TYPED, Offer
from characters.forms.library.wording import target_groups
from characters.forms.options import option_tags
from characters.models.fields import NAME_LENGTH
from characters.rules.sentences import listed

# Up to this many options are all drawn; more are searched for.
MOST_SHOWN = 30


@cache
def _form_field(column: "models.Field[Any, Any]") -> forms.Field:
    field = column.formfield(required=False)
    assert field
    return field


def select(attributes: str, choices: Iterable[tuple[str, object]], chosen: object) -> str:
    return f"<select {attributes}>{option_tags(tuple(choices), chosen)}</select>"


class Control:
    """A text, number or fixed choice. `raw` is what the form holds, whether or not it is valid."""

    # How its label and help are set around it: "plain", "wide", "check" or "group".
    shape = "plain"

    def __init__(self, column: "models.Field[Any, Any]", name: str) -> None:
        self.column, self.name = column, name
        self.raw: Any = column.get_default()
        if (column.max_length or 0) >= 200:
            self.shape = "wide"

    def start(self, value: Any) -> None:
        self.raw = value

    def read(self, data: QueryDict) -> None:
        self.raw = data.get(self.name, self.raw)

    def clean(self) -> Any:
        value = _form_field(self.column).clean(self.raw)
        if value in (None, "") and not (self.column.blank or self.column.has_default()):
            raise ValidationError("Fill this in.")
        if value in (None, "") and not self.column.blank:
            return self.column.get_default()
        self.column.run_validators(value)
        return value.replace("\r\n", "\n") if isinstance(value, str) else value

    @property
    def words(self) -> str:
        return str(dict(self.column.flatchoices).get(self.raw, self.raw))

    def html(self, attributes: str) -> str:
        column, attributes = self.column, f'name="{self.name}" id="{self.name}" {attributes}'
        shown = escape("" if self.raw is None else self.raw)
        if column.choices:
            blank = [("", "None" if column.blank else "Choose…")] * (column.blank or not column.has_default())
            return select(
                attributes, blank + [(value, capfirst(name)) for value, name in column.flatchoices], self.raw
            )
        if isinstance(column, models.FloatField):
            return f'<input inputmode="decimal" maxlength="20" {attributes} value="{shown}">'
        if isinstance(column, models.IntegerField):
            limits = 'min="{min}" max="{max}"'.format_map(_form_field(column).widget.attrs)
            return f'<input type="number" {limits} {attributes} value="{shown}">'
        if (column.max_length or 0) > 300:
            return f'<textarea rows="2" maxlength="{column.max_length}" {attributes}>\n{shown}</textarea>'
        return f'<input maxlength="{column.max_length}" autocomplete="off" {attributes} value="{shown}">'


class Target(Control):
    """The long list of what an effect can change, under headings."""

    def html(self, attributes: str) -> str:
        names = {target: capfirst(name) for target, name in self.column.flatchoices}

        def options(targets: Iterable[str]) -> str:
            return option_tags(tuple((target, names[target]) for target in targets), self.raw)

        groups = "".join(
            f'<optgroup label="{title}">{options(targets)}</optgroup>'
            for title, targets in target_groups().items()
        )
        first = option_tags((("", "Choose…"),), self.raw)
        return f'<select name="{self.name}" id="{self.name}" {attributes}>{first}{groups}</select>'


class Flag(Control):
    shape = "check"

    def read(self, data: QueryDict) -> None:
        self.raw = self.name in data

    def clean(self) -> bool:
        return bool(self.raw)

    @property
    def words(self) -> str:
        return "Yes" if self.raw else "No"

    def html(self, attributes: str) -> str:
        return (
            f'<input type="checkbox" name="{self.name}" id="{self.name}" {attributes}{" checked" * self.raw}>'
        )


def read_numbers(text: str) -> tuple[int, ...]:
    numbers = re.findall(r"[^\s,;]+", text)
    if not all(re.fullmatch("[0-9]{1,6}", number) for number in numbers):
        raise ValidationError("Enter whole numbers with commas between them.")
    return tuple(map(int, numbers))


class Numbers(Control):
    shape = "wide"

    def start(self, value: Any) -> None:
        self.raw = ", ".join(map(str, value))

    def read(self, data: QueryDict) -> None:
        self.raw = data.get(self.name, "")

    def clean(self) -> tuple[int, ...]:
        return read_numbers(self.raw)

    def html(self, attributes: str) -> str:
        named = f'name="{self.name}" id="{self.name}"'
        return f'<input {named} maxlength="1000" {attributes} value="{escape(self.raw)}">'


class Named(Control):
    """One slug or several, always chosen: from a list where it is short, and by search where it is not."""

    def __init__(
        self,
        column: "models.Field[Any, Any]",
        name: str,
        offer: Offer,
        *,
        ordered: bool = False,
        small: bool = False,
        blank: str = "None",
    ) -> None:
        """An `ordered` list keeps its order and its repeats. A `small` one has no room for many chips."""
        super().__init__(column, name)
        self.offer, self.ordered, self.many = offer, ordered, isinstance(column, models.JSONField)
        self.blank = blank
        most = 10 if small and self.many else MOST_SHOWN
        self.searched = ordered or offer.pool == "tree" or len(offer.options) > most
        self.shape = "group" if self.many or self.searched else "plain"
        self.raw = []

    def start(self, value: Any) -> None:
        self.raw = list(value) if self.many else [value] * bool(value)

    def read(self, data: QueryDict) -> None:
        values = [value[: 3 * NAME_LENGTH] for value in data.getlist(self.name) if value]
        if text := data.get(f"{self.name}-typed", "").strip()[:NAME_LENGTH]:
            values.append(self.offer.typed(text))
        self.raw = (values if self.ordered else list(dict.fromkeys(values))) if self.many else values[-1:]

    def clean(self) -> Any:
        offer = self.offer
        for value in self.raw:
            if value.startswith(TYPED):
                near = [f"“{offer.label(each)}”" for each in offer.search(value[1:])[:4]]
                advice = f"Did you mean {listed(near, 'or')}?" if near else "Nothing here has that name."
                raise ValidationError(f"Choose “{value[1:]}” from the list. {advice}")
        return tuple(self.raw) if self.many else "".join(self.raw)

    @property
    def words(self) -> str:
        return ", ".join(map(self.offer.label, self.raw)) or self.blank

    def _chip(self, value: str) -> str:
        checked = " checked" * (value in self.raw)
        box = f'<input type="checkbox" name="{self.name}" value="{escape(value)}"{checked}>'
        return f'<label class="chip">{box}{escape(self.offer.label(value))}</label>'

    def html(self, attributes: str) -> str:
        chosen = [value for value in self.raw if not value.startswith(TYPED)]
        if not self.searched:
            every = dict.fromkeys(
                [*chosen, *self.offer.options] if self.many else [*self.offer.options, *chosen]
            )
            if self.many:
                return f'<div class="chips">{"".join(map(self._chip, every)) or "None yet."}</div>'
            choices = [("", self.blank), *((value, self.offer.label(value)) for value in every)]
            return select(f'name="{self.name}" id="{self.name}" {attributes}', choices, "".join(chosen))
        many = " data-many" * self.many
        typing = "".join(value[1:] for value in self.raw if value.startswith(TYPED))
        return (
            f'<div class="finder" data-name="{self.name}" data-pool="{self.offer.pool}"{many}>'
            f'<div class="chips">{"".join(map(self._chip, chosen))}</div>'
            f'<input type="search" name="{self.name}-typed" id="{self.name}" placeholder="Search…" '
            f'autocomplete="off" maxlength="{NAME_LENGTH}" {attributes} value="{escape(typing)}"></div>'
        )


def control_for(column: "models.Field[Any, Any]", name: str) -> Control:
    """For a column that names no entry."""
    if column.name == "target":
        return Target(column, name)
    if isinstance(column, models.BooleanField):
        return Flag(column, name)
    return Numbers(column, name) if isinstance(column, models.JSONField) else Control(column, name)
