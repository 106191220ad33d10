"""What each release kept (see tests/versions/keep.py) opens here with the same numbers."""

import json
import lzma

import pytest
from django.urls import reverse

from tests.characters.transfer.test_import_page import imported
from tests.hosting.sites import sheets
from tests.server import ROOT
from tests.visitor import Visitor
from tests.world import every_sheet

VERSIONS = sorted(file.parent for file in (ROOT / "tests/versions").glob("*/numbers.json"))
assert VERSIONS


@pytest.fixture(params=VERSIONS, ids=lambda folder: folder.name)
def version(request):
    return request.param


def assert_same_numbers(found, version):
    """A later version may add numbers to a sheet, but changes none."""
    kept = json.loads((version / "numbers.json").read_text())
    assert found
    for name, numbers in found.items():
        assert {key: numbers.get(key) for key in kept[name]} == kept[name], name
    return kept


@pytest.mark.hosting
def test_its_database_is_upgraded_in_place(version, new_site):
    site = new_site()
    (site.home / "datapad.sqlite3").write_bytes(lzma.decompress((version / "site.sqlite3.xz").read_bytes()))
    with site:
        assert Visitor(site.url).get("/healthz").status == 200
    found = sheets(site)
    # What had been deleted is erased after 30 days.
    assert all("Gone" in name for name in assert_same_numbers(found, version).keys() - found.keys())


def test_its_character_file_imports(version, table):
    with (version / "hero.datapad.json").open("rb") as file:
        imported(table, table.player, files=[file])
    assert_same_numbers(every_sheet(), version)


def test_its_campaign_file_imports(version, table):
    with next(version.glob("campaign.*")).open("rb") as file:
        assert table.client(table.gm).post(reverse("campaign-import"), {"file": file}).status_code == 302
    assert len(every_sheet()) >= 5
    assert_same_numbers(every_sheet(), version)
