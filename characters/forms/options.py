"""The options of a select, drawn without a template for each one."""

from functools import lru_cache
from typing import Any

from django import forms
from django.forms.utils import flatatt
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString


@lru_cache(maxsize=512)
def option_tags(options: tuple[tuple[str, object], ...], chosen: object) -> SafeString:
    marked = ((value, " selected" * (value == chosen), label) for value, label in options)
    return format_html_join("", '<option value="{}"{}>{}</option>', marked)


class LongSelect(forms.Select):
    """Drawn as one string. Django renders two templates for each option, and a library has thousands."""

    offered: tuple[tuple[str, object], ...] = ()

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        attributes = flatatt(self.build_attrs(self.attrs, {**(attrs or {}), "name": name}))
        chosen = "" if value is None else str(value)
        return format_html("<select{}>{}</select>", attributes, option_tags(self.offered, chosen))
