"""The manual's own nginx example, with a real nginx on loopback."""

import re
import socket
import ssl
import subprocess
from contextlib import suppress

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from project.accounts.limits import TRIES_PER_NAME
from tests.hosting.sites import Payments
from tests.programs import free_port, program, wait_for
from tests.server import ROOT, Server
from tests.visitor import Visitor
from tests.world import picture

pytestmark = pytest.mark.hosting


def example(language):
    return re.search(f"```{language}\n(.*?)```", (ROOT / "docs/hosting.md").read_text(), re.S)[1]


def nginx_configuration(folder, port, site):
    text = example("nginx")
    for pattern, here in {
        r"127\.0\.0\.1:8000": f"127.0.0.1:{site.port}",
        "listen 443": f"listen 127.0.0.1:{port}",
        "/etc/letsencrypt/live/datapad.example.org": str(folder),
    }.items():
        text, changes = re.subn(pattern, here, text)
        assert changes
    scratch = "".join(
        f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    return f"daemon off; master_process off; pid pid; events {{}} http {{ {scratch}\n{text} }}"


def is_listening(port):
    with suppress(ConnectionRefusedError), socket.create_connection(("127.0.0.1", port)):
        return True


@pytest.fixture(scope="module")
def site(played, tmp_path_factory):
    """Has the one setting, and `public`: the address of its proxy."""
    nginx, folder, port = (
        program("nginx", also_in=["/usr/sbin"]),
        tmp_path_factory.mktemp("nginx"),
        free_port(),
    )
    certificate = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -addext subjectAltName=DNS:localhost"
    files = ["-keyout", "privkey.pem", "-out", "fullchain.pem"]
    subprocess.run(
        [program("openssl"), *certificate.split(), *files], cwd=folder, check=True, capture_output=True
    )

    site = Server(folder / "home", DATAPAD_URL=f"https://localhost:{port}")
    site.public = site.environment["DATAPAD_URL"]
    site.trust = ssl.create_default_context(cafile=folder / "fullchain.pem")
    site.run("restore", played.backup)
    with site:
        (folder / "nginx.conf").write_text(nginx_configuration(folder, port, site))
        with subprocess.Popen([nginx, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as proxy:
            try:
                wait_for(lambda: proxy.poll() is not None or is_listening(port), "nginx")
                assert proxy.poll() is None
                yield site
            finally:
                proxy.terminate()


def visitor(site, address="127.0.0.1"):
    return Visitor(site.public, context=site.trust, source_address=(address, 0))


def test_one_setting_makes_the_deployment_check_clean(site):
    assert "no issues" in site.run("check", "--deploy", "--fail-level", "WARNING").stdout


def test_cookies_are_secure_and_browsers_are_held_to_https(site):
    reply = visitor(site).sign_in()
    assert reply.status == 302
    assert reply.headers["Strict-Transport-Security"] == "max-age=31536000"
    assert [cookie.endswith("; Secure") for cookie in reply.headers.get_all("Set-Cookie")] == [True, True]


def test_other_hosts_and_origins_are_refused(site):
    assert visitor(site).get("/accounts/login/", {"Host": "elsewhere.example"}).status == 400
    assert visitor(site).sign_in(headers={"Origin": "https://elsewhere.example"}).status == 403


def test_only_the_proxy_is_believed(site):
    claim = {"X-Forwarded-Proto": "https"}
    reply = Visitor(site.url, source_address=("127.0.0.66", 0)).get("/accounts/login/", claim)
    assert (reply.status, reply.headers["Location"]) == (301, f"{site.public}/accounts/login/")
    assert Visitor(site.url).get("/accounts/login/", claim).status == 200
    assert Visitor(site.url).get("/healthz").status == 200


def test_a_stranger_behind_the_same_proxy_cannot_lock_the_gm_out(site):
    stranger = visitor(site, "127.0.0.66")
    for _ in range(TRIES_PER_NAME):
        stranger.sign_in("gm", "wrong", {"X-Forwarded-For": "127.0.0.2"})
    assert stranger.sign_in("gm").status == 429
    assert visitor(site, "127.0.0.2").sign_in("gm").status == 302


def test_uploads_links_and_live_updates_pass_through(site, played):
    gm = visitor(site).signed_in()
    assert gm.post(f"/characters/{played.friend}/portrait/", {"image": picture()}).status == 302
    assert gm.get(f"/characters/{played.friend}/portrait.webp").status == 200
    assert f"{site.public}/join/" in gm.get(f"/campaigns/{played.campaign}/invite/").text

    address = f"{site.public.replace('https', 'wss')}/campaigns/{played.campaign}/live/"
    options = {"ssl": site.trust, "additional_headers": {"Cookie": gm.cookie_header}, "proxy": None}
    with connect(address, origin=site.public, **options) as live:
        assert live.recv(20) == "changed"
        Payments(played.friend).pay(gm)
        assert live.recv(10) == "changed"
    with pytest.raises(InvalidStatus):
        connect(address, origin="https://elsewhere.example", **options)
