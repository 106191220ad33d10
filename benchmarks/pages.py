"""How long the server takes over each kind of request."""

from benchmarks import builder, crawl, fights, growth, sheet, table
from benchmarks.harness import medians, serving, signed_in
from benchmarks.report import Figure
from project.models import User

WORST_SHOWN = 6


def floor_against_bare_django(server, user):
    with serving("benchmarks.bare_settings") as bare_server:
        ours, bare = signed_in(server, user), signed_in(bare_server, user)
        floor, least = medians(lambda: ours.get("/floor"), lambda: bare.get("/floor"), rounds=300)
    return Figure("The floor", floor / least, "× bare", 1.5, f"{floor:.2f} ms, bare Django {least:.2f} ms")


def figures(server, gm, veteran):
    yield from sheet.figures(signed_in(server, gm), veteran)
    yield from table.figures(signed_in(server, gm), veteran)
    # These make campaigns as they go, which must not lengthen the lists on the GM's own pages.
    other = User.objects.create(username=f"other-{User.objects.count()}")
    yield from builder.figures(signed_in(server, other), sheet.veteran(other, seed=21))
    yield from fights.figures(server, other)


def grown(usual, larger):
    for before, after in zip(usual, larger, strict=True):
        note = f"{after.value:.1f} × floor"
        yield Figure(f"10× data: {after.name}", after.value / before.value, "× usual", 1.5, note)


def worst(figures):
    return sorted(figures, key=lambda figure: -figure.value)[:WORST_SHOWN]


def measure():
    gm = User.objects.create_superuser("gm")
    veteran = sheet.veteran(gm)
    table.fill_party(gm, veteran.campaign)
    battle = fights.battle(gm, User.objects.create(username="player"))
    growth.add_campaigns(growth.CAMPAIGNS)
    growth.add_events(veteran, growth.EVENTS)
    with serving() as server:
        yield floor_against_bare_django(server, gm)
        usual = list(figures(server, gm, veteran))
        yield from usual
        entrances = [each.get_absolute_url() for each in (veteran, veteran.campaign, battle)]
        pages = list(crawl.pages_from(signed_in(server, gm), [*entrances, "/", "/admin/"]))
        others = crawl.figures(signed_in(server, gm), pages)
        yield Figure("Other pages timed, of which the slowest follow", len(pages), "")
        yield from worst(others)

        growth.multiply(veteran, 10)
        yield from grown(usual, figures(server, gm, veteran))
        yield from worst(grown(others, crawl.figures(signed_in(server, gm), pages)))
    yield from growth.chores()
