"""Datapad as a host runs it: real processes with a data folder of their own, on loopback."""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.programs import wait_for

ROOT = Path(__file__).resolve().parent.parent
MANAGE = [sys.executable, str(ROOT / "manage.py")]


class Server:
    """`with Server(folder, DATABASE_URL=...) as server:` serves at `server.url`, on a free port."""

    def __init__(self, home, *, command=MANAGE, port=0, **environment):
        self.home, self.command, self.port = Path(home), command, port
        self.home.mkdir(parents=True, exist_ok=True)
        ours = ("DATAPAD_", "DATABASE_URL", "DJANGO_", "PYTHONPATH")
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
        self.environment = {**inherited, "DATAPAD_HOME": str(home), **environment}
        self.process = None

    def run(self, *arguments, check=True, stdin=""):
        """Runs another command, such as `backup`, on the same data."""
        command = [*self.command, *map(str, arguments)]
        done = subprocess.run(
            command,
            env=self.environment,
            cwd=self.home,
            input=stdin,
            capture_output=True,
            text=True,
            timeout=600,
        )
        assert not (check and done.returncode), done.stderr
        return done

    def start(self):
        with tempfile.NamedTemporaryFile(dir=self.home, suffix=".log", delete=False) as output:
            self.log = Path(output.name)
            self.process = subprocess.Popen(
                [*self.command, "serve", "--port", str(self.port)],
                env=self.environment,
                cwd=self.home,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )

        def announced():
            assert self.process.poll() is None, self.output
            return re.search(r"running at (http://\S+:(\d+))/", self.output)

        try:
            match = wait_for(announced, "the server to start")
        except BaseException:
            self.kill()
            raise
        self.url, self.port = match[1], int(match[2])
        return self

    def stop(self):
        self.process.terminate()
        try:
            self.process.wait(30)
        finally:
            self.kill()

    def kill(self):
        self.process.kill()
        self.process.wait()

    @property
    def output(self):
        return self.log.read_text()

    @property
    def admin_link(self):
        return re.search(r"one-time link: (\S+)", self.output)[1]

    __enter__ = start

    def __exit__(self, *_):
        self.stop()
