"""The party's stash, and items and credits changing hands. A giver or receiver of None is the stash."""

from typing import Any

from django.db.models import QuerySet

from characters.actions.gear import counted, take_some
from characters.actions.new_character import MOST_ROWS
from characters.actions.write import Actor, Write, campaign_write
from characters.models import Campaign, Character, Event, Possession, StashItem
from characters.models.access import character_access
from characters.models.character import PossessionFields
from characters.models.library.stack import Shelf, campaign_library
from characters.models.party import chosen_from_party
from characters.rules.entries import Item
from characters.rules.library import Library
from characters.rules.refusal import Refusal

Holder = Character | Campaign

# What makes one item the same as another. How it is held or carried does not travel with it.
TRAITS = tuple(
    field.name
    for field in PossessionFields._meta.fields
    if field.name not in ("quantity", "equipped", "carried", "grip", "mode")
)


def item_name(row: PossessionFields, library: Library) -> str:
    return row.name or library.name(row.item)


def _called(holder: Holder) -> str:
    return holder.name if isinstance(holder, Character) else "the stash"


def held_by(holder: Holder) -> QuerySet[Any]:
    return holder.possessions.all() if isinstance(holder, Character) else holder.stash.all()


def library_for(holder: Holder) -> Library:
    if isinstance(holder, Campaign):
        return campaign_library(holder)
    return Shelf([holder.campaign_id or 0], [holder.pk]).library_of(holder)


def _ends(write: Write, giver_id: int | None, receiver_id: int | None) -> tuple[Holder, Holder]:
    """Anyone takes from the stash, but only those who play a character give its things away."""
    campaign = write.campaign
    assert campaign
    if giver_id == receiver_id:
        raise Refusal("Choose someone else to give it to.")
    giver: Holder = campaign
    if giver_id:
        giver = write.subject = character_access(write.actor.user_id, giver_id, edit=True).character
        if giver.npc or giver.campaign_id != campaign.pk:
            raise Refusal("Only the party’s characters can pass things on. Put loot in the stash instead.")
    if receiver_id is None:
        return giver, campaign
    (receiver,) = chosen_from_party(campaign, [receiver_id])
    write.subject = write.subject or receiver
    return giver, receiver


def _log_passing(write: Write, giver: Holder, receiver: Holder, what: str) -> Event:
    if isinstance(giver, Campaign):
        return write.log("stash", f"{receiver} gets {what} from the stash", data={"open_to_party": True})
    if isinstance(receiver, Campaign):
        return write.log("stash", f"{giver} puts {what} in the stash")
    return write.log("gift", f"{giver} gives {what} to {receiver}")


def _take(write: Write, holder: Holder, item_id: int, quantity: int) -> tuple[PossessionFields, str]:
    row = held_by(holder).filter(pk=item_id).first()
    if row is None:
        raise Refusal(f"That item is no longer with {_called(holder)}.")
    name = item_name(row, library_for(holder))
    if not 0 < quantity <= row.quantity:
        raise Refusal(f"That is more than {_called(holder)} has: {name} × {row.quantity:,}.")
    take_some(write, row, quantity)
    return row, name


def _put(write: Write, holder: Holder, like: PossessionFields, quantity: int) -> None:
    traits = {name: getattr(like, name) for name in TRAITS}
    if same := held_by(holder).filter(equipped=False, carried=True, **traits).first():
        write.update(same, quantity=same.quantity + quantity)
    elif held_by(holder).count() >= MOST_ROWS:
        raise Refusal(f"There is no room: {_called(holder)} already has {MOST_ROWS:,} different items.")
    elif isinstance(holder, Character):
        write.create(Possession(character=holder, quantity=quantity, **traits))
    else:
        write.create(StashItem(campaign=holder, quantity=quantity, **traits))


def pass_item(
    actor: Actor, campaign_id: int, giver_id: int | None, receiver_id: int | None, item_id: int, quantity: int
) -> Event:
    with campaign_write(actor, campaign_id) as write:
        giver, receiver = _ends(write, giver_id, receiver_id)
        row, name = _take(write, giver, item_id, quantity)
        if library_for(giver).find(Item, row.item) and not library_for(receiver).find(Item, row.item):
            raise Refusal(
                f"{name} would lose its rules on the way, because this campaign does not have it. "
                "A GM can add it under Homebrew."
            )
        _put(write, receiver, row, quantity)
        return _log_passing(write, giver, receiver, counted(name, quantity))


def _add_credits(write: Write, holder: Holder, amount: int) -> None:
    if holder.credits + amount < 0:
        raise Refusal(f"That is more than {_called(holder)} has: {holder.credits:,} cr.")
    write.update(holder, credits=holder.credits + amount)


def pass_credits(
    actor: Actor, campaign_id: int, giver_id: int | None, receiver_id: int | None, amount: int
) -> Event:
    with campaign_write(actor, campaign_id) as write:
        giver, receiver = _ends(write, giver_id, receiver_id)
        if amount <= 0:
            raise Refusal("Give at least 1 credit.")
        _add_credits(write, giver, -amount)
        _add_credits(write, receiver, amount)
        return _log_passing(write, giver, receiver, f"{amount:,} cr")


def change_stash_credits(actor: Actor, campaign_id: int, amount: int) -> Event:
    """For what the party earns or spends together."""
    with campaign_write(actor, campaign_id) as write:
        assert write.campaign
        _add_credits(write, write.campaign, amount)
        return write.log("stash", f"The stash {'gains' if amount > 0 else 'pays'} {abs(amount):,} cr")


def add_to_stash(actor: Actor, campaign_id: int, name: str, quantity: int = 1, note: str = "") -> Event:
    """A name that the library knows brings that item's rules; any other makes a custom item."""
    with campaign_write(actor, campaign_id) as write:
        assert write.campaign
        items = campaign_library(write.campaign).offered(Item)
        known = next((item for item in items if item.name.casefold() == name.casefold()), None)
        like = StashItem(item=known.slug, note=note) if known else StashItem(name=name, note=note)
        _put(write, write.campaign, like, quantity)
        return write.log("stash", f"The stash gains {counted(known.name if known else name, quantity)}")


def drop_from_stash(actor: Actor, campaign_id: int, item_id: int, quantity: int) -> Event:
    with campaign_write(actor, campaign_id) as write:
        assert write.campaign
        _, name = _take(write, write.campaign, item_id, quantity)
        return write.log("stash", f"The stash loses {counted(name, quantity)}")
