"""Undo under any run of actions. The oracle is the database itself, read whole before and after each."""

import random
from contextlib import suppress

import pytest
from django.apps import apps
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import Http404
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, precondition, rule, run_state_machine_as_test

from characters.actions import play
from characters.actions.undo import undo
from characters.models import Campaign, Event
from characters.rules.choices import Active
from characters.rules.refusal import Refusal
from combat.actions import (
    answers,
    assists,
    attacks,
    combatants,
    deeds,
    departures,
    effects,
    encounters,
    initiative,
    resolving,
    turns,
    wounds,
)
from combat.models import Combatant, PendingAttack
from combat.models.fighters import fighters_of
from combat.rules.options import options
from tests.combat.fight import Fight

TABLES = {"Character", "Possession", "PlayState", "Use", "Cooldown", "ActiveEffect"}
TABLES |= {"Encounter", "Combatant", "PendingAttack"}
ABSENT = "absent"
anyone = st.integers(0, 59)


def snapshot():
    return {
        (model.__name__, row["id"], column): value
        for model in apps.get_models()
        if model.__name__ in TABLES
        for row in model.objects.values()
        for column, value in row.items()
    }


def difference(before, after):
    pairs = {cell: (before.get(cell, ABSENT), after.get(cell, ABSENT)) for cell in before | after}
    return {cell: pair for cell, pair in pairs.items() if pair[0] != pair[1]}


def pick(things, number):
    things = list(things)
    if not things:
        raise Refusal("There is nothing to pick.")
    return things[number % len(things)]


class Evening(RuleBasedStateMachine):
    """A GM and two players take turns at random. Refusals are part of play."""

    table = fight = tally = None

    def __init__(self):
        super().__init__()
        self.savepoint, self.start, self.steps = transaction.savepoint(), snapshot(), []
        self.gm, self.pk = self.fight.gm, self.fight.pk

    def fighter(self, number):
        fighter = pick(fighters_of(self.fight.encounter), number)
        return fighter, self.table.actor(fighter.character.owner)

    def act(self, deed):
        before, newest = snapshot(), Event.objects.first().pk
        with suppress(Refusal, PermissionDenied, Http404):
            deed()
        events = [event for event in Event.objects.filter(pk__gt=newest) if event.changes]
        changed = difference(before, snapshot())
        assert events or not changed
        if events:
            self.steps.append((events, changed))

    def take_back(self, events, as_gm):
        with transaction.atomic():
            for event in events:
                undo(self.gm if as_gm else self.table.actor(event.user), event.key)
        self.tally["undone"] += 1

    @rule(who=anyone, which=anyone, whom=anyone)
    def attack(self, who, which, whom):
        def deed():
            fighter, actor = self.fighter(who)
            plan = attacks.Plan([self.fighter(whom)[0].key])
            copy = fighter.key * fighter.character.npc
            attacks.attack(actor, fighter.character.pk, pick(options(fighter.sheet), which), plan, copy)

        self.act(deed)

    @rule(which=anyone, step=st.sampled_from(["roll_damage", "add_force_point", "apply", "dismiss"]))
    def resolve(self, which, step):
        def deed():
            key = pick(PendingAttack.objects.filter(open=True) or PendingAttack.objects.all(), which).key
            getattr(resolving, step)(self.gm, key)

        self.act(deed)

    @rule(which=anyone)
    def answer(self, which):
        def deed():
            offers = [
                (action, pending.key, target.side.key, name)
                for pending in PendingAttack.objects.all()
                for target in pending.exchange.targets
                for action, names in (
                    (answers.answer, target.answers),
                    (answers.take_instead, [guard.key for guard in target.guards]),
                )
                for name in names
            ]
            action, *arguments = pick(offers, which)
            action(self.gm, *arguments)

        self.act(deed)

    @rule()
    def next_turn(self):
        self.act(self.fight.next)

    @rule(who=anyone, face=st.integers(1, 20))
    def end_turn_or_type_initiative(self, who, face):
        def deed():
            fighter, actor = self.fighter(who)
            if fighter.may_type_initiative:
                initiative.type_roll(actor, fighter.key, str(face))
            else:
                marked = pick((f for f in fighters_of(self.fight.encounter) if f.has_turn), 0)
                self.fight.end_turn(marked.name)

        self.act(deed)

    @rule(who=anyone, amount=st.integers(1, 25), change=st.sampled_from([wounds.deal_damage, wounds.heal]))
    def hit_points(self, who, amount, change):
        self.act(lambda: change(self.gm, self.pk, [self.fighter(who)[0].key], amount))

    @rule(who=anyone, amount=st.integers(1, 9))
    def on_the_sheet(self, who, amount):
        def deed():
            fighter, actor = self.fighter(who)
            play.change_hit_points(actor, fighter.character.pk, "damage", amount)

        self.act(deed)

    @rule(who=anyone, rounds=st.integers(1, 2), entry=st.sampled_from(["prone", "cover", "improved-cover"]))
    def condition(self, who, rounds, entry):
        active = Active(entry, rounds_left=rounds)
        self.act(lambda: effects.add_effect(self.gm, self.pk, [self.fighter(who)[0].key], active))

    @rule(
        who=anyone,
        step=st.sampled_from(
            [turns.delay, turns.resume, turns.trigger, turns.seize_turn, deeds.recover, deeds.second_wind]
        ),
    )
    def own_step(self, who, step):
        def deed():
            fighter, actor = self.fighter(who)
            step(actor, fighter.key)

        self.act(deed)

    @rule(step=st.sampled_from(["delay", "ready", "aid"]), whom=anyone)
    def use_the_turn(self, step, whom):
        def deed():
            seat = pick(Combatant.objects.filter(key=self.fight.encounter.turn), 0)
            if step == "aid":
                target, copy = self.fighter(whom)[0].key, seat.key * seat.character.npc
                assists.assist(self.gm, seat.character_id, "attack", target, copy=copy)
            else:
                getattr(turns, step)(self.gm, seat.key, *[""] * (step == "ready"))

        self.act(deed)

    @rule(who=anyone, change=st.sampled_from([combatants.switch_hidden, departures.remove]))
    def roster(self, who, change):
        self.act(lambda: change(self.gm, self.pk, [self.fighter(who)[0].key]))

    @rule(step=st.sampled_from(["add"] * 3 + ["reroll"] * 2 + ["end"]), hidden=st.booleans())
    def upheaval(self, step, hidden):
        deed = {
            "add": lambda: combatants.add_opponents(self.gm, self.pk, self.npc.pk, 2, hidden),
            "reroll": lambda: initiative.reroll(self.gm, self.pk),
            "end": lambda: encounters.end_encounter(self.gm, self.pk, 10),
        }
        self.act(deed[step])

    @precondition(lambda self: self.interleaves and self.steps)
    @rule(which=anyone)
    def someone_undoes_a_step_of_their_own(self, which):
        """It either does nothing, or overwrites only values that the step itself wrote."""
        events, changed = step = pick(self.steps, which)
        before = snapshot()
        try:
            self.take_back(events, as_gm=False)
        except (Refusal, Http404, PermissionDenied):
            self.tally["refused"] += 1
            assert snapshot() == before
            return
        assert difference(snapshot(), before) == changed
        self.steps.remove(step)

    def teardown(self):
        try:
            for user in (self.table.gm, self.table.player):
                assert self.table.client(user).get(self.fight.page).status_code == 200
            if self.interleaves:
                # Hypothesis leaves some rules out of a run, so every run ends with a few undos out of order.
                for which in range(min(len(self.steps), 6)):
                    self.someone_undoes_a_step_of_their_own(7 * which)
            else:
                for events, _ in reversed(self.steps):
                    self.take_back(events, as_gm=True)
                assert difference(self.start, snapshot()) == {}
        finally:
            transaction.savepoint_rollback(self.savepoint)


@pytest.fixture
def evening(table, monkeypatch):
    """Plays many evenings, and returns how often an undo went through and how often it was refused."""
    monkeypatch.setattr(random, "SystemRandom", lambda: random.Random(Event.objects.count()))
    Campaign.objects.update(destiny_points=True)
    kira = table.character("soldier 4", has="stone-guard", gear="blaster-pistol frag-grenade")
    ven = table.character(
        "jedi 3", name="Ven", owner=table.mate, has="deflect battle-strike", gear="lightsaber"
    )
    fight = Fight(table)
    npc = fight.add("Trooper", 2)
    fight.add("Lurker", hidden=True)
    fight.add("Adept", classes="jedi 3", npc=True, has="block deflect", gear="lightsaber")
    fight.start(kira, ven)

    def play_out(interleaves):
        tally = {"undone": 0, "refused": 0}
        given = {"table": table, "fight": fight, "npc": npc, "tally": tally, "interleaves": interleaves}
        machine = type("Played", (Evening,), given)
        run_state_machine_as_test(machine, settings=settings(max_examples=15, stateful_step_count=25))
        return tally

    return play_out


def test_undoing_any_run_of_actions_restores_the_state_exactly(evening):
    assert evening(interleaves=False)["undone"] > 100


def test_an_undo_never_erases_what_someone_else_has_changed(evening):
    tally = evening(interleaves=True)
    assert tally["undone"] > 10
    assert tally["refused"] > 10
