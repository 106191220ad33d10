from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_save


def lift_lockout(instance: Any, **_: Any) -> None:
    """A new password, from `changepassword` or a reset link, works at once."""
    from axes.models import AccessAttempt

    from project.accounts.limits import counted_name

    # Django holds a newly set password in _password until the save is over.
    if instance._password is not None:
        AccessAttempt.objects.filter(username=counted_name(instance.username)).delete()


class ProjectConfig(AppConfig):
    name = "project"
    verbose_name = "Accounts"

    def ready(self) -> None:
        from project import lookups  # noqa: F401 (importing registers them)

        post_save.connect(lift_lockout, sender="project.User")
