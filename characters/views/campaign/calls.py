"""Asking the party for a check, or rolling it for them in secret."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from characters.actions import calls
from characters.forms.calls import CallForm
from characters.models.access import campaign_seat
from characters.rules.dice import RandomDice
from characters.views.replies import done, posted, shows_and_takes
from characters.views.requests import actor_of, is_htmx, user_id

TEMPLATE = "characters/campaign/call.html"


@shows_and_takes
def call(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = campaign_seat(user_id(request), pk, gm=True).campaign
    form, party = CallForm(posted(request), campaign), campaign.get_absolute_url()
    if not form.is_valid():
        return render(request, TEMPLATE, {"form": form, "base": party}, status=422 if form.errors else 200)
    actor, dice = actor_of(request), RandomDice()
    if not form.cleaned_data["secret"]:
        event = calls.call_for_check(actor, pk, form.request, dice, form.cleaned_data["shown"])
        return done(request, event.gm_text, party)
    event = calls.roll_in_secret(actor, pk, form.request, dice)
    if not is_htmx(request):
        return redirect(f"{party}log/")
    response = render(request, f"{TEMPLATE}#result", {"event": event})
    response["HX-Retarget"], response["HX-Trigger"] = "#tray", "close-dialog"
    return response


@require_POST
def close(request: HttpRequest, pk: int, key: UUID) -> HttpResponse:
    calls.close_call(actor_of(request), pk, key)
    return done(request)
