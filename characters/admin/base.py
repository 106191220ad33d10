"""What the library's admin pages share. None saves a row itself: each goes through `actions.library`."""

from typing import Any

from django.contrib import admin
from django.http import Http404, HttpRequest

from characters.models.access import may_edit_rules, require_rules_editor


class RulesAdmin(admin.ModelAdmin[Any]):
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    list_per_page = 50
    list_max_show_all = 50

    def has_module_permission(self, request: HttpRequest) -> bool:
        return may_edit_rules(request.user)

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return may_edit_rules(request.user)

    has_add_permission = has_change_permission = has_delete_permission = has_view_permission

    def row(self, request: HttpRequest, object_id: str) -> Any:
        require_rules_editor(request.user)
        if found := self.get_object(request, object_id):
            return found
        raise Http404
