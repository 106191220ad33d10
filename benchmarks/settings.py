"""The product's settings, plus the floor's URL."""

from project.settings import *  # noqa: F403

ROOT_URLCONF = "benchmarks.urls"
