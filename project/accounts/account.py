"""A person's own account page."""

from typing import cast

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import logout
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from characters.views.replies import posted, shows_and_takes
from project.accounts import leaving
from project.accounts.forms import ConfirmForm, EmailForm
from project.models import User


@require_safe
def account(request: HttpRequest) -> HttpResponse:
    return render(request, "accounts/account.html", {"sends_email": settings.DATAPAD_SENDS_EMAIL})


@shows_and_takes
def change_email(request: HttpRequest) -> HttpResponse:
    user = cast(User, request.user)
    form = EmailForm(user, posted(request), initial={"email": user.email})
    if form.is_valid():
        user.email = form.cleaned_data["email"]
        user.save(update_fields=["email"])
        messages.success(request, "Your email address is saved.")
        return redirect("account")
    return render(request, "accounts/form.html", {"form": form, "heading": "Email address", "button": "Save"})


@require_safe
@never_cache
def export(request: HttpRequest) -> FileResponse:
    user = cast(User, request.user)
    return FileResponse(leaving.account_archive(user), as_attachment=True, filename=f"datapad-{user}.zip")


@shows_and_takes
def delete(request: HttpRequest) -> HttpResponse:
    user = cast(User, request.user)
    form = ConfirmForm(user, posted(request))
    if form.is_valid():
        leaving.delete_account(user)
        logout(request)
        messages.success(request, "Your account is deleted.")
        return redirect("login")
    obstacles = leaving.obstacles(user)
    context = {"obstacles": obstacles, "lost": [*leaving.own_characters(user), *leaving.run_alone(user)]}
    return render(request, "accounts/delete.html", {**context, "form": None if obstacles else form})
