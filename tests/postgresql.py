"""A throwaway PostgreSQL on loopback. `python -m tests.postgresql COMMAND...` runs a command against one."""

import os
import secrets
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import psycopg

from tests.programs import free_port, program


class PostgreSQL:
    def __init__(self, *, durable=False):
        self.pg_ctl = program(
            "pg_ctl", also_in=sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
        )
        self.durable = durable
        self.port = free_port()
        self.password = secrets.token_hex(8)
        # PostgreSQL refuses to run as root.
        self.user = "postgres" if os.geteuid() == 0 else None

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="datapad-postgresql-"))
        (self.folder / "password").write_text(self.password)
        if self.user:
            shutil.chown(self.folder, self.user)
        self.control(
            "init", "-o", "-U datapad --pwfile password -A scram-sha-256 -E UTF8 --no-locale --no-sync"
        )
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)

    def control(self, *arguments):
        command = [self.pg_ctl, "--silent", "-D", "data", *arguments]
        subprocess.run(command, user=self.user, cwd=self.folder, check=True)

    def start(self):
        fsync = "on" if self.durable else "off"
        self.control("start", "-l", "log", "-o", f"-h 127.0.0.1 -p {self.port} -k '' -c fsync={fsync}")

    def stop(self):
        self.control("stop", "-m", "fast")

    def url(self, database):
        return f"postgres://datapad:{self.password}@127.0.0.1:{self.port}/{database}"

    def new_database(self):
        name = f"site_{secrets.token_hex(4)}"
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)


if __name__ == "__main__":
    with PostgreSQL() as cluster:
        status = subprocess.call(sys.argv[1:], env={**os.environ, "DATABASE_URL": cluster.new_database()})
    sys.exit(status)
