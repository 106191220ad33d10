"""What holds for every URL."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.db.models import BigIntegerField
from django.http import Http404, HttpRequest, HttpResponse
from django.template.defaultfilters import filesizeformat

from project.views import trouble


@dataclass
class StoreNothing:
    """A page that a browser kept would come back with old numbers, or with a GM's secrets after sign-out."""

    get_response: Callable[[HttpRequest], HttpResponse]

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        response.headers.setdefault("Cache-Control", "no-store")
        return response


@dataclass
class LimitRequests:
    get_response: Callable[[HttpRequest], HttpResponse]

    def __call__(self, request: HttpRequest) -> HttpResponse:
        upload = request.content_type == "multipart/form-data"
        limit = settings.DATAPAD_MAX_REQUEST_SIZE if upload else settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        if int(request.META.get("CONTENT_LENGTH") or 0) > limit:
            reason = f"Datapad takes up to {filesizeformat(limit)} at a time, so nothing was changed."
            return trouble(413, "That is too large", reason)
        # PostgreSQL cannot hold or search for this character, and nobody types it.
        sent = (
            value for data in (request.GET, request.POST) for _, values in data.lists() for value in values
        )
        if "\0" in request.path or any("\0" in value for value in sent):
            return trouble(400, "That can't be read", "It holds a null character, so nothing was changed.")
        return self.get_response(request)

    def process_view(self, request: HttpRequest, view: Any, args: Any, kwargs: dict[str, Any]) -> None:
        # No row has so large a key, and a database driver fails on it.
        if any(isinstance(value, int) and value > BigIntegerField.MAX_BIGINT for value in kwargs.values()):
            raise Http404
