"""An encounter's life: prepared, started, ended."""

from collections.abc import Collection, Mapping

from characters.actions.awards import add_experience
from characters.actions.write import Actor, Write, campaign_write
from characters.models import ActiveEffect, Character, PlayState
from characters.rules.refusal import Refusal
from combat.actions import initiative
from combat.actions.combatants import seat_copies, seat_heroes
from combat.actions.departures import release, unseat_deleted
from combat.actions.fight import Fight
from combat.actions.frames import encounter_write
from combat.actions.resolution import dismiss_all
from combat.models import Encounter
from combat.models.encounter import Status
from combat.models.fighters import fighters_of, running_encounter
from combat.rules.turns import SURPRISE_ROUND

MOST_ENCOUNTERS = 2000


def _create(write: Write, name: str, notes: str) -> Encounter:
    """It applies damage the way the last one did."""
    assert write.campaign is not None
    earlier = Encounter.objects.filter(campaign=write.campaign)
    count = earlier.count()
    if count >= MOST_ENCOUNTERS:
        raise Refusal(f"A campaign can keep at most {MOST_ENCOUNTERS:,} encounters. Delete some old ones.")
    encounter = Encounter(campaign=write.campaign, name=name or f"Encounter {count + 1}", notes=notes)
    if last := earlier.last():
        encounter.applying = last.applying
    return write.create(encounter)


def create_encounter(actor: Actor, campaign_id: int, name: str = "", notes: str = "") -> Encounter:
    with campaign_write(actor, campaign_id, gm=True) as write:
        encounter = _create(write, name, notes)
        write.log("encounter", f"{encounter} is being prepared.", secret=True)
        return encounter


def copy_encounter(actor: Actor, encounter_id: int) -> Encounter:
    """A prepared encounter with the same opponents, unhurt."""
    with encounter_write(actor, encounter_id) as (write, original):
        encounter = _create(write, original.name, original.notes)
        batches: dict[tuple[int, bool, str], list[Character]] = {}
        seats = (fighter.combatant for fighter in fighters_of(original) if fighter.character.npc)
        for seat in sorted(filter(None, seats), key=lambda seat: seat.pk):
            batches.setdefault((seat.character_id, seat.hidden, seat.group), []).append(seat.character)
        for (_, hidden, group), copies in batches.items():
            seat_copies(write, encounter, copies[0], len(copies), hidden, group)
        write.log("encounter", f"{encounter} is prepared again.", secret=True)
        return encounter


def edit_encounter(actor: Actor, encounter_id: int, **columns: str) -> None:
    """Its name, notes and way of applying damage are all for GMs alone."""
    with encounter_write(actor, encounter_id) as (write, encounter):
        write.update(encounter, **columns)
        write.log("encounter", f"{encounter} is edited.", secret=True)


def delete_encounter(actor: Actor, encounter_id: int) -> None:
    with encounter_write(actor, encounter_id) as (write, encounter):
        if encounter.running:
            raise Refusal("End the encounter before you delete it.")
        for state in PlayState.objects.filter(own=False, pk__in=encounter.combatants.values("state")):
            write.delete(state)
        write.delete(encounter)
        write.log("encounter", f"{encounter} is deleted.")


def start_encounter(
    actor: Actor,
    encounter_id: int,
    heroes: Collection[int],
    surprised: Collection[str] = (),
    typed: Mapping[str, int] | None = None,
) -> None:
    """`surprised` and `typed` initiative go by fighters' keys as they were before the start."""
    with encounter_write(actor, encounter_id) as (write, encounter):
        if encounter.status != Status.PREPARED:
            raise Refusal("That encounter has been started already.")
        if other := running_encounter(encounter.campaign):
            raise Refusal(f"{other} is still running. End it first.")
        unseat_deleted(write, encounter)
        write.update(encounter, status=Status.RUNNING.value)
        seated = {f"c-{seat.character_id}": seat.key for seat in seat_heroes(write, encounter, heroes)}
        fight = Fight(write, encounter)
        if not fight.seats:
            raise Refusal("Nobody is in this encounter. Add someone first.")
        rolls = initiative.roll_for_all(fight, {seated.get(k, k): n for k, n in (typed or {}).items()})
        unaware = {seated.get(key, key) for key in surprised} & fight.seats.keys()
        # Even with nobody aware, or the round itself would tell players that someone hidden is.
        surprise = bool(unaware)
        for seat in fight.seats.values() if surprise else ():
            write.update(seat, surprised=seat.key in unaware)
            # It ends with the bearer's first turn, which the surprised do not get in the surprise round.
            write.create(
                ActiveEffect(state_id=seat.state_id, label="Flat-footed", target="flat_footed", lasts="round")
            )
        first = SURPRISE_ROUND if surprise else SURPRISE_ROUND + 1
        write.update(encounter, shown_round=first)
        fight.restart(first)
        write.log("encounter", "A fight begins.", gm_text=f"{encounter} begins.", secret=False, **rolls)


def end_encounter(actor: Actor, encounter_id: int, experience: int = 0) -> None:
    """Hits that still wait are dropped. Each hero who fought gets `experience`."""
    with encounter_write(actor, encounter_id) as (write, encounter):
        if not encounter.running:
            raise Refusal("That encounter is not running.")
        dismiss_all(write, encounter)
        heroes = [fighter for fighter in fighters_of(encounter) if not fighter.character.npc]
        for hero in heroes:
            release(write, hero)
        add_experience(write, [hero.character for hero in heroes], experience)
        write.update(encounter, status=Status.ENDED.value)
        award = f" Each hero gains {experience:,} XP." * bool(experience and heroes)
        write.log("encounter", f"The fight is over.{award}", gm_text=f"{encounter} is over.{award}")
