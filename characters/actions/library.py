"""Every edit to a pack: checked, stored whole or not at all, and kept in its history."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager

from django.contrib.auth import get_user_model
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import F

from characters.actions.write import (
    Actor,
    Write,
    campaign_write,
    character_write,
    check_limits,
    table_write,
)
from characters.models import Campaign, Pack, Revision
from characters.models.access import require_rules_editor
from characters.models.library.desk import Desk, Edit, campaign_pack, character_pack
from characters.models.library.entry import Entry as EntryRow
from characters.models.library.storage import store_entries
from characters.models.library.usage import user_of
from characters.models.rows import lock
from characters.packs.files import entry_digest, entry_tables
from characters.rules.entries import Entry
from characters.rules.refusal import Refusal
from characters.rules.sentences import listed
from characters.rules.validation import SLUG

NAMES_LOGGED = 5


def _tell_every_table() -> None:
    Campaign.objects.update(table_changes=F("table_changes") + 1, gm_changes=F("gm_changes") + 1)


@contextmanager
def pack_write(actor: Actor, pack: Pack) -> Iterator[tuple[Write, Pack]]:
    """Checks who is asking, and gives the pack as it stands under the lock."""
    write: Write
    if pack.character_id:
        with character_write(actor, pack.character_id) as write:
            if not write.is_gm:
                raise PermissionDenied("In a campaign, only a GM can change a character’s homebrew.")
            yield write, character_pack(write.character)
    elif pack.campaign_id:
        with campaign_write(actor, pack.campaign_id, gm=True) as write:
            assert write.campaign
            yield write, campaign_pack(write.campaign)
    else:
        with table_write(actor, None) as write:
            require_rules_editor(get_user_model().objects.get(pk=actor.user_id))
            # One edit to the site's packs at a time, since an entry is checked against the others.
            lock(Pack, Pack.objects.filter(site=True).order_by("pk").values_list("pk", flat=True)[0])
            yield write, Pack.objects.filter(site=True, slug=pack.slug).first() or pack
            transaction.on_commit(_tell_every_table)


def check_pack(pack: Pack) -> None:
    if not SLUG.fullmatch(pack.slug):
        raise Refusal("A pack’s slug is small letters, digits and hyphens.")
    check_limits(pack)


def store_edits(
    user_id: int | None, pack: Pack, edits: Sequence[Edit], verb: str, loaded: bool = False
) -> None:
    """Unchecked. With `loaded`, the entries count as unedited, so that a newer pack may correct them."""
    if pack.pk is None:
        check_pack(pack)
        pack.save()
    store_entries(pack, [edit.after for edit in edits if edit.after], entry_digest if loaded else None)
    if gone := [edit.entry.slug for edit in edits if not edit.after]:
        EntryRow.objects.filter(pack=pack, slug__in=gone).delete()
    Revision.objects.bulk_create(
        Revision(
            pack=pack,
            slug=edit.entry.slug,
            name=edit.entry.name,
            user_id=user_id,
            verb=verb,
            before=entry_tables(filter(None, [edit.before])),
            after=entry_tables(filter(None, [edit.after])),
        )
        for edit in edits
    )


def _names(entries: Collection[Entry]) -> str:
    return (
        listed(each.name for each in entries) if len(entries) <= NAMES_LOGGED else f"{len(entries)} entries"
    )


def apply_edits(write: Write, desk: Desk, edits: Sequence[Edit], verb: str, loaded: bool = False) -> None:
    """Players are told only of what they could see before or can see now."""
    for edit in edits:
        if desk.own.get(edit.entry.slug) != edit.before:
            raise Refusal(f"Someone has just changed {edit.entry.name}. Look at it again.")
    for entry, fault in desk.faults(edits):
        raise Refusal(f"{entry.name}, {fault}" if fault.field else f"{entry.name}: {fault}")
    store_edits(write.actor.user_id, desk.pack, edits, verb, loaded)
    seen = ([side for side in edit if side and side.status != "hidden"] for edit in edits)
    public = [sides[-1] for sides in seen if sides]
    whole = f"{verb} homebrew: {_names([edit.entry for edit in edits])}"
    # The pack's history reverts these. Undo would skip its checks.
    write.undoable = False
    text = f"{verb} homebrew: {_names(public)}" if public else whole
    write.log("homebrew", text, gm_text=whole * (whole != text), secret=write.secret or not public)


def save_edits(actor: Actor, pack: Pack, edits: Sequence[Edit], verb: str, loaded: bool = False) -> Pack:
    with pack_write(actor, pack) as (write, current):
        apply_edits(write, Desk(current, (edit.entry for edit in edits)), edits, verb, loaded)
        return current


def save_pack(actor: Actor, pack: Pack) -> Pack:
    """A site pack's own name, summary and ruleset."""
    with pack_write(actor, pack) as (write, current):
        if current.pk != pack.pk:
            raise Refusal(f"There is already a pack called {current.name}.")
        current.name, current.summary, current.ruleset = pack.name, pack.summary, pack.ruleset
        check_pack(current)
        current.save()
        write.log("homebrew", f"Saved the pack {pack.name}")
        return current


def delete_pack(actor: Actor, pack: Pack) -> None:
    with pack_write(actor, pack) as (write, current):
        desk = Desk(current)
        if current.shipped_digest:
            raise Refusal(f"{pack} is shipped with Datapad, and cannot be deleted.")
        rulesets = (each for each in desk.shelf.rulesets.values() if each.slug not in desk.own)
        if ruleset := next((each for each in rulesets if pack.slug in each.packs), None):
            raise Refusal(f"The ruleset {ruleset.name} uses {pack}, so it cannot be deleted.")
        if any(pack.slug in packs for packs in Campaign.objects.values_list("packs", flat=True)):
            raise Refusal(f"A campaign has {pack} switched on, so it cannot be deleted.")
        if user := user_of(current, desk.own.keys() - desk.below.entries.keys()):
            raise Refusal(f"Something in {pack} is in use by {user}, so it cannot be deleted.")
        current.delete()
        write.log("homebrew", f"Deleted the pack {pack.name}")
