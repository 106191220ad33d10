"""What many forms do with a field."""

from collections.abc import Iterable
from typing import Any

from django import forms

from characters.forms.options import LongSelect
from characters.rules.dice import MAX_TYPED_LENGTH


def typed_dice(label: str = "Real dice") -> forms.CharField:
    return forms.CharField(label=label, max_length=MAX_TYPED_LENGTH, required=False)


def offer(form: forms.Form, name: str, choices: Iterable[tuple[Any, Any]]) -> None:
    field = form.fields[name]
    assert isinstance(field, forms.ChoiceField)
    field.choices = listed = list(choices)
    if isinstance(field.widget, LongSelect):
        field.widget.offered = tuple((str(value), label) for value, label in listed)
