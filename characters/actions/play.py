"""What a player does on the sheet in play. Amounts arrive as changes, never as totals read earlier."""

from characters.actions import state as changes
from characters.actions import timing
from characters.actions.write import Actor, CharacterWrite, character_write
from characters.models import ActiveEffect, Event
from characters.rules import damage
from characters.rules.damage import body_of
from characters.rules.dice import dice_from, roll_d20
from characters.rules.entries import ForcePower
from characters.rules.refusal import Refusal
from characters.rules.sheet import Sheet
from characters.rules.tables import CONDITION_PENALTY, HELPLESS_STEP

FORCE_POINTS_FOR_DESTINY = 3


def condition_words(step: int) -> str:
    return "Helpless" if step >= HELPLESS_STEP else str(CONDITION_PENALTY[step] or "Normal")


def _d20_sheet(write: CharacterWrite) -> Sheet:
    sheet = write.sheet()
    if not sheet.ruleset.d20:
        raise Refusal(f"{sheet.ruleset.name} has no such rule.")
    return sheet


def _require_no_encounter(write: CharacterWrite) -> None:
    if write.state.in_encounter:
        raise Refusal(f"{write.character} is in an encounter, where the tracker keeps the time.")


def change_hit_points(
    actor: Actor, character_id: int, change: str, amount: int, kind: str = "", damage_type: str = ""
) -> Event:
    """`change` is "damage", "heal" or "bonus". Damage's `kind` is "stun", "ion", "piercing" or "loss"."""
    with character_write(actor, character_id) as write:
        sheet = write.sheet()
        body = body_of(sheet)
        if change == "heal":
            after = damage.heal(body, amount)
            text = f"{sheet.name} heals {amount}: hit points {body.hp} to {after.hp}"
        elif change == "bonus":
            after = damage.gain_bonus_hp(body, amount)
            text = f"{sheet.name} has {after.bonus_hp} bonus hit points"
        else:
            wound = damage.typed_damage(body, amount, kind, damage_type)
            after, text = wound.after, f"{sheet.name} takes {amount}. {'. '.join(wound.notes())}"
        changes.store_body(write, write.state, sheet, after)
        return write.log("damage" if change == "damage" else "healing", text)


def move_on_track(actor: Actor, character_id: int, change: int) -> Event:
    with character_write(actor, character_id) as write:
        sheet = _d20_sheet(write)
        after = damage.move_on_track(body_of(sheet), change)
        if after.condition == sheet.play.condition:
            raise Refusal("The condition track goes no further.")
        if change < 0 and not after.hp:
            raise Refusal("At 0 hit points, only healing moves a character up the track.")
        changes.store_body(write, write.state, sheet, after)
        way = "down" if change > 0 else "up"
        text = f"{sheet.name} moves {way} the condition track: {condition_words(after.condition)}"
        return write.log("condition", text)


def set_persistent(actor: Actor, character_id: int, on: bool) -> Event:
    with character_write(actor, character_id) as write:
        sheet = _d20_sheet(write)
        write.update(write.state, persistent=on)
        return write.log(
            "condition", f"{sheet.name}’s condition is {'now' if on else 'no longer'} persistent"
        )


def cheat_death(actor: Actor, character_id: int, on: bool) -> Event:
    """With `on`, for a Force Point; otherwise by someone's revivifying or the GM's word."""
    with character_write(actor, character_id) as write:
        sheet = write.sheet()
        changes.store_body(write, write.state, sheet, damage.survive(body_of(sheet)))
        if on:
            changes.spend_force_point(write, write.state, sheet)
        return write.log(
            "condition", f"{sheet.name} {'spends a Force Point to survive' if on else 'is revived'}"
        )


def try_to_wake(actor: Actor, character_id: int, stunned: bool, dice: str) -> Event:
    with character_write(actor, character_id) as write, dice_from(dice) as source:
        sheet = _d20_sheet(write)
        parts = (part for part in sheet.ability_check("con").parts if part.source != "condition")
        roll = roll_d20([(part.label, part.value) for part in parts], source)
        after = damage.try_to_wake(body_of(sheet), roll, sheet.level, stunned=stunned)
        changes.store_body(write, write.state, sheet, after)
        outcome = "dies" if after.dead else "stays down" if after.down else "wakes"
        text = f"{sheet.name} rolls {roll.total} against DC {damage.WAKING_DC} and {outcome}"
        return write.log("condition", text, data={"rolls": [{"label": "Constitution", **roll.as_json()}]})


def recharge_shields(actor: Actor, character_id: int) -> Event:
    with character_write(actor, character_id) as write:
        rating = changes.recharge_shields(write, write.state, write.sheet())
        return write.log("healing", f"{write.character}’s shield rating is back to {rating}")


def second_wind(actor: Actor, character_id: int) -> Event:
    with character_write(actor, character_id) as write:
        healed = changes.second_wind(write, write.state, write.sheet())
        return write.log(
            "healing", f"{write.character} catches a second wind and regains {healed} hit points"
        )


def next_round(actor: Actor, character_id: int) -> Event:
    """For a fight that is run without the tracker."""
    with character_write(actor, character_id) as write:
        _require_no_encounter(write)
        sheet, state = write.sheet(), write.state
        timing.end_turn(write, state.pk)
        timing.count_round(write, [state.pk])
        timing.start_turn(write, state.pk, sheet)
        timing.end_effects(write, state.pk, "attack")
        text = f"{sheet.name} starts a new round"
        if lost := max(sheet.round_damage.total, 0):
            changes.store_body(write, state, sheet, damage.lose_hit_points(body_of(sheet), lost).after)
            text += f" and loses {lost} hit points"
        return write.log("time", text)


def catch_breath(actor: Actor, character_id: int) -> Event:
    with character_write(actor, character_id) as write:
        _require_no_encounter(write)
        changes.refresh(write, write.state, write.sheet())
        return write.log(
            "rest", f"{write.character} rests a minute: the encounter’s effects end and its uses return"
        )


def rest(actor: Actor, character_id: int) -> Event:
    with character_write(actor, character_id) as write:
        _require_no_encounter(write)
        if write.state.dead:
            raise Refusal("The dead cannot rest.")
        healed = changes.rest(write, write.state, write.sheet())
        gain = ", but a persistent condition stops healing" if write.state.persistent else ""
        gain = f" and regains {healed} hit point{'s' * (healed != 1)}" if healed else gain
        return write.log("rest", f"{write.character} rests for the night{gain}")


def change_force_points(actor: Actor, character_id: int, change: int) -> Event:
    with character_write(actor, character_id) as write:
        sheet, state = _d20_sheet(write), write.state
        if change < 0:
            changes.spend_force_point(write, state, sheet)
        else:
            _gain_force_points(write, sheet, 1)
        return write.log("points", f"{sheet.name} {'spends' if change < 0 else 'gains'} a Force Point")


def _gain_force_points(write: CharacterWrite, sheet: Sheet, count: int) -> None:
    spent = min(write.state.force_points_spent, sheet.force_points.most.total)
    write.update(write.state, force_points_spent=spent - count)


def change_destiny_points(actor: Actor, character_id: int, change: int) -> Event:
    with character_write(actor, character_id) as write:
        sheet, state = _d20_sheet(write), write.state
        if change < 0:
            changes.spend_destiny_point(write, state, sheet)
        elif sheet.destiny_points.left >= sheet.destiny_points.most.total:
            raise Refusal(f"{sheet.name} can hold no more Destiny Points.")
        else:
            spent = min(state.destiny_points_spent, sheet.destiny_points.most.total)
            write.update(state, destiny_points_spent=spent - 1)
        return write.log("points", f"{sheet.name} {'spends' if change < 0 else 'regains'} a Destiny Point")


def trade_destiny(actor: Actor, character_id: int) -> Event:
    with character_write(actor, character_id) as write:
        sheet = _d20_sheet(write)
        changes.spend_destiny_point(write, write.state, sheet)
        _gain_force_points(write, sheet, FORCE_POINTS_FOR_DESTINY)
        text = f"{sheet.name} spends a Destiny Point for {FORCE_POINTS_FOR_DESTINY} Force Points"
        return write.log("points", text)


def _move_dark_side(write: CharacterWrite, sheet: Sheet, change: int) -> int:
    score = write.state.dark_side + change
    if score < 0 or (change > 0 and score > sheet.most_dark_side):
        raise Refusal(f"{sheet.name}’s Dark Side Score runs from 0 to {sheet.most_dark_side}.")
    write.update(write.state, dark_side=score)
    return score


def change_dark_side(actor: Actor, character_id: int, change: int) -> Event:
    with character_write(actor, character_id) as write:
        sheet = _d20_sheet(write)
        score = _move_dark_side(write, sheet, change)
        fallen = ", and they have fallen to the dark side" * (score >= sheet.most_dark_side)
        return write.log("points", f"{sheet.name}’s Dark Side Score is {score}{fallen}")


def atone(actor: Actor, character_id: int) -> Event:
    with character_write(actor, character_id) as write:
        sheet = _d20_sheet(write)
        if sheet.play.dark_side >= sheet.most_dark_side:
            raise Refusal("A character who has fallen to the dark side cannot buy the score down.")
        score = _move_dark_side(write, sheet, -1)
        changes.spend_force_point(write, write.state, sheet)
        return write.log("points", f"{sheet.name} spends a Force Point: Dark Side Score {score}")


def change_uses(actor: Actor, character_id: int, key: str, amount: int) -> Event:
    with character_write(actor, character_id) as write:
        sheet = write.sheet()
        (changes.spend_use if amount < 0 else changes.regain_use)(write, write.state, sheet, key)
        verb = "spends" if amount < 0 else "regains"
        return write.log("use", f"{sheet.name} {verb} a use of {sheet.library.name(key)}")


def regain_power(actor: Actor, character_id: int, key: str) -> Event:
    with character_write(actor, character_id) as write:
        sheet = write.sheet()
        if not sheet.library.find(ForcePower, key):
            raise Refusal("A Force Point brings back only a Force power.")
        changes.regain_use(write, write.state, sheet, key)
        changes.spend_force_point(write, write.state, sheet)
        return write.log("use", f"{sheet.name} spends a Force Point to regain {sheet.library.name(key)}")


def set_toggle(actor: Actor, character_id: int, key: str, amount: int) -> Event:
    """Switch a toggle or a condition on with an amount, or off with 0. Only switching it on has a cost."""
    with character_write(actor, character_id) as write:
        sheet, state = write.sheet(), write.state
        toggle = sheet.toggles.get(key) or sheet.conditions.get(key)
        if toggle is None:
            raise Refusal(f"{sheet.name} has nothing like that to switch.")
        feature = toggle.feature
        if not 0 <= amount <= toggle.most:
            raise Refusal(f"{feature.name} goes up to {toggle.most} for {sheet.name}.")
        if not amount:
            changes.switch_off(write, state, key)
        elif toggle.active:
            write.update(ActiveEffect.objects.get(pk=toggle.active.id), amount=amount)
        else:
            changes.pay_for(write, state, sheet, feature)
            changes.switch_on(write, state, sheet, feature, amount)
        setting = "off" if not amount else f"at {amount}" if toggle.most > 1 else "on"
        return write.log("toggle", f"{sheet.name}: {feature.name} {setting}")


def end_effect(actor: Actor, character_id: int, key: str) -> Event:
    with character_write(actor, character_id) as write:
        sheet = write.sheet()
        active = changes.end_effect(write, sheet, key)
        name = active.label or sheet.library.name(active.entry) or "a bonus"
        return write.log("toggle", f"{write.character}: {name} ends")
