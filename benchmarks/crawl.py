"""Every other page: one of each kind that links lead to, so that a new page is timed without being listed."""

from collections import deque
from urllib.parse import parse_qs, urlsplit

from django.urls import resolve

from benchmarks.harness import times_floor
from tests.access.pages import Page

ROUNDS = 11


def kind_of(address):
    """What pages share when they differ only in which row they are about."""
    parts = urlsplit(address)
    match, asked = resolve(parts.path), frozenset(parse_qs(parts.query))
    # The admin's lists are alike, and their filters combine in hundreds of ways.
    filtered = asked and parts.path.startswith("/admin/")
    return max(asked) if filtered else (match.route, match.kwargs.get("kind"), asked)


def pages_from(visitor, entrances):
    waiting, seen = deque(entrances), set(map(kind_of, entrances))
    while waiting:
        address = waiting.popleft()
        reply = visitor.get(address)
        # A download is as long as its data, and a redirect's target is linked from elsewhere.
        if reply.status != 200 or "html" not in reply.headers["Content-Type"]:
            continue
        if "Content-Disposition" in reply.headers:
            continue
        yield address
        for request in Page(address, reply.text).requests():
            if request.method == "GET" and (kind := kind_of(request.address)) not in seen:
                seen.add(kind)
                waiting.append(request.address)


def figures(visitor, pages):
    return [
        times_floor(page[:48], visitor, lambda page=page: visitor.get(page), 30, ROUNDS) for page in pages
    ]
