"""A pack's own page: what it holds, and retiring or revealing it."""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST, require_safe

from characters.forms.library.offers import Offer
from characters.models.fields import NAME_LENGTH
from characters.models.library.desk import Desk, Edit
from characters.models.library.stack import Shelf, entries_by_slug
from characters.packs.files import KIND_NAMES
from characters.rules.blanks import BLANKS, unplayed
from characters.rules.effect_sentences import effect_sentence
from characters.rules.entries import Entry, Ruleset
from characters.rules.library import Library
from characters.rules.references import closure
from characters.rules.refusal import Refusal
from characters.rules.sentences import kind_name
from characters.views.library.place import Place
from characters.views.library.review import review

PAGE_ROWS = 50
STATUSES = {"retired": "Retired", "hidden": "Hidden", "proposed": "Waiting"}
COMMON_KINDS = ("class", "feat", "talent", "formula_talent", "species", "weapon")


class Listed(NamedTuple):
    entry: Entry
    kind: str
    word: str
    badges: list[str]


def _listed(entry: Entry, desk: Desk) -> Listed:
    overrides = entry.slug in desk.own and entry.slug in desk.below.entries
    badges = [STATUSES.get(entry.status, ""), "Override" * overrides]
    return Listed(entry, kind_name(entry), KIND_NAMES[type(entry)], list(filter(None, badges)))


def kinds_to_add(ruleset: Ruleset, site: bool) -> tuple[list[tuple[str, str]], ...]:
    """The common kinds and the others, each as the word in its address and its name."""
    unused = {"feature", *["ruleset"] * (not site), *unplayed(ruleset)}
    named = [
        (word, kind_name(BLANKS[word]))
        for word in dict.fromkeys([*COMMON_KINDS, *BLANKS])
        if word not in unused
    ]
    return tuple([pair for pair in named if (pair[0] in COMMON_KINDS) == common] for common in (True, False))


@lru_cache(maxsize=32)
def _sorted(pack: Library) -> tuple[list[Entry], list[Entry], int]:
    """Its entries by name, then those that wait for approval, and how many are hidden."""
    every = pack.all(Entry)
    waiting = [entry for entry in every if entry.status == "proposed"]
    return [e for e in every if e.status != "proposed"], waiting, sum(e.status == "hidden" for e in every)


def _brought(desk: Desk) -> list[tuple[int, str, Listed]]:
    """What the campaign's characters have in packs of their own, and the campaign lacks."""
    names = dict(desk.characters.filter(pack__isnull=False).values_list("pk", "name"))
    shelf = Shelf([], list(names))
    return [
        (key, names[key], _listed(entry, desk))
        for key, version in shelf.characters.items()
        for entry in entries_by_slug(version).values()
        if entry.slug not in desk.library.entries
    ][:PAGE_ROWS]


@require_safe
def contents(request: HttpRequest, place: Place) -> HttpResponse:
    desk, query = place.desk, request.GET.get("q", "").strip()[:NAME_LENGTH]
    words = query.casefold().split()
    own, waiting, hidden = _sorted(desk.own_library)
    if words:
        own = [entry for entry in own if all(word in entry.name.casefold() for word in words)]
    page = Paginator(own, PAGE_ROWS).get_page(request.GET.get("page"))
    standard = (
        desk.below.entries[slug]
        for slug in (Offer("anything", desk.below, {}).search(query) if query else ())
    )
    common, others = kinds_to_add(desk.library.ruleset, desk.pack.site)
    return place.page(
        request,
        "contents",
        query=query,
        page=page,
        rows=[_listed(entry, desk) for entry in page],
        standard=[
            _listed(each, desk)
            for each in standard
            if not (desk.pack.site or each.slug in desk.own or isinstance(each, Ruleset))
        ],
        proposals=[
            (_listed(entry, desk), [effect_sentence(effect, desk.library) for effect in entry.effects])
            for entry in waiting
        ],
        brought=_brought(desk) if desk.pack.campaign_id else (),
        hidden=hidden,
        common=common,
        others=others,
    )


@require_POST
def reveal(request: HttpRequest, place: Place, slug: str = "") -> HttpResponse:
    """One entry with whatever hidden ones it names or, with no slug, all."""
    desk = place.desk
    wanted = closure([place.entry(slug).slug], desk.library) if slug else desk.own
    secrets = (entry for entry in wanted.values() if entry.status == "hidden" and entry.slug in desk.own)
    edits = [Edit(entry, replace(entry, status="open")) for entry in secrets]
    return review(
        request,
        place,
        edits,
        heading="Reveal to players",
        button="Reveal",
        verb="Revealed",
        back=place.home,
        quick=True,
    )


@require_POST
def retire(request: HttpRequest, place: Place, slug: str) -> HttpResponse:
    entry = place.entry(slug)
    if entry.status == "hidden":
        raise Refusal(
            f"{entry.name} is hidden, so players cannot pick it. Retiring it would show it to them."
        )
    edits = [Edit(place.desk.own.get(slug), replace(entry, status="retired"))] * (entry.status != "retired")
    return review(
        request,
        place,
        edits,
        heading=f"Retire {entry.name}",
        button="Retire",
        verb="Retired",
        back=place.url(slug),
        quick=True,
    )
