"""Managing a character: its campaign, copies, loans, retirement and deletion."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe

from characters.actions import roster
from characters.actions.copying import copy_character
from characters.forms.roster import BringForm, LendForm, MoveForm
from characters.models.access import campaign_seat, character_access
from characters.views.replies import cleaned, form_page, go_to, posted, shows_and_takes
from characters.views.requests import actor_of, user_id


@require_safe
def manage(request: HttpRequest, pk: int) -> HttpResponse:
    access = character_access(user_id(request), pk, edit=True)
    character = access.character
    context = {
        "access": access,
        "character": character,
        "base": character.get_absolute_url(),
        "in_charge": access.is_owner or access.is_gm,
        "move": MoveForm(None, character) if access.is_owner and not character.npc else None,
        "lend": LendForm(None, character),
        "hours": roster.LENT_FOR.seconds // 3600,
        "days": roster.KEPT_FOR.days,
    }
    return render(request, "characters/campaign/manage.html", context)


@require_POST
def move(request: HttpRequest, pk: int) -> HttpResponse:
    character, _, is_owner, _ = character_access(user_id(request), pk, edit=True)
    # The form lists the owner's campaigns, which are none of a GM's business.
    destination = cleaned(MoveForm(request.POST, character))["campaign"] if is_owner else None
    roster.move_character(actor_of(request), pk, destination)
    page = character.get_absolute_url() if is_owner else f"/campaigns/{character.campaign_id}/"
    news = f"{character} has moved." if destination else f"{character} has left {character.campaign}."
    return go_to(request, page, news)


@shows_and_takes
def bring(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = campaign_seat(user_id(request), pk).campaign
    form, party = BringForm(posted(request), user_id(request), campaign), campaign.get_absolute_url()
    if form.is_valid():
        roster.move_character(actor_of(request), form.cleaned_data["character"], pk)
        return go_to(request, party)
    return render(
        request,
        "characters/campaign/bring.html",
        {"form": form, "campaign": campaign, "base": party},
        status=422 if form.errors else 200,
    )


@require_POST
def copy(request: HttpRequest, pk: int) -> HttpResponse:
    character = copy_character(actor_of(request), pk)
    return go_to(request, character.get_absolute_url(), "This is the copy. Rename it on its Build tab.")


@require_POST
def retire(request: HttpRequest, pk: int, retired: bool) -> HttpResponse:
    return go_to(request, f"/characters/{pk}/", roster.retire_character(actor_of(request), pk, retired).text)


@require_POST
def lend(request: HttpRequest, pk: int) -> HttpResponse:
    character = character_access(user_id(request), pk, edit=True).character
    borrower = cleaned(LendForm(request.POST, character))["borrower"]
    event = roster.lend_character(actor_of(request), pk, borrower)
    return go_to(request, character.get_absolute_url(), event.text)


@shows_and_takes
def hand_on(request: HttpRequest, pk: int) -> HttpResponse:
    access = character_access(user_id(request), pk, edit=True)
    roster.require_owner(access)
    character = access.character
    form, sheet = LendForm(posted(request), character), character.get_absolute_url()
    if form.is_valid():
        event = roster.hand_on_character(actor_of(request), pk, form.cleaned_data["borrower"])
        return go_to(request, sheet, event.text)
    intro = "It becomes theirs, with its notes and history. Only they can give it back."
    return form_page(request, f"Give {character} to another player", "Give it", sheet, form, intro=intro)


@require_POST
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    character = roster.delete_character(actor_of(request), pk)
    news = f"{character} is deleted. You can restore it here for {roster.KEPT_FOR.days} days."
    return go_to(request, "/", news)


@require_POST
def restore(request: HttpRequest, pk: int) -> HttpResponse:
    character = roster.restore_character(actor_of(request), pk)
    return go_to(request, character.get_absolute_url(), f"{character} is restored.")
