"""Characters on their way in: what a review shows of each, and what would be saved."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from characters.rules.choices import Choices, HouseRules
from characters.rules.entries import Entry, Ruleset
from characters.rules.library import Library
from characters.rules.references import slugs_chosen
from characters.rules.sentences import listed
from characters.rules.sheet import Sheet
from characters.rules.weapons import WeaponLine, stands_for
from characters.transfer.character_file import CharacterFile
from characters.transfer.draft import Draft
from characters.transfer.printed import Comparison, at_rest, compare, keeping
from characters.transfer.resolve import Meanings, Unknown, resolve

# A block leaves out the rolls and the gear that give these, so the printed figure is the better guess.
BETTER_PRINTED = {"hp", "speed", "dr", "sr"}


class Terms(NamedTuple):
    """Where characters are going, as far as the rules care."""

    npc: bool = False
    is_gm: bool = True
    house: HouseRules = HouseRules()


@dataclass(frozen=True)
class Arrival:
    format: str
    file: CharacterFile
    # With the file's homebrew in it.
    library: Library
    printed: Mapping[str, int]
    unknown: Sequence[Unknown]
    remarks: Sequence[str]
    unread: Sequence[str] = ()

    @property
    def sheet(self) -> Sheet:
        return at_rest(self.file.choices, self.library)

    @property
    def comparisons(self) -> list[Comparison]:
        return compare(self.printed, self.file.choices, self.library)

    def prefers_printed(self, key: str) -> bool:
        """An opponent is played as published. A hero follows the rules unless its player says otherwise."""
        return self.file.choices.npc or key in BETTER_PRINTED or not self.file.choices.build.levels

    def settled(self, answers: Mapping[str, bool]) -> CharacterFile:
        """What to save. `answers` says for a number that differs whether to keep it as printed."""
        kept = {
            each.key
            for each in self.comparisons
            if not each.differs or answers.get(each.key, self.prefers_printed(each.key))
        }
        choices = keeping(self.printed, kept, self.file.choices, self.library)
        return self.file._replace(
            choices=_without_repeats(choices, self.library) if self.printed else choices
        )


def _without_repeats(choices: Choices, library: Library) -> Choices:
    """A printed attack that a weapon gives too is left to the weapon, which knows its ranges and modes."""

    def figures(line: WeaponLine) -> object:
        return line.attack.total, str(line.damage), line.ranged, line.stun, bool(line.area)

    if not choices.fixed_attacks:
        return choices
    printed = at_rest(choices, library).weapons
    calculated = at_rest(choices._replace(fixed_attacks=()), library).weapons.values()
    kept = (
        fixed
        for fixed in choices.fixed_attacks
        if not any(
            stands_for(fixed.name, line.weapon, line.name)
            and figures(line) == figures(printed[f"f{fixed.id}"])
            for line in calculated
        )
    )
    return choices._replace(fixed_attacks=tuple(kept))


def with_entries(library: Library, entries: Collection[Entry]) -> Library:
    return Library(library.ruleset, [*library.entries.values(), *entries]) if entries else library


def from_draft(
    draft: Draft, library: Library, terms: Terms, meanings: Meanings, homebrew: Collection[Entry] = ()
) -> Arrival:
    """`homebrew` are the entries of `library` that the character has to bring along if it uses them."""
    resolved = resolve(draft, library, npc=terms.npc, house=terms.house, meanings=meanings)
    unread = ["", "Not understood on import:", *draft.unread] if draft.unread else []
    notes = "\n".join([*resolved.notes, *unread]).strip()
    used = slugs_chosen(resolved.choices)
    file = CharacterFile(
        resolved.choices,
        library.ruleset.slug,
        {"experience": draft.experience, "credits": draft.credits},
        notes,
        homebrew=tuple(entry for entry in homebrew if entry.slug in used),
    )
    return Arrival(
        draft.format, file, library, resolved.printed, resolved.unknown, resolved.remarks, draft.unread
    )


def fitted(file: CharacterFile, library: Library, terms: Terms) -> tuple[CharacterFile, list[str]]:
    """A Datapad file as this table would hold it, and what that changes."""
    remarks = []
    if file.ruleset != library.ruleset.slug:
        remarks.append(
            f"This site has no ruleset “{file.ruleset[:100]}”, so it plays by {library.ruleset.name}."
        )
    # Nobody here can approve or reveal what another table's GM had not.
    brought = [
        replace(entry, status="open") if entry.status in ("proposed", "hidden") else entry
        for entry in file.homebrew
        if not isinstance(entry, Ruleset)
    ]
    brought = [entry for entry in brought if library.entries.get(entry.slug) != entry]
    replaced = [e for e in brought if terms.house.in_campaign and library.name(e.slug) == e.name != e.slug]
    if replaced:
        remarks.append(f"The campaign’s own version applies of {listed(entry.name for entry in replaced)}.")
    if homebrew := tuple(entry for entry in brought if entry not in replaced):
        remarks.append(f"It brings its own homebrew: {listed(entry.name for entry in homebrew)}.")
    build = file.choices.build._replace(house=terms.house)
    if build.waivers and not terms.is_gm:
        remarks.append("Its waived prerequisites need this campaign’s GM to allow them again.")
        build = build._replace(waivers=frozenset())
    choices = file.choices._replace(npc=terms.npc, build=build)
    return file._replace(choices=choices, ruleset=library.ruleset.slug, homebrew=homebrew), remarks
