"""A campaign's socket on a real server, opened as a page would."""

from tests.visitor import session_cookie


def handshake(server, campaign, user, query=""):
    """The keywords for a `connect` of the websockets package."""
    cookies = "; ".join(f"{name}={value}" for name, value in session_cookie(user).items()) if user else ""
    return {
        "uri": f"{server.url.replace('http', 'ws')}{campaign.get_absolute_url()}live/{query}",
        "origin": server.url,
        "additional_headers": {"Cookie": cookies},
        "proxy": None,
    }
