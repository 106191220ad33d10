"""How long the server takes over each kind of request."""

from benchmarks import builder, fights, sheet
from benchmarks.harness import medians, serving, signed_in
from benchmarks.report import Figure
from project.models import User


def floor_against_bare_django(server, user):
    with serving("benchmarks.bare_settings") as bare_server:
        ours, bare = signed_in(server, user), signed_in(bare_server, user)
        floor, least = medians(lambda: ours.get("/floor"), lambda: bare.get("/floor"), rounds=300)
    return Figure("The floor", floor / least, "× bare", 1.5, f"{floor:.2f} ms, bare Django {least:.2f} ms")


def measure():
    gm = User.objects.create_superuser("gm")
    with serving() as server:
        yield floor_against_bare_django(server, gm)
        yield from sheet.figures(signed_in(server, gm), sheet.veteran(gm))
        yield from builder.figures(signed_in(server, gm), sheet.veteran(gm, seed=21))
        yield from fights.figures(server, gm)
