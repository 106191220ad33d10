"""The look before a save: what would change in the pack, and on whose sheet."""

import hashlib
from collections.abc import Sequence
from itertools import islice
from typing import Any, NamedTuple

from django.http import HttpRequest, HttpResponse

from characters.actions.library import save_edits
from characters.models.library.desk import Desk, Edit
from characters.models.library.impact import impacts
from characters.rules.library import Library
from characters.rules.sentences import kind_name
from characters.views.library.differences import differences
from characters.views.library.place import Place, site_home
from characters.views.replies import go_to
from characters.views.requests import actor_of, user_id

MOST_LISTED = 200
MOST_FAULTS = 50


class Line(NamedTuple):
    name: str
    kind: str
    verb: str
    details: list[str]


def edit_line(edit: Edit, library: Library, under: Library | None = None) -> Line:
    """With `under`, an override is compared with the entry that it stands in for."""
    entry = edit.entry
    lower = under.entries.get(entry.slug) if under else None
    before, after = edit.before or lower, edit.after or lower
    details = list(differences(before, after, library)) if before and after else []
    return Line(
        entry.name,
        kind_name(entry),
        "Changed" if before and after else "New" if after else "Deleted",
        details,
    )


def seal(edits: Sequence[Edit]) -> str:
    """Stands for exactly these edits, so that a confirmation covers only what was shown."""
    return hashlib.sha256(repr(list(edits)).encode()).hexdigest()


def is_confirmed(request: HttpRequest, edits: Sequence[Edit]) -> bool:
    return request.POST.get("seen") == seal(edits)


def preview(request: HttpRequest, desk: Desk, edits: Sequence[Edit]) -> dict[str, Any]:
    """What library/preview.html draws."""
    found = impacts(desk, edits, user_id(request))
    named = Library(desk.library.ruleset, [*desk.library.entries.values(), *(edit.entry for edit in edits)])
    return {
        "lines": [edit_line(edit, named, desk.below) for edit in edits[:MOST_LISTED]],
        "more_lines": max(len(edits) - MOST_LISTED, 0),
        "impacts": found[:MOST_LISTED],
        "impacted": len(found),
        "more_impacts": max(len(found) - MOST_LISTED, 0),
        "seen": seal(edits),
    }


def review(
    request: HttpRequest,
    place: Place,
    edits: Sequence[Edit],
    *,
    heading: str,
    button: str,
    verb: str,
    back: str,
    loaded: bool = False,
    quick: bool = False,
    **context: Any,
) -> HttpResponse:
    """Shows the edits, and saves them once confirmed. `quick` ones ask only if a sheet would change."""
    desk = place.desk
    found = islice(desk.faults(edits), MOST_FAULTS) if edits else ()
    faults = [f"{entry.name}: {fault}" for entry, fault in found]
    possible, confirmed = bool(edits) and not faults, is_confirmed(request, edits)
    shown = preview(request, desk, edits) if possible and not confirmed else {}
    if possible and (confirmed or (quick and request.method == "POST" and not shown["impacts"])):
        is_new_pack, (first, *others) = desk.pack.site and not desk.pack.pk, edits
        pack = save_edits(actor_of(request), desk.pack, edits, verb, loaded)
        if first.after is None and (pack.site or first.entry.slug not in desk.below.entries):
            back = place.home
        what = f"{len(edits):,} entries" if others else first.entry.name
        return go_to(request, site_home(pack) if is_new_pack else back, f"{verb} {what}.")
    status = 422 if faults and request.method == "POST" else 200
    return place.page(
        request,
        "review",
        status,
        heading=heading,
        button=button,
        back=back,
        faults=faults,
        preview=shown,
        **context,
    )
