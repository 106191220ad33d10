"""Fills in a page's form as a browser without JavaScript would."""

import re
from html import unescape
from html.parser import HTMLParser

from django.utils.html import strip_tags


class _Fields(HTMLParser):
    def __init__(self):
        super().__init__()
        self.fields, self.select, self.area, self.forms = {}, None, None, 0

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        name = attributes.get("name")
        self.forms += tag == "form" and attributes.get("method") == "post"
        if self.forms != 1:
            return
        if tag == "input" and name and (attributes.get("type") != "checkbox" or "checked" in attributes):
            self.fields.setdefault(name, []).append(attributes.get("value", "on" * ("checked" in attributes)))
        elif tag == "select":
            self.select = name
        elif tag == "option" and ("selected" in attributes or self.select not in self.fields):
            self.fields[self.select] = [attributes["value"]]
        elif tag == "textarea":
            self.area = name

    def handle_data(self, text):
        if self.area:
            self.fields[self.area], self.area = [re.sub(r"\r?\n", "\r\n", text.removeprefix("\n"))], None


def fields_of(response):
    """What the page's first form would send."""
    parser = _Fields()
    parser.feed(response.text)
    return parser.fields


def send(client, response, do="save", **changes):
    """Double underscores in a keyword stand for hyphens. A value of None unticks a box."""
    request = response.wsgi_request
    fields = fields_of(response) | {name.replace("__", "-"): value for name, value in changes.items()}
    fields = {name: value for name, value in fields.items() if value is not None}
    return client.post(request.get_full_path(), {"do": do, **fields}, follow=True)


def words(response):
    return " ".join(unescape(strip_tags(response.text)).split())
