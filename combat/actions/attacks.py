"""Making an attack: what it costs the attacker, and its first roll."""

from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from characters.actions import state, timing
from characters.actions.gear import take_some
from characters.actions.write import Actor, Write
from characters.models import Cooldown, Possession
from characters.rules import choices
from characters.rules.choices import Active
from characters.rules.damage import body_of, move_on_track
from characters.rules.dice import Dice, Kind, Roll, dice_from, roll_d20
from characters.rules.entries import Feature
from characters.rules.refusal import Refusal
from characters.rules.sheet import Sheet
from combat.actions.effects import clock, put_on
from combat.actions.frames import fighter_write
from combat.actions.resolution import Resolution, boost_of
from combat.actions.turns import fire_readied, spend_action
from combat.actions.wounds import store
from combat.models import PendingAttack
from combat.models.fighters import Fighter, within_reach
from combat.rules import options, profiles, turns
from combat.rules.attack import Matchup, PoolAttack
from combat.rules.exchange import Exchange, Target
from combat.rules.options import Option


class Plan(NamedTuple):
    """What the attacker chose. Dice are as typed, and blank ones are rolled here."""

    targets: Collection[str] = ()
    situations: Collection[str] = ()
    cover: str = ""
    modifier: int = 0
    # The target at the centre of a splash.
    main: str = ""
    destiny: bool = False
    finishing: bool = False
    dice: str = ""
    defense_dice: str = ""
    damage_dice: str = ""


def _targets(write: Write, fighter: Fighter, chosen: Option, plan: Plan) -> list[Fighter]:
    keys = set(plan.targets)
    targets = within_reach(fighter, write.is_gm, keys)
    if len(targets) < len(keys):
        raise Refusal("That target is no longer here. Choose another.")
    if targets and not chosen.takes_target:
        raise Refusal(f"{chosen.name} takes no target.")
    if len(targets) > 1 and not chosen.attack.area:
        raise Refusal(f"{chosen.name} takes one target at a time.")
    for target in targets:
        if isinstance(chosen.attack, PoolAttack) and chosen.opposed and not target.sheet.ruleset.pools:
            raise Refusal(f"{target.name} plays by a ruleset that has no Defensive formulas.")
        if chosen.power and chosen.heals:
            if target.sheet.droid:
                raise Refusal(f"{target.name} needs repair, which {chosen.name} cannot give.")
            if target.key == fighter.key and any(e.target == "healing_toll" for e in chosen.power.effects):
                raise Refusal(f"{chosen.name} passes life to someone else.")
        if plan.finishing and not (target.down or target.sheet.is_helpless):
            raise Refusal(f"A coup de grace needs a helpless target, and {target.name} is not.")
    return targets


def _pay_for(write: Write, fighter: Fighter, feature: Feature) -> None:
    state.pay_for(write, fighter.state, fighter.sheet, feature)
    if feature.costs_force_point and fighter.combatant:
        write.update(fighter.combatant, force_point_in=fighter.round)


def _in_situation(write: Write, fighter: Fighter, slugs: Collection[str]) -> Sheet:
    """Toggles that only shape this attack are assumed. One with a price or a side effect goes on."""
    toggles = fighter.sheet.toggles
    if any(slug not in toggles or toggles[slug].feature.kind == "power" for slug in slugs):
        raise Refusal(f"{fighter.name} cannot use that situation.")
    features = [toggles[slug].feature for slug in dict.fromkeys(slugs) if not toggles[slug].active]
    groups = [feature.toggle_group for feature in features if feature.toggle_group]
    if len(groups) > len(set(groups)):
        rivals = (feature.name for feature in features if groups.count(feature.toggle_group) > 1)
        raise Refusal(f"Choose just one of {' and '.join(rivals)}.")
    for feature in filter(options.outlasts_attack, features):
        _pay_for(write, fighter, feature)
        state.switch_on(write, fighter.state, fighter.sheet, feature)
        fighter.reload()
    return fighter.sheet.assuming(slugs) if features else fighter.sheet


def _as_caught(target: Fighter, attacker: Fighter) -> Sheet:
    """Someone hidden finds it as it was until the marked turn truly comes: flat-footed, say."""
    sheet, lapsed = target.sheet, target.lapsed_early if attacker.hidden else ()
    return profiles.with_actives(sheet, (*sheet.play.actives, *lapsed)) if lapsed else sheet


def planned_matchup(attacker: Fighter, chosen: Option, target: Fighter, plan: Plan, main: str) -> Matchup:
    sheet = _as_caught(target, attacker)
    if plan.cover in {feature.slug for feature in options.covers(sheet)}:
        sheet = sheet.assuming([plan.cover])
    splashed = bool(chosen.weapon and chosen.weapon.area == "splash") and target.key != main
    matchup = chosen.against(sheet, plan.modifier, splashed, plan.destiny or plan.finishing)
    if target.veiled:
        matchup = options.unlabelled(matchup, sheet)
    return options.finishing(matchup) if plan.finishing else matchup


def _first_roll(chosen: Option, target: Sheet | None, matchup: Matchup, dice: Dice) -> Roll | None:
    if not chosen.talent:
        return roll_d20((*chosen.parts(target), *matchup.modifiers()), dice)
    return matchup.offensive.roll(Kind.OFFENSIVE, dice) if chosen.opposed else None


def _rolled(write: Write, fighter: Fighter, chosen: Option, targets: list[Fighter], plan: Plan) -> Exchange:
    main = plan.main if plan.main in plan.targets else next(iter(plan.targets), "")
    matchups = [planned_matchup(fighter, chosen, target, plan, main) for target in targets]
    leading = matchups[0] if matchups else chosen.alone(plan.modifier)
    with dice_from(plan.dice) as dice:
        roll = _first_roll(chosen, _as_caught(targets[0], fighter) if targets else None, leading, dice)
    # A complaint about how many dice were typed would give away the size of an opponent's pool.
    if plan.defense_dice and not write.is_gm and any(target.veiled for target in targets):
        raise Refusal("Only the GM types an opponent’s dice.")
    defends = bool(chosen.talent and chosen.opposed)
    with dice_from(plan.defense_dice) as dice:
        aimed = tuple(
            Target(target.side, matchup, matchup.defensive.roll(Kind.DEFENSIVE, dice) if defends else None)
            for target, matchup in zip(targets, matchups, strict=True)
        )
    entry = chosen.weapon.weapon if chosen.weapon else chosen.feature
    return Exchange(
        fighter.side,
        chosen.key,
        chosen.name,
        leading.attack,
        unnamed=bool(entry and entry.status == "hidden"),
        roll=roll,
        targets=aimed,
        tiers=chosen.power.tiers if chosen.power else (),
        heals=chosen.heals,
        drains=bool(chosen.weapon and chosen.weapon.manner.drains),
        takes_toll=bool(chosen.power_line and chosen.power_line.takes_toll),
        lasts=chosen.power.toggle if chosen.power else "",
        extra_amount=chosen.power_line.amount if chosen.power_line else 0,
        opposed=chosen.opposed,
    )


def _take_action(write: Write, fighter: Fighter, chosen: Option, plan: Plan) -> list[str]:
    """Nothing is refused for being out of turn or one too many: the table knows the exceptions."""
    combatant = fighter.combatant
    if combatant is None:
        return []
    if fighter.has_turn and not combatant.readied:
        spend_action(write, fighter, turns.FULL_ROUND if plan.finishing else chosen.action)
        return []
    if combatant.readied:
        fire_readied(write, fighter)
        return ["A readied action"]
    if chosen.power or not chosen.opposed:
        return ["Out of turn"]
    write.update(combatant, opportunities=combatant.opportunities + 1)
    again = f", number {combatant.opportunities} since its turn" * (combatant.opportunities > 1)
    return [f"Attack of opportunity{again}"]


def use_up(write: Write, fighter: Fighter, possession: choices.Possession) -> list[str]:
    """An NPC's copies share its gear, so theirs never runs out."""
    if fighter.character.npc:
        return []
    held = Possession.objects.get(pk=possession.id)
    left = held.quantity - 1
    take_some(write, held, 1)
    return [f"{left} left" if left else "That was the last one"]


def _pay(write: Write, fighter: Fighter, chosen: Option, plan: Plan) -> list[str]:
    remarks = []
    if chosen.feature:
        _pay_for(write, fighter, chosen.feature)
    if plan.destiny:
        state.spend_destiny_point(write, fighter.state, fighter.sheet)
    remarks += ["A Destiny Point"] * plan.destiny + ["Coup de grace"] * plan.finishing
    if chosen.power and chosen.power.side == "dark":
        most = fighter.sheet.most_dark_side
        write.update(fighter.state, dark_side=min(fighter.state.dark_side + 1, most))
        remarks.append(f"Dark Side Score {fighter.state.dark_side}")
    if chosen.opposed and not chosen.power:
        timing.end_effects(write, fighter.state.pk, "attack")
    for option in options.put_into(chosen):
        state.switch_off(write, fighter.state, option.slug)
        remarks.append(option.name)
    line = chosen.weapon
    if line and (steps := line.manner.own_steps) > 0:
        store(write, fighter, move_on_track(body_of(fighter.sheet), steps))
        remarks.append(f"It costs {steps} step{'s' * (steps != 1)} down the condition track")
    if line and line.possession and line.weapon and "consumed" in line.weapon.properties:
        remarks += use_up(write, fighter, line.possession)
    return remarks


def _start_clocks(write: Write, fighter: Fighter, chosen: Option) -> None:
    """Hit or miss, a talent cools down, and its base bonus begins after the roll."""
    if chosen.talent is None:
        return
    if chosen.talent.cooldown:
        rounds, counted = chosen.talent.cooldown + 1, fighter.round if fighter.encounter else -1
        write.create(Cooldown(state=fighter.state, talent=chosen.key, rounds_left=rounds, counted=counted))
    if chosen.talent.duration:
        bonus = Active(chosen.key, lasts="encounter", rounds_left=chosen.talent.duration)
        put_on(write, fighter, bonus, **clock(fighter, fighter.now))


def attack(actor: Actor, character_id: int, used: str, plan: Plan, copy: str = "") -> PendingAttack:
    """Use a weapon, formula talent or Force power, and carry it as far as it goes without a choice."""
    with fighter_write(actor, character_id, copy) as (write, fighter):
        if fighter.down:
            raise Refusal(f"{fighter.name} is down, and cannot act.")
        chosen = options.option(_in_situation(write, fighter, plan.situations), used)
        if chosen.closed:
            raise Refusal(f"{chosen.name}: {chosen.closed}.")
        targets = _targets(write, fighter, chosen, plan)
        exchange = _rolled(write, fighter, chosen, targets, plan)
        remarks = _take_action(write, fighter, chosen, plan) + _pay(write, fighter, chosen, plan)
        _start_clocks(write, fighter, chosen)
        if chosen.power and exchange.roll and exchange.roll.natural == 20:
            powers = [slug for slug, line in fighter.sheet.uses.items() if line.feature.kind == "power"]
            state.regain_uses(write, fighter.state, powers)
            remarks.append("A natural 20 returns every spent power")
        fumbled = not chosen.power and exchange.roll and exchange.roll.natural == 1
        boost = 0 if plan.destiny or plan.finishing or fumbled else boost_of(fighter, chosen.power)
        exchange = replace(exchange, remarks=tuple(remarks), boost=boost)
        resolution = Resolution.begin(write, fighter, exchange, targets)
        if plan.damage_dice and not exchange.pauses:
            # Damage dice thrown along with a miss are simply not needed.
            resolution.commit(typed=plan.damage_dice * exchange.rolls_damage)
        elif plan.damage_dice and (pool := exchange.damage_pool):
            with dice_from(plan.damage_dice) as dice:
                resolution.exchange = replace(exchange, damage=pool.roll(Kind.DAMAGE, dice))
        else:
            resolution.proceed()
        return resolution.save()
