"""Who uses an entry. References are slugs, so no foreign key answers that."""

from collections.abc import Iterator, Set

from django.apps import apps
from django.db.models import Q

from characters.models.library.pack import Pack, PackRow
from characters.models.library.storage import read_entries
from characters.rules.references import slugs_named

# From a row, by the first of these links that it has, to its campaign and to its character.
_PATHS = {
    "character": ("character__campaign", "character"),
    "state": ("state__character__campaign", "state__character"),
    "owner": ("campaign", "pk"),
    "campaign": ("campaign", ""),
}


def _holders(pack: Pack, slugs: Set[str]) -> Iterator[str]:
    for model in apps.get_models():
        columns = [field.name for field in model._meta.fields if hasattr(field, "names_entry")]
        if not columns or issubclass(model, PackRow):
            continue
        names = {field.name for field in model._meta.fields}
        to_campaign, to_character = next((_PATHS[link] for link in _PATHS if link in names), ("pk", ""))
        rows = model._default_manager.filter(
            Q(*((f"{column}__in", slugs) for column in columns), _connector=Q.OR)
        )
        if pack.campaign_id:
            rows = rows.filter(**{to_campaign: pack.campaign_id})
        elif pack.character_id:
            rows = rows.filter(**{to_character: pack.character_id}) if to_character else rows.none()
        if rows.exists():
            yield "a character" if to_character and model is not Pack else "a campaign or a pack"


def user_of(pack: Pack, slugs: Set[str]) -> str:
    """Something outside the pack that would miss one of these entries of it, or nothing."""
    if holder := next(_holders(pack, slugs), ""):
        return holder
    others = Pack.objects.exclude(pk=pack.pk)
    if not pack.site:
        others = others.filter(character__campaign=pack.campaign_id) if pack.campaign_id else others.none()
    entries = read_entries(pack__in=others).values()
    named = {slug for entry in entries for slug in slugs_named(entry) & slugs}
    # A character that left a campaign has copies of its own.
    return "an entry of another pack" if named - {entry.slug for entry in entries} else ""
