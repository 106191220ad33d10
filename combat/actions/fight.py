"""A running encounter inside a write, and how its time passes.

Time runs twice: for those in view it follows the turn that players are shown, and for the hidden the
true one. So nothing that a player can see changes when a hidden combatant's turn comes or goes.
"""

from collections.abc import Collection

from characters.actions import timing
from characters.actions.write import Write
from characters.models import ActiveEffect
from characters.rules.damage import body_of, lose_hit_points
from characters.rules.refusal import Refusal
from combat.actions.wounds import store
from combat.models import Combatant, Encounter
from combat.models.fighters import Fighter, fighters_of
from combat.rules import turns
from combat.rules.turns import SURPRISE_ROUND, Turn

FRESH_TURN = dict.fromkeys((*turns.ACTIONS, "surprised", "delaying", "done"), False) | {
    "readied": "",
    "blocks": 0,
    "opportunities": 0,
}


def round_name(number: int) -> str:
    return "Surprise round" if number == SURPRISE_ROUND else f"Round {number}"


def catch_flat_footed(write: Write, seat: Combatant) -> None:
    """It ends with the bearer's first turn, which the surprised do not get in the surprise round."""
    write.create(
        ActiveEffect(state_id=seat.state_id, label="Flat-footed", target="flat_footed", lasts="round")
    )


def begin_turn(write: Write, fighter: Fighter, round_number: int) -> bool:
    """Start its turn, unless it has started in this round already."""
    combatant = fighter.combatant
    assert combatant is not None
    if combatant.began >= round_number or (round_number == SURPRISE_ROUND and combatant.surprised):
        return False
    if combatant.delaying:
        timing.end_turn(write, combatant.state_id)
    write.update(combatant, began=round_number, **FRESH_TURN)
    if (bleeding := fighter.sheet.round_damage.total) > 0 and not fighter.down:
        store(write, fighter, lose_hit_points(body_of(fighter.sheet), bleeding).after)
    timing.start_turn(write, combatant.state_id, fighter.sheet)
    return True


class Fight:
    """A running encounter with everyone in it, inside a write."""

    def __init__(self, write: Write, encounter: Encounter) -> None:
        if not encounter.running:
            raise Refusal("That encounter is not running.")
        self.write, self.encounter = write, encounter
        self.fighters = {fighter.key: fighter for fighter in fighters_of(encounter)}
        self.seats = {key: fighter.combatant for key, fighter in self.fighters.items() if fighter.combatant}
        self._was_shown = self.shown
        self._began_in_view = False

    @property
    def order(self) -> list[str]:
        return [key for key in self.encounter.order if key in self.fighters]

    @property
    def now(self) -> Turn:
        return Turn(self.encounter.round, self.encounter.turn)

    @property
    def shown(self) -> Turn:
        return Turn(self.encounter.shown_round, self.encounter.shown_turn)

    def _wind(self, last: Turn, now: Turn, hidden: bool) -> None:
        seats = {key: seat for key, seat in self.seats.items() if seat.hidden == hidden}
        if last.key in seats and not seats[last.key].delaying:
            timing.end_turn(self.write, seats[last.key].state_id)
        for turn in turns.passed(self.order, last, now):
            if turn.key in seats and begin_turn(self.write, self.fighters[turn.key], turn.round):
                timing.end_turn(self.write, seats[turn.key].state_id)
        if seats:
            timing.count_round(self.write, [seat.state_id for seat in seats.values()], now.round)

    def show(self, interrupting: bool = False) -> None:
        """Let players' time catch up with the true turn, which must be a visible combatant's."""
        now = self.now
        if (early := self.fighters.get(self.shown.key)) and early.marked_early:
            self.write.update(self.seats[early.key], began=SURPRISE_ROUND - 1)
            catch_flat_footed(self.write, self.seats[early.key])
        if now != self.shown and not interrupting:
            self._wind(self.shown, now, hidden=False)
        self.write.update(self.encounter, shown_round=now.round, shown_turn=now.key)

    def give_turn(self, now: Turn, interrupting: bool = False) -> None:
        """When `interrupting`, whoever has the turn gets it back afterwards."""
        was_shown, last = self.shown, self.now
        if not interrupting:
            self._wind(last, now, hidden=True)
        self.write.update(self.encounter, round=now.round, turn=now.key)
        if not self.seats[now.key].hidden:
            self.show(interrupting and last == was_shown)
        began = begin_turn(self.write, self.fighters[now.key], now.round)
        self._began_in_view |= began and not self.seats[now.key].hidden
        if now != was_shown:
            self.write.update(self.seats[now.key], done=False)

    def _next_turn(self, passing: Collection[str], after: Turn | None = None) -> Turn:
        out = {key for key, fighter in self.fighters.items() if key in passing or fighter.is_out}
        surprised = {key for key, seat in self.seats.items() if seat.surprised}
        return turns.next_turn(self.order, after or self.now, out, surprised)

    def advance(self, leaving: Collection[str] = ()) -> None:
        self.give_turn(self._next_turn(leaving))

    @property
    def at_top(self) -> bool:
        """Whether players have yet to see a turn of this round end."""
        begun = (seat for seat in self.seats.values() if seat.began >= self.shown.round and not seat.hidden)
        return all(seat.key == self.shown.key or self.fighters[seat.key].down for seat in begun)

    @property
    def at_first_turn(self) -> bool:
        """Whether no turn of this round has ended, a hidden one included."""
        return self.at_top and self.now == self._next_turn((), Turn(self.shown.round, ""))

    def restart(self, round_number: int, shown: bool = True) -> None:
        """Go to the top of a round."""
        if round_number > self.shown.round:
            for key in dict.fromkeys((self.shown.key, self.now.key)):
                if key in self.seats:
                    timing.end_turn(self.write, self.seats[key].state_id)
        self.write.update(self.encounter, round=round_number, turn="")
        if shown:
            self.write.update(self.encounter, shown_round=round_number, shown_turn="")
        if round_number == SURPRISE_ROUND and all(seat.surprised for seat in self.seats.values()):
            # It waits for the GM just as it would if someone hidden were acting.
            return
        self.advance()
        # With nobody marked, players would know that someone hidden goes first.
        first = self._next_turn([key for key, seat in self.seats.items() if seat.hidden])
        if not self.shown.key and first.round == round_number and not self.seats[first.key].hidden:
            self.write.update(self.encounter, shown_turn=first.key)
            self._wind(Turn(round_number, ""), first, hidden=False)
            begin_turn(self.write, self.fighters[first.key], round_number)

    def headline(self, turn: Turn) -> str:
        whose = f": {self.fighters[turn.key].name}’s turn" if turn.key in self.fighters else ""
        return f"{round_name(turn.round)}{whose}"

    def seat_beside(self, key: str, beside: str, after: bool) -> None:
        """Its count becomes that of the turn in play, or of the last one shown if that is hidden."""
        seat = self.seats[key]
        if beside in self.seats and beside != key:
            self.write.update(self.encounter, order=turns.moved(self.order, key, beside, after))
        if model := self.seats.get(self.now.key if seat.hidden else self.shown.key):
            self.write.update(
                seat, initiative=model.initiative, tiebreak=model.tiebreak, roll_off=model.roll_off
            )

    def log_turn(self, news: str = "", secret: bool = False) -> None:
        """Say whose turn it is, after any `news`. Players are told only if their view of it has changed."""
        moved = self.shown != self._was_shown or self._began_in_view
        public = f"{news * (not secret)} {f'{self.headline(self.shown)}.' * moved}".strip()
        told = f"{news} {self.headline(self.now)}.".strip()
        self.write.log("turn", public or told, gm_text=told, secret=not public, character=None)
