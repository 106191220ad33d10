"""What every library entry has. Models here mirror the classes in `rules.entries`, field for field."""

from django.db import models

from characters.models.fields import (
    NAME_LENGTH,
    choices_of,
    flag,
    labelled,
    list_of,
    number,
    optional_number,
    reference,
    text,
)
from characters.models.library.pack import Pack, PackRow
from characters.rules import entries
from characters.rules.vocabulary import BONUS_TYPES, PREREQUISITES, SCALES, TARGETS

TARGET_CHOICES = [
    (name, target.phrase.format(subject=f"[{target.subject}]", using=f"[{target.using}]"))
    for name, target in TARGETS.items()
]


class Entry(PackRow):
    pack_path = "pack"

    pack = models.ForeignKey(Pack, models.CASCADE, related_name="entries")
    slug = models.SlugField(max_length=NAME_LENGTH)
    name = models.CharField(max_length=NAME_LENGTH)
    summary = text(1000)
    reminder = text(1000)
    source = text()
    ours = flag()
    status = text(10, "open", choices=choices_of(entries.Entry, "status"))
    grants = list_of()
    # Of the entry as last shipped or imported. One that no longer matches has been edited, and is left alone.
    shipped_digest = text(64, editable=False)

    class Meta:
        ordering = ["name"]
        verbose_name_plural = "entries"
        indexes = [models.Index(fields=["name", "id"])]
        constraints = [models.UniqueConstraint(fields=["pack", "slug"], name="slug_unique_in_pack")]

    def __str__(self) -> str:
        return self.name

    def pack_key(self) -> int:
        return self.pack_id


def entry_link() -> "models.OneToOneField[Entry, Entry]":
    """For a kind whose name is also a field of another kind, which its default reverse link would hide."""
    return models.OneToOneField(
        Entry, models.CASCADE, parent_link=True, primary_key=True, related_name="as_%(class)s"
    )


class Effect(PackRow):
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="effects")
    target = models.CharField(max_length=30, choices=TARGET_CHOICES)
    subject = reference()
    using = reference()
    amount = number(-1000, 1000)
    type = text(20, choices=labelled(BONUS_TYPES))
    scale = text(20, choices=SCALES)
    per = number(-100, 100, 1)
    divisor = number(1, 100, 1)
    least = optional_number(-1000, 1000)
    most = optional_number(-1000, 1000)
    when = list_of()
    unless = list_of()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.get_target_display()


class Prerequisite(PackRow):
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="prerequisites")
    kind = models.CharField(max_length=20, choices=PREREQUISITES)
    subjects = list_of()
    amount = number(0, 100)
    note = text(200)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.get_kind_display()
