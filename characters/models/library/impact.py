"""Which characters an edit to a pack would change, and how. Nothing is written."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from characters.models.campaign import Member, Role
from characters.models.character import Character
from characters.models.library.desk import Desk, Edit
from characters.models.library.stack import Shelf
from characters.models.loading import choices_of
from characters.rules import entries as kinds
from characters.rules.changes import changes
from characters.rules.choices import Choices
from characters.rules.library import Library
from characters.rules.references import closure, slugs_chosen
from characters.rules.sheet import Sheet
from characters.rules.vocabulary import DICE_KINDS

# An entry of these kinds touches only the characters who have it.
_HELD = (kinds.CharacterClass, kinds.Species, kinds.Feature, kinds.Item, kinds.SuggestedBuild)


class Impact(NamedTuple):
    who: str
    lines: list[str]


def _figures(sheet: Sheet) -> dict[str, object]:
    """What an edit can change besides `Sheet.numbers`."""
    figures: dict[str, object] = {"Talent points left": sheet.talent_points_left}
    figures["Open choices"] = sum(slot.open for slot in sheet.advancement.slots)
    figures |= {f"{weapon.name} damage": weapon.damage for weapon in sheet.weapons.values()}
    figures |= {f"Uses of {line.feature.name}": line.most for line in sheet.uses.values()}
    for line in sheet.formula_talents.values():
        name = line.talent.name
        pools = ((kind, getattr(line, kind)) for kind in DICE_KINDS)
        figures |= {f"{name}: {kind.title()}": pool.rolled for kind, pool in pools if pool}
        figures |= {
            f"{name}: {figure}": getattr(line, figure) for figure in ("cooldown", "duration", "range")
        }
    return figures


def differences(before: Sheet, after: Sheet) -> Iterator[str]:
    yield from map(str, changes(before, after))
    old, new = _figures(before), _figures(after)
    yield from (
        f"{title} {old[title]} → {new[title]}" for title in old if new.get(title, old[title]) != old[title]
    )
    for verb, first, second in (("Loses", before, after), ("Gains", after, before)):
        yield from (
            f"{verb} {held.feature.name}" for key, held in first.held.items() if key not in second.held
        )
    yield from (f"Flagged: {problem}" for problem in after.problems if problem not in before.problems)


def _reaches(choices: Choices, library: Library, slugs: set[str]) -> bool:
    chosen = slugs_chosen(choices) | {
        each.slug for each in (*library.common_features, *library.common_weapons)
    }
    return not (slugs.isdisjoint(chosen) and slugs.isdisjoint(closure(chosen, library)))


def _who(character: Character, viewer: int, runs: Collection[int]) -> str:
    if character.campaign is None:
        return "An NPC" if character.npc and character.owner_id != viewer else character.name
    # A rules editor may be a player in that campaign.
    hidden = character.npc and character.campaign_id not in runs
    return "An NPC" if hidden else f"{character.name} ({character.campaign.name})"


def impacts(desk: Desk, edits: Collection[Edit], viewer: int) -> list[Impact]:
    characters = list(desk.characters)
    shelf = Shelf({c.campaign_id for c in characters if c.campaign_id}, [c.pk for c in characters])
    drafted = desk.shelf_with(desk.draft(edits), shelf)
    slugs = {edit.entry.slug for edit in edits}
    sides = (side for edit in edits for side in (*edit, desk.below.entries.get(edit.entry.slug)) if side)
    everyones = any(not isinstance(side, _HELD) or getattr(side, "everyone", False) for side in sides)
    runs = set(Member.objects.filter(user=viewer, role=Role.GM).values_list("campaign", flat=True))
    found = []
    for character, choices in zip(characters, choices_of(characters), strict=True):
        before, after = shelf.library_of(character), drafted.library_of(character)
        same = before.ruleset == after.ruleset and all(
            before.entries.get(s) == after.entries.get(s) for s in slugs
        )
        if same or not (everyones or _reaches(choices, before, slugs)):
            continue
        if lines := list(differences(Sheet(choices, before), Sheet(choices, after))):
            who = _who(character, viewer, runs)
            found.append(Impact(who, ["Its numbers change"] if who == "An NPC" else lines))
    return found
