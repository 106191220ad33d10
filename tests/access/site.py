"""Two campaigns that know nothing of each other, and requests to them that leave no trace."""

import io
import json
import re
from collections import Counter, defaultdict, deque
from functools import cached_property
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

from django.apps import apps
from django.contrib.auth.hashers import make_password
from django.db import connection, transaction
from django.http import SimpleCookie
from django.test import Client
from django.urls import Resolver404, resolve

from characters.models.exports import character_files
from project.models import User
from tests.access.pages import Page, Request, Upload
from tests.visitor import PASSWORD, session_cookie
from tests.world import World, picture

# Each table's ids start at a multiple of this, so that any number in a request names at most one row.
ID_SPACING = 100_000
WRITE = re.compile(r'\s*(?:INSERT(?: OR \w+)? INTO|UPDATE|DELETE FROM) "(\w+)"')
MODELS = {
    model._meta.db_table: model
    for model in apps.get_models(include_auto_created=True)
    if model._meta.app_label in ("project", "characters", "combat") and not model._meta.proxy
}
# How many requests of one shape the crawl follows: a picker has hundreds that differ only in a slug.
OF_A_SHAPE = 2


class Outcome(NamedTuple):
    status: int
    headers: dict
    text: str
    # Rows by table and key: as they are afterwards, or None if they are gone.
    changes: dict
    error: str

    @property
    def is_html(self):
        return self.headers.get("Content-Type", "").startswith("text/html")

    @property
    def wants_sign_in(self):
        return self.status == 401 or bool(re.search(r"/login/\?next=", self.headers.get("Location", "")))

    @property
    def worked(self):
        return self.status < 400 and not self.wants_sign_in

    @property
    def shown(self):
        return f"{self.text} {self.headers}".lower()


def rows_in(tables):
    return {
        (table, row["pk"]): row
        for table in tables
        for row in MODELS[table]._base_manager.order_by("pk").values("pk", *_columns(MODELS[table]))
    }


def _columns(model):
    return [field.attname for field in model._meta.local_concrete_fields]


def spread_ids():
    counted = [table for table, model in MODELS.items() if model._meta.auto_field]
    with connection.cursor() as cursor:
        for place, table in enumerate(counted, 1):
            if connection.vendor == "sqlite":
                cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
                cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [table, place * ID_SPACING])
            else:
                cursor.execute(
                    "SELECT setval(pg_get_serial_sequence(%s, 'id'), %s)", [table, place * ID_SPACING]
                )


def name_of(request):
    try:
        return resolve(request.path).view_name
    except Resolver404:
        return None


def shape_of(request):
    """What requests share when they differ only in which entry or row they are about."""
    match = resolve(request.path)
    about = {name: value for name, value in match.kwargs.items() if name in ("pk", "deed", "kind")}
    if request.path.startswith("/admin/"):
        about = {}
    if request.path.startswith("/combatants/"):
        about = match.kwargs
    fields = {*dict(request.fields), *dict(parse_qsl(urlsplit(request.address).query, True))}
    steps = [str(value).split(":")[0] for name, value in request.fields if name in ("do", "step")]
    return request.method, match.view_name, str(about), *sorted(fields), *steps


def is_worth_following(request, followed):
    shape = shape_of(request)
    # Filters on the admin's lists, and buttons in the editor, combine without end.
    most = 3 if request.path.startswith("/admin/") or "/new/" in request.path else 24
    if followed[shape] >= OF_A_SHAPE or followed[shape[:3], "any fields"] >= most:
        return False
    followed.update([shape, (shape[:3], "any fields")])
    return True


class Site:
    def __init__(self):
        spread_ids()
        shipped = rows_in(MODELS)
        self.world = World()
        self.our_rows = {key: row for key, row in rows_in(MODELS).items() if key not in shipped}
        self.other = World("quarl", "their-")
        self.their_keys = [key for key in rows_in(MODELS) if key not in shipped and key not in self.our_rows]
        people = {
            "owner": self.world.owner,
            "mate": self.world.mate,
            "gm": self.world.gm,
            "other gm": self.other.gm,
            "stranger": User.objects.create_user("stranger"),
            "admin": User.objects.create_superuser("admin"),
        }
        User.objects.update(password=make_password(PASSWORD))
        self.cookies = {"anonymous": {}}
        self.cookies |= {who: session_cookie(User.objects.get(pk=user.pk)) for who, user in people.items()}
        self.rows = rows_in(MODELS)
        self.client = Client(raise_request_exception=False)
        self.export = json.dumps(character_files([self.world.friend])[0].as_json()).encode()

    def file(self, upload):
        if upload.content is None and "image" in upload.accept:
            return picture()
        name, content = upload.name, upload.content
        if content is None:
            is_pack = "toml" in upload.accept
            name, content = ("feats.csv", b"name\nQuick Wit\n") if is_pack else ("dak.json", self.export)
        file = io.BytesIO(content)
        file.name = name
        return file

    def send(self, who, request, headers=None):
        """Makes the request, notes what it changed, and rolls that back."""
        data, written = defaultdict(list), set()
        for name, value in request.fields:
            data[name].append(self.file(value) if isinstance(value, Upload) else value)

        def note_writes(execute, sql, *rest):
            written.update(WRITE.findall(sql[:100]))
            return execute(sql, *rest)

        self.client.cookies = SimpleCookie(self.cookies[who])
        with transaction.atomic(), connection.execute_wrapper(note_writes):
            if request.method == "POST":
                response = self.client.post(request.address, data, headers=headers)
            else:
                response = self.client.generic(request.method, request.address, headers=headers)
            text = response.getvalue().decode(errors="replace")
            tables = written & MODELS.keys()
            error = repr(response.exc_info[1]) if response.exc_info else ""
            changes = {} if connection.needs_rollback else self.changes_in(tables)
            if changes and not error:
                connection.check_constraints(tables)
            transaction.set_rollback(True)
        return Outcome(response.status_code, dict(response.headers), text, changes, error)

    def changes_in(self, tables):
        after = rows_in(tables)
        gone = {key: None for key in self.rows if key[0] in tables and key not in after} if tables else {}
        return gone | {key: row for key, row in after.items() if self.rows.get(key) != row}

    @cached_property
    def crawled(self):
        """(who, request, outcome) for all that our people can reach from the home page by links and forms."""
        found = []
        for who in ("owner", "gm", "mate", "admin", "anonymous"):
            waiting = deque(Request("GET", path) for path in self.entrances(who))
            seen, shapes = set(waiting), Counter()
            while waiting:
                request = waiting.popleft()
                outcome = self.send(who, request)
                found.append((who, request, outcome))
                if request.method == "POST" and outcome.worked:
                    # A form that answers with itself and one more row would go on for ever.
                    shapes[name_of(request)] += 1
                    if shapes[name_of(request)] > OF_A_SHAPE:
                        continue
                for onward in self.onward_from(request, outcome):
                    if onward not in seen and self.is_explored(who, onward):
                        seen.add(onward)
                        if not name_of(onward) or is_worth_following(onward, shapes):
                            waiting.append(onward)
        return found

    def entrances(self, who):
        links = [self.world.invitation.get_absolute_url(), "/admin/"] * (who == "anonymous")
        links += [f"{self.world.bare.get_absolute_url()}figures/"] * (who == "gm")
        return ["/admin/" if who == "admin" else "/", "/accounts/", "/accounts/email/", *links]

    def onward_from(self, request, outcome):
        if request.method == "GET" and (location := outcome.headers.get("Location")):
            return Page(request.address, f'<a href="{location}">').requests()
        if not outcome.is_html or outcome.status != 200:
            return []
        requests = Page(request.address, outcome.text).requests()
        # What a write made has been rolled back, but a preview's own form can still be sent.
        return [] if outcome.changes else requests

    def is_explored(self, who, request):
        """Every character has the same pages, so a few stand for all."""
        world, path = self.world, request.path
        sheets = {"owner": [world.hero], "gm": [world.hero, world.npc], "mate": [world.hero]}.get(who, [])
        if who == "admin" and not path.startswith(("/admin/", "/accounts/")):
            return False
        if match := re.search(r"/new/([\w-]+)/$", path):
            # The editor is the same in each place, so only a campaign's is tried for every kind of entry.
            return path.startswith("/campaigns/") or match[1] == "feat"
        if (match := re.match(r"/characters/(\d+)/(.*)", path)) and match[2] not in (
            "",
            "restore/",
            "return/",
            "figures/",
        ):
            return int(match[1]) in [character.pk for character in sheets]
        return True
