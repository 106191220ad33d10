"""What the settings work out from the host's environment: the secret key and the public address."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit


def secret_key(home: Path) -> str:
    """The data folder's key, made on first use."""
    path = home / "secret-key"
    if not path.exists():
        # Linking a finished file means that neither a crash nor a second process can leave half a key.
        with tempfile.NamedTemporaryFile("w", dir=home) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.fsync(draft.fileno())
            os.link(draft.name, path)
    return path.read_text().strip()


class PublicAddress(NamedTuple):
    origin: str = ""
    host: str = ""


def public_address(url: str) -> PublicAddress:
    """DATAPAD_URL as browsers write it in Origin and Host."""
    if not url:
        return PublicAddress()
    with suppress(ValueError):
        parts = urlsplit(url.strip())
        usual_port = {"http": 80, "https": 443}.get(parts.scheme)
        if usual_port and parts.hostname and parts.path in ("", "/"):
            host = f"[{parts.hostname}]" if ":" in parts.hostname else parts.hostname.encode("idna").decode()
            port = "" if parts.port in (None, usual_port) else f":{parts.port}"
            return PublicAddress(f"{parts.scheme}://{host}{port}", host)
    raise SystemExit(f"DATAPAD_URL must look like https://datapad.example.org, with no path. It is {url!r}.")
