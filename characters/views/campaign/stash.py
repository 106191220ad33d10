"""The stash page, and the form that passes items and credits on."""

from functools import lru_cache

from django.http import HttpRequest, HttpResponse
from django.utils.html import format_html_join
from django.utils.safestring import SafeString
from django.views.decorators.http import require_safe

from characters.actions import stash as actions
from characters.actions.gear import counted
from characters.forms.stash import CREDITS, GiveForm, LootForm, StashCreditsForm
from characters.models import Event
from characters.models.access import campaign_seat, character_access
from characters.models.library.stack import campaign_library
from characters.models.party import party_of
from characters.rules.entries import Item
from characters.rules.library import Library
from characters.rules.refusal import Refusal
from characters.views.campaign.frame import campaign_page
from characters.views.replies import done, form_page, posted, shows_and_takes
from characters.views.requests import actor_of, user_id


@require_safe
def stash(request: HttpRequest, pk: int) -> HttpResponse:
    seat = campaign_seat(user_id(request), pk)
    library = campaign_library(seat.campaign)
    items = [
        (str(row.pk), counted(actions.item_name(row, library), row.quantity), row.note)
        for row in seat.campaign.stash.all()
    ]
    return campaign_page(
        request,
        seat,
        "characters/campaign/stash.html",
        "stash",
        items=sorted(items, key=lambda item: item[1].casefold()),
        credits=f"{seat.campaign.credits:,}",
        mine=[c for c in party_of(seat.campaign) if user_id(request) in (c.owner_id, c.borrower_id)],
    )


@lru_cache(maxsize=16)
def _item_names(library: Library) -> SafeString:
    return format_html_join("", "<option>{}</option>", ((item.name,) for item in library.offered(Item)))


@shows_and_takes
def add_loot(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = campaign_seat(user_id(request), pk).campaign
    form, page = LootForm(posted(request)), f"{campaign.get_absolute_url()}stash/"
    if form.is_valid():
        return done(request, actions.add_to_stash(actor_of(request), pk, **form.cleaned_data).text, page)
    intro = "Pick an item from the rules, or type any name."
    options = _item_names(campaign_library(campaign))
    return form_page(request, "Add to the stash", "Add", page, form, intro=intro, items=options)


@shows_and_takes
def stash_credits(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = campaign_seat(user_id(request), pk).campaign
    form, page = StashCreditsForm(posted(request)), f"{campaign.get_absolute_url()}stash/"
    if form.is_valid():
        amount = form.cleaned_data["amount"] * form.cleaned_data["sign"]
        return done(request, actions.change_stash_credits(actor_of(request), pk, amount).text, page)
    return form_page(request, "The party’s credits", "Record it", page, form)


def _pass_on(request: HttpRequest, form: GiveForm, campaign_id: int, giver_id: int | None) -> Event:
    actor = actor_of(request)
    what, amount, to = (form.cleaned_data[name] for name in ("what", "amount", "to"))
    if not (giver_id or to):
        if what == CREDITS:
            return actions.change_stash_credits(actor, campaign_id, -amount)
        return actions.drop_from_stash(actor, campaign_id, int(what), amount)
    if what == CREDITS:
        return actions.pass_credits(actor, campaign_id, giver_id, to or None, amount)
    return actions.pass_item(actor, campaign_id, giver_id, to or None, int(what), amount)


@shows_and_takes
def take(request: HttpRequest, pk: int) -> HttpResponse:
    me = user_id(request)
    campaign = campaign_seat(me, pk).campaign
    party = sorted(party_of(campaign), key=lambda each: me not in (each.owner_id, each.borrower_id))
    receivers = [*((each.pk, each.name) for each in party), (0, "Nobody: it is sold, spent or lost")]
    form = GiveForm(posted(request), campaign, receivers, request.GET.get("item"))
    page = f"{campaign.get_absolute_url()}stash/"
    if form.is_valid():
        return done(request, _pass_on(request, form, pk, None).text, page)
    return form_page(request, "Take from the stash", "Take", page, form)


@shows_and_takes
def give(request: HttpRequest, pk: int) -> HttpResponse:
    """`?item=` starts with that possession chosen."""
    character = character_access(user_id(request), pk, edit=True).character
    if character.campaign is None or character.npc:
        raise Refusal(f"{character} is not in a party, so there is nobody to give things to.")
    others = [(each.pk, each.name) for each in party_of(character.campaign) if each != character]
    form = GiveForm(posted(request), character, [(0, "The party’s stash"), *others], request.GET.get("item"))
    page = character.get_absolute_url()
    if form.is_valid():
        return done(request, _pass_on(request, form, character.campaign.pk, pk).text, page)
    return form_page(request, f"{character} gives", "Give", page, form)
