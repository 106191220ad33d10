"""Bring characters in from files: check them against a table, then store them."""

import io
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from django.db.models import Model

from characters.actions.library import apply_edits, store_edits
from characters.actions.new_character import MOST_ROWS, own_columns, store_character
from characters.actions.personal import encoded_portrait, store_portrait
from characters.actions.write import Actor, Write, check_limits, table_write
from characters.models import (
    ActiveEffect,
    Campaign,
    Character,
    Cooldown,
    Level,
    Notes,
    Pack,
    Pick,
    PlayState,
    Use,
    Waiver,
)
from characters.models.campaign import DEFAULT_RULESET
from characters.models.library.desk import Desk, Edit, campaign_pack, character_pack
from characters.models.library.stack import Shelf
from characters.models.library.vetting import require_sound
from characters.models.loading import PLAY_COLUMNS, ROW_FIELDS
from characters.rules.blanks import blank_entry
from characters.rules.choices import HouseRules
from characters.rules.entries import Entry
from characters.rules.formula import parse
from characters.rules.library import Library
from characters.rules.refusal import Refusal
from characters.transfer.arrivals import Arrival, Terms, fitted, from_draft, with_entries
from characters.transfer.catalog import catalog_of
from characters.transfer.character_file import CharacterFile
from characters.transfer.draft import Draft
from characters.transfer.features import bare_name
from characters.transfer.readers import Source
from characters.transfer.resolve import Meanings, Unknown
from characters.transfer.spelling import Known, key

MOST_AT_ONCE = 500


class Landing:
    """Where imported characters go, and what the user has decided about the names that its library lacks."""

    def __init__(
        self,
        campaign: Campaign | None = None,
        *,
        is_gm: bool = True,
        npc: bool = False,
        meanings: Meanings | None = None,
        homebrew: Collection[Unknown] = (),
    ) -> None:
        self.campaign, self.meanings = campaign, meanings or {}
        self.terms = Terms(npc, is_gm, campaign.house_rules if campaign else HouseRules())
        self.shelf = Shelf([campaign.pk] if campaign else [])
        self.usual_ruleset = campaign.ruleset if campaign else DEFAULT_RULESET
        self.new_entries = self._blank_entries(homebrew)
        # A GM's new homebrew is the campaign's. Anyone else's travels with the characters that use it.
        self.shares_homebrew = campaign is not None and is_gm

    def _library(self, ruleset: str) -> Library:
        return self.shelf.library(ruleset, self.campaign, secrets=self.terms.npc)

    @cached_property
    def _saga(self) -> Library:
        """Every other tool's format is for the d20 game, whatever this campaign plays."""
        usual = self._library(self.usual_ruleset)
        return usual if usual.ruleset.d20 else self._library(DEFAULT_RULESET)

    @cached_property
    def _extended(self) -> Library:
        return with_entries(self._saga, self.new_entries)

    @property
    def known(self) -> Known:
        return catalog_of(self._saga).known

    def _blank_entries(self, names: Collection[Unknown]) -> list[Entry]:
        if not names:
            return []
        desk = Desk(campaign_pack(self.campaign) if self.campaign else Pack(slug="homebrew"))
        entries: dict[tuple[str, str], Entry] = {}
        for kind, written, _ in names:
            name = written if kind in ("class", "species") else bare_name(written)
            slug = desk.free_slug(name, [entry.slug for entry in entries.values()])
            entry = replace(
                blank_entry(kind), name=name, slug=slug, status="hidden" if self.terms.npc else "open"
            )
            entries.setdefault((kind, key(name)), entry)
        return list(entries.values())

    def arrival(self, source: Source) -> Arrival:
        if isinstance(source, Draft):
            own = () if self.shares_homebrew else self.new_entries
            return from_draft(source, self._extended, self.terms, self.meanings, own)
        library = self._library(
            source.ruleset if source.ruleset in self.shelf.rulesets else self.usual_ruleset
        )
        file, remarks = fitted(source, library, self.terms)
        file = vetted(file)
        require_sound(file.homebrew, library)
        arrival = Arrival("Datapad", file, with_entries(library, file.homebrew), {}, (), remarks)
        return replace(arrival, unknown=[Unknown("name", name) for name in arrival.sheet.advancement.unknown])


def vetted(file: CharacterFile) -> CharacterFile:
    """The rules trust what the database holds, so a file is held to the same limits before they see it."""
    choices, build, play = file.choices, file.choices.build, file.choices.play
    tables: dict[type[Model], list[dict[str, Any]]] = {
        Character: [own_columns(choices) | file.columns],
        Notes: [{"text": file.notes, "displaced": file.displaced_notes}],
        Level: [level._asdict() for level in build.levels],
        Pick: [pick._asdict() | {"level": None} for pick in build.picks],
        Waiver: [{"entry": entry} for entry in build.waivers],
        PlayState: [{name: getattr(play, name) for name in PLAY_COLUMNS}],
        Use: [{"feature": slug, "spent": spent} for slug, spent in play.spent],
        Cooldown: [{"talent": slug, "rounds_left": left} for slug, left in play.cooldowns],
        ActiveEffect: [active._asdict() for active in play.actives],
        **{
            model: [row._asdict() for row in getattr(choices, name)]
            for name, (model, _) in ROW_FIELDS.items()
        },
    }
    for model, rows in tables.items():
        if len(rows) > MOST_ROWS:
            raise Refusal(f"A character can have at most {MOST_ROWS:,} {model._meta.verbose_name_plural}.")
        for row in rows:
            check_limits(model(**row))
    for damage in filter(
        None, [row.damage for row in choices.possessions] + [row.damage for row in choices.fixed_attacks]
    ):
        try:
            parse(damage)
        except Refusal as refusal:
            raise Refusal(f"Damage “{damage}”: {refusal}") from None
    return file._replace(portrait=file.portrait and encoded_portrait(io.BytesIO(file.portrait)))


def store_file(write: Write, file: CharacterFile, **columns: Any) -> Character:
    character = store_character(write, file.choices, ruleset=file.ruleset, **file.columns, **columns)
    if file.homebrew:
        edits = [Edit(None, entry) for entry in file.homebrew]
        store_edits(write.actor.user_id, character_pack(character), edits, "Imported")
    if file.notes or file.displaced_notes:
        notes = Notes(character=character, text=file.notes, displaced=file.displaced_notes)
        check_limits(notes)
        notes.save()
    if file.portrait:
        store_portrait(character, file.portrait)
    return character


def import_characters(
    actor: Actor, landing: Landing, sources: Sequence[Source], answers: Iterable[Mapping[str, bool]]
) -> list[Character]:
    """All of them or none. `answers` are each one's choices between printed and calculated numbers."""
    # The sums come first, so that the table's lock is held for the storing alone.
    files = [landing.arrival(source).settled(said) for source, said in zip(sources, answers, strict=True)]
    with table_write(actor, landing.campaign.pk if landing.campaign else None, gm=landing.terms.npc) as write:
        if write.is_gm != landing.terms.is_gm:
            raise Refusal("Your role in this campaign has just changed. Try again.")
        if landing.new_entries and landing.shares_homebrew and write.campaign:
            edits = [Edit(None, entry) for entry in landing.new_entries]
            apply_edits(write, Desk(campaign_pack(write.campaign)), edits, "Added")
        write.secret = landing.terms.npc
        characters = []
        for file in files:
            try:
                characters.append(character := store_file(write, file))
            except Refusal as refusal:
                raise Refusal(f"{file.choices.name}: {refusal}") from None
            write.log("import", f"{character} is imported", character=character)
    return characters
