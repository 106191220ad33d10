"""Reads each request's body on the event loop, before the request takes one of the few worker threads.

Otherwise ten phones with a bad signal would stall the site, and a form cut off halfway would be acted on.
"""

from collections.abc import Awaitable, Callable
from tempfile import SpooledTemporaryFile
from typing import Any

from django.conf import settings

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
CHUNK = 256 * 1024


class WholeBodies:
    def __init__(self, application: Any) -> None:
        self.application = application

    async def __call__(self, scope: Message, receive: Receive, send: Any) -> None:
        declared = int(dict(scope["headers"]).get(b"content-length", 0))
        with SpooledTemporaryFile(max_size=settings.DATA_UPLOAD_MAX_MEMORY_SIZE) as body:
            size, more = 0, True
            # An oversized body is left unread; project.guards refuses it by its length.
            while more and max(size, declared) <= settings.DATAPAD_MAX_REQUEST_SIZE:
                message = await receive()
                if message["type"] == "http.disconnect":
                    return
                size += body.write(message.get("body", b""))
                more = message.get("more_body", False)
            body.seek(0)

            async def replay() -> Message:
                return {"type": "http.request", "body": body.read(CHUNK), "more_body": body.tell() < size}

            if size > declared:
                # A chunked body has no length, and Django would take it for an empty one.
                scope = {**scope, "headers": [*scope["headers"], (b"content-length", b"%d" % size)]}
            await self.application(scope, replay, send)
