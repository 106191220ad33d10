from typing import Any

from django import forms
from django.contrib.auth import forms as auth
from django.utils.text import capfirst

from project.models import User

NAME_LENGTH = 40
PASSWORD_LENGTH = 256


class PlainPasswords(forms.BaseForm):
    """Gives Django's password forms a length limit and one line of help."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name, field in self.fields.items():
            if "password" in name:
                self.fields[name] = forms.CharField(
                    label=capfirst(field.label or "").replace("confirmation", "again"),
                    help_text="At least 8 characters, and not a common one." if name.endswith("1") else "",
                    max_length=PASSWORD_LENGTH,
                    strip=False,
                    widget=field.widget,
                )


class SignUpForm(PlainPasswords, auth.UserCreationForm[User]):
    username = auth.UsernameField(
        max_length=NAME_LENGTH, help_text="What your table sees. Letters, digits and . _ - with no spaces."
    )

    class Meta:
        model = User
        fields = ["username"]
