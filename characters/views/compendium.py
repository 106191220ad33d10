"""The compendium: a ruleset's entries, or a campaign's with its homebrew."""

from functools import lru_cache
from typing import NamedTuple
from urllib.parse import quote, urlencode

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.views.decorators.http import require_safe
from django.views.decorators.vary import vary_on_headers

from characters.compendium.article import article
from characters.compendium.index import AUTOMATION, SECTIONS, Row, automation, index_of, section_of
from characters.forms.options import option_tags
from characters.models import Member
from characters.models.access import campaign_seat
from characters.models.campaign import DEFAULT_RULESET
from characters.models.library.stack import Shelf
from characters.rules.entries import CharacterClass, Entry
from characters.rules.library import Library
from characters.views.drawing import joined
from characters.views.requests import user_id

PAGE_ROWS = 50
LONGEST_QUERY = 100
CAMPAIGN = "campaign:"
STATUSES = {"retired": "Retired", "hidden": "Hidden from players", "proposed": "Waiting for the GM"}


class Scope(NamedTuple):
    """Whose rules are being read. `key` is the address's `in`: a ruleset's slug, or "campaign:12"."""

    key: str
    library: Library
    # The ruleset alone, to tell what the campaign added or changed.
    plain: Library
    banned: frozenset[str] = frozenset()

    def badges(self, entry: Entry) -> tuple[str, ...]:
        house = self.plain.entries.get(entry.slug) is not entry
        words = ["Banned" * (entry.slug in self.banned), "Homebrew" * house, STATUSES.get(entry.status, "")]
        return tuple(filter(None, words))


def _campaigns(request: HttpRequest) -> dict[str, str]:
    """The reader's campaigns, the latest joined first."""
    seats = Member.objects.filter(user_id=user_id(request), campaign__deleted_at=None).order_by("-pk")
    return {f"{CAMPAIGN}{key}": name for key, name in seats.values_list("campaign_id", "campaign__name")}


def _scope(request: HttpRequest, key: str) -> Scope:
    number = key.removeprefix(CAMPAIGN)
    if key.startswith(CAMPAIGN) and number.isdecimal() and len(number) < 19:
        campaign, is_gm = campaign_seat(user_id(request), int(number))
        shelf = Shelf([campaign.pk])
        library = shelf.library(campaign.ruleset, campaign, secrets=is_gm)
        return Scope(key, library, shelf.library(campaign.ruleset, secrets=is_gm), frozenset(campaign.banned))
    shelf = Shelf()
    if key not in shelf.rulesets or shelf.rulesets[key].status == "hidden":
        raise Http404
    library = shelf.library(key)
    return Scope(key, library, library)


def _asked_scope(request: HttpRequest) -> Scope:
    return _scope(request, request.GET.get("in") or next(iter(_campaigns(request)), DEFAULT_RULESET))


@lru_cache(maxsize=8192)
def _row_html(
    slug: str, name: str, about: str, summary: str, badges: tuple[str, ...], key: str
) -> SafeString:
    return format_html(
        '<li><a href="/compendium/{}/?in={}"><b>{}</b>{} <small>{}</small><span>{}</span></a></li>',
        slug,
        quote(key),
        name,
        format_html_join("", ' <span class="badge warn">{}</span>', ((badge,) for badge in badges)),
        about,
        summary,
    )


def _drawn(row: Row, scope: Scope) -> SafeString:
    entry = row.entry
    about = " · ".join(
        filter(None, (row.section.one, row.figures, "not automated" * (row.automation == "reminder")))
    )
    return _row_html(entry.slug, entry.name, about, entry.summary, scope.badges(entry), scope.key)


@require_safe
@vary_on_headers("HX-Target")
def compendium(request: HttpRequest) -> HttpResponse:
    scope = _asked_scope(request)
    index = index_of(scope.library)
    asked = {name: request.GET.get(name, "")[:LONGEST_QUERY] for name in ("q", "kind", "class", "automated")}
    found = index.search(asked["q"], asked["kind"], asked["class"], asked["automated"])
    page = Paginator(found, PAGE_ROWS).get_page(request.GET.get("page"))
    query = urlencode({"in": scope.key} | {name: value for name, value in asked.items() if value})
    context = {
        "count": f"{len(found):,} {'entry' if len(found) == 1 else 'entries'}",
        "rows": joined(_drawn(row, scope) for row in page),
        "more": f"?{query}&page={page.next_page_number()}" if page.has_next() else "",
        "query": query,
        # With nothing asked, the sections say more than the first fifty entries would.
        "sections": []
        if any(asked.values())
        else [(SECTIONS[key], str(len(rows))) for key, rows in index.by_section.items()],
    }
    if (part := request.headers.get("HX-Target")) in ("results", "more"):
        return render(request, f"compendium/search.html#{part}", context)
    rulesets = {slug: each.name for slug, each in Shelf().rulesets.items() if each.status == "open"}
    filters = (
        ("kind", "Kind", {key: SECTIONS[key].many for key in index.by_section}),
        ("class", "Open to", {each.slug: each.name for each in scope.library.offered(CharacterClass)}),
        ("automated", "Automation", AUTOMATION),
    )
    page_context = {
        "q": asked["q"],
        "scopes": _options(_campaigns(request) | rulesets, scope.key),
        "scope": scope.key,
        "filters": [
            (name, label, _options({"": "Any"} | options, asked[name])) for name, label, options in filters
        ],
    }
    return render(request, "compendium/search.html", context | page_context)


def _options(options: dict[str, str], chosen: str) -> SafeString:
    return option_tags(tuple(options.items()), chosen)


@require_safe
def compendium_entry(request: HttpRequest, slug: str) -> HttpResponse:
    scope = _asked_scope(request)
    entry = scope.library.entries.get(slug)
    section = section_of(entry) if entry else None
    if not (entry and section):
        raise Http404
    context = {
        "entry": entry,
        "section": section,
        "badges": scope.badges(entry),
        "automation": AUTOMATION.get(automation(entry), ""),
        "article": article(entry, scope.library),
        "scope": urlencode({"in": scope.key}),
    }
    return render(request, "compendium/entry.html", context)
