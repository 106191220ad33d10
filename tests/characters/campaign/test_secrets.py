"""Notes, and what a player is never sent."""

import re

from characters.actions.calls import Request, roll_in_secret
from characters.actions.copying import copy_character
from characters.actions.invitations import invite
from characters.actions.roster import delete_character
from characters.actions.undo import undo
from characters.actions.write import character_write
from characters.models import CampaignNotes, Event
from characters.rules.dice import RandomDice

BLANK = CampaignNotes().version


def save(table, user, kind, text, version=BLANK):
    address = f"/campaigns/{table.campaign.pk}/notes/{kind}/"
    return table.client(user, htmx=True).post(address, {"text": text, "version": version})


def test_two_people_saving_the_shared_notes_keep_both_versions(table):
    save(table, table.player, "shared", "We owe the Hutt")
    assert "We owe the Hutt" in save(table, table.mate, "shared", "The ship is a trap").text
    page = table.client(table.gm).get(f"/campaigns/{table.campaign.pk}/notes/").text
    assert "We owe the Hutt" in page and "The ship is a trap" in page


def test_private_notes_are_for_gms(table):
    assert save(table, table.gm, "private", "The droid did it").status_code == 200
    assert save(table, table.player, "private", "Who did it?").status_code == 403
    address = f"/campaigns/{table.campaign.pk}/notes/"
    assert "The droid did it" in table.client(table.gm).get(address).text
    assert "droid" not in table.client(table.player).get(address).text


def test_a_players_pages_are_the_same_whatever_the_secrets(table):
    kira, gm = table.character(), table.actor(table.gm)
    save(table, table.gm, "shared", "Meet at the docks")
    client, base = table.client(table.player), table.campaign.get_absolute_url()
    paths = (
        "",
        "log/",
        "stash/",
        "stash/add/",
        "stash/take/",
        "notes/",
        "settings/",
        "bring/",
        "call/",
        "invite/",
    )
    own = ("", "history/", "manage/", "give/")
    addresses = ["/", *(base + path for path in paths), *(kira.get_absolute_url() + path for path in own)]

    def replies():
        pages = map(client.get, addresses)
        return [(page.status_code, re.sub(r'"\w{64}"', "", page.text)) for page in pages]

    before = replies()
    npc = table.character(name="Sniper", npc=True)
    with character_write(gm, npc.pk) as write:
        write.update(write.state, damage=3)
        wound = write.log("damage", "Sniper takes 3")
    undo(gm, wound.key)
    delete_character(gm, copy_character(gm, npc.pk).pk)
    request = Request([kira.pk], "skill.perception", opponent=npc.pk, against="skill.stealth")
    roll_in_secret(gm, table.campaign.pk, request, RandomDice(1))
    invite(gm, table.campaign.pk)
    save(table, table.gm, "private", "The droid did it. " * 50)
    save(table, table.gm, "private", "")
    assert Event.objects.filter(secret=True).count() == 7
    assert replies() == before
