"""Damage and healing in a fight, and what is said of them."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from characters.actions.state import store_body
from characters.actions.write import Actor, Write
from characters.rules import damage
from characters.rules.damage import Body, Wound, body_of, played
from characters.rules.refusal import Refusal
from characters.rules.sheet import sheet
from combat.actions.frames import encounter_write
from combat.models.fighters import Fighter, chosen_fighters
from combat.rules.labels import health


class Told(NamedTuple):
    """What happened to a body: with its numbers, and without."""

    notes: tuple[str, ...]
    plain_notes: tuple[str, ...]


def store(write: Write, fighter: Fighter, body: Body) -> None:
    play = played(fighter.sheet, body)
    store_body(write, fighter.state, fighter.sheet, body)
    fighter.sheet = sheet(fighter.sheet.choices._replace(play=play), fighter.sheet.library)


def _told(notes: list[str], body: Body) -> Told:
    return Told(tuple(notes), (health(body).capitalize(),))


def wound(write: Write, fighter: Fighter, result: Wound) -> Told:
    store(write, fighter, result.after)
    offer = result.killed and fighter.sheet.ruleset.d20 and fighter.sheet.force_points.left
    return _told(result.notes() + ["A Force Point would avoid it"] * bool(offer), result.after)


def mend(write: Write, fighter: Fighter, amount: int) -> Told:
    before = body_of(fighter.sheet)
    if before.dead:
        return _told(["The dead cannot be healed"], before)
    after = damage.heal(before, amount)
    store(write, fighter, after)
    return _told(
        [f"Hit points {before.hp} to {after.hp}"] + ["Awake"] * (before.down and not after.down), after
    )


def log_for(write: Write, kind: str, said: list[tuple[Fighter, str, str]]) -> str:
    """One event about several: each fighter with its sentence in full, and the one for when it is veiled."""
    told = " ".join(sentence for _, sentence, _ in said)
    seen = [fighter for fighter, _, _ in said if not fighter.hidden]
    public = " ".join(filter(None, (plain if f.veiled else full for f, full, plain in said if not f.hidden)))
    secret = write.secret or not public
    subject = seen[0].subject if len(seen) == 1 else None
    write.log(kind, told if secret else public, gm_text=told, secret=secret, character=subject)
    return told


def change_each(
    actor: Actor,
    encounter_id: int,
    keys: Collection[str],
    kind: str,
    change: Callable[[Write, Fighter], tuple[str, str]],
) -> str:
    """Change several combatants in one step. `change` gives the two sentences that `log_for` wants."""
    with encounter_write(actor, encounter_id) as (write, encounter):
        fighters = chosen_fighters(encounter, keys)
        return log_for(write, kind, [(fighter, *change(write, fighter)) for fighter in fighters])


def _sentences(fighter: Fighter, deed: str, plain_deed: str, told: Told) -> tuple[str, str]:
    full = " ".join([f"{fighter.name} {deed}.", *(f"{note}." for note in told.notes)])
    return full, f"{fighter.name} {plain_deed}. {told.plain_notes[0]}."


def deal_damage(actor: Actor, encounter_id: int, keys: Collection[str], amount: int, kind: str = "") -> str:
    """`kind` is one that `typed_damage` knows, or else a damage type."""

    def change(write: Write, fighter: Fighter) -> tuple[str, str]:
        result = damage.typed_damage(body_of(fighter.sheet), amount, kind, damage_type=kind)
        return _sentences(fighter, f"takes {amount}", "is hit", wound(write, fighter, result))

    return change_each(actor, encounter_id, keys, "damage", change)


def heal(actor: Actor, encounter_id: int, keys: Collection[str], amount: int) -> str:
    def change(write: Write, fighter: Fighter) -> tuple[str, str]:
        return _sentences(fighter, f"is healed by {amount}", "is healed", mend(write, fighter, amount))

    return change_each(actor, encounter_id, keys, "healing", change)


def give_bonus_hit_points(actor: Actor, encounter_id: int, keys: Collection[str], amount: int) -> str:
    def change(write: Write, fighter: Fighter) -> tuple[str, str]:
        store(write, fighter, damage.gain_bonus_hp(body_of(fighter.sheet), amount))
        return f"{fighter.name} has {fighter.sheet.play.bonus_hit_points} bonus hit points.", ""

    return change_each(actor, encounter_id, keys, "healing", change)


def move_on_track(actor: Actor, encounter_id: int, keys: Collection[str], steps: int) -> str:
    def change(write: Write, fighter: Fighter) -> tuple[str, str]:
        if not fighter.sheet.ruleset.d20:
            raise Refusal(f"{fighter.name} has no condition track.")
        before = body_of(fighter.sheet)
        if steps < 0 and not before.hp:
            raise Refusal(f"{fighter.name} has no hit points, so only healing moves it up the track.")
        after = damage.move_on_track(before, steps)
        store(write, fighter, after)
        plain = f"{fighter.name} is {health(after)}." * (health(before) != health(after))
        return f"{fighter.name} is at step {after.condition} of the condition track.", plain

    return change_each(actor, encounter_id, keys, "condition", change)
