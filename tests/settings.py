"""The product's settings, kept away from any real data folder and quick to sign in with."""

import atexit
import os
import shutil
import tempfile

scratch = tempfile.mkdtemp(prefix="datapad-tests-")
atexit.register(shutil.rmtree, scratch, ignore_errors=True)
os.environ["DATAPAD_HOME"] = scratch

from project.settings import *  # noqa: E402, F403
from project.settings import DATABASES, SQLITE_OPTIONS, database  # noqa: E402

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]

if "sqlite" in database["ENGINE"]:
    # An in-memory database locks differently from the real one, and a server could not share it.
    DATABASES["default"]["TEST"] = {"NAME": f"{scratch}/test.sqlite3"}
    SQLITE_OPTIONS["init_command"] = "PRAGMA journal_mode=WAL; PRAGMA synchronous=OFF"
