"""How long the server takes over each kind of request."""

from benchmarks import builder, fights, growth, sheet, table
from benchmarks.harness import medians, serving, signed_in
from benchmarks.report import Figure
from project.models import User


def floor_against_bare_django(server, user):
    with serving("benchmarks.bare_settings") as bare_server:
        ours, bare = signed_in(server, user), signed_in(bare_server, user)
        floor, least = medians(lambda: ours.get("/floor"), lambda: bare.get("/floor"), rounds=300)
    return Figure("The floor", floor / least, "× bare", 1.5, f"{floor:.2f} ms, bare Django {least:.2f} ms")


def figures(server, gm, veteran):
    yield from sheet.figures(signed_in(server, gm), veteran)
    yield from table.figures(signed_in(server, gm), veteran)
    yield from builder.figures(signed_in(server, gm), sheet.veteran(gm, seed=21))
    yield from fights.figures(server, gm)


def measure():
    gm = User.objects.create_superuser("gm")
    veteran = sheet.veteran(gm)
    table.fill_party(gm, veteran.campaign)
    growth.add_campaigns(growth.CAMPAIGNS)
    growth.add_events(veteran, growth.EVENTS)
    usual = {}
    with serving() as server:
        yield floor_against_bare_django(server, gm)
        for figure in figures(server, gm, veteran):
            usual[figure.name] = figure
            yield figure

        growth.multiply(veteran, 10)
        for figure in figures(server, gm, veteran):
            note = f"{figure.value:.1f} × floor"
            yield Figure(
                f"10× data: {figure.name}", figure.value / usual[figure.name].value, "× usual", 1.5, note
            )
    yield from growth.chores()
