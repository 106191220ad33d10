"""Where people reach the site."""

import socket
from ipaddress import IPv4Address, ip_address
from urllib.parse import urlsplit

import ifaddr
from django.conf import settings
from django.http import HttpRequest
from django.http.request import split_domain_port


def shareable(request: HttpRequest, path: str) -> str:
    """A full link that works on someone else's device, even if this request came to localhost."""
    if settings.DATAPAD_URL:
        return f"{settings.DATAPAD_URL}{path}"
    if settings.DATAPAD_LAN_URL and split_domain_port(request.get_host())[0] in settings.LOOPBACK_HOSTS:
        return f"{settings.DATAPAD_LAN_URL}{path}"
    return request.build_absolute_uri(path)


def is_local_only(request: HttpRequest) -> bool:
    """Whether even a `shareable` link works on no computer but this one."""
    return split_domain_port(urlsplit(shareable(request, "/")).netloc)[0] in settings.LOOPBACK_HOSTS


def local_url(host: str, port: int) -> str:
    """Allows the address that the server listens on, and returns it."""
    listening = ip_address(host)
    name = "127.0.0.1" if listening.is_unspecified else f"[{host}]" if listening.version == 6 else host
    settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, name]
    return f"http://{name}:{port}"


def lan_addresses() -> list[str]:
    """This computer's addresses, read from its adapters so no internet is needed; likeliest first."""
    found = {IPv4Address(ip.ip) for adapter in ifaddr.get_adapters() for ip in adapter.ips if ip.is_IPv4}
    # Routers and hotspots hand out 192.168 and 10; containers, VPNs and idle adapters take the rest.
    rank = {192: 0, 10: 1, 172: 2}
    return [
        str(ip) for ip in sorted(found, key=lambda ip: (rank.get(ip.packed[0], 3), ip)) if not ip.is_loopback
    ]


def open_to_lan(port: int) -> list[str]:
    """Allows this computer's names on its networks, and returns the addresses for phones."""
    addresses, name = lan_addresses(), socket.gethostname().lower()
    settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, *addresses, name, f"{name}.local"]
    urls = [f"http://{address}:{port}" for address in addresses]
    settings.DATAPAD_LAN_URL = urls[0] if urls else ""
    return urls
