"""Reads a page as a browser would: where its links lead, and what its forms send."""

from dataclasses import dataclass, field
from html.parser import HTMLParser
from typing import NamedTuple
from urllib.parse import urldefrag, urlencode, urljoin, urlsplit

from tests.visitor import PASSWORD

NEW_PASSWORD = "twin suns setting"
# What a person would type into an empty box, where any word will not do.
TYPED = {
    "formula": "2d6",
    "password": PASSWORD,
    "old_password": PASSWORD,
    "email": "kira@example.org",
    **dict.fromkeys(["password1", "password2", "new_password1", "new_password2"], NEW_PASSWORD),
}


class Request(NamedTuple):
    method: str
    address: str
    fields: tuple[tuple[str, object], ...] = ()

    @property
    def path(self):
        return urlsplit(self.address).path

    def __str__(self):
        return f"{self.method} {self.address[:200]} {str(self.fields)[:300] if self.fields else ''}"


class Upload(NamedTuple):
    """Stands for a file until it is sent. Without content, it is one of the kind that the box accepts."""

    accept: str
    name: str = ""
    content: bytes | None = None


@dataclass
class Control:
    tag: str
    attributes: dict
    options: list = field(default_factory=list)
    text: str = ""

    @property
    def kind(self):
        return self.attributes.get("type") or {"input": "text", "button": "submit"}.get(self.tag, self.tag)

    @property
    def name(self):
        return self.attributes.get("name")

    def filled_in(self):
        """Its value as the page gave it, or a plausible one where the form needs one."""
        given, needed = self.attributes, "required" in self.attributes
        if self.kind == "file":
            return Upload(given.get("accept", ""))
        if self.kind == "select":
            values = [value for value, chosen in self.options if chosen] or [v for v, _ in self.options]
            return next((value for value in values if value or not needed), "")
        if self.kind == "number" and not given.get("value") and (needed or self.name == "amount"):
            return str(max(1, int(float(given.get("min") or 1))))
        usual = "on" if self.kind in ("checkbox", "radio") else ""
        value = given.get("value", usual) or self.text.removeprefix("\n")
        return value or (TYPED.get(self.name, "Word") if needed else "")


class Page(HTMLParser):
    def __init__(self, address, html):
        super().__init__()
        self.address, self.links, self.forms, self.controls, self.tags = address, [], {}, [], []
        self.form = self.open = None
        self.feed(html)

    def handle_starttag(self, tag, pairs):
        attributes = {name: value or "" for name, value in pairs}
        self.tags.append((tag, attributes))
        self.links += filter(None, map(attributes.get, ("href", "hx-get", "src", "data-live")))
        if tag == "form":
            self.form = attributes.get("id") or len(self.forms)
            self.forms[self.form] = attributes
        elif tag in ("input", "select", "textarea", "button") and "disabled" not in attributes:
            self.open = Control(tag, attributes)
            self.controls.append((attributes.get("form", self.form), self.open))
        elif tag == "option" and self.open and "disabled" not in attributes:
            self.open.options.append((attributes.get("value", ""), "selected" in attributes))

    def handle_endtag(self, tag):
        if tag == "form":
            self.form = None
        elif tag in ("select", "textarea"):
            self.open = None

    def handle_data(self, text):
        if self.open and self.open.tag == "textarea":
            self.open.text += text

    def requests(self):
        """Each link, and each form once for each of its buttons."""
        for link in self.links:
            address = urldefrag(urljoin(self.address, link)).url
            if address.startswith("/") and not address.startswith("/static/"):
                yield Request("GET", address)
        for key, form in self.forms.items():
            controls = [control for owner, control in self.controls if owner == key]
            buttons = [control for control in controls if control.kind == "submit"]
            for tick in (False, True):
                fields = list(_fields(controls, tick))
                for button in buttons or [Control("button", {})]:
                    yield self._submission(form, fields, button)

    def _submission(self, form, fields, button):
        pressed = button.attributes
        address = urljoin(self.address, pressed.get("formaction") or form.get("action", ""))
        address = urldefrag(address).url
        fields = (*fields, *([(button.name, pressed.get("value", ""))] if button.name else []))
        if (pressed.get("formmethod") or form.get("method", "")).lower() == "post":
            return Request("POST", address, fields)
        return Request("GET", f"{urlsplit(address).path}?{urlencode(fields)}")


def _fields(controls, tick):
    """With `tick`, the first box of each group is ticked if none is."""
    ticked = {control.name for control in controls if "checked" in control.attributes}
    for control in controls:
        if control.name in (None, "csrfmiddlewaretoken") or control.kind in ("submit", "button", "reset"):
            continue
        if control.kind in ("checkbox", "radio") and "checked" not in control.attributes:
            if control.name in ticked or not tick:
                continue
            ticked.add(control.name)
        yield control.name, control.filled_in()
