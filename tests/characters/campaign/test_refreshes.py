"""Live refreshes take turns, and nothing else waits for them."""

import asyncio

import pytest

from characters.live import refreshes
from characters.live.refreshes import AT_ONCE, InTurn
from tests.loops import run


class Server:
    """Each request stays under way until it is finished or fails."""

    def __init__(self):
        self.begun, self.endings, self.tasks, self.in_turn = [], {}, [], InTurn(self.application)

    async def application(self, scope, receive, send):
        self.begun.append(scope["name"])
        await self.endings[scope["name"]]

    async def ask(self, name, live=True):
        self.endings[name] = asyncio.Future()
        scope = {"name": name, "headers": [(b"x-live", b"1")] * live}
        self.tasks.append(asyncio.create_task(self.in_turn(scope, None, None)))
        await asyncio.sleep(0)


def test_refreshes_wait_their_turn_and_a_write_does_not(monkeypatch):
    monkeypatch.setattr(refreshes, "PATIENCE_SECONDS", 60)

    async def steps():
        server = Server()
        for number in range(AT_ONCE + 2):
            await server.ask(number)
        await server.ask("write", live=False)
        assert server.begun == [*range(AT_ONCE), "write"]
        server.endings[0].set_exception(OSError())
        with pytest.raises(OSError):
            await server.tasks[0]
        await asyncio.sleep(0)
        assert server.begun == [*range(AT_ONCE), "write", AT_ONCE]

    run(steps)


def test_stuck_refreshes_do_not_stop_the_others(monkeypatch):
    monkeypatch.setattr(refreshes, "PATIENCE_SECONDS", 0.01)

    async def steps():
        server = Server()
        for number in range(AT_ONCE + 1):
            await server.ask(number)
        server.endings[AT_ONCE].set_result(None)
        await server.tasks[-1]
        assert server.begun == list(range(AT_ONCE + 1)) and server.in_turn.turns.locked()

    run(steps)
