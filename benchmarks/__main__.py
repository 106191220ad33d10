"""Runs each benchmark in its own process, on a scratch site, and exits non-zero if a target is missed."""

import argparse
import os
import subprocess
import sys
import tempfile
from contextlib import ExitStack

from tests.postgresql import PostgreSQL

DATABASES = {
    "pages": ["sqlite", "postgresql"],
    "phone": ["sqlite"],
    "live": ["sqlite", "postgresql"],
    "odds": ["sqlite"],
    "imports": ["sqlite", "postgresql"],
}


def meets_targets(name, database):
    print(f"\n{name}, on {database}", flush=True)
    with ExitStack() as scratch:
        url = (
            scratch.enter_context(PostgreSQL(durable=True)).new_database() if database == "postgresql" else ""
        )
        environment = {
            **{key: value for key, value in os.environ.items() if not key.startswith("DATAPAD_")},
            "DATAPAD_HOME": scratch.enter_context(tempfile.TemporaryDirectory(prefix="datapad-bench-")),
            "DATABASE_URL": url,
            "DJANGO_SETTINGS_MODULE": "benchmarks.settings",
        }
        return subprocess.call([sys.executable, "-m", "benchmarks.report", name], env=environment) == 0


parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
parser.add_argument("name", nargs="?", choices=DATABASES, help="default: all")
parser.add_argument("--database", choices=["sqlite", "postgresql"], help="only this one")
options = parser.parse_args()
results = [
    meets_targets(name, database)
    for name in ([options.name] if options.name else DATABASES)
    for database in ([options.database] if options.database else DATABASES[name])
]
sys.exit(not all(results))
