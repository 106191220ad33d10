"""What every view that writes shares: who is acting, and how a refusal or a repeat is answered."""

import hashlib
import json
import secrets
from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme

from characters.actions.write import Actor, Repeated, Write
from characters.rules.refusal import Refusal

ONCE_HEADER = "X-Once"
_ACTOR = "datapad.actor"


def user_id(request: HttpRequest) -> int:
    assert request.user.pk is not None
    return request.user.pk


def is_htmx(request: HttpRequest) -> bool:
    return "HX-Request" in request.headers


def _fingerprint(request: HttpRequest) -> str:
    """What a double click or a retry shares with the first request.

    A plain form's token is its CSRF field, which the server masks anew for each page. A page that stays
    open sends the token from its last reply.
    """
    if not (request.headers.get(ONCE_HEADER) or request.POST.get("csrfmiddlewaretoken")):
        return ""
    files = [(name, file.name, file.size) for name, files in request.FILES.lists() for file in files]
    asked = [
        user_id(request),
        request.get_full_path(),
        request.headers.get(ONCE_HEADER),
        list(request.POST.lists()),
        files,
    ]
    return hashlib.blake2s(json.dumps(asked).encode(), digest_size=20).hexdigest()


def actor_of(request: HttpRequest) -> Actor:
    actor = request.META[_ACTOR] = Actor(user_id(request), _fingerprint(request))
    return actor


def latest_write(request: HttpRequest) -> Write | None:
    actor: Actor | None = request.META.get(_ACTOR)
    return actor.latest if actor else None


def back(request: HttpRequest, fallback: str = "/") -> HttpResponse:
    """A redirect to the page that the request came from."""
    referer = request.headers.get("Referer", "")
    return redirect(referer if url_has_allowed_host_and_scheme(referer, {request.get_host()}) else fallback)


class WriteMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        if request.method == "POST":
            response[ONCE_HEADER] = secrets.token_hex(12)
        return response

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, Repeated):
            if not is_htmx(request):
                return back(request)
            return HttpResponse(
                status=204, headers={"HX-Trigger": json.dumps({"toast": "Already done.", "changed": True})}
            )
        if not isinstance(error, Refusal):
            return None
        if is_htmx(request):
            return HttpResponse(str(error), status=409, content_type="text/plain; charset=utf-8")
        return render(
            request, "refused.html", {"reason": str(error), "back": back(request)["Location"]}, status=409
        )
