"""The history of a pack's entries."""

from django.conf import settings
from django.db import models
from django.utils import timezone

from characters.models.fields import NAME_LENGTH
from characters.models.library.pack import Pack


class Revision(models.Model):
    """One entry before and after one edit, in the pack format. An empty side means that it did not exist."""

    pack = models.ForeignKey(Pack, models.CASCADE, related_name="revisions", db_index=False)
    slug = models.CharField(max_length=NAME_LENGTH)
    name = models.CharField(max_length=NAME_LENGTH)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    at = models.DateTimeField(default=timezone.now)
    verb = models.CharField(max_length=30)
    before = models.JSONField(default=dict)
    after = models.JSONField(default=dict)

    class Meta:
        ordering = ["-pk"]
        indexes = [models.Index(fields=["pack", "slug"])]

    def __str__(self) -> str:
        return f"{self.verb} {self.name}"
