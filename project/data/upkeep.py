"""What a running server does by itself: the daily backup, and clearing out what has expired."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.core.management import call_command
from django.db import Error, close_old_connections, connection

from characters.actions.campaigns import clear_expired
from characters.actions.roster import end_old_loans
from project.data import backup, locks
from project.models import User

logger = logging.getLogger(__name__)

HEARTBEAT_SECONDS = 2
ROUND_SECONDS = 3600


def do_round() -> None:
    with locks.upkeep():
        if backup.daily_is_due() and User.objects.exists():
            backup.write_automatic("daily")
        call_command("clearsessions")
        clear_expired()
        end_old_loans()


def _keep_up(stop: threading.Event) -> None:
    next_round = 0.0
    while not stop.is_set():
        # An open connection is what tells `restore` that an idle server is running on PostgreSQL.
        with suppress(Error):
            close_old_connections()
            connection.cursor().close()
        # The wall clock, because a laptop's monotonic one stands still while it sleeps.
        if time.time() >= next_round:
            next_round = time.time() + ROUND_SECONDS
            try:
                do_round()
            except Exception:
                logger.exception("The daily backup or clean-up failed, and will be tried again in an hour")
        stop.wait(HEARTBEAT_SECONDS)
    connection.close()


@contextmanager
def in_background() -> Iterator[None]:
    stop = threading.Event()
    thread = threading.Thread(target=_keep_up, args=[stop], name="upkeep", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()
