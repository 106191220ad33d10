"""What the other side can do about a hit: stop it, or take it in someone’s place."""

from dataclasses import replace

from characters.actions import state
from characters.actions.write import Actor
from characters.rules.dice import dice_from
from characters.rules.refusal import Refusal
from combat.actions.resolution import Resolution, blocks_against, force_point_roll, open_answers, resolving
from combat.models import PendingAttack
from combat.models.fighters import fighters_by_key
from combat.rules.exchange import DESTINY, FORCE_POINT, Target

# For each earlier Block or Deflect since the defender's turn began.
REPEATED_BLOCK = -5


def _later_hits(resolution: Resolution, target_key: str) -> list[tuple[Resolution, Target]]:
    """Those that have landed on the same target since, newest first."""
    pending = resolution.pending
    assert pending.encounter is not None
    later = pending.encounter.attacks.filter(pk__gt=pending.pk, provisional__isnull=False).order_by("-pk")
    return [
        (Resolution(resolution.write, each, each.exchange), target)
        for each in later
        for target in each.exchange.targets
        if target.side.key == target_key and each.provisional and each.provisional.get(target_key)
    ]


def _reopened(resolution: Resolution, target_key: str) -> None:
    """A GM answers a hit that has landed. It is first put back, and so is each later one, to wait again."""
    target = next((each for each in resolution.exchange.answerable if each.side.key == target_key), None)
    if target is None or not resolution.write.is_gm:
        return
    if not resolution.pending.is_answerable:
        raise Refusal("That turn has passed. Undo to go back to it.")
    later = _later_hits(resolution, target_key)
    try:
        for each, hit in (*later, (resolution, target)):
            each.reopen(hit)
    except Refusal:
        raise Refusal(f"More has happened to {target.side.name} since that hit. Undo that first.") from None
    for each, _ in later:
        if fighter := each.fighters.get(target_key):
            (hit,) = each.waiting(target_key)
            answers = open_answers(each.exchange, hit, fighter)
            each.exchange = each.exchange.with_target(replace(hit, answers=answers))
        each.store()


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
                    roll = blocks_against(exchange.attack, fighter)[name].check.roll(dice)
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
    """For a Destiny Point another suffers the hit, through its own protection. The table judges its reach."""
    with resolving(actor, key) as resolution:
        _reopened(resolution, target_key)
        write, target = resolution.write, resolution.waiting(target_key)[0]
        sides = [side for side in target.guards if side.key == guard_key]
        guard = fighters_by_key(write.campaign, resolution.pending.encounter, sides).get(guard_key)
        # Any other reply would tell a player whether an opponent has a Destiny Point.
        if guard is None or guard.down or (guard.character.npc and not write.is_gm):
            raise Refusal(f"That character cannot take this hit for {target.side.name}.")
        guard = resolution.fighters.setdefault(guard_key, guard)
        resolution.require_player_of(guard_key)
        state.spend_destiny_point(write, guard.state, guard.sheet)
        resolution.apply(target, guard)
    return resolution.pending
