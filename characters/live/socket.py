"""The socket of an open page. It says only "changed"; the page then fetches what its user may see."""

import asyncio
from contextlib import suppress
from typing import Any

from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncWebsocketConsumer
from channels.routing import URLRouter
from django.conf import settings
from django.contrib.auth import get_user
from django.contrib.sessions.middleware import SessionMiddleware
from django.http import Http404, HttpRequest, HttpResponse, QueryDict, parse_cookie
from django.http.request import split_domain_port, validate_host
from django.urls import path, re_path

from characters.live.watcher import Listener, watcher
from characters.models.access import campaign_seat

# Scripts cannot see the protocol's pings, so this is how a page tells a quiet table from a dead link.
HEARTBEAT_SECONDS = 15
REMOVED = 4403


def _is_our_page(origin: str, host: str) -> bool:
    """Browsers send cookies with any site's socket, so only the origin shows whose page is asking."""
    if origin in settings.CSRF_TRUSTED_ORIGINS:
        return True
    known_host = validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS)
    return known_host and origin in (f"http://{host}", f"https://{host}")


def member_asking(scope: dict[str, Any], campaign_id: int) -> int:
    """Their id. Channels' own middleware would keep a session and a user for as long as each socket lasts."""
    headers = {name.decode("latin-1"): value.decode("latin-1") for name, value in scope["headers"]}
    if not _is_our_page(headers.get("origin", ""), headers.get("host", "")):
        raise Http404
    request = HttpRequest()
    request.COOKIES = parse_cookie(headers.get("cookie", ""))
    SessionMiddleware(HttpResponse).process_request(request)
    user_id: int | None = get_user(request).pk
    if user_id is None:
        raise Http404
    campaign_seat(user_id, campaign_id)
    return user_id


class Refused(AsyncWebsocketConsumer):  # type: ignore[misc]
    async def connect(self) -> None:
        await self.close()


class Notices(AsyncWebsocketConsumer):  # type: ignore[misc]
    """`?gm` follows secret changes too, for a GM. `?seen=N` skips the first notice if nothing is newer.

    With `?as=gm` or `?as=player`, a notice is "role" once its user has the other one.
    """

    listener: Listener | None = None

    async def connect(self) -> None:
        campaign_id = self.scope["url_route"]["kwargs"]["pk"]
        try:
            user_id = await database_sync_to_async(member_asking)(self.scope, campaign_id)
        except Http404:
            await self.close()
            return
        await self.accept()
        query = QueryDict(self.scope["query_string"])
        seen = query.get("seen", "")[:18]
        self.listener = Listener(campaign_id, user_id, "gm" in query, int(seen) if seen.isdecimal() else None)
        self.listener.drawn_for = query.get("as")
        self.relaying = asyncio.create_task(self.relay(self.listener))
        watcher.add(self.listener)

    async def relay(self, listener: Listener) -> None:
        # uvicorn raises an OSError for a client that has just gone.
        with suppress(OSError):
            while True:
                with suppress(TimeoutError):
                    async with asyncio.timeout(HEARTBEAT_SECONDS):
                        await listener.woken.wait()
                if listener.removed:
                    await self.close(REMOVED)
                    return
                notice = ("role" if listener.recast else "changed") if listener.woken.is_set() else "beat"
                listener.woken.clear()
                await self.send(notice)

    async def __call__(self, *arguments: Any) -> None:
        try:
            await super().__call__(*arguments)
        finally:
            if self.listener:
                watcher.discard(self.listener)
                self.relaying.cancel()


sockets = URLRouter([path("campaigns/<int:pk>/live/", Notices.as_asgi()), re_path("", Refused.as_asgi())])
