"""A form that was open while someone else saved the same thing.

It carries a digest of each value that it first showed. What its user left alone follows the other's change,
and what both changed is refused once, with everything typed still in the form.
"""

import hashlib
from collections import defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlencode

from django import forms
from django.http import QueryDict

SHOWN = "shown"


def _as_sent(value: Any) -> str:
    """The same text for a stored value and for what a browser sends back of it."""
    if isinstance(value, list | tuple):
        return "\n".join(sorted(filter(None, map(_as_sent, value))))
    return "" if value is None or value is False else str(value).replace("\r\n", "\n").strip()


def _digest(value: Any) -> str:
    return hashlib.blake2s(_as_sent(value).encode(errors="replace"), digest_size=8).hexdigest()


def digests(values: Mapping[str, Any]) -> str:
    return urlencode({name: _digest(value) for name, value in values.items()})


class Overlap(NamedTuple):
    """Of what someone else has changed since: what this user left alone, and what they changed otherwise."""

    followed: list[str]
    clashing: list[str]


def overlap(shown: str, typed: Mapping[str, Any], stored: Mapping[str, Any]) -> Overlap:
    found = Overlap([], [])
    for name, first in dict(parse_qsl(shown)).items():
        if name in stored and _digest(stored[name]) not in (first, mine := _digest(typed.get(name))):
            (found.followed if mine == first else found.clashing).append(name)
    return found


def clash(theirs: str) -> str:
    now = f" to “{theirs}”" if theirs else ""
    return f"Someone else has just changed this{now}. Save again to replace their change with yours."


class MergingForm(forms.Form):
    """Give it the stored values as `initial`, or as its `instance`, when it is posted too."""

    shown = forms.CharField(required=False, widget=forms.HiddenInput)

    def part_of(self, name: str) -> str:
        """Fields of one part, such as rows that can shift, are followed or refused together."""
        return name

    def in_words(self, part: str) -> str:
        """What is stored of a part, for someone who is about to replace it."""
        field, value = self.fields[part], self._stored(part)
        if isinstance(field, forms.ChoiceField) and not isinstance(value, list):
            return next((str(label) for key, label in field.widget.choices if key == value), "")
        return "" if isinstance(value, bool | list) else _as_sent(value)

    def _stored(self, name: str) -> Any:
        return self.fields[name].prepare_value(self[name].initial)

    def _parts(self, typed: bool) -> dict[str, list[str]]:
        parts: dict[str, list[str]] = defaultdict(list)
        for name in self.fields.keys() - {SHOWN}:
            text = _as_sent(self[name].data if typed else self._stored(name))
            parts[self.part_of(name)].append(text and f"{name}={text}")
        return dict(sorted(parts.items()))

    def get_initial_for_field(self, field: forms.Field, field_name: str) -> Any:
        if field_name == SHOWN:
            return digests(self._parts(typed=False))
        return super().get_initial_for_field(field, field_name)

    def full_clean(self) -> None:
        if not isinstance(self.data, QueryDict):
            super().full_clean()
            return
        followed, clashing = overlap(self.data.get(SHOWN, ""), self._parts(True), self._parts(False))
        self.data = data = self.data.copy()
        for name in (name for name in self.fields if name == SHOWN or self.part_of(name) in followed):
            value = self._stored(name)
            values = value if isinstance(value, list) else [value]
            data.setlist(name, [str(each) for each in values if _as_sent(each)])
        super().full_clean()
        self.cleaned_data.pop(SHOWN, None)
        for part in clashing:
            first = next(name for name in self.fields if self.part_of(name) == part)
            self.add_error(first, clash(self.in_words(part)))
