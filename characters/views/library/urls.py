from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, URLResolver, include, path

from characters.views.library import contents, editor, files, history, place, table

View = Callable[..., HttpResponse]
Opener = Callable[[HttpRequest, int], place.Place]

_PAGES: list[tuple[str, View, str]] = [
    ("", contents.contents, "contents"),
    ("options/", editor.search_options, "options"),
    ("new/<slug:kind>/", editor.new_entry, "new"),
    ("entry/<slug:slug>/", editor.edit_entry, "entry"),
    ("entry/<slug:slug>/history/", history.history, "entry-history"),
    ("entry/<slug:slug>/reset/", history.reset, "entry-reset"),
    ("entry/<slug:slug>/delete/", history.delete, "entry-delete"),
    ("entry/<slug:slug>/retire/", contents.retire, "entry-retire"),
    ("entry/<slug:slug>/reveal/", contents.reveal, "entry-reveal"),
    ("reveal/", contents.reveal, "reveal"),
    ("history/", history.history, "history"),
    ("history/<int:revision>/revert/", history.revert, "revert"),
    ("export/", files.export_pack, "export"),
    ("import/", files.import_file, "import"),
    ("import/<slug:kind>.<slug:ending>", files.example_sheet, "example"),
]


def pack_pages(prefix: str, opener: Opener) -> list[URLPattern]:
    """Every page of a pack, behind the one access check in `opener`."""

    def opened(view: View) -> View:
        @wraps(view)
        def page(request: HttpRequest, pk: int, **more: Any) -> HttpResponse:
            return view(request, opener(request, pk), **more)

        return page

    return [path(route, opened(view), name=f"{prefix}-{name}") for route, view, name in _PAGES]


_campaign: list[URLPattern | URLResolver] = [
    path("rules/", table.house_rules, name="house-rules"),
    path("homebrew/", include(pack_pages("homebrew", place.in_campaign))),
    path(
        "homebrew/entry/<slug:slug>/approve/", table.answer_proposal, {"approved": True}, "proposal-approve"
    ),
    path("homebrew/entry/<slug:slug>/reject/", table.answer_proposal, {"approved": False}, "proposal-reject"),
]
_character: list[URLPattern | URLResolver] = [
    path("make-homebrew/", table.make_homebrew, name="make-homebrew"),
    path("propose/", table.propose, name="propose"),
    path("homebrew/", include(pack_pages("own-homebrew", place.on_character))),
    path("homebrew/entry/<slug:slug>/adopt/", table.adopt, name="own-homebrew-adopt"),
]
urlpatterns = [
    path("campaigns/<int:pk>/", include(_campaign)),
    path("characters/<int:pk>/", include(_character)),
]
