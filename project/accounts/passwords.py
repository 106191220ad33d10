"""Changing a password, and resetting one by the admin's link or by email."""

from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import views
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.tokens import default_token_generator
from django.contrib.messages.views import SuccessMessageMixin
from django.core.exceptions import PermissionDenied
from django.core.mail import send_mail
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.urls import reverse, reverse_lazy
from django.utils import timezone
from django.utils.http import urlsafe_base64_encode
from django.views.decorators.cache import never_cache

from characters.views.replies import posted, shows_and_takes
from project.accounts.forms import ChangePasswordForm, ForgotForm, NewPasswordForm, WhoForm
from project.address import shareable
from project.models import User
from project.views import trouble

BETWEEN_EMAILS = timedelta(minutes=10)


class ChangePassword(SuccessMessageMixin[Any], views.PasswordChangeView):
    form_class = ChangePasswordForm
    http_method_names = ["get", "head", "post"]
    template_name = "accounts/form.html"
    extra_context = {"heading": "Change password", "button": "Change password"}
    success_url = reverse_lazy("account")
    success_message = "Your password is changed, and your other devices are signed out."


class ResetPassword(SuccessMessageMixin[Any], views.PasswordResetConfirmView):
    form_class = NewPasswordForm
    http_method_names = ["get", "head", "post"]
    template_name = "accounts/reset.html"
    post_reset_login = True
    post_reset_login_backend = settings.AUTHENTICATION_BACKENDS[-1]
    success_url = settings.LOGIN_REDIRECT_URL
    success_message = "Your password is changed."


def link_for(request: HttpRequest, user: User) -> str:
    """Works once, and for three days."""
    who = urlsafe_base64_encode(str(user.pk).encode())
    return shareable(request, reverse("reset_password", args=[who, default_token_generator.make_token(user)]))


@never_cache
@shows_and_takes
def reset_link(request: HttpRequest) -> HttpResponse:
    if not request.user.is_superuser:
        raise PermissionDenied("Only the site's admin can make a reset link.")
    form = WhoForm(posted(request))
    link = link_for(request, form.cleaned_data["who"]) if form.is_valid() else ""
    return render(request, "accounts/reset_link.html", {"form": form, "link": link})


@login_not_required
@shows_and_takes
def forgot(request: HttpRequest) -> HttpResponse:
    if not settings.DATAPAD_SENDS_EMAIL:
        return render(request, "accounts/forgot.html")
    form = ForgotForm(posted(request))
    if not form.is_valid():
        return render(request, "accounts/forgot.html", {"form": form})
    try:
        for user in User.objects.filter(email__iexact=form.cleaned_data["email"], is_active=True):
            _email_link(request, user)
    except OSError:
        return trouble(502, "Email is not working", "Ask the site's admin for a reset link instead.")
    messages.info(request, "If an account has that address, a reset link is on its way.")
    return redirect("login")


def _email_link(request: HttpRequest, user: User) -> None:
    # Claimed in the database, so that nobody can flood a mailbox through any number of servers.
    now = timezone.now()
    due = User.objects.filter(pk=user.pk).exclude(reset_emailed_at__gt=now - BETWEEN_EMAILS)
    if due.update(reset_emailed_at=now):
        body = render_to_string("accounts/reset_email.txt", {"name": user, "link": link_for(request, user)})
        send_mail("Reset your Datapad password", body, None, [user.email])
