"""Whoever can attack or be attacked: a combatant, or a character outside any encounter."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from django.http import Http404

from characters.models import ActiveEffect, Campaign, Character, PlayState
from characters.models import party as roster
from characters.models.loading import sheet_of, sheets_in_play, sheets_of
from characters.models.rows import instances
from characters.rules.choices import Active
from characters.rules.refusal import Refusal
from characters.rules.sheet import Sheet
from combat.models.encounter import Combatant, Encounter, Status
from combat.rules import turns
from combat.rules.challenge import Rating, rating
from combat.rules.exchange import Side
from combat.rules.turns import Turn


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
            return instances(PlayState, id=[self.combatant.state_id])[0]
        return PlayState.objects.get(character=self.character, own=True)

    @property
    def down(self) -> bool:
        return self.sheet.is_down

    @property
    def is_hurt(self) -> bool:
        return bool(self.sheet.play.damage or self.sheet.play.condition)

    @property
    def is_out(self) -> bool:
        """It gets no turn. An unconscious hero keeps one, for the check to wake."""
        return bool(self.sheet.play.dead) or (self.character.npc and self.down)

    @property
    def encounter(self) -> Encounter | None:
        """The running encounter that it is in."""
        return self.combatant.encounter if self.combatant and self.combatant.encounter.running else None

    @property
    def now(self) -> Turn:
        """The turn in play as it knows it: those in view keep the players' time."""
        if self.encounter is None:
            return Turn(0, "")
        return self.encounter.now if self.hidden else self.encounter.shown

    @property
    def round(self) -> int:
        return self.now.round

    @property
    def has_turn(self) -> bool:
        return self.key == self.now.key

    @property
    def marked_early(self) -> bool:
        """Players are shown its turn, while someone hidden still acts before it."""
        return bool(self.encounter and self.has_turn and not self.hidden and self.encounter.runs_ahead)

    @property
    def lapsed_early(self) -> list[Active]:
        """Its effects that ended as a turn was marked early, and that the hidden still meet."""
        if not (self.encounter and self.combatant and self.encounter.runs_ahead):
            return []
        ended = (
            change["before"]
            for change in self.encounter.opening
            if change["model"] == ActiveEffect._meta.label_lower and change["after"] is None
        )
        return [
            Active(**{name: row[name] for name in Active._fields if name in row})
            for row in ended
            if row["state_id"] == self.combatant.state_id and row["entry"] not in self.sheet.actives
        ]

    @property
    def may_type_initiative(self) -> bool:
        if not (self.encounter and self.combatant):
            return False
        return self.key in self.encounter.retypable and not (self.has_turn and self.combatant.has_acted)

    @property
    def may_seize_turn(self) -> bool:
        """With a Destiny Point. Someone who delays can act for nothing."""
        if not (self.encounter and self.combatant) or self.has_turn or self.down:
            return False
        return bool(self.sheet.destiny_points.left) and not (
            self.combatant.seized_turn or self.combatant.delaying
        )

    def still_in_play(self) -> "Fighter":
        """A page left open on an ended fight must not change a hero, least of all in secret."""
        if not (self.character.npc or self.encounter):
            raise Refusal(f"That fight is over. Use {self.name}’s sheet.")
        return self

    def played_by(self, user_id: int) -> bool:
        return not self.character.npc and user_id in (self.character.owner_id, self.character.borrower_id)

    def reload(self) -> Sheet:
        """Its sheet with the changes written since it was loaded."""
        self.sheet = sheet_of(self.character, self.combatant.state_id if self.combatant else None)
        return self.sheet


def turn_after(fighters: Sequence[Fighter], last: Turn, passing: Collection[str] = ()) -> Turn:
    """The next that has yet to be played, among those who are not `passing`."""
    here = [fighter for fighter in fighters if fighter.key == last.key or fighter.key not in passing]
    seats = {fighter.key: fighter.combatant for fighter in here if fighter.combatant}
    out = {fighter.key for fighter in here if fighter.key in passing or fighter.is_out}
    surprised = {key for key, seat in seats.items() if seat.surprised}
    while True:
        last = turns.next_turn(list(seats), last, out, surprised)
        seat = seats[last.key]
        if seat.began < last.round or (seat.began == last.round and not seat.done):
            return last


def upcoming(encounter: Encounter, fighters: Sequence[Fighter], passing: Collection[str] = ()) -> Turn:
    """The true turn to come. Players' marker may lag, and whoever has joined just behind it is not missed."""
    now, shown = encounter.now, encounter.shown
    if turns.precedes(encounter.order, shown, now) and now.round - shown.round <= 1:
        missed = turn_after(fighters, shown, passing)
        if turns.precedes(encounter.order, missed, now):
            return missed
    return turn_after(fighters, now, passing)


def rating_of(opponents: Iterable[Fighter], heroes: Iterable[Fighter]) -> Rating:
    return rating([each.sheet.challenge for each in opponents], [each.sheet.level for each in heroes])


def running_encounter(campaign: Campaign | None) -> Encounter | None:
    found = Encounter.objects.filter(campaign=campaign, status=Status.RUNNING) if campaign else ()
    for encounter in found:
        assert campaign is not None
        encounter.campaign = campaign
        return encounter
    return None


def _as_fighters(
    encounter: Encounter, combatants: Iterable[Combatant], secrets: bool = True
) -> list[Fighter]:
    seats = [
        seat for seat in combatants if seat.encounter_id == encounter.pk and (secrets or not seat.hidden)
    ]
    present = {}
    for character in instances(Character, id={seat.character_id for seat in seats}):
        if character.campaign_id == encounter.campaign_id and not character.deleted_at:
            character.campaign, present[character.pk] = encounter.campaign, character
    places = {key: place for place, key in enumerate(encounter.order)}
    seats = [seat for seat in seats if seat.character_id in present]
    seats.sort(key=lambda seat: places.get(seat.key, len(places)))
    for seat in seats:
        seat.encounter, seat.character = encounter, present[seat.character_id]
    sheets = sheets_in_play([(seat.character, seat.state_id) for seat in seats])
    return [Fighter(seat.character, sheet, seat) for seat, sheet in zip(seats, sheets, strict=True)]


def fighters_of(
    encounter: Encounter, secrets: bool = True, keys: Collection[str] | None = None
) -> list[Fighter]:
    """In the order of their turns, in a fixed number of queries. `keys` picks among them."""
    found = (
        instances(Combatant, encounter_id=[encounter.pk]) if keys is None else instances(Combatant, key=keys)
    )
    return _as_fighters(encounter, found, secrets)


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
    if fighters := fighters_of(encounter, keys=keys):
        return [fighter.still_in_play() for fighter in fighters]
    raise Refusal("Tick at least one combatant first.")


def combatant_fighter(campaign: Campaign, key: str, secrets: bool) -> Fighter:
    """Without `secrets`, one that players cannot see does not exist."""
    seats = instances(Combatant, key=[key])
    for encounter in instances(Encounter, id=[seat.encounter_id for seat in seats]):
        if encounter.campaign_id == campaign.pk and (secrets or encounter.running):
            encounter.campaign = campaign
            for fighter in _as_fighters(encounter, seats, secrets):
                return fighter
    raise Http404


def acting_fighter(character: Character, copy: str = "") -> Fighter:
    """A character in the running encounter if it has a place there, or the copy of an NPC with that key."""
    encounter = running_encounter(character.campaign) if copy or not character.npc else None
    if encounter:
        own = Combatant.objects.filter(encounter=encounter, character=character)
        if found := _as_fighters(encounter, own.filter(key=copy) if copy else own):
            return found[0]
    if copy:
        raise Http404
    return Fighter(character, sheet_of(character))


def within_reach(fighter: Fighter, secrets: bool, keys: Collection[str] | None = None) -> list[Fighter]:
    """Whom it could aim at, itself included: its encounter, or else the party. `keys` picks among them."""
    if keys is not None and not keys:
        return []
    if encounter := fighter.encounter:
        return fighters_of(encounter, secrets, keys)
    party = party_of(fighter.character.campaign)
    everyone = party if any(each.key == fighter.key for each in party) else [fighter, *party]
    return [each for each in everyone if keys is None or each.key in keys]


def fighters_by_key(
    campaign: Campaign | None, encounter: Encounter | None, sides: Collection[Side]
) -> dict[str, Fighter]:
    """Those of the sides that are still in the encounter or, with none, in the campaign."""
    if campaign and encounter:
        encounter.campaign = campaign
        found = fighters_of(encounter, keys=[side.key for side in sides])
    else:
        here = Character.objects.filter(campaign=campaign, deleted_at=None).select_related("campaign")
        characters = list(here.filter(pk__in=[side.character for side in sides]))
        found = [Fighter(*pair) for pair in zip(characters, sheets_of(characters), strict=True)]
    return {fighter.key: fighter for fighter in found}
