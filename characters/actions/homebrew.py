"""Homebrew that starts from a character: proposals, and the copies that travel with it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from characters.actions.levels import level_row
from characters.actions.library import apply_edits, store_edits
from characters.actions.write import Actor, CharacterWrite, Write, campaign_write, character_write
from characters.models import Campaign, Character, Pick, Waiver
from characters.models.fields import NAME_LENGTH
from characters.models.library.desk import Desk, Edit, campaign_pack, character_pack
from characters.models.library.stack import Shelf, campaign_library, entries_by_slug
from characters.models.loading import sheets_of
from characters.rules.advancement import advance
from characters.rules.blanks import blank_entry
from characters.rules.entries import Entry, Feature
from characters.rules.library import Library
from characters.rules.references import closure, slugs_chosen
from characters.rules.refusal import Refusal
from characters.rules.sentences import kind_name
from characters.rules.validation import namesake

MOST_WAITING = 200
# The slots whose pickers take a proposal.
PROPOSABLE = ("feat", "bonus_feat", "talent")


def _is_replaced(entry: Entry, table: Library, plain: Library) -> bool:
    """Whether the table has its own version. A shared slug alone may be a coincidence of homebrew."""
    other = table.entries.get(entry.slug)
    return (
        other is not None
        and type(other) is type(entry)
        and (other.name == entry.name or entry.slug in plain.entries)
    )


def as_own(entry: Entry) -> Entry:
    """Its GM is no longer there to approve a proposal. Another campaign flags it anyway."""
    return replace(entry, status="open") if entry.status == "proposed" else entry


@contextmanager
def keeping_homebrew(characters: Iterable[Character]) -> Iterator[None]:
    """Around a change of campaign or of packs: each character keeps a copy of what its new table lacks.

    It gives up copies of what the table has. Undo does not know of either, so the write must be final.
    """
    keys = [character.pk for character in characters]
    fresh = Character.objects.filter(pk__in=keys).select_related("campaign").order_by("pk")
    used = [closure(slugs_chosen(sheet.choices), sheet.library) for sheet in sheets_of(fresh.all())]
    yield
    moved = list(fresh.all())
    shelf = Shelf({each.campaign_id for each in moved if each.campaign_id}, keys)
    for character, entries in zip(moved, used, strict=True):
        table = shelf.library(character.ruleset, character.campaign, secrets=character.npc)
        plain = shelf.library(character.ruleset)
        version = shelf.characters.get(character.pk)
        own = entries_by_slug(version) if version else {}
        edits = [
            Edit(None, as_own(entry))
            for slug, entry in entries.items()
            if slug not in own and not _is_replaced(entry, table, plain)
        ]
        edits += [
            Edit(entry, None)
            for slug, entry in own.items()
            if table.entries.get(slug) == entry
            or (slug not in plain.entries and _is_replaced(entry, table, plain))
        ]
        if edits:
            store_edits(None, character_pack(character), edits, "Moved")


@contextmanager
def keeping_stash(campaign: Campaign) -> Iterator[None]:
    """Around a change of packs: the campaign keeps a retired copy of the rules that its stash would lose.

    A copy goes again once a pack offers the entry, which it would otherwise keep off the shelves.
    """

    def packs_alone() -> Library:
        shelf = Shelf()
        return shelf.stacked(campaign.ruleset, shelf.site_stack(campaign.ruleset, campaign.packs))

    offered = packs_alone().entries
    used = closure(campaign.stash.values_list("item", flat=True), campaign_library(campaign, secrets=True))
    yield
    pack, now = campaign_pack(campaign), packs_alone()
    own = Desk(pack).own
    lost = (entry for slug, entry in used.items() if slug not in own and slug not in now.entries)
    edits = [Edit(None, replace(entry, status="retired")) for entry in lost]
    edits += [
        Edit(entry, None)
        for slug, entry in own.items()
        if entry.status == "retired" and slug not in offered and now.name(slug) == entry.name != slug
    ]
    if edits:
        store_edits(None, pack, edits, "Moved")


def _add(write: CharacterWrite, entry: Entry) -> Entry:
    """To the campaign's homebrew, as a proposal if a player asks; outside a campaign, to the character's."""
    character, known = write.character, write.sheet().library
    if other := namesake(entry, known):
        raise Refusal(f"There is already a {kind_name(entry)} called {other.name}.")
    desk = Desk(campaign_pack(write.campaign) if write.campaign else character_pack(character))
    entry = replace(entry, slug=desk.free_slug(entry.name, known.entries))
    if not write.is_gm:
        if sum(each.status == "proposed" for each in desk.own.values()) >= MOST_WAITING:
            raise Refusal(f"{MOST_WAITING} proposals are already waiting for the GM.")
        entry = replace(entry, status="proposed")
    elif write.campaign and character.npc:
        entry = replace(entry, status="hidden")
    apply_edits(write, desk, [Edit(None, entry)], "Added" if write.is_gm else "Proposed")
    return entry


def _admit_as_bonus_feat(write: Write, picks: Iterable[Pick]) -> None:
    """No class lists a feat that has only just been written, so the GM's word puts it on the list."""
    for pick in picks:
        if pick.slot == "bonus_feat" and not pick.character.waivers.filter(entry=pick.entry).exists():
            write.create(Waiver(character=pick.character, entry=pick.entry))


def propose(actor: Actor, character_id: int, level: int, slot: str, feature: Feature) -> Entry:
    """Write a feat or talent and put it in the slot, if that has room. It works once the GM approves."""
    with character_write(actor, character_id) as write:
        if slot not in PROPOSABLE:
            raise Refusal("Only a feat or a talent can be added here.")
        row, sheet = level_row(write, level), write.sheet()
        slots = advance(sheet.choices.build, sheet.library, sheet.play.dark_side).levels[level - 1].slots
        entry = _add(write, replace(feature, kind="talent" if slot == "talent" else "feat"))
        if any(each.kind == slot and each.open for each in slots):
            pick = write.create(Pick(character=write.character, level=row, slot=slot, entry=entry.slug))
            _admit_as_bonus_feat(write, [pick] if write.is_gm else [])
            write.undoable = True
            write.log("build", f"{write.character} chooses {entry.name} (level {level})")
        return entry


def add_by_name(actor: Actor, character_id: int, name: str, kind: str) -> Entry:
    """Make a blank feat, talent or trait of a pick that the library lacks."""
    with character_write(actor, character_id) as write:
        character, library = write.character, write.sheet().library
        if name not in write.sheet().advancement.unknown:
            raise Refusal(f"{character} has nothing called that which the library lacks.")
        entry = replace(blank_entry(kind, library), name=" ".join(name.split())[:NAME_LENGTH])
        entry, known = namesake(entry, library) or _add(write, entry), library.entries
        for pick in character.picks.all():
            if pick.entry not in known and name in (pick.label, pick.entry):
                write.update(pick, entry=entry.slug, choice="", label="")
        write.log("build", f"{character}’s {entry.name} is now homebrew")
        return entry


def answer_proposal(actor: Actor, campaign_id: int, slug: str, approved: bool) -> Entry:
    """A rejected proposal is taken back from whoever picked it, which opens their choice again."""
    with campaign_write(actor, campaign_id, gm=True) as write:
        assert write.campaign
        desk = Desk(campaign_pack(write.campaign))
        entry = desk.own.get(slug)
        if entry is None or entry.status != "proposed":
            raise Refusal("That proposal has already been answered.")
        picks = Pick.objects.filter(character__campaign=write.campaign, entry=slug).select_related(
            "character"
        )
        if approved:
            _admit_as_bonus_feat(write, picks)
            apply_edits(write, desk, [Edit(entry, replace(entry, status="open"))], "Approved")
            return entry
        for pick in picks:
            # What a stat block listed goes back to being a name that the library lacks.
            write.delete(pick) if pick.slot in PROPOSABLE else write.update(pick, entry="", label=entry.name)
        apply_edits(write, desk, [Edit(entry, None)], "Rejected")
        return entry


def adopt(actor: Actor, character_id: int, slug: str) -> Entry:
    """Make an entry that a character brought along part of its campaign's homebrew. An NPC's is hidden."""
    with character_write(actor, character_id) as write:
        library = write.sheet().library
        if not (write.campaign and write.is_gm):
            raise Refusal("Only a GM can add it to a campaign.")
        if slug not in library.personal:
            raise Refusal("It is no longer among that character’s own homebrew.")
        desk = Desk(campaign_pack(write.campaign))
        if other := desk.library.entries.get(slug):
            raise Refusal(
                f"This campaign’s {other.name} has the same slug. Allow it on the character instead."
            )
        edits = [
            Edit(None, replace(each, status="hidden") if write.character.npc else each)
            for each in closure([slug], library).values()
            if each.slug not in desk.library.entries
        ]
        with keeping_homebrew(write.campaign.characters.all()):
            apply_edits(write, desk, edits, "Adopted")
        return library.entries[slug]
