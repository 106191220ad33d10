"""Sign-in limits, for django-axes. They count by address, so a stranger elsewhere cannot lock anyone out."""

from typing import Any

from axes.models import AccessAttempt
from django.conf import settings
from django.db.models import Sum
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from project.views import trouble

TRIES_PER_NAME = 10
TRIES_PER_ADDRESS = 50


def counted_name(name: str) -> str:
    """One spelling for all that sign in to the same account."""
    return name.upper().lower()


def name_tried(request: HttpRequest, credentials: dict[str, str] | None) -> str:
    return counted_name((credentials or {}).get("username") or "")


def tries_allowed(request: Any, credentials: object) -> int:
    since = timezone.now() - settings.AXES_COOLOFF_TIME
    here = AccessAttempt.objects.filter(ip_address=request.axes_ip_address, attempt_time__gte=since)
    failures = here.aggregate(total=Sum("failures_since_start", default=0))["total"]
    return TRIES_PER_NAME if failures < TRIES_PER_ADDRESS else 0


def locked_out(request: HttpRequest, response: HttpResponse | None, credentials: object) -> HttpResponse:
    return trouble(
        429,
        "Too many tries",
        "Signing in from here is paused for 15 minutes. A new password lifts the pause: "
        "the site's admin can make you a reset link.",
    )
