"""Hidden means never sent: whatever the GM changes in secret, players get the same bytes."""

import random
import re
from contextlib import suppress
from unittest import mock

import pytest
from django.db import transaction

from characters.models import Campaign
from characters.rules.choices import Active, FixedAttack
from characters.rules.refusal import Refusal
from combat.actions import assists, combatants, departures, effects, initiative, turns, wounds
from combat.models import Combatant, PendingAttack
from combat.models.fighters import fighters_of, upcoming
from tests.combat.fight import Fight, bare
from tests.combat.secrets import ambush, change_every_secret

# The CSRF token is masked anew for each page.
TOKENS = re.compile(r'(csrfmiddlewaretoken" value|data-csrf)="\w+"')
# Keys and times differ from one run to the next, and PostgreSQL does not roll its ids back.
FRESH = re.compile(r"\w{8}(-\w{4}){3}-\w{12}|\b[0-9a-f]{16}\b|<time.*?</time>|\d{4}-\d\d-\d\d[ T][\d:.+]+")


def seen_by(user, table, fight):
    """Every reply that a player can get about the fight, refusals included, and the counter of notices."""
    kira, base = fight["Kira"], f"/campaigns/{table.campaign.pk}/"
    sheet, trooper = f"/characters/{kira.character.pk}/", fight.keys["Trooper 1"]
    addresses = [
        base + tail for tail in ("", "fight/", "fight/display/", "log/", "opponents/", "encounters/")
    ]
    addresses += ["/", base + "export/log/", base + "export/party/", f"/encounters/{fight.pk}/"]
    addresses += [f"/encounters/{fight.pk + 1}/", f"/combatants/{trooper}/", f"/combatants/{kira.key}/"]
    addresses += [sheet + tail for tail in ("", "history/", "attacks/", "assist/", "attack/strike/")]
    addresses += [f"{sheet}odds/{key}/?target={trooper}" for key in ("strike", "unarmed")]
    addresses += [each.get_absolute_url() for each in PendingAttack.objects.filter(secret=False)]
    client = table.client(user)
    replies = {address: client.get(address) for address in addresses}
    replies["live"] = client.get(fight.page, headers={"X-Live": "1", "HX-Request": "true"})
    pages = {
        name: (reply.status_code, TOKENS.sub("", reply.getvalue().decode()))
        for name, reply in replies.items()
    }
    return pages | {"notices": Campaign.objects.get().table_changes}


@pytest.fixture
def fight(table):
    return ambush(table)


def test_changing_every_secret_changes_nothing_that_a_player_gets(table, fight):
    before = seen_by(table.player, table, fight)
    missing = [name for name, page in before.items() if name != "notices" and page[0] == 404]
    assert all(name.startswith("/encounters/") for name in missing), missing
    for secret in change_every_secret(table, fight):
        after = seen_by(table.player, table, fight)
        assert [name for name in before if after[name] != before[name]] == [], secret


def in_each_world(table, fight, secrets, play):
    """What a player gets at each step of `play`, with each of the `secrets` set up first."""
    worlds = []
    for secret in secrets:
        with transaction.atomic():
            secret()
            views = (seen_by(table.player, table, fight) for _ in play())
            worlds.append([tag for view in views for tag in FRESH.sub("", str([*view.values()])).split("<")])
            transaction.set_rollback(True)
    return worlds


def test_a_hit_looks_the_same_whether_or_not_the_opponent_could_stop_it(table):
    fight = Fight(table)
    npc = fight.add("Trooper", 2, classes="jedi 4", npc=True, gear="lightsaber")
    fight.start(table.character("soldier 4"), order=["Kira", "Trooper 1", "Trooper 2"])
    could = []

    def play():
        pending = fight.attack("Kira", "unarmed", "Trooper 1", dice="19", damage_dice="4")
        could.append(pending.exchange.targets[0].answers)
        yield
        fight.next()
        yield

    plain, armed = in_each_world(
        table, fight, [list, lambda: npc.picks.create(slot="extra", entry="block")], play
    )
    assert could == [(), ("Block",)]
    assert plain == armed


@pytest.mark.parametrize("surprised", [["Kira", "Trooper 1", "Trooper 2"], ["Trooper 1", "Trooper 2"]])
def test_a_surprise_round_looks_the_same_whether_or_not_someone_hidden_acts_in_it(table, surprised):
    fight, kira = Fight(table), table.character("soldier 4")
    fight.add("Trooper", 2)
    fight.add("Lurker", hidden=True)

    def play():
        totals = {"Lurker": 40, "Kira": 30, "Trooper 1": 20, "Trooper 2": 10}
        fight.start(kira, order={name: totals[name] for name in [*fight.keys, "Kira"]}, surprised=surprised)
        yield
        while (fight.encounter.shown_round, fight.encounter.shown_turn) != (1, fight.keys["Kira"]):
            fight.next()
        yield

    def nobody_hidden():
        departures.remove(fight.gm, fight.pk, [fight.keys["Lurker"]])

    lurking, empty = in_each_world(table, fight, [list, nobody_hidden], play)
    assert lurking == empty


def test_effects_on_the_hidden_leave_no_gap_among_a_heros(table, fight):
    def play():
        effects.add_effect(fight.gm, fight.pk, [fight.keys["Kira"]], Active("", 1, "Luck", "attack"))
        yield

    def unseen_bonus():
        effects.add_effect(fight.gm, fight.pk, [fight.keys["Lurker"]], Active("prone"))

    plain, helped = in_each_world(table, fight, [list, unseen_bonus], play)
    assert plain == helped
    assert "Luck" in str(plain)


@pytest.mark.parametrize("seed", range(4))
def test_however_turns_pass_players_see_the_same_and_the_hidden_miss_no_turn(table, seed):
    Campaign.objects.update(destiny_points=True)
    fight, player = Fight(table), table.actor(table.player)
    heroes = [table.character("soldier 4", name=name, has="stone-guard") for name in ("Kira", "Oss", "Ven")]
    fight.add("Trooper", 2)
    fight.add("Lurker", 3, hidden=True)
    client, names = table.client(table.player), sorted([*fight.keys, "Kira", "Oss", "Ven"])
    random.Random(seed).shuffle(names)

    def pass_the_marker():
        marked = fight.encounter.shown
        while fight.encounter.shown == marked:
            next_turn()

    def next_turn():
        fight.next()
        hidden_turns.add(fight.turn)

    def play_unseen_turn():
        encounter = fight.encounter
        coming = upcoming(encounter, fighters_of(encounter))
        if coming == encounter.shown or Combatant.objects.get(key=coming.key).hidden:
            next_turn()

    def own_turn(step, *more):
        if (name := fight.marked[1]).startswith("Trooper"):
            return pass_the_marker()
        return step(player, fight.keys[name], *more)

    def guard(*_):
        fight.attack(fight.marked[1], "stone-guard")

    def world(hiding):
        choose, views = random.Random(seed), []
        if not hiding:
            departures.remove(fight.gm, fight.pk, [k for name, k in fight.keys.items() if "Lurker" in name])
        order = {name: 50 - at for at, name in enumerate(names) if hiding or "Lurker" not in name}
        fight.start(*heroes, order=order, surprised=["Oss"] * (seed % 2))
        steps = [
            *[lambda _: own_turn(turns.finish_turn, fight.encounter.shown.moment)] * 4,
            lambda _: pass_the_marker(),
            lambda _: own_turn(turns.delay),
            lambda _: own_turn(turns.ready, ""),
            lambda _: own_turn(guard),
            *[lambda key, step=step: step(player, key) for step in (turns.resume, turns.trigger) * 2],
            lambda key: turns.seize_turn(player, key),
        ]
        for _ in range(30):
            hidden_turns.add(fight.turn)
            for _ in range(choose.randrange(3)):
                play_unseen_turn()
            with suppress(Refusal):
                choose.choice(steps)(fight.keys[choose.choice(heroes).name])
            page = FRESH.sub("", TOKENS.sub("", client.get(fight.page).text))
            views += [*page.split("<"), Campaign.objects.get().table_changes]
        hidden_turns.add(fight.turn)
        return views, fight.encounter.round

    worlds = []
    for hiding in (False, True):
        hidden_turns = set()
        with transaction.atomic(), mock.patch("random.SystemRandom", lambda: random.Random(1)):
            worlds.append(world(hiding))
            transaction.set_rollback(True)
    (empty, _), (lurking, rounds) = worlds
    assert lurking == empty
    assert rounds > 1
    assert hidden_turns >= {(n, f"Lurker {letter}") for n in range(1, rounds) for letter in "ABC"}


def test_whoever_is_marked_early_in_a_surprise_round_is_still_caught_flat_footed(table):
    fight = Fight(table)
    fight.add("Lurker", hidden=True)
    fight.add("Trooper")
    fight.start(table.character(dex=18), order=["Lurker", "Kira", "Trooper"], surprised=["Trooper"])
    alert = fight["Kira"].sheet.reflex.total

    def defense():
        return fight.attack("Lurker", "Rifle", "Kira", dice="1").exchange.targets[0].matchup.defense

    assert defense() == alert - 4
    combatants.switch_hidden(fight.gm, fight.pk, [fight.keys["Lurker"]])
    assert fight["Kira"].sheet.reflex.total == defense() == alert - 4
    assert fight.next() == (0, "Kira")
    assert defense() == alert


def test_the_shared_display_is_a_players_view_even_for_the_gm(table, fight):
    def display():
        return TOKENS.sub("", table.client(table.gm).get(f"{fight.page}display/").text)

    before = display()
    list(change_every_secret(table, fight))
    assert display() == before
    assert "Trooper 1" in before
    assert not re.search(r"Lurker|Ambush|/30", before)


def test_players_get_words_for_opponents_until_the_gm_shows_more(table):
    fight = Fight(table)
    fight.add("Trooper", 4, **bare(hp=137))
    fight.start(table.character())
    for number, amount in ((2, 10), (3, 69), (4, 137)):
        wounds.deal_damage(fight.gm, fight.pk, [fight.keys[f"Trooper {number}"]], amount, "loss")
    client = table.client(table.player)
    page = client.get(fight.page)
    healths = {row.name: row.health for row in page.context["rows"]}
    assert [healths[f"Trooper {n}"] for n in range(1, 5)] == ["unhurt", "hurt", "badly hurt", "down"]
    assert not re.search(
        r"(?<![\w/-])(137|127|69|68)(?![\w-])", page.text + client.get(fight.page[:-6] + "log/").text
    )
    combatants.switch_numbers(fight.gm, fight.pk, [fight.keys["Trooper 2"]])
    assert "127/137" in client.get(fight.page).text


def test_attacks_either_way_show_none_of_an_opponents_figures(table):
    fight = Fight(table)
    attack = (FixedAttack("Rifle", 73, "1d6 + 2", ranged=True),)
    fight.add("Boss", **bare(hp=613, reflex=87, damage_reduction=91) | {"fixed_attacks": attack})
    fight.start(table.character("soldier 4"), order=["Kira", "Boss"])
    made = [
        fight.attack("Kira", "unarmed", "Boss", dice="20", damage_dice="4"),
        fight.attack("Kira", "strike", "Boss"),
        fight.attack("Boss", "Rifle", "Kira", dice="10", damage_dice="1"),
    ]
    addresses = [fight.page[:-6] + "log/", *(each.get_absolute_url() for each in made)]

    def figures(user):
        text = " ".join(table.client(user).get(address).text for address in addresses)
        return set(re.findall(r"(?<![\w/.-])(?:73|83|87|77|613)(?![\w/-])|reduction", text))

    assert figures(table.player) == set()
    assert figures(table.gm) >= {"73", "83", "87", "77", "reduction"}


def players_view(table, fight):
    context = table.client(table.player).get(fight.page).context
    return context["round"], [row.name + "*" * row.current for row in context["rows"]], context["up_next"]


def test_with_a_hidden_combatant_between_players_see_the_next_one_marked(table):
    fight = Fight(table)
    for name in "AHB":
        fight.add(name * 5, hidden=name == "H")
    fight.start(order=["AAAAA", "HHHHH", "BBBBB"]).next(2)
    assert players_view(table, fight) == ("Round 1", ["AAAAA", "BBBBB*"], "AAAAA")
    assert not re.search(f"HHHHH|{fight.keys['HHHHH']}", table.client(table.player).get(fight.page).text)


def test_a_hidden_combatant_who_goes_first_does_not_show_in_the_marker_or_the_round(table):
    fight = Fight(table)
    fight.add("H", hidden=True)
    fight.start(table.character(), order=["H", "Kira"])
    views = [(players_view(table, fight)[:2], fight.next())[0] for _ in range(4)]
    assert views == [("Round 1", ["Kira*"])] * 3 + [("Round 2", ["Kira*"])]
    initiative.reroll(fight.gm, fight.pk)
    assert players_view(table, fight)[1] == ["Kira*"]


def test_removing_a_hidden_combatant_on_its_turn_tells_players_only_whose_turn_it_is(table, fight):
    fight.next()
    notices = Campaign.objects.get().table_changes
    departures.remove(fight.gm, fight.pk, [fight.keys["Lurker"]])
    assert Campaign.objects.get().table_changes == notices + 1
    assert "Trooper 1*" in players_view(table, fight)[1]
    assert "Lurker" not in table.client(table.player).get(fight.page).text


def test_copies_are_numbered_without_gaps_as_they_come_into_view(table):
    fight = Fight(table)
    npc = fight.add("Trooper", 2, hidden=True)
    combatants.add_opponents(fight.gm, fight.pk, npc.pk, 2)
    combatants.switch_hidden(fight.gm, fight.pk, [fight.keys["Trooper B"]])
    assert sorted(fight.keys) == ["Trooper 1", "Trooper 2", "Trooper 3", "Trooper A"]


def test_a_hidden_attackers_hit_is_felt_but_not_named(table, fight):
    pending = fight.attack("Lurker", "Rifle", "Kira", dice="19", damage_dice="1 2")
    client = table.client(table.player)
    for address in (fight.page, pending.get_absolute_url()):
        text = client.get(address).text
        assert "Something unseen attacks" in text
        assert not re.search(f"Lurker|Rifle|{fight.keys['Lurker']}", text)


def test_a_hero_who_hinders_someone_hidden_is_seen_to_act_but_not_on_whom(table, fight):
    notices = Campaign.objects.get().table_changes
    assists.assist(fight.gm, fight["Kira"].character.pk, "suppress", fight.keys["Lurker"])
    assert Campaign.objects.get().table_changes == notices + 1
    assert "Lurker" not in str(seen_by(table.player, table, fight))


def test_something_hidden_is_refused_exactly_as_something_that_does_not_exist(table, fight):
    client, kira = table.client(table.player, htmx=True), fight["Kira"].character.pk
    miss = fight.attack("Lurker", "Rifle", "Kira", dice="1")

    def replies(combatant, attack):
        found = [
            client.get(f"/combatants/{combatant}/"),
            client.post(f"/combatants/{combatant}/", {"step": "delay"}),
            client.post(f"/characters/{kira}/attack/strike/", {"targets": combatant}),
            client.post(f"/characters/{kira}/assist/", {"kind": "suppress", "target": combatant}),
            client.get(f"/characters/{kira}/odds/strike/?target={combatant}"),
            client.get(f"/attacks/{attack}/"),
            client.post(f"/attacks/{attack}/", {"step": "apply"}),
        ]
        return [
            (r.status_code, TOKENS.sub("", r.text).replace(combatant, "").replace(attack, "")) for r in found
        ]

    assert replies(fight.keys["Lurker"], miss.key) == replies("f" * 16, "e" * 16)


def test_a_player_cannot_count_an_opponents_dice_by_typing_them(table, fight):
    client = table.client(table.player, htmx=True)
    fields = {"targets": fight.keys["Trooper 1"], "defense_dice": "1"}
    reply = client.post(f"/characters/{fight['Kira'].character.pk}/attack/strike/", fields)
    assert reply.text == "Only the GM types an opponent’s dice."
