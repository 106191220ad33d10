"""The three ways to get an account: the first admin's link, an invitation, and open sign-up."""

from collections.abc import Callable
from datetime import timedelta

from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.db import IntegrityError, transaction
from django.db.models import Max
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import constant_time_compare, salted_hmac
from django.views.decorators.debug import sensitive_post_parameters

from characters.views.replies import posted, shows_and_takes
from project.accounts.forms import SignUpForm
from project.data import locks
from project.models import User
from project.views import trouble

OPEN_SIGN_UPS_AN_HOUR = 30


def sign_up(
    request: HttpRequest, *, heading: str, intro: str = "", welcome: Callable[[User], HttpResponse]
) -> HttpResponse:
    """Draws or takes the sign-up form, for a view that has already decided that this visitor may join.

    `welcome` runs in the transaction that makes the account, so if it raises there is no account.
    """
    form = SignUpForm(posted(request))
    if form.is_valid():
        # Hashing the password takes a while, so it happens before the transaction locks anything.
        user = form.save(commit=False)
        try:
            with transaction.atomic():
                user.save()
                response = welcome(user)
        except IntegrityError:
            form.add_error("username", "That name is taken.")
        else:
            login(request, user, backend=settings.AUTHENTICATION_BACKENDS[-1])
            return response
    return render(request, "accounts/sign_up.html", {"form": form, "heading": heading, "intro": intro})


def has_admin() -> bool:
    return User.objects.filter(is_superuser=True).exists()


def first_admin_path() -> str | None:
    """The link that makes the admin, while there is none. Any new account ends it for good."""
    if has_admin():
        return None
    newest = User.objects.aggregate(id=Max("id"))["id"]
    token = salted_hmac("first admin", str(newest), algorithm="sha256").hexdigest()[:32]
    return reverse("first_admin", args=[token])


@login_not_required
@sensitive_post_parameters()
@shows_and_takes
def first_admin(request: HttpRequest, token: str) -> HttpResponse:
    def check_link() -> None:
        if not constant_time_compare(request.path, first_admin_path() or ""):
            raise Http404("This link is wrong, or has been used.")

    def welcome(user: User) -> HttpResponse:
        user.is_staff = user.is_superuser = True
        user.save(update_fields=["is_staff", "is_superuser"])
        return redirect(settings.LOGIN_REDIRECT_URL)

    check_link()
    with locks.upkeep():
        # Again under the lock, or two requests at once could both use it.
        check_link()
        return sign_up(
            request,
            heading="Welcome to Datapad",
            intro="This first account is the site's admin. Everyone else joins by an invitation link.",
            welcome=welcome,
        )


def sign_up_is_open() -> bool:
    return bool(settings.DATAPAD_OPEN_SIGNUP) and has_admin()


@login_not_required
@sensitive_post_parameters()
@shows_and_takes
def open_sign_up(request: HttpRequest) -> HttpResponse:
    if not sign_up_is_open():
        raise Http404("This site takes new players by invitation. Ask your GM for a link.")
    recent = User.objects.filter(date_joined__gt=timezone.now() - timedelta(hours=1))
    if recent.count() >= OPEN_SIGN_UPS_AN_HOUR:
        return trouble(
            429, "Sign-up is paused", "Many accounts were just made. Try later, or ask for an invitation."
        )
    return sign_up(
        request, heading="Make an account", welcome=lambda user: redirect(settings.LOGIN_REDIRECT_URL)
    )
