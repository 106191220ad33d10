"""Credits and possessions."""

from collections.abc import Mapping
from typing import Any

from characters.actions.new_character import MOST_ROWS
from characters.actions.write import Actor, CharacterWrite, Write, character_write
from characters.models import Event, Possession
from characters.models.character import PossessionFields
from characters.rules import choices
from characters.rules.bearer import Owned
from characters.rules.entries import Item, Weapon
from characters.rules.formula import parse
from characters.rules.prices import price
from characters.rules.refusal import Refusal
from characters.rules.sheet import Sheet


def is_stocked(item: Item, sheet: Sheet) -> bool:
    """Whether the character may come by one. What everyone has, such as fists, is nobody's to own."""
    allowed = item.status == "open" or (item.status == "hidden" and sheet.choices.npc)
    return (
        allowed and item.slug not in sheet.house.banned and not (isinstance(item, Weapon) and item.everyone)
    )


def _stocked(sheet: Sheet, slug: str) -> Item:
    item = sheet.library.find(Item, slug)
    if item is None or not is_stocked(item, sheet):
        raise Refusal("That item is not available here.")
    return item


def _owned(sheet: Sheet, row: int) -> tuple[Owned, Possession]:
    for owned in sheet.inventory:
        if owned.possession.id == row:
            return owned, Possession.objects.get(pk=row)
    raise Refusal(f"{sheet.name} no longer has that.")


def take_some(write: Write, row: PossessionFields, quantity: int) -> None:
    """The row goes with the last of them."""
    if quantity == row.quantity:
        write.delete(row)
    else:
        write.update(row, quantity=row.quantity - quantity)


def counted(name: str, quantity: int) -> str:
    return f"{name} × {quantity:,}" if quantity > 1 else name


def _pay(write: CharacterWrite, credits: int) -> None:
    character = write.character
    if credits > character.credits:
        raise Refusal(f"That takes {credits:,} credits, and {character} has {character.credits:,}.")
    write.update(character, credits=character.credits - credits)


def _add(write: CharacterWrite, sheet: Sheet, **fields: Any) -> None:
    if len(sheet.inventory) >= MOST_ROWS:
        raise Refusal(f"A character can have at most {MOST_ROWS:,} possessions.")
    write.create(Possession(character=write.character, **fields))


def _require_sensible(item: Item | None, fields: Mapping[str, Any]) -> None:
    if fields.get("damage"):
        parse(fields["damage"])
    if not isinstance(item, Weapon) and any(map(fields.get, ("damage", "attack_bonus", "damage_bonus"))):
        raise Refusal("To give it attack or damage figures, base it on the weapon that it is most like.")
    if fields.get("armor_reflex") is None and (
        fields.get("armor_fortitude") or fields.get("max_dex") is not None
    ):
        raise Refusal("Armor with figures of its own needs its Reflex bonus too.")


def change_credits(actor: Actor, character_id: int, amount: int, change: int, reason: str = "") -> Event:
    with character_write(actor, character_id) as write:
        _pay(write, -amount * change)
        text = f"{write.character} {'gains' if change > 0 else 'spends'} {amount:,} credits"
        return write.log("credits", f"{text}: {reason}" if reason else text)


def buy(actor: Actor, character_id: int, item: str, quantity: int = 1, market: str = "list") -> Event:
    with character_write(actor, character_id) as write:
        sheet = write.sheet()
        stocked = _stocked(sheet, item)
        each = price(stocked, market)
        if each is None:
            raise Refusal(f"{stocked.name} is not for sale.")
        _pay(write, each * quantity)
        # A second blaster may be held or set differently from the first; a second medpac joins the first.
        stacks = not isinstance(stocked, Weapon) or "consumed" in stocked.properties
        plain = (o.possession for o in sheet.inventory if stacks and not o.is_armor)
        same = next(
            (p for p in plain if p == choices.Possession(item, "", p.quantity, p.equipped, id=p.id)), None
        )
        if same:
            write.update(Possession.objects.get(pk=same.id), quantity=same.quantity + quantity)
        else:
            _add(write, sheet, item=item, quantity=quantity)
        what = counted(stocked.name, quantity)
        return write.log(
            "gear",
            f"{sheet.name} buys {what} for {each * quantity:,} credits"
            if each
            else f"{sheet.name} gets {what}",
        )


def add_custom(actor: Actor, character_id: int, **fields: Any) -> Event:
    """`fields` are a possession's. With an `item`, it works as that item does, but for its own figures."""
    with character_write(actor, character_id) as write:
        sheet = write.sheet()
        _require_sensible(_stocked(sheet, fields["item"]) if fields.get("item") else None, fields)
        _add(write, sheet, **fields)
        return write.log("gear", f"{sheet.name} gets {counted(fields['name'], fields['quantity'])}")


def edit(actor: Actor, character_id: int, row: int, changed: Mapping[str, Any]) -> Event:
    with character_write(actor, character_id) as write:
        sheet = write.sheet()
        owned, possession = _owned(sheet, row)
        fields = owned.possession._asdict() | dict(changed)
        if not (fields["name"] or fields["item"]):
            raise Refusal("A custom item needs a name.")
        _require_sensible(owned.item, fields)
        if fields["armor_reflex"] is not None and not owned.is_armor:
            changed = {**changed, "equipped": False}
        write.update(possession, **changed)
        write.update(possession, equipped=possession.equipped and possession.carried)
        return write.log("gear", f"{sheet.name} changes {owned.name}")


def equip(actor: Actor, character_id: int, row: int, amount: int) -> Event:
    """Wear or ready it, or with 0 put it away. Only one suit of armor is worn at a time."""
    with character_write(actor, character_id) as write:
        sheet = write.sheet()
        owned, possession = _owned(sheet, row)
        for other in sheet.inventory if amount and owned.is_armor else ():
            if other.is_armor and other.possession.equipped and other is not owned:
                write.update(Possession.objects.get(pk=other.possession.id), equipped=False)
        write.update(possession, equipped=bool(amount), carried=possession.carried or bool(amount))
        verbs = ("takes off", "puts on") if owned.is_armor else ("puts away", "readies")
        return write.log("gear", f"{sheet.name} {verbs[bool(amount)]} {owned.name}")


def set_stun(actor: Actor, character_id: int, row: int, amount: int) -> Event:
    with character_write(actor, character_id) as write:
        owned, possession = _owned(write.sheet(), row)
        if not (isinstance(owned.item, Weapon) and owned.item.stun == "setting"):
            raise Refusal(f"{owned.name} has no stun setting.")
        write.update(possession, mode="stun" if amount else "")
        return write.log("gear", f"{write.character} sets {owned.name} to {'stun' if amount else 'kill'}")


def _take_away(write: CharacterWrite, possession: Possession, name: str, quantity: int) -> None:
    if quantity > possession.quantity:
        raise Refusal(f"{write.character} has only {counted(name, possession.quantity)}.")
    take_some(write, possession, quantity)


def change_quantity(actor: Actor, character_id: int, row: int, amount: int) -> Event:
    with character_write(actor, character_id) as write:
        owned, possession = _owned(write.sheet(), row)
        _take_away(write, possession, owned.name, -amount)
        verb = "gets" if amount > 0 else "uses up"
        return write.log("gear", f"{write.character} {verb} {counted(owned.name, abs(amount))}")


def part_with(actor: Actor, character_id: int, row: int, quantity: int, each: int, sold: bool) -> Event:
    with character_write(actor, character_id) as write:
        owned, possession = _owned(write.sheet(), row)
        _take_away(write, possession, owned.name, quantity)
        what = counted(owned.name, quantity)
        if not sold:
            return write.log("gear", f"{write.character} discards {what}")
        _pay(write, -each * quantity)
        return write.log("gear", f"{write.character} sells {what} for {each * quantity:,} credits")
