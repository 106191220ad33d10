from typing import Any

from django.apps import AppConfig
from django.contrib.auth import get_user_model
from django.db.models.signals import m2m_changed, post_migrate


def add_rules_editors(using: str, **_: Any) -> None:
    from django.contrib.auth.models import Group

    from characters.models.access import RULES_EDITORS

    Group.objects.using(using).get_or_create(name=RULES_EDITORS)


def open_admin_to_editors(action: str, **_: Any) -> None:
    """Django's admin lets in only staff, and joining the group should be the one step."""
    from characters.models.access import RULES_EDITORS

    if action == "post_add":
        get_user_model().objects.filter(groups__name=RULES_EDITORS, is_staff=False).update(is_staff=True)


class CharactersConfig(AppConfig):
    name = "characters"
    verbose_name = "Rules"

    def ready(self) -> None:
        post_migrate.connect(add_rules_editors, sender=self)
        m2m_changed.connect(open_admin_to_editors, sender=get_user_model().groups.through)
