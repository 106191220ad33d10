import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from characters.actions.invitations import invite
from characters.actions.members import set_role
from characters.actions.stash import add_to_stash
from characters.actions.write import campaign_write, character_write
from characters.models import Campaign, Event, Member, Role
from characters.rules.dice import TypedDice, roll_d20
from characters.views.campaign.log import PAGE_SIZE
from project.models import User


def page(table, user, path=""):
    reply = table.client(user).get(table.campaign.get_absolute_url() + path)
    assert reply.status_code == 200
    return reply.text


def compared(html, label):
    cells = re.search(f'<th scope="row">{label}</th>(.*?)</tr>', html)[1].split("<td")[1:]
    return [re.sub("<.*?>", "", f"<td{cell}") for cell in cells]


def test_the_party_view_shows_and_compares_everyone(table):
    table.character("scout 4, scoundrel 3", dex=16, species="human", has="pilot", damage=5, condition=1)
    table.character("soldier", name="<Bo>", species="wookiee", owner=table.mate)
    table.character(name="Sniper", npc=True)
    html = page(table, table.gm)
    assert "Human Scout 4/Scoundrel 3 · player" in html and "Condition -1" in html
    assert "<span>BAB</span><b>+5</b>" in html and "<span>Perception</span><b>+2</b>" in html
    assert "Sniper" not in html and "<Bo>" not in html
    columns = re.findall('<th scope="col">([^<]+)', html)[:2]
    row = {label: dict(zip(columns, compared(html, label), strict=True)) for label in LABELS}
    assert {label: cells["Kira"] for label, cells in row.items()} == LABELS
    assert row["Shyriiwook"]["&lt;Bo&gt;"] == "yes"


LABELS = {"Reflex": "21 best", "Pilot": "+10 best trained", "Shyriiwook": "–", "Force Points": "8/8"}


def test_an_elemental_party_shows_nothing_of_the_d20_half(table):
    Campaign.objects.update(ruleset="elemental")
    table.character("aeromancer 2", ruleset="elemental", species="human")
    html = page(table, table.player)
    assert "Base Defense" in html and not re.search("Reflex|Force Points|<span>Will", html)


def test_an_elemental_hero_at_no_hit_points_is_shown_unconscious(table):
    Campaign.objects.update(ruleset="elemental")
    table.character("aeromancer 2", ruleset="elemental", species="human", damage=500)
    assert "Unconscious" in page(table, table.player)


def test_a_character_with_no_class_yet_is_shown(table):
    table.character("")
    assert "No class yet" in page(table, table.gm) + page(table, table.player)


def record(table, count, **parts):
    with campaign_write(table.actor(table.gm), table.campaign.pk) as write:
        return [write.log("note", f"Event {number}.", **parts) for number in range(count)]


def test_the_log_pages_back_to_its_start(table):
    record(table, 2 * PAGE_SIZE + 1)
    seen, query = [], ""
    while query is not None:
        html = page(table, table.player, f"log/{query}")
        seen += map(int, re.findall(r"<p>Event (\d+)", html))
        query = (re.findall(r"\?before=[\w-]+", html) or [None])[0]
    assert seen == list(range(2 * PAGE_SIZE, -1, -1))


def test_a_secret_event_is_no_place_to_page_from(table):
    (secret,) = record(table, 1, secret=True)
    for before in (secret.key, "nonsense"):
        reply = table.client(table.player).get(f"/campaigns/{table.campaign.pk}/log/?before={before}")
        assert reply.status_code == 404


def test_a_gm_sees_their_part_of_an_event_in_place_of_the_public_one(table):
    roll = roll_d20([("Sniper rifle", 7)], TypedDice([11])).as_json()
    record(table, 1, gm_text="The sniper fires", gm_data={"rolls": [roll]})
    for path in ("", "log/"):
        assert "The sniper fires" in page(table, table.gm, path) and "rifle" in page(table, table.gm, path)
        assert "Event 0" in page(table, table.player, path) and "niper" not in page(table, table.player, path)


def test_undo_is_offered_for_ones_own_changes_and_works_without_scripts(table):
    kira = table.character()
    with character_write(table.actor(table.player), kira.pk) as write:
        write.update(write.state, damage=7)
        address = f"/events/{write.log('damage', 'Kira takes 7').key}/undo/"
    record(table, 1)
    offered = [
        re.findall('formaction="(.*?)"', page(table, user, "log/")) for user in (table.player, table.gm)
    ]
    assert offered == [[address], [address]] and address not in page(table, table.mate, "log/")
    assert [table.client(user).post(address).status_code for user in (table.mate, table.stranger)] == [
        403,
        404,
    ]
    table.client(table.player).post(address)
    assert table.sheet(kira).play.damage == 0
    assert "formaction" not in page(table, table.gm, "log/")
    assert table.client(table.player).post(address).status_code == 409


def test_a_gm_who_stepped_down_is_offered_undo_only_for_what_they_did_since(table):
    set_role(table.actor(table.gm), table.campaign.pk, table.mate.pk, Role.GM)
    add_to_stash(table.actor(table.gm), table.campaign.pk, "Rope")
    set_role(table.actor(table.gm), table.campaign.pk, table.gm.pk, Role.PLAYER)
    since = add_to_stash(table.actor(table.gm), table.campaign.pk, "Flare")
    for path in ("", "log/"):
        assert re.findall('formaction="(.*?)"', page(table, table.gm, path)) == [f"/events/{since.key}/undo/"]


def grow(table):
    for _ in range(3):
        user = User.objects.create(username=f"user {User.objects.count()}")
        Member.objects.create(campaign=table.campaign, user=user)
        for owner in (user, table.player, table.gm):
            table.character("scout 2, jedi", has="dodge", gear="blaster-pistol", owner=owner)
        add_to_stash(table.actor(user), table.campaign.pk, user.username)
        invite(table.actor(table.gm), table.campaign.pk)


@pytest.mark.parametrize("path", ["/", "", "log/", "stash/", "stash/take/", "settings/", "invite/", "award/"])
def test_queries_do_not_grow_with_the_data(table, path):
    client, counts = table.client(table.gm), []
    address = path if path == "/" else table.campaign.get_absolute_url() + path
    for _ in range(2):
        grow(table)
        client.get(address)
        with CaptureQueriesContext(connection) as queries:
            assert client.get(address).status_code == 200
        counts.append(len(queries))
    assert counts[0] == counts[1] and Event.objects.count() > 10


def test_live_refreshes_share_the_party_but_never_miss_a_change(table):
    kira = table.character("soldier")

    def refreshed(user):
        return table.client(user).get(table.campaign.get_absolute_url(), headers={"X-Live": "1"}).text

    assert "30/30" in refreshed(table.player)
    table.client(table.player).post(
        f"{kira.get_absolute_url()}do/hit-points/", {"change": "damage", "amount": 7}
    )
    mine, theirs = refreshed(table.player), refreshed(table.mate)
    assert "23/30" in mine and "23/30" in theirs
    assert "no character here" in theirs and "no character here" not in mine
    assert "formaction" in mine and "formaction" not in theirs


def test_live_refreshes_never_share_the_gms_log_with_a_player(table):
    record(table, 1, gm_text="The sniper fires")
    order = (table.gm, table.player, table.gm)
    pages = [table.client(u).get(table.campaign.get_absolute_url(), headers={"X-Live": "1"}) for u in order]
    assert ["sniper" in each.text for each in pages] == [True, False, True]
