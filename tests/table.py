"""A campaign with people at it, in a database that holds the shipped rules."""

import pytest
from django.apps import apps
from django.db.models.signals import post_migrate
from django.test import Client

from tests.building import hero


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup, django_db_blocker, tmp_path_factory):
    """Loads the packs once. Each transactional test ends by emptying the database, and a copy refills it."""
    from characters.packs.loader import load_shipped
    from project.data.backup import write_backup
    from project.data.rows import replace_rows, sqlite_file

    copy = tmp_path_factory.mktemp("packs") / "packs.sqlite3"
    with django_db_blocker.unblock():
        load_shipped()
        write_backup(copy)

    def refill(**_):
        # Django makes the rows of these two again by itself.
        models = [m for m in apps.get_models(True) if m.__name__ not in ("ContentType", "Permission")]
        with sqlite_file(copy) as alias:
            replace_rows(models, source=alias, target="default")

    post_migrate.connect(refill, sender=apps.get_app_config("characters"), weak=False)


@pytest.fixture
def packs(db):
    """Names what a test needs: the database always holds the shipped packs."""


class Table:
    """`gm`, `player` and `mate` are in `campaign`; `stranger` is not."""

    def __init__(self):
        from characters.models import Campaign, Member
        from project.models import User

        names = ("gm", "player", "mate", "stranger")
        self.gm, self.player, self.mate, self.stranger = (
            User.objects.create(username=name) for name in names
        )
        self.campaign = Campaign.objects.create(name="Outer Rim")
        for user, role in ((self.gm, "gm"), (self.player, "player"), (self.mate, "player")):
            Member.objects.create(campaign=self.campaign, user=user, role=role)

    def actor(self, user):
        from characters.actions.write import Actor

        return Actor(user.pk)

    def client(self, user, htmx=False):
        client = Client(headers={"HX-Request": "true"} if htmx else {})
        client.force_login(user, "django.contrib.auth.backends.ModelBackend")
        return client

    def character(self, *arguments, owner=None, ruleset="saga-d6", in_campaign=True, **options):
        """Stores `building.hero(...)`, owned by `player` or, for an NPC, by `gm`."""
        from characters.actions.new_character import store_character
        from characters.actions.write import table_write

        choices = hero(*arguments, **options)
        owner = owner or (self.gm if choices.npc else self.player)
        with table_write(self.actor(owner), self.campaign.pk if in_campaign else None) as write:
            return store_character(write, choices, ruleset=ruleset)

    def sheet(self, character):
        from characters.models import Character
        from characters.models.loading import sheet_of

        return sheet_of(Character.objects.get(pk=character.pk))


@pytest.fixture
def table(packs):
    return Table()
