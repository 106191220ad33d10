from typing import Any

from django import forms
from django.contrib.admin.forms import AdminAuthenticationForm
from django.contrib.auth import forms as auth
from django.http import QueryDict
from django.utils.text import capfirst

from characters.forms.fields import offer
from characters.forms.options import LongSelect
from project.models import User

NAME_LENGTH = 40
PASSWORD_LENGTH = 256
EMAIL_LENGTH = 254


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
        max_length=NAME_LENGTH,
        help_text="What your table sees. Letters, digits and . _ - with no spaces.",
        error_messages={"invalid": "Leave out spaces and other signs, as in Ana_María."},
    )

    class Meta:
        model = User
        fields = ["username"]


class SignInForm(PlainPasswords, auth.AuthenticationForm):
    error_messages = {
        **auth.AuthenticationForm.error_messages,
        "invalid_login": "That username and password don't match.",
    }


class ChangePasswordForm(PlainPasswords, auth.PasswordChangeForm):
    pass


class NewPasswordForm(PlainPasswords, auth.SetPasswordForm):  # type: ignore[type-arg]
    pass


class ForgotForm(forms.Form):
    email = forms.EmailField(max_length=EMAIL_LENGTH, widget=forms.EmailInput({"autocomplete": "email"}))


class WhoForm(forms.Form):
    who = forms.TypedChoiceField(
        label="Account", coerce=lambda key: User.objects.get(pk=key), widget=LongSelect
    )

    def __init__(self, data: QueryDict | None) -> None:
        super().__init__(data)
        accounts = User.objects.filter(is_active=True).order_by("username").values_list("pk", "username")
        offer(self, "who", [("", "Choose one"), *accounts])


class ConfirmForm(forms.Form):
    """For what someone who finds a phone unlocked should not be able to do."""

    password = forms.CharField(
        label="Your password",
        max_length=PASSWORD_LENGTH,
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )

    def __init__(self, user: User, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.user = user

    def clean_password(self) -> None:
        if not self.user.check_password(self.cleaned_data["password"]):
            raise forms.ValidationError("That is not your password.")


class EmailForm(ConfirmForm):
    field_order = ["email"]
    email = forms.EmailField(
        max_length=EMAIL_LENGTH, required=False, help_text="Used only to send you a reset link when you ask."
    )


class AdminSignInForm(PlainPasswords, AdminAuthenticationForm):
    pass
