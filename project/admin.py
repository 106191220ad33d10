from typing import Any

from django import forms
from django.contrib import admin
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import reverse

from characters.admin.base import CheckedAdmin
from characters.forms.merging import MergingForm
from characters.views.replies import go_to
from project.accounts.forms import AdminSignInForm
from project.models import User

admin.site.login_form = AdminSignInForm


class UserForm(MergingForm, forms.ModelForm[User]):
    """An older tab must not give back rights that another admin has taken away."""

    class Meta:
        labels = {"is_active": "Can sign in", "is_superuser": "Admin", "groups": "Other rights"}
        help_texts = {
            "username": "What their table sees, and what they sign in with.",
            "is_active": "Untick to shut them out. Their characters and campaigns stay.",
            "is_superuser": "Manages accounts and edits the site’s rules.",
            "groups": "A rules editor edits the site’s rules, and sees no accounts.",
        }
        widgets = {"groups": forms.CheckboxSelectMultiple}


@admin.register(User)
class UserAdmin(CheckedAdmin):
    """Who may do what. Accounts come from invitations, and only their owners delete them or see passwords."""

    form = UserForm
    fields = ["username", "is_active", "is_superuser", "groups", "shown"]
    change_list_template = "accounts/admin_list.html"
    change_form_template = "accounts/admin_account.html"
    search_fields = ["username"]
    ordering = ["username"]
    actions = None

    def formfield_for_manytomany(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        # Django's own would add advice on choosing from a list box.
        return db_field.formfield(**kwargs)

    def get_readonly_fields(self, request: HttpRequest, obj: User | None = None) -> list[str]:
        # An admin cannot step down alone, so the site always has one.
        return ["is_active", "is_superuser", "groups"] if obj == request.user else []

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        # Django's admin lets in only staff, which here means anyone who has something to do in it.
        user = form.instance
        user.is_staff = user.is_superuser or user.groups.exists()
        user.save(update_fields=["is_staff"])

    def response_change(self, request: HttpRequest, obj: User) -> HttpResponse:
        return go_to(request, reverse("admin:project_user_changelist"), f"Saved {obj}.")

    def history_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        raise Http404

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return bool(request.user.is_superuser)
