"""Turn a draft's names into the engine's choices, against one library. Nothing is dropped."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from characters.rules.advancement import advance
from characters.rules.choices import Build, Choices, FixedAttack, HouseRules, Level, Pick, Play
from characters.rules.entries import Entry, Feature, Skill, Weapon
from characters.rules.library import Library, join
from characters.rules.slots import EXTRA
from characters.rules.tables import ABILITIES, AGES, SIZES
from characters.transfer import gear, inference
from characters.transfer.brackets import one_line, take_brackets
from characters.transfer.catalog import Catalog, catalog_of
from characters.transfer.draft import MAX_NAME_LENGTH, Draft
from characters.transfer.features import covering, match_features, options_in
from characters.transfer.printed import FIGURES, SKILL, at_rest
from characters.transfer.spelling import Names, droid_species, key

UNNAMED = "Unnamed"


class Unknown(NamedTuple):
    """A name that the library lacks. `kind` is "class", "species", "skill", "armor" or a kind of feature."""

    kind: str
    name: str
    suggestion: str = ""


@dataclass
class Resolved:
    choices: Choices
    # By the keys of `printed.FIGURES`, and "skill.<slug>".
    printed: dict[str, int] = field(default_factory=dict)
    unknown: list[Unknown] = field(default_factory=list)
    # What was assumed, for the review to say.
    remarks: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


# What the user decided that an unknown name means, by its kind and name.
Meanings = Mapping[tuple[str, str], str]


def resolve(
    draft: Draft,
    library: Library,
    *,
    npc: bool = False,
    house: HouseRules | None = None,
    meanings: Meanings | None = None,
) -> Resolved:
    return _Resolver(draft, catalog_of(library), meanings or {}).run(npc, house or HouseRules())


class _Resolver:
    def __init__(self, draft: Draft, catalog: Catalog, meanings: Meanings) -> None:
        self.draft, self.catalog, self.library, self.meanings = draft, catalog, catalog.library, meanings
        self.result = Resolved(Choices(), notes=list(draft.notes))
        self.result.remarks += [f"Not imported: {part}." for part in draft.left_out]
        self.result.printed = {name: value for name, value in draft.printed.items() if name in FIGURES}

    def run(self, npc: bool, house: HouseRules) -> Resolved:
        draft, library, result = self.draft, self.library, self.result
        build = self._build(house)
        listed_skills = self._skills()
        picks = [
            *self._features("feat", draft.feats),
            *self._features("talent", draft.talents),
            *self._features("power", draft.powers),
            *self._features("technique", draft.techniques),
            *self._features("secret", draft.secrets),
            *self._languages(),
            *self._traits(build),
        ]
        build = build._replace(picks=(*listed_skills, *picks))
        if draft.starting_feats_implied:
            build = build._replace(picks=(*build.picks, *_starting_feats(build, library)))
        choices = Choices(
            name=draft.name or UNNAMED,
            npc=npc,
            build=build,
            possessions=tuple(gear.possessions(draft.items, self.catalog)),
            play=Play(damage=draft.damage, condition=draft.condition, dark_side=min(draft.dark_side, 100)),
        )
        result.unknown += [
            Unknown("armor", each.name)
            for each in choices.possessions
            if each.armor_reflex is not None and not each.item
        ]
        choices = inference.complete(choices, draft, result.printed, library, result.remarks)
        result.choices = self._tallies(self._attacks(choices))
        result.unknown = list(dict.fromkeys(result.unknown))
        result.remarks = list(dict.fromkeys(result.remarks))
        return result

    def _slug(self, kind: str, written: str, names: Names[Entry]) -> str:
        """The slug of the class or species written, or else its name as written."""
        written = written[:MAX_NAME_LENGTH]
        meant = self.meanings.get((kind, written), written)
        if entry := names.find(meant):
            self._read_as(meant, entry.name)
            return entry.slug
        nearest = names.nearest(written)
        self.result.unknown.append(Unknown(kind, written, nearest.name if nearest else ""))
        return written

    def _read_as(self, written: str, name: str) -> None:
        if key(written) != key(name):
            self.result.remarks.append(f"Read “{written}” as {name}.")

    def _species_written(self) -> str:
        """A people or a homeworld may come with the species: "Iridonian Zabrak", "Human (Corellian)"."""
        names, written = self.catalog.species, droid_species(self.draft.species) or self.draft.species
        if names.find(written) or re.search(r"(?i)\b(?:near|half|offshoot)\b", written):
            return written
        words = take_brackets(written)[0].split()
        parts = (" ".join(part) for cut in range(len(words)) for part in (words[cut:], words[: cut + 1]))
        if species := next(filter(None, map(names.exact, parts)), None):
            self.result.notes.append(f"Species: {written}")
            self._read_as(written, species.name)
        return species.name if species else written

    def _build(self, house: HouseRules) -> Build:
        draft, catalog = self.draft, self.catalog
        written = self._species_written()
        species = self._slug("species", written, catalog.species) if key(written) not in ("", "droid") else ""
        usual = catalog.species.exact(species)
        size = draft.size.lower() if draft.size.lower() in SIZES else ""
        if (draft.size and not size) or (draft.age and draft.age.lower() not in AGES):
            self.result.notes.append(
                f"Size: {draft.size}" if draft.size and not size else f"Age: {draft.age}"
            )
        scores = {ability: draft.scores.get(ability, 10) for ability in ABILITIES}
        if not draft.scores_final:
            for ability in (
                ability for level in draft.levels for ability in level.increases if ability in scores
            ):
                scores[ability] = (scores[ability] or 0) + 1
        if draft.droid or (usual and usual.droid):
            scores["con"] = None
        names = dict.fromkeys(level.class_name for level in draft.levels)
        slugs = {name: self._slug("class", name, catalog.classes) for name in names}
        levels = []
        for number, level in enumerate(draft.levels, 1):
            known = catalog.classes.exact(slugs[level.class_name])
            # Some tools store the first level's fixed hit points where later levels have their roll.
            fixed = number == 1 and known is not None and known.starting_hit_points
            levels.append(Level(slugs[level.class_name], None if fixed else level.die))
        return Build(
            species=species,
            size="" if usual and usual.size == size else size,
            age=draft.age.lower() if draft.age.lower() in AGES else "adult",
            scores=tuple(scores.values()),
            final_scores=draft.scores_final,
            listed_levels=len(levels),
            levels=tuple(levels),
            house=house,
        )

    def _unknown_pick(self, kind: str, written: str, suggestion: str) -> Pick:
        self.result.unknown.append(Unknown(kind, written[:MAX_NAME_LENGTH], suggestion))
        if len(written) > MAX_NAME_LENGTH:
            self.result.notes.append(written)
        return Pick(0, EXTRA, "", label=written[:MAX_NAME_LENGTH])

    def _features(self, kind: str, entries: tuple[str, ...]) -> list[Pick]:
        picks = []
        for match in match_features(entries, kind, self.catalog):
            if match.gloss:
                self.result.notes.append(match.written)
                continue
            meant = None if match.feature else self.meanings.get((kind, match.written[:MAX_NAME_LENGTH]))
            for feature, choice, written, _ in (
                match_features([meant], kind, self.catalog) if meant else [match]
            ):
                if feature is None:
                    picks.append(self._unknown_pick(kind, written, self._suggestion(kind, written)))
                    continue
                picks.append(Pick(0, EXTRA, feature.slug, choice))
                if not self.catalog.features(kind).exact(take_brackets(written)[0] if choice else written):
                    self._read_as(written, self.library.name(join(feature.slug, choice)))
        return picks

    def _suggestion(self, kind: str, written: str) -> str:
        names = self.catalog.features(kind)
        stem, asides = take_brackets(written)
        feature = names.nearest(stem) or names.nearest(written)
        if feature is None or not feature.choice:
            return feature.name if feature else ""
        choice = self.catalog.options(feature.choice).nearest(asides[0]) if asides else None
        return self.library.name(join(feature.slug, choice)) if choice else ""

    def _traits(self, build: Build) -> list[Pick]:
        """The traits that a block lists stand in for a species that the library lacks."""
        if self.catalog.species.exact(build.species):
            return []
        matches = match_features(self.draft.traits, "trait", self.catalog)
        return [Pick(0, EXTRA, match.feature.slug) for match in matches if match.feature]

    def _skills(self) -> list[Pick]:
        names, ruleset = self.catalog.skills, self.library.ruleset

        def named(text: str) -> list[Skill] | None:
            skill = names.find(text) or names.find(take_brackets(text)[0])
            return [skill] if skill else None

        picks = []
        for listed in self.draft.skills:
            for written in options_in(listed.name):
                meant = self.meanings.get(("skill", written[:MAX_NAME_LENGTH]), written)
                skills = named(meant) or covering(meant, named) or []
                picks += [Pick(0, EXTRA, skill.slug) for skill in skills]
                if skills and listed.total is not None:
                    self.result.printed[SKILL + skills[-1].slug] = listed.total
                elif not skills:
                    nearest = names.nearest(written)
                    picks.append(self._unknown_pick("skill", written, nearest.name if nearest else ""))
                    if listed.total is not None:
                        self.result.notes.append(f"{written} {listed.total:+d}")
        for name, slug in (
            ("initiative", ruleset.initiative_skill),
            ("perception", ruleset.perception_skill),
        ):
            # The top line counts gear that the Skills line may leave out, and is what the table rolls.
            if name in self.draft.printed and slug:
                self.result.printed.setdefault(SKILL + slug, self.draft.printed[name])
        return list(dict.fromkeys(picks))

    def _languages(self) -> list[Pick]:
        def named(text: str) -> list[Pick] | None:
            language = self.catalog.languages.find(text)
            return [Pick(0, EXTRA, language.slug)] if language else None

        found = {written: named(written) or covering(written, named) for written in self.draft.languages}
        if others := [one_line(written) for written, picks in found.items() if not picks]:
            self.result.notes.append(f"Other languages: {', '.join(others)}")
        return list(dict.fromkeys(pick for picks in found.values() for pick in picks or ()))

    def _attacks(self, choices: Choices) -> Choices:
        """An NPC keeps its printed attacks. A hero keeps only those that none of its weapons gives."""
        owned = {possession.item for possession in choices.possessions}
        kept: list[FixedAttack] = []
        for attack in self.draft.attacks:
            fixed, weapon = gear.fixed_attack(attack, self.catalog) or (None, None)
            calculated = isinstance(weapon, Weapon) and (weapon.slug in owned or weapon.everyone)
            if fixed and (choices.npc or not calculated):
                kept.append(fixed._replace(id=len(kept) + 1))
            else:
                self.result.notes.append(f"Printed attack: {attack.name} {attack.bonus:+d} ({attack.damage})")
        return choices._replace(fixed_attacks=tuple(kept))

    def _tallies(self, choices: Choices) -> Choices:
        """A file gives the points left, and a sheet stores those spent."""
        draft, rested = self.draft, at_rest(choices, self.library)
        play = choices.play._replace(force_points_spent=min(draft.force_points_spent, 1000))
        if draft.force_points is not None:
            play = play._replace(
                force_points_spent=rested.force_points.most.total - min(draft.force_points, 1000)
            )
        if draft.destiny_points is not None and choices.build.house.destiny_points:
            spent = rested.destiny_points.most.total - min(draft.destiny_points, 1000)
            play = play._replace(destiny_points_spent=spent)
        elif draft.destiny_points:
            self.result.notes.append(f"Destiny Points: {draft.destiny_points}")
        challenge = draft.printed.get("cl")
        own = challenge if choices.npc and challenge is not None and 0 <= challenge <= 100 else None
        return choices._replace(play=play, challenge=None if own == rested.challenge else own)


def _starting_feats(build: Build, library: Library) -> list[Pick]:
    """What the first class gives to a character built level by level, and the file does not list."""
    standing = advance(build._replace(listed_levels=0, levels=build.levels[:1]), library).standing
    origin = library.name(build.levels[0].character_class)
    given: list[tuple[Feature, str]] = [
        (h.feature, h.choice) for h in standing.held.values() if h.origin == origin
    ]
    return [Pick(0, EXTRA, feature.slug, choice) for feature, choice in given if feature.kind == "feat"]
