"""The first step of an import: what to read and where it goes."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile

from characters.forms.fields import offer
from characters.models import Member, Role

MOST_FILES = 100
# A form's text has to fit in a request beside its other fields.
MOST_PASTED = 1_000_000
OWN = "own"


class SeveralFilesInput(forms.FileInput):
    allow_multiple_selected = True


class SeveralFiles(forms.FileField):
    widget = SeveralFilesInput

    def clean(self, data: Any, initial: Any = None) -> "list[UploadedFile[bytes]]":
        return [file for file in data or () if file]


class DestinationForm(forms.Form):
    destination = forms.ChoiceField(label="Add to")

    def __init__(self, *arguments: Any, seats: Sequence[Member], **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.seats = {str(seat.campaign_id): seat for seat in seats}
        choices = [(OWN, "My characters, in no campaign")]
        for key, seat in self.seats.items():
            choices.append((key, f"{seat.campaign}: the party"))
            choices += [(f"{key}-npc", f"{seat.campaign}: opponents and NPCs")] * (seat.role == Role.GM)
        offer(self, "destination", choices)

    @property
    def seat(self) -> Member | None:
        return self.seats.get(self.cleaned_data["destination"].removesuffix("-npc"))

    @property
    def npc(self) -> bool:
        return bool(self.cleaned_data["destination"].endswith("-npc"))


class ImportForm(DestinationForm):
    text = forms.CharField(
        label="Paste stat blocks",
        required=False,
        max_length=MOST_PASTED,
        widget=forms.Textarea({"rows": 10, "spellcheck": "false", "class": "mono"}),
        help_text="From a book, a wiki or a forum, one or many. Leave the formatting as it is.",
    )
    uploads = SeveralFiles(
        label="Or choose files",
        required=False,
        help_text="Datapad, Foundry VTT, .swse.json, outlines or text. Several at once is fine.",
    )
    field_order = ["text", "uploads", "destination"]

    def clean(self) -> None:
        files = self.cleaned_data.get("uploads", ())
        if not (files or self.cleaned_data.get("text") or self.errors):
            raise forms.ValidationError("Paste a stat block or choose a file.")
        if len(files) > MOST_FILES:
            raise forms.ValidationError(f"Choose at most {MOST_FILES} files at once.")
