"""`serve` up to the point where it would listen; tests/hosting runs the real thing."""

import io
import socket
from contextlib import nullcontext
from unittest.mock import MagicMock

import ifaddr
import pytest
import segno
from django.core.management import CommandError, call_command

from project.address import shareable
from project.environment import public_address, secret_key


@pytest.fixture
def serve(db, settings, monkeypatch):
    """Runs the command on a computer with the given addresses, and listens on none of them."""
    settings.ALLOWED_HOSTS, settings.DATAPAD_LAN_URL = settings.LOOPBACK_HOSTS, ""

    def run(*arguments, addresses=()):
        adapters = [ifaddr.Adapter("net", "net", [ifaddr.IP(address, 24, "net")]) for address in addresses]
        listen = MagicMock()
        listen.return_value.__enter__.return_value.getsockname.return_value = ("", 8000)
        monkeypatch.setattr("ifaddr.get_adapters", lambda: adapters)
        monkeypatch.setattr("project.management.commands.serve.listen", listen)
        monkeypatch.setattr("project.management.commands.serve.prepare", MagicMock())
        monkeypatch.setattr("project.data.locks.serving", nullcontext)
        monkeypatch.setattr("project.data.upkeep.in_background", nullcontext)
        monkeypatch.setattr("uvicorn.Server.run", MagicMock())
        output = io.StringIO()
        call_command("serve", *arguments, stdout=output)
        return listen.call_args.args[0], output.getvalue()

    return run


def test_by_default_only_this_computer_is_served(serve, client):
    host, output = serve(addresses=["192.168.1.20"])
    assert host == "127.0.0.1"
    assert "192.168" not in output
    assert client.get("/healthz", headers={"Host": "192.168.1.20:8000"}).status_code == 400


def test_lan_prints_the_wifi_address_and_its_code(serve, client, rf):
    host, output = serve("--lan", addresses=["127.0.0.1", "172.17.0.1", "192.168.1.20", ("fe80::1", 0, 0)])
    code = io.StringIO()
    segno.make_qr("http://192.168.1.20:8000").terminal(code, compact=True)
    assert host == "0.0.0.0"
    assert code.getvalue() in output
    assert "open http://192.168.1.20:8000 or http://172.17.0.1:8000\n" in output

    assert client.get("/healthz", headers={"Host": "192.168.1.20:8000"}).status_code == 200
    assert client.get("/healthz", headers={"Host": "elsewhere.example"}).status_code == 400
    on_the_laptop = rf.get("/", headers={"Host": "127.0.0.1:8000"})
    assert shareable(on_the_laptop, "/join/") == "http://192.168.1.20:8000/join/"


def test_lan_says_when_there_is_no_network(serve):
    assert "on no network" in serve("--lan", addresses=["127.0.0.1"])[1]


def test_a_port_in_use_is_one_clear_line():
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(CommandError, match="--port"):
        call_command("serve", port=taken.getsockname()[1])


def test_each_data_folder_has_its_own_private_key(tmp_path_factory):
    one, other = tmp_path_factory.mktemp("one"), tmp_path_factory.mktemp("other")
    assert secret_key(one) == secret_key(one) != secret_key(other)
    assert len(secret_key(one)) >= 50
    assert [(file.name, file.stat().st_mode & 0o777) for file in one.iterdir()] == [("secret-key", 0o600)]


@pytest.mark.parametrize(
    ("typed", "origin", "host"),
    [
        ("https://Datapad.Example.org/", "https://datapad.example.org", "datapad.example.org"),
        ("https://example.org:443", "https://example.org", "example.org"),
        (" http://[::1]:8080 ", "http://[::1]:8080", "[::1]"),
        ("https://würfel.example", "https://xn--wrfel-kva.example", "xn--wrfel-kva.example"),
    ],
)
def test_the_public_address_is_read_as_a_browser_would_send_it(typed, origin, host):
    assert public_address(typed) == (origin, host)


@pytest.mark.parametrize("typed", ["example.org", "https://example.org/datapad", "https://example.org:x"])
def test_a_public_address_that_cannot_work_is_refused(typed):
    with pytest.raises(SystemExit, match="DATAPAD_URL"):
        public_address(typed)
