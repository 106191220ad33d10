"""A browser without the browser: a kept-alive connection to a real server, with cookies and CSRF token."""

import gzip
import http.client
import selectors
import time
from dataclasses import dataclass
from http.cookies import SimpleCookie
from urllib.parse import urlencode, urlsplit

from django.conf import settings
from django.test.client import BOUNDARY, MULTIPART_CONTENT, Client, encode_multipart

PASSWORD = "blue milk at noon"
# uvicorn closes a connection after five.
IDLE_SECONDS = 4


def session_cookie(user):
    """Signs a user in, for a server that shares this process's database and key."""
    client = Client()
    client.force_login(user)
    return {settings.SESSION_COOKIE_NAME: client.cookies[settings.SESSION_COOKIE_NAME].value}


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    sent_bytes: bytes

    @property
    def content(self):
        return gzip.decompress(self.sent_bytes) if self.headers["Content-Encoding"] else self.sent_bytes

    @property
    def text(self):
        return self.content.decode()


class Visitor:
    def __init__(self, url, cookies=None, **connection_options):
        self.url, self.last_sent = url, time.monotonic()
        self.cookies = {"csrftoken": "c" * 32} if cookies is None else cookies
        kind = http.client.HTTPSConnection if url.startswith("https:") else http.client.HTTPConnection
        self.connection = kind(urlsplit(url).netloc, timeout=60, **connection_options)

    def at(self, url):
        """The same person at another server."""
        return Visitor(url, self.cookies)

    @property
    def cookie_header(self):
        return "; ".join(f"{name}={value}" for name, value in self.cookies.items())

    def request(self, method, path, body=None, headers=(), *, htmx=False):
        usual = {"Cookie": self.cookie_header, "Accept-Encoding": "gzip"}
        if method == "POST":
            usual |= {"X-CSRFToken": self.cookies["csrftoken"], "Origin": self.url}
        if htmx:
            usual["HX-Request"] = "true"
        # A server that has hung up reads as ready. One that is about to would cross with the request.
        if self.connection.sock:
            with selectors.DefaultSelector() as selector:
                selector.register(self.connection.sock, selectors.EVENT_READ)
                if selector.select(0) or time.monotonic() - self.last_sent > IDLE_SECONDS:
                    self.connection.close()
        self.last_sent = time.monotonic()
        self.connection.request(method, path, body, usual | dict(headers))
        response = self.connection.getresponse()
        for line in response.headers.get_all("Set-Cookie", []):
            self.cookies.update({name: morsel.coded_value for name, morsel in SimpleCookie(line).items()})
        return Reply(response.status, response.headers, response.read())

    def get(self, path, headers=(), **options):
        return self.request("GET", path, None, headers, **options)

    def post(self, path, fields=(), headers=(), **options):
        fields = dict(fields)
        if any(hasattr(value, "read") for value in fields.values()):
            body, kind = encode_multipart(BOUNDARY, fields), MULTIPART_CONTENT
        else:
            body, kind = urlencode(fields, doseq=True).encode(), "application/x-www-form-urlencoded"
        return self.request("POST", path, body, {"Content-Type": kind, **dict(headers)}, **options)

    def become_admin(self, server, name="gm"):
        account = {"username": name, "password1": PASSWORD, "password2": PASSWORD}
        reply = self.post(urlsplit(server.admin_link).path, account)
        assert reply.status == 302, reply.text
        return self

    def sign_in(self, name="gm", password=PASSWORD, headers=()):
        return self.post("/accounts/login/", {"username": name, "password": password}, headers)

    def signed_in(self, name="gm"):
        reply = self.sign_in(name)
        assert reply.status == 302, reply.text
        return self
