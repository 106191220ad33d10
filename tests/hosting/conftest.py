import pytest

from tests.postgresql import PostgreSQL
from tests.server import Server


@pytest.fixture(scope="session")
def postgresql():
    with PostgreSQL() as cluster:
        yield cluster


@pytest.fixture
def new_site(request, tmp_path_factory):
    """Makes an empty site, not yet running, on "sqlite" or "postgresql"."""

    def make(database="sqlite", **environment):
        if database == "postgresql":
            environment["DATABASE_URL"] = request.getfixturevalue("postgresql").new_database()
        return Server(tmp_path_factory.mktemp("home"), **environment)

    return make


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request):
    return request.param
