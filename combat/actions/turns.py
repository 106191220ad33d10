"""Passing the turn, and the changes of order that delaying, readying and destiny make."""

from characters.actions import state, timing
from characters.actions.write import Actor, Write
from characters.rules.refusal import Refusal
from combat.actions.fight import Fight, begin_turn
from combat.actions.frames import combatant_write, encounter_write
from combat.actions.initiative import count_of
from combat.actions.resolution import finish_attacks
from combat.models.fighters import Fighter
from combat.rules import turns
from combat.rules.turns import Turn

ENDED_ALREADY = "That turn had ended already."


def next_turn(actor: Actor, encounter_id: int, moment: str) -> str:
    """`moment` is the turn that the GM saw, so two who press together pass it once."""
    with encounter_write(actor, encounter_id) as (write, encounter):
        if encounter.running and moment != encounter.moment:
            return ENDED_ALREADY
        fight = Fight(write, encounter)
        coming = fight.upcoming()
        # While the marker stays where it is, those in view can go on deciding.
        in_view = coming != fight.shown and not fight.seats[coming.key].hidden
        if finish_attacks(write, encounter, lambda attacker: in_view or attacker.hidden):
            fight = Fight(write, encounter)
        write.update(encounter, passes=encounter.passes + 1)
        fight.advance()
        fight.log_turn()
        return ""


def _ending_turn(write: Write, fighter: Fighter) -> Fight:
    """The fight, once whatever the fighter left undecided has been settled."""
    if not (fighter.encounter and fighter.has_turn):
        raise Refusal(f"It is not {fighter.name}’s turn.")
    finish_attacks(write, fighter.encounter, lambda attacker: attacker.key == fighter.key)
    return Fight(write, fighter.encounter)


def finish_turn(actor: Actor, key: str, moment: str) -> str:
    """`moment` is the turn that its player saw, which the GM may have passed in the same instant."""
    with combatant_write(actor, key) as (write, fighter, _):
        if moment != fighter.now.moment:
            return ENDED_ALREADY
        fight = _ending_turn(write, fighter)
        fight.end_turn_of([key])
        fight.log_turn(f"{fighter.name} is done.", secret=fighter.hidden)
        return ""


def delay(actor: Actor, key: str) -> None:
    with combatant_write(actor, key) as (write, fighter, _):
        fight = _ending_turn(write, fighter)
        write.update(fight.seats[key], delaying=True)
        fight.end_turn_of([key])
        fight.log_turn(f"{fighter.name} delays.", secret=fighter.hidden)


def _last_in_line(fight: Fight, fighter: Fighter) -> str:
    """Whom it follows. Among heroes who have cut in on the marked count, the higher modifier leads."""
    last = fight.shown.key
    if last not in fight.seats:
        return fight.now.key
    count, mine = count_of(fight.seats[last]), fighter.sheet.initiative_tiebreak
    for turn in turns.lap(fight.order, fight.shown):
        other, seat = fight.fighters[turn.key], fight.seats[turn.key]
        waiting = turn.round == fight.shown.round and count_of(seat) == count and not other.character.npc
        if waiting and turn.key != fighter.key and other.sheet.initiative_tiebreak >= mine:
            last = turn.key
    return last


def _cut_in(fight: Fight, fighter: Fighter, means: str = "") -> None:
    """It takes a turn: at once when the GM says so, and next when its player does."""
    write, key = fight.write, fighter.key
    write.update(fight.seats[key], delaying=False, done=False)
    if write.is_gm:
        fight.seat_beside(key, fight.now.key, after=False)
        fight.give_turn(Turn(fight.now.round, key), interrupting=True)
    else:
        fight.seat_beside(key, _last_in_line(fight, fighter), after=True)
    news = f"{fighter.name} acts {'now' if write.is_gm else 'next'}"
    told = f"{news}{means}."
    write.log("turn", f"{news}." if fighter.veiled else told, gm_text=told, secret=fighter.hidden)


def resume(actor: Actor, key: str) -> None:
    with combatant_write(actor, key) as (write, fighter, combatant):
        if not combatant.delaying:
            raise Refusal(f"{fighter.name} is not delaying.")
        _cut_in(Fight(write, combatant.encounter), fighter)


def seize_turn(actor: Actor, key: str) -> None:
    """A Destiny Point buys a whole turn out of order, even after its own, and its initiative moves there."""
    with combatant_write(actor, key) as (write, fighter, combatant):
        if not fighter.may_seize_turn:
            raise Refusal(
                f"{fighter.name} cannot act out of turn. That takes a Destiny Point, once an encounter."
            )
        state.spend_destiny_point(write, fighter.state, fighter.sheet)
        fight = Fight(write, combatant.encounter)
        fight.hand_on_clock(key)
        began = min(combatant.began, (fight.now if write.is_gm else fight.shown).round - 1)
        write.update(fight.seats[key], seized_turn=True, surprised=False, readied="", began=began)
        _cut_in(fight, fighter, ", for a Destiny Point")


def spend_action(write: Write, fighter: Fighter, action: str) -> bool:
    """Tick what the action costs, if the turn has that much left."""
    combatant = fighter.combatant
    assert combatant is not None
    paid = turns.paid_with(action, [name for name in turns.ACTIONS if getattr(combatant, name)])
    write.update(combatant, **dict.fromkeys(paid, True))
    return bool(paid)


def ready(actor: Actor, key: str, trigger: str) -> None:
    with combatant_write(actor, key) as (write, fighter, _):
        fight = _ending_turn(write, fighter)
        spend_action(write, fight.fighters[key], "standard")
        write.update(fight.seats[key], readied=trigger or "An action")
        fight.end_turn_of([key])
        plain = f"{fighter.name} readies an action."
        told = f"{fighter.name} readies: {trigger.rstrip('.')}." if trigger else plain
        fight.log_turn(plain if fighter.character.npc else told, fighter.hidden, told)


def fire_readied(write: Write, fighter: Fighter) -> None:
    """It moves to just ahead of the turn in play. In the next round, that takes the place of its turn."""
    assert fighter.combatant is not None
    fight = Fight(write, fighter.combatant.encounter)
    fight.fighters[fighter.key], fight.seats[fighter.key] = fighter, fighter.combatant
    fight.seat_beside(fighter.key, fighter.now.key, after=False)
    write.update(fighter.combatant, readied="")
    if begin_turn(write, fighter, fighter.round):
        timing.end_turn(write, fighter.combatant.state_id)
        write.update(fighter.combatant, done=True)


def trigger(actor: Actor, key: str) -> None:
    with combatant_write(actor, key) as (write, fighter, combatant):
        if not combatant.readied:
            raise Refusal(f"{fighter.name} has nothing readied.")
        fire_readied(write, fighter)
        write.log("turn", f"{fighter.name} takes the readied action.", secret=fighter.hidden)
