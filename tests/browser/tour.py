"""Every page of the site: the URL table, and what only a form, a setting or a fault leads to."""

import io
import re
from collections import defaultdict
from itertools import chain
from typing import NamedTuple
from unittest.mock import patch

from django.apps import apps
from django.db import transaction
from django.http import HttpResponse
from django.test import Client, RequestFactory, override_settings
from django.urls import reverse

from characters.actions import campaigns
from characters.actions.identity import set_score_method
from characters.actions.library import save_edits, save_pack
from characters.actions.new_character import store_character
from characters.actions.personal import save_notes
from characters.actions.play import change_hit_points
from characters.actions.write import campaign_write
from characters.models import Member, Notes, Pack
from characters.models.library.desk import Edit
from characters.rules.dice import RandomDice
from characters.rules.entries import Feature
from combat.actions import encounters
from combat.actions.sample import create_sample
from project.accounts.passwords import link_for
from project.accounts.signup import first_admin_path
from project.models import User
from tests.access.pages import Page
from tests.access.rules import RULES
from tests.access.test_urls import OURS, address_of, routes
from tests.building import hero
from tests.visitor import PASSWORD, session_cookie
from tests.world import World, as_

STAT_BLOCK = """Dock Guard CL 1
Medium Human nonheroic 4
Init +3; Senses Perception +7
Defenses Ref 14 (flat-footed 13), Fort 11, Will 10
hp 14; Threshold 11
Base Atk +3; Grp +4
Abilities Str 12, Dex 12, Con 12, Int 10, Wis 10, Cha 10
Feats Toughnes, Night Watch
"""
# Pages that show a player something other than what they show a GM.
TWO_SIDED = ("campaign", "campaign-settings", "house-rules", "fight", "pending-attack")


class Stop(NamedTuple):
    user: User | None
    address: str
    # With these it is a POST.
    fields: dict | None = None
    settings: dict | None = None


class Sight(NamedTuple):
    """A page as the server drew it."""

    label: str
    user: User | None
    address: str
    response: HttpResponse

    @property
    def templates(self):
        return frozenset(template.name for template in self.response.templates)


class Evening(World):
    """The world with very long names, a newcomer who has nothing and a campaign that has only just begun."""

    def __init__(self):
        super().__init__()
        self.newcomer = User.objects.create_user("newcomer", password=PASSWORD)
        self.founder = User.objects.create_user("founder")
        self.new_campaign = campaigns.create_campaign(as_(self.founder), "First Light", "saga")
        Member.objects.create(campaign=self.new_campaign, user=User.objects.create_user("recruit"))
        self.new_encounter = encounters.create_encounter(as_(self.founder), self.new_campaign.pk, "Docks", "")
        pools = campaigns.create_campaign(as_(self.founder), "Embers", "elemental")
        with campaign_write(as_(self.founder), pools.pk) as write:
            self.new_hero = store_character(write, hero("aeromancer", name="Ash"), ruleset="elemental")

    def text(self, words):
        return f"{words} Wolfeschlegelsteinhausenbergerdorffwelchevoralternwaren"

    secret = text


def upload(name, text):
    file = io.BytesIO(text.encode())
    file.name = name
    return file


def shown(names):
    return [name for name in names if RULES[name].get]


def playing(world):
    """A campaign in mid-fight, each page as the least privileged of those who may see it."""
    for name in shown(OURS):
        user = next((getattr(world, who) for who in ("owner", "gm") if who in RULES[name].get), None)
        if user and not name.startswith("admin"):
            yield Stop(user, address_of(world, name))
    sheet, campaign = world.hero.get_absolute_url(), world.campaign.get_absolute_url()
    yield Stop(world.owner, f"{sheet}build/1/?slot=feat")
    yield Stop(world.owner, f"{sheet}numbers/skill.pilot/")
    yield Stop(world.owner, "/compendium/?q=blaster")
    for slug in ("jedi", "wookiee", "blaster-pistol", "surge", "block"):
        yield Stop(world.owner, f"/compendium/{slug}/")
    yield Stop(world.owner, f"{sheet}do/formula/", {"formula": "4d6"})
    yield Stop(world.owner, "/dice/?f1=7%2B12d6&defense=6%2B10d6&damage=8d6&hp=60&attacks=3")
    yield Stop(world.gm, f"{world.fight.get_absolute_url()}effect/?who={world.hero_seat.key}")
    yield Stop(world.gm, world.prepared.get_absolute_url())
    yield Stop(world.gm, f"{campaign}homebrew/?q=dodge")


def running(world):
    """What a GM and a teammate get in place of that."""
    for name in TWO_SIDED:
        yield Stop(world.gm, address_of(world, name))
    yield Stop(world.mate, world.hero.get_absolute_url())
    yield Stop(world.gm, f"{world.bare.get_absolute_url()}build/")


def beginning(world):
    """Pages with nothing on them yet."""
    campaign, sheet = world.new_campaign.get_absolute_url(), world.new_hero.get_absolute_url()
    tabs = "fight fight/display opponents log stash notes homebrew homebrew/history invite print"
    for tab in tabs.split():
        yield Stop(world.founder, f"{campaign}{tab}/")
    for tab in ["build", "talents", "gear", "notes", "history", "print"]:
        yield Stop(world.founder, f"{sheet}{tab}/")
    encounter = world.new_encounter.get_absolute_url()
    for address in (campaign, sheet, encounter, f"{encounter}forecast/"):
        yield Stop(world.founder, address)
    yield Stop(world.newcomer, "/")
    yield Stop(world.newcomer, "/compendium/?q=nothing+like+it")
    yield Stop(world.newcomer, world.invitation.get_absolute_url())


def sampling(world):
    """Finished heroes, and what can become of them."""
    actor = as_(world.founder)
    first, second, *_ = create_sample(actor, RandomDice(1)).characters.filter(npc=False)
    set_score_method(actor, second.pk, "points", RandomDice(1))
    change_hit_points(actor, second.pk, "damage", 500)
    for text in ("Mine", "Theirs"):
        save_notes(actor, second.pk, text, Notes().version)
    for character, tabs in ((first, ("", "build/")), (second, ("", "build/", "notes/"))):
        for tab in tabs:
            yield Stop(world.founder, character.get_absolute_url() + tab)
    # Changing a rule that sheets depend on leads to a preview.
    dodge = f"{world.campaign.get_absolute_url()}homebrew/entry/dodge/"
    editor = yield Stop(world.gm, dodge)
    sent = (dict(request.fields) for request in Page(dodge, editor.text).requests())
    fields = next(each for each in sent if each.get("do") == "save")
    yield Stop(world.gm, dodge, fields | {"toggle": ""})


def joining(world):
    """Signing up and in. This comes before the site has an admin."""
    for address in (first_admin_path(), "/accounts/login/", world.invitation.get_absolute_url()):
        yield Stop(None, address)
    admin = User.objects.create_superuser("admin")
    yield Stop(None, "/accounts/signup/", settings={"DATAPAD_OPEN_SIGNUP": True})
    yield Stop(None, "/accounts/password/forgot/", settings={"DATAPAD_SENDS_EMAIL": True})
    yield Stop(None, link_for(RequestFactory().get("/"), world.newcomer))
    yield Stop(None, "/admin/login/")
    yield Stop(admin, "/accounts/", settings={"DATAPAD_SENDS_EMAIL": True})
    yield Stop(admin, "/accounts/password/link/", {"who": world.newcomer.pk})
    signed_out = yield Stop(None, "/campaigns/new/", {"name": "Kept"})
    kept = signed_out.context["kept"]
    yield Stop(None, "/accounts/login/", {"username": "newcomer", "password": PASSWORD, "kept": kept})


def refused(world):
    """Reviews, forms with mistakes, and error pages."""
    gm, homebrew = world.gm, f"{world.campaign.get_absolute_url()}homebrew/"
    yield Stop(gm, "/import/", {"text": STAT_BLOCK, "destination": f"{world.campaign.pk}-npc"})
    yield Stop(gm, "/import/", {"text": "Nothing to read", "destination": "own"})
    yield Stop(gm, f"{homebrew}import/", {"file": upload("feats.csv", "name\nQuick Wit\n")})
    yield Stop(gm, f"{homebrew}import/", {"file": upload("a.csv", "name,cost\nAx,lots"), "rows": "weapon"})
    yield Stop(gm, f"{homebrew}new/feat/", {"name": "", "do": "save"})
    yield Stop(gm, f"{homebrew}new/feat/", {"name": "Grit", "kind": "feat", "do": "add effects"})
    yield Stop(gm, f"{world.campaign.get_absolute_url()}opponents/classes/", {"name": ""})
    yield Stop(gm, "/dice/?f1=4d")
    yield Stop(None, "/accounts/login/", {"username": "nobody", "password": "wrong"})
    yield Stop(world.owner, f"{world.hero.get_absolute_url()}do/second-wind/", {})
    yield Stop(world.owner, f"{world.campaign.get_absolute_url()}invite/")
    yield Stop(world.owner, "/nowhere/")
    yield Stop(world.owner, "/?q=%00")


def administering(world):
    """Each admin address, for one row of each kind."""
    admin = User.objects.filter(is_superuser=True).first() or User.objects.create_superuser("admin")
    pack = save_pack(as_(admin), Pack(slug="frontier", name="Frontier", summary="A supplement."))
    save_edits(as_(admin), pack, [Edit(None, Feature(slug="grit", name="Grit", kind="feat"))], "Added")
    usual = {"pk": pack.pk, "slug": "grit", "kind": "feat", "revision": pack.revisions.get().pk}
    for name, route in routes():
        wanted = re.findall(r"<(?:\w+:)?(\w+)>", route)
        if model := re.fullmatch(r"admin:([a-z]+)_([a-z]+)_(changelist|add|change|history|delete)", name):
            row = {Pack: pack, User: world.newcomer}.get(kind := apps.get_model(*model.groups()[:2]))
            yield Stop(admin, reverse(name, args=[(row or kind.objects.earliest("pk")).pk] * len(wanted)))
        elif name.startswith("admin:") and name != "admin:None" and usual.keys() >= set(wanted):
            yield Stop(admin, reverse(name, kwargs={key: usual[key] for key in wanted}))
    for address in ("characters/", "project/", f"project/user/{admin.pk}/change/", "project/user/?e=1&no=1"):
        yield Stop(admin, f"/admin/{address}")
    yield Stop(world.newcomer, "/admin/")


LEGS = (joining, playing, running, beginning, sampling, refused, administering)


def fetch(stop):
    client = Client(raise_request_exception=False, headers={"Accept-Encoding": "identity"})
    client.cookies.load(session_cookie(stop.user) if stop.user else {})
    with override_settings(**stop.settings or {}), transaction.atomic():
        if stop.fields is None:
            response = client.get(stop.address, follow=True)
        else:
            response = client.post(stop.address, stop.fields, follow=True)
        transaction.set_rollback(True)
    return response


def faults(world):
    """The error pages that no ordinary request leads to."""
    client = Client(raise_request_exception=False, enforce_csrf_checks=True)
    yield Sight("stale form", None, "/", client.post("/accounts/login/"))
    with override_settings(ALLOWED_HOSTS=["localhost"]):
        yield Sight("wrong host", None, "/", client.get("/"))
    with patch("project.accounts.signin.has_admin", side_effect=RuntimeError):
        yield Sight("fault", None, "/", client.get("/accounts/login/"))


def walk(leg, world):
    stops, response = leg(world), None
    while True:
        try:
            stop = stops.send(response)
        except StopIteration:
            return
        response = fetch(stop)
        method = "GET" if stop.fields is None else "POST"
        label = f"{leg.__name__}: {stop.user or 'stranger'} {method} {stop.address} {response.status_code}"
        yield Sight(label, stop.user, response.wsgi_request.get_full_path(), response)


def tour(world):
    """Leaves out a page whose every kind of element was on one earlier page of the same templates."""
    seen = defaultdict(list)
    for sight in chain(*(walk(leg, world) for leg in LEGS), faults(world)):
        if sight.response.get("Content-Type", "").startswith("text/html") and sight.response.content:
            tags = Page("", sight.response.text).tags
            kinds = {(tag, given.get("class"), given.get("name")) for tag, given in tags}
            if not any(kinds <= earlier for earlier in seen[sight.templates]):
                seen[sight.templates].append(kinds)
                yield sight
