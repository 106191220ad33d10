"""Changes to one play state, a character's own or an NPC copy's. The caller logs them.

`sheet` is that state's sheet as it stood before the change.
"""

from collections.abc import Collection
from typing import Any

from characters.actions.timing import end_effects
from characters.actions.write import Write
from characters.models import ActiveEffect, Cooldown, PlayState, Use
from characters.models.play import effect_key
from characters.rules.choices import Active
from characters.rules.damage import SHIELD_LOSS, Body, body_of, heal, played
from characters.rules.dice import Kind, dice_from, roll_formula
from characters.rules.entries import Feature
from characters.rules.refusal import Refusal
from characters.rules.sheet import Sheet
from characters.rules.tables import HELPLESS_STEP

BODY_COLUMNS = ("damage", "bonus_hit_points", "condition", "shield_lost", "dead")
# The label of an ally's help. Help with a skill is used up by the next check of it.
AIDED = "Aided"


def store_body(write: Write, state: PlayState, sheet: Sheet, body: Body) -> None:
    play = played(sheet, body)
    write.update(state, **{column: getattr(play, column) for column in BODY_COLUMNS})
    if body.down and not sheet.is_down:
        for condition in sheet.library.conditions_with("fallen"):
            switch_on(write, state, sheet, condition, lasts="encounter")


def recharge_shields(write: Write, state: PlayState, sheet: Sheet) -> int:
    """Returns the shield rating that it has now."""
    most = sheet.shields.most.total
    if sheet.shields.left >= most:
        raise Refusal("The shields are at full strength.")
    write.update(state, shield_lost=max(min(state.shield_lost, most) - SHIELD_LOSS, 0))
    return most - state.shield_lost


def spend_force_point(write: Write, state: PlayState, sheet: Sheet) -> None:
    if state.force_points_spent >= sheet.force_points.most.total:
        raise Refusal(f"{sheet.name} has no Force Points left.")
    write.update(state, force_points_spent=state.force_points_spent + 1)


def spend_destiny_point(write: Write, state: PlayState, sheet: Sheet) -> None:
    if state.destiny_points_spent >= sheet.destiny_points.most.total:
        raise Refusal(f"{sheet.name} has no Destiny Points left.")
    write.update(state, destiny_points_spent=state.destiny_points_spent + 1)


def spend_use(write: Write, state: PlayState, sheet: Sheet, slug: str) -> None:
    """One use of a limited feature or a Force power."""
    line = sheet.uses.get(slug)
    if line is None or not line.left:
        raise Refusal(f"{sheet.name} has no use of {line.feature.name if line else 'that'} left.")
    if use := Use.objects.filter(state=state, feature=slug).first():
        write.update(use, spent=use.spent + 1)
    else:
        write.create(Use(state=state, feature=slug, spent=1))


def regain_use(write: Write, state: PlayState, sheet: Sheet, slug: str) -> None:
    line = sheet.uses.get(slug)
    if line is None or not line.spent:
        raise Refusal(f"{sheet.name} has no spent use of {line.feature.name if line else 'that'}.")
    write.update(Use.objects.get(state=state, feature=slug), spent=min(line.spent, line.most) - 1)


def regain_uses(write: Write, state: PlayState, slugs: Collection[str]) -> None:
    for use in Use.objects.filter(state=state, feature__in=slugs):
        write.delete(use)


def pay_for(write: Write, state: PlayState, sheet: Sheet, feature: Feature) -> None:
    """Whatever using the feature costs: one of its uses, a Force Point, a Destiny Point or nothing."""
    if feature.slug in sheet.uses:
        spend_use(write, state, sheet, feature.slug)
    if feature.costs_force_point:
        spend_force_point(write, state, sheet)
    if feature.costs_destiny_point:
        spend_destiny_point(write, state, sheet)


def switch_on(
    write: Write, state: PlayState, sheet: Sheet, feature: Feature, amount: int = 1, **timing: Any
) -> None:
    """Start a toggle or condition afresh, at no cost, and put out the others of its group.

    `timing` is more of the effect's fields, such as `rounds_left`.
    """
    for effect in ActiveEffect.objects.filter(state=state).exclude(entry=""):
        other = sheet.library.find(Feature, effect.entry)
        rival = other and other.toggle_group and other.toggle_group == feature.toggle_group
        if rival or effect.entry == feature.slug:
            write.delete(effect)
    fields = {"lasts": feature.toggle or "held", **timing}
    if fields["lasts"] == feature.toggle and fields.get("rounds_left") is None:
        fields["rounds_left"] = sheet.rounds_of(feature)
    write.create(ActiveEffect(state=state, entry=feature.slug, amount=amount, **fields))


def switch_off(write: Write, state: PlayState, slug: str) -> None:
    for effect in ActiveEffect.objects.filter(state=state, entry=slug):
        write.delete(effect)


def end_effect(write: Write, sheet: Sheet, key: str) -> Active:
    active = next((each for each in sheet.play.actives if effect_key(each) == key), None)
    if active is None:
        raise Refusal("That effect has already ended.")
    write.delete(ActiveEffect.objects.get(pk=active.id))
    return active


def use_up_aid(write: Write, sheet: Sheet, skill: str) -> int:
    """Returns what it added to the check."""
    aids = [a for a in sheet.play.actives if (a.label, a.target, a.subject) == (AIDED, "skill", skill)]
    for aid in aids:
        write.delete(ActiveEffect.objects.get(pk=aid.id))
    return sum(aid.amount for aid in aids)


def second_wind_obstacle(sheet: Sheet) -> str:
    """Why the character cannot catch a second wind now; blank if it can."""
    obstacles = (
        (not sheet.second_winds.left, "None is left today."),
        (sheet.is_down, "It can’t be taken while down."),
        (sheet.play.winded, "One was already taken in this encounter."),
        (2 * sheet.current_hit_points > sheet.hit_points.total, "It needs half hit points or fewer."),
    )
    return next((reason for holds, reason in obstacles if holds), "")


def second_wind(write: Write, state: PlayState, sheet: Sheet) -> int:
    """Returns the hit points regained."""
    if obstacle := second_wind_obstacle(sheet):
        raise Refusal(f"No second wind for {sheet.name}. {obstacle}")
    roll = roll_formula(sheet.second_wind_formula, Kind.DAMAGE, {}, dice_from())
    healed = heal(body_of(sheet), roll.total)
    store_body(write, state, sheet, healed)
    write.update(state, second_winds_spent=state.second_winds_spent + 1, winded=True)
    return healed.hp - sheet.current_hit_points


def refresh(write: Write, state: PlayState, sheet: Sheet) -> None:
    """An encounter is over: its effects, cooldowns and bonus hit points end, and its uses come back."""
    for lasting in ("attack", "round", "encounter"):
        end_effects(write, state.pk, lasting)
    for effect in ActiveEffect.objects.filter(state=state).exclude(rounds_left=None):
        write.delete(effect)
    for cooldown in Cooldown.objects.filter(state=state):
        write.delete(cooldown)
    back = [slug for slug, line in sheet.uses.items() if line.spent and line.feature.resets != "day"]
    regain_uses(write, state, [slug for slug in back if _resets(sheet.uses[slug].feature)])
    write.update(state, winded=False, bonus_hit_points=0)


def _resets(feature: Feature) -> bool:
    return bool(feature.resets) or feature.kind == "power"


def rest(write: Write, state: PlayState, sheet: Sheet) -> int:
    """Eight hours. Returns the hit points regained. The dead gain nothing."""
    if state.dead:
        return 0
    refresh(write, state, sheet)
    regain_uses(write, state, [slug for slug, line in sheet.uses.items() if line.feature.resets == "day"])
    write.update(state, second_winds_spent=0, had_first_aid=False, shield_lost=0)
    if state.persistent:
        return 0
    healed = heal(body_of(sheet), sheet.natural_healing.total)
    # A droid at 0 hit points stays disabled until it is repaired.
    condition = 0 if healed.hp or not sheet.ruleset.d20 else HELPLESS_STEP
    write.update(state, damage=healed.damage, condition=condition)
    return healed.hp - sheet.current_hit_points
