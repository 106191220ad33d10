"""An exchange told in words and rolls: in full for a GM, or with only what players may know."""

from typing import Any, NamedTuple

from characters.rules.dice import Roll
from combat.rules.attack import D20Attack
from combat.rules.exchange import Exchange, Fate, Target

UNSEEN = "Something unseen"


class Verdict(NamedTuple):
    target: Target
    # Such as "Hit", "against Reflex 16, 12 damage", and what the damage did.
    word: str
    detail: str
    notes: tuple[str, ...]
    waiting: bool

    @property
    def sentence(self) -> str:
        said = ", ".join(filter(None, (self.word.lower(), self.detail)))
        return " ".join([f"{self.target.side.name}: {said}.", *(f"{note}." for note in self.notes)])


class Account(NamedTuple):
    title: str
    rolls: list[dict[str, Any]]
    verdicts: list[Verdict]
    remarks: tuple[str, ...]

    @property
    def text(self) -> str:
        sentences = [f"{each}." for each in (self.title, *self.remarks)]
        return " ".join([*sentences, *(verdict.sentence for verdict in self.verdicts)])

    @property
    def has_news(self) -> bool:
        return bool(self.rolls or self.verdicts or self.remarks)

    def since(self, earlier: "Account | None") -> "Account":
        """Only what the earlier account did not say."""
        if earlier is None:
            return self
        said = {verdict.sentence for verdict in earlier.verdicts}
        return Account(
            self.title,
            [roll for roll in self.rolls if roll not in earlier.rolls],
            [verdict for verdict in self.verdicts if verdict.sentence not in said],
            tuple(remark for remark in self.remarks if remark not in earlier.remarks),
        )


def labelled(label: str, roll: Roll) -> dict[str, Any]:
    return {"label": label, **roll.as_json()}


def known_targets(exchange: Exchange, secrets: bool) -> list[Target]:
    """Of a hidden attacker's targets, players know only those that felt it."""
    if secrets:
        return list(exchange.targets)
    seen = [target for target in exchange.targets if not target.side.hidden]
    if not exchange.attacker.hidden:
        return seen
    return [target for target in seen if exchange.committed and (exchange.reaches(target) or target.reaction)]


def is_secret(exchange: Exchange) -> bool:
    if known_targets(exchange, secrets=False):
        return False
    return exchange.attacker.hidden or (exchange.attacker.veiled and bool(exchange.targets))


def _word(exchange: Exchange, target: Target) -> str:
    outcome = exchange.outcome(target)
    if target.fate is Fate.DISMISSED:
        return "No effect"
    if target.stopped:
        return "Partly stopped" if exchange.reaches(target) else "Stopped"
    if exchange.fizzled:
        return "Failed"
    if exchange.heals:
        return "Healed" if target.fate is Fate.APPLIED else "Healing"
    if not outcome.hit:
        return "Miss, half damage" if exchange.reaches(target) else "Miss"
    return "Critical hit" if outcome.critical else "Hit"


def _halving(exchange: Exchange, target: Target) -> str:
    """Why the damage is halved, if it is."""
    outcome = exchange.outcome(target)
    if target.stopped:
        return "halved"
    if not outcome.halved:
        return ""
    if not outcome.hit:
        return f"{'an area attack' if exchange.attack.area else 'this attack'} deals half on a miss"
    return "half beside the main target" if target.matchup.situation.splashed else "half is evaded"


def _verdict(exchange: Exchange, target: Target, secrets: bool) -> Verdict:
    open_target = secrets or not target.side.veiled
    details = []
    if (
        open_target
        and exchange.opposed
        and isinstance(exchange.attack, D20Attack)
        and not exchange.attack.sure
    ):
        details.append(f"against {exchange.attack.against.title()} {target.matchup.defense}")
    if open_target and target.defensive and (secrets or not exchange.attacker.veiled):
        details.append(f"margin {exchange.outcome(target).margin}")
    if target.location:
        details.append(target.location.name.lower())
    if target.reaction:
        details.append(f"by {target.reaction}" if target.stopped else f"{target.reaction} failed")
    reached = exchange.committed and exchange.reaches(target) and target.fate is not Fate.DISMISSED
    if open_target and reached and exchange.damage and not exchange.heals:
        outcome = exchange.outcome(target)
        scaled = [f"×{outcome.multiplier}"] * (outcome.multiplier > 1)
        scaled += filter(None, [_halving(exchange, target)])
        details.append(f"{exchange.hit(target).amount} damage" + f" ({', '.join(scaled)})" * bool(scaled))
    notes = target.notes if open_target else target.plain_notes
    return Verdict(target, _word(exchange, target), ", ".join(details), notes, target in exchange.waiting)


def account(exchange: Exchange, secrets: bool) -> Account:
    attacker, targets = exchange.attacker, known_targets(exchange, secrets)
    open_attacker = secrets or not attacker.veiled
    if attacker.hidden and not secrets:
        title = f"{UNSEEN} {'helps' if exchange.heals else 'attacks'}"
    else:
        used = "something unfamiliar" if exchange.unnamed and not secrets else exchange.name
        title = f"{attacker.name}: {used}"
    rolls = []
    if open_attacker and exchange.roll:
        label = "Check" if exchange.is_power else "Attack" if exchange.roll.natural else "Offensive"
        rolls.append(labelled(label, exchange.roll))
    for target in targets:
        answers = (("Defensive", target.defensive), (target.reaction, target.reaction_roll))
        if secrets or not target.side.veiled:
            rolls += [labelled(f"{target.side.name}: {label}", roll) for label, roll in answers if roll]
    if open_attacker and exchange.damage:
        rolls.append(labelled("Healing" if exchange.heals else "Damage", exchange.damage))
    remarks = list(exchange.remarks)
    if exchange.tiers:
        tier = exchange.tier
        remarks.append(f"DC {tier.dc}: {tier.text}" if tier else f"Short of DC {exchange.tiers[0].dc}")
    if not exchange.targets and exchange.damage and exchange.roll and isinstance(exchange.attack, D20Attack):
        attack = exchange.attack
        if (exchange.roll.natural or 0) >= attack.critical_from and not (attack.area or attack.is_check):
            remarks.append(f"A critical hit deals {exchange.damage.total * attack.critical_multiplier}")
    verdicts = [_verdict(exchange, target, secrets) for target in targets]
    return Account(title, rolls, verdicts, tuple(remarks) if open_attacker else ())
