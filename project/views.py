import errno
import sys

from django.contrib.auth.decorators import login_not_required
from django.db import Error, InterfaceError, OperationalError, connection
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.views import defaults
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe


@login_not_required
@require_safe
@never_cache
def healthz(request: HttpRequest) -> HttpResponse:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1 FROM django_migrations LIMIT 1")
    except Error:
        return HttpResponse("database unavailable\n", status=503, content_type="text/plain")
    return HttpResponse("ok\n", content_type="text/plain")


def trouble(status: int, heading: str, reason: str) -> HttpResponse:
    """An error page that needs neither the database nor the session."""
    return HttpResponse(
        render_to_string("trouble.html", {"heading": heading, "reason": reason}), status=status
    )


def _disk_is_full(error: BaseException | None) -> bool:
    cause = getattr(error, "__cause__", None)
    return (
        getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        # SQLite reports a quota as a failed write, and a full disk under its index file as SHMSIZE.
        or getattr(cause, "sqlite_errorname", "")
        in ("SQLITE_FULL", "SQLITE_IOERR_WRITE", "SQLITE_IOERR_SHMSIZE")
        or getattr(cause, "sqlstate", "") == "53100"
    )


def server_error(request: HttpRequest) -> HttpResponse:
    """Tells the host's troubles, which someone can put right, from Datapad's own faults."""
    error = sys.exception()
    if _disk_is_full(error):
        return trouble(
            507,
            "The disk is full",
            "The host's disk is full, so that was not saved. Everything from before is safe. "
            "Ask whoever hosts this site to free some space, then try again.",
        )
    if isinstance(error, OperationalError | InterfaceError):
        return trouble(
            503, "The database is not answering", "The database is busy or restarting. Try again in a moment."
        )
    return defaults.server_error(request)
