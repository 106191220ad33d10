"""A running encounter inside a write, and how its time passes.

Time runs twice: for those in view it follows the turn that players are shown, and for the hidden the
true one. So nothing that a player can see changes when a hidden combatant's turn comes or goes. When a GM
passes the turn to someone hidden, the marker stays behind. When players know that the turn has ended, the
marker goes ahead, and the true turn catches up without skipping anyone hidden.
"""

from collections.abc import Collection
from typing import Any

from characters.actions import timing
from characters.actions.undo import take_back
from characters.actions.write import Write
from characters.models import ActiveEffect
from characters.models.event import GM_UNDOES
from characters.rules.damage import body_of, lose_hit_points
from characters.rules.refusal import Refusal
from combat.actions.wounds import store
from combat.models import Encounter
from combat.models.fighters import Fighter, fighters_of, turn_after, upcoming
from combat.rules import turns
from combat.rules.turns import SURPRISE_ROUND, Turn

FRESH_TURN = dict.fromkeys((*turns.ACTIONS, "surprised", "delaying", "done"), False) | {
    "readied": "",
    "blocks": 0,
    "opportunities": 0,
}


def round_name(number: int) -> str:
    return "Surprise round" if number == SURPRISE_ROUND else f"Round {number}"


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
        self._load()
        self._was_shown = self.shown
        self._began_in_view = False

    def _load(self) -> None:
        self.fighters = {fighter.key: fighter for fighter in fighters_of(self.encounter)}
        self.seats = {key: fighter.combatant for key, fighter in self.fighters.items() if fighter.combatant}

    @property
    def order(self) -> list[str]:
        return [key for key in self.encounter.order if key in self.fighters]

    @property
    def in_order(self) -> list[Fighter]:
        return [self.fighters[key] for key in self.order]

    @property
    def now(self) -> Turn:
        return self.encounter.now

    @property
    def shown(self) -> Turn:
        return self.encounter.shown

    def _end(self, turn: Turn, hidden: bool) -> None:
        seat = self.seats.get(turn.key)
        if seat is None or seat.hidden != hidden:
            return
        if not seat.delaying:
            timing.end_turn(self.write, seat.state_id)
        self.write.update(seat, done=True)
        if not hidden:
            self.write.update(self.encounter, retypable=[])

    def _wind(self, last: Turn, now: Turn, hidden: bool) -> None:
        """The time between two turns passes."""
        seats = {key: seat for key, seat in self.seats.items() if seat.hidden == hidden}
        for turn in turns.passed(self.order, last, now):
            if turn.key in seats and begin_turn(self.write, self.fighters[turn.key], turn.round):
                timing.end_turn(self.write, seats[turn.key].state_id)
        if seats:
            timing.count_round(self.write, [seat.state_id for seat in seats.values()], now.round)

    def _begin(self, turn: Turn) -> None:
        began = begin_turn(self.write, self.fighters[turn.key], turn.round)
        self._began_in_view |= began and not self.seats[turn.key].hidden

    def _put_back(self) -> None:
        """Someone goes before the marked turn after all, so it has not begun, unless use was made of it."""
        seat, opening = self.seats.get(self.shown.key), self.encounter.opening
        if seat is None or not opening or seat.has_acted:
            return
        counted = [change["pk"] for change in opening if change["model"] == ActiveEffect._meta.label_lower]
        if not timing.ticking_at_start(seat.state_id).exclude(pk__in=counted).exists():
            with self.write.unless_refused():
                take_back(self.write, opening)
            self._load()

    def show(self) -> None:
        """Bring players' marker to the true turn, which must be a visible combatant's."""
        now = self.now
        if now == self.shown:
            return
        if self.encounter.runs_ahead:
            self._put_back()
        else:
            self._end(self.shown, hidden=False)
            self._wind(self.shown, now, hidden=False)
        self.write.update(self.encounter, shown_round=now.round, shown_turn=now.key, opening=[])

    def _mark_next(self, leaving: Collection[str] = ()) -> None:
        """Move players' marker on just as if nobody were hidden."""
        unseen = {key for key, seat in self.seats.items() if seat.hidden or key in leaving}
        if unseen.issuperset(self.order):
            return
        last = self.shown
        self._end(last, hidden=False)
        turn = turn_after(self.in_order, last, unseen)
        with self.write.noting() as opening:
            self._wind(last, turn, hidden=False)
            self._begin(turn)
        self.write.update(self.encounter, shown_round=turn.round, shown_turn=turn.key, opening=opening)

    def give_turn(self, now: Turn, interrupting: bool = False) -> None:
        """When `interrupting`, whoever has the turn gets it back afterwards."""
        if not interrupting:
            self._end(self.now, hidden=True)
            self._wind(self.now, now, hidden=True)
        self.write.update(self.encounter, round=now.round, turn=now.key)
        if not self.seats[now.key].hidden:
            self.show()
        self._begin(now)

    def upcoming(self, leaving: Collection[str] = ()) -> Turn:
        return upcoming(self.encounter, self.in_order, leaving)

    def advance(self, leaving: Collection[str] = ()) -> None:
        self.give_turn(self.upcoming(leaving))

    def end_turn_of(self, keys: Collection[str], leaving: bool = False) -> None:
        """Players see these end their turn or leave, so a marker that stayed would betray the hidden."""
        gone, had_turn = keys if leaving else (), self.now.key in keys
        if marked := self.shown.key in keys and not self.seats[self.shown.key].hidden:
            self._mark_next(gone)
        if had_turn:
            self.advance(gone)
        elif marked and self.shown.key not in gone and turns.precedes(self.order, self.shown, self.now):
            self.give_turn(self.shown, interrupting=True)

    @property
    def at_top(self) -> bool:
        """Whether players have yet to see a turn of this round end."""
        seen = (seat for seat in self.seats.values() if not seat.hidden)
        return not any(seat.done and seat.began >= self.shown.round for seat in seen)

    @property
    def at_first_turn(self) -> bool:
        """Whether no turn of this round has ended, a hidden one included."""
        return self.at_top and self.now == turn_after(self.in_order, Turn(self.shown.round, ""))

    def restart(self, round_number: int, shown: bool = True) -> None:
        """Go to the top of a round. Nobody gets a second turn in it."""
        if round_number > self.shown.round:
            for key in dict.fromkeys((self.shown.key, self.now.key)):
                if key in self.seats and not (self.seats[key].done or self.seats[key].delaying):
                    timing.end_turn(self.write, self.seats[key].state_id)
        elif shown:
            self._put_back()
        acting = [s for s in self.seats.values() if round_number > SURPRISE_ROUND or not s.surprised]
        self.write.update(self.encounter, round=round_number, turn="")
        if shown:
            self.write.update(self.encounter, shown_round=round_number, shown_turn="", opening=[])
            if not all(seat.hidden for seat in acting):
                self._mark_next()
        # An empty surprise round waits for the GM, just as it would if someone hidden were acting.
        if acting or not self.seats:
            self.advance()

    def headline(self, turn: Turn) -> str:
        whose = f": {self.fighters[turn.key].name}’s turn" if turn.key in self.fighters else ""
        return f"{round_name(turn.round)}{whose}"

    def hand_on_clock(self, key: str, leaving: Collection[str] = ()) -> None:
        """It gives up its place in the order. What ends just before that place now goes by the next turn."""
        seat = self.seats[key]
        later = (t for t in turns.lap(self.order, Turn(seat.began, key)) if t.key not in (key, *leaving))
        turn = next((turn for turn in later if self.seats[turn.key].hidden <= seat.hidden), None)
        heir = self.seats[turn.key] if turn else None
        # If the heir has yet to follow the turn that last counted, its coming one is too soon to count.
        too_soon = bool(turn and turns.precedes(self.order, self.fighters[turn.key].now, turn))
        for effect in ActiveEffect.objects.filter(clock=seat.state_id):
            self.write.update(effect, clock_id=heir and heir.state_id, fresh=effect.fresh or too_soon)

    def seat_beside(self, key: str, beside: str, after: bool) -> None:
        """Its count becomes that of the turn in play, or of the last one shown if that is hidden."""
        seat = self.seats[key]
        if beside in self.seats and beside != key:
            self.hand_on_clock(key)
            self.write.update(self.encounter, order=turns.moved(self.order, key, beside, after))
        if model := self.seats.get(self.now.key if seat.hidden else self.shown.key):
            self.write.update(
                seat, initiative=model.initiative, tiebreak=model.tiebreak, roll_off=model.roll_off
            )

    def log_turn(self, news: str = "", secret: bool = False, gm_news: str = "", **data: Any) -> None:
        """Say whose turn it is, after any `news`. Players are told only if their view of it has changed."""
        moved = self.shown != self._was_shown or self._began_in_view
        public = f"{news * (not secret)} {f'{self.headline(self.shown)}.' * moved}".strip()
        told = f"{gm_news or news} {self.headline(self.now)}.".strip()
        # Whether a player's undo went through would depend on what the hidden have done since.
        data[GM_UNDOES] = True
        self.write.log("turn", public or told, gm_text=told, secret=not public, character=None, data=data)
