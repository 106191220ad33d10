"""Datapad installed as a package runs away from the checkout. Its dependencies come from this environment."""

import re
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path
from zipfile import ZipFile

import pytest
from packaging.requirements import Requirement

from tests.programs import program
from tests.server import ROOT, Server
from tests.visitor import Visitor

pytestmark = pytest.mark.hosting


def run(*command, cwd=None):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The work tree as it would be committed."""
    git, folder = program("git"), tmp_path_factory.mktemp("repository")
    for name in run(git, "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT).splitlines():
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    run(git, "init", cwd=folder)
    run(git, "add", ".", cwd=folder)
    run(git, "-c", "user.name=test", "-c", "user.email=test@localhost", "commit", "-m", "Test", cwd=folder)
    return folder


@pytest.fixture(scope="module")
def wheel(repository, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--no-build-isolation", "-w", folder, repository)
    return next(folder.glob("saga_datapad-*.whl"))


def test_the_wheel_asks_for_exactly_what_requirements_txt_pins(wheel):
    with ZipFile(wheel) as archive:
        metadata = archive.read(next(n for n in archive.namelist() if n.endswith("/METADATA"))).decode()
    declared = {Requirement(line) for line in re.findall(r"^Requires-Dist: ([^;\n]+)$", metadata, re.M)}
    assert declared == {Requirement(line) for line in (ROOT / "requirements.txt").read_text().split()}


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_datapad_serves_pages_static_files_and_rules(source, wheel, repository, tmp_path):
    place = tmp_path / "venv"
    venv.create(place, symlinks=True)
    packages = Path(sysconfig.get_path("purelib", vars={"base": place}))
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    package = wheel if source == "wheel" else f"git+{repository.as_uri()}"
    run(place / "bin/python", "-m", "pip", "install", "--no-deps", "--no-build-isolation", package)

    with Server(tmp_path / "home", command=[place / "bin/datapad"]) as server:
        gm = Visitor(server.url).become_admin(server)
        assets = set(re.findall(r'"(/static/[^"]+)"', gm.get("/accounts/").text + gm.get("/admin/").text))
        assert any("datapad.css" in asset for asset in assets)
        assert {gm.get(asset).status for asset in assets} == {200}
        sample = gm.post("/campaigns/sample/")
        assert "Reflex" in gm.get(sample.headers["Location"]).text
