from typing import ClassVar

from django.contrib.auth.models import AbstractUser, UserManager
from django.db import models
from django.db.models.functions import Lower


class Users(UserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        # Django's sign-in forms do not enforce their own length limit, and SQLite refuses a huge pattern.
        if len(username or "") > 150:
            raise self.model.DoesNotExist
        # Phones capitalise the first letter of whatever is typed.
        return self.get(username__iexact=username)


class User(AbstractUser):
    """An account. A superuser is the site's admin; being a GM is a role within one campaign."""

    reset_emailed_at = models.DateTimeField(null=True, editable=False)

    objects: ClassVar[Users] = Users()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                Lower("username"),
                name="username_unique_in_any_case",
                violation_error_message="That name is taken.",
            )
        ]
