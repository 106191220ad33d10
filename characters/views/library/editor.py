"""The editor's page: a new entry, a copy, a change or an override."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.utils.html import format_html_join
from django.views.decorators.http import require_safe

from characters.actions.library import save_edits
from characters.forms.library.entry import EntryForm
from characters.forms.library.offers import Offer
from characters.models import Pack
from characters.models.fields import NAME_LENGTH
from characters.models.library.pack import site_pack_names
from characters.packs.files import KIND_NAMES, entry_digest
from characters.rules.blanks import BLANKS, blank_entry
from characters.rules.entries import CharacterClass, Entry, Feature, Ruleset, TalentTree
from characters.rules.loose_ends import loose_ends
from characters.rules.references import POOLS
from characters.rules.sentences import kind_name
from characters.views.library.place import Place, site_home
from characters.views.library.review import is_confirmed, preview
from characters.views.replies import go_to, posted, shows_and_takes
from characters.views.requests import actor_of, is_htmx

# The status that each way of saving gives, where the form has no status of its own.
_SAVES = {"save": "", "save hidden": "hidden"}


class TreeLine(NamedTuple):
    tree: TalentTree
    talents: int
    is_offered: bool


def _tree_lines(place: Place, entry: Entry) -> Iterator[TreeLine]:
    """The next step after a class or a talent is nearly always another talent."""
    library = place.desk.library
    for slug in [entry.slug] if isinstance(entry, TalentTree) else getattr(entry, "trees", ()):
        if tree := library.find(TalentTree, slug):
            offered = tree.any_class or any(slug in each.trees for each in library.all(CharacterClass))
            yield TreeLine(tree, sum(slug in each.trees for each in library.all(Feature)), offered)


def _formula_home(place: Place) -> str:
    """A pack that a ruleset without pools also uses is no place for a formula talent."""
    desk, ruleset = place.desk, place.desk.library.ruleset
    if not ruleset.pools:
        return ""
    shared = desk.pack.site and any(
        desk.pack.slug in r.packs and not r.pools for r in desk.shelf.rulesets.values()
    )
    top = Pack.objects.filter(site=True, slug__in=ruleset.packs[-1:]).first() if shared else None
    return site_home(top) if top else place.home


def _facts(place: Place, entry: Entry) -> dict[str, object]:
    """About an entry that exists: where it stands, and what else can be done with it."""
    desk, slug = place.desk, entry.slug
    is_own, overrides = slug in desk.own, slug in desk.below.entries
    shipped = desk.loaded_digests([slug]).get(slug) if desk.pack.shipped_digest else None
    return {
        "url": place.url(slug),
        "copy": f"{place.home}new/{KIND_NAMES[type(entry)]}/?copy={slug}",
        "is_own": is_own,
        "can_reset": is_own and (overrides or shipped not in (None, entry_digest(entry))),
        "can_delete": is_own and not (overrides or shipped),
        "trees": list(_tree_lines(place, entry)),
        "loose_ends": list(loose_ends(entry, desk.library)),
        "formula_home": _formula_home(place),
        "read_in": f"campaign:{desk.campaign.pk}" if desk.campaign else desk.ruleset,
    }


def _edit(request: HttpRequest, place: Place, start: Entry, **context: object) -> HttpResponse:
    desk, doing = place.desk, request.POST.get("do", "")
    form = EntryForm(desk, start, posted(request))
    if doing == "read" and is_htmx(request):
        swaps = form.readbacks().items()
        return HttpResponse(format_html_join("", '<span id="{}" hx-swap-oob="innerHTML">{}</span>', swaps))
    current = entry_digest(start) if start.slug else ""
    version = request.POST.get("version", current)
    if doing in _SAVES and (edits := form.edits(_SAVES[doing])):
        saved = edits[0].entry
        if version != current:
            form.others.append(
                "Someone else has just changed it. See its history, or save again to replace their change."
            )
            version = current
        elif saved == start:
            return go_to(request, place.url(saved.slug), "Nothing has changed.")
        elif is_confirmed(request, edits) or not (shown := preview(request, desk, edits))["impacts"]:
            save_edits(actor_of(request), desk.pack, edits, "Changed" if start.slug else "Added")
            return go_to(request, place.url(saved.slug), f"Saved {saved.name}.")
        else:
            context |= {"preview": shown, "doing": doing}
    if start.slug:
        context["entry"] = _facts(place, start)
    heading = start.name if start.slug else f"New {kind_name(start)}"
    status = 422 if doing in _SAVES and form.problems else 200
    return place.page(
        request,
        "editor",
        status,
        form=form,
        heading=heading,
        noun=kind_name(start),
        version=version,
        **context,
    )


@shows_and_takes
def edit_entry(request: HttpRequest, place: Place, slug: str) -> HttpResponse:
    entry = place.entry(slug)
    if isinstance(entry, Ruleset) and not place.desk.pack.site:
        raise Http404
    return _edit(request, place, entry)


@shows_and_takes
def new_entry(request: HttpRequest, place: Place, kind: str) -> HttpResponse:
    desk = place.desk
    if kind not in BLANKS or (kind == "ruleset" and not desk.pack.site):
        raise Http404
    start = blank_entry(kind, desk.library)
    if source := desk.library.entries.get(request.GET.get("copy", "")):
        name = f"Copy of {source.name}"[:NAME_LENGTH]
        start = replace(source, slug="", name=name, status="open", ours=False)
    if isinstance(start, Feature) and (tree := desk.library.find(TalentTree, request.GET.get("tree", ""))):
        start = replace(start, trees=(tree.slug,))
    return _edit(
        request, place, start, kind=kind, packs=Pack.objects.filter(site=True) if desk.pack.site else ()
    )


@require_safe
def search_options(request: HttpRequest, place: Place) -> HttpResponse:
    """Each match as its value, its name and its kind."""
    pool, desk = request.GET.get("pool", ""), place.desk
    if pool not in POOLS:
        raise Http404
    # Bans are drawn from what players can see.
    public = pool == "bannable" and desk.campaign
    library = desk.shelf.library(desk.ruleset, desk.campaign) if public else desk.library
    offer = Offer(pool, library, site_pack_names() if pool == "pack" else {})
    found = offer.search(request.GET.get("q", "")[:NAME_LENGTH])
    return JsonResponse({"found": [[value, offer.label(value), offer.note(value)] for value in found]})
