"""Checks that a GM asks of the party: called for, so that each player rolls, or rolled in secret."""

from collections.abc import Collection, Sequence
from typing import NamedTuple
from uuid import UUID

from django.shortcuts import get_object_or_404

from characters.actions.answers import outcome
from characters.actions.rolling import check_named
from characters.actions.write import Actor, Write, campaign_write
from characters.models import Answer, CalledCheck, Character, Event
from characters.models.loading import sheet_of, sheets_of
from characters.models.party import chosen_from_party, names_of
from characters.rules.contests import edge, succeeds
from characters.rules.dice import Dice, Roll
from characters.rules.refusal import Refusal
from characters.rules.sheet import Sheet
from characters.rules.tables import DEFENSES

MOST_OPEN = 10


class Request(NamedTuple):
    """`subject` and `against` are keys of `Sheet.numbers`. With no `dc` and no `opponent`, the GM judges."""

    who: Collection[int]
    subject: str
    dc: int | None = None
    opponent: int | None = None
    against: str = ""


class Opposition(NamedTuple):
    """What a check is against: in full, without the number, and with the number but no NPC's name."""

    full: str = ""
    veiled: str = ""
    numbered: str = ""
    target: int | None = None
    roll: Roll | None = None

    @property
    def edge(self) -> int | None:
        return edge(self.roll) if self.roll else None

    @property
    def rolls(self) -> list[dict[str, object]]:
        return [{"label": "Opposing roll", **self.roll.as_json()}] if self.roll else []


def _opposition(write: Write, request: Request, dice: Dice) -> Opposition:
    if request.opponent is None:
        words = "" if request.dc is None else f"against DC {request.dc}"
        return Opposition(words, "", words, request.dc)
    opponent = get_object_or_404(Character, pk=request.opponent, campaign=write.campaign, deleted_at=None)
    sheet, roll = sheet_of(opponent), None
    if request.against in DEFENSES and sheet.ruleset.d20:
        name, number = sheet.numbers[request.against]
        target = number.total
    elif found := check_named(sheet, request.against):
        name, roll = found[0], found[1].roll(dice)
        target = roll.total
    else:
        raise Refusal(f"{opponent} cannot oppose with that.")
    # An NPC's name, and the skill that it rolls in another's place, are the GM's to tell.
    veiled = (
        f"against {sheet.numbers[request.against][0]}" if opponent.npc else f"against {opponent}’s {name}"
    )
    return Opposition(f"against {opponent}’s {name} {target}", veiled, f"{veiled} {target}", target, roll)


def _asked(write: Write, request: Request) -> tuple[str, Sequence[tuple[Character, Sheet]]]:
    assert write.campaign
    characters = chosen_from_party(write.campaign, request.who)
    sheets = sheets_of(characters)
    if not (
        names := [each.numbers[request.subject][0] for each in sheets if request.subject in each.numbers]
    ):
        raise Refusal("Nobody chosen has that skill or ability.")
    return names[0], list(zip(characters, sheets, strict=True))


def call_for_check(actor: Actor, campaign_id: int, request: Request, dice: Dice, shown: str) -> Event:
    """Players learn the "outcome" of their rolls, the "number" to beat as well, or "nothing"."""
    with campaign_write(actor, campaign_id, gm=True) as write:
        write.undoable = False
        name, party = _asked(write, request)
        opposition, calls = (
            _opposition(write, request, dice),
            CalledCheck.objects.filter(campaign=campaign_id),
        )
        waiting = Answer.objects.filter(
            call__in=calls, character__campaign=campaign_id, able=True, total=None
        )
        calls.exclude(pk__in=waiting.values("call")).delete()
        if calls.count() >= MOST_OPEN:
            raise Refusal(f"{MOST_OPEN} checks are still waiting for rolls. Close one first.")
        call = CalledCheck(
            campaign_id=campaign_id,
            subject=request.subject,
            name=name,
            against=opposition.numbered if shown == "number" else opposition.veiled,
            gm_against=opposition.full,
            target=opposition.target,
            opposing_edge=opposition.edge,
            outcome_shown=shown != "nothing",
        )
        write.create(call)
        Answer.objects.bulk_create(
            Answer(call=call, character=character, able=bool(check_named(sheet, request.subject)))
            for character, sheet in party
        )
        text = f"The GM asks {names_of(character for character, _ in party)} for {name}"
        return write.log(
            "call",
            f"{text} {call.against}".strip(),
            gm_text=f"{text} {call.gm_against}".strip(),
            gm_data={"rolls": opposition.rolls},
        )


def close_call(actor: Actor, campaign_id: int, key: UUID) -> Event:
    with campaign_write(actor, campaign_id, gm=True) as write:
        write.undoable = False
        call = get_object_or_404(CalledCheck, campaign=campaign_id, key=key)
        call.delete()
        return write.log("call", f"The call for {call.name} is closed")


def roll_in_secret(actor: Actor, campaign_id: int, request: Request, dice: Dice) -> Event:
    with campaign_write(actor, campaign_id, gm=True) as write:
        write.secret = True
        name, party = _asked(write, request)
        opposition, rolls, results = _opposition(write, request, dice), [], []
        for character, sheet in party:
            if not (found := check_named(sheet, request.subject)):
                results.append(f"{character} cannot try")
                continue
            roll, passed = found[1].roll(dice), None
            if opposition.target is not None:
                passed = succeeds(roll, opposition.target, opposition.edge, dice)
            rolls.append({"label": character.name, **roll.as_json()})
            results.append(f"{character} {roll.total} {outcome(passed)}".strip())
        title = f"Secret {name} {opposition.full}".strip()
        data = {"rolls": opposition.rolls + rolls}
        return write.log("secret check", f"{title}: {', '.join(results)}", gm_data=data)
