"""The site's packs: their list, their details, and the shared pages of each."""

from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, include, path

from characters.actions.library import delete_pack, save_pack
from characters.admin.base import RulesAdmin
from characters.forms.library.small import PackForm
from characters.models import Pack
from characters.models.access import require_rules_editor
from characters.models.library.stack import entries_by_slug
from characters.rules.refusal import Refusal
from characters.views.library import files
from characters.views.library.place import SITE_PACKS, in_site, site_home
from characters.views.library.urls import pack_pages
from characters.views.replies import form_page, go_to, posted
from characters.views.requests import actor_of


class PackAdmin(RulesAdmin):
    change_list_template = "library/admin_packs.html"
    list_per_page = 500

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        packs: QuerySet[Any] = Pack.objects.filter(site=True)
        return packs.order_by("name")

    def get_changelist_instance(self, request: HttpRequest) -> Any:
        listing = super().get_changelist_instance(request)
        for pack in listing.result_list:
            pack.count = len(entries_by_slug((pack.pk, pack.token)))
        return listing

    def get_urls(self) -> list[URLPattern]:
        pages = pack_pages("pack", in_site)
        for page in pages:
            page.callback = self.admin_site.admin_view(page.callback)
        upload = path("import/", self.admin_site.admin_view(self.import_view), name="pack-upload")
        own: list[Any] = [upload, path("<int:pk>/", include(pages))]
        return own + super().get_urls()

    def import_view(self, request: HttpRequest) -> HttpResponse:
        require_rules_editor(request.user)
        return files.import_file(request)

    def _details(self, request: HttpRequest, pack: Pack) -> HttpResponse:
        form = PackForm(posted(request), instance=pack)
        if form.is_valid():
            try:
                return go_to(request, site_home(save_pack(actor_of(request), form.pack)), f"Saved {pack}.")
            except Refusal as refusal:
                form.add_error("name", str(refusal))
        return form_page(request, "Pack details" if pack.pk else "New pack", "Save", SITE_PACKS, form)

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        require_rules_editor(request.user)
        return self._details(request, Pack())

    def change_view(self, request: HttpRequest, object_id: str, *_: Any, **__: Any) -> HttpResponse:
        pack = self.row(request, object_id)
        # The next version of Datapad would put a shipped pack's own details back.
        return redirect(site_home(pack)) if pack.shipped_digest else self._details(request, pack)

    def delete_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        pack = self.row(request, object_id)
        if request.method == "POST":
            delete_pack(actor_of(request), pack)
            return go_to(request, SITE_PACKS, f"Deleted {pack}.")
        intro = "Its entries and their history go for good. Export it first to keep a copy."
        return form_page(request, f"Delete {pack}?", "Delete", site_home(pack), intro=intro, tone="danger")
