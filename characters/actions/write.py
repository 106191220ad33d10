"""The frame of every write: one transaction, the table's lock, the access check, and an event.

    with character_write(actor, character_id) as write:
        write.update(write.state, damage=write.state.damage + 7)
        write.log("damage", f"{write.character} takes 7")

Rows are changed through the `Write`, which records each field before and after so that it can be undone.
"""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar, cast

from django.contrib.auth import get_user_model
from django.core.exceptions import ValidationError
from django.db import DEFAULT_DB_ALIAS, transaction
from django.db.models import Model
from django.db.models.deletion import Collector

from characters.live.watcher import watcher
from characters.models import Campaign, Character, Event, PlayState
from characters.models.access import Access, campaign_of_character, campaign_seat, character_access
from characters.models.loading import sheet_again, sheet_of
from characters.models.rows import count_up, instances, lock, rows
from characters.rules.refusal import Refusal
from characters.rules.sheet import Sheet

M = TypeVar("M", bound=Model)
W = TypeVar("W", bound="Write")
CHOOSE_THE_LIBRARY = frozenset({"campaign_id", "ruleset", "npc"})


@dataclass
class Actor:
    """Who is asking. `once` is the request's fingerprint, if it has one."""

    user_id: int
    once: str = ""
    writes: int = 0
    latest: "Write | None" = None


class Repeated(Exception):
    """The request was carried out before, as `event`."""

    def __init__(self, event: Event) -> None:
        self.event = event


def plain(row: Model, names: list[str] | None = None) -> dict[str, Any]:
    """A row's columns as JSON holds them."""
    names = names or [field.attname for field in row._meta.concrete_fields if not field.primary_key]
    values: dict[str, Any] = json.loads(json.dumps({name: getattr(row, name) for name in names}, default=str))
    return values


def check_limits(row: Model, names: list[str] | None = None) -> None:
    """Refuse a value outside its column's choices or limits, which SQLite would store without complaint."""
    for field in row._meta.concrete_fields:
        if field.is_relation or not field.editable or (names is not None and field.attname not in names):
            continue
        value = getattr(row, field.attname)
        try:
            if isinstance(value, str) and "\0" in value:
                raise ValidationError("Null characters are not allowed.")
            if not (field.blank and value in field.empty_values):
                field.clean(value, row)
        except ValidationError as error:
            raise Refusal(f"{str(field.verbose_name).capitalize()}: {error.messages[0]}") from None


class _Gatherer(Collector):
    def can_fast_delete(self, *arguments: Any, **options: Any) -> bool:
        return False

    def _has_signal_listeners(self, model: type[Model]) -> bool:
        # With listeners, Django loads whole rows rather than just their keys.
        return True


def dependents(row: Model) -> tuple[list[Model], list[tuple[Model, str]]]:
    """What deleting the row takes with it, children first and itself last, and the links that it clears."""
    gatherer = _Gatherer(DEFAULT_DB_ALIAS)
    gatherer.collect([row])
    gatherer.sort()
    doomed = [each for group in gatherer.data.values() for each in sorted(group, key=lambda each: -each.pk)]
    cleared = [
        (each, field.attname)
        for (field, _), groups in gatherer.field_updates.items()
        if field.model is not Event
        for group in groups
        for each in cast(Iterable[Model], group)
        if each not in doomed
    ]
    return [each for each in doomed if each != row] + [row], cleared


class Write:
    """Set `secret` for a change that players must not learn of; clear `undoable` for a final one."""

    def __init__(self, actor: Actor, campaign: Campaign | None, is_gm: bool) -> None:
        self.actor, self.campaign, self.is_gm = actor, campaign, is_gm
        self.secret = False
        self.undoable = True
        # The character whose history the event belongs to.
        self.subject: Character | None = None
        self.events: list[Event] = []
        self._changes: list[dict[str, Any]] = []
        actor.writes += 1
        actor.latest = self
        self._once = f"{actor.once}.{actor.writes}" if actor.once else None
        if self._once and (earlier := rows(Event, ("id",), once=[self._once])):
            raise Repeated(Event.objects.get(pk=earlier[0][0]))

    def _record(self, row: Model, before: dict[str, Any] | None, after: dict[str, Any] | None) -> None:
        self._changes.append({"model": row._meta.label_lower, "pk": row.pk, "before": before, "after": after})

    @contextmanager
    def noting(self) -> Iterator[list[dict[str, Any]]]:
        """Afterwards the list holds the changes made inside, as `undo.take_back` wants them."""
        noted: list[dict[str, Any]] = []
        start = len(self._changes)
        yield noted
        noted += self._changes[start:]

    @contextmanager
    def unless_refused(self) -> Iterator[None]:
        """If what is inside is refused, none of it happens and the write goes on."""
        start = len(self._changes)
        try:
            with transaction.atomic():
                yield
        except Refusal:
            del self._changes[start:]

    def create(self, row: M) -> M:
        check_limits(row)
        row.save(force_insert=True)
        self._record(row, None, plain(row))
        return row

    def update(self, row: Model, **values: Any) -> None:
        """Write the fields that differ, and no others. Give a link by its column, as `campaign_id`."""
        names = [name for name, value in values.items() if getattr(row, name) != value]
        if not names:
            return
        before = plain(row, names)
        for name in names:
            setattr(row, name, values[name])
        check_limits(row, names)
        row.save(update_fields=names)
        self._record(row, before, plain(row, names))

    def delete(self, row: Model) -> None:
        doomed, cleared = dependents(row)
        for each, link in cleared:
            self.update(each, **{link: None})
        for each in doomed:
            self._record(each, plain(each), None)
        row.delete()

    def log(self, kind: str, text: str, **parts: Any) -> Event:
        """Append an event with the changes made since the last one. `parts` are more of its fields."""
        fields = {"character": self.subject, "secret": self.secret, **parts}
        event = Event.objects.create(
            campaign=self.campaign,
            user_id=self.actor.user_id,
            kind=kind,
            text=text,
            changes=self._changes if self.undoable else [],
            once=None if self.events else self._once,
            **fields,
        )
        self.events.append(event)
        self._changes = []
        return event

    def finish(self) -> None:
        assert not self._changes, "Every change must be logged"
        if self.campaign and self.events:
            notify(self.campaign.pk, secret=all(event.secret for event in self.events))


class CharacterWrite(Write):
    def __init__(self, actor: Actor, access: Access) -> None:
        super().__init__(actor, access.character.campaign, access.is_gm)
        self.access = access
        self.character = self.subject = access.character
        self.secret = self.character.npc
        # The sheet last read, for as long as `outcome` can work from it.
        self._read: Sheet | None = None

    def _record(self, row: Model, before: dict[str, Any] | None, after: dict[str, Any] | None) -> None:
        super()._record(row, before, after)
        own_row = row is self.character or row is vars(self).get("state")
        if not (own_row and before and after and CHOOSE_THE_LIBRARY.isdisjoint(after)):
            self._read = None

    @cached_property
    def state(self) -> PlayState:
        return next(state for state in instances(PlayState, character_id=[self.character.pk]) if state.own)

    def sheet(self) -> Sheet:
        """As it stands now, with this write's changes so far."""
        self._read = sheet_of(self.character)
        return self._read

    def outcome(self) -> Sheet:
        """The sheet as the write left it, for the reply. The commonest edits need no second load."""
        if self._read is None:
            return self.sheet()
        return sheet_again(self._read, self.character, vars(self).get("state"))


def notify(campaign_id: int, secret: bool = False) -> None:
    """Raise the counters that open pages watch."""
    counters = ["gm_changes"] if secret else ["gm_changes", "table_changes"]
    count_up(Campaign, campaign_id, *counters)
    transaction.on_commit(lambda: watcher.hurry(campaign_id), robust=True)


@contextmanager
def _finishing(write: W) -> Iterator[W]:
    yield write
    write.finish()


@contextmanager
def campaign_write(actor: Actor, campaign_id: int, gm: bool = False) -> Iterator[Write]:
    with transaction.atomic():
        lock(Campaign, campaign_id)
        with _finishing(Write(actor, *campaign_seat(actor.user_id, campaign_id, gm))) as write:
            yield write


def _lock_table_of(character_id: int) -> int | None:
    """Locks the character's campaign, which orders a table's writes, or else the character."""
    campaign_id = campaign_of_character(character_id)
    lock(*(Campaign, campaign_id) if campaign_id else (Character, character_id))
    return campaign_id


@contextmanager
def character_write(actor: Actor, character_id: int) -> Iterator[CharacterWrite]:
    with transaction.atomic():
        campaign_id = _lock_table_of(character_id)
        access = character_access(actor.user_id, character_id, edit=True)
        if access.character.campaign_id != campaign_id:
            raise Refusal(f"{access.character} has just changed campaign. Try again.")
        with _finishing(CharacterWrite(actor, access)) as write:
            yield write


@contextmanager
def table_write(actor: Actor, campaign_id: int | None, gm: bool = False) -> Iterator[Write]:
    """A write in a campaign or, with none, among the actor's own things."""
    if campaign_id:
        with campaign_write(actor, campaign_id, gm) as write:
            yield write
        return
    with transaction.atomic():
        lock(get_user_model(), actor.user_id)
        with _finishing(Write(actor, None, is_gm=True)) as write:
            yield write
