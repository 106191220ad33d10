"""Django with only sessions and auth, to judge the floor by."""

from benchmarks.settings import *  # noqa: F403
from benchmarks.settings import DATABASES

MIDDLEWARE = [
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
]
DATABASES["default"]["CONN_HEALTH_CHECKS"] = False
