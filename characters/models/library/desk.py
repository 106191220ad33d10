"""A pack laid open for editing, on top of the packs that its entries may name."""

import copy
import zlib
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import count
from typing import NamedTuple

from django.db.models import QuerySet
from django.utils.text import slugify

from characters.models.campaign import DEFAULT_RULESET, Campaign
from characters.models.character import Character
from characters.models.fields import NAME_LENGTH
from characters.models.library.entry import Entry as EntryRow
from characters.models.library.pack import Pack
from characters.models.library.stack import Draft, Shelf, Version, entries_by_slug
from characters.models.library.usage import user_of
from characters.models.library.vetting import entry_faults
from characters.packs.files import shipped_entries
from characters.rules.entries import Entry, Ruleset
from characters.rules.idle_links import idle_links
from characters.rules.library import Library
from characters.rules.references import slugs_named
from characters.rules.sentences import kind_name
from characters.rules.validation import RESERVED, Fault, unresolved

MOST_ENTRIES = 10_000


class Edit(NamedTuple):
    """One entry of a pack, before and after. None means that the pack does not hold it."""

    before: Entry | None
    after: Entry | None

    @property
    def entry(self) -> Entry:
        entry = self.after or self.before
        assert entry
        return entry


def campaign_pack(campaign: Campaign) -> Pack:
    """Unsaved, until it has its first entry."""
    return Pack.objects.filter(campaign=campaign).select_related("campaign").first() or Pack(
        site=False, campaign=campaign, slug="homebrew", name="Homebrew"
    )


def character_pack(character: Character) -> Pack:
    return Pack.objects.filter(character=character).select_related("character__campaign").first() or Pack(
        site=False, character=character, slug="homebrew", name="Homebrew"
    )


class Desk:
    def __init__(self, pack: Pack, arriving: Iterable[Entry] = ()) -> None:
        """`arriving` are entries about to be imported: a ruleset among them says what the pack builds on."""
        self.pack, self.character = pack, pack.character
        self.campaign = self.character.campaign if self.character else pack.campaign
        self.shelf = shelf = Shelf(
            [self.campaign.pk] if self.campaign else [], [self.character.pk] if self.character else []
        )
        table = self.character or self.campaign
        if table:
            self.ruleset = table.ruleset
            stack = shelf.site_stack(self.ruleset, self.campaign.packs if self.campaign else ())
            if self.character and self.campaign and self.campaign.pk in shelf.campaigns:
                stack.append(shelf.campaigns[self.campaign.pk])
        else:
            rulesets = [*shelf.rulesets.values(), *(each for each in arriving if isinstance(each, Ruleset))]
            using = (ruleset for ruleset in rulesets if pack.slug in ruleset.packs)
            widest = max(using, key=lambda ruleset: len(ruleset.packs), default=None)
            self.ruleset = widest.slug if widest else pack.ruleset or DEFAULT_RULESET
            stack = shelf.site_stack("", widest.packs) if widest else shelf.site_stack(self.ruleset)
        self._version = self._stored(shelf)
        self._under = [version for version in stack if version != self._version]

    def _stored(self, shelf: Shelf) -> Version | None:
        if self.character:
            return shelf.characters.get(self.character.pk)
        return shelf.campaigns.get(self.campaign.pk) if self.campaign else shelf.site.get(self.pack.slug)

    @cached_property
    def own(self) -> Mapping[str, Entry]:
        return entries_by_slug(self._version) if self._version else {}

    @property
    def own_library(self) -> Library:
        """The pack by itself, as a value that can key a cache."""
        return self.shelf.stacked(self.ruleset, [self._version] if self._version else [])

    @cached_property
    def below(self) -> Library:
        return self.shelf.stacked(self.ruleset, self._under)

    @cached_property
    def library(self) -> Library:
        return self.shelf.stacked(self.ruleset, [*self._under, *filter(None, [self._version])])

    @property
    def characters(self) -> QuerySet[Character]:
        """Those whose library could hold this pack."""
        living = Character.objects.filter(deleted_at=None).select_related("campaign")
        if self.character:
            return living.filter(pk=self.character.pk)
        return living.filter(campaign=self.campaign) if self.campaign else living

    def original(self, slug: str) -> Entry | None:
        """The entry as shipped, or the one that this pack's entry overrides."""
        shipped = shipped_entries(self.pack.slug) if self.pack.shipped_digest else {}
        return shipped.get(slug) or self.below.entries.get(slug)

    def loaded_digests(self, slugs: Collection[str] | None = None) -> dict[str, str]:
        """Of the entries as last shipped or imported. One that differs now has been edited."""
        rows = EntryRow.objects.filter(pack=self.pack.pk or 0).exclude(shipped_digest="")
        return dict(
            (rows if slugs is None else rows.filter(slug__in=slugs)).values_list("slug", "shipped_digest")
        )

    def free_slug(self, name: str, taken: Collection[str] = ()) -> str:
        """One that overrides nothing, here or in a pack that could be switched on later."""
        stem = slugify(name)[: NAME_LENGTH - 10].strip("-_")
        # A name in another script leaves nothing to slugify.
        stem = stem or f"entry-{zlib.crc32(name.encode()):08x}"
        used = [RESERVED, taken, self.library.entries, *map(entries_by_slug, self.shelf.site.values())]
        slugs = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
        return next(slug for slug in slugs if not any(slug in each for each in used))

    def draft(self, edits: Iterable[Edit]) -> Draft:
        entries = {**self.own, **{edit.entry.slug: edit.after for edit in edits}}
        return Draft(tuple(filter(None, entries.values())))

    def shelf_with(self, draft: Draft, shelf: Shelf) -> Shelf:
        drafted = copy.copy(shelf)
        if self.character:
            drafted.characters = shelf.characters | {self.character.pk: draft}
        elif self.campaign:
            drafted.campaigns = shelf.campaigns | {self.campaign.pk: draft}
        else:
            drafted.site = shelf.site | {self.pack.slug: draft}
        return drafted

    def faults(self, edits: Collection[Edit], written: bool = False) -> Iterator[tuple[Entry, Fault]]:
        """Why the edits cannot be saved, each with its entry. Those just `written` are held to more."""
        entries = self.draft(edits).entries
        after = Library(self.library.ruleset, [*self.below.entries.values(), *entries])
        if len(entries) > MOST_ENTRIES:
            yield next(iter(edits)).entry, Fault("", f"A pack can hold at most {MOST_ENTRIES:,} entries.")
            return
        for edit in edits:
            if edit.after:
                found = entry_faults(edit.after, self.library, after) or self._misplaced(edit.after)
                if written:
                    found = list(found) or idle_links(edit.after, after)
            else:
                found = self._irreplaceable(edit.entry)
            yield from ((edit.entry, fault) for fault in found)
        yield from self._broken_links({edit.entry.slug: edit.entry for edit in edits}, after)

    def _misplaced(self, entry: Entry) -> Iterable[Fault]:
        if entry.status == "proposed" and not self.pack.campaign_id:
            yield Fault("status", "Only a campaign’s homebrew can wait for a GM.")
        if isinstance(entry, Ruleset):
            if not self.pack.site:
                yield Fault("", "Only a site pack can hold a ruleset.")
            elif unknown := set(entry.packs) - {*self.shelf.site, self.pack.slug}:
                yield Fault("packs", f"This site has no pack “{min(unknown)[:100]}”.")

    def _irreplaceable(self, entry: Entry) -> Iterable[Fault]:
        if entry.slug in self.below.entries:
            return
        if self.original(entry.slug):
            yield Fault("", "It is shipped with Datapad, so it can be retired but not deleted.")
        elif user := user_of(self.pack, {entry.slug}):
            yield Fault("", f"It is in use by {user}, so it can be retired but not deleted.")

    def _broken_links(self, edited: Mapping[str, Entry], after: Library) -> Iterator[tuple[Entry, Fault]]:
        """Entries that would name something gone, or give away the name of a secret."""
        secrets = {
            slug
            for slug, entry in after.entries.items()
            if entry.status == "hidden"
            and getattr(self.below.entries.get(slug), "status", "hidden") == "hidden"
        }
        for entry in after.entries.values():
            named = slugs_named(entry)
            if entry.slug in edited:
                for slug in sorted(named & secrets) if entry.status != "hidden" else ():
                    yield (
                        entry,
                        Fault("", f"It names {after.name(slug)}, which is hidden. Reveal that first."),
                    )
                continue
            for slug in sorted(named & edited.keys()):
                user = f"The {kind_name(entry)} {entry.name} names it"
                if slug in secrets and entry.status != "hidden":
                    yield edited[slug], Fault("status", f"{user}, so it cannot be hidden.")
                elif len(list(unresolved(entry, after))) > len(list(unresolved(entry, self.library))):
                    advice = (
                        "with a choice." if slug in after.entries else "and would miss it. Retire it instead."
                    )
                    yield edited[slug], Fault("", f"{user} {advice}")
