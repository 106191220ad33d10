from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest

from characters.admin.base import CheckedAdmin
from characters.forms.merging import MergingForm
from project.accounts.forms import AdminSignInForm
from project.models import User

admin.site.login_form = AdminSignInForm


class UserForm(MergingForm, forms.ModelForm[User]):
    """An older tab must not give back rights that another admin has taken away."""


@admin.register(User)
class UserAdmin(CheckedAdmin):
    """Who may do what. Accounts come from invitations, and only their owners delete them or see passwords."""

    form = UserForm
    fields = [
        "username",
        "is_active",
        "is_staff",
        "is_superuser",
        "groups",
        "date_joined",
        "last_login",
        "shown",
    ]
    readonly_fields = ["date_joined", "last_login"]
    list_display = ["username", "is_active", "is_staff", "is_superuser", "last_login"]
    search_fields = ["username"]
    ordering = ["username"]

    def get_readonly_fields(self, request: HttpRequest, obj: User | None = None) -> list[str]:
        # An admin cannot step down alone, so the site always has one.
        own = ["is_active", "is_staff", "is_superuser"] if obj == request.user else []
        return [*self.readonly_fields, *own]

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        # Without staff status a new admin could not open the admin.
        obj.is_staff |= obj.is_superuser
        super().save_model(request, obj, form, change)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return bool(request.user.is_superuser)
