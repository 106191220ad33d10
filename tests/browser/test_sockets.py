"""The sockets of a real server. The test's process writes, so it stands for any other worker."""

from contextlib import ExitStack

import pytest
from websockets.exceptions import ConnectionClosedError, InvalidStatus
from websockets.sync.client import connect

from characters.actions.campaigns import create_campaign, delete_campaign
from characters.actions.members import remove_member, set_role
from characters.actions.write import campaign_write
from characters.live.socket import REMOVED
from characters.models import Role
from tests.sockets import handshake


@pytest.fixture
def listen(site, table):
    with ExitStack() as sockets:

        def open_socket(user, query="", **changes):
            return sockets.enter_context(connect(**handshake(site, table.campaign, user, query) | changes))

        yield open_socket


def notice(socket):
    message = socket.recv(20)
    return socket.recv(5) if message == "beat" else message


def caught_up(socket):
    assert notice(socket) == "changed"
    return socket


def assert_quiet(*sockets):
    """Call it once another socket has heard: one poll tells a whole campaign."""
    for socket in sockets:
        with pytest.raises(TimeoutError):
            assert socket.recv(0.3) == "beat"
            socket.recv(0.3)


def happen(table, secret=False):
    with campaign_write(table.actor(table.gm), table.campaign.pk) as write:
        write.log("note", "The bridge falls", secret=secret)


def test_a_change_sends_every_member_a_bare_notice(table, listen):
    sockets = [caught_up(listen(table.gm, "?gm")), caught_up(listen(table.player))]
    happen(table)
    assert [notice(socket) for socket in sockets] == ["changed", "changed"]
    assert_quiet(*sockets)


def test_a_secret_reaches_only_a_gms_own_page(table, listen):
    gm, display = caught_up(listen(table.gm, "?gm")), caught_up(listen(table.gm))
    player, hopeful = caught_up(listen(table.player)), caught_up(listen(table.player, "?gm"))
    happen(table, secret=True)
    assert notice(gm) == "changed"
    assert_quiet(display, player, hopeful)


def test_a_gm_who_steps_down_stops_hearing_of_secrets(table, listen):
    set_role(table.actor(table.gm), table.campaign.pk, table.mate.pk, Role.GM)
    gm, former = caught_up(listen(table.gm, "?gm")), caught_up(listen(table.mate, "?gm"))
    happen(table, secret=True)
    caught_up(gm), caught_up(former)
    set_role(table.actor(table.gm), table.campaign.pk, table.mate.pk, Role.PLAYER)
    caught_up(gm), caught_up(former)
    happen(table, secret=True)
    caught_up(gm)
    assert_quiet(former)


def test_a_page_hears_only_of_what_it_has_not_seen(table, listen):
    happen(table)
    current, behind = listen(table.player, "?seen=1"), listen(table.player, "?seen=0")
    caught_up(behind), caught_up(listen(table.player, "?seen=x"))
    assert_quiet(current)


def test_another_campaigns_changes_are_not_heard(site, table, listen):
    other = create_campaign(table.actor(table.player), "Elsewhere", "saga")
    here, there = (
        caught_up(listen(table.player)),
        listen(table.player, **handshake(site, other, table.player)),
    )
    caught_up(there)
    happen(table)
    caught_up(here)
    assert_quiet(there)


def test_outsiders_and_other_sites_pages_are_refused(site, table, listen):
    for user, changes in (
        (table.stranger, {}),
        (None, {}),
        (table.player, {"origin": "http://example.org"}),
        (table.player, {"origin": f"http://127.0.0.1:{site.port + 1}"}),
        (table.player, {"origin": None}),
        (table.player, {"uri": f"{site.url.replace('http', 'ws')}/elsewhere/"}),
    ):
        with pytest.raises(InvalidStatus, match="403"):
            listen(user, **changes)


def assert_closed(socket):
    with pytest.raises(ConnectionClosedError) as closed:
        notice(socket)
    assert closed.value.rcvd.code == REMOVED


def test_a_removed_members_socket_is_closed(table, listen):
    removed, mate = caught_up(listen(table.player)), caught_up(listen(table.mate))
    remove_member(table.actor(table.gm), table.campaign.pk, table.player.pk)
    assert_closed(removed)
    caught_up(mate)
    delete_campaign(table.actor(table.gm), table.campaign.pk)
    assert_closed(mate)
