"""Keeps this version's database and exports, which every later version must open with the same numbers.

Run `python -m tests.versions.keep` once for each release, and commit the folder that it writes.
"""

import json
import lzma
import os
import tempfile
import tomllib
from pathlib import Path

import django

from tests.server import ROOT


def keep(folder, scratch):
    from characters.models.exports import character_files
    from project.campaign_files.saving import campaign_file
    from project.campaign_files.schema import ENDING
    from project.data.backup import write_backup
    from project.prepare import prepare
    from tests.world import World, every_sheet

    prepare()
    world = World()
    folder.mkdir()
    write_backup(scratch / "backup")
    (folder / "site.sqlite3.xz").write_bytes(lzma.compress((scratch / "backup").read_bytes()))
    [hero] = character_files(list(world.campaign.characters.filter(pk=world.hero.pk)))
    (folder / "hero.datapad.json").write_text(json.dumps(hero.as_json()) + "\n")
    (folder / f"campaign{ENDING}").write_bytes(b"".join(campaign_file(world.gm.pk, world.campaign.pk)))
    lines = (f"{json.dumps(name)}: {json.dumps(numbers)}" for name, numbers in every_sheet().items())
    (folder / "numbers.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    if (Path(__file__).parent / version).exists():
        raise SystemExit(f"{version} is released, and what it kept must not change. Raise the version first.")
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(DATAPAD_HOME=home, DATABASE_URL="", DJANGO_SETTINGS_MODULE="project.settings")
        django.setup()
        keep(Path(__file__).parent / version, Path(home))
