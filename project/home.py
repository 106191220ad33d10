"""The data folder and the secret key kept in it."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path


def secret_key(home: Path) -> str:
    """The folder's key, made on first use."""
    path = home / "secret-key"
    if not path.exists():
        # Linking a finished file means that neither a crash nor a second process can leave half a key.
        with tempfile.NamedTemporaryFile("w", dir=home) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.fsync(draft.fileno())
            os.link(draft.name, path)
    return path.read_text().strip()
