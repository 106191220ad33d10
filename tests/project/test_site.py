import gzip

from django.templatetags.static import static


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


def test_what_no_database_can_be_asked_is_refused_first(table):
    gm = table.client(table.gm)
    assert gm.post(f"/encounters/{2**63}/change/", {"do": "better"}).status_code == 404
    assert gm.get("/compendium/?q=%00").status_code == 400
    assert gm.post("/accounts/login/", {"username": "y" * 100_000, "password": "x"}).status_code == 200
