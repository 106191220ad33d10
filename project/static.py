"""Static file URLs that change with the file, with no collectstatic step."""

import hashlib
from functools import cache
from pathlib import Path

from django.contrib.staticfiles import finders
from django.contrib.staticfiles.storage import StaticFilesStorage


@cache
def fingerprinted(url: str, name: str) -> str:
    found = finders.find(name)
    # The admin asks for the URL of its folder of images, too.
    if not found or not Path(found).is_file():
        return url
    return f"{url}?v={hashlib.sha256(Path(found).read_bytes()).hexdigest()[:10]}"


class FingerprintedStorage(StaticFilesStorage):
    def url(self, name: str | None) -> str:
        return fingerprinted(super().url(name), name or "")
