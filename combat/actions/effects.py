"""Conditions and bonuses put on combatants, and the clock that counts them down."""

from collections.abc import Collection
from typing import Any

from characters.actions import state
from characters.actions.write import Actor, Write
from characters.models import ActiveEffect
from characters.rules.choices import Active
from characters.rules.entries import Feature, HitLocation
from characters.rules.refusal import Refusal
from characters.rules.sheet import Sheet
from combat.actions.frames import combatant_write
from combat.actions.wounds import change_each, log_for
from combat.models.fighters import Fighter
from combat.rules import turns
from combat.rules.labels import effect_name, is_public

MOST_EFFECTS = 100


def clock(bearer: Fighter, now: turns.Turn | None = None) -> dict[str, Any]:
    """The columns that make an effect end just before the count on which it began."""
    encounter = bearer.encounter
    if encounter is None:
        return {}
    usable = encounter.combatants.all() if bearer.hidden else encounter.combatants.filter(hidden=False)
    seats = {key: rest for key, *rest in usable.values_list("key", "state_id", "began")}
    now = now or (bearer.now if encounter.runs_ahead else encounter.now)
    # A hidden combatant's turn must not move what players see, so the next turn in view keeps the time.
    for turn in (now, *turns.lap(encounter.order, now)):
        if turn.key in seats:
            state_id, began = seats[turn.key]
            return {"clock_id": state_id, "fresh": began < turn.round}
    return {}


def put_on(write: Write, fighter: Fighter, active: Active, **timing: Any) -> None:
    """It replaces itself, and the others of its group, rather than stacking."""
    sheet = fighter.sheet
    if len(sheet.play.actives) >= MOST_EFFECTS:
        raise Refusal(f"{fighter.name} can be under at most {MOST_EFFECTS} effects.")
    if active.rounds_left is not None and not timing:
        timing = clock(fighter)
    timing |= {"lasts": active.lasts, "rounds_left": active.rounds_left}
    if feature := sheet.library.find(Feature, active.entry):
        state.switch_on(write, fighter.state, sheet, feature, active.amount, **timing)
        return
    if active.entry:
        state.switch_off(write, fighter.state, active.entry)
    columns = {name: value for name, value in active._asdict().items() if name != "id"}
    write.create(ActiveEffect(state=fighter.state, **columns | timing))


def strike_location(write: Write, fighter: Fighter, slug: str, by_hidden: bool) -> None:
    """Its effects last through the target's next turn."""
    location = fighter.sheet.library.find(HitLocation, slug)
    if location and (location.effects or location.reminder):
        active = Active(slug, lasts="encounter", rounds_left=1)
        begun = fighter.has_turn and not (by_hidden and fighter.marked_early)
        put_on(write, fighter, active, at_end=True, fresh=begun)


def _checked(sheet: Sheet, active: Active) -> Active:
    if not active.entry:
        return active._replace(lasts=active.lasts or "encounter")
    toggle = sheet.conditions.get(active.entry) or sheet.toggles.get(active.entry)
    if toggle is None:
        raise Refusal(f"{sheet.name} cannot have that.")
    lasts = active.lasts or toggle.feature.toggle or "held"
    return active._replace(amount=max(min(active.amount, toggle.most), 1), lasts=lasts)


def add_effect(actor: Actor, encounter_id: int, keys: Collection[str], active: Active) -> str:
    """A condition with a blank `lasts` lasts as long as it usually does."""

    def change(write: Write, fighter: Fighter) -> tuple[str, str]:
        effect = _checked(fighter.sheet, active)
        if (toggle := fighter.sheet.toggles.get(effect.entry)) and not toggle.active:
            state.pay_for(write, fighter.state, fighter.sheet, toggle.feature)
        if not fighter.sheet.shields.most.total:
            # What a shield that has since gone had lost is nothing to a new one.
            write.update(fighter.state, shield_lost=0)
        put_on(write, fighter, effect)
        rounds = effect.rounds_left
        span = f" for {rounds} round{'s' * (rounds != 1)}" if rounds else ""
        name = f"{fighter.name}: {effect_name(fighter.sheet, effect)}"
        return f"{name}{span}.", f"{name}." * is_public(fighter.sheet, effect)

    return change_each(actor, encounter_id, keys, "effect", change)


def end_effect(actor: Actor, key: str, effect: str) -> None:
    with combatant_write(actor, key, gm=True) as (write, fighter, combatant):
        active = state.end_effect(write, fighter.sheet, effect)
        write.secret = not combatant.encounter.running
        told = f"{fighter.name}: {effect_name(fighter.sheet, active)} ends."
        log_for(write, "effect", [(fighter, told, told * is_public(fighter.sheet, active))])
