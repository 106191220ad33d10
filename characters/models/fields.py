"""Columns that many models share. Every number and text has a limit."""

import re
from collections.abc import Iterable
from typing import Any, get_args, get_type_hints

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

NAME_LENGTH = 100
MOST_CREDITS = 2_000_000_000


def between(least: float, most: float) -> list[Any]:
    return [MinValueValidator(least), MaxValueValidator(most)]


class WholeNumber(forms.IntegerField):
    """Django reads "20.000" as 20, and half the world means twenty thousand by it."""

    def to_python(self, value: Any) -> int | None:
        if isinstance(value, str) and re.search(r"[.,]\d{3}", value):
            raise forms.ValidationError(f"Type “{value[:20]}” with digits only, and no point or comma.")
        return super().to_python(value)


class DecimalNumber(forms.FloatField):
    """A text box, because a browser's number box can drop the comma from "1,5" and send 15."""

    widget = forms.TextInput({"inputmode": "decimal", "maxlength": 20, "autocomplete": "off"})

    def to_python(self, value: Any) -> Any:
        if isinstance(value, str) and re.search(r"^\s*[1-9]\d*,\d{3}", value):
            raise forms.ValidationError(f"“{value[:20]}” can be read two ways. Type it with no comma.")
        return super().to_python(value.replace(",", ".") if isinstance(value, str) else value)


class _StatesLimits:
    """Puts a column's limits on its form field too, which Django leaves to validation."""

    def formfield(self: Any, **options: Any) -> Any:
        least, most = (validator.limit_value for validator in self._validators)
        usual = {"form_class": self.form_class, "min_value": least, "max_value": most}
        return super().formfield(**usual | options)  # type: ignore[misc]


class BoundedInteger(_StatesLimits, models.IntegerField):
    form_class = WholeNumber


class BoundedFloat(_StatesLimits, models.FloatField):
    form_class = DecimalNumber


def labelled(words: Iterable[str]) -> list[tuple[str, str]]:
    return [(word, word[0].upper() + word[1:].replace("_", " ")) for word in words if word]


def choices_of(rules: type, field: str, **labels: str) -> list[tuple[str, str]]:
    """The words that a field of the rules' class allows. `labels` reword some of them."""
    return [
        (word, labels.get(word, label)) for word, label in labelled(get_args(get_type_hints(rules)[field]))
    ]


def number(least: int, most: int, default: int = 0, **options: Any) -> "models.IntegerField[int, int]":
    return BoundedInteger(default=default, validators=between(least, most), **options)


def optional_number(least: int, most: int, **options: Any) -> "models.IntegerField[int | None, int | None]":
    return BoundedInteger(null=True, blank=True, validators=between(least, most), **options)


def text(length: int = NAME_LENGTH, default: str = "", **options: Any) -> "models.CharField[str, str]":
    return models.CharField(max_length=length, default=default, blank=not default, **options)


def reference(**options: Any) -> "models.CharField[str, str]":
    """The slug of a library entry. It is resolved through the pack stack, so overrides need no repointing."""
    field = text(NAME_LENGTH, **options)
    # No foreign key protects the entry, so `library.usage` finds these columns by this mark.
    vars(field)["names_entry"] = True
    return field


def list_of(**options: Any) -> "models.JSONField[Any, Any]":
    """A list of slugs or numbers. Forms offer it as a list to choose from."""
    return models.JSONField(default=list, blank=True, **options)


def flag(default: bool = False, **options: Any) -> "models.BooleanField[bool, bool]":
    return models.BooleanField(default=default, **options)
