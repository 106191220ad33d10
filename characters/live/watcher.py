"""One watcher a process polls the counters of the campaigns that it has sockets for.

Only the database is shared, so a write by any worker or machine reaches every socket. A write by this
process also brings the next poll forward.
"""

import asyncio
import contextvars
import logging
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from django.db import Error, connection

from characters.models import Campaign, Member, Role
from characters.models.rows import rows

logger = logging.getLogger(__name__)

POLL_SECONDS = 0.015
RETRY_SECONDS = 1.0


@dataclass(eq=False)
class Listener:
    """One socket. The watcher only raises its flag, so a slow client holds up nobody else."""

    campaign_id: int
    user_id: int
    # A GM's page asks for the GMs' counter; the shared display does not.
    wants_secrets: bool
    # The counter that the page was drawn at, if it says.
    seen: int | None
    # The role that the page was drawn for, if that matters to it, and whether its user now has another.
    drawn_for: str | None = None
    recast: bool = False
    removed: bool = False
    woken: asyncio.Event = field(default_factory=asyncio.Event)


class Table(NamedTuple):
    table_changes: int
    gm_changes: int
    roles: dict[int, str]


def _is_quiet(known: Mapping[int, int | None]) -> bool:
    """Counters only rise, so their sum stands for them all, and is cheaper to read than each."""
    counters = [counter for counter in known.values() if counter is not None]
    if not counters or len(counters) < len(known):
        return False
    ids = ", ".join(f"{key:d}" for key in known)
    with connection.cursor() as cursor:
        table = Campaign._meta.db_table
        cursor.execute(
            f"SELECT count(*), sum(gm_changes) FROM {table} WHERE deleted_at IS NULL AND id IN ({ids})"
        )
        return bool(cursor.fetchone() == (len(known), sum(counters)))


def changed_tables(known: Mapping[int, int | None]) -> dict[int, Table]:
    """The campaigns whose GMs' counter is not the known one. One that is gone has no members."""
    try:
        if _is_quiet(known):
            return {}
        found = rows(Campaign, ("id", "table_changes", "gm_changes", "deleted_at"), id=known)
        there = {key: Table(table, gm, {}) for key, table, gm, deleted in found if not deleted}
        changed = {key: table for key, table in there.items() if table.gm_changes != known[key]}
        # Read after the counters, so that a counter never announces more than these roles reflect.
        for key, user, role in rows(Member, ("campaign_id", "user_id", "role"), campaign_id=changed):
            changed[key].roles[user] = role
    except Error:
        connection.close()
        raise
    return changed | {key: Table(0, 0, {}) for key in known if key not in there}


class Watcher:
    def __init__(self) -> None:
        self._rooms: dict[int, set[Listener]] = {}
        self._known: dict[int, int | None] = {}
        # They wait for the next poll: the one under way may have read the members before they joined.
        self._arrivals: set[Listener] = set()
        self._task: asyncio.Task[None] | None = None
        self._hurried = asyncio.Event()
        # One thread, so one database connection.
        self._thread = ThreadPoolExecutor(1, "live")

    def add(self, listener: Listener) -> None:
        self._arrivals.add(listener)
        if self._task is None or self._task.done():
            self._hurried = asyncio.Event()
            # A fresh context, or the task would keep the first socket's locals alive and share them.
            self._task = asyncio.create_task(self._watch(), context=contextvars.Context())

    def discard(self, listener: Listener) -> None:
        self._arrivals.discard(listener)
        room = self._rooms.get(listener.campaign_id, set())
        room.discard(listener)
        if not room:
            self._rooms.pop(listener.campaign_id, None)
            self._known.pop(listener.campaign_id, None)

    def hurry(self, campaign_id: int) -> None:
        """Any thread may call this, once its change is committed."""
        if self._task and campaign_id in self._rooms:
            self._task.get_loop().call_soon_threadsafe(self._hurried.set)

    async def _watch(self) -> None:
        loop, failing = asyncio.get_running_loop(), False
        while self._rooms or self._arrivals:
            began = loop.time()
            self._hurried.clear()
            while self._arrivals:
                listener = self._arrivals.pop()
                self._rooms.setdefault(listener.campaign_id, set()).add(listener)
                self._known[listener.campaign_id] = None
            try:
                tables = await loop.run_in_executor(self._thread, changed_tables, dict(self._known))
            except Error as error:
                if not failing:
                    logger.warning("Live updates are waiting for the database: %s", error)
                failing = True
                await asyncio.sleep(RETRY_SECONDS)
                continue
            failing = False
            for key in tables.keys() & self._rooms.keys():
                self._tell(key, tables[key])
            with suppress(TimeoutError):
                async with asyncio.timeout_at(began + POLL_SECONDS):
                    await self._hurried.wait()

    def _tell(self, campaign_id: int, table: Table) -> None:
        self._known[campaign_id] = table.gm_changes
        for listener in self._rooms[campaign_id]:
            role = table.roles.get(listener.user_id)
            if listener.wants_secrets and role != Role.GM:
                # The two counters can coincide, so what it saw of the GMs' says nothing about the table's.
                listener.wants_secrets, listener.seen = False, None
            counter = table.gm_changes if listener.wants_secrets else table.table_changes
            if role is None or counter != listener.seen:
                listener.seen, listener.removed = counter, role is None
                listener.recast = listener.drawn_for not in (None, role)
                listener.woken.set()


watcher = Watcher()
