"""Who is in an encounter: adding, hiding and renaming."""

from collections.abc import Collection, Sequence
from string import ascii_uppercase
from typing import Any

from characters.actions.write import Actor, Write
from characters.models import ActiveEffect, Character, Cooldown, PlayState
from characters.rules.refusal import Refusal
from combat.actions.fight import Fight
from combat.actions.frames import combatant_write, encounter_write
from combat.actions.initiative import roll_for_latecomers, set_count
from combat.actions.opponents import store_shipped
from combat.actions.wounds import log_for
from combat.models import Combatant, Encounter
from combat.models.encounter import MOST_COMBATANTS, Status
from combat.models.fighters import Fighter, chosen_fighters


def _require_room(encounter: Encounter, more: int) -> None:
    if encounter.status == Status.ENDED:
        raise Refusal("That encounter has ended.")
    if encounter.combatants.count() + more > MOST_COMBATANTS:
        raise Refusal(f"An encounter can hold at most {MOST_COMBATANTS} combatants.")


def _letters(number: int) -> str:
    """A, B, … Z, AA, AB."""
    rest, last = divmod(number - 1, len(ascii_uppercase))
    return (_letters(rest) if rest else "") + ascii_uppercase[last]


def _names(encounter: Encounter, stem: str, count: int, hidden: bool) -> list[dict[str, Any]]:
    """Copies in view are numbered. Hidden ones are lettered, and take the next number when revealed."""
    kin = list(encounter.combatants.filter(stem=stem).values_list("name", "copy"))
    if hidden:
        taken = {name for name, _ in kin}
        lettered = (f"{stem} {_letters(number)}" for number in range(1, len(kin) + count + 1))
        free = [stem] if count == 1 and not kin else [name for name in lettered if name not in taken]
        return [{"name": name, "copy": 0} for name in free[:count]]
    first = max((copy for _, copy in kin), default=0) + 1
    numbers = range(first, first + count)
    # Copies of "Squad 1" would otherwise read as "Squad 1 1".
    mark = "#" * stem[-1:].isdigit()
    return [{"name": stem if numbers[-1] == 1 else f"{stem} {mark}{n}", "copy": n} for n in numbers]


def seat_copies(
    write: Write, encounter: Encounter, npc: Character, count: int, hidden: bool, group: str
) -> list[Combatant]:
    """Each starts unhurt, under whatever the NPC's own sheet has switched on."""
    _require_room(encounter, count)
    standing = list(ActiveEffect.objects.filter(state__character=npc, state__own=True, rounds_left=None))
    seats = []
    for naming in _names(encounter, npc.name, count, hidden):
        state = write.create(PlayState(character=npc, own=False))
        for effect in standing:
            effect.pk, effect.state = None, state
            write.create(effect)
        seat = Combatant(encounter=encounter, character=npc, state=state, stem=npc.name, **naming)
        seat.hidden, seat.group = hidden, group
        seats.append(write.create(seat))
    return seats


def seat_heroes(write: Write, encounter: Encounter, character_ids: Collection[int]) -> list[Combatant]:
    _require_room(encounter, len(character_ids))
    present = {"character__campaign": encounter.campaign_id, "character__deleted_at": None}
    states = PlayState.objects.filter(own=True, character__in=character_ids, character__npc=False, **present)
    seats = []
    for state in states.exclude(pk__in=encounter.combatants.values("state")).select_related("character"):
        write.update(state, fighting_in_id=encounter.campaign_id, winded=False)
        for cooldown in Cooldown.objects.filter(state=state):
            # The round in which a latecomer arrives has begun already, so it does not count.
            write.update(cooldown, counted=encounter.shown_round if encounter.order else -1)
        seat = Combatant(
            encounter=encounter, character=state.character, state=state, name=state.character.name
        )
        seats.append(write.create(seat))
    return seats


def announce(write: Write, encounter: Encounter, seats: Sequence[Combatant]) -> str:
    """Latecomers roll on arrival."""
    if not seats:
        raise Refusal("Choose someone to add.")
    rolls = roll_for_latecomers(Fight(write, encounter), [s.key for s in seats]) if encounter.running else {}
    copies = len(seats) > 2 and seats[0].stem
    names = f"{seats[0].name} to {seats[-1].name}" if copies else ", ".join(seat.name for seat in seats)
    told = f"{names} join{'s' * (len(seats) == 1)} {'the fight' if encounter.running else encounter.name}."
    write.log("encounter", told, secret=write.secret or seats[0].hidden, **rolls)
    return told


def add_opponents(
    actor: Actor,
    encounter_id: int,
    npc: int | str,
    count: int = 1,
    hidden: bool = False,
    together: bool = True,
) -> str:
    """`npc` is a character's id or a shipped opponent's slug. Copies `together` share an initiative roll."""
    with encounter_write(actor, encounter_id) as (write, encounter):
        library = encounter.campaign.characters.filter(npc=True, deleted_at=None)
        character = store_shipped(write, npc) if isinstance(npc, str) else library.filter(pk=npc).first()
        if character is None:
            raise Refusal("That opponent is no longer in this campaign.")
        group = character.name if together and count > 1 else ""
        return announce(write, encounter, seat_copies(write, encounter, character, count, hidden, group))


def add_heroes(actor: Actor, encounter_id: int, character_ids: Collection[int]) -> str:
    with encounter_write(actor, encounter_id) as (write, encounter):
        if not encounter.running:
            raise Refusal("The party joins when the encounter starts.")
        return announce(write, encounter, seat_heroes(write, encounter, character_ids))


def _opponents(encounter: Encounter, keys: Collection[str]) -> list[tuple[Fighter, Combatant]]:
    chosen = [(f, f.combatant) for f in chosen_fighters(encounter, keys) if f.character.npc and f.combatant]
    if not chosen:
        raise Refusal("That is for opponents: players always see their own characters.")
    return chosen


def switch_hidden(actor: Actor, encounter_id: int, keys: Collection[str]) -> str:
    """Reveal those chosen if any is hidden; otherwise hide them."""
    with encounter_write(actor, encounter_id) as (write, encounter):
        chosen = _opponents(encounter, keys)
        hiding = not any(seat.hidden for _, seat in chosen)
        chosen = [(fighter, seat) for fighter, seat in chosen if seat.hidden != hiding]
        unnumbered = [seat for _, seat in chosen if not (hiding or seat.copy) and seat.stem]
        for stem in dict.fromkeys(seat.stem for seat in unnumbered):
            kin = [seat for seat in unnumbered if seat.stem == stem]
            for seat, naming in zip(kin, _names(encounter, stem, len(kin), hidden=False), strict=True):
                write.update(seat, **naming)
        for _, seat in chosen:
            write.update(seat, hidden=hiding)
        if encounter.running and not hiding and any(seat.key == encounter.turn for _, seat in chosen):
            Fight(write, encounter).show()
        names, verb = ", ".join(seat.name for _, seat in chosen), "is" if len(chosen) == 1 else "are"
        told = f"{names} {verb} {'lost from sight' if hiding else 'in sight'}."
        write.log("encounter", told)
        return told


def switch_numbers(actor: Actor, encounter_id: int, keys: Collection[str]) -> str:
    """Show players the numbers and rolls of those chosen, or stop showing them."""
    with encounter_write(actor, encounter_id) as (write, encounter):
        chosen = _opponents(encounter, keys)
        showing = not all(seat.numbers_shown for _, seat in chosen)
        said = []
        for fighter, seat in chosen:
            write.update(seat, numbers_shown=showing)
            sentence = f"{fighter.name}’s numbers are {'now' if showing else 'no longer'} shown to players."
            said.append((fighter, sentence, sentence))
        return log_for(write, "encounter", said)


def edit_combatant(
    actor: Actor,
    key: str,
    name: str = "",
    group: str = "",
    initiative: int | None = None,
    hits_wait: bool | None = None,
) -> None:
    """A change of group takes effect when initiative is next rolled."""
    with combatant_write(actor, key, gm=True) as (write, fighter, seat):
        was, secret = fighter.name, fighter.hidden or not seat.encounter.running
        if group != seat.group:
            write.update(seat, group=group)
            write.log(
                "initiative", f"{was} rolls initiative {f'with {group}' if group else 'alone'}.", secret=True
            )
        if hits_wait not in (None, seat.hits_wait):
            write.update(seat, hits_wait=hits_wait)
            write.log("encounter", f"Hits on {was} {'now' if hits_wait else 'no longer'} wait.", secret=True)
        if fighter.character.npc and name not in ("", was):
            write.update(seat, name=name, stem="", copy=0)
            write.log("encounter", f"{was} is now called {name}.", secret=secret)
        if initiative is not None and initiative != seat.initiative:
            set_count(write, fighter, initiative)
