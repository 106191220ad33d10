from html import unescape

from django.utils.html import strip_tags


def words(response):
    """A page's text as one line."""
    assert response.status_code == 200
    return " ".join(unescape(strip_tags(response.text.replace("<", " <"))).split())
