import json
import os
import time

import pytest

from project.data.backup import KEPT
from tests.hosting.sites import Payments, contents, sheets, shell, sql
from tests.programs import wait_for
from tests.visitor import Visitor

pytestmark = pytest.mark.hosting


def refusal(site, *arguments):
    done = site.run(*arguments, check=False)
    assert done.returncode == 1
    [line] = done.stderr.splitlines()
    return line


def automatic(site, kind):
    return sorted(site.home.glob(f"backups/{kind}-*.sqlite3"))


def names(site):
    return json.loads(shell(site, "print(json.dumps(sorted(u.username for u in User.objects.all())))"))


def test_sqlite_to_postgresql_and_back_keeps_every_row_and_every_sheet(played, new_site, tmp_path):
    first, second, third = played.site, new_site("postgresql"), new_site("sqlite")
    first.run("backup", tmp_path / "one")
    second.run("restore", tmp_path / "one")
    second.run("backup", tmp_path / "two")
    third.run("restore", tmp_path / "two")

    assert len(sheets(first)) >= 4
    assert sheets(first) == sheets(second) == sheets(third)
    assert contents(first) == contents(second) == contents(third)
    for site in (second, third):
        shell(site, "User.objects.create_user('after the restore')")


def test_the_id_of_a_deleted_row_stays_free_for_its_undo(played, new_site, tmp_path):
    first, second, third = new_site(restored=played.backup), new_site("postgresql"), new_site()
    make_and_delete = "user = User.objects.create_user('gone'); print(user.pk); user.delete()"
    keys = [shell(first, make_and_delete)]
    for source, target in ((first, second), (second, third)):
        source.run("backup", source.home / "copy")
        target.run("restore", source.home / "copy")
        keys.append(shell(target, make_and_delete))
    assert [int(key) - int(keys[0]) for key in keys] == [0, 1, 2]


def test_a_backup_made_during_play_is_of_one_moment(played, new_site, database, tmp_path):
    payments = Payments(played.friend)
    with new_site(database, restored=played.backup) as site:
        gm = Visitor(site.url).signed_in()
        with payments.streaming([gm, gm.at(site.url)]):
            before = wait_for(lambda: set(payments.acknowledged), "a payment")
            site.run("backup", tmp_path / "backup")
            so_far = len(payments.acknowledged)
            wait_for(lambda: len(payments.acknowledged) > so_far + 2, "more payments")
    assert not payments.refused
    assert before <= payments.stored_in(tmp_path / "backup") < payments.acknowledged


def test_a_backup_is_private_and_signs_nobody_in(played):
    assert sql(played.site.home / "datapad.sqlite3", "SELECT * FROM django_session")
    assert played.sessionid.encode() not in played.backup.read_bytes()
    assert played.backup.stat().st_mode & 0o077 == 0


def test_backup_overwrites_nothing_unasked(played, new_site, tmp_path):
    (tmp_path / "notes").write_text("mine")
    assert "--replace" in refusal(played.site, "backup", tmp_path / "notes")
    assert (tmp_path / "notes").read_text() == "mine"
    assert "own database" in refusal(played.site, "backup", "datapad.sqlite3", "--replace")
    assert "No site" in refusal(new_site(), "backup", tmp_path / "empty")


def test_restore_waits_to_be_told_and_for_the_site_to_stop_and_keeps_a_copy(played, new_site, database):
    site = new_site(database, restored=played.backup)
    shell(site, "User.objects.create_user('newcomer')")
    with site:
        assert "running" in refusal(site, "restore", played.backup, "--replace")
    assert "--replace" in refusal(site, "restore", played.backup)
    assert "newcomer" in names(site)

    site.run("restore", played.backup, "--replace")
    assert "newcomer" not in names(site)
    site.run("restore", *automatic(site, "before-restore"), "--replace")
    assert "newcomer" in names(site)


def test_restore_checks_the_file_before_it_touches_the_site(played, new_site, tmp_path):
    site = new_site(restored=played.backup)
    before = (site.home / "datapad.sqlite3").read_bytes()
    good = played.backup.read_bytes()
    half = len(good) // 8192 * 4096
    for content, change, reason in [
        (b"", "", "not a Datapad backup"),
        (b"Dear diary", "", "not a Datapad backup"),
        (b"", "CREATE TABLE recipes (name)", "not a Datapad backup"),
        (good[:half], "", "damaged"),
        (good[:half] + bytes(4096) + good[half + 4096 :], "", "damaged"),
        (good, "DELETE FROM project_user", "damaged"),
        (good, "INSERT INTO django_migrations VALUES (999, 'combat', '9999_x', '2100-01-01')", "newer"),
    ]:
        (tmp_path / "file").write_bytes(content)
        if change:
            sql(tmp_path / "file", change)
        assert reason in refusal(site, "restore", tmp_path / "file", "--replace")
    assert "No such file" in refusal(site, "restore", tmp_path / "missing", "--replace")
    assert (site.home / "datapad.sqlite3").read_bytes() == before


def test_restore_rescues_a_site_whose_database_is_damaged(played, new_site):
    site = new_site()
    (site.home / "datapad.sqlite3").write_bytes(b"scrambled" * 1000)
    assert "database" in refusal(site, "serve", "--port", "0")
    site.run("restore", played.backup, "--replace")
    assert "gm" in names(site)
    assert [kept.read_bytes() for kept in automatic(site, "before-restore")] == [b"scrambled" * 1000]


def test_serve_backs_up_before_it_migrates_and_that_backup_loads(played, new_site, database):
    site = new_site(database, restored=played.backup)
    # Any app's older tables will do for an older version's.
    site.run("migrate", "axes", "0008")
    with site:
        [backup] = automatic(site, "before-upgrade")
    assert sql(backup, "SELECT count(*) FROM django_migrations WHERE app = 'axes'") == [(8,)]
    site.run("migrate", "--check")

    other = new_site(database)
    other.run("restore", backup)
    other.run("migrate", "--check")
    assert sheets(other) == sheets(played.site)


def test_an_older_program_refuses_a_newer_database(played, new_site, database):
    site = new_site(database, restored=played.backup)
    shell(
        site,
        "from django.db.migrations.recorder import MigrationRecorder;"
        "MigrationRecorder(connection).record_applied('characters', '9999_future')",
    )
    assert "newer Datapad" in refusal(site, "serve", "--port", "0")


def test_serve_backs_up_once_a_day_and_keeps_a_bounded_number(played, new_site):
    site = new_site(restored=played.backup)
    (site.home / "backups/.draft-of-a-crash").mkdir(parents=True)
    two_days_ago = time.time() - 2 * 86400
    for day in range(1, KEPT["daily"] + 1):
        old = site.home / f"backups/daily-2001-01-{day:02}.sqlite3"
        old.touch()
        os.utime(old, (two_days_ago, two_days_ago))
    with site:
        wait_for(lambda: not (site.home / "backups/daily-2001-01-01.sqlite3").exists(), "the daily backup")
    kept = automatic(site, "daily")
    assert len(kept) == len(list(site.home.glob("backups/*"))) == KEPT["daily"]
    assert ("gm",) in sql(kept[-1], "SELECT username FROM project_user")

    shell(site, "from project.data.upkeep import do_round; do_round()")
    assert automatic(site, "daily") == kept


def test_times_keys_and_awkward_text_cross_both_ways_in_any_time_zone(played, new_site, tmp_path):
    first, second, third = new_site(restored=played.backup), new_site("postgresql"), new_site()
    make = r"""
from datetime import UTC, datetime
for micro in (0, 120000):
    text, at = "a\\N\t\n'%s’\U0001f3b2", datetime(2020, 6, 1, 23, 30, 0, micro, UTC)
    Event.objects.create(kind="odd", text=text, data={text: [None, 1.5, text]}, at=at)"""
    shell(first, make)
    for site in (second, third):
        site.environment["DATAPAD_TIME_ZONE"] = "Asia/Kathmandu"
    first.run("backup", tmp_path / "one")
    second.run("restore", tmp_path / "one")
    second.run("backup", tmp_path / "two")
    third.run("restore", tmp_path / "two")
    assert contents(first) == contents(second) == contents(third)
    stored = "SELECT key, at, text, secret, changes FROM characters_event ORDER BY id"
    assert sql(tmp_path / "one", f"{stored} DESC LIMIT 2") == sql(tmp_path / "two", f"{stored} DESC LIMIT 2")
