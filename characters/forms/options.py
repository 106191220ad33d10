"""The options of a select, drawn without a template for each one."""

from functools import lru_cache

from django.utils.html import format_html_join
from django.utils.safestring import SafeString


@lru_cache(maxsize=512)
def option_tags(options: tuple[tuple[str, object], ...], chosen: object) -> SafeString:
    marked = ((value, " selected" * (value == chosen), label) for value, label in options)
    return format_html_join("", '<option value="{}"{}>{}</option>', marked)
