import random
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

pytest_plugins = ["tests.table"]

ROOT = Path(__file__).resolve().parent.parent

settings.register_profile(
    "quick",
    derandomize=True,
    max_examples=60,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def seeded_dice(monkeypatch):
    """A test rolls the same in every run. Servers that it starts still roll freely."""
    dice = random.Random(0)
    monkeypatch.setattr(random, "SystemRandom", lambda: dice)


@pytest.fixture(scope="session")
def cases():
    """Published characters and other tools' files, which are not ours to commit."""
    folder = ROOT.parent / "shared" / "cases"
    if not folder.is_dir():
        pytest.skip("../shared/cases is not here")
    return folder
