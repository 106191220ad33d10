"""Some controls with their labels, help and errors: an entry's own fields, or one row of its tables."""

from collections.abc import Iterable
from typing import Any

from django.core.exceptions import ValidationError
from django.http import QueryDict
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe

from characters.forms.library.controls import Control

# These take two columns, for their long values.
_DOUBLE = (
    "name",
    "target",
    "choice",
    "toggle",
    "hit_points",
    "hit_scale",
    "damage_scale",
    "subject",
    "group",
)


class Fieldset:
    def __init__(self) -> None:
        self.controls: dict[str, Control] = {}
        self.wording: dict[str, tuple[str, str]] = {}
        self.values: dict[str, Any] = {}
        self.errors: dict[str, str] = {}
        # Errors wait until the author tries to save.
        self.strict = False

    def add(
        self, field: str, control: Control, words: tuple[str, str], start: Any, data: QueryDict | None
    ) -> None:
        self.controls[field], self.wording[field] = control, words
        control.start(start)
        if data is not None:
            control.read(data)
        try:
            self.values[field] = control.clean()
        except ValidationError as error:
            self.errors[field] = error.messages[0]

    def error_shown(self, field: str) -> str:
        return self.errors.get(field, "") if self.strict else ""

    def bare(self, field: str, label: str) -> str:
        """The control alone, for a cell of a table."""
        invalid = ' aria-invalid="true"' * bool(self.error_shown(field))
        return self.controls[field].html(f'aria-label="{escape(label)}"{invalid}')

    def field(self, field: str, attributes: str = "", after: str = "") -> str:
        control, error = self.controls[field], self.error_shown(field)
        label, help_text = map(escape, self.wording[field])
        name, shape = control.name, control.shape
        attributes += f' aria-describedby="{name}-help"' + ' aria-invalid="true"' * bool(error)
        problem = f'<ul class="errorlist"><li>{escape(error)}</li></ul>' * bool(error)
        notes = f'{after}<div id="{name}-help">{problem}<div class="help">{help_text}</div></div>'
        if shape == "group":
            box = control.html(f'aria-label="Search: {label}" {attributes}')
            return f'<fieldset class="field whole"><legend>{label}</legend>{box}{notes}</fieldset>'
        box = control.html(attributes)
        if shape == "check":
            return f'<div class="field"><label class="check">{box} {label}</label>{notes}</div>'
        width = " whole" if shape == "wide" else " double" if field in _DOUBLE else ""
        return f'<div class="field{width}"><label for="{name}">{label}</label>{box}{notes}</div>'

    def html(self, fields: Iterable[str]) -> SafeString:
        return mark_safe("".join(self.field(field) for field in fields if field in self.controls))
