"""A pending attack inside a write: how it reaches its targets, and how it is stored and logged."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Self

from django.core.exceptions import PermissionDenied
from django.http import Http404

from characters.actions import state
from characters.actions.undo import take_back
from characters.actions.write import Actor, Write, campaign_write, character_write
from characters.models import Character
from characters.models.rows import rows
from characters.rules.choices import Active
from characters.rules.damage import apply_hit, body_of, lose_hit_points
from characters.rules.dice import Roll, dice_from, roll_highest
from characters.rules.entries import ForcePower
from characters.rules.refusal import Refusal
from characters.rules.skills import SkillLine
from combat.actions.effects import put_on, strike_location
from combat.actions.wounds import mend, wound
from combat.models import Encounter, PendingAttack
from combat.models.attack import stored
from combat.models.encounter import Applying
from combat.models.fighters import Fighter, fighters_by_key, within_reach
from combat.rules import exchange as steps
from combat.rules.account import account, is_secret, known_targets
from combat.rules.attack import Attack, D20Attack, Defense
from combat.rules.exchange import DESTINY, FORCE_POINT, Exchange, Fate, Side, Target


def boost_of(fighter: Fighter, power: ForcePower | None = None) -> int:
    """The most that a Force Point could add to its roll now."""
    sheet, combatant = fighter.sheet, fighter.combatant
    if not (sheet.ruleset.d20 and sheet.force_points.left):
        return 0
    if combatant and combatant.force_point_in == fighter.round:
        return 0
    if power and (power.side == "dark" or (power.side == "light" and sheet.play.dark_side)):
        return 0
    return sheet.force_point_dice[1]


def blocks_against(attack: Attack, fighter: Fighter) -> dict[str, SkillLine]:
    return dict(fighter.sheet.blocks(not attack.melee, isinstance(attack, D20Attack) and attack.blast))


def open_answers(exchange: Exchange, target: Target, fighter: Fighter) -> tuple[str, ...]:
    """How the target could still stop it."""
    if exchange.heals or not exchange.opposed or target.stopped:
        return ()
    answers: list[str] = []
    attack = exchange.attack
    bodily = not isinstance(attack, D20Attack) or (attack.against is Defense.REFLEX and not attack.sure)
    if bodily and not (target.reaction or fighter.down):
        answers += blocks_against(attack, fighter)
    reach = target.reaction_roll and target.reaction_roll.total + boost_of(fighter) >= exchange.block_dc
    if reach and FORCE_POINT not in target.reaction:
        answers.append(FORCE_POINT)
    return (*answers, DESTINY) if fighter.sheet.destiny_points.left else tuple(answers)


class Resolution:
    """A pending attack inside a write. Take steps, then `save`."""

    def __init__(self, write: Write, pending: PendingAttack, exchange: Exchange) -> None:
        self.write, self.pending, self.exchange = write, pending, exchange
        self.before = exchange if pending.pk else None
        self.provisional = dict(pending.provisional or {})
        self.answerable_in = pending.answerable_in
        self._fighters: dict[str, Fighter] | None = None

    @classmethod
    def begin(cls, write: Write, fighter: Fighter, exchange: Exchange, targets: Iterable[Fighter]) -> Self:
        encounter = fighter.encounter
        pending = PendingAttack(
            campaign=write.campaign,
            encounter=encounter,
            character=fighter.character,
            attacker=fighter.key,
            moment=fighter.now.moment,
        )
        resolution = cls(write, pending, exchange)
        resolution._fighters = {each.key: each for each in (*targets, fighter)}
        return resolution

    @property
    def fighters(self) -> dict[str, Fighter]:
        """Those of both sides who are still here."""
        if self._fighters is None:
            sides = (self.exchange.attacker, *(target.side for target in self.exchange.targets))
            self._fighters = fighters_by_key(self.write.campaign, self.pending.encounter, sides)
        return self._fighters

    def require_player_of(self, *keys: str) -> None:
        playing = (
            self.fighters[key].played_by(self.write.actor.user_id) for key in keys if key in self.fighters
        )
        if not (self.write.is_gm or any(playing)):
            raise PermissionDenied("That step is for another player, or the GM.")

    def waiting(self, key: str) -> list[Target]:
        """The target with this key or, with none, all that wait."""
        known = known_targets(self.exchange, self.write.is_gm)
        chosen = [t for t in self.exchange.waiting if t in known and key in ("", t.side.key)]
        if not chosen:
            raise Refusal("That has been settled already.")
        return chosen

    def proceed(self) -> None:
        """Go on to damage, unless the attacker has a choice to make or real dice to type."""
        exchange = self.exchange
        typing = exchange.roll is not None and exchange.roll.typed and exchange.rolls_damage
        if not (exchange.pauses or typing):
            self.commit()

    def commit(self, location: str = "", typed: str = "") -> None:
        with dice_from(typed) as dice:
            self.exchange = exchange = steps.committed(self.exchange, location, dice)
        attacker = self.fighters.get(exchange.attacker.key)
        if attacker and exchange.lasts and not exchange.fizzled:
            amount = (exchange.tier_number or 1) + exchange.extra_amount
            put_on(self.write, attacker, Active(exchange.used, amount, lasts=exchange.lasts))
        for target in exchange.waiting:
            self.offer(target)

    def _guards(self, fighter: Fighter) -> list[Fighter]:
        """Those in view who could take its hit. No hero is asked to shield an NPC from another hero."""
        if not fighter.sheet.house.destiny_points:
            return []
        attacker = self.fighters.get(self.exchange.attacker.key)
        heroes_would = not fighter.character.npc or bool(attacker and attacker.character.npc)
        return [
            each
            for each in within_reach(fighter, secrets=False)
            if each.key not in (fighter.key, self.exchange.attacker.key)
            and (each.character.npc or (heroes_would and not fighter.hidden))
            and not each.down
            and each.sheet.destiny_points.left
        ]

    def offer(self, target: Target) -> None:
        """Apply it to the target, or leave it waiting with the answers that are open."""
        fighter, encounter = self.fighters.get(target.side.key), self.pending.encounter
        # Outside an encounter nobody hurts another's character unasked.
        applying = encounter.applying if encounter else Applying.ON_TAP
        harmless = self.exchange.heals or not self._has_consequence(target)
        if fighter is None or harmless or applying == Applying.AT_ONCE:
            self.apply(target)
            return
        answers, guards = open_answers(self.exchange, target, fighter), self._guards(fighter)
        # Whether a hit waits must not depend on what an opponent could do about it.
        seat = fighter.combatant if fighter.character.npc else None
        asked = (seat.hits_wait if seat else answers) or any(not each.character.npc for each in guards)
        if encounter and applying != Applying.ON_TAP and not asked:
            target = self.apply(target)
            if answers or guards:
                self.answerable_in = encounter.passes
        sides = tuple(each.side for each in guards)
        self.exchange = self.exchange.with_target(replace(target, answers=answers, guards=sides))

    def reopen(self, target: Target) -> None:
        """Put back what it did to the target, so that it waits again."""
        take_back(self.write, self.provisional.pop(target.side.key))
        self.exchange = self.exchange.with_target(
            replace(target, fate=Fate.WAITING, notes=(), plain_notes=())
        )

    def _has_consequence(self, target: Target) -> bool:
        hit = self.exchange.hit(target)
        return bool(hit.amount or hit.steps or target.location)

    def apply(self, target: Target, guard: Fighter | None = None) -> Target:
        """To the target, or to a `guard` in its place."""
        fighter = guard or self.fighters.get(target.side.key)
        if fighter is None:
            return self.dismiss(target, "No longer here")
        veiled = fighter.veiled or bool(guard and target.side.veiled)
        side = replace(target.side, hidden=target.side.hidden or fighter.hidden, veiled=veiled)
        with self.write.noting() as changes:
            target = self._land(replace(target, side=side, fate=Fate.APPLIED, answers=(), guards=()), fighter)
        if guard:
            # Players see who steps in, but not what an opponent pays for it.
            paid = (f"{guard.name} spends a {DESTINY} and takes it instead", *target.notes)
            plain = (f"{guard.name} takes it instead", *target.plain_notes) if guard.veiled else paid
            target = replace(target, notes=paid, plain_notes=plain)
        elif self.pending.encounter_id:
            self.provisional[side.key] = changes
        self.exchange = self.exchange.with_target(target)
        return target

    def _land(self, target: Target, fighter: Fighter) -> Target:
        exchange = self.exchange
        before = fighter.sheet.current_hit_points
        if exchange.heals:
            per_level = exchange.tier.healing_per_level if exchange.tier else 0
            amount = per_level * fighter.sheet.level + (exchange.damage.total if exchange.damage else 0)
            target = replace(target, **mend(self.write, fighter, amount)._asdict())
        elif self._has_consequence(target):
            result = apply_hit(body_of(fighter.sheet), exchange.hit(target))
            target = replace(target, **wound(self.write, fighter, result)._asdict())
            if target.location:
                strike_location(self.write, fighter, target.location.slug, exchange.attacker.hidden)
        self._rebound(fighter.sheet.current_hit_points - before)
        return target

    def _rebound(self, change: int) -> None:
        """What a change in the target's hit points does to the attacker's."""
        exchange, attacker = self.exchange, self.fighters.get(self.exchange.attacker.key)
        if attacker and exchange.drains and change < 0:
            told = mend(self.write, attacker, -change)
        elif attacker and exchange.takes_toll and change > 1:
            told = wound(self.write, attacker, lose_hit_points(body_of(attacker.sheet), change // 2))
        else:
            return
        remark = f"{exchange.attacker.name}: {', '.join(told.notes).lower()}"
        self.exchange = replace(exchange, remarks=(*exchange.remarks, remark))

    def dismiss(self, target: Target, *notes: str) -> Target:
        target = replace(target, fate=Fate.DISMISSED, answers=(), guards=(), notes=notes, plain_notes=notes)
        self.exchange = self.exchange.with_target(target)
        return target

    def store(self) -> None:
        exchange, pending = self.exchange, self.pending
        columns = {
            "record": stored(exchange),
            "open": exchange.is_open,
            "secret": is_secret(exchange),
            "provisional": self.provisional or None,
            "answerable_in": self.answerable_in,
        }
        if pending.pk:
            self.write.update(pending, **columns)
        else:
            for name, value in columns.items():
                setattr(pending, name, value)
            self.write.create(pending)
        pending.exchange = exchange

    def save(self) -> PendingAttack:
        """Store it, and log what is new in it for each audience."""
        self.store()
        exchange, before = self.exchange, self.before
        public, told = account(exchange, secrets=False), account(exchange, secrets=True)
        if before:
            public = public.since(None if is_secret(before) else account(before, secrets=False))
            told = told.since(account(before, secrets=True))
        # A choice that changes no roll still closes the card that players are looking at.
        unseen = before is not None and before.committed == exchange.committed and not public.has_news
        secret = self.pending.secret or unseen
        heroes = (
            self.fighters.get(side.key) for side in (exchange.attacker, *(t.side for t in exchange.targets))
        )
        subjects = [fighter.subject for fighter in heroes if fighter and fighter.subject]
        self.write.log(
            "attack",
            told.text if secret else public.text,
            data={} if secret else {"rolls": public.rolls},
            gm_text=told.text if told != public else "",
            gm_data={"rolls": told.rolls} if secret or told != public else {},
            secret=secret,
            character=self._subject(subjects, secret),
        )
        return self.pending

    def _subject(self, subjects: list[Character], secret: bool) -> Character | None:
        """The event goes in the history of the actor's own character, or else of the first that has one."""
        known = [character for character in subjects if secret or not character.npc]
        mine = [each for each in known if self.write.actor.user_id in (each.owner_id, each.borrower_id)]
        return next(iter(known if self.write.is_gm else mine), None)


@contextmanager
def resolving(actor: Actor, key: str) -> Iterator[Resolution]:
    found = rows(PendingAttack, ("campaign_id", "character_id"), key=[key])
    if not found:
        raise Http404
    campaign_id, character_id = found[0]
    frame = campaign_write(actor, campaign_id) if campaign_id else character_write(actor, character_id)
    with frame as write:
        pending = PendingAttack.objects.select_related("encounter").filter(key=key).first()
        if pending is None or (pending.secret and not write.is_gm):
            raise Http404
        resolution = Resolution(write, pending, pending.exchange)
        yield resolution
        resolution.save()


def force_point_roll(write: Write, fighter: Fighter, typed: str) -> Roll:
    if not boost_of(fighter):
        raise Refusal(f"{fighter.name} has no Force Point to spend in this round.")
    state.spend_force_point(write, fighter.state, fighter.sheet)
    if fighter.combatant:
        write.update(fighter.combatant, force_point_in=fighter.round)
    with dice_from(typed) as dice:
        return roll_highest(*fighter.sheet.force_point_dice, dice)


def _open_attacks(write: Write, encounter: Encounter) -> Iterator[Resolution]:
    for pending in PendingAttack.objects.filter(
        campaign=encounter.campaign_id, open=True, encounter=encounter
    ):
        pending.encounter = encounter
        yield Resolution(write, pending, pending.exchange)


def finish_attacks(write: Write, encounter: Encounter, due: Callable[[Side], bool]) -> bool:
    """As the turn passes, each attacker that is `due` and has not chosen gets the best location in reach."""
    undecided = [
        resolution
        for resolution in _open_attacks(write, encounter)
        if not resolution.exchange.committed and due(resolution.exchange.attacker)
    ]
    for resolution in undecided:
        resolution.commit()
        resolution.save()
    return bool(undecided)


def dismiss_all(write: Write, encounter: Encounter) -> None:
    for resolution in _open_attacks(write, encounter):
        resolution.exchange = replace(resolution.exchange, committed=True, boost=0)
        for target in resolution.exchange.waiting:
            resolution.dismiss(target)
        resolution.store()
