"""Packs, and the token that tells every worker when its copy of one is out of date."""

import secrets
from collections.abc import Iterable
from typing import Any, ClassVar, Self, TypeVar

from django.db import models, transaction

from characters.models.fields import NAME_LENGTH, flag, reference, text


def new_token() -> str:
    # Random, because a counter would repeat after a rollback or a restore.
    return secrets.token_hex(12)


class Pack(models.Model):
    """A site pack, which rulesets and campaigns name by slug, or one campaign's or character's own."""

    slug = models.SlugField(max_length=NAME_LENGTH)
    name = models.CharField(max_length=NAME_LENGTH)
    summary = text(500)
    # The ruleset that a supplement adds to. Blank for the default one, and for a ruleset's own packs.
    ruleset = reference()
    site = flag(True, db_index=True, editable=False)
    campaign = models.OneToOneField(
        "Campaign", models.CASCADE, null=True, editable=False, related_name="pack"
    )
    character = models.OneToOneField(
        "Character", models.CASCADE, null=True, editable=False, related_name="pack"
    )
    # Of the shipped files as last loaded; blank for a pack that is not shipped.
    shipped_digest = text(64, editable=False)
    token = models.CharField(max_length=24, default=new_token, editable=False)

    class Meta:
        ordering = ["name"]
        constraints = [
            models.UniqueConstraint(fields=["slug"], condition=models.Q(site=True), name="site_pack_slug"),
        ]

    def __str__(self) -> str:
        return self.name

    def save(self, **options: Any) -> None:
        # Writing back the token that was read could revive a stale copy.
        self.token = new_token()
        if options.get("update_fields"):
            options["update_fields"] = [*options["update_fields"], "token"]
        super().save(**options)


def site_pack_names() -> dict[str, str]:
    return dict(Pack.objects.filter(site=True).values_list("slug", "name"))


def touch(packs: Iterable[int]) -> None:
    Pack.objects.filter(pk__in=set(packs)).update(token=new_token())


R = TypeVar("R", bound="PackRow")


class PackRows(models.QuerySet[R]):
    """Bulk writes skip `save` and `delete`, so they replace the tokens themselves."""

    def _packs(self) -> list[int]:
        return list(self.order_by().values_list(self.model.pack_path, flat=True).distinct())

    @transaction.atomic
    def update(self, **values: Any) -> int:
        rows = self.model.objects.filter(pk__in=list(self.values_list("pk", flat=True)))
        before = rows._packs()
        count = super().update(**values)
        touch(before + rows._packs())
        return count

    @transaction.atomic
    def delete(self) -> tuple[int, dict[str, int]]:
        touch(self._packs())
        return super().delete()

    delete.queryset_only = True  # type: ignore[attr-defined]

    @transaction.atomic
    def bulk_create(self, objs: Iterable[R], *arguments: Any, **options: Any) -> list[R]:
        rows = super().bulk_create(objs, *arguments, **options)
        touch(row.pack_key() for row in rows)
        return rows


class PackRow(models.Model):
    """A row of a pack's content. Any write to it replaces the pack's token in the same transaction."""

    pack_path: ClassVar[str] = "entry__pack"
    objects: ClassVar[Any] = PackRows.as_manager()

    class Meta:
        abstract = True

    def save(self, **options: Any) -> None:
        with transaction.atomic(savepoint=False):
            before = [] if self._state.adding else self._stored()._packs()
            super().save(**options)
            touch([*before, self.pack_key()])

    def pack_key(self) -> int:
        key: int = self.entry.pack_id  # type: ignore[attr-defined]
        return key

    def _stored(self) -> PackRows[Self]:
        rows: PackRows[Self] = type(self).objects.filter(pk=self.pk)
        return rows

    def delete(self, *arguments: Any, **options: Any) -> tuple[int, dict[str, int]]:
        with transaction.atomic(savepoint=False):
            touch([self.pack_key()])
            return super().delete(*arguments, **options)
