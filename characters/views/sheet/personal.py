"""The Notes and History tabs, and the portrait."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_safe

from characters.actions.personal import save_notes, set_portrait
from characters.forms.sheet import NotesForm, PortraitForm
from characters.models import Notes, Portrait
from characters.models.access import character_access
from characters.models.event import character_events
from characters.views.campaign.log import log_page
from characters.views.replies import cleaned, done, posted, shows_and_takes
from characters.views.requests import actor_of, is_htmx, user_id
from characters.views.sheet.frame import header, opened, tab_page


@shows_and_takes
def notes(request: HttpRequest, pk: int) -> HttpResponse:
    if request.method == "POST":
        character_access(user_id(request), pk, edit=True)
        saved = save_notes(actor_of(request), pk, **cleaned(NotesForm(request.POST)))
        if not is_htmx(request):
            return redirect(request.path)
        return render(request, "characters/notes.html#state", {"notes": saved, "key": "notes", "saved": True})
    access, sheet = opened(request, pk, edit=True)
    return tab_page(
        request, access, sheet, "notes", notes=Notes.objects.filter(character=pk).first() or Notes()
    )


@require_safe
def history(request: HttpRequest, pk: int) -> HttpResponse:
    access, sheet = opened(request, pk)
    log = log_page(request, character_events(access), access.is_gm, access.character.campaign_id)
    return tab_page(request, access, sheet, "history", log=log)


@require_safe
def portrait(request: HttpRequest, pk: int) -> HttpResponse:
    character_access(user_id(request), pk)
    stored = get_object_or_404(Portrait, character=pk)
    # Pages put the digest in the address, so a new picture is a new address.
    headers = {"Cache-Control": "private, max-age=86400"}
    return HttpResponse(bytes(stored.image), content_type="image/webp", headers=headers)


@shows_and_takes
def change_portrait(request: HttpRequest, pk: int) -> HttpResponse:
    access, sheet = opened(request, pk, edit=True)
    base = access.character.get_absolute_url()
    if "remove" in request.POST:
        set_portrait(actor_of(request), pk, None)
        return done(request, "Portrait removed.", base)
    form = PortraitForm(posted(request), request.FILES or None)
    if form.is_valid():
        set_portrait(actor_of(request), pk, form.cleaned_data["image"])
        return done(request, "Portrait saved.", base)
    context = header(access, sheet, "") | {"form": form}
    return render(request, "characters/sheet/portrait.html", context, status=422 if form.errors else 200)
