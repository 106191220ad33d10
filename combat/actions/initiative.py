"""Rolling initiative, for everyone or for latecomers, and changing it by hand."""

from collections.abc import Iterable, Mapping
from typing import Any

from characters.actions.write import Actor, Write
from characters.rules.checks import Check
from characters.rules.dice import Dice, RandomDice, dice_from
from characters.rules.refusal import Refusal
from characters.rules.sheet import Sheet
from combat.actions.fight import Fight
from combat.actions.frames import combatant_write, encounter_write
from combat.models import Combatant
from combat.models.encounter import MOST_INITIATIVE
from combat.models.fighters import Fighter
from combat.rules import turns
from combat.rules.account import labelled
from combat.rules.turns import SURPRISE_ROUND, Count

# One big die settles a tie, where the table would roll off until someone won.
ROLL_OFF_SIDES = 1_000_000
Rolls = dict[str, dict[str, list[dict[str, Any]]]]


def count_of(seat: Combatant) -> Count:
    return Count(seat.initiative or 0, seat.tiebreak, seat.roll_off)


def initiative_check(sheet: Sheet) -> Check:
    return sheet.initiative.best.check if sheet.initiative else sheet.check("dex")


def _bounded(total: int) -> int:
    return max(min(total, MOST_INITIATIVE), -MOST_INITIATIVE)


def _roll(fight: Fight, keys: Iterable[str], typed: Mapping[str, int], dice: Dice) -> Rolls:
    """A group rolls once, with its lowest modifier; one who joins it later takes its count."""
    keys = list(keys)
    groups: dict[str, list[Fighter]] = {}
    for key in keys:
        groups.setdefault(fight.seats[key].group or key, []).append(fight.fighters[key])
    settled = {seat.group: count_of(seat) for key, seat in fight.seats.items() if key not in keys}
    public, everything, retypable = [], [], [key for key in fight.encounter.retypable if key not in keys]
    for group, members in groups.items():
        slowest = min(members, key=lambda member: initiative_check(member.sheet).number.total)
        total = next((typed[member.key] for member in members if member.key in typed), None)
        count = settled.get(group) if total is None else None
        if total is None and count is None:
            roll = initiative_check(slowest.sheet).roll(dice)
            total = _bounded(roll.total)
            retypable += [member.key for member in members if not member.character.npc]
            everything.append(labelled(slowest.name if len(members) == 1 else group, roll))
            public += everything[-1:] * (not any(member.character.npc for member in members))
        count = count or Count(total or 0, slowest.sheet.initiative_tiebreak, *dice.faces([ROLL_OFF_SIDES]))
        for member in members:
            fight.write.update(fight.seats[member.key], **count._asdict())
    fight.write.update(fight.encounter, retypable=retypable)
    return {"data": {"rolls": public}, "gm_data": {"rolls": everything}}


def roll_for_all(fight: Fight, typed: Mapping[str, int]) -> Rolls:
    rolls = _roll(fight, fight.seats, typed, RandomDice())
    counts = {key: count_of(seat) for key, seat in fight.seats.items()}
    fight.write.update(fight.encounter, order=turns.ranked(counts))
    return rolls


def _seat(fight: Fight, key: str) -> None:
    counts = {each: count_of(seat) for each, seat in fight.seats.items()}
    fight.write.update(fight.encounter, order=turns.joined(fight.order, counts, key))


def roll_for_latecomers(fight: Fight, keys: list[str]) -> Rolls:
    rolls = _roll(fight, keys, {}, RandomDice())
    for key in keys:
        _seat(fight, key)
    if fight.now.key not in fight.seats:
        fight.advance()
    return rolls


def reroll(actor: Actor, encounter_id: int) -> None:
    """The new order starts from its top: in this round if no turn has ended, and otherwise in the next."""
    with encounter_write(actor, encounter_id) as (write, encounter):
        fight = Fight(write, encounter)
        again = fight.at_top
        rolls = roll_for_all(fight, {})
        fight.restart(fight.shown.round if again else max(fight.shown.round + 1, SURPRISE_ROUND + 1))
        write.log("initiative", "Initiative is rolled again.", **rolls)


def set_count(write: Write, fighter: Fighter, initiative: int, **data: Any) -> None:
    assert fighter.combatant is not None
    fight = Fight(write, fighter.combatant.encounter)
    seat, again = fight.seats[fighter.key], fight.at_first_turn if fighter.hidden else fight.at_top
    if not again and fighter.key in (fight.now.key, fight.shown.key):
        raise Refusal(f"It is {fighter.name}’s turn. Delay it, or change its initiative once it has passed.")
    if not again:
        fight.hand_on_clock(fighter.key)
    write.update(seat, initiative=initiative)
    write.update(fight.encounter, retypable=[key for key in fight.encounter.retypable if key != fighter.key])
    _seat(fight, fighter.key)
    if again:
        # Players' marker is set afresh unless only someone hidden has moved.
        fight.restart(fight.shown.round, shown=not fighter.hidden)
    fight.log_turn(f"{fighter.name}’s initiative is now {initiative}.", secret=fighter.hidden, **data)


def type_roll(actor: Actor, key: str, typed: str) -> None:
    """A player's real dice take the place of the roll that was made for their hero."""
    with combatant_write(actor, key) as (write, fighter, _):
        if not fighter.may_type_initiative:
            raise Refusal(f"{fighter.name}’s initiative is settled. The GM can still change it.")
        if not typed.strip():
            raise Refusal("Type what your dice show.")
        with dice_from(typed) as dice:
            roll = initiative_check(fighter.sheet).roll(dice)
        set_count(write, fighter, _bounded(roll.total), rolls=[labelled("Initiative", roll)])
