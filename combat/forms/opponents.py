"""Quick entry of an NPC: from classes and final scores, or as bare numbers."""

import re
from collections.abc import Iterator
from typing import Any

from django import forms
from django.forms import BoundField
from pydantic import ValidationError

from characters.forms.fields import offer
from characters.forms.merging import MergingForm
from characters.forms.options import LongSelect
from characters.models.character import MOST_SCORE
from characters.models.fields import NAME_LENGTH
from characters.rules.choices import Adjustment, Build, Choices, FixedAttack
from characters.rules.entries import CharacterClass, Species
from characters.rules.formula import MAX_LENGTH, parse
from characters.rules.library import Library
from characters.rules.refusal import Refusal
from characters.rules.sheet import Sheet
from characters.rules.tables import ABILITIES
from characters.transfer import draft
from characters.transfer.brackets import split_outside
from characters.transfer.resolve import resolve
from combat.rules import bare

SPARE_ATTACKS = 2
MOST_ATTACKS = 100
CLASS_LEVEL = re.compile(r"(.*?)\s*([0-9]{1,3})?", re.DOTALL)
LISTS = {
    "skills": ("Trained skills", "Initiative, Perception"),
    "feats": ("Feats", "Point-Blank Shot, Weapon Focus (rifles)"),
    "talents": ("Talents", ""),
    "powers": ("Force powers", ""),
    "items": ("Weapons and armor", "blaster rifle, frag grenade, combat jumpsuit"),
}


def _number(label: str, least: int, most: int, **options: Any) -> forms.IntegerField:
    return forms.IntegerField(label=label, min_value=least, max_value=most, **{"required": False, **options})


def _hinted(hint: str, **attributes: Any) -> forms.TextInput:
    return forms.TextInput({"placeholder": hint, **attributes})


class OpponentForm(forms.Form):
    name = forms.CharField(max_length=NAME_LENGTH, widget=_hinted("", autofocus=True))
    choices: Choices

    def some(self, names: Any) -> list[BoundField]:
        return [self[name] for name in names if name in self.fields]


class ClassesForm(OpponentForm):
    classes = forms.CharField(max_length=200)
    species = forms.ChoiceField(required=False, widget=LongSelect)
    proficient = forms.BooleanField(
        label="Proficient with its weapons and armor", initial=True, required=False
    )

    def __init__(self, data: Any, library: Library) -> None:
        super().__init__(data)
        self.library = library
        classes = library.offered(CharacterClass)
        example = ", ".join(
            f"{each.name} {level}" for each, level in zip(classes[::-1], (4, 1), strict=False)
        )
        self.fields["classes"].widget = _hinted(example, maxlength=200)
        self.fields["classes"].help_text = f"In the order taken, from: {', '.join(c.name for c in classes)}."
        offer(
            self,
            "species",
            [
                ("", "None"),
                *((each.slug, each.name) for each in library.offered(Species)),
            ],
        )
        for ability in library.ruleset.abilities:
            self.fields[ability] = _number(
                library.ability_name(ability), 1, MOST_SCORE, initial=10, required=True
            )
        for name, (label, hint) in LISTS.items():
            if library.ruleset.d20 or name in ("feats", "talents"):
                widget = _hinted(hint * library.ruleset.d20)
                self.fields[name] = forms.CharField(
                    label=label, max_length=2000, required=False, widget=widget
                )
        if not library.ruleset.d20:
            del self.fields["proficient"]

    @property
    def scores(self) -> list[BoundField]:
        return self.some(ABILITIES)

    @property
    def lists(self) -> list[BoundField]:
        return self.some([*LISTS, "proficient"])

    def _listed(self, name: str) -> list[str]:
        entries = split_outside(self.cleaned_data.get(name, "").replace(";", ","), ",")
        return [entry.strip() for entry in entries if entry.strip()]

    def _levels(self) -> Iterator[draft.Level]:
        for written in re.split(r"[,/;]", self.cleaned_data["classes"]):
            match = CLASS_LEVEL.fullmatch(written.strip())
            if match and match[1]:
                yield from [draft.Level(class_name=match[1])] * int(match[2] or 1)

    def clean(self) -> None:
        if self.errors:
            return
        values, levels = self.cleaned_data, tuple(self._levels())
        if not 1 <= len(levels) <= draft.MAX_LEVELS:
            raise forms.ValidationError({"classes": f"Give from 1 to {draft.MAX_LEVELS} levels in all."})
        try:
            written = draft.Draft(
                name=values["name"],
                format="Quick entry",
                species=self.library.name(values["species"]),
                levels=levels,
                scores={ability: values[ability] for ability in self.library.ruleset.abilities},
                starting_feats_implied=True,
                feats=tuple(self._listed("feats")),
                talents=tuple(self._listed("talents")),
                powers=tuple(self._listed("powers")),
                skills=tuple(draft.Skill(name=name) for name in self._listed("skills")),
                items=tuple(draft.Item(name=name) for name in self._listed("items")),
            )
        except ValidationError as error:
            raise forms.ValidationError(draft.complaint(error)) from None
        resolved = resolve(written, self.library, npc=True)
        unknown = [
            *resolved.unknown,
            *(("item", p.name, "") for p in resolved.choices.possessions if not p.item),
        ]
        for kind, name, suggestion in unknown:
            field = "classes" if kind == "class" else f"{kind}s"
            hint = f" Did you mean {suggestion}?" if suggestion else ""
            self.add_error(
                field if field in self.fields else None, f"There is no {kind} called “{name}”.{hint}"
            )
        trained = [
            Adjustment(target, 1, "Trained with its gear") for target in ("proficient", "armor_proficient")
        ]
        extra = trained if values.get("proficient") else []
        self.choices = resolved.choices._replace(adjustments=(*resolved.choices.adjustments, *extra))


class BareForm(MergingForm, OpponentForm):
    challenge = _number("Challenge level", 0, 100)
    machine = forms.BooleanField(label="A droid or vehicle: ion harms it, and stun does not", required=False)

    def __init__(self, data: Any, library: Library, sheet: Sheet | None = None) -> None:
        self.ruleset = ruleset = library.ruleset
        held = sheet.choices.fixed_attacks if sheet else ()
        initial: dict[str, Any] = {}
        if sheet:
            initial = {
                name: each.amount for name, each in bare.given(ruleset, sheet.choices.adjustments).items()
            }
            initial |= {"name": sheet.name, "challenge": sheet.choices.challenge, "machine": sheet.droid}
        for place, attack in enumerate(held):
            initial |= {f"attack-{place}-{name}": value for name, value in attack._asdict().items()}
        super().__init__(data, initial=initial)
        for name, figure in bare.figures(ruleset).items():
            needed = name in ("hit_points", "reflex", "fortitude", "will")
            least, most = (
                (1, 100_000) if name == "hit_points" else (-100, 100 if "dice" in figure.target else 1000)
            )
            self.fields[name] = _number(figure.label, least, most, required=needed)
        # Someone else may have removed attacks since these rows were drawn.
        sent = sum(f"attack-{place}-name" in self.data for place in range(MOST_ATTACKS))
        self.held, self.attack_count = held, max(len(held) + SPARE_ATTACKS, sent) if ruleset.d20 else 0
        for place in range(self.attack_count):
            self.fields |= {f"attack-{place}-{name}": field for name, field in self._attack_fields().items()}
        if not ruleset.d20:
            del self.fields["machine"]

    def part_of(self, name: str) -> str:
        return name.partition("-")[0]

    def in_words(self, part: str) -> str:
        if part != "attack":
            return super().in_words(part)
        return ", ".join(f"{each.name} {each.bonus:+d} ({each.damage})" for each in self.held)

    @staticmethod
    def _attack_fields() -> dict[str, forms.Field]:
        flags = {"ranged": "Ranged", "area": "Area", "stun": "Stun", "ignores_dr": "Ignores DR"}
        return {
            "name": forms.CharField(label="Attack", max_length=NAME_LENGTH, required=False),
            "bonus": _number("Bonus", -100, 100),
            "damage": forms.CharField(
                label="Damage", max_length=MAX_LENGTH, required=False, widget=_hinted("3d8+2")
            ),
            "damage_type": forms.CharField(
                label="Type", max_length=NAME_LENGTH, required=False, widget=_hinted("energy")
            ),
            **{name: forms.BooleanField(label=label, required=False) for name, label in flags.items()},
        }

    @property
    def figures(self) -> list[BoundField]:
        return self.some([*bare.figures(self.ruleset), "challenge"])

    @property
    def attacks(self) -> list[list[BoundField]]:
        names = list(self._attack_fields())
        return [self.some(f"attack-{place}-{name}" for name in names) for place in range(self.attack_count)]

    def _attack(self, place: int) -> FixedAttack | None:
        prefix = f"attack-{place}-"
        values = {name: self.cleaned_data[prefix + name] for name in self._attack_fields()}
        if not (values["name"] or values["damage"] or values["bonus"] is not None):
            return None
        if not values["name"]:
            self.add_error(f"{prefix}name", "Name the attack.")
        try:
            parse(values["damage"] or "0")
        except Refusal as refusal:
            self.add_error(f"{prefix}damage", str(refusal))
        values["bonus"] = values["bonus"] or 0
        return FixedAttack(**values)

    def clean(self) -> None:
        if self.errors:
            return
        values = self.cleaned_data
        scores = tuple(None if ability == "con" and values.get("machine") else 10 for ability in ABILITIES)
        self.choices = Choices(
            values["name"],
            npc=True,
            build=Build(scores=scores, final_scores=True),
            challenge=values["challenge"],
            adjustments=bare.adjustments(self.ruleset, values),
            fixed_attacks=tuple(filter(None, map(self._attack, range(self.attack_count)))),
        )
