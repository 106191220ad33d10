"""Many clients on one fight, against a real server. CI runs these on both databases."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from websockets.sync.client import connect

from characters.models import Event, Member
from tests.combat.fight import Fight, bare
from tests.combat.secrets import ambush, change_every_secret
from tests.sockets import handshake
from tests.visitor import Visitor, session_cookie

CLIENTS = 16
BLOWS = 5


@pytest.fixture
def fight(site, table):
    fight = Fight(table)
    fight.add("Walker", **bare(hp=1000))
    fight.add("Trooper")
    Member.objects.filter(user=table.mate).update(role="gm")
    return fight.start(table.character(), order=["Kira", "Walker", "Trooper"])


def at_once(site, users, job):
    """Each user's client runs `job(visitor)`, starting together."""
    visitors = [Visitor(site.url) for _ in users]
    for visitor, user in zip(visitors, users, strict=True):
        visitor.cookies |= session_cookie(user)
    gate = threading.Barrier(len(users))

    def run(visitor):
        gate.wait()
        return job(visitor)

    with ThreadPoolExecutor(len(users)) as pool:
        return list(pool.map(run, visitors))


def test_sixteen_clients_damaging_one_combatant_lose_nothing(site, table, fight):
    address, fields = (
        f"/encounters/{fight.pk}/change/",
        {"do": "damage", "who": fight.keys["Walker"], "amount": 3},
    )
    statuses = at_once(
        site,
        [table.gm, table.mate] * (CLIENTS // 2),
        lambda visitor: [visitor.post(address, fields, htmx=True).status for _ in range(BLOWS)],
    )
    assert statuses == [[204] * BLOWS] * CLIENTS
    assert fight.hp("Walker") == 1000 - 3 * BLOWS * CLIENTS


def test_a_repeated_post_acts_once(site, table, fight):
    damage = f"/encounters/{fight.pk}/change/", {"do": "damage", "who": fight.keys["Walker"], "amount": 7}
    attack = f"/characters/{fight['Kira'].character.pk}/attack/unarmed/", {"targets": fight.keys["Trooper"]}
    for address, fields in (damage, attack):
        at_once(
            site, [table.gm] * 4, lambda v, a=address, f=fields: v.post(a, f, {"X-Once": "same"}, htmx=True)
        )
    assert (fight.hp("Walker"), Event.objects.filter(kind="attack").count()) == (993, 1)


def test_two_gms_pressing_next_turn_together_advance_one_turn(site, table, fight):
    for expected in ((1, "Walker"), (1, "Trooper"), (2, "Kira")):
        fields = {"moment": fight.encounter.moment}
        at_once(
            site,
            [table.gm, table.mate],
            lambda v, f=fields: v.post(f"/encounters/{fight.pk}/next/", f, htmx=True),
        )
        assert fight.turn == expected


def test_a_player_and_a_gm_ending_a_turn_together_advance_one_turn(site, table, fight):
    moment = fight.encounter.moment
    presses = {
        table.gm: (f"/encounters/{fight.pk}/next/", {"moment": moment}),
        table.player: (f"/combatants/{fight.keys['Kira']}/", {"step": f"done:{moment}"}),
    }

    def press(visitor):
        return [visitor.post(*each, htmx=True).status for each in presses.values()]

    # The player is refused the GM's button, and the GM presses both.
    assert at_once(site, list(presses), press) == [[204, 204], [404, 204]]
    assert fight.turn == (1, "Walker")


def test_no_secret_of_a_fight_sends_a_player_a_frame(site, table):
    fight = ambush(table)

    def frames(socket, wait):
        heard = []
        try:
            while True:
                heard.append(socket.recv(wait))
                wait = 0.3
        except TimeoutError:
            return [frame for frame in heard if frame != "beat"]

    with (
        connect(**handshake(site, table.campaign, table.gm, "?gm")) as gm,
        connect(**handshake(site, table.campaign, table.player, "")) as player,
    ):
        assert frames(gm, 20) == frames(player, 20) == ["changed"]
        for secret in change_every_secret(table, fight):
            assert frames(gm, 20), secret
        assert frames(player, 0.3) == []
        fight.next(2)
        assert set(frames(player, 20)) == {"changed"}
