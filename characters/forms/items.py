"""The forms for one of a character's things."""

from collections.abc import Mapping
from typing import Any

from django import forms

from characters.forms.merging import MergingForm
from characters.forms.options import LongSelect
from characters.models import Possession
from characters.models.character import GRIPS
from characters.models.fields import NAME_LENGTH
from characters.rules.bearer import Owned
from characters.rules.entries import Armor, Weapon
from characters.rules.formula import parse
from characters.rules.refusal import Refusal

WEAPON_FIELDS = ("damage", "attack_bonus", "damage_bonus")
ARMOR_FIELDS = ("armor_reflex", "armor_fortitude", "max_dex")
BLANK_IS_ZERO = {"attack_bonus", "damage_bonus", "armor_fortitude"}


class PossessionForm(forms.ModelForm[Possession]):
    class Meta:
        model = Possession
        fields = [
            "name",
            "quantity",
            "weight",
            "grip",
            "mode",
            *WEAPON_FIELDS,
            *ARMOR_FIELDS,
            "note",
            "carried",
        ]
        labels = {
            "weight": "Kilograms each",
            "damage": "Damage dice",
            "armor_reflex": "Reflex bonus",
            "armor_fortitude": "Fortitude bonus",
            "max_dex": "Dex limit",
            "carried": "Carried, and so part of the load",
        }

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        for name in BLANK_IS_ZERO:
            self.fields[name].required = False

    def clean(self) -> None:
        super().clean()
        for name in self.cleaned_data.keys() & BLANK_IS_ZERO:
            self.cleaned_data[name] = self.cleaned_data[name] or 0

    def drop(self, *names: str) -> None:
        for name in names:
            del self.fields[name]

    def clean_damage(self) -> str:
        text: str = self.cleaned_data["damage"]
        try:
            if text:
                parse(text)
        except Refusal as refusal:
            raise forms.ValidationError(str(refusal)) from None
        return text


class CustomItemForm(PossessionForm):
    # The action refuses an item that is not stocked, so the field need not go through them all.
    item = forms.CharField(
        max_length=NAME_LENGTH,
        widget=LongSelect,
        label="Works like",
        required=False,
        help_text="A weapon takes its group, range and size from this, and any figure left blank.",
    )
    field_order = ["name", "item"]

    def __init__(self, data: Mapping[str, Any] | None, items: tuple[tuple[str, str], ...], d20: bool) -> None:
        super().__init__(data)
        self.fields["name"].required = True
        self.drop("grip", "mode", "carried", *(() if d20 else WEAPON_FIELDS + ARMOR_FIELDS))
        self.fields["item"].widget.offered = (("", "Nothing in the library"), *items)
        if not items:
            self.drop("item")


class EditItemForm(MergingForm, PossessionForm):
    def __init__(self, data: Mapping[str, Any] | None, owned: Owned, d20: bool) -> None:
        super().__init__(data, initial=owned.possession._asdict())
        item = owned.item
        if not (d20 and (owned.is_armor or item is None)):
            self.drop(*ARMOR_FIELDS)
        if isinstance(item, Weapon):
            modes = {"stun": item.stun == "setting", "thrown": "throwable" in item.properties}
            self._offer("mode", [(mode, mode.title()) for mode, has in modes.items() if has])
            self._offer("grip", list(GRIPS.items()))
        else:
            self.drop("grip", "mode", *WEAPON_FIELDS)
        usual = {"name": item.name, "weight": f"{item.weight:g}"} if item else {}
        if isinstance(item, Weapon | Armor):
            usual |= (
                {"damage": item.damage} if isinstance(item, Weapon) else {"armor_reflex": str(item.reflex)}
            )
        for name, field in self.fields.items():
            if name in usual:
                field.widget.attrs["placeholder"] = usual[name]

    def _offer(self, name: str, options: list[tuple[str, str]]) -> None:
        if options:
            self.fields[name] = forms.ChoiceField(choices=[("", "As usual"), *options], required=False)
        else:
            self.drop(name)
