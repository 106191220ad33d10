"""How long importing takes, and that reading grows in step with its input."""

import html
import re
import time
from contextlib import suppress
from random import Random

from benchmarks.harness import serving, signed_in
from benchmarks.report import Figure
from characters.actions.campaigns import create_campaign
from characters.actions.imports import Landing
from characters.actions.write import Actor
from characters.models import Character
from characters.models.library.stack import ruleset_library
from characters.rules.choices import Choices, Possession
from characters.rules.entries import CharacterClass, Item
from characters.rules.refusal import Refusal
from characters.rules.sheet import sheet
from characters.transfer.readers import read
from characters.transfer.stat_lines import markdown
from project.models import User
from tests.characters.random_builds import random_build

BLOCKS = 200
# Text that a careless pattern would scan again from every position.
AWKWARD = ["(", "[[", "<a ", "Scout 1/", "Ref 1 ", "Melee x +1 (1d4) and ", "Dodge ", "a,", "1 ", "\n"]


def stat_blocks(count):
    library, random = ruleset_library("saga-d6"), Random(7)
    classes, items = library.all(CharacterClass), library.all(Item)
    for number in range(count):
        build = random_build(library, random, random.choice(classes).slug, random.randint(1, 20))
        gear = tuple(Possession(item.slug, id=key) for key, item in enumerate(random.sample(items, 5), 1))
        yield markdown(sheet(Choices(f"Opponent {number}", build=build, possessions=gear), library))


def imported(visitor, blocks, destination):
    """The seconds taken to review the blocks, and then to save them."""
    before, start = Character.objects.count(), time.perf_counter()
    review = visitor.post("/import/", {"text": "\n".join(blocks), "destination": destination})
    reviewed = time.perf_counter()
    carried = html.unescape(re.search(r'name="carried" value="([^"]+)"', review.text)[1])
    visitor.post("/import/", {"carried": carried, "destination": destination, "step": "save-all"})
    saved = time.perf_counter()
    assert Character.objects.count() == before + len(blocks)
    return reviewed - start, saved - reviewed


def growth(name, usual, tenfold):
    known = Landing().known

    def reading(text):
        start = time.process_time()
        with suppress(Refusal):
            read(text, known)
        return time.process_time() - start

    small, large = (min(reading(text) for _ in range(3)) for text in (usual, tenfold))
    return Figure(name, large / small, "×", 15, f"{small * 1000:.0f} ms, then {large * 1000:.0f} ms")


def measure():
    gm = User.objects.create_user("gm")
    destination = f"{create_campaign(Actor(gm.pk), 'Bench', 'saga-d6').pk}-npc"
    blocks = list(stat_blocks(BLOCKS))
    with serving() as server:
        visitor = signed_in(server, gm)
        imported(visitor, blocks[:1], destination)
        for subject, pasted in (("One stat block", blocks[1:2]), (f"{BLOCKS} stat blocks", blocks)):
            reviewing, saving = imported(visitor, pasted, destination)
            yield Figure(f"{subject}: read and review", reviewing, "s")
            yield Figure(f"{subject}: save", saving, "s")
    yield growth("Reading ten times the stat blocks", "\n".join(blocks[: BLOCKS // 10]), "\n".join(blocks))
    texts = ("".join(unit * (size // len(unit)) for unit in AWKWARD) for size in (400, 4000))
    yield growth("Reading ten times the awkward text", *texts)
