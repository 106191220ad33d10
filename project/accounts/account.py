"""A person's own account page."""

from typing import cast

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from project.accounts.forms import EmailForm
from project.models import User


@require_safe
def account(request: HttpRequest) -> HttpResponse:
    return render(request, "accounts/account.html", {"sends_email": settings.DATAPAD_SENDS_EMAIL})


@require_http_methods(["GET", "HEAD", "POST"])
def change_email(request: HttpRequest) -> HttpResponse:
    user = cast(User, request.user)
    form = EmailForm(user, request.POST if request.method == "POST" else None, initial={"email": user.email})
    if form.is_valid():
        user.email = form.cleaned_data["email"]
        user.save(update_fields=["email"])
        messages.success(request, "Your email address is saved.")
        return redirect("account")
    return render(request, "accounts/form.html", {"form": form, "heading": "Email address", "button": "Save"})
