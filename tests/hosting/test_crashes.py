"""A server that is killed, and a disk that fills up."""

import random
import resource
import sys
import time

import pytest

from tests.hosting.sites import Payments, sql
from tests.programs import wait_for
from tests.visitor import Visitor

pytestmark = pytest.mark.hosting

KILLS = 50


def test_killing_the_server_during_writes_loses_nothing_acknowledged(played, new_site):
    site, payments, chance = new_site(restored=played.backup), Payments(played.friend), random.Random(8)
    with site:
        gm = Visitor(site.url).signed_in()
    for _ in range(KILLS):
        site.start()
        so_far = len(payments.acknowledged)
        with payments.streaming([gm.at(site.url) for _ in range(4)]):
            try:
                wait_for(lambda so_far=so_far: len(payments.acknowledged) > so_far, "a payment")
                time.sleep(chance.uniform(0, 0.15))
            finally:
                site.kill()
    assert not payments.refused
    assert payments.acknowledged <= payments.stored_in(site.home / "datapad.sqlite3")


@pytest.mark.skipif(sys.platform != "linux", reason="limits the size of another process's files")
def test_a_disk_that_takes_no_more_gives_a_clear_error_and_no_damage(played, new_site):
    payments = Payments(played.friend)
    with new_site(restored=played.backup) as site:
        gm = Visitor(site.url).signed_in()
        wait_for(lambda: list(site.home.glob("backups/daily-*")), "the daily backup")
        room = (site.home / "datapad.sqlite3-wal").stat().st_size + 200_000
        usual = resource.prlimit(site.process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(site.process.pid, resource.RLIMIT_FSIZE, (room, usual[1]))
        refusal = wait_for(lambda: (reply := payments.pay(gm)).status != 204 and reply, "the disk to fill")
        assert refusal.status == 507
        assert "disk is full" in refusal.text
        assert gm.get(f"/characters/{played.friend}/").status == 200

        resource.prlimit(site.process.pid, resource.RLIMIT_FSIZE, usual)
        assert payments.pay(gm).status == 204
    assert payments.stored_in(site.home / "datapad.sqlite3") == payments.acknowledged


def test_a_backup_that_does_not_fit_leaves_the_last_one_whole(played, new_site, tmp_path):
    site, file = new_site(restored=played.backup), tmp_path / "backup"
    site.run("backup", file)
    site.command = ["sh", "-c", 'ulimit -f 200; exec "$@"', "sh", *site.command]
    failed = site.run("backup", file, "--replace", check=False)
    assert failed.returncode == 1
    assert len(failed.stderr.splitlines()) == 1
    assert "disk" in failed.stderr
    assert list(tmp_path.iterdir()) == [file]
    assert sql(file, "PRAGMA integrity_check") == [("ok",)]
