import ctypes
import gc
import platform
import signal
import socket
import sys
from argparse import ArgumentParser
from contextlib import suppress
from ipaddress import ip_address
from typing import Any

import segno
import uvicorn
from django.conf import settings
from django.core.management import CommandError

from project import address
from project.accounts.signup import first_admin_path
from project.data import locks, upkeep
from project.management.base import HostCommand
from project.prepare import prepare

M_ARENA_MAX = -8


def allow_many_sockets() -> None:
    """Each open page holds a file descriptor, and the usual soft limit is 1024, or 256 on macOS."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        # The most that macOS grants.
        wanted = 10_240 if hard == resource.RLIM_INFINITY else min(10_240, hard)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except (OSError, OverflowError) as error:
        raise CommandError(f"Cannot listen on port {port}: {error}. Choose another with --port.") from error
    # Connections inherit this. Without it a reply's body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def share_one_heap() -> None:
    """glibc gives each thread its own. Python's threads take turns, so that only strands freed memory."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)


class Command(HostCommand):
    help = "Migrates, loads the shipped rules and serves the site."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000, help="default 8000; 0 picks a free one")
        reach = parser.add_mutually_exclusive_group()
        reach.add_argument("--lan", action="store_true", help="also serve the phones on this network")
        reach.add_argument(
            "--host", type=ip_address, default="127.0.0.1", help="the IP address to listen on, for a proxy"
        )

    def run_from_argv(self, argv: list[str]) -> None:
        allow_many_sockets()
        # systemd's way of stopping is as orderly as Ctrl+C.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt):
            super().run_from_argv(argv)

    def handle(self, *, port: int, lan: bool, host: object, **options: Any) -> None:
        host = "0.0.0.0" if lan else str(host)
        with listen(host, port) as listener, locks.serving():
            share_one_heap()
            prepare(self.say)
            server = uvicorn.Server(self.configuration())
            self.announce(host, listener.getsockname()[1], lan)
            # A sheet makes thousands of small tuples and no cycles, so frequent collections find nothing.
            gc.freeze()
            gc.set_threshold(20_000)
            with upkeep.in_background():
                server.run([listener])

    def configuration(self) -> uvicorn.Config:
        from project.asgi import application

        return uvicorn.Config(
            application,
            lifespan="off",
            log_config=None,
            # Invitation and reset links are paths.
            access_log=False,
            server_header=False,
            proxy_headers=bool(settings.DATAPAD_PROXY),
            forwarded_allow_ips=settings.DATAPAD_PROXY,
            # Sockets carry only short notices, and compression would cost memory on each.
            ws_per_message_deflate=False,
            ws_max_size=4096,
            timeout_graceful_shutdown=5,
        )

    def announce(self, host: str, port: int, lan: bool) -> None:
        here = address.local_url(host, port)
        self.say(f"Data folder: {settings.DATAPAD_HOME}")
        if lan:
            self.announce_to_phones(address.open_to_lan(port))
        if path := first_admin_path():
            self.say(
                f"Make the admin's account with this one-time link: {settings.DATAPAD_URL or here}{path}"
            )
        if settings.DATAPAD_URL:
            self.say(f"Public address: {settings.DATAPAD_URL}/")
        self.say(f"Datapad is running at {here}/ (Ctrl+C stops it)")

    def announce_to_phones(self, urls: list[str]) -> None:
        if not urls:
            self.say("This computer is on no network. Join the Wi-Fi or start a hotspot, then start again.")
            return
        segno.make_qr(urls[0]).terminal(self.stdout._out, compact=True)
        self.say(f"Phones on this network can scan the code, or open {' or '.join(urls)}")
