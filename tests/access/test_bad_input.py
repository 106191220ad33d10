"""Generated bad input to every form and address that the pages offer. BAD_INPUT_DEPTH=20 tries much more."""

import os
import random
import re
from urllib.parse import parse_qsl, quote, urlencode, urlsplit

import pytest

from tests.access.pages import Request, Upload
from tests.access.rules import RULES
from tests.access.site import name_of, shape_of
from tests.access.test_urls import OURS, address_of, none
from tests.world import MARKUP, picture

pytestmark = pytest.mark.django_db

TRIES_PER_FORM = 8 * int(os.environ.get("BAD_INPUT_DEPTH", 1))
# Forms that our campaign has no occasion for. They are sent a made-up field or two instead.
NOT_OFFERED = """character-return forgot_password reset_password homebrew-entry-reset homebrew-reveal
    own-homebrew-entry-reset own-homebrew-entry-retire own-homebrew-entry-reveal own-homebrew-reveal"""
NUMBERS = ["-1", "0", "1.5", "1e400", "NaN", "-inf", "²", "٣", "32768", str(2**31), str(2**63), "9" * 5000]
WORDS = [
    "",
    " ",
    "\n",
    "x" * 101,
    "y" * 100_001,
    "\0",
    "\u202e\U0001f3b2",
    "ß" * 100,
    MARKUP,
    "'; --",
    "=1+1",
]
SHAPES = [
    ":",
    "::",
    "a:b:c",
    "c-",
    "c-" + "9" * 30,
    "../..",
    "%s{0}",
    "[]",
    "{}",
    "null",
    "0d0",
    "999d999",
    "((1",
]
FILES = [
    Upload("", name, content)
    for name in ("a.png", "a.json", "a.csv", "a.xlsx", "a.toml", "a.txt", "a.gz", "n" * 300)
    for content in (b"", b"\xff\xfe\0\1", b"[" * 5000, b'{"a": NaN}', b"name\n\0", picture().read()[:60])
]


def bad_value(chance, good):
    if isinstance(good, Upload):
        return chance.choice([*FILES, "not a file"])
    if good and chance.random() < 0.25:
        cut = chance.randrange(len(good))
        return good[:cut] + chance.choice([*NUMBERS, *SHAPES]) + good[cut + chance.randrange(2) :]
    return chance.choice(
        NUMBERS if good.lstrip("-").isdigit() and chance.random() < 0.7 else NUMBERS + WORDS + SHAPES
    )


def spoiled(chance, pairs):
    """One field wrong, missing or doubled; now and then a few."""
    pairs = list(pairs)
    for _ in range(chance.choice([1, 1, 1, 3])):
        if pairs:
            place = chance.randrange(len(pairs))
            name, good = pairs[place]
            bad = name, bad_value(chance, good)
            pairs[place : place + 1] = chance.choices([[bad], [], [(name, good), bad]], [8, 1, 1])[0]
    return tuple(pairs)


def variants(chance, request):
    query = parse_qsl(urlsplit(request.address).query, keep_blank_values=True)
    for _ in range(TRIES_PER_FORM if request.fields else 0):
        yield request._replace(fields=spoiled(chance, request.fields))
    for _ in range(TRIES_PER_FORM if query else 0):
        yield request._replace(address=f"{request.path}?{urlencode(spoiled(chance, query))}")
    parts = request.path.split("/")
    for _ in range(TRIES_PER_FORM // 8 if len(parts) > 3 else 0):
        place = chance.randrange(2, len(parts) - 1)
        bad = quote(bad_value(chance, parts[place])[:200], safe="")
        yield request._replace(address="/".join([*parts[:place], bad, *parts[place + 1 :]]))


def forms(site):
    """One request of each shape, by preference one that worked, so that a single fault gets deep."""
    found = {}
    for who, request, _ in sorted(site.crawled, key=lambda each: not each[2].worked):
        if name_of(request):
            method, name, about, *fields = shape_of(request)
            found.setdefault((method, name, re.sub(r"\d+", "", about), *fields), (who, request))
    return list(found.values())


def test_the_pages_offer_a_form_for_nearly_every_url_that_takes_one(site):
    offered = {name_of(request) for _, request in forms(site) if request.method == "POST"}
    takes_one = {name for name in OURS if RULES[name].post}
    assert takes_one - offered <= set(NOT_OFFERED.split())


def test_bad_input_gives_no_500_and_no_partial_write(site):
    def faults(who, request, headers):
        outcome = site.send(who, request, headers)
        if outcome.status >= 500:
            yield f"{outcome.error[:200]} from {request}"
        elif outcome.status >= 400 and outcome.changes:
            yield f"{outcome.status}, yet {list(outcome.changes)} changed, from {request}"
        elif outcome.is_html and "<x-injected" in outcome.text:
            yield f"unescaped text from {request}"

    chance = random.Random(8)
    made_up = (("email", "kira@example.org"), ("slug", "strike"), ("new_password1", "word"))
    unoffered = [("gm", Request("POST", address_of(site.world, n), made_up)) for n in NOT_OFFERED.split()]
    none(
        fault
        for who, good in [*forms(site), *unoffered]
        for request in variants(chance, good)
        for fault in faults(who, request, chance.choice([None, {"HX-Request": "true"}]))
    )
