import re
from datetime import timedelta
from html import unescape

import pytest
from axes.models import AccessAttempt
from django.contrib.auth import get_user
from django.contrib.auth.models import Group
from django.core.management import call_command
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from project.accounts.limits import TRIES_PER_ADDRESS, TRIES_PER_NAME
from project.accounts.signup import OPEN_SIGN_UPS_AN_HOUR, first_admin_path
from project.models import User

pytestmark = pytest.mark.django_db
PASSWORD = "blue milk at noon"
NEW = {"new_password1": "twin suns setting", "new_password2": "twin suns setting"}


@pytest.fixture
def gm():
    return User.objects.create_superuser("gm", password=PASSWORD)


@pytest.fixture
def kira():
    return User.objects.create_user("kira", "kira@example.org", PASSWORD)


def signs_in(name, password=PASSWORD, address="127.0.0.1"):
    client = Client(REMOTE_ADDR=address)
    client.post(reverse("login"), {"username": name, "password": password})
    return get_user(client).is_authenticated


def sign_up(path, name, password=PASSWORD):
    return Client().post(path, {"username": name, "password1": password, "password2": password})


def hidden_fields(response):
    found = re.findall(r'type="hidden" name="([^"]*)" value="([^"]*)"', response.text)
    return {name: unescape(value) for name, value in found}


def test_the_first_link_makes_one_admin_and_never_works_again():
    link = first_admin_path()
    assert sign_up(reverse("first_admin", args=["0" * 32]), "guesser").status_code == 404
    assert sign_up(link, "gm", "password").status_code == 200
    assert sign_up(link, "gm").status_code == 302
    assert list(User.objects.values_list("username", "is_staff", "is_superuser")) == [("gm", True, True)]
    assert first_admin_path() is None

    User.objects.update(is_superuser=False)
    assert sign_up(link, "second").status_code == 404


def test_sign_up_is_closed_unless_switched_on_and_the_admin_is_first(settings):
    settings.DATAPAD_OPEN_SIGNUP = True
    assert sign_up(reverse("sign_up"), "early").status_code == 404
    User.objects.create_superuser("gm")
    assert sign_up(reverse("sign_up"), "kira").status_code == 302
    assert not User.objects.get(username="kira").is_staff

    settings.DATAPAD_OPEN_SIGNUP = False
    assert sign_up(reverse("sign_up"), "late").status_code == 404
    assert User.objects.count() == 2


def test_open_sign_up_has_a_rate_limit(settings, gm):
    settings.DATAPAD_OPEN_SIGNUP = True
    User.objects.bulk_create(User(username=f"bot{n}") for n in range(OPEN_SIGN_UPS_AN_HOUR))
    assert sign_up(reverse("sign_up"), "kira").status_code == 429


def test_a_name_is_the_same_in_any_letter_case(settings, gm, kira):
    settings.DATAPAD_OPEN_SIGNUP = True
    assert signs_in("Kira")
    assert "username" in sign_up(reverse("sign_up"), "KIRA").context["form"].errors


def test_sign_in_goes_on_only_to_this_site(client, kira):
    for target, expected in [("/accounts/", "/accounts/"), ("https://elsewhere.example/", "/")]:
        sent = {"username": "kira", "password": PASSWORD, "next": target}
        assert client.post(reverse("login"), sent).url == expected


def test_a_stranger_locks_out_only_their_own_address(gm, kira):
    for attempt in range(TRIES_PER_NAME):
        assert not signs_in("GM" if attempt % 2 else "gm", "wrong", "127.0.0.66")
    assert not signs_in("gm", address="127.0.0.66")
    assert signs_in("gm", address="127.0.0.2")
    assert signs_in("kira", address="127.0.0.66")

    AccessAttempt.objects.update(attempt_time=timezone.now() - timedelta(minutes=16))
    assert signs_in("gm", address="127.0.0.66")


def test_the_admins_sign_in_page_has_the_same_limit(client, gm):
    for _ in range(TRIES_PER_NAME):
        signs_in("gm", "wrong")
    response = client.post("/admin/login/", {"username": "gm", "password": PASSWORD}, follow=True)
    assert not get_user(client).is_authenticated, response.status_code


def test_one_address_cannot_try_a_password_on_every_name(kira):
    for number in range(TRIES_PER_ADDRESS):
        signs_in(f"name{number}", address="127.0.0.66")
    assert not signs_in("kira", address="127.0.0.66")
    assert signs_in("kira")

    AccessAttempt.objects.update(attempt_time=timezone.now() - timedelta(minutes=16))
    assert signs_in("kira", address="127.0.0.66")


def test_changepassword_lets_a_locked_out_admin_back_in(gm, monkeypatch):
    for _ in range(TRIES_PER_NAME):
        signs_in("gm", "wrong")
    monkeypatch.setattr("getpass.getpass", lambda prompt: NEW["new_password1"])
    call_command("changepassword", "gm")
    assert signs_in("gm", NEW["new_password1"])


def test_changing_a_password_signs_out_the_other_devices(client, kira):
    phone = Client()
    phone.force_login(kira)
    client.force_login(kira)
    assert client.post(reverse("change_password"), {"old_password": "wrong", **NEW}).status_code == 200
    assert client.post(reverse("change_password"), {"old_password": PASSWORD, **NEW}).status_code == 302
    assert get_user(client) == kira
    assert not get_user(phone).is_authenticated


def use_reset_link(link):
    client = Client()
    form = client.get(link, follow=True)
    client.post(form.request["PATH_INFO"], NEW)
    return get_user(client)


def test_the_admins_reset_link_works_once(client, gm, kira):
    client.force_login(gm)
    link = client.post(reverse("reset_link"), {"who": kira.pk}).context["link"]
    assert use_reset_link(link) == kira
    assert signs_in("kira", NEW["new_password1"])
    assert not use_reset_link(link).is_authenticated


def test_reset_by_email_needs_setting_up_and_cannot_flood_a_mailbox(client, kira, settings, mailoutbox):
    def ask(address):
        return client.post(reverse("forgot_password"), {"email": address})

    assert "admin" in ask(kira.email).text
    assert not mailoutbox

    settings.DATAPAD_SENDS_EMAIL = True
    settings.DATAPAD_URL = "https://datapad.example.org"
    assert ask("nobody@example.org").url == ask("Kira@example.org").url == ask(kira.email).url
    [message] = mailoutbox
    assert use_reset_link(re.search(r"https://datapad.example.org(\S+)", message.body)[1]) == kira


def test_changing_the_email_address_takes_the_password(client, kira):
    client.force_login(kira)
    for password, expected in [("wrong", "kira@example.org"), (PASSWORD, "new@example.org")]:
        client.post(reverse("change_email"), {"email": "new@example.org", "password": password})
        assert User.objects.get().email == expected


def test_a_form_sent_after_sign_in_expired_is_offered_again(client, kira):
    typed = 'Line one\r\n"<b>two</b>"'
    refused = client.post(reverse("change_email"), {"email": typed, "password": "never kept"})
    assert refused.status_code == 401
    mistyped = client.post(reverse("login"), {**hidden_fields(refused), "username": "kira", "password": "no"})
    again = client.post(
        reverse("login"), {**hidden_fields(mistyped), "username": "kira", "password": PASSWORD}
    )
    assert f'action="{reverse("change_email")}"' in again.text
    assert hidden_fields(again).keys() == {"csrfmiddlewaretoken", "email"}
    assert hidden_fields(again)["email"] == typed


def test_htmx_is_told_of_an_expired_sign_in_and_not_redirected(client):
    assert client.get(reverse("account"), headers={"HX-Request": "true"}).status_code == 401
    assert client.get(reverse("account")).url == "/accounts/login/?next=/accounts/"


def test_an_admin_cannot_step_down_alone(client, gm):
    client.force_login(gm)
    assert (
        client.post(reverse("admin:project_user_change", args=[gm.pk]), {"username": "gm"}).status_code == 302
    )
    assert User.objects.filter(is_superuser=True, is_staff=True, is_active=True).exists()


def test_the_admin_opens_to_a_rules_editor_and_closes_when_they_stop_being_one(client, gm, kira):
    for groups, status in (([Group.objects.get().pk], 200), ([], 302)):
        client.force_login(gm)
        changes = {"username": "kira", "is_active": "on", "groups": groups}
        client.post(reverse("admin:project_user_change", args=[kira.pk]), changes)
        client.force_login(kira)
        assert client.get("/admin/").status_code == status


def test_a_new_admin_can_open_the_admin(client, gm, kira):
    client.force_login(gm)
    changes = {"username": "kira", "is_active": "on", "is_superuser": "on"}
    client.post(reverse("admin:project_user_change", args=[kira.pk]), changes)
    client.force_login(kira)
    assert client.get("/admin/").status_code == 200


def test_a_space_in_a_username_is_named_as_the_trouble(db):
    assert "Leave out spaces" in sign_up(first_admin_path(), "Ana María").text
