"""First aid, and helping or hindering someone else."""

from typing import NamedTuple

from characters.actions.state import AIDED
from characters.actions.write import Actor, Write
from characters.models import Event
from characters.rules.checks import Check
from characters.rules.choices import Active
from characters.rules.dice import Kind, Roll, dice_from
from characters.rules.refusal import Refusal
from combat.actions.attacks import use_up
from combat.actions.effects import put_on
from combat.actions.frames import fighter_write
from combat.actions.turns import spend_action
from combat.actions.wounds import mend
from combat.models.fighters import Fighter, within_reach
from combat.rules.account import UNSEEN, labelled
from combat.rules.turns import FULL_ROUND

KINDS = {
    "first-aid": "First aid",
    "attack": "Aid an ally’s next attack",
    "suppress": "Hinder a foe’s next attack",
    "check": "Aid an ally’s check",
}
FIRST_AID_DC = 15
TREATING_ONESELF = -5
AID_DC = 10
AID_BONUS = 2
# Where checks count 6s, either is of moderate difficulty.
POOL_DC = 1


class Result(NamedTuple):
    roll: Roll | None
    # What came of it: with the target's numbers, and without.
    told: str
    plain: str
    worked: bool = True


def _margin(check: Check, dc: int, typed: str) -> tuple[Roll, int]:
    with dice_from(typed) as dice:
        roll = check.roll(dice)
    return roll, roll.total - (dc if check.kind is Kind.D20 else POOL_DC)


def _first_aid(write: Write, medic: Fighter, patient: Fighter, typed: str) -> Result:
    sheet = medic.sheet
    line = sheet.skill(sheet.ruleset.first_aid_skill)
    obstacles = (
        (line is None, "This ruleset has no first aid."),
        (patient.sheet.play.dead, f"{patient.name} is beyond first aid."),
        (patient.sheet.droid, f"{patient.name} needs repair rather than first aid."),
        (patient.state.had_first_aid, f"{patient.name} has had first aid since the last rest."),
    )
    if obstacle := next((reason for holds, reason in obstacles if holds), ""):
        raise Refusal(obstacle)
    assert line is not None
    if item := sheet.ruleset.first_aid_item:
        kit = next((p for p in sheet.choices.possessions if p.item == item and p.carried), None)
        if kit is None:
            raise Refusal(f"First aid uses up one {sheet.library.name(item)}, and {medic.name} carries none.")
        use_up(write, medic, kit)
    check = line.best.check
    if medic.key == patient.key and check.kind is Kind.D20:
        check = check._replace(number=check.number.plus("On oneself", TREATING_ONESELF))
    roll, margin = _margin(check, FIRST_AID_DC, typed)
    if margin < 0:
        return Result(roll, "It does not help.", "It does not help.", worked=False)
    told = mend(write, patient, max(patient.sheet.level, 1) + margin)
    write.update(patient.state, had_first_aid=True)
    return Result(roll, f"{'. '.join(told.notes)}.", f"{told.plain_notes[0]}.")


def _aid(write: Write, helper: Fighter, target: Fighter, kind: str, skill: str, typed: str) -> Result:
    if helper.key == target.key:
        raise Refusal("Choose someone else.")
    label = "Hindered" if kind == "suppress" else AIDED
    if kind == "check":
        if (line := helper.sheet.skill(skill)) is None:
            raise Refusal("Choose the skill to help with.")
        check: Check | None = line.best.check
        active = Active("", AID_BONUS, label, "skill", skill, lasts="round")
    else:
        # With no d20 attack to roll, the help is simply given.
        plain = (line for line in helper.sheet.weapons.values() if not (line.feature or line.manner.sure))
        best = max(plain, key=lambda w: (w.ready, w.attack.total), default=None)
        check = Check(best.attack) if best else None
        active = Active("", -AID_BONUS if kind == "suppress" else AID_BONUS, label, "attack", lasts="attack")
    roll, margin = _margin(check, AID_DC, typed) if check else (None, 0)
    if margin < 0:
        return Result(roll, "It fails.", "It fails.", worked=False)
    if kind == "check" and target.encounter:
        put_on(write, target, active._replace(rounds_left=1), at_end=True, fresh=target.has_turn)
    else:
        put_on(write, target, active)
    told = f"{active.amount:+d} on the next {'check' if kind == 'check' else 'attack'}."
    return Result(roll, told, told)


def assist(
    actor: Actor,
    character_id: int,
    kind: str,
    target_key: str,
    skill: str = "",
    typed: str = "",
    copy: str = "",
) -> Event:
    with fighter_write(actor, character_id, copy) as (write, helper):
        if helper.down:
            raise Refusal(f"{helper.name} is down, and cannot act.")
        found = within_reach(helper, write.is_gm, [target_key])
        if not found:
            raise Refusal("That target is no longer here. Choose another.")
        target = helper if target_key == helper.key else found[0]
        if kind == "first-aid":
            result, deed = _first_aid(write, helper, target, typed), "gives first aid to"
        else:
            result = _aid(write, helper, target, kind, skill, typed)
            deed = "hinders" if kind == "suppress" else "aids"
        if helper.has_turn:
            spend_action(write, helper, FULL_ROUND if kind == "first-aid" else "standard")
        rolls = {"rolls": [labelled(KINDS[kind], result.roll)] if result.roll else []}
        told = f"{helper.name} {deed} {target.name}. {result.told}"
        public = f"{UNSEEN if helper.hidden else helper.name} {deed} {target.name}. "
        public += result.plain if target.veiled else result.told
        if target.hidden:
            # What it costs the helper is in view, though its target is not.
            public = told if helper.veiled else f"{helper.name}: {KINDS[kind]}."
        return write.log(
            "assist",
            public,
            gm_text=told,
            data={} if helper.veiled else rolls,
            gm_data=rolls,
            secret=(target.hidden and helper.veiled) or (helper.hidden and not result.worked),
            character=None if helper.character.npc else helper.subject,
        )
