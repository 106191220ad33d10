"""A number too large for the database matches no row. Django arranges that for comparisons, but not `in`."""

from typing import Any

from django.db.models import IntegerField
from django.db.models.lookups import In

from characters.models.rows import LARGEST_ID


@IntegerField.register_lookup
class StorableIn(In):
    def get_prep_lookup(self) -> Any:
        values = super().get_prep_lookup()
        if not isinstance(values, list):
            return values
        return [value for value in values if not isinstance(value, int) or abs(value) <= LARGEST_ID]
