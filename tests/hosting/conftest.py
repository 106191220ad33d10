import json
from types import SimpleNamespace

import pytest

from tests.hosting.sites import shell
from tests.postgresql import PostgreSQL
from tests.server import Server
from tests.visitor import PASSWORD

POPULATE = f"""
from django.contrib.auth.hashers import make_password
from project.prepare import prepare
from tests.visitor import session_cookie
from tests.world import World
prepare()
world = World()
User.objects.update(password=make_password({PASSWORD!r}))
User.objects.filter(username="gm").update(is_superuser=True, is_staff=True)
keys = {{name: getattr(world, name).pk for name in ("campaign", "hero", "friend", "fight")}}
print(json.dumps(keys | session_cookie(world.gm) | {{"trooper": world.trooper_seat.key}}))
"""


@pytest.fixture(scope="session")
def played(tmp_path_factory):
    """A stopped SQLite `site` that holds `tests.world`, its `backup`, and the keys of what is in it."""
    site = Server(tmp_path_factory.mktemp("played"))
    keys = json.loads(shell(site, POPULATE))
    site.run("backup", "backup.sqlite3")
    return SimpleNamespace(site=site, backup=site.home / "backup.sqlite3", **keys)


@pytest.fixture(scope="session")
def postgresql():
    with PostgreSQL() as cluster:
        yield cluster


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request):
    return request.param


@pytest.fixture
def new_site(request, tmp_path_factory):
    """Makes a site that is not running yet: an empty one, or one restored from a backup."""

    def make(database="sqlite", *, restored=None, **environment):
        if database == "postgresql":
            environment["DATABASE_URL"] = request.getfixturevalue("postgresql").new_database()
        site = Server(tmp_path_factory.mktemp("home"), **environment)
        if restored:
            site.run("restore", restored)
        return site

    return make
