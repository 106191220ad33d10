import pytest

from characters.actions.roster import lend_character
from characters.models import Member


def roles(table):
    return dict(Member.objects.filter(campaign=table.campaign).values_list("user__username", "role"))


def give_role(table, user, member, role):
    return table.client(user).post(
        f"/campaigns/{table.campaign.pk}/members/{member.pk}/role/", {"role": role}
    )


def test_a_second_gm_sees_the_npcs(table):
    npc = table.character(npc=True)
    manage = f"{npc.get_absolute_url()}manage/"
    assert table.client(table.mate).get(manage).status_code == 404
    give_role(table, table.gm, table.mate, "gm")
    assert roles(table) == {"gm": "gm", "mate": "gm", "player": "player"}
    assert table.client(table.mate).get(manage).status_code == 200


def test_handing_over_passes_on_the_npcs_too(table):
    npc = table.character(npc=True)
    give_role(table, table.gm, table.mate, "hand over")
    assert roles(table) == {"gm": "player", "mate": "gm", "player": "player"}
    assert table.client(table.gm).get(f"{npc.get_absolute_url()}manage/").status_code == 404
    table.gm.delete()
    npc.refresh_from_db()
    assert npc.owner == table.mate


@pytest.mark.parametrize("path", ["leave/", "members/{}/remove/", "members/{}/role/"])
def test_the_last_gm_cannot_go(table, path):
    address = table.campaign.get_absolute_url() + path.format(table.gm.pk)
    reply = table.client(table.gm).post(address, {"role": "player"})
    assert reply.status_code == 409 and "needs a GM" in reply.text
    assert roles(table)["gm"] == "gm"


@pytest.mark.parametrize("willing", [True, False])
def test_whoever_goes_keeps_their_characters_and_gives_back_borrowed_ones(table, willing):
    kira, bo = table.character(), table.character(name="Bo", owner=table.mate)
    lend_character(table.actor(table.mate), bo.pk, table.player.pk)
    base = table.campaign.get_absolute_url()
    if willing:
        table.client(table.player).post(f"{base}leave/")
    else:
        table.client(table.gm).post(f"{base}members/{table.player.pk}/remove/")
    kira.refresh_from_db(), bo.refresh_from_db()
    assert (kira.owner, kira.campaign, bo.borrower, bo.campaign) == (table.player, None, None, table.campaign)
    assert table.client(table.player).get(base).status_code == 404
    assert table.client(table.gm).get(f"{kira.get_absolute_url()}manage/").status_code == 404


def test_a_player_promotes_and_removes_nobody(table):
    base, before = table.campaign.get_absolute_url(), roles(table)
    assert give_role(table, table.player, table.player, "gm").status_code == 403
    assert table.client(table.player).post(f"{base}members/{table.mate.pk}/remove/").status_code == 403
    assert give_role(table, table.gm, table.stranger, "gm").status_code == 404
    assert roles(table) == before


def test_a_gm_renames_the_campaign(table):
    reply = table.client(table.gm).post(
        f"/campaigns/{table.campaign.pk}/rename/", {"name": "Deep"}, follow=True
    )
    assert "<h1>Deep</h1>" in reply.text
