"""The steps of an attack after its first roll. A GM may take any of them, so an absent player stalls none."""

from characters.actions.write import Actor
from characters.rules.dice import dice_from
from characters.rules.refusal import Refusal
from combat.actions.resolution import force_point_roll, resolving
from combat.models import PendingAttack
from combat.rules import exchange as steps


def add_force_point(actor: Actor, key: str, typed: str = "") -> PendingAttack:
    with resolving(actor, key) as resolution:
        pending, exchange = resolution.pending, resolution.exchange
        resolution.require_player_of(pending.attacker)
        attacker = resolution.fighters.get(pending.attacker)
        newer = PendingAttack.objects.filter(character=pending.character_id, attacker=pending.attacker)
        late = exchange.committed and (newer.filter(pk__gt=pending.pk).exists() or not pending.is_current)
        if attacker is None or late or not exchange.takes_force_point:
            raise Refusal("It is too late to add a Force Point to that roll.")
        bonus = force_point_roll(resolution.write, attacker, typed)
        resolution.exchange = steps.with_force_point(exchange, bonus, dice_from())
        resolution.proceed()
    return resolution.pending


def roll_damage(actor: Actor, key: str, location: str = "", typed: str = "") -> PendingAttack:
    with resolving(actor, key) as resolution:
        resolution.require_player_of(resolution.pending.attacker)
        resolution.commit(location, typed)
    return resolution.pending


def apply(actor: Actor, key: str, target_key: str = "") -> PendingAttack:
    with resolving(actor, key) as resolution:
        for target in resolution.waiting(target_key):
            resolution.require_player_of(target.side.key)
            resolution.apply(target)
    return resolution.pending


def dismiss(actor: Actor, key: str, target_key: str = "") -> PendingAttack:
    """In an encounter only the GM waves a hit away. Outside one, either side may."""
    with resolving(actor, key) as resolution:
        pending = resolution.pending
        for target in resolution.waiting(target_key):
            resolution.require_player_of(*() if pending.encounter else (target.side.key, pending.attacker))
            resolution.dismiss(target)
    return resolution.pending
