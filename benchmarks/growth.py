"""Generated data at the usual size and at a multiple of it, and the host's chores on the larger site."""

import dataclasses
import os
import random
import tempfile
import time
from pathlib import Path

from django.conf import settings
from django.db import connection, transaction

from benchmarks.report import Figure
from characters.actions.rolling import roll_check
from characters.actions.write import Actor
from characters.models import Event, Pack
from characters.models.library.storage import read_entries, store_entries
from characters.rules.dice import RandomDice
from characters.rules.entries import Armor, Feature, Gear, Species, Weapon
from combat.actions.sample import create_sample
from project.models import User
from tests.server import Server

CAMPAIGNS = 5
EVENTS = 10_000
SYLLABLES = ["ka", "zor", "vel", "shi", "dun", "mar", "thex", "oo", "ri", "bant", "quel", "yo"]


def add_campaigns(count):
    for _ in range(count):
        gm = User.objects.create_user(f"gm-{User.objects.count()}")
        create_sample(Actor(gm.pk), RandomDice(gm.pk))


def add_events(character, count):
    """Copies of a real roll, spread over the character's party."""
    roll = roll_check(Actor(character.owner_id), character.pk, "skill.perception")
    like = {name: getattr(roll, name) for name in ("campaign", "user_id", "kind", "text", "data")}
    party = list(character.campaign.characters.all())
    Event.objects.bulk_create((Event(character=party[n % len(party)], **like) for n in range(count)), 2000)


def is_multiplied(entry):
    """What books add by the hundred. More skills or conditions would change every sheet as well."""
    if isinstance(entry, Feature):
        return entry.kind in ("feat", "talent", "power") and not entry.everyone
    return isinstance(entry, Species | Weapon | Armor | Gear) and not getattr(entry, "everyone", False)


@transaction.atomic
def multiply_library(times):
    chance = random.Random(times)
    for pack in Pack.objects.filter(site=True):
        entries = list(read_entries(pack=pack.pk).values())
        models = [entry for entry in entries if is_multiplied(entry)]
        for number in range(len(entries) * (times - 1) if models else 0):
            name = " ".join("".join(chance.choices(SYLLABLES, k=3)).title() for _ in range(2))
            model = chance.choice(models)
            store_entries(pack, [dataclasses.replace(model, slug=f"{pack.slug}-{number}", name=name)])


def multiply(character, times):
    add_campaigns(CAMPAIGNS * (times - 1))
    add_events(character, EVENTS * (times - 1))
    multiply_library(times)
    if connection.vendor == "postgresql":
        # As autovacuum would have done while a real site grew.
        connection.cursor().execute("VACUUM ANALYZE")


def chores():
    def seconds(name, job):
        start = time.perf_counter()
        job()
        return Figure(name, time.perf_counter() - start, "s")

    site = Server(settings.DATAPAD_HOME, DATABASE_URL=os.environ["DATABASE_URL"])
    with tempfile.TemporaryDirectory() as folder:
        file, empty = Path(folder) / "backup", Server(Path(folder) / "empty")
        yield seconds("10× data: backup", lambda: site.run("backup", file))
        yield seconds("10× data: restore, keeping a copy", lambda: site.run("restore", file, "--replace"))
        for name, server in (
            ("10× data: start-up", site),
            ("First start-up, on an empty SQLite folder", empty),
        ):
            figure = seconds(name, server.start)
            server.stop()
            yield figure
