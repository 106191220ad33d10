"""The short forms around the editor: a player's proposal, a pack's details and an upload."""

from typing import Any

from django import forms
from django.utils.text import capfirst, slugify

from characters.forms.fields import offer
from characters.forms.merging import MergingForm
from characters.models import Pack
from characters.models.fields import NAME_LENGTH
from characters.models.library.stack import rulesets
from characters.packs.spreadsheet.kinds import SHEET_KINDS
from characters.rules.entries import CharacterClass, Effect, Feature, Skill, TalentTree
from characters.rules.library import Library, join, split
from characters.rules.sentences import target_phrase

MOST_BYTES = 2_000_000
_QUICK_TARGETS = ("attack", "damage", "reflex", "fortitude", "will", "defenses", "threshold")


class ProposalForm(forms.Form):
    """Enough to play with. The GM can add the rest in the full editor."""

    name = forms.CharField(max_length=NAME_LENGTH, widget=forms.TextInput({"autofocus": True}))
    tree = forms.ChoiceField(label="Talent tree")
    reminder = forms.CharField(label="What it does", max_length=1000, widget=forms.Textarea({"rows": 3}))
    source = forms.CharField(label="Book and page", max_length=NAME_LENGTH, required=False)
    target = forms.ChoiceField(label="A bonus that always applies", required=False)
    amount = forms.IntegerField(min_value=-100, max_value=100, required=False)

    def __init__(self, data: Any, library: Library, talent_of: CharacterClass | None, name: str) -> None:
        super().__init__(data, initial={"name": name})
        targets = [*_QUICK_TARGETS * library.ruleset.d20, "hit_points", "speed"]
        targets += [join("skill", skill.slug) for skill in library.offered(Skill)]
        named = [(each, capfirst(target_phrase(*split(each), library))) for each in targets]
        offer(self, "target", [("", "None"), *named])
        if talent_of is None:
            del self.fields["tree"]
            return
        trees = [
            tree for tree in library.offered(TalentTree) if tree.any_class or tree.slug in talent_of.trees
        ]
        trees.sort(key=lambda tree: tree.any_class)
        offer(self, "tree", [(tree.slug, tree.name) for tree in trees])
        self.fields["tree"].help_text = "If its own tree is not here, take the nearest. The GM can move it."

    def clean(self) -> None:
        if bool(self.cleaned_data.get("target")) != bool(self.cleaned_data.get("amount")):
            self.add_error("amount", "A bonus needs both what it adds to and an amount.")

    @property
    def feature(self) -> Feature:
        data = self.cleaned_data
        target, subject = split(data["target"])
        return Feature(
            slug="",
            name=data["name"],
            reminder=data["reminder"].replace("\r\n", "\n"),
            source=data["source"],
            trees=(data["tree"],) if "tree" in data else (),
            effects=(Effect(target=target, subject=subject, amount=data["amount"]),) if target else (),
        )


class PackForm(MergingForm, forms.ModelForm[Pack]):
    class Meta:
        model = Pack
        fields = ["name", "summary", "ruleset"]

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.fields["ruleset"] = forms.ChoiceField(
            label="Adds to",
            choices=[("", "The default ruleset"), *((each.slug, each.name) for each in rulesets())],
            required=False,
            help_text="Its entries can name that ruleset’s. A GM switches the pack on under House rules.",
        )

    @property
    def pack(self) -> Pack:
        self.instance.slug = (
            self.instance.slug or slugify(self.instance.name).strip("-_")[:NAME_LENGTH] or "pack"
        )
        return self.instance


class UploadForm(forms.Form):
    file = forms.FileField(help_text="A pack file (.toml), or a spreadsheet (.csv or .xlsx) of up to 2 MB.")
    rows = forms.ChoiceField(
        label="A spreadsheet’s rows are",
        choices=[(word, kind.title) for word, kind in SHEET_KINDS.items()],
        required=False,
    )
    hide = forms.BooleanField(
        label="Hide new entries from players until I reveal them", required=False, initial=True
    )

    def __init__(self, data: Any, files: Any, pack: Pack | None) -> None:
        super().__init__(data, files or None)
        if pack is None:
            del self.fields["rows"]
            self.fields[
                "file"
            ].help_text = "A pack file (.toml) of up to 2 MB. Spreadsheets go in from a pack’s page."
        if not (pack and pack.campaign_id):
            del self.fields["hide"]

    def clean_file(self) -> Any:
        file = self.cleaned_data["file"]
        if file.size > MOST_BYTES:
            raise forms.ValidationError("This file is over 2 MB. Split it, and import the parts in turn.")
        return file
