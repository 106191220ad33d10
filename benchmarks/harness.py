"""What benchmarks share. This process and its servers use one scratch database, so seed it with the ORM."""

import os
import statistics
import time
from contextlib import contextmanager

from django.conf import settings

from benchmarks.report import Figure
from project.data.upkeep import do_round
from tests.server import Server
from tests.visitor import Visitor, session_cookie

WARM_UP = 5
ROUNDS = 60


@contextmanager
def serving(settings_module="benchmarks.settings"):
    """A real `serve` on the scratch site."""
    # Otherwise the server would be making its daily backup while it is timed.
    do_round()
    environment = {"DATABASE_URL": os.environ["DATABASE_URL"], "DJANGO_SETTINGS_MODULE": settings_module}
    with Server(settings.DATAPAD_HOME, **environment) as server:
        yield server


def signed_in(server, user):
    visitor = Visitor(server.url)
    visitor.cookies |= session_cookie(user)
    return visitor


def medians(*jobs, rounds=ROUNDS):
    """Each job's median in milliseconds. They take turns, so that a busy machine slows them all alike."""
    times = [[] for _ in jobs]
    for _ in range(WARM_UP + rounds):
        for job, taken in zip(jobs, times, strict=True):
            start = time.perf_counter()
            result = job()
            taken.append((time.perf_counter() - start) * 1000)
            # An error page or a redirect to sign-in is quick, and must not be mistaken for the real thing.
            assert getattr(result, "status", 200) in (200, 204), (result.status, result.text[:2000])
    return [statistics.median(taken[WARM_UP:]) for taken in times]


def against_floor(name, taken, floor, at_most):
    return Figure(name, taken / floor, "× floor", at_most, f"{taken:.1f} ms, floor {floor:.1f} ms")


def times_floor(name, visitor, request, at_most, rounds=ROUNDS):
    """The figure for `request()`, as a multiple of the floor measured between its runs."""
    floor, taken = medians(lambda: visitor.get("/floor"), request, rounds=rounds)
    return against_floor(name, taken, floor, at_most)
