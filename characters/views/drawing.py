"""Fragments that are drawn once for each distinct value."""

from collections.abc import Hashable, Iterable
from functools import lru_cache

from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe


def joined(pieces: Iterable[str]) -> SafeString:
    """Pieces of finished HTML as one."""
    return mark_safe("".join(pieces))


@lru_cache(maxsize=2048)
def drawn(template: str, **context: Hashable) -> SafeString:
    """The template sees these values and nothing of the request, so what is kept is right for anyone."""
    return render_to_string(template, context)
