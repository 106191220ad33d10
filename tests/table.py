"""A campaign with people at it, in a database that holds the shipped rules."""

import pytest
from django.test import Client

from tests.building import hero


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup, django_db_blocker):
    from characters.packs.loader import load_shipped

    with django_db_blocker.unblock():
        load_shipped()


@pytest.fixture
def packs(db):
    """Loads the packs again only if a transactional test has emptied the database."""
    from characters.packs.loader import load_shipped

    load_shipped()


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
