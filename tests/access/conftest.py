import logging

import pytest
from django.db import transaction

from tests.access.site import Site


@pytest.fixture(scope="package")
def site(django_db_setup, django_db_blocker):
    # Thousands of requests here are refused on purpose.
    logging.disable(logging.WARNING)
    with django_db_blocker.unblock(), transaction.atomic():
        yield Site()
        transaction.set_rollback(True)
    logging.disable(logging.NOTSET)
