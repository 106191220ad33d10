"""Whoever can attack or be attacked: a combatant, or a character outside any encounter."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property

from django.db.models import QuerySet
from django.http import Http404

from characters.models import Campaign, Character, PlayState
from characters.models import party as roster
from characters.models.loading import sheet_of, sheets_in_play, sheets_of
from characters.rules.refusal import Refusal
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
        return Side(self.key, self.name, self.character.pk, self.hidden, self.veiled)

    @property
    def subject(self) -> Character | None:
        """The character whose history its events belong to. An NPC's copies have none."""
        return None if self.character.npc and self.combatant else self.character

    @cached_property
    def state(self) -> PlayState:
        if self.combatant:
            return PlayState.objects.get(pk=self.combatant.state_id)
        return PlayState.objects.get(character=self.character, own=True)

    @property
    def down(self) -> bool:
        return self.sheet.is_unconscious or not self.sheet.current_hit_points

    @property
    def is_out(self) -> bool:
        """It gets no turn. An unconscious hero keeps one, for the check to wake."""
        return bool(self.sheet.play.dead) or (self.character.npc and self.down)

    @property
    def encounter(self) -> Encounter | None:
        """The running encounter that it is in."""
        return self.combatant.encounter if self.combatant and self.combatant.encounter.running else None

    @property
    def round(self) -> int:
        """The round as it knows it: those in view keep the players' count."""
        if self.encounter is None:
            return 0
        return self.encounter.round if self.hidden else self.encounter.shown_round

    @property
    def has_turn(self) -> bool:
        if self.encounter is None:
            return False
        return self.key == (self.encounter.turn if self.hidden else self.encounter.shown_turn)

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
    characters = roster.party_of(campaign)
    return [Fighter(*pair) for pair in zip(characters, sheets_of(characters), strict=True)]


def npcs_of(campaign: Campaign, npc_ids: Collection[int] | None = None) -> dict[int, Fighter]:
    """The campaign's library of NPCs, by their ids."""
    npcs = campaign.characters.filter(npc=True, deleted_at=None)
    found = list(npcs if npc_ids is None else npcs.filter(pk__in=npc_ids))
    return {npc.pk: Fighter(npc, sheet) for npc, sheet in zip(found, sheets_of(found), strict=True)}


def chosen_fighters(encounter: Encounter, keys: Collection[str]) -> list[Fighter]:
    if fighters := as_fighters(encounter, combatants_of(encounter).filter(key__in=keys)):
        return fighters
    raise Refusal("Tick at least one combatant first.")


def combatant_fighter(campaign: Campaign, key: str, secrets: bool) -> Fighter:
    """Without `secrets`, one that players cannot see does not exist."""
    here = Combatant.objects.filter(key=key, encounter__campaign=campaign, character__campaign=campaign)
    for combatant in here.select_related("encounter", "character"):
        encounter = combatant.encounter
        if secrets or (encounter.running and not combatant.hidden):
            encounter.campaign = campaign
            return as_fighters(encounter, [combatant])[0]
    raise Http404


def acting_fighter(character: Character, copy: str = "") -> Fighter:
    """A character in the running encounter if it has a place there, or the copy of an NPC with that key."""
    encounter = running_encounter(character.campaign) if copy or not character.npc else None
    if encounter:
        own = combatants_of(encounter).filter(character=character)
        if found := as_fighters(encounter, own.filter(key=copy) if copy else own):
            return found[0]
    if copy:
        raise Http404
    return Fighter(character, sheet_of(character))


def within_reach(fighter: Fighter, secrets: bool, keys: Collection[str] | None = None) -> list[Fighter]:
    """Whom it could aim at, itself included: its encounter, or else the party. `keys` picks among them."""
    if keys is not None and not keys:
        return []
    if encounter := fighter.encounter:
        combatants = combatants_of(encounter)
        combatants = combatants if secrets else combatants.filter(hidden=False)
        return as_fighters(encounter, combatants if keys is None else combatants.filter(key__in=keys))
    party = party_of(fighter.character.campaign)
    everyone = party if any(each.key == fighter.key for each in party) else [fighter, *party]
    return [each for each in everyone if keys is None or each.key in keys]


def fighters_by_key(
    campaign: Campaign | None, encounter: Encounter | None, sides: Collection[Side]
) -> dict[str, Fighter]:
    """Those of the sides that are still in the encounter or, with none, in the campaign."""
    if campaign and encounter:
        encounter.campaign = campaign
        found = as_fighters(encounter, combatants_of(encounter).filter(key__in=[side.key for side in sides]))
    else:
        here = Character.objects.filter(campaign=campaign, deleted_at=None).select_related("campaign")
        characters = list(here.filter(pk__in=[side.character for side in sides]))
        found = [Fighter(*pair) for pair in zip(characters, sheets_of(characters), strict=True)]
    return {fighter.key: fighter for fighter in found}
