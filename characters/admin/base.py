"""What the library's admin pages share. None saves a row itself: each goes through `actions.library`."""

import re
from typing import Any

from django.contrib import admin
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.http import Http404, HttpRequest, HttpResponse
from django.template.response import TemplateResponse

from characters.models.access import may_edit_rules, require_rules_editor
from characters.models.fields import NAME_LENGTH
from characters.rules.refusal import Refusal


class CheckedAdmin(admin.ModelAdmin[Any]):
    """Django's lists hand the search and the ticked keys to the database unchecked."""

    list_per_page = list_max_show_all = 30

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if len(request.GET.get("q", "")) > NAME_LENGTH:
            raise Refusal(f"Search for at most {NAME_LENGTH} characters.")
        if not all(re.fullmatch("[0-9]{1,18}", key) for key in request.POST.getlist(ACTION_CHECKBOX_NAME)):
            raise Refusal("That is not a row of this list.")
        response = super().changelist_view(request, extra_context)
        if isinstance(response, TemplateResponse) and response.context_data and "cl" in response.context_data:
            response.context_data |= self.list_context(request, response.context_data["cl"])
        return response

    def list_context(self, request: HttpRequest, listing: Any) -> dict[str, Any]:
        """What our own templates need of Django's list."""
        return {"page": listing.paginator.get_page(listing.page_num)}


class RulesAdmin(CheckedAdmin):
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER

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
