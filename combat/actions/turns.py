"""Passing the turn, and the changes of order that delaying, readying and destiny make."""

from characters.actions import state, timing
from characters.actions.write import Actor, Write
from characters.rules.refusal import Refusal
from combat.actions.fight import Fight, begin_turn
from combat.actions.frames import combatant_write, encounter_write
from combat.actions.resolution import finish_attacks
from combat.models import Combatant
from combat.models.fighters import Fighter
from combat.rules import turns
from combat.rules.turns import Turn


def next_turn(actor: Actor, encounter_id: int, moment: str) -> str:
    """`moment` is the turn that the GM saw, so two who press together pass it once."""
    with encounter_write(actor, encounter_id) as (write, encounter):
        if encounter.running and moment != encounter.moment:
            return "That turn had ended already."
        finish_attacks(write, encounter)
        fight = Fight(write, encounter)
        fight.advance()
        fight.log_turn()
        return ""


def _require_turn(fighter: Fighter) -> None:
    if not fighter.has_turn:
        raise Refusal(f"It is not {fighter.name}’s turn.")


def _give_up_turn(write: Write, fighter: Fighter, combatant: Combatant, news: str, gm_news: str = "") -> None:
    """Only a GM passes the turn on: a player who could would learn when a hidden combatant is next."""
    write.update(combatant, done=True)
    write.log("turn", news, gm_text=gm_news, secret=fighter.hidden)
    if write.is_gm and combatant.encounter.turn == combatant.key:
        fight = Fight(write, combatant.encounter)
        fight.advance()
        fight.log_turn()


def finish_turn(actor: Actor, key: str) -> None:
    with combatant_write(actor, key) as (write, fighter, combatant):
        _require_turn(fighter)
        _give_up_turn(write, fighter, combatant, f"{fighter.name} is done.")


def delay(actor: Actor, key: str) -> None:
    with combatant_write(actor, key) as (write, fighter, combatant):
        _require_turn(fighter)
        write.update(combatant, delaying=True)
        _give_up_turn(write, fighter, combatant, f"{fighter.name} delays.")


def _cut_in(fight: Fight, fighter: Fighter, means: str = "") -> None:
    """It takes a turn: at once when the GM says so, and next when its player does."""
    write, key = fight.write, fighter.key
    write.update(fight.seats[key], delaying=False, done=False)
    fight.seat_beside(key, fight.now.key, after=not write.is_gm)
    if write.is_gm:
        fight.give_turn(Turn(fight.now.round, key), interrupting=True)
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
        began = min(combatant.began, fight.now.round - 1)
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
    with combatant_write(actor, key) as (write, fighter, combatant):
        _require_turn(fighter)
        spend_action(write, fighter, "standard")
        write.update(combatant, readied=trigger or "An action")
        told = f"{fighter.name} readies: {trigger}" if trigger else f"{fighter.name} readies an action."
        public = f"{fighter.name} readies an action." if fighter.character.npc else told
        _give_up_turn(write, fighter, combatant, public, told)


def fire_readied(write: Write, fighter: Fighter) -> None:
    """It moves to just ahead of the turn in play. In the next round, that takes the place of its turn."""
    assert fighter.combatant is not None
    fight = Fight(write, fighter.combatant.encounter)
    fight.fighters[fighter.key], fight.seats[fighter.key] = fighter, fighter.combatant
    fight.seat_beside(fighter.key, (fight.now if fighter.hidden else fight.shown).key, after=False)
    write.update(fighter.combatant, readied="")
    if begin_turn(write, fighter, fighter.round):
        timing.end_turn(write, fighter.combatant.state_id)


def trigger(actor: Actor, key: str) -> None:
    with combatant_write(actor, key) as (write, fighter, combatant):
        if not combatant.readied:
            raise Refusal(f"{fighter.name} has nothing readied.")
        fire_readied(write, fighter)
        write.log("turn", f"{fighter.name} takes the readied action.", secret=fighter.hidden)
