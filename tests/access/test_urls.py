"""Walks the URL table as every kind of visitor, sending what the real pages' links and forms send."""

import re
from collections import Counter, defaultdict

import pytest
from django.urls import get_resolver, reverse

from tests.access.pages import Page, Request
from tests.access.rules import ANYONE, EDITORS, GM, RULES, TABLE, arguments
from tests.access.site import MODELS, name_of, shape_of
from tests.world import DIARY, GM_SECRET, MARKUP

pytestmark = pytest.mark.django_db


def routes(patterns=None, prefix="", namespace=""):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        route = prefix + str(pattern.pattern)
        if hasattr(pattern, "url_patterns"):
            inner = f"{pattern.namespace}:" if pattern.namespace else ""
            yield from routes(pattern.url_patterns, route, namespace + inner)
        else:
            yield f"{namespace}{pattern.name}", route


OURS = {name: route for name, route in routes() if name in RULES or not name.startswith("admin:")}


def address_of(world, name):
    values = arguments(world, name, OURS[name])
    path = reverse(name, kwargs={key: values[key] for key in re.findall(r":(\w+)>", OURS[name])})
    return path + "?pool=anything" * name.endswith("homebrew-options")


def subject_of(path):
    return path.split("/")[1:3]


def requests_to(site, name, method):
    """The bare address, and one of each shape that the pages send to it."""
    bare = Request(method, address_of(site.world, name))
    shapes = {}
    for _, request, outcome in sorted(site.crawled, key=lambda each: not each[2].worked):
        same = request.method == method and subject_of(request.path) == subject_of(bare.path)
        if same and name_of(request) == name and (outcome.worked or not shapes):
            shapes.setdefault(shape_of(request), request)
    return list(dict.fromkeys([bare, *shapes.values()]))


def leaks(site, who, outcome, request):
    """The marks of what this visitor may not see, in a reply. Repeating their own words back is no leak."""
    shown = outcome.shown
    for typed in re.findall(r"[\w-]+", str(request.address) + str(request.fields)):
        if any(mark in typed for mark in (site.world.mark, site.other.mark, GM_SECRET, DIARY)):
            shown = shown.replace(typed.lower(), "")
    allowed = {site.world.mark: TABLE, site.other.mark: {"other gm"}}
    allowed |= {GM_SECRET: GM | {"other gm"}, DIARY: EDITORS | {"other gm"}}
    if name_of(request) == "join":
        del allowed[site.world.mark]
    if who == "admin" and request.path.startswith("/admin/"):
        # The rules editor names the characters that an edit would change.
        allowed = {DIARY: EDITORS}
    found = [mark for mark, people in allowed.items() if who not in people and mark in shown]
    return [f"{who} sees “{shown[max(0, shown.index(m) - 80) :][:160]}” at {request}" for m in found]


def faults_in_refusing(site, who, request):
    outcome = site.send(who, request)
    if outcome.worked or outcome.status >= 500:
        yield f"{who} gets {outcome.status} {outcome.error} from {request}"
    if outcome.changes:
        yield f"{who} changes {list(outcome.changes)} by {request}"
    yield from leaks(site, who, outcome, request)


def none(faults):
    faults = list(dict.fromkeys(faults))
    assert not faults, "\n".join(faults)


def test_every_url_has_a_declared_rule():
    assert OURS.keys() == RULES.keys()
    assert not [name for name, n in Counter(name for name, _ in routes()).items() if n > 1 and name in RULES]


@pytest.mark.parametrize("name", [name for name in RULES if name in OURS])
def test_each_url_lets_in_exactly_those_that_its_rule_names(site, name):
    def faults(method, allowed):
        requests = requests_to(site, name, method)
        for who in sorted(ANYONE - allowed):
            for request in requests:
                yield from faults_in_refusing(site, who, request)
        for who in sorted(allowed):
            statuses = []
            for request in requests:
                outcome = site.send(who, request)
                yield from leaks(site, who, outcome, request)
                if method == "GET" and outcome.changes:
                    yield f"{request} writes {list(outcome.changes)}"
                statuses.append(outcome.status)
                # The rules of the game may still say no, with 409 or 422.
                if outcome.worked or outcome.status in (409, 422):
                    break
            else:
                yield f"{who} is refused with {statuses} by {requests[-1]}"

    methods = {"GET": RULES[name].get, "POST": RULES[name].post}
    none(fault for method, who in methods.items() if who is not None for fault in faults(method, who))


def test_other_methods_are_refused_and_change_nothing(site):
    def faults(name, rule):
        who = min(rule.get or rule.post or GM, key=lambda who: who == "anonymous")
        wrong = ["PUT", "PATCH", "DELETE"] + ["GET"] * (rule.get is None) + ["POST"] * (rule.post is None)
        for method in wrong:
            outcome = site.send(who, request := Request(method, address_of(site.world, name)))
            if outcome.status != 405 or outcome.changes:
                yield f"{request} gives {outcome.status}"

    # Django's own views decide for themselves which methods to answer.
    ours = {name: RULES[name] for name in OURS.keys() & RULES.keys() - {"admin:login", "reset_password"}}
    none(fault for name, rule in ours.items() for fault in faults(name, rule))


def test_the_admin_is_for_admins(site):
    bare = [
        Request(method, "/" + re.sub(r"\(\?P<\w+>([a-z]*)[^)]*\)\$?|<[^>]*>|\^", r"\g<1>1", route))
        for name, route in routes()
        for method in ("GET", "POST")
        if name.startswith("admin:") and name not in ("admin:login", "admin:logout")
    ]
    real = {shape_of(r): r for _, r, _ in site.crawled if (name_of(r) or "").startswith("admin:")}
    assert len(real) > 20
    requests = [r for r in (*bare, *real.values()) if name_of(r) not in (*RULES, "admin:logout")]
    none(f for who in ("gm", "anonymous") for r in requests for f in faults_in_refusing(site, who, r))


@pytest.mark.parametrize(("subject", "allowed"), [("npc", GM), ("deleted_hero", set())])
def test_an_npc_is_the_gms_alone_and_a_deleted_character_is_nobodys(site, subject, allowed):
    hero, other = (f"/characters/{each.pk}/" for each in (site.world.hero, getattr(site.world, subject)))
    requests = [
        request._replace(address=request.address.replace(hero, other))
        for name, route in OURS.items()
        if route.startswith("characters/<") and name != "character-restore"
        for method in ("GET", "POST")
        for request in requests_to(site, name, method)
        if request.address.startswith(hero)
    ]
    none(f for who in {"owner", "gm"} - allowed for r in requests for f in faults_in_refusing(site, who, r))


def swaps(request, replacements):
    """The request with one id at a time replaced, wherever it stands: path, query or field."""
    for token in set(re.findall(r"\d+|[0-9a-f-]{36}|[\w-]+", f"{request.address} {request.fields}")) | set(
        re.findall(r"[\w-]+", f"{request.address} {request.fields}")
    ):
        for other in replacements.get(token, ()):
            fields = tuple(
                (n, v.replace(token, other) if isinstance(v, str) else v) for n, v in request.fields
            )
            yield Request(request.method, request.address.replace(token, other), fields)


def working_requests(site, people):
    found = {
        (who, shape_of(r)): (who, r) for who, r, outcome in site.crawled if outcome.worked and who in people
    }
    return found.values()


def test_another_campaigns_ids_reach_nothing_of_it(site):
    by_table, twins = defaultdict(list), {}
    for table, key in site.their_keys:
        by_table[table].append(site.rows[table, key])
    for place, ((table, _), row) in enumerate(site.our_rows.items()):
        twin = by_table[table][place % len(by_table[table])]
        twins |= {
            str(row[c]): [str(twin[c])] for c in ("pk", "key", "slug") if c in row and row[c] != twin[c]
        }
    theirs, their_ids = set(site.their_keys), {key for _, key in site.their_keys}

    def faults(who, request):
        outcome = site.send(who, request)
        yield from leaks(site, who, outcome, request)
        if outcome.status >= 500:
            yield f"{outcome.error} from {request}"
        for (table, key), row in outcome.changes.items():
            links = (
                {row[f.attname] for f in MODELS[table]._meta.local_fields if f.is_relation} if row else set()
            )
            if (table, key) in theirs or links & their_ids or f"{site.other.mark} " in str(row):
                yield f"{who} reaches their {table} by {request}"

    tried = [(who, swapped) for who, r in working_requests(site, EDITORS) for swapped in swaps(r, twins)]
    assert sum(request.method == "POST" for _, request in tried) > 100
    none(fault for who, request in tried for fault in faults(who, request))


def test_a_player_who_names_a_secret_learns_nothing_of_it(site):
    world = site.world
    hidden = {str(each.pk): [str(world.npc.pk)] for each in (world.hero, world.friend)}
    hidden |= {seat.key: [world.hidden_seat.key] for seat in world.fight.combatants.all()}
    hidden |= {slug: [f"{world.mark}-{GM_SECRET}"] for slug in (world.feat.slug, "strike", "dodge")}
    hidden[str(world.event.key)] = [str(world.campaign.events.filter(secret=True).first().key)]

    def faults(request):
        outcome = site.send("owner", request)
        yield from leaks(site, "owner", outcome, request)
        said = [
            row["text"] for (table, _), row in outcome.changes.items() if table == "characters_event" and row
        ]
        if outcome.status >= 500 or f"{GM_SECRET} " in " ".join(said):
            yield f"{outcome.error} {said} from {request}"

    none(
        f
        for _, r in working_requests(site, {"owner"})
        for swapped in swaps(r, hidden)
        for f in faults(swapped)
    )


def test_every_page_that_can_be_reached_works_and_keeps_its_secrets(site):
    def faults(who, request, outcome):
        yield from leaks(site, who, outcome, request)
        if outcome.status >= 500 or not name_of(request):
            yield f"{who} gets {outcome.status} {outcome.error} from {request}"

    none(fault for each in site.crawled for fault in faults(*each))


def pages(site):
    return [(r, outcome, Page(r.address, outcome.text)) for _, r, outcome in site.crawled if outcome.is_html]


def test_text_stays_text_and_the_content_security_policy_holds_on_every_page(site):
    def faults(request, outcome, page):
        policy = outcome.headers.get("Content-Security-Policy", "")
        if "default-src 'self'" not in policy or "unsafe" in policy:
            yield f"the policy is {policy!r} at {request}"
        for tag, attributes in page.tags:
            inline = tag == "script" and "src" not in attributes and "json" not in attributes.get("type", "")
            banned = [name for name in attributes if name == "style" or name.startswith(("on", "hx-on"))]
            if inline or banned or tag in ("style", "x-injected"):
                yield f"<{tag} {banned}> at {name_of(request)}"

    assert sum("&lt;x-injected&gt;" in outcome.text for _, outcome, _ in pages(site)) > 100, MARKUP
    none(fault for each in pages(site) for fault in faults(*each))


def test_every_number_and_text_field_states_its_limit(site):
    limits = dict.fromkeys(["text", "textarea", "search", "email", "password"], ("maxlength",))
    limits["number"] = ("min", "max")
    none(
        f"{control.name} at {name_of(request)}"
        for request, _, page in pages(site)
        for _, control in page.controls
        if control.name and "readonly" not in control.attributes
        if not control.attributes.keys() >= set(limits.get(control.kind, ()))
    )
