from dataclasses import replace

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from characters.models import Pack, Revision
from characters.models.library.desk import Desk, campaign_pack
from characters.models.library.stack import campaign_library, ruleset_library
from characters.packs.files import PackFile, read_pack, shipped_texts, write_pack
from characters.packs.loader import load_pack
from characters.rules import vocabulary
from characters.rules.entries import KINDS, Feature
from tests.characters.library.pages import send, words
from tests.conftest import ROOT

IMPORT = "/admin/characters/pack/import/"
HEADER = '[pack]\nslug = "scum"\nname = "Scum"\n'
FEATS = '[[feature]]\nslug = "pluck"\nname = "Pluck"\n[[feature]]\nslug = "dash"\nname = "Dash"\n'


def upload(client, content, address=IMPORT, **fields):
    content = content.encode() if isinstance(content, str) else content
    return client.post(address, {"file": SimpleUploadedFile("pack.toml", content), **fields})


def entries_of(slug):
    return Desk(Pack.objects.get(slug=slug)).own


@pytest.mark.parametrize("slug", shipped_texts())
def test_exporting_and_importing_a_shipped_pack_changes_nothing(editor, slug):
    pack, shipped = Pack.objects.get(slug=slug), read_pack(shipped_texts()[slug])
    exported = editor.get(f"/admin/characters/pack/{pack.pk}/export/").text
    assert (read_pack(exported).header, set(read_pack(exported).entries)) == (
        shipped.header,
        set(shipped.entries),
    )
    page = words(send(editor, upload(editor, exported)))
    assert "Nothing would change" in page and f"{len(shipped.entries)} entries are already" in page
    assert Pack.objects.get(slug=slug).token == pack.token and not Revision.objects.exists()


def test_a_whole_game_imports_as_a_new_pack(editor):
    elemental = read_pack(shipped_texts()["elemental"])
    entries = [
        replace(e, slug="avatar", packs=("avatar",)) if e.slug == "elemental" else e
        for e in elemental.entries
    ]
    send(
        editor, upload(editor, write_pack(PackFile(replace(elemental.header, slug="avatar"), tuple(entries))))
    )
    assert set(ruleset_library("avatar").entries.values()) == set(entries)


def test_a_newer_shipped_pack_keeps_the_admins_edits(editor, home):
    send(editor, editor.get(f"{home}entry/scout/"), will=3)
    send(editor, editor.get(f"{home}new/feat/"), name="Pluck")
    old = read_pack(shipped_texts()["saga"])
    newer = [
        replace(e, summary="Newer") if e.slug in ("scout", "noble") else e
        for e in old.entries
        if e.slug != "bantha-rush"
    ]
    load_pack(PackFile(old.header, (*newer, Feature(slug="dash", name="Dash"))), "newer")
    now = entries_of("saga")
    assert (now["scout"].will, now["scout"].summary != "Newer", now["noble"].summary) == (3, True, "Newer")
    assert [now[slug].status for slug in ("pluck", "dash", "bantha-rush")] == ["open", "open", "retired"]
    load_pack(old, "newest")
    assert (entries_of("saga")["bantha-rush"].status, entries_of("saga")["scout"].will) == ("open", 3)


def test_a_newer_imported_pack_keeps_edits_unless_told_otherwise(editor):
    page = upload(editor, b"\xef\xbb\xbf" + (HEADER + FEATS).replace("\n", "\r\n").encode())
    assert "New pack: Scum" in words(page) and not Pack.objects.filter(slug="scum").exists()
    home = send(editor, page).wsgi_request.path
    send(editor, editor.get(f"{home}entry/pluck/"), summary="Ours")
    newer = HEADER + FEATS.replace('name = "', 'summary = "Theirs"\nname = "')
    page = upload(editor, newer)
    assert "Edited here, so kept" in words(page)
    send(editor, page)
    assert [entries_of("scum")[slug].summary for slug in ("pluck", "dash")] == ["Ours", "Theirs"]
    send(editor, send(editor, upload(editor, newer), overwrite="1"))
    assert entries_of("scum")["pluck"].summary == "Theirs"


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (HEADER + FEATS + 'grants = ["nothing"]', "Dash: grants: “nothing” is not a feat"),
        (HEADER + FEATS + "colour = 3", "feature 2 (Dash), colour"),
        (HEADER + FEATS + "uses = 1000", "less than or equal to 100"),
        (HEADER + FEATS + FEATS, "Two entries have the slug"),
        (
            HEADER + FEATS + '[[class]]\nslug="m"\nname="M"\nlevels=[{level=1},{level=3}]',
            "gap: level 2 is missing",
        ),
        (HEADER + FEATS + '[[language]]\nslug="dodge"\nname="Dodge"', "already belongs to the feat Dodge"),
        (HEADER + FEATS + '[[ruleset]]\nslug="r"\nname="R"\npacks=["scum","lost"]', "no pack “lost”"),
        (HEADER + "format = 9\n" + FEATS, "needs a newer Datapad"),
        (HEADER.replace("scum", "Sc um") + FEATS, "slug is small letters"),
        (FEATS, "no [pack] table"),
        (HEADER + "x = " + "[" * 5000, "nest too deeply"),
        (HEADER + "[[feature", "not a pack file"),
        (b"\xff\xfe[\0", "not UTF-8"),
        (HEADER + "#" * 2_000_000, "over 2 MB"),
    ],
    ids=lambda value: value[-20:] if isinstance(value, str) else None,
)
def test_a_faulty_pack_loads_not_at_all(editor, content, reason):
    page = upload(editor, content)
    assert page.status_code == 422 and reason in words(page)
    assert 'name="seen"' not in page.text and not Pack.objects.filter(slug="scum").exists()


def test_homebrew_travels_between_campaigns_and_arrives_hidden(table, brew):
    gm, home = table.client(table.gm), f"/campaigns/{table.campaign.pk}/homebrew/"
    brew(Feature(slug="pluck", name="Pluck"))
    exported = gm.get(f"{home}export/").text
    campaign_pack(table.campaign).delete()
    send(gm, upload(gm, exported, f"{home}import/", hide="on"))
    assert "pluck" in campaign_library(table.campaign, secrets=True).entries
    assert "Nothing would change" in words(upload(gm, exported, f"{home}import/"))
    assert "pluck" not in campaign_library(table.campaign).entries
    assert "Only a site pack" in words(
        upload(gm, HEADER + '[[ruleset]]\nslug="r"\nname="R"', f"{home}import/")
    )


def test_the_manuals_example_imports_and_its_vocabulary_is_complete(editor):
    manual = (ROOT / "docs/rules-editors.md").read_text(encoding="utf-8")
    send(editor, upload(editor, manual.split("```")[1].removeprefix("toml")))
    assert "steady-aim" in entries_of("frontier")
    known = (
        KINDS,
        vocabulary.TARGETS,
        vocabulary.BONUS_TYPES,
        vocabulary.SCALES,
        vocabulary.FACTS,
        vocabulary.PREREQUISITES,
    )
    assert [word for group in known for word in group if f"`{word}`" not in manual] == []
