"""An attack as one viewer sees it, with the steps that are theirs to take."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from django.db.models import Q
from django.utils.safestring import SafeString

from characters.models import Character
from characters.templatetags.rolls import rolls
from combat.models import PendingAttack
from combat.rules.account import Verdict, account
from combat.rules.exchange import DESTINY, FORCE_POINT, PLAIN_HIT, Exchange, Target

MOST_CARDS = 20


class Viewer(NamedTuple):
    is_gm: bool
    # The characters that they play.
    characters: Collection[int] = ()

    def controls(self, character_id: int) -> bool:
        return self.is_gm or character_id in self.characters


def viewer_of(user_id: int, campaign_id: int | None, is_gm: bool) -> Viewer:
    if is_gm:
        return Viewer(True)
    mine = Character.objects.filter(Q(owner=user_id) | Q(borrower=user_id), campaign=campaign_id, npc=False)
    return Viewer(False, set(mine.values_list("pk", flat=True)))


class Step(NamedTuple):
    value: str
    label: str
    primary: bool = False
    hint: str = ""


class Line(NamedTuple):
    verdict: Verdict
    tone: str
    steps: list[Step]
    # A GM could have any of several take the hit, so these are folded away.
    guards: list[Step]


class Card(NamedTuple):
    key: str
    title: str
    rolls: SafeString
    remarks: tuple[str, ...]
    lines: list[Line]
    steps: list[Step]
    # Who is being waited for, if anyone.
    status: str
    takes_dice: bool
    # The damage to roll, if the attack was rolled with real dice and so the damage probably will be.
    wants_dice: str
    secret: bool

    @property
    def hints(self) -> list[Step]:
        return [step for step in self.steps if step.hint]

    @property
    def awaits_answer(self) -> bool:
        """A hit waits for the viewer to take it or stop it."""
        return any(step.primary for line in self.lines for step in line.steps)

    @property
    def has_steps(self) -> bool:
        return bool(self.steps or any(line.steps or line.guards for line in self.lines))


def _attacker_steps(exchange: Exchange, current: bool) -> list[Step]:
    steps = []
    if not exchange.committed:
        reached = {each.slug: each for target in exchange.targets for each in exchange.locations(target)}
        ranked = sorted(reached.values(), key=lambda location: -location.margin)
        steps = [Step(f"damage:{each.slug}", each.name, each is ranked[0], each.summary) for each in ranked]
        plain = "Plain hit" if ranked else "Roll damage" if exchange.rolls_damage else "Keep it"
        steps.append(Step(f"damage:{PLAIN_HIT}", plain, not ranked))
    if exchange.takes_force_point and (current or not exchange.committed):
        steps.append(Step("force", f"Add a {FORCE_POINT}"))
    return steps


def _is_answerable(target: Target, viewer: Viewer, pending: PendingAttack) -> bool:
    """Only a GM may know that an opponent can still answer a hit that has landed."""
    return viewer.is_gm and target in pending.exchange.answerable and pending.is_answerable


def _guard_steps(verdict: Verdict, viewer: Viewer, pending: PendingAttack) -> list[Step]:
    target = verdict.target
    return [
        Step(f"guard:{target.side.key}:{guard.key}", f"{guard.name} takes it ({DESTINY})")
        for guard in target.guards
        if viewer.controls(guard.character) and (verdict.waiting or _is_answerable(target, viewer, pending))
    ]


def _target_steps(verdict: Verdict, viewer: Viewer, pending: PendingAttack) -> list[Step]:
    target, side, steps = verdict.target, verdict.target.side, []
    if verdict.waiting and viewer.controls(side.character):
        steps.append(Step(f"apply:{side.key}", "Apply" if viewer.is_gm else "Take it", primary=True))
    if steps or _is_answerable(target, viewer, pending):
        for name in target.answers:
            label = {DESTINY: f"Spend a {DESTINY}", FORCE_POINT: f"Add a {FORCE_POINT}"}.get(name, name)
            steps.append(Step(f"answer:{side.key}:{name}", label))
    if not viewer.is_gm:
        steps += _guard_steps(verdict, viewer, pending)
    either_side = viewer.controls(side.character) or viewer.controls(pending.character_id)
    if verdict.waiting and (viewer.is_gm or (either_side and not pending.encounter_id)):
        steps.append(Step(f"dismiss:{side.key}", "No effect"))
    return steps


def card(pending: PendingAttack, viewer: Viewer, latest: bool = True) -> Card:
    exchange = pending.exchange
    told = account(exchange, viewer.is_gm)
    mine = viewer.controls(pending.character_id)
    steps = _attacker_steps(exchange, latest and pending.is_current) if mine else []
    lines = [
        Line(
            verdict,
            "accent" if exchange.reaches(verdict.target) else "muted",
            _target_steps(verdict, viewer, pending),
            _guard_steps(verdict, viewer, pending) if viewer.is_gm else [],
        )
        for verdict in told.verdicts
    ]
    waiting = [verdict.target for verdict in told.verdicts if verdict.waiting]
    if viewer.is_gm and len(waiting) > 1:
        steps.append(Step("apply", "Apply to all"))
    answers = any(step.value.startswith("answer") for line in lines for step in line.steps)
    status = "Waiting to be applied" if waiting else "It can still be stopped" * answers
    if not exchange.committed:
        status = "Your choice" if mine else "Waiting for the attacker"
    takes_dice = answers or (mine and any(not step.value.startswith("apply") for step in steps))
    typed, pool = exchange.roll and exchange.roll.typed and not exchange.committed, exchange.damage_pool
    wants_dice = str(pool.rolled) if mine and typed and pool and exchange.rolls_damage else ""
    return Card(
        pending.key,
        told.title,
        rolls(told.rolls),
        told.remarks,
        lines,
        steps,
        status,
        takes_dice,
        wants_dice,
        pending.secret,
    )


def open_cards(attacks: Iterable[PendingAttack], viewer: Viewer) -> list[Card]:
    """Those that still wait for something that the viewer knows of."""
    cards = (card(each, viewer, latest=False) for each in attacks if viewer.is_gm or not each.secret)
    return [each for each in cards if each.status][:MOST_CARDS]
