"""What a combatant does with its turn besides attacking."""

from characters.actions import state
from characters.actions.write import Actor
from characters.rules import damage
from characters.rules.damage import body_of
from characters.rules.dice import RandomDice
from characters.rules.refusal import Refusal
from combat.actions.frames import combatant_write
from combat.actions.turns import spend_action
from combat.actions.wounds import log_for, store
from combat.rules import turns
from combat.rules.account import labelled
from combat.rules.labels import health


def tick(actor: Actor, key: str, action: str, spent: bool) -> None:
    if action not in turns.ACTIONS:
        raise Refusal("A turn has a standard, a move and a swift action.")
    with combatant_write(actor, key) as (write, fighter, combatant):
        write.update(combatant, **{action: spent})
        write.log("turn", f"{fighter.name} {'spends' if spent else 'takes back'} the {action} action.")


def recover(actor: Actor, key: str) -> None:
    """Put one swift action towards a step up the condition track."""
    with combatant_write(actor, key) as (write, fighter, combatant):
        sheet = fighter.sheet
        if obstacle := turns.recovery_obstacle(sheet):
            raise Refusal(f"{fighter.name} cannot Recover: {obstacle}.")
        if not fighter.has_turn or not spend_action(write, fighter, "swift"):
            raise Refusal(f"{fighter.name} has no action to spend now.")
        swifts = turns.recovery(combatant.recovering, combatant.recovered_in, fighter.round) + 1
        enough = swifts >= sheet.recover_swifts
        write.update(combatant, recovering=0 if enough else swifts, recovered_in=fighter.round)
        if enough:
            store(write, fighter, damage.move_on_track(body_of(sheet), -1))
        progress = (
            "a step up the condition track" if enough else f"{swifts} of {sheet.recover_swifts} swift actions"
        )
        write.log("condition", f"{fighter.name} recovers: {progress}.")


def second_wind(actor: Actor, key: str) -> None:
    with combatant_write(actor, key) as (write, fighter, _):
        regained = state.second_wind(write, fighter.state, fighter.sheet)
        if fighter.has_turn:
            spend_action(write, fighter, "swift")
        deed, write.secret = f"{fighter.name} catches a second wind", fighter.encounter is None
        now = health(body_of(fighter.reload()))
        log_for(write, "healing", [(fighter, f"{deed}: {regained} hit points.", f"{deed}, and is {now}.")])


def recharge_shields(actor: Actor, key: str) -> None:
    """The table judges the actions and the check that it takes."""
    with combatant_write(actor, key) as (write, fighter, _):
        rating = state.recharge_shields(write, fighter.state, fighter.sheet)
        write.log("healing", f"{fighter.name}’s shield rating is back to {rating}.")


def survive(actor: Actor, key: str) -> None:
    """A Force Point turns a death into unconsciousness, even if one was spent in this round already."""
    with combatant_write(actor, key) as (write, fighter, _):
        saved = damage.survive(body_of(fighter.sheet))
        state.spend_force_point(write, fighter.state, fighter.sheet)
        store(write, fighter, saved)
        write.log("healing", f"{fighter.name} spends a Force Point, and is unconscious instead of dead.")


def roll_skill(actor: Actor, key: str, slug: str) -> str:
    with combatant_write(actor, key, gm=True) as (write, fighter, _):
        line = fighter.sheet.skill(slug)
        if line is None:
            raise Refusal("There is no such skill.")
        roll = line.best.check.roll(RandomDice())
        state.use_up_aid(write, fighter.sheet, slug)
        told = f"{fighter.name} rolls {line.skill.name}: {roll.total}"
        write.log("roll", told, data={"rolls": [labelled(line.skill.name, roll)]}, secret=True)
        return told
