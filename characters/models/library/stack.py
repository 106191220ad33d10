"""The library that a character or a table plays with, from an in-process copy of each pack.

One query reads the packs' tokens. An edit replaces a token, so it reaches every worker's next request.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from weakref import WeakValueDictionary

from characters.models.campaign import Campaign
from characters.models.character import Character
from characters.models.library.pack import Pack
from characters.models.library.storage import read_entries
from characters.models.rows import rows
from characters.rules.entries import Entry, Ruleset
from characters.rules.library import Library


@dataclass(frozen=True, eq=False)
class Draft:
    """A pack as an edit would leave it, to preview the edit without writing anything."""

    entries: tuple[Entry, ...] = ()


Version = tuple[int, str] | Draft


# Caches hold on to many versions of a pack that is being edited, so those share their unchanged entries.
_in_memory = WeakValueDictionary[tuple[int, str], Entry]()


def _shared(pack: int, entry: Entry) -> Entry:
    if (known := _in_memory.get((pack, entry.slug))) == entry:
        return known
    _in_memory[pack, entry.slug] = entry
    return entry


@lru_cache(maxsize=512)
def _entries(version: Version) -> tuple[Entry, ...]:
    if isinstance(version, Draft):
        return version.entries
    return tuple(_shared(version[0], entry) for entry in read_entries(pack=version[0]).values())


@lru_cache(maxsize=64)
def entries_by_slug(version: Version) -> Mapping[str, Entry]:
    return {entry.slug: entry for entry in _entries(version)}


@lru_cache(maxsize=16)
def _rulesets(site: tuple[Version, ...]) -> dict[str, Ruleset]:
    return {
        entry.slug: entry for version in site for entry in _entries(version) if isinstance(entry, Ruleset)
    }


@lru_cache(maxsize=256)
def _library(
    ruleset: str, site: tuple[Version, ...], stack: tuple[Version, ...], own: Version | None, secrets: bool
) -> Library:
    def visible(*versions: Version) -> list[Entry]:
        return [e for version in versions for e in _entries(version) if secrets or e.status != "hidden"]

    missing = Ruleset(slug=ruleset, name=ruleset)
    return Library(_rulesets(site).get(ruleset, missing), visible(*stack), visible(own) if own else ())


class Shelf:
    """The site's packs and those of some campaigns and characters, as they are now."""

    def __init__(self, campaigns: Collection[int] = (), characters: Collection[int] = ()) -> None:
        self.site: dict[str, Version] = {}
        self.campaigns: dict[int, Version] = {}
        self.characters: dict[int, Version] = {}
        columns = ("id", "token", "slug", "campaign_id", "character_id")
        for key, token, slug, campaign, character in rows(
            Pack, columns, site=[True], campaign_id=campaigns, character_id=characters
        ):
            if campaign:
                self.campaigns[campaign] = (key, token)
            elif character:
                self.characters[character] = (key, token)
            else:
                self.site[slug] = (key, token)

    @property
    def rulesets(self) -> dict[str, Ruleset]:
        return _rulesets(tuple(self.site.values()))

    def library(
        self, ruleset: str, campaign: Campaign | None = None, character: int = 0, secrets: bool = False
    ) -> Library:
        """With `secrets`, it includes the entries that the GM has not revealed."""
        stack = self.site_stack(ruleset, campaign.packs if campaign else ())
        if campaign and campaign.pk in self.campaigns:
            stack.append(self.campaigns[campaign.pk])
        return _library(
            ruleset, tuple(self.site.values()), tuple(stack), self.characters.get(character), secrets
        )

    def site_stack(self, ruleset: str, more: Sequence[str] = ()) -> list[Version]:
        found = self.rulesets.get(ruleset)
        slugs = dict.fromkeys([*(found.packs if found else ()), *more])
        return [self.site[slug] for slug in slugs if slug in self.site]

    def stacked(self, ruleset: str, stack: Sequence[Version]) -> Library:
        """Any packs as one library, with its secrets."""
        return _library(ruleset, tuple(self.site.values()), tuple(stack), None, True)

    def library_of(self, character: Character) -> Library:
        return self.library(character.ruleset, character.campaign, character.pk, character.npc)


def rulesets() -> list[Ruleset]:
    """Those that a new character or campaign can use."""
    return [ruleset for ruleset in Shelf().rulesets.values() if ruleset.status == "open"]


def ruleset_library(ruleset: str) -> Library:
    return Shelf().library(ruleset)


def campaign_library(campaign: Campaign, secrets: bool = False) -> Library:
    return Shelf([campaign.pk]).library(campaign.ruleset, campaign, secrets=secrets)
