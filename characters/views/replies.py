"""How a form is read, shown and answered, with JavaScript or without."""

import json
from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from characters.models.access import character_access
from characters.rules.refusal import Refusal
from characters.views.requests import back, is_htmx, user_id

shows_and_takes = require_http_methods(["GET", "HEAD", "POST"])


def posted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


def cleaned(form: BaseForm) -> dict[str, Any]:
    """The values of a form too small to be shown again with its errors."""
    if not form.is_valid():
        name, errors = next(iter(form.errors.items()))
        raise Refusal(f"{form[name].label}: {errors[0]}" if name in form.fields else str(errors[0]))
    return form.cleaned_data


def sent(request: HttpRequest, character_id: int, kind: Callable[[Any], BaseForm]) -> dict[str, Any]:
    """A small form about a character. Someone who may not edit it is told that, whatever they sent."""
    form = kind(request.POST)
    if not form.is_valid():
        character_access(user_id(request), character_id, edit=True)
    return cleaned(form)


def form_page(
    request: HttpRequest, heading: str, button: str, cancel: str, form: BaseForm | None = None, **more: Any
) -> HttpResponse:
    """A page that is one form, or one question, and that also opens in the dialog. `intro` explains it."""
    context = {"heading": heading, "button": button, "cancel": cancel, "form": form, **more}
    status = 422 if form and form.errors else 200
    return render(request, "characters/form.html", context, status=status)


def done(request: HttpRequest, news: str = "", to: str = "") -> HttpResponse:
    """After a write, the open page refreshes its live regions. Without JavaScript it goes `to`, or back."""
    if is_htmx(request):
        triggers = {"changed": True} | ({"toast": news} if news else {})
        return HttpResponse(status=204, headers={"HX-Trigger": json.dumps(triggers)})
    if news:
        messages.success(request, news)
    return redirect(to) if to else back(request)


def go_to(request: HttpRequest, address: str, news: str = "") -> HttpResponse:
    """After a write that leads to another page."""
    if news:
        messages.success(request, news)
    return HttpResponse(headers={"HX-Redirect": address}) if is_htmx(request) else redirect(address)
