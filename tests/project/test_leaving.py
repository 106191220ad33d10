import gzip
import io
import json
from datetime import timedelta
from zipfile import ZipFile

import pytest
from django.contrib.auth.hashers import make_password
from django.db import connection
from django.urls import reverse
from django.utils import timezone

from characters.actions.campaigns import delete_campaign
from characters.actions.members import remove_member, set_role
from characters.models import Campaign, Character, Role
from project.data.upkeep import do_round
from project.models import User
from tests.visitor import PASSWORD
from tests.world import DIARY, GM_SECRET, World, as_


@pytest.fixture
def world(db):
    world = World()
    User.objects.update(password=make_password(PASSWORD))
    return world


@pytest.fixture
def leave(client):
    def delete_account(user, password=PASSWORD):
        client.force_login(User.objects.get(pk=user.pk))
        response = client.post(reverse("delete_account"), {"password": password})
        connection.check_constraints()
        assert (response.status_code == 302) != User.objects.filter(pk=user.pk).exists()
        return response

    return delete_account


def exported(client, user):
    client.force_login(User.objects.get(pk=user.pk))
    with ZipFile(io.BytesIO(client.get(reverse("export_account")).getvalue())) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    return {name: (gzip.decompress(b) if name.endswith(".gz") else b).decode() for name, b in files.items()}


def test_a_players_export_has_their_characters_and_no_secret(client, world):
    files = exported(client, world.owner)
    assert [name.split("/")[0] for name in files] == ["account.json", *["characters"] * 4]
    account = json.loads(files["account.json"])
    assert account["campaigns"] == [{"name": world.campaign.name, "role": "player"}]
    assert world.event.text in [line["text"] for line in account["log"]]
    assert DIARY in str(files)
    assert GM_SECRET not in str(files)
    assert "md5$" not in str(files)


def test_a_gms_export_has_their_campaign(client, world):
    [campaign] = [text for name, text in exported(client, world.gm).items() if name.startswith("campaigns/")]
    assert GM_SECRET in campaign


def test_a_player_leaves_mid_fight_and_the_table_plays_on(client, world, leave):
    assert leave(world.owner, "wrong").status_code == 200
    assert leave(world.owner).status_code == 302
    assert [each.pk for each in Character.objects.filter(npc=False)] == [world.friend.pk]
    client.force_login(User.objects.get(pk=world.gm.pk))
    for tab in ("", "fight/", "log/", "notes/", "settings/"):
        assert client.get(world.campaign.get_absolute_url() + tab).status_code == 200


def test_a_gm_cannot_take_the_campaign_from_its_players(world, leave):
    assert "Hand it over" in leave(world.gm).text
    npcs = set(world.campaign.characters.filter(npc=True))
    set_role(as_(world.gm), world.campaign.pk, world.mate.pk, Role.GM)
    assert leave(world.gm).status_code == 302
    assert list(Campaign.objects.all()) == [world.campaign]
    assert set(world.campaign.characters.filter(npc=True, owner=world.mate)) == npcs


def test_players_keep_their_characters_when_a_gm_deletes_everything(world, leave):
    delete_campaign(as_(world.gm), world.campaign.pk)
    assert leave(world.gm).status_code == 302
    assert not Campaign.objects.exists()
    assert set(Character.objects.all()) == {
        world.hero,
        world.friend,
        world.veteran,
        world.loner,
        world.deleted_hero,
    }


def test_a_gm_with_no_players_takes_the_campaign_along(world, leave):
    for member in world.campaign.members.exclude(user=world.gm):
        remove_member(as_(world.gm), world.campaign.pk, member.user_id)
    assert leave(world.gm).status_code == 302
    assert not Campaign.objects.exists() and not Character.objects.filter(npc=True).exists()
    assert Character.objects.filter(pk=world.hero.pk).exists()


def test_the_only_admin_cannot_leave(world, leave):
    User.objects.filter(pk=world.mate.pk).update(is_superuser=True)
    assert "only admin" in leave(world.mate).text
    User.objects.create_superuser("heir")
    assert leave(world.mate).status_code == 302


@pytest.mark.parametrize(("days", "kept"), [(29, True), (31, False)])
def test_the_servers_round_erases_what_was_deleted_over_30_days_ago(world, monkeypatch, days, kept):
    monkeypatch.setattr("project.data.backup.daily_is_due", lambda: False)
    for model in (Campaign, Character):
        model.objects.exclude(deleted_at=None).update(deleted_at=timezone.now() - timedelta(days=days))
    do_round()
    assert Campaign.objects.filter(pk=world.deleted_campaign.pk).exists() == kept
    assert Character.objects.filter(pk=world.deleted_hero.pk).exists() == kept
    assert Character.objects.filter(pk=world.hero.pk).exists()
