"""The forms of an encounter and its combatants."""

from collections.abc import Sequence
from typing import Any

from django import forms

from characters.forms.fields import offer
from characters.forms.merging import MergingForm
from characters.models.fields import NAME_LENGTH
from characters.models.play import MOST_HIT_POINTS
from characters.rules.choices import Active
from characters.rules.entries import Skill
from characters.rules.sentences import target_phrase
from characters.rules.vocabulary import BONUS_TYPES
from combat.forms.attack import KeysField, word
from combat.models import Encounter
from combat.models.encounter import MOST_INITIATIVE
from combat.models.fighters import Fighter

MOST_COPIES = 50
# The numbers that a GM changes in the middle of a fight, and those of them that need the d20 half.
BONUS_TARGETS = (
    "attack",
    "skill",
    "ability_checks",
    "speed",
    "hit_points",
    "offensive_dice",
    "defensive_dice",
    "formula_damage",
    "bab",
    "bdb",
)
D20_TARGETS = (
    "damage",
    "defenses",
    "reflex",
    "fortitude",
    "will",
    "threshold",
    "grapple",
    "damage_reduction",
    "shield_rating",
)
POOL_TARGETS = ("offensive_dice", "defensive_dice", "formula_damage", "bdb")
LASTING = {
    "": "As usual",
    "attack": "For its next attack",
    "round": "Until its next turn",
    "encounter": "For the encounter",
    "held": "Until removed",
}


def initiative_field(**options: Any) -> forms.IntegerField:
    return forms.IntegerField(
        min_value=-MOST_INITIATIVE, max_value=MOST_INITIATIVE, required=False, **options
    )


class EncounterForm(MergingForm, forms.ModelForm[Encounter]):
    class Meta:
        model = Encounter
        fields = ["name", "applying", "notes"]
        labels = {"applying": "Apply hits"}
        help_texts = {
            "name": "Players never see the name or the notes.",
            "applying": "Block, Deflect or a Destiny Point can cancel a hit, unless all apply at once.",
        }
        widgets = {"notes": forms.Textarea({"rows": 4}), "name": forms.TextInput({"autofocus": True})}


class AddForm(forms.Form):
    # "npc:12", "shipped:slug" or "hero:7".
    who = forms.RegexField(r"^((npc|hero):[0-9]{1,9}|shipped:[\w-]{1,100})$")
    count = forms.IntegerField(label="How many", min_value=1, max_value=MOST_COPIES)
    hidden = forms.BooleanField(required=False)
    together = forms.BooleanField(required=False)


class StartForm(forms.Form):
    heroes = KeysField(required=False)
    surprised = KeysField(required=False)

    def __init__(self, data: Any, fighters: Sequence[Fighter]) -> None:
        super().__init__(data)
        for fighter in fighters:
            self.fields[f"initiative-{fighter.key}"] = initiative_field(label=f"{fighter.name}’s initiative")

    def typed(self) -> dict[str, int]:
        counts = ((name.partition("initiative-")[2], value) for name, value in self.cleaned_data.items())
        return {key: value for key, value in counts if key and value is not None}


class EndForm(forms.Form):
    experience = forms.IntegerField(
        label="Experience for each hero",
        min_value=0,
        max_value=1_000_000,
        required=False,
        widget=forms.NumberInput({"autofocus": True}),
    )


class ChangeForm(forms.Form):
    do = forms.CharField(max_length=20)
    who = KeysField(required=False)
    amount = forms.IntegerField(min_value=0, max_value=MOST_HIT_POINTS, required=False)
    kind = word()


class CombatantForm(MergingForm):
    name = word()
    group = word(help_text="Those in one group share an initiative roll.")
    initiative = initiative_field()
    hits_wait = forms.BooleanField(
        label="Hits on it wait for my tap",
        required=False,
        help_text="Otherwise they land at once, and you can still answer one until you pass the turn.",
    )


class ReadyForm(forms.Form):
    trigger = forms.CharField(
        label="What will it do, and when?",
        max_length=NAME_LENGTH,
        required=False,
        widget=forms.TextInput({"autofocus": True, "placeholder": "Shoot whoever opens the door"}),
    )


class EffectForm(forms.Form):
    entry = forms.ChoiceField(label="Condition", required=False)
    target = forms.ChoiceField(label="Or a bonus or penalty to", required=False)
    amount = forms.IntegerField(min_value=-100, max_value=100, required=False, help_text="Such as 2 or -5.")
    type = forms.ChoiceField(
        choices=[("", "Untyped"), *((t, t.capitalize()) for t in BONUS_TYPES)], required=False
    )
    label = word(label="Reason")
    rounds = forms.IntegerField(label="For how many rounds", min_value=1, max_value=1000, required=False)
    lasts = forms.ChoiceField(label="Or else", choices=LASTING, required=False)

    def __init__(self, data: Any, fighters: Sequence[Fighter]) -> None:
        super().__init__(data)
        sheet = fighters[0].sheet
        shared = [t for slug, t in sheet.toggles.items() if all(slug in f.sheet.toggles for f in fighters)]
        self.fields["entry"].widget.attrs["autofocus"] = True
        offer(
            self,
            "entry",
            [
                ("", "None"),
                ("Conditions", [(slug, toggle.feature.name) for slug, toggle in sheet.conditions.items()]),
                (
                    "Tactics",
                    sorted(((t.feature.slug, t.feature.name) for t in shared), key=lambda pair: pair[1]),
                ),
            ],
        )
        names = [name for name in BONUS_TARGETS if sheet.ruleset.pools or name not in POOL_TARGETS]
        names += D20_TARGETS if sheet.ruleset.d20 else ()
        phrases = ((name, target_phrase(name, "", sheet.library)) for name in names)
        offer(
            self,
            "target",
            [
                ("", "Nothing"),
                *((name, phrase[0].upper() + phrase[1:]) for name, phrase in phrases),
                (
                    "One ability score",
                    [(f"ability:{each}", sheet.library.ability_name(each)) for each in sheet.scores],
                ),
                (
                    "One skill",
                    [(f"skill:{skill.slug}", skill.name) for skill in sheet.library.offered(Skill)],
                ),
            ],
        )

    def clean(self) -> dict[str, Any]:
        values = self.cleaned_data
        if not self.errors and bool(values["entry"]) == bool(values["target"]):
            raise forms.ValidationError("Choose either a condition or a number to change.")
        if values.get("target") and not values.get("amount") and "amount" not in self.errors:
            self.add_error("amount", "Say how much it changes by.")
        return values

    def active(self) -> Active:
        values = self.cleaned_data
        target, _, subject = values["target"].partition(":")
        lasts = "encounter" if values["rounds"] else values["lasts"]
        label, kind = (values["label"], values["type"]) if target else ("", "")
        return Active(
            values["entry"], values["amount"] or 1, label, target, subject, kind, lasts, values["rounds"]
        )
