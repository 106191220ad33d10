"""Other programs that tests drive."""

import os
import shutil
import socket
import time

import pytest


def program(*names, also_in=()):
    """The first of these programs that is installed. Without one the test skips, but CI fails."""
    path = os.pathsep.join([os.environ["PATH"], *map(str, also_in)])
    found = [place for name in names if (place := shutil.which(name, path=path))]
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not installed")
    return found[0]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_for(condition, what, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return result
