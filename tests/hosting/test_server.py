"""What only a real server shows: slow and oversized requests, logs, and whose headers it believes."""

import socket
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest
from django.conf import settings

from project.accounts.limits import TRIES_PER_NAME
from tests.server import Server
from tests.visitor import PASSWORD, Visitor

pytestmark = pytest.mark.hosting


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("home")) as server:
        server.gm = Visitor(server.url).become_admin(server)
        yield server


def test_the_defaults_show_no_debug_page(server):
    reply = Visitor(server.url).get("/no-such-page/")
    assert reply.status == 404
    assert "URLconf" not in reply.text
    assert "unsafe" not in reply.headers["Content-Security-Policy"]


def test_stalled_uploads_do_not_stall_the_site(server):
    head = (
        "POST /accounts/login/ HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n"
        "Content-Type: application/x-www-form-urlencoded\r\n\r\nusername="
    )
    with ExitStack() as phones:
        for _ in range(30):
            phones.enter_context(socket.create_connection(("127.0.0.1", server.port))).sendall(head.encode())
        assert Visitor(server.url).get("/healthz").status == 200


@pytest.mark.parametrize(
    ("kind", "size"),
    [
        ("multipart/form-data; boundary=x", settings.DATAPAD_MAX_REQUEST_SIZE + 1),
        ("application/x-www-form-urlencoded", settings.DATA_UPLOAD_MAX_MEMORY_SIZE + 1),
    ],
)
@pytest.mark.parametrize("chunked", [False, True])
def test_an_oversized_request_gets_a_clear_refusal(server, kind, size, chunked):
    body = iter([b"x" * size]) if chunked else b"x" * size
    reply = Visitor(server.url).request("POST", "/accounts/login/", body, {"Content-Type": kind})
    assert reply.status == 413
    assert "Datapad takes up to" in reply.text


def test_forwarded_headers_mean_nothing_without_a_proxy(server):
    stranger = Visitor(server.url, source_address=("127.0.0.66", 0))
    for number in range(TRIES_PER_NAME):
        stranger.sign_in("gm", "wrong", {"X-Forwarded-For": f"127.0.1.{number}"})
    assert stranger.sign_in("gm").status == 429
    assert Visitor(server.url).sign_in("gm").status == 302


def test_the_log_holds_no_token_or_password(server):
    path = urlsplit(server.admin_link).path
    before = len(server.output)
    assert Visitor(server.url).get(path).status == 404
    assert Visitor(server.url).post(path, {"password1": PASSWORD}, {"X-CSRFToken": "stale"}).status == 403
    Visitor(server.url).sign_in(PASSWORD, "a password typed into the wrong box")
    logged = server.output[before:]
    assert logged.count("/accounts/first/[hidden]/") == 2
    assert path not in logged
    assert PASSWORD not in logged
