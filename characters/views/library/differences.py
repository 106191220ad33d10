"""What differs between two versions of an entry, in words."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from typing import Any

from characters.forms.library.readback import row_sentence
from characters.forms.library.wording import TABLES, wording
from characters.models.library.pack import site_pack_names
from characters.models.library.storage import children_of, columns_of, model_of
from characters.rules.entries import Entry
from characters.rules.library import Library
from characters.rules.references import label, pools_of


def _shown(value: Any, kind: type, field: str, library: Library) -> str:
    """As the editor shows it."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, tuple):
        return ", ".join(_shown(each, kind, field, library) for each in value) or "none"
    if value in (None, ""):
        return "none"
    pool = pools_of(kind).get(field)
    names = site_pack_names() if pool == "pack" else dict(model_of(kind)._meta.get_field(field).flatchoices)
    return str(names.get(value) or (label(pool, value, library) if pool else value))


def _swapped(title: str, sides: Iterable[list[str]], between: str) -> str:
    before, after = map(Counter, sides)
    moves = (("adds", after - before), ("drops", before - after))
    words = [f"{verb} {between.join(items.elements())}" for verb, items in moves if items]
    return f"{title}: {'; '.join(words) or 'details or order changed'}"


def _columns(before: Any, after: Any, library: Library) -> Iterator[str]:
    kind = type(after)
    for field in columns_of(kind):
        old, new, pool = getattr(before, field), getattr(after, field), pools_of(kind).get(field)
        if old == new:
            continue
        title = wording(kind, field)[0]
        if pool and isinstance(new, tuple):
            yield _swapped(
                title, ([_shown(each, kind, field, library) for each in side] for side in (old, new)), ", "
            )
        else:
            yield f"{title}: {_shown(old, kind, field, library)} → {_shown(new, kind, field, library)}"


def differences(before: Entry, after: Entry, library: Library) -> Iterator[str]:
    if type(before) is not type(after):
        yield "It becomes another kind of entry"
        return
    yield from _columns(before, after, library)
    for table in children_of(type(after)):
        old, new = getattr(before, table), getattr(after, table)
        if table == "levels":
            for was, now in zip_longest(old, new):
                if was and now and was != now:
                    yield f"Level {now.level}, {'; '.join(_columns(was, now, library))}"
            yield from [f"Levels: {len(old)} → {len(new)}"] * (len(old) != len(new))
        elif old != new:
            sides = ([f"“{row_sentence(row, library)}”" for row in side] for side in (old, new))
            yield _swapped(TABLES[table][0], sides, " ")
