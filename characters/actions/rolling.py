"""Rolls that have no target: checks, free formulas, and what can be added to a check afterwards."""

from typing import Any
from uuid import UUID

from characters.actions.answers import Verdict, answer_call
from characters.actions.state import spend_force_point, use_up_aid
from characters.actions.write import Actor, CharacterWrite, character_write
from characters.models import Event
from characters.rules.checks import Check
from characters.rules.dice import Kind, Roll, dice_from, roll_formula, roll_highest, usual_kind
from characters.rules.formula import parse
from characters.rules.refusal import Refusal
from characters.rules.sheet import Sheet


def check_named(sheet: Sheet, key: str) -> tuple[str, Check, str] | None:
    """The title, the check and the kind of reroll of one of `sheet.numbers`, if it can be rolled."""
    kind, _, subject = key.partition(".")
    if kind == "skill" and (line := sheet.skill(subject)) and (best := line.best).usable:
        stand_in = f" (with {best.skill.name})" * (best is not line)
        return line.skill.name + stand_in, best.check, line.reroll or best.reroll
    if kind == "check" and subject in sheet.scores:
        return sheet.library.ability_name(subject), sheet.check(subject), ""
    if key == "grapple" and sheet.ruleset.d20:
        return "Grapple", Check(sheet.grapple), ""
    return None


def _check(sheet: Sheet, key: str, modifier: int) -> tuple[str, Check, str]:
    if not (found := check_named(sheet, key)):
        raise Refusal(f"{sheet.name} cannot roll that.")
    title, check, reroll = found
    return title, check._replace(number=check.number.plus("Modifier", modifier)), reroll


def _log(write: CharacterWrite, kind: str, text: str, title: str, roll: Roll, **more: Any) -> Event:
    """A check with a `key` may answer a GM's call; one with a `call` changes its answer."""
    key, call = more.get("key", ""), more.get("call", "")
    verdict = answer_call(write, key, roll, call) if key or call else Verdict()
    data = {
        "title": title,
        "rolls": [roll.as_json()],
        **more,
        "call": verdict.call,
        "verdict": verdict.public,
    }
    text = f"{write.character} {text}: {roll.total}"
    gm_text = verdict.for_gm and f"{text} ({verdict.for_gm})"
    return write.log(
        kind, f"{text} ({verdict.public})" if verdict.public else text, gm_text=gm_text, data=data
    )


def _can_boost(sheet: Sheet, roll: Roll) -> bool:
    return roll.kind is Kind.D20 and sheet.force_points.left > 0


def roll_check(actor: Actor, character_id: int, key: str, modifier: int = 0, dice: str = "") -> Event:
    with character_write(actor, character_id) as write, dice_from(dice) as source:
        sheet = write.sheet()
        title, check, reroll = _check(sheet, key, modifier)
        roll = check.roll(source)
        # A reroll is the same check, so it keeps the help.
        modifier += use_up_aid(write, sheet, key.removeprefix("skill."))
        offers = {"key": key, "modifier": modifier, "reroll": reroll, "boost": _can_boost(sheet, roll)}
        return _log(write, "check", f"rolls {title}", title, roll, **offers)


def roll_freely(actor: Actor, character_id: int, formula: str, kind: str = "", dice: str = "") -> Event:
    with character_write(actor, character_id) as write, dice_from(dice) as source:
        parsed = parse(formula)
        values = write.sheet().formula_values if parsed.terms else {}
        roll = roll_formula(parsed, Kind(kind) if kind else usual_kind(parsed), values, source)
        return _log(write, "roll", f"rolls {parsed}", "Free roll", roll)


def follow_up(actor: Actor, character_id: int, event: UUID, offer: str, dice: str = "") -> Event:
    """Take up what the character's latest check offers: "boost" with a Force Point, or "reroll"."""
    with character_write(actor, character_id) as write, dice_from(dice) as source:
        last = Event.objects.filter(character=write.character, kind="check").first()
        if last is None or last.key != event or not last.data.get(offer):
            raise Refusal("It is too late to change that roll.")
        sheet, title, first = write.sheet(), last.data["title"], Roll.from_json(last.data["rolls"][0])
        call = last.data.get("call", "")
        if offer == "boost":
            spend_force_point(write, write.state, sheet)
            roll = first.joined(roll_highest(*sheet.force_point_dice, source))
            return _log(write, "check", f"adds a Force Point to {title}", title, roll, call=call)
        second = _check(sheet, last.data["key"], last.data["modifier"])[1].roll(source)
        roll = first if last.data["reroll"] == "better" and first.total >= second.total else second
        text = f"rerolls {title} ({first.total}, then {second.total})"
        note = f"Rolled {first.total}, then {second.total}; the {last.data['reroll']} counts."
        return _log(write, "check", text, title, roll, boost=_can_boost(sheet, roll), note=note, call=call)
