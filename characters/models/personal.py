"""What a character has that no rule reads: notes and a portrait."""

import hashlib

from django.core.validators import MaxLengthValidator
from django.db import models

from characters.models.character import Character

MOST_NOTE_LENGTH = 100_000


class VersionedText(models.Model):
    """Long text that two people may edit at once."""

    text = models.TextField(blank=True, validators=[MaxLengthValidator(MOST_NOTE_LENGTH)])
    # What a save replaced without having seen it. It stays until someone discards it.
    displaced = models.TextField(blank=True, validators=[MaxLengthValidator(5 * MOST_NOTE_LENGTH)])

    class Meta:
        abstract = True

    @property
    def version(self) -> str:
        """A digest, because a counter would repeat after an undo or a restore."""
        return hashlib.blake2s(self.text.encode(), digest_size=8).hexdigest()


class Notes(VersionedText):
    """For the character's player and GMs. The rest of the party does not see them."""

    character = models.OneToOneField(Character, models.CASCADE, related_name="notes")

    class Meta:
        verbose_name_plural = "notes"

    def __str__(self) -> str:
        return "the notes"


class Portrait(models.Model):
    character = models.OneToOneField(Character, models.CASCADE, related_name="portrait")
    # Always a WebP image of our own encoding.
    image = models.BinaryField()
    digest = models.CharField(max_length=16)

    def __str__(self) -> str:
        return "the portrait"
