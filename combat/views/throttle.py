"""A limit on how much calculating one visitor can ask of a server process."""

import time
from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec

from django.core.cache import cache
from django.http import HttpRequest, HttpResponse

P = ParamSpec("P")
View = Callable[Concatenate[HttpRequest, P], HttpResponse]

WINDOW_SECONDS = 60
ALLOWANCE = 300
# A long calculation counts as several requests, so that the largest inputs use up the allowance sooner.
SECONDS_PER_REQUEST = 0.03


def throttled(view: View[P]) -> View[P]:
    @wraps(view)
    def limited(request: HttpRequest, /, *args: P.args, **kwargs: P.kwargs) -> HttpResponse:
        window, elapsed = divmod(int(time.time()), WINDOW_SECONDS)
        # Players at one table share an address, so an account has an allowance of its own.
        key = f"odds:{window}:{request.user.pk or request.META.get('REMOTE_ADDR')}"
        cache.add(key, 0, 2 * WINDOW_SECONDS)
        if cache.incr(key) > ALLOWANCE:
            wait = WINDOW_SECONDS - elapsed
            return HttpResponse(
                f"That is a lot of calculating. Try again in {wait} seconds.",
                status=429,
                content_type="text/plain; charset=utf-8",
                headers={"Retry-After": str(wait)},
            )
        started = time.thread_time()
        response = view(request, *args, **kwargs)
        cache.incr(key, int((time.thread_time() - started) / SECONDS_PER_REQUEST))
        return response

    return limited
