"""The builder's figures among the page benchmarks, for a character of level 20."""

import itertools
import secrets

from benchmarks.harness import against_floor, medians, times_floor


def figures(visitor, character):
    build = f"{character.get_absolute_url()}build/"
    # No pair comes twice, so no edit finds its sheet memoised.
    edits = ((ability, score) for score in range(20, 99) for ability in ("dex", "str", "wis"))
    searches = itertools.cycle(["s", "sh", "sho", "shot", "de", "def", "arm"])

    def edit():
        ability, score = next(edits)
        headers = {"X-Once": secrets.token_hex(12)}
        return visitor.post(f"{build}score/", {"ability": ability, "score": score}, headers, htmx=True)

    def search():
        return visitor.get(f"{build}18/?slot=feat&q={next(searches)}", {"HX-Target": "options"}, htmx=True)

    yield times_floor("A score changed in the builder", visitor, edit, 5)
    # Each edit makes the picker and its search ones that the server has not seen.
    _, floor, opened, searched = medians(
        edit, lambda: visitor.get("/floor"), lambda: visitor.get(f"{build}18/?slot=feat"), search, rounds=35
    )
    yield against_floor("A picker, first opened", opened, floor, 30)
    yield against_floor("A picker search, first typed", searched, floor, 6)
