"""A character's check answers the GM's call for it, from whichever page it was rolled."""

from typing import NamedTuple

from characters.actions.write import CharacterWrite
from characters.models import Answer
from characters.models.rows import rows
from characters.rules.contests import succeeds
from characters.rules.dice import RandomDice, Roll


class Verdict(NamedTuple):
    call: str = ""
    public: str = ""
    for_gm: str = ""


def outcome(passed: bool | None) -> str:
    return "" if passed is None else "success" if passed else "failure"


def _words(against: str, passed: bool | None) -> str:
    return ": ".join(filter(None, (against, outcome(passed))))


def answer_call(write: CharacterWrite, subject: str, roll: Roll, revising: str = "") -> Verdict:
    """Settles the oldest call waiting for this check, or the call whose roll is being changed."""
    # Most rolls answer nothing, and this read costs a tenth of a queryset.
    if not rows(Answer, ("id",), character_id=[write.character.pk]):
        return Verdict()
    answers = Answer.objects.filter(character=write.character, call__campaign=write.campaign)
    wanted = {"call__key": revising} if revising else {"call__subject": subject, "total": None}
    if not (answer := answers.filter(**wanted).select_related("call").first()):
        return Verdict()
    call, passed = answer.call, None
    if call.target is not None:
        passed = succeeds(roll, call.target, call.opposing_edge, RandomDice())
    if revising:
        write.update(answer, total=roll.total, passed=passed)
    else:
        # Kept from undo, which would be a free reroll.
        answers.filter(pk=answer.pk).update(total=roll.total, passed=passed, able=True)
    public = _words(call.against, passed if call.outcome_shown else None)
    return Verdict(str(call.key), public, _words(call.gm_against, passed))
