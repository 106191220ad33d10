"""Whoever can attack or be attacked: a combatant, or a character outside any encounter."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from django.db.models import QuerySet

from characters.models import Campaign, Character, PlayState
from characters.models.loading import sheet_of, sheets_in_play, sheets_of
from characters.rules.sheet import Sheet
from combat.models.encounter import Combatant, Encounter, Status
from combat.rules.exchange import Side


@dataclass
class Fighter:
    character: Character
    sheet: Sheet
    combatant: Combatant | None = None

    @property
    def key(self) -> str:
        return self.combatant.key if self.combatant else f"c-{self.character.pk}"

    @property
    def name(self) -> str:
        return self.combatant.name if self.combatant and self.character.npc else self.character.name

    @property
    def hidden(self) -> bool:
        return self.combatant.hidden if self.combatant else self.character.npc

    @property
    def veiled(self) -> bool:
        return self.hidden or (self.character.npc and not (self.combatant and self.combatant.numbers_shown))

    @property
    def side(self) -> Side:
        return Side(self.key, self.name, self.hidden, self.veiled)

    @property
    def subject(self) -> Character | None:
        """The character whose history its events belong to. An NPC's copies have none."""
        return None if self.character.npc and self.combatant else self.character

    @cached_property
    def state(self) -> PlayState:
        if self.combatant:
            return PlayState.objects.get(pk=self.combatant.state_id)
        return PlayState.objects.get(character=self.character, own=True)

    def played_by(self, user_id: int) -> bool:
        return not self.character.npc and user_id in (self.character.owner_id, self.character.borrower_id)

    def reload(self) -> Sheet:
        """Its sheet with the changes written since it was loaded."""
        self.sheet = sheet_of(self.character, self.combatant.state_id if self.combatant else None)
        return self.sheet


def running_encounter(campaign: Campaign | None) -> Encounter | None:
    found = Encounter.objects.filter(campaign=campaign, status=Status.RUNNING) if campaign else ()
    for encounter in found:
        assert campaign is not None
        encounter.campaign = campaign
        return encounter
    return None


def combatants_of(encounter: Encounter) -> QuerySet[Combatant]:
    present = {"character__campaign": encounter.campaign_id, "character__deleted_at": None}
    return Combatant.objects.filter(encounter=encounter, **present).select_related("character")


def as_fighters(encounter: Encounter, combatants: Iterable[Combatant]) -> list[Fighter]:
    """In the order of their turns, in a fixed number of queries."""
    places = {key: place for place, key in enumerate(encounter.order)}
    ordered = sorted(combatants, key=lambda combatant: places.get(combatant.key, len(places)))
    for combatant in ordered:
        combatant.encounter = encounter
        combatant.character.campaign = encounter.campaign
    sheets = sheets_in_play([(combatant.character, combatant.state_id) for combatant in ordered])
    return [Fighter(each.character, sheet, each) for each, sheet in zip(ordered, sheets, strict=True)]


def fighters_of(encounter: Encounter, secrets: bool = True) -> list[Fighter]:
    combatants = combatants_of(encounter)
    return as_fighters(encounter, combatants if secrets else combatants.filter(hidden=False))


def party_of(campaign: Campaign | None) -> list[Fighter]:
    """The players' characters, as they are outside an encounter."""
    if campaign is None:
        return []
    characters = list(campaign.characters.filter(npc=False, retired=False, deleted_at=None))
    return [Fighter(*pair) for pair in zip(characters, sheets_of(characters), strict=True)]


def fighter_for(character: Character) -> Fighter:
    """A character as it is now: in the running encounter, if it has a place there."""
    encounter = None if character.npc else running_encounter(character.campaign)
    found = as_fighters(encounter, combatants_of(encounter).filter(character=character)) if encounter else []
    return found[0] if found else Fighter(character, sheet_of(character))
