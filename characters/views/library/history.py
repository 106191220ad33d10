"""An entry's history, and the ways back: revert, reset and delete."""

from typing import Any, NamedTuple

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_safe

from characters.models import Revision
from characters.models.library.desk import Edit
from characters.packs.files import read_entries
from characters.rules.entries import Entry
from characters.rules.refusal import Refusal
from characters.views.library.place import Place
from characters.views.library.review import Line, edit_line, review
from characters.views.replies import shows_and_takes

PAGE_ROWS = 30


class Past(NamedTuple):
    revision: Revision
    line: Line
    exists: bool


def _entry(tables: dict[str, Any]) -> Entry | None:
    return next(iter(read_entries(tables)), None)


@require_safe
def history(request: HttpRequest, place: Place, slug: str = "") -> HttpResponse:
    desk = place.desk
    revisions = Revision.objects.filter(pack=desk.pack.pk or 0, **{"slug": slug} if slug else {})
    page = Paginator(revisions.select_related("user"), PAGE_ROWS).get_page(request.GET.get("page"))
    edits = ((each, Edit(_entry(each.before), _entry(each.after))) for each in page)
    pasts = [
        Past(each, edit_line(edit, desk.library, desk.below), each.slug in desk.own) for each, edit in edits
    ]
    heading = f"History of {place.entry(slug).name if slug else desk.pack.name}"
    return place.page(
        request,
        "history",
        heading=heading,
        pasts=pasts,
        page=page,
        back=place.url(slug) if slug else place.home,
    )


@shows_and_takes
def revert(request: HttpRequest, place: Place, revision: int) -> HttpResponse:
    past = get_object_or_404(Revision, pack=place.desk.pack.pk or 0, pk=revision)
    edit = Edit(place.desk.own.get(past.slug), _entry(past.before))
    return review(
        request,
        place,
        [edit] * (edit.before != edit.after),
        heading=f"Put {past.name} back as it was before that change",
        button="Revert",
        verb="Reverted",
        back=place.url(past.slug) if edit.before else place.home,
    )


@shows_and_takes
def reset(request: HttpRequest, place: Place, slug: str) -> HttpResponse:
    desk, entry = place.desk, place.entry(slug)
    original = desk.original(slug)
    if original is None:
        raise Refusal(f"{entry.name} was written here, so there is no shipped entry to go back to.")
    # An override resets by making way for the entry under it.
    edit = Edit(desk.own.get(slug), None if original is desk.below.entries.get(slug) else original)
    return review(
        request,
        place,
        [edit] * (edit.before != edit.after),
        heading=f"Reset {entry.name} to the shipped entry",
        button="Reset",
        verb="Reset",
        back=place.url(slug),
        loaded=True,
    )


@shows_and_takes
def delete(request: HttpRequest, place: Place, slug: str) -> HttpResponse:
    entry = place.entry(slug)
    return review(
        request,
        place,
        [Edit(entry, None)] * (slug in place.desk.own),
        heading=f"Delete {entry.name}",
        button="Delete",
        verb="Deleted",
        back=place.home,
        retire=f"{place.url(slug)}retire/" * (entry.status != "retired"),
    )
