"""Two servers with separate data folders, one key and one PostgreSQL."""

import secrets
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from websockets.sync.client import connect

from tests.hosting.sites import Payments, shell
from tests.programs import wait_for
from tests.server import Server
from tests.visitor import Visitor
from tests.world import picture

pytestmark = pytest.mark.hosting


@pytest.fixture
def start_two(postgresql, tmp_path):
    shared = {"DATABASE_URL": postgresql.new_database(), "DATAPAD_SECRET_KEY": secrets.token_urlsafe(50)}
    servers = [Server(tmp_path / name, **shared) for name in ("one", "two")]
    with ExitStack() as running:

        def start(backup=None):
            if backup:
                servers[0].run("restore", backup)
            with ThreadPoolExecutor() as pool:
                return list(pool.map(running.enter_context, servers))

        yield start


def listen(visitor, played):
    address = f"{visitor.url.replace('http', 'ws')}/campaigns/{played.campaign}/live/"
    return connect(
        address, origin=visitor.url, additional_headers={"Cookie": visitor.cookie_header}, proxy=None
    )


def hears(live):
    """Takes the next notice, and any that follow on its heels."""
    wait_for(lambda: live.recv(60) == "changed", "a notice", seconds=40)
    with pytest.raises(TimeoutError):
        while live.recv(0.3):
            pass


def test_two_servers_started_at_once_migrate_once_and_share_the_admins_link(start_two):
    one, two = start_two()
    assert (one.output + two.output).count("Setting up the database") == 1
    gm = Visitor(two.url).become_admin(one)
    assert gm.at(one.url).get("/admin/").status == 200


def test_portraits_and_library_edits_are_shared(start_two, played):
    one, two = start_two(played.backup)
    here = Visitor(one.url).signed_in()
    there = here.at(two.url)
    sheet = f"/characters/{played.friend}/"
    assert there.get(f"{sheet}portrait.webp").status == 404
    here.post(f"{sheet}portrait/", {"image": picture()})
    assert there.get(f"{sheet}portrait.webp").content.startswith(b"RIFF")

    assert all("Soldier 2" in visitor.get(sheet).text for visitor in (here, there))
    shell(one, "CharacterClass.objects.filter(slug='soldier').update(name='Legionary')")
    assert all("Legionary 2" in visitor.get(sheet).text for visitor in (here, there))


def test_a_fight_outlives_a_server_and_a_restart_of_postgresql(start_two, played, postgresql):
    one, two = start_two(played.backup)
    gm = Visitor(one.url).signed_in()
    player = Visitor(two.url).signed_in("owner")

    def wound(visitor):
        fields = {"do": "damage", "who": played.trooper, "amount": 1}
        return visitor.post(f"/encounters/{played.fight}/change/", fields, htmx=True).status

    def damage_taken(server):
        return int(shell(server, f"print(Combatant.objects.get(key='{played.trooper}').state.damage)"))

    payments = Payments(played.friend)
    with listen(player, played) as live:
        hears(live)
        assert wound(gm) == 204
        hears(live)

        with payments.streaming([gm.at(one.url), gm.at(two.url), gm.at(one.url), gm.at(two.url)]):
            wait_for(lambda: len(payments.acknowledged) > 20, "payments through both servers")
            one.kill()
        hears(live)
        gm = gm.at(two.url)
        assert wound(gm) == 204
        hears(live)

        postgresql.stop()
        try:
            assert gm.get("/healthz").status == 503
            refusal = gm.get(f"/campaigns/{played.campaign}/fight/")
            assert (refusal.status, "Try again in a moment" in refusal.text) == (503, True)
        finally:
            postgresql.start()
        assert [gm.get("/healthz").status for _ in range(20)] == [200] * 20
        assert wound(gm) == 204
        hears(live)

    assert damage_taken(two) == 3
    assert "running" in one.run("restore", played.backup, "--replace", check=False).stderr
    two.run("backup", "after")
    assert not payments.refused
    assert payments.acknowledged <= payments.stored_in(two.home / "after")
