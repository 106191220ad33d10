"""Formula talents as a character has them: improvements bought, their prices, and dice gained or lost."""

from collections.abc import Iterator, Mapping
from itertools import accumulate, takewhile
from typing import NamedTuple

from characters.rules.bearer import Bearer
from characters.rules.choices import Purchase
from characters.rules.entries import CostScale, FormulaTalent, Improvement
from characters.rules.formula import Formula, parse
from characters.rules.numbers import Number, Part, nonzero
from characters.rules.vocabulary import DICE_KINDS, IMPROVEMENTS
from characters.rules.weapons import Riders, riders

# Far above what any table's points can buy, and low enough that every pool stays rollable.
MOST_PURCHASES = 100


class ImprovementLine(NamedTuple):
    improvement: Improvement
    label: str
    times: int
    # The most that can ever be bought.
    most: int
    scale: CostScale | None

    def price(self, number: int) -> int:
        return self.scale.price(number) if self.scale else self.improvement.squares

    @property
    def spent(self) -> int:
        return sum(self.price(number) for number in range(1, self.times + 1))

    @property
    def next_price(self) -> int | None:
        return self.price(self.times + 1) if self.times < self.most else None

    def times_within(self, budget: int) -> int:
        """How often the budget buys it, starting from none."""
        totals = accumulate(self.price(number) for number in range(1, self.most + 1))
        return sum(1 for _ in takewhile(lambda total: total <= budget, totals))


class PoolLine(NamedTuple):
    """`formula` has the dice bought. `dice` are those gained or lost, and `bonus` is flat."""

    formula: Formula
    dice: Number
    bonus: Number = Number(0)
    advantage: int = 0

    @property
    def rolled(self) -> Formula:
        return self.formula.with_extra_dice(self.dice.total).plus(self.bonus.total)


class TalentLine(NamedTuple):
    talent: FormulaTalent
    offensive: PoolLine | None
    defensive: PoolLine | None
    damage: PoolLine | None
    cooldown: int
    duration: int
    range: int
    # Rounds until it can be used again.
    ready_in: int
    riders: Riders
    improvements: tuple[ImprovementLine, ...]

    @property
    def spent(self) -> int:
        return sum(line.spent for line in self.improvements)


def _improvement_line(
    bearer: Bearer, talent: FormulaTalent, improvement: Improvement, times: int
) -> ImprovementLine:
    house, ruleset, kind = bearer.house, bearer.ruleset, improvement.kind
    scale = None
    if kind in DICE_KINDS:
        usual = (
            house.damage_scale or ruleset.damage_scale
            if kind == "damage"
            else house.hit_scale or ruleset.hit_scale
        )
        scale = bearer.library.find(CostScale, improvement.scale or usual)
    most = improvement.most or MOST_PURCHASES
    if kind == "cooldown":
        most = min(most, -(-talent.cooldown // improvement.step))
    usual_label = "Healing die" if talent.heals and kind == "damage" else IMPROVEMENTS[kind]
    return ImprovementLine(improvement, improvement.label or usual_label, min(times, most), most, scale)


def talent_line(bearer: Bearer, talent: FormulaTalent, purchases: Mapping[str, int]) -> TalentLine:
    """`purchases` is how often each improvement was bought, so a plan can be previewed too."""
    ledger = bearer.ledger
    lines = tuple(
        _improvement_line(bearer, talent, improvement, purchases.get(improvement.slug, 0))
        for improvement in talent.improvements
    )
    facts = {"formula", f"is:{talent.slug}", "ranged" if talent.ranged else "melee"}
    if talent.area:
        facts.add("area")

    def bought(kind: str) -> int:
        return sum(line.times * line.improvement.step for line in lines if line.improvement.kind == kind)

    def formula(kind: str) -> Formula:
        return parse(getattr(talent, kind)).with_extra_dice(bought(kind))

    offensive = defensive = damage = None
    if talent.offensive:
        parts = bearer.armor_check_parts + bearer.condition_parts
        dice = ledger.number("offensive_dice", parts, facts, also="attack")
        offensive = PoolLine(
            formula("offensive"), dice, advantage=ledger.advantage("attack_advantage", facts)
        )
    if talent.defensive:
        defensive = defensive_line(bearer, formula("defensive"), facts)
    if talent.damage and talent.heals:
        damage = PoolLine(formula("damage"), Number(0), advantage=ledger.advantage("damage_advantage", facts))
    elif talent.damage:
        dice, bonus = ledger.number("formula_dice", (), facts), ledger.number("formula_damage", (), facts)
        damage = PoolLine(formula("damage"), dice, bonus, ledger.advantage("damage_advantage", facts))
    return TalentLine(
        talent,
        offensive,
        defensive,
        damage,
        cooldown=max(talent.cooldown - bought("cooldown"), 0),
        duration=talent.duration + bought("duration"),
        range=talent.range + bought("range"),
        ready_in=dict(bearer.play.cooldowns).get(talent.slug, 0),
        riders=riders(bearer, facts),
        improvements=lines,
    )


def defensive_line(bearer: Bearer, formula: Formula, facts: set[str]) -> PoolLine:
    lost = max(bearer.modifiers["dex"], 0) if bearer.is_flat_footed else 0
    parts = [*bearer.condition_parts, *nonzero(Part("Flat-footed", -lost, passing=True))]
    dice = bearer.ledger.number("defensive_dice", parts, facts)
    return PoolLine(formula, dice, advantage=bearer.ledger.advantage("defense_advantage", facts))


def talent_points(bearer: Bearer) -> Number:
    parts = [
        Part(f"{held.name} {row.level}", sum(each.talent_points for each in held.levels[: row.level]))
        for held, row in bearer.standing.class_rows()
    ]
    return bearer.ledger.number("talent_points", parts)


def _default_purchases(bearer: Bearer, talent: FormulaTalent) -> dict[str, int]:
    """The Defensive dice that an NPC has when its GM has spent none of its points."""
    budget = talent_points(bearer).total // bearer.ruleset.npc_defense_share
    improvement = next((each for each in talent.improvements if each.kind == "defensive"), None)
    if improvement is None:
        return {}
    return {improvement.slug: _improvement_line(bearer, talent, improvement, 0).times_within(budget)}


def even_purchases(line: TalentLine, points: int) -> tuple[Purchase, ...]:
    """An equal share of the points in each of the talent's formulas."""
    dice = {each.improvement.kind: each for each in line.improvements if each.improvement.kind in DICE_KINDS}
    bought = ((each.improvement.slug, each.times_within(points // len(dice))) for each in dice.values())
    return tuple(Purchase(line.talent.slug, slug, times) for slug, times in bought if times)


def _purchases(bearer: Bearer) -> Iterator[tuple[FormulaTalent, dict[str, int]]]:
    """Each formula talent held, with how often each of its improvements was bought."""
    choices = bearer.choices
    for talent in (held.feature for held in bearer.held.values() if bearer.ruleset.pools):
        if not isinstance(talent, FormulaTalent):
            continue
        if choices.npc and not choices.purchases and talent.everyone:
            yield talent, _default_purchases(bearer, talent)
        else:
            yield talent, {p.improvement: p.times for p in choices.purchases if p.talent == talent.slug}


def talent_lines(bearer: Bearer) -> dict[str, TalentLine]:
    return {talent.slug: talent_line(bearer, talent, bought) for talent, bought in _purchases(bearer)}


def points_spent(bearer: Bearer) -> int:
    spent = {
        (talent.slug, each.slug): _improvement_line(bearer, talent, each, bought[each.slug]).spent
        for talent, bought in _purchases(bearer)
        for each in talent.improvements
        if each.slug in bought
    }
    return sum(spent.values())


def preset_defense(bearer: Bearer, lines: Mapping[str, TalentLine], reflex: Number) -> tuple[str, PoolLine]:
    """The name and the Defensive formula that the character defends with."""
    pools = {slug: line.defensive for slug, line in lines.items() if line.defensive}
    if not (pools and bearer.level):
        lasting = sum(part.value for part in reflex.parts if not part.passing)
        formula = Formula(constant=lasting - 10).with_extra_dice(bearer.ruleset.bare_defense_dice)
        return "Reflex", defensive_line(bearer, formula, {"formula"})

    def twice_the_mean(slug: str) -> int:
        formula = pools[slug].rolled
        return 2 * formula.flat(bearer.formula_values) + formula.dice_count

    slug = bearer.choices.defense if bearer.choices.defense in pools else max(pools, key=twice_the_mean)
    return lines[slug].talent.name, pools[slug]
