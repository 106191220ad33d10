import pytest
from django.contrib.auth.models import Group

from characters.actions.library import save_edits
from characters.models import Pack
from characters.models.library.desk import Desk, Edit, campaign_pack
from project.models import User


@pytest.fixture
def boss(table):
    return User.objects.create(username="boss", is_staff=True, is_superuser=True)


@pytest.fixture
def saga(packs):
    return Pack.objects.get(slug="saga")


@pytest.fixture
def brew(table):
    """Saves entries as the GM's homebrew."""

    def save(*entries):
        pack = campaign_pack(table.campaign)
        edits = [Edit(Desk(pack).own.get(entry.slug), entry) for entry in entries]
        save_edits(table.actor(table.gm), pack, edits, "Saved")

    return save


@pytest.fixture
def editor(table):
    """The browser of someone who is a rules editor and nothing more."""
    user = User.objects.create(username="editor")
    user.groups.add(Group.objects.get(name="Rules editors"))
    return table.client(user)


@pytest.fixture
def home(saga):
    return f"/admin/characters/pack/{saga.pk}/"
