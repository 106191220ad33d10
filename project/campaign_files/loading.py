"""Make a new campaign from a file. The whole file is checked before anything of it is kept."""

import gzip
import zlib
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import IO, Any

from django.db import IntegrityError, transaction
from django.db.models import Model
from pydantic_core import from_json

from characters.actions.campaigns import create_campaign
from characters.actions.imports import store_file, vetted
from characters.actions.library import apply_edits
from characters.actions.write import Actor, Write, campaign_write, check_limits
from characters.models import Campaign, Character, Event, PlayState
from characters.models.library.desk import Desk, Edit, campaign_pack
from characters.models.library.stack import Shelf
from characters.models.library.vetting import require_sound
from characters.packs.files import read_entries
from characters.rules.formula import parse
from characters.rules.refusal import Refusal
from characters.transfer.character_file import read_character_file, require_version
from characters.transfer.readers import refusing
from combat.models import Combatant, Encounter
from combat.models.encounter import MOST_COMBATANTS, new_key
from project.campaign_files.schema import TABLES, Head, LogLine, Roll, checked_row, columns_of

MOST_HEAD_BYTES = 50_000_000
MOST_LINE_BYTES = 2_000_000
# What a line counts as, however short, so that a file of blank lines is soon too large.
LEAST_LINE_BYTES = 250
MOST_LOG_BYTES = 500_000_000
EVENTS_A_WRITE = 1000
# The rows made so far, by model, in the order of the file.
Made = dict[type[Model], list[Any]]


def _lines(file: IO[bytes]) -> Iterator[bytes]:
    file.seek(0)
    # Some browsers unpack a download by themselves.
    packed = file.read(2) == b"\x1f\x8b"
    file.seek(0)
    source = gzip.GzipFile(fileobj=file, mode="rb") if packed else file
    most, left = MOST_HEAD_BYTES, MOST_HEAD_BYTES + MOST_LOG_BYTES
    try:
        while line := source.readline(most + 1):
            left -= max(len(line), LEAST_LINE_BYTES)
            if len(line) > most or left < 0:
                raise Refusal("This file is larger, unpacked, than a campaign can be.")
            if line.strip():
                yield line
                most = MOST_LINE_BYTES
    except (OSError, EOFError, zlib.error):
        raise Refusal("This file is damaged or was cut short. Export the campaign again.") from None


def _head(file: IO[bytes]) -> Head:
    try:
        data = from_json(next(_lines(file), b""), allow_inf_nan=False)
    except ValueError:
        data = None
    if not isinstance(data, dict) or data.get("datapad") != "campaign":
        raise Refusal(
            "This is not a campaign file. A GM makes one under the campaign’s Settings, with Export."
        )
    require_version(data)
    with refusing(""):
        return Head.model_validate(data)


def _log(file: IO[bytes], head: Head) -> Iterator[LogLine]:
    undone: set[int] = set()
    number = 0
    for number, text in enumerate(islice(_lines(file), 1, head.events + 2), 1):
        with refusing(f"Log line {number}: "):
            line = LogLine.model_validate_json(text)
            if line.character is not None and not 0 < line.character <= len(head.characters):
                raise Refusal("Its character is not in the file.")
            if not 1970 < line.at.year < 9999:
                raise Refusal("Its time is out of range.")
            if line.undoes is not None and (line.undoes in undone or not 0 < line.undoes < number):
                raise Refusal("It undoes a line that it cannot.")
        undone.add(line.undoes or 0)
        yield line
    if number != head.events:
        raise Refusal("This file’s log is not the length that it states. Export the campaign again.")


def _settle_rules(write: Write, campaign: Campaign, columns: dict[str, Any], head: Head) -> None:
    """What the file has of a pack that this site lacks becomes the campaign's homebrew."""
    site = Shelf().site
    write.update(campaign, **columns | {"packs": [slug for slug in columns.get("packs", ()) if slug in site]})
    write.log("campaign", f"{campaign} is imported from a file")
    desk = Desk(campaign_pack(campaign))
    entries = read_entries(head.homebrew)
    if edits := [Edit(None, entry) for entry in entries if desk.library.entries.get(entry.slug) != entry]:
        apply_edits(write, desk, edits, "Imported")


def _characters(write: Write, campaign: Campaign, head: Head) -> list[Character]:
    shelf, characters = Shelf([campaign.pk]), []
    for place, seat in enumerate(head.characters, 1):
        with refusing(f"Character {place}: "):
            (file,) = read_character_file({"datapad": "character"} | seat.file)
            require_sound(file.homebrew, shelf.library(file.ruleset, campaign, secrets=True))
            characters.append(store_file(write, vetted(file), retired=seat.retired))
    PlayState.objects.filter(character__campaign=campaign).delete()
    return characters


def _row(model: type[Model], data: object, made: Made) -> Model:
    values = checked_row(model, data)
    for field in (field for field in columns_of(model) if field.is_relation):
        target: Any = field.related_model
        place = values.get(field.name)
        if not (place is None and field.null) and not 0 < (place or 0) <= len(made[target]):
            raise Refusal(f"Its {field.name} is not in the file.")
        values[field.name] = made[target][place - 1] if place else None
    row = model(**values)
    check_limits(row)
    if isinstance(damage := values.get("damage"), str) and damage:
        parse(damage)
    return row


def _with_new_keys(encounters: list[Encounter], combatants: list[Combatant]) -> None:
    """Keys are unique across a site, where the original may still be."""
    keys = {(each.encounter.pk, each.key): new_key() for each in combatants}
    sizes = Counter(each.encounter.pk for each in combatants)
    if len(keys) < len(combatants) or max(sizes.values(), default=0) > MOST_COMBATANTS:
        raise Refusal("An encounter has too many combatants, or the same one twice.")
    for each in combatants:
        if each.state.character != each.character:
            raise Refusal(f"The combatant {each.name} has another character’s play state.")
        each.key = keys[each.encounter.pk, each.key]
    for encounter in encounters:
        known = (keys.get((encounter.pk, key)) for key in dict.fromkeys(encounter.order))
        encounter.order = list(filter(None, known))
        encounter.turn = keys.get((encounter.pk, encounter.turn), "")
        encounter.shown_turn = keys.get((encounter.pk, encounter.shown_turn), "")
    Encounter.objects.bulk_update(encounters, ["order", "turn", "shown_turn"])


def _tables(head: Head, made: Made) -> None:
    if strange := head.tables.keys() - TABLES.keys():
        raise Refusal(f"This Datapad has no table called “{min(strange)[:40]}”.")
    for name, (model, _) in TABLES.items():
        rows: list[Any] = []
        for place, data in enumerate(head.tables.get(name, ()), 1):
            with refusing(f"Row {place} of {name}: "):
                rows.append(_row(model, data, made))
        if model is Combatant:
            _with_new_keys(made[Encounter], rows)
        try:
            made[model] = model._default_manager.bulk_create(rows)
        except IntegrityError:
            raise Refusal(f"The file’s {name} list the same thing twice.") from None
    if sum(state.own for state in made[PlayState]) != len(made[Character]):
        raise Refusal("A character in this file has no play state.")


def _data(rolls: list[Roll] | None) -> dict[str, Any]:
    return {} if rolls is None else {"rolls": [roll.model_dump(exclude_unset=True) for roll in rolls]}


def _store_log(actor: Actor, campaign: Campaign, characters: list[Character], log: Iterator[LogLine]) -> None:
    """A long log goes in a little at a time, so that other tables on the site are not kept waiting."""
    keys: list[int] = []
    while lines := list(islice(log, EVENTS_A_WRITE)):
        events = [
            Event(
                campaign=campaign,
                character=characters[line.character - 1] if line.character else None,
                data=_data(line.rolls),
                gm_data=_data(line.gm_rolls),
                **line.model_dump(include={"at", "kind", "text", "gm_text", "secret"}),
            )
            for line in lines
        ]
        with campaign_write(Actor(actor.user_id), campaign.pk, gm=True):
            keys += [event.pk for event in Event.objects.bulk_create(events)]
            for line, event in zip(lines, events, strict=True):
                event.undoes_id = keys[line.undoes - 1] if line.undoes else None
            Event.objects.bulk_update([event for event in events if event.undoes_id], ["undoes"])


def import_campaign(actor: Actor, file: IO[bytes]) -> Campaign:
    """The actor becomes its GM and owns every character, to hand over as the players join."""
    head = _head(file)
    for _ in _log(file, head):
        pass
    with refusing("The campaign: "):
        columns = checked_row(Campaign, head.campaign)
    with transaction.atomic():
        campaign = create_campaign(actor, columns.get("name", ""), columns.get("ruleset", ""))
        with campaign_write(actor, campaign.pk, gm=True) as write:
            assert write.campaign
            campaign, write.undoable = write.campaign, False
            _settle_rules(write, campaign, columns, head)
            characters = _characters(write, campaign, head)
            _tables(head, {Campaign: [campaign], Character: characters})
    _store_log(actor, campaign, characters, _log(file, head))
    return campaign
