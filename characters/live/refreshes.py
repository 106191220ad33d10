"""Lets the refreshes that a notice sets off run in turn.

Python's threads share one core, so ten at once all finish last, and slow down whoever is tapping a button.
"""

import asyncio
from contextlib import suppress
from typing import Any

# One can compute while the other waits for the database.
AT_ONCE = 2
# A refresh that has waited this long goes ahead anyway, so a stuck one holds up nobody for long.
PATIENCE_SECONDS = 0.25


class InTurn:
    def __init__(self, application: Any) -> None:
        self.application = application
        self.turns = asyncio.Semaphore(AT_ONCE)

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        has_turn = False
        try:
            if (b"x-live", b"1") in scope["headers"]:
                with suppress(TimeoutError):
                    async with asyncio.timeout(PATIENCE_SECONDS):
                        has_turn = await self.turns.acquire()
            await self.application(scope, receive, send)
        finally:
            if has_turn:
                self.turns.release()
