"""1,000 open pages in 200 campaigns on one worker, while changes arrive at random.

Each campaign has a GM and four players with a character each. A player gives a credit to the stash or,
every other time, gains bonus hit points, which makes a new sheet. All five pages do as a browser does: on a
notice, they fetch the party view again. Half of the changes are sent to a second worker, which the first can
learn of only by polling.
"""

import asyncio
import random
import re
import resource
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from django.db import transaction
from websockets.asyncio.client import connect

from benchmarks.harness import serving, signed_in
from benchmarks.report import Figure
from characters.actions.campaigns import create_campaign
from characters.actions.identity import create_character
from characters.actions.write import Actor
from characters.models import Character, Member
from characters.models.campaign import DEFAULT_RULESET
from characters.models.library.stack import ruleset_library
from characters.rules.dice import RandomDice
from characters.rules.entries import SuggestedBuild
from project.models import User
from tests.sockets import handshake

CAMPAIGNS, PLAYERS = 200, 4
CHANGES = 400
# Every table acting once in 40 seconds.
CHANGES_A_SECOND = 5
GIVE_UP_SECONDS = 10
PURSE = 100_000


class Page:
    def __init__(self, server, campaign, user, query=""):
        self.address = campaign.get_absolute_url()
        self.visitor = signed_in(server, user)
        self.handshake = handshake(server, campaign, user, query)

    async def open(self):
        self.socket = await connect(**self.handshake)
        await self.notice()

    async def notice(self):
        while await self.socket.recv() != "changed":
            pass

    async def follow(self, began, expected):
        """Milliseconds until the notice, and until the page holds the change; None if it never came."""
        try:
            await asyncio.wait_for(self.notice(), GIVE_UP_SECONDS)
        except TimeoutError:
            return None
        noticed = time.perf_counter()
        reply = await asyncio.to_thread(self.visitor.get, self.address, {"X-Live": "1"}, htmx=True)
        shown = time.perf_counter()
        assert reply.status == 200 and expected in reply.text, reply.text
        return (noticed - began) * 1000, (shown - began) * 1000


class Table:
    @transaction.atomic
    def __init__(self, server, writing_to, number, chance):
        gm, *players = (User.objects.create(username=f"{number}-{seat}") for seat in range(1 + PLAYERS))
        campaign = create_campaign(Actor(gm.pk), f"Campaign {number}", DEFAULT_RULESET)
        builds = ruleset_library(DEFAULT_RULESET).offered(SuggestedBuild)
        for player in players:
            Member.objects.create(campaign=campaign, user=player)
            hero = {"species": "human", "start": chance.choice(builds).slug, "level": chance.randint(1, 10)}
            self.giver = create_character(
                Actor(player.pk), campaign.pk, RandomDice(number), ruleset="", name=f"Hero {player}", **hero
            )
        Character.objects.filter(pk=self.giver.pk).update(credits=PURSE)
        self.writer, self.made = signed_in(writing_to, players[-1]), 0
        self.pages = [Page(server, campaign, gm, "?gm"), *(Page(server, campaign, each) for each in players)]
        self.one_at_a_time = asyncio.Lock()

    def next_change(self):
        """Where it is posted, its fields, and what a page that holds it shows."""
        self.made += 1
        if self.made % 2:
            return "give/", {"what": "credits", "amount": 1, "to": 0}, f"{PURSE - (self.made + 1) // 2:,}"
        return "do/hit-points/", {"change": "bonus", "amount": self.made}, f" +{self.made}</span>"

    async def change(self, delay):
        await asyncio.sleep(delay)
        # Notices merge when changes overlap, which would hide a lost one.
        async with self.one_at_a_time:
            path, fields, expected = self.next_change()
            began = time.perf_counter()
            reply, *times = await asyncio.gather(
                asyncio.to_thread(self.writer.post, self.giver.get_absolute_url() + path, fields, htmx=True),
                *(page.follow(began, expected) for page in self.pages),
            )
            assert reply.status == 204, reply.text
            return times


async def play(tables, chance):
    # With the default of six, one table's browsers would wait here for another's, as real ones never do.
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(60))
    pages = [page for table in tables for page in table.pages]
    for start in range(0, len(pages), 50):
        await asyncio.gather(*(page.open() for page in pages[start : start + 50]))
    delays = [chance.uniform(0, CHANGES / CHANGES_A_SECOND) for _ in range(CHANGES)]
    changes = await asyncio.gather(*(tables[n % len(tables)].change(delay) for n, delay in enumerate(delays)))
    dropped = sum(page.socket.close_code is not None for page in pages)
    await asyncio.gather(*(page.socket.close() for page in pages))
    return changes, dropped


def peak_megabytes(process):
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1]) * 1024 / 1e6


def slowest_of_95_percent(name, times, at_most=None):
    note = f"median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms"
    return Figure(name, statistics.quantiles(times, n=20)[-1], "ms", at_most, note)


def measure():
    chance = random.Random(1)
    with serving() as server, serving() as second:
        # After the servers have started, so that they do not inherit it.
        resource.setrlimit(resource.RLIMIT_NOFILE, (4096, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))
        tables = [Table(server, (server, second)[number % 2], number, chance) for number in range(CAMPAIGNS)]
        for table in tables:
            # A socket belongs to a page that has been drawn.
            assert table.pages[0].visitor.get(table.pages[0].address).status == 200
        changes, dropped = asyncio.run(play(tables, chance))
        memory = peak_megabytes(server.process)
    times = [each for change in changes for each in change]
    yield Figure(f"Sockets dropped, of {CAMPAIGNS * (1 + PLAYERS):,}", dropped, "", 0)
    yield Figure(f"Notices lost, of {len(times):,}", times.count(None), "", 0)
    yield Figure("The worker's peak memory", memory, "MB", 200)
    for origin, made in (("same worker", changes[::2]), ("another worker", changes[1::2])):
        noticed, shown = zip(*(each for change in made for each in change if each), strict=True)
        yield slowest_of_95_percent(f"95% of notices, {origin}", noticed)
        yield slowest_of_95_percent(f"95% of pages redrawn, {origin}", shown, 100)
