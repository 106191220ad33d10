"""What the tracker calls a combatant's health and effects, and which of them players may know of."""

from characters.rules.choices import Active
from characters.rules.damage import Body
from characters.rules.effects import is_put_on
from characters.rules.entries import HitLocation
from characters.rules.sentences import target_phrase
from characters.rules.sheet import Sheet
from characters.rules.vocabulary import TARGETS


def health(body: Body) -> str:
    if body.down:
        return "down"
    if body.hp * 2 <= body.max_hp:
        return "badly hurt"
    return "hurt" if body.hp < body.max_hp else "unhurt"


def effect_name(sheet: Sheet, active: Active) -> str:
    if active.entry:
        name = sheet.library.name(active.entry)
        if sheet.library.find(HitLocation, active.entry):
            return f"{name} hit"
        return f"{name} {active.amount}" if active.amount > 1 else name
    target = TARGETS.get(active.target)
    if target is None or target.mode == "switch":
        return active.label
    change = f"{active.amount:+d} {target_phrase(active.target, active.subject, sheet.library)}"
    return f"{active.label} ({change})" if active.label else change


def is_public(sheet: Sheet, active: Active) -> bool:
    """Anyone can see that an opponent is prone or limping. Its tactics and bonuses are numbers."""
    entry = sheet.library.entries.get(active.entry)
    if entry is None:
        return active.target == "flat_footed"
    visible = is_put_on(entry)
    return visible and entry.status != "hidden" and active.amount == 1
