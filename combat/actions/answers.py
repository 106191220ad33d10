"""What the other side can do about a hit: stop it, or take it in someone’s place."""

from dataclasses import replace

from characters.actions import state
from characters.actions.undo import take_back
from characters.actions.write import Actor
from characters.rules.dice import dice_from
from characters.rules.refusal import Refusal
from combat.actions.resolution import Resolution, force_point_roll, open_answers, resolving
from combat.models import PendingAttack
from combat.models.fighters import fighters_by_key
from combat.rules.exchange import DESTINY, FORCE_POINT, Fate

# For each earlier Block or Deflect since the defender's turn began.
REPEATED_BLOCK = -5


def _reopened(resolution: Resolution, target_key: str) -> None:
    """An opponent answers a hit that has landed, so what the hit did is first put back."""
    pending = resolution.pending
    target = next((each for each in resolution.exchange.answerable if each.side.key == target_key), None)
    if target is None or not resolution.write.is_gm:
        return
    if not pending.is_current:
        raise Refusal("That turn has passed. Undo to go back to it.")
    try:
        take_back(resolution.write, resolution.provisional.pop(target_key))
    except Refusal:
        raise Refusal(f"More has happened to {target.side.name} since that hit. Undo that first.") from None
    target = replace(target, fate=Fate.WAITING, notes=(), plain_notes=())
    resolution.exchange = resolution.exchange.with_target(target)


def answer(actor: Actor, key: str, target_key: str, name: str, typed: str = "") -> PendingAttack:
    """The target tries to stop the hit: with a check such as Block, a Force Point on that, or its destiny."""
    with resolving(actor, key) as resolution:
        _reopened(resolution, target_key)
        write, exchange = resolution.write, resolution.exchange
        target = resolution.waiting(target_key)[0]
        resolution.require_player_of(target.side.key)
        fighter = resolution.fighters.get(target.side.key)
        if fighter is None or name not in open_answers(exchange, target, fighter):
            raise Refusal(f"{target.side.name} cannot answer that way now.")
        if fighter.combatant and fighter.character.npc:
            write.update(fighter.combatant, hits_wait=True)
        if name == DESTINY:
            state.spend_destiny_point(write, fighter.state, fighter.sheet)
            target = replace(target, reaction=f"a {DESTINY}", reaction_roll=None, stopped=True)
        else:
            if name == FORCE_POINT and target.reaction_roll:
                roll = target.reaction_roll.joined(force_point_roll(write, fighter, typed))
                name = f"{target.reaction} with a {FORCE_POINT}"
            else:
                with dice_from(typed) as dice:
                    roll = dict(fighter.sheet.blocks(not exchange.attack.melee))[name].check.roll(dice)
                if seat := fighter.combatant:
                    each = min(REPEATED_BLOCK + fighter.sheet.ledger.total("block_relief"), 0)
                    roll = roll.plus("Earlier blocks", each * seat.blocks)
                    write.update(seat, blocks=seat.blocks + 1)
            target = replace(
                target, reaction=name, reaction_roll=roll, stopped=roll.total >= exchange.block_dc
            )
        target = replace(target, answers=(), guards=())
        resolution.exchange = exchange.with_target(target)
        if resolution.exchange.reaches(target):
            resolution.offer(target)
    return resolution.pending


def take_instead(actor: Actor, key: str, target_key: str, guard_key: str) -> PendingAttack:
    """For a Destiny Point an ally suffers the hit, through its own protection. The table judges its reach."""
    with resolving(actor, key) as resolution:
        target = resolution.waiting(target_key)[0]
        sides = [side for side in target.guards if side.key == guard_key]
        guard = fighters_by_key(resolution.write.campaign, resolution.pending.encounter, sides).get(guard_key)
        if guard is None or guard.down:
            raise Refusal(f"That character cannot take this hit for {target.side.name}.")
        guard = resolution.fighters.setdefault(guard_key, guard)
        resolution.require_player_of(guard_key)
        state.spend_destiny_point(resolution.write, guard.state, guard.sheet)
        resolution.apply(target, guard)
    return resolution.pending
