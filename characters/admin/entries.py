"""Each kind of entry: a list with search, filters and bulk actions, in front of the shared editor."""

from collections import defaultdict
from dataclasses import replace
from typing import Any, Literal

from django.contrib import admin, messages
from django.db import transaction
from django.db.models import Count, QuerySet
from django.http import HttpRequest, HttpResponse

from characters.actions.library import save_edits
from characters.admin.base import RulesAdmin
from characters.models import Pack
from characters.models.access import require_rules_editor
from characters.models.campaign import DEFAULT_RULESET
from characters.models.library.desk import Desk, Edit
from characters.models.library.entry import Entry
from characters.models.library.features import Feature
from characters.models.library.impact import impacts
from characters.models.library.stack import Shelf, entries_by_slug
from characters.packs.files import KIND_NAMES, entry_digest
from characters.rules.blanks import BLANKS
from characters.rules.refusal import Refusal
from characters.rules.sentences import kind_name
from characters.views.drawing import drawn, joined
from characters.views.library import editor, history
from characters.views.library.contents import STATUSES
from characters.views.library.place import site_home, site_place
from characters.views.requests import actor_of, user_id

TEMPLATE = "library/admin_entries.html"
_WORDS = {kind.__name__: word for kind, word in KIND_NAMES.items()}


def _row(stored: Entry, pack: Pack) -> str:
    slug, shipped_digest = stored.slug, stored.shipped_digest
    entry = entries_by_slug((pack.pk, pack.token)).get(slug)
    if entry is None:
        return ""
    edited = bool(shipped_digest) and shipped_digest != entry_digest(entry)
    return drawn(
        f"{TEMPLATE}#row",
        key=stored.pk,
        name=entry.name,
        summary=entry.summary,
        kind=kind_name(entry),
        pack=pack.name,
        badges=tuple(filter(None, [STATUSES.get(entry.status), "Edited" * edited])),
        url=f"{site_home(pack)}entry/{slug}/",
        copy=f"{site_home(pack)}new/{KIND_NAMES[type(entry)]}/?copy={slug}",
    )


class PackFilter(admin.SimpleListFilter):
    title = parameter_name = "pack"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return list(Pack.objects.filter(site=True).values_list("slug", "name"))

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(pack__slug=self.value()) if self.value() else queryset


class OriginFilter(admin.SimpleListFilter):
    title = parameter_name = "origin"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("here", "Written here"), ("loaded", "Shipped or imported")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        chosen = {"here": queryset.filter, "loaded": queryset.exclude}.get(self.value() or "")
        return chosen(shipped_digest="") if chosen else queryset


class EntryAdmin(RulesAdmin):
    change_list_template = TEMPLATE
    search_fields = ["name", "summary", "source"]
    ordering = ["name", "id"]
    actions = ["retire", "reopen"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        # The pages draw from the packs in memory, and narrow rows are quicker to sort.
        rows = super().get_queryset(request).filter(pack__site=True).only("pack", "slug", "shipped_digest")
        # Features are most of the entries. For a rarer kind, SQLite must be led to start from its own table.
        return rows if self.model in (Entry, Feature) else rows.filter(pk__in=self.model.objects.values("pk"))

    def get_list_filter(self, request: HttpRequest) -> list[Any]:
        chosen = (field.name for field in self.opts.fields if field.choices)
        return [
            PackFilter,
            OriginFilter,
            *(name for name in chosen if name in ("status", "kind", "size", "category")),
        ]

    def list_context(self, request: HttpRequest, listing: Any) -> dict[str, Any]:
        packs = Pack.objects.filter(site=True).in_bulk()
        rows = (_row(row, packs[row.pack_id]) for row in listing.result_list if row.pack_id in packs)
        return super().list_context(request, listing) | {
            "rows": joined(rows),
            "filters": [(spec.title, list(spec.choices(listing))) for spec in listing.filter_specs],
            "word": self._word(request) if self.opts.object_name in _WORDS else "",
        }

    def _word(self, request: HttpRequest) -> str:
        """Which blank to start from. A list of features filtered to talents adds a talent."""
        word, wanted = _WORDS.get(self.opts.object_name or "", "feat"), request.GET.get("kind__exact", "")
        narrowed = word == "feature" and wanted in BLANKS and type(BLANKS[wanted]) is type(BLANKS[word])
        return wanted if narrowed else word

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        """In the default ruleset's pack that has most of the kind, where it can be played at once."""
        require_rules_editor(request.user)
        packs = Pack.objects.filter(
            site=True, slug__in=getattr(Shelf().rulesets.get(DEFAULT_RULESET), "packs", ())
        )
        counts = self.model.objects.filter(pack__in=packs).values("pack").annotate(count=Count("pk"))
        fullest = packs.filter(pk__in=counts.order_by("-count").values("pack")[:1]).first()
        pack = fullest or packs.first() or Pack.objects.filter(site=True)[0]
        return editor.new_entry(request, site_place(pack), self._word(request))

    def change_view(self, request: HttpRequest, object_id: str, *_: Any, **__: Any) -> HttpResponse:
        row = self.row(request, object_id)
        return editor.edit_entry(request, site_place(row.pack), row.slug)

    def history_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        row = self.row(request, object_id)
        return history.history(request, site_place(row.pack), row.slug)

    def delete_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        row = self.row(request, object_id)
        return history.delete(request, site_place(row.pack), row.slug)

    def _set_status(
        self,
        request: HttpRequest,
        rows: QuerySet[Any],
        was: str,
        status: Literal["open", "retired"],
        verb: str,
    ) -> None:
        slugs: dict[Pack, list[str]] = defaultdict(list)
        for row in rows.filter(status=was).select_related("pack"):
            slugs[row.pack].append(row.slug)
        actor = actor_of(request)
        with transaction.atomic():
            for pack, chosen in slugs.items():
                desk = Desk(pack)
                edits = [Edit(desk.own[slug], replace(desk.own[slug], status=status)) for slug in chosen]
                if changed := impacts(desk, edits, user_id(request)):
                    raise Refusal(
                        f"That would change {changed[0].who}. Do it on the entry’s page, to see how."
                    )
                save_edits(actor, pack, edits, verb)
        count = sum(map(len, slugs.values()))
        messages.success(request, f"{verb} {count} {'entry' if count == 1 else 'entries'}.")

    @admin.action(description="Retire")
    def retire(self, request: HttpRequest, rows: QuerySet[Any]) -> None:
        self._set_status(request, rows, "open", "retired", "Retired")

    @admin.action(description="Reopen")
    def reopen(self, request: HttpRequest, rows: QuerySet[Any]) -> None:
        self._set_status(request, rows, "retired", "open", "Reopened")
