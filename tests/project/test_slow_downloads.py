import asyncio

from project.asgi import application
from tests.loops import run

PHONES = 30
# Long enough to be sent in dozens of pieces, as an export is.
FILE = "/static/django_htmx/htmx-2.js"


async def download(send):
    async def receive():
        return {"type": "http.request"}

    scope = {"type": "http", "method": "GET", "path": FILE, "query_string": b"", "http_version": "1.1"}
    await application({**scope, "headers": [(b"host", b"localhost")]}, receive, send)


def test_stalled_downloads_hold_no_worker_and_end_whole():
    async def scene():
        signal, begun = asyncio.Event(), asyncio.Semaphore(0)

        async def phone():
            pieces = []

            async def send(message):
                begun.release()
                await signal.wait()
                pieces.append(message.get("body", b""))

            await download(send)
            return pieces

        phones = asyncio.gather(*(phone() for _ in range(PHONES)))
        try:
            for _ in range(PHONES):
                await begun.acquire()
        finally:
            signal.set()
            files = await phones
        return files

    files = run(scene)
    assert len(files[0]) > 20
    assert len({b"".join(pieces) for pieces in files}) == 1
