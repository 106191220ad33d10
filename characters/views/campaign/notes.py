"""The Notes tab."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from characters.actions.campaign_notes import save_campaign_notes
from characters.forms.sheet import NotesForm
from characters.models import CampaignNotes
from characters.models.access import campaign_seat
from characters.views.campaign.frame import campaign_page
from characters.views.replies import cleaned
from characters.views.requests import actor_of, is_htmx, user_id


@require_safe
def notes(request: HttpRequest, pk: int) -> HttpResponse:
    seat = campaign_seat(user_id(request), pk)
    stored = {row.secret: row for row in seat.campaign.notes.filter(secret__in={False, seat.is_gm})}
    shared, private = (stored.get(secret) or CampaignNotes() for secret in (False, True))
    template = "characters/campaign/notes.html"
    return campaign_page(request, seat, template, "notes", shared=shared, private=private)


@require_POST
def save(request: HttpRequest, pk: int, secret: bool) -> HttpResponse:
    campaign_seat(user_id(request), pk, gm=secret)
    saved = save_campaign_notes(actor_of(request), pk, secret, **cleaned(NotesForm(request.POST)))
    if not is_htmx(request):
        return redirect("campaign-notes", pk)
    return render(request, "characters/notes.html#state", {"notes": saved, "saved": True})
