from dataclasses import replace

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext

from characters.actions.library import store_edits
from characters.models import Campaign, Pack
from characters.models.library.classes import CharacterClass, ClassLevel
from characters.models.library.desk import Desk, Edit, campaign_pack
from characters.models.library.entry import Entry as EntryRow
from characters.models.library.pack import PackRow
from characters.models.library.stack import ruleset_library
from characters.models.library.storage import model_of, store_entries
from characters.rules.blanks import BLANKS
from characters.rules.entries import KINDS, Effect, Feature
from project.models import User
from tests.characters.library.pages import send, words

MODELS = [model_of(kind) for kind in KINDS.values()]
ROW_MODELS = [model for model in apps.get_models() if issubclass(model, PackRow)]
SECRET = Feature(slug="sith-secret", name="Sith Secret")


def tokens():
    return dict(Pack.objects.values_list("pk", "token"))


def test_a_rules_editor_has_the_library_and_no_accounts(table, editor, home):
    assert "Classes" in words(editor.get("/admin/")) and "Accounts" not in words(editor.get("/admin/"))
    for address in ("/admin/project/user/", f"/admin/project/user/{table.gm.pk}/change/"):
        assert editor.get(address).status_code == 403
    assert editor.get("/admin/auth/group/").status_code == 404


def test_staff_outside_the_group_and_gms_get_nothing(table, saga, home):
    scout = CharacterClass.objects.get(slug="scout").pk
    addresses = [home, f"{home}export/", f"{home}entry/scout/", f"{home}change/", f"{home}delete/"]
    addresses += [
        f"/admin/characters/{page}" for page in ("pack/", "pack/add/", "pack/import/", "characterclass/")
    ]
    addresses += [
        f"/admin/characters/characterclass/{page}/"
        for page in ("add", f"{scout}/change", f"{scout}/history", f"{scout}/delete")
    ]
    staff, gm = table.client(User.objects.create(username="staff", is_staff=True)), table.client(table.gm)
    for address in addresses:
        assert (staff.get(address).status_code, staff.post(address).status_code) == (403, 403), address
        assert gm.get(address).status_code in (302, 403), address


def test_the_admin_never_shows_homebrew(table, boss, brew):
    brew(SECRET)
    admin, row = table.client(boss), EntryRow.objects.get(slug="sith-secret")
    for address in ("entry/?q=sith+secret", "feature/?q=sith+secret", "pack/"):
        assert "Sith Secret" not in admin.get(f"/admin/characters/{address}").text
    for address in (
        f"feature/{row.pk}/change/",
        f"entry/{row.pk}/delete/",
        f"pack/{row.pack_id}/",
        f"pack/{row.pack_id}/export/",
        f"pack/{row.pack_id}/change/",
    ):
        assert admin.get(f"/admin/characters/{address}").status_code == 404
    admin.post("/admin/characters/entry/", {"action": "retire", "index": 0, "_selected_action": row.pk})
    assert EntryRow.objects.get(pk=row.pk).status == "open"


def test_lists_search_and_filter(editor):
    page = words(editor.get("/admin/characters/feature/?q=dodge&kind__exact=talent&pack=saga"))
    assert "Uncanny Dodge I" in page and "Vehicle Dodge" not in page
    assert "Nothing matches" in words(editor.get("/admin/characters/entry/?origin=here"))
    assert "Page 2 of" in words(editor.get("/admin/characters/entry/?p=2"))


def test_bulk_actions_retire_and_reopen_but_change_no_sheet_unseen(table, editor):
    def act(action, *slugs):
        keys = EntryRow.objects.filter(slug__in=slugs, pack__slug__in=["saga", "d6"]).values_list(
            "pk", flat=True
        )
        return editor.post(
            "/admin/characters/entry/", {"action": action, "index": 0, "_selected_action": list(keys)}
        )

    def statuses():
        return {ruleset_library("saga-d6").entries[slug].status for slug in ("dodge", "bolt")}

    table.character("scout")
    act("retire", "dodge", "bolt")
    assert statuses() == {"retired"}
    act("reopen", "dodge", "bolt")
    assert statuses() == {"open"}
    assert "That would change Kira" in words(act("retire", "dodge", "strike"))
    act("delete_selected", "dodge")
    assert statuses() == {"open"}


def test_a_pack_is_made_switched_on_and_deleted_only_when_unused(table, editor):
    page = send(editor, editor.get("/admin/characters/pack/add/"), name="Scum")
    home = page.wsgi_request.path
    assert "already a pack called Scum" in words(
        send(editor, editor.get("/admin/characters/pack/add/"), name="scum")
    )
    send(editor, editor.get(f"{home}new/class/"), name="Smuggler")
    gm, kira = table.client(table.gm), table.character("smuggler 4")
    assert table.sheet(kira).bab.total == 0
    send(gm, gm.get(f"/campaigns/{table.campaign.pk}/rules/"), packs="scum")
    assert table.sheet(kira).bab.total == 3
    assert "A campaign has Scum switched on" in words(editor.post(f"{home}delete/"))
    Campaign.objects.update(packs=[])
    assert "in use by a character" in words(editor.post(f"{home}delete/"))
    kira.delete()
    editor.post(f"{home}delete/")
    assert not Pack.objects.filter(slug="scum").exists()
    assert editor.post(f"/admin/characters/pack/{Pack.objects.get(slug='d6').pk}/delete/").status_code == 409


def test_an_edit_wakes_the_open_pages_of_every_campaign(
    table, editor, home, django_capture_on_commit_callbacks
):
    with django_capture_on_commit_callbacks(execute=True):
        send(editor, editor.get(f"{home}entry/scout/"), will=3)
    assert Campaign.objects.get().table_changes == 1


ORM_WRITES = {
    "save": lambda rows: rows.first().save(),
    "save some fields": lambda rows: rows.first().save(update_fields=[rows.model._meta.fields[2].name]),
    "delete": lambda rows: rows.first().delete(),
    "delete many": lambda rows: rows.filter(pk=rows.first().pk).delete(),
    "update": lambda rows: rows.filter(pk=rows.first().pk).update(
        **{_column(rows): getattr(rows.first(), _column(rows))}
    ),
    "bulk update": lambda rows: rows.bulk_update([rows.first()], [_column(rows)]),
}


def _column(rows):
    return rows.model._meta.fields[2].name


@pytest.mark.parametrize("write", ORM_WRITES)
def test_every_write_to_any_row_replaces_its_packs_token_and_no_other(packs, write):
    for model in ROW_MODELS:
        with transaction.atomic():
            before, pack = tokens(), model.objects.first().pack_key()
            ORM_WRITES[write](model.objects.all())
            assert [key for key, token in tokens().items() if token != before[key]] == [pack], model
            transaction.set_rollback(True)


def test_rows_added_in_bulk_or_through_their_entry_replace_the_token(saga):
    scout = CharacterClass.objects.get(slug="scout")
    for add in (
        lambda: ClassLevel.objects.bulk_create([ClassLevel(entry=scout, level=21)]),
        lambda: scout.levels.create(level=22),
    ):
        before = len(ruleset_library("saga").entries["scout"].levels)
        add()
        assert len(ruleset_library("saga").entries["scout"].levels) == before + 1


def test_every_page_that_writes_replaces_the_token(editor, saga, home):
    def pack_file():
        file = SimpleUploadedFile(
            "p.toml", b'[pack]\nslug="saga"\nname="S"\n[[language]]\nslug="odd"\nname="Odd"'
        )
        return send(editor, editor.post(f"{home}import/", {"file": file}))

    dodge = {"index": 0, "_selected_action": EntryRow.objects.get(slug="dodge", pack=saga).pk}
    writes = {
        "add": lambda: send(editor, editor.get("/admin/characters/characterclass/add/"), name="Marshal"),
        "change a field": lambda: send(editor, editor.get(f"{home}entry/scout/"), will=1),
        "change a cell": lambda: send(editor, editor.get(f"{home}entry/scout/"), levels__1__bab=1),
        "drop a row": lambda: send(
            editor, send(editor, editor.get(f"{home}entry/dodge/"), "drop prerequisites 1")
        ),
        "revert": lambda: send(editor, editor.get(f"{home}history/{saga.revisions.first().pk}/revert/")),
        "reset": lambda: send(editor, editor.get(f"{home}entry/scout/reset/")),
        "retire many": lambda: editor.post("/admin/characters/feature/", {"action": "retire", **dodge}),
        "reopen many": lambda: editor.post("/admin/characters/feature/", {"action": "reopen", **dodge}),
        "retire": lambda: editor.post(f"{home}entry/marshal/retire/"),
        "delete": lambda: send(editor, editor.get(f"{home}entry/marshal/delete/")),
        "import": pack_file,
    }
    for name, write in writes.items():
        before = ruleset_library("saga").entries
        write()
        assert ruleset_library("saga").entries != before, name


def test_no_page_asks_more_of_the_database_with_ten_times_the_content(table, boss, saga, home, brew):
    admin, gm, campaign = table.client(boss), table.client(table.gm), f"/campaigns/{table.campaign.pk}/"
    kinds = list(BLANKS.values())
    effects = (Effect(target="skill", subject="pilot", amount=1, when=("has:dodge",)),)

    def grow(numbers):
        for number in numbers:
            made = [
                replace(blank, slug=f"x{number}-{n}", name=f"A{number} {n}", effects=effects)
                for n, blank in enumerate(kinds)
            ]
            store_edits(boss.pk, saga, [Edit(None, entry) for entry in made], "Added")
            store_edits(
                table.gm.pk, campaign_pack(table.campaign), [Edit(None, entry) for entry in made[1:]], "Added"
            )
            store_entries(Pack.objects.create(slug=f"p{number}", name=f"P{number}"), [SECRET])
            table.character("scout", name=f"Hero {number}")
        scout = Desk(saga).own["scout"]
        store_edits(boss.pk, saga, [Edit(scout, replace(scout, effects=effects * len(numbers)))], "Changed")

    def counts():
        pages = [
            "/admin/",
            "/admin/characters/",
            "/admin/characters/entry/",
            "/admin/characters/pack/",
            "/admin/characters/pack/add/",
            "/admin/characters/pack/import/",
        ]
        for model in MODELS:
            first = model.objects.filter(pack__site=True).order_by("pk")[0].pk
            pages += [
                f"/admin/characters/{model._meta.model_name}/{page}"
                for page in ("", "add/", f"{first}/change/", f"{first}/history/", f"{first}/delete/")
            ]
        shared = (
            "",
            "history/",
            "import/",
            "export/",
            "options/?pool=fact&q=a",
            "entry/scout/",
            "entry/scout/history/",
            "entry/x0-1/delete/",
        )
        visits = [
            (admin, page) for page in (*pages, *(home + page for page in shared), f"{home}entry/scout/reset/")
        ]
        visits += [(gm, f"{campaign}homebrew/{page}") for page in shared] + [(gm, f"{campaign}rules/")]
        found = {}
        for client, page in visits:
            # Reading a changed pack costs the same at any size, and is counted once, below.
            client.get(page)
            with CaptureQueriesContext(connection) as queries:
                assert client.get(page).status_code == 200, page
            found[page] = len(queries)
        Pack.objects.get(pk=saga.pk).save()
        with CaptureQueriesContext(connection) as queries:
            admin.get(home)
        return found | {"after an edit": len(queries)}

    grow(range(1))
    usual = counts()
    grow(range(1, 10))
    assert counts() == usual


def test_versions_of_a_pack_share_the_entries_that_an_edit_left_alone(db):
    def edited(summary):
        store_entries(Pack.objects.get(slug="saga"), [Feature(slug="dodge", name="Dodge", summary=summary)])
        return ruleset_library("saga")

    before, after = edited("Duck."), edited("Weave.")
    assert [slug for slug, entry in after.entries.items() if entry is not before.entries[slug]] == ["dodge"]


def test_a_ruleset_shows_its_packs_by_name(editor, saga, home):
    assert f" {saga.name} " in words(editor.get(f"{home}entry/saga/")).partition("Packs")[2]
    found = editor.get(f"{home}options/", {"pool": "pack", "q": saga.name}).json()["found"]
    assert [saga.slug, saga.name, ""] in found
