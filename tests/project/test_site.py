import gzip

import pytest
from django.db import connection
from django.templatetags.static import static

from characters.models import Notes


def test_health_needs_no_account(client, db):
    response = client.get("/healthz")
    assert (response.status_code, response.content) == (200, b"ok\n")
    assert "default-src 'self'" in response["Content-Security-Policy"]


def test_static_files_are_compressed_and_cached_under_a_url_that_names_their_content(client):
    url = static("django_htmx/htmx-2.min.js")
    response = client.get(url, headers={"Accept-Encoding": "gzip"})
    assert "?v=" in url
    assert "max-age=31536000" in response["Cache-Control"]
    assert b"htmx" in gzip.decompress(b"".join(response.streaming_content))


def test_a_browser_keeps_no_page_to_show_after_sign_out(table):
    assert table.client(table.gm).get(table.campaign.get_absolute_url())["Cache-Control"] == "no-store"


def test_what_no_database_can_be_asked_is_refused_first(table):
    gm = table.client(table.gm)
    assert gm.post(f"/encounters/{2**63}/change/", {"do": "better"}).status_code == 404
    assert gm.get("/compendium/?q=%00").status_code == 400
    assert gm.post("/accounts/login/", {"username": "y" * 100_000, "password": "x"}).status_code == 200


@pytest.mark.skipif(connection.vendor != "sqlite", reason="only SQLite can be told that its disk is full")
def test_sqlites_own_disk_full_error_is_explained(transactional_db, table):
    character, player = table.character(), table.client(table.player)
    player.raise_request_exception = False
    with connection.cursor() as cursor:
        cursor.execute("VACUUM")
        cursor.execute("PRAGMA max_page_count=1")
    try:
        notes = {"text": "word " * 10_000, "version": Notes().version}
        response = player.post(f"/characters/{character.pk}/notes/", notes)
    finally:
        connection.close()
    assert (response.status_code, "disk is full" in response.text) == (507, True)
    assert not Notes.objects.exists()


def test_a_number_too_large_for_the_database_matches_no_row(django_user_model):
    kira = django_user_model.objects.create(username="kira")
    assert list(django_user_model.objects.filter(pk__in=[2**63, kira.pk])) == [kira]
    assert not django_user_model.objects.filter(pk__in=[2**63]).exists()
