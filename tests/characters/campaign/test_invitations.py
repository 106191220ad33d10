from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from characters.actions import invitations
from characters.actions.campaigns import clear_expired, create_campaign, delete_campaign
from characters.actions.members import remove_member
from characters.models import Campaign, Invitation, Member
from characters.models.access import role_in
from characters.models.invitation import MOST_USES
from project.models import User
from tests.visitor import PASSWORD

ACCOUNT = {"username": "dash", "password1": PASSWORD, "password2": PASSWORD}


@pytest.fixture
def invitation(table):
    return invitations.invite(table.actor(table.gm), table.campaign.pk)


def test_whoever_starts_a_campaign_runs_it(table):
    client = table.client(table.stranger)
    assert "No campaigns yet" in client.get("/").text
    assert client.post("/campaigns/new/", {"name": "Core", "ruleset": "chess"}).status_code == 422
    assert client.post("/campaigns/new/", {"name": "x" * 101, "ruleset": "saga"}).status_code == 422
    reply = client.post("/campaigns/new/", {"name": "Core", "ruleset": "saga"})
    campaign = Campaign.objects.get(name="Core", ruleset="saga")
    assert reply.url == campaign.get_absolute_url()
    assert role_in(table.stranger.pk, campaign) == "gm"
    home = client.get("/").text
    assert "Core" in home and "Outer Rim" not in home


def test_a_gm_makes_a_link_that_the_database_does_not_hold(table):
    client, page = table.client(table.gm), f"/campaigns/{table.campaign.pk}/invite/"
    shown = client.post(page, {"days": 1}, follow=True).text
    invitation = Invitation.objects.get()
    assert f"http://testserver/join/{invitation.token}/" in shown
    assert invitation.expires_at - timezone.now() < timedelta(days=1)
    assert invitation.token not in str([*Invitation.objects.values(), *table.campaign.events.values()])
    assert Client().get(f"/join/{invitation.key}{'0' * 24}/").status_code == 404
    assert client.post(page, {"days": 999}).status_code == 409


def test_a_newcomer_signs_up_through_the_link(table, invitation):
    client = Client()
    reply = client.post(invitation.get_absolute_url(), ACCOUNT, follow=True)
    assert "You have no character here yet" in reply.text
    assert role_in(User.objects.get(username="dash").pk, table.campaign) == "player"


def test_someone_signed_in_joins_only_by_saying_so_and_only_once(table, invitation):
    client, link = table.client(table.stranger), invitation.get_absolute_url()
    assert "Join Outer Rim" in client.get(link).text
    assert role_in(table.stranger.pk, table.campaign) is None
    for _ in range(2):
        assert client.post(link).url == table.campaign.get_absolute_url()
    assert client.get(link).url == table.campaign.get_absolute_url()
    assert Invitation.objects.get().uses_left == MOST_USES - 1
    table.client(table.gm).post(link)
    assert role_in(table.gm.pk, table.campaign) == "gm"


@pytest.mark.parametrize(
    "end",
    [
        lambda table, key: invitations.revoke(table.actor(table.gm), table.campaign.pk, key),
        lambda table, key: Invitation.objects.update(expires_at=timezone.now()),
        lambda table, key: Invitation.objects.update(uses_left=0),
        lambda table, key: delete_campaign(table.actor(table.gm), table.campaign.pk),
        lambda table, key: remove_member(table.actor(table.gm), table.campaign.pk, table.mate.pk),
    ],
    ids=["revoked", "expired", "used up", "campaign deleted", "member removed"],
)
def test_a_link_that_has_ended_lets_nobody_in(table, invitation, end):
    end(table, invitation.pk)
    for client in (Client(), table.client(table.stranger)):
        reply = client.post(invitation.get_absolute_url(), ACCOUNT)
        assert reply.status_code == 404 and "Outer Rim" not in reply.text
    assert not User.objects.filter(username="dash").exists()
    assert not Member.objects.filter(user=table.stranger).exists()
    clear_expired()
    assert not Invitation.objects.exists()


def test_a_full_campaign_makes_no_account(table, invitation, monkeypatch):
    monkeypatch.setattr(invitations, "MOST_MEMBERS", 3)
    assert "is full" in Client().post(invitation.get_absolute_url(), ACCOUNT).text
    assert not User.objects.filter(username="dash").exists()


def test_a_gm_cannot_revoke_another_campaigns_link(table, invitation):
    other = create_campaign(table.actor(table.stranger), "Core", "saga")
    reply = table.client(table.stranger).post(f"/campaigns/{other.pk}/invite/{invitation.pk}/revoke/")
    assert reply.status_code == 404 and Invitation.objects.exists()


def test_the_gm_is_told_when_no_phone_could_open_the_link(table, settings):
    client, path = table.client(table.gm), f"/campaigns/{table.campaign.pk}/invite/"
    settings.ALLOWED_HOSTS = ["127.0.0.1"]
    assert "Only this computer" in client.get(path, headers={"Host": "127.0.0.1:8000"}).text
    settings.DATAPAD_LAN_URL = "http://192.168.1.5:8000"
    assert "Only this computer" not in client.get(path, headers={"Host": "127.0.0.1:8000"}).text
