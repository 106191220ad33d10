"""Write a campaign's file."""

import json
import zlib
from collections.abc import Iterable, Iterator
from typing import Any

from django.db.models import Model, QuerySet

from characters.actions.write import Actor, campaign_write
from characters.models import Campaign, Character, Event
from characters.models.exports import character_files, unshipped
from characters.models.library.stack import campaign_library
from characters.packs.files import entry_tables
from characters.rules.choices import Play
from characters.rules.entries import Ruleset
from characters.transfer.character_file import VERSION
from project.campaign_files.schema import TABLES, columns_of

GZIP = 16 + zlib.MAX_WBITS
# Each row's place in the file, by its model and id.
Places = dict[type[Model], dict[int, int]]


def _row(row: Model, places: Places) -> dict[str, Any]:
    values = {}
    for field in columns_of(type(row)):
        value = getattr(row, field.attname)
        target: Any = field.related_model
        values[field.name] = places[target].get(value) if field.is_relation else value
    return values


def _tables(places: Places) -> dict[str, list[dict[str, Any]]]:
    tables = {}
    for name, (model, parents) in TABLES.items():
        targets: dict[str, Any] = {link: model._meta.get_field(link).related_model for link in parents}
        found = model._default_manager.filter(**{f"{parents[0]}__in": list(places[targets[parents[0]]])})
        rows = [
            row
            for row in found.order_by("pk")
            if all(getattr(row, f"{link}_id") in places[target] for link, target in targets.items())
        ]
        places[model] = {row.pk: place for place, row in enumerate(rows, 1)}
        tables[name] = [_row(row, places) for row in rows]
    return tables


def _head(campaign: Campaign, places: Places) -> dict[str, Any]:
    library = campaign_library(campaign, secrets=True)
    characters = list(campaign.characters.filter(deleted_at=None).select_related("owner").order_by("pk"))
    places[Character] = {character.pk: place for place, character in enumerate(characters, 1)}
    seats = []
    for character, file in zip(characters, character_files(characters), strict=True):
        # Its play state is in the tables, and the campaign's homebrew stands once for all.
        own = tuple(entry for entry in file.homebrew if library.entries.get(entry.slug) != entry)
        file = file._replace(choices=file.choices._replace(play=Play()), homebrew=own)
        seats.append({"player": str(character.owner), "retired": character.retired, "file": file.as_json()})
    # The site's own packs and edits come too, because another site would not have them.
    homebrew = (entry for entry in library.entries.values() if unshipped(entry, library.ruleset.packs))
    return {
        "datapad": "campaign",
        "version": VERSION,
        "campaign": _row(campaign, places),
        "homebrew": entry_tables(entry for entry in homebrew if not isinstance(entry, Ruleset)),
        "characters": seats,
        "tables": _tables(places),
    }


def _log(events: QuerySet[Event], characters: dict[int, int]) -> Iterator[dict[str, Any]]:
    lines: dict[int, int] = {}
    columns = ("pk", "at", "user__username", "character", "kind", "text", "data", "gm_text", "gm_data")
    for event in events.order_by("pk").values(*columns, "secret", "undoes").iterator():
        lines[event["pk"]] = len(lines) + 1
        line = {
            "at": event["at"].isoformat(),
            "user": event["user__username"],
            "character": characters.get(event["character"]),
            "rolls": event["data"].get("rolls"),
            # An empty list is a GM's view with no rolls, which differs from the players' view.
            "gm_rolls": event["gm_data"].get("rolls"),
            "undoes": lines.get(event["undoes"]),
            **{name: event[name] or None for name in ("text", "gm_text", "secret")},
        }
        yield {"kind": event["kind"]} | {name: value for name, value in line.items() if value is not None}


def _packed(head: dict[str, Any], log: Iterable[dict[str, Any]]) -> Iterator[bytes]:
    packer = zlib.compressobj(wbits=GZIP)
    for lines in ([head], log):
        for line in lines:
            if chunk := packer.compress(json.dumps(line, ensure_ascii=False).encode() + b"\n"):
                yield chunk
    yield packer.flush()


def campaign_file(user_id: int, campaign_id: int) -> Iterator[bytes]:
    """For a GM, secrets and all. It is read under the table's lock, and the log streams up to then."""
    with campaign_write(Actor(user_id), campaign_id, gm=True) as write:
        assert write.campaign
        places: Places = {Campaign: {campaign_id: 1}}
        head = _head(write.campaign, places)
        events = Event.objects.filter(campaign_id=campaign_id)
        events = events.filter(pk__lte=events.values_list("pk", flat=True).first() or 0)
        head["events"] = events.count()
    return _packed(head, _log(events, places[Character]))
