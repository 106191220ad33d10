import pytest

from tests.postgresql import PostgreSQL


@pytest.fixture(scope="session")
def postgresql():
    with PostgreSQL() as cluster:
        yield cluster
