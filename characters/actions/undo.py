"""Undo: put back what an event changed, unless someone has changed it since."""

from typing import Any
from uuid import UUID

from django.apps import apps
from django.core.exceptions import PermissionDenied
from django.db import IntegrityError, transaction
from django.db.models import Model
from django.http import Http404
from django.shortcuts import get_object_or_404

from characters.actions.members import step_downs
from characters.actions.undo_limits import Reversal, obstacle
from characters.actions.write import Actor, Write, campaign_write, character_write, dependents, plain
from characters.models import Character, Event, Role
from characters.models.access import access_to
from characters.models.event import GM_UNDOES
from characters.rules.refusal import Refusal


def undo(actor: Actor, key: UUID) -> Event:
    """Players undo their own actions; a GM undoes anyone's."""
    event = get_object_or_404(Event, key=key)
    if event.campaign_id:
        with campaign_write(actor, event.campaign_id) as write:
            return undo_event(write, event)
    if event.character_id:
        with character_write(actor, event.character_id) as write:
            return undo_event(write, event)
    raise Http404


def undo_event(write: Write, event: Event) -> Event:
    if event.secret and not write.is_gm:
        raise Http404
    if event.user_id != write.actor.user_id and not write.is_gm:
        raise PermissionDenied("You can undo only your own actions.")
    if event.data.get(GM_UNDOES) and not write.is_gm:
        raise PermissionDenied("That moved the turns along, so only a GM can undo it.")
    if not write.is_gm and event.user_id in step_downs(event.campaign_id, after=event.pk):
        raise PermissionDenied("You did that as a GM, so only a GM can undo it.")
    if not event.changes or event.undoes_id:
        raise Refusal("That cannot be undone.")
    if Event.objects.filter(undoes=event).exists():
        raise Refusal("That has already been undone.")
    character = event.character
    if write.campaign and not event.campaign_id:
        raise Refusal(f"That cannot be undone, because {character} has joined a campaign since.")
    if character and event.campaign_id:
        access = access_to(write.actor.user_id, character, Role.GM if write.is_gm else Role.PLAYER)
        # What needed no right to edit the character, such as handing it loot, needs none to undo.
        allowed = access and (access.can_edit or event.data.get("open_to_party"))
        if character.campaign_id != event.campaign_id or not allowed:
            raise Refusal(f"{character} is no longer yours to change in this campaign.")
    take_back(write, event.changes)
    gm_text = event.gm_text and f"Undone: {event.gm_text}"
    return write.log(
        "undo",
        f"Undone: {event.text}",
        gm_text=gm_text,
        undoes=event,
        character=character,
        secret=event.secret,
    )


def take_back(write: Write, changes: list[dict[str, Any]]) -> None:
    reversed_rows = [(_reverse(write, change), change) for change in reversed(changes)]
    # A row that the event changed twice is judged as it ends up.
    latest = {(type(row), row.pk): row for row, _ in reversed_rows}
    removed = {(type(row), row.pk) for row, change in reversed_rows if change["before"] is None}
    for row, change in reversed_rows:
        key, before, after = (type(row), row.pk), change["before"], change["after"]
        restored = () if key in removed else before
        if reason := obstacle(latest[key], Reversal(write, restored, whole=None in (before, after))):
            raise Refusal(f"That cannot be undone, because {reason}.")


def _changed(write: Write, what: str) -> Refusal:
    # The name of a row could be a secret, such as a hidden opponent's.
    return Refusal(
        f"That cannot be undone, because {what if write.is_gm else 'something it touched'} has changed since."
    )


def _has_left(write: Write, row: Model) -> bool:
    """Whether the row is part of a character that no longer plays at this table."""
    holder = getattr(row, "state", None) or row
    character = holder if isinstance(holder, Character) else getattr(holder, "character", None)
    return bool(write.campaign and character and character.pk and character.campaign_id != write.campaign.pk)


def _reverse(write: Write, change: dict[str, Any]) -> Model:
    """Returns the row as it now is, or as it was before it was removed."""
    model = apps.get_model(change["model"])
    before, after = change["before"], change["after"]
    fields = {field.attname: field for field in model._meta.concrete_fields}
    if not fields.keys() >= (before or after).keys():
        raise Refusal("That was recorded by an older version of Datapad, and cannot be undone.")
    values = {name: fields[name].to_python(value) for name, value in (before or {}).items()}
    for name, value in values.items():
        linked = fields[name].related_model
        if linked and value is not None and not linked._default_manager.filter(pk=value).exists():
            raise _changed(write, f"its {fields[name].verbose_name}")
    row: Model | None = model._default_manager.filter(pk=change["pk"]).first()
    if _has_left(write, row or model(**values)):
        raise Refusal("That cannot be undone, because a character that it changed has left the campaign.")
    if after is not None:
        if row is None:
            raise _changed(write, f"the {model._meta.verbose_name}")
        if differing := [name for name, value in plain(row, list(after)).items() if value != after[name]]:
            raise _changed(write, f"the {fields[differing[0]].verbose_name} of {row}")
        if before is None:
            doomed, cleared = dependents(row)
            if later := doomed[:-1] + [each for each, _ in cleared]:
                raise _changed(write, f"{later[0]}, which depends on it,")
            write.delete(row)
            row.pk = change["pk"]
            return row
    try:
        with transaction.atomic():
            if row and after:
                write.update(row, **values)
                return row
            restored: Model = write.create(model(pk=change["pk"], **values))
            return restored
    except IntegrityError:
        raise _changed(write, f"the {model._meta.verbose_name}") from None
