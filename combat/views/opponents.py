"""The GM's library of NPCs, and quick ways to add to it."""

from collections.abc import Sequence
from typing import NamedTuple

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe

from characters.models import Campaign
from characters.models.access import campaign_of_character, campaign_seat, character_access
from characters.models.library.stack import campaign_library
from characters.models.loading import sheet_of
from characters.packs.opponents import shipped_opponents
from characters.rules.sheet import Sheet, sheet
from characters.views.campaign.frame import campaign_page
from characters.views.editing import holding_the_table
from characters.views.replies import done, go_to, posted, shows_and_takes
from characters.views.requests import actor_of, user_id
from combat.actions import opponents
from combat.forms.opponents import BareForm, ClassesForm, OpponentForm
from combat.models.fighters import npcs_of
from combat.rules.options import options
from combat.views.lines import defenses_of


class OpponentLine(NamedTuple):
    # As `AddForm` takes it.
    who: str
    name: str
    challenge: str
    about: str
    figures: str
    attack: str
    address: str = ""
    edit_address: str = ""


def _line(who: str, npc: Sheet) -> OpponentLine:
    figures = " · ".join(
        [f"HP {npc.hit_points.total}", *(f"{name} {value}" for name, value in defenses_of(npc))]
    )
    first = next(iter(options(npc).values()), None)
    about = " ".join(filter(None, (npc.species_name, npc.class_line))) or "Bare numbers"
    return OpponentLine(
        who, npc.name, str(npc.challenge), about, figures, f"{first.name} {first.figures}" if first else ""
    )


def library_lines(campaign: Campaign) -> list[OpponentLine]:
    return [
        _line(f"npc:{pk}", npc.sheet)._replace(
            address=f"/characters/{pk}/",
            edit_address=f"/characters/{pk}/{'build' if npc.sheet.level else 'figures'}/",
        )
        for pk, npc in npcs_of(campaign).items()
    ]


def shipped_lines(campaign: Campaign, kept: Sequence[OpponentLine]) -> list[OpponentLine]:
    """Those that the campaign has no copy of yet."""
    library, names = campaign_library(campaign, secrets=True), {line.name for line in kept}
    shipped = shipped_opponents(campaign.ruleset).items()
    return [_line(f"shipped:{slug}", sheet(npc, library)) for slug, npc in shipped if npc.name not in names]


@require_safe
def library(request: HttpRequest, pk: int) -> HttpResponse:
    seat = campaign_seat(user_id(request), pk, gm=True)
    kept = library_lines(seat.campaign)
    shipped = shipped_lines(seat.campaign, kept)
    return campaign_page(request, seat, "combat/opponents.html", "opponents", kept=kept, shipped=shipped)


@require_POST
def copy_shipped(request: HttpRequest, pk: int) -> HttpResponse:
    slug = request.POST.get("who", "").removeprefix("shipped:")
    return done(request, f"{opponents.add_to_library(actor_of(request), pk, slug)} is in your library.")


def _entry_page(
    request: HttpRequest, form: OpponentForm, campaign: Campaign | None, editing: bool = False
) -> HttpResponse:
    base = campaign.get_absolute_url() if campaign else ""
    context = {"form": form, "bare": isinstance(form, BareForm), "base": base, "editing": editing}
    return render(request, "combat/opponent_form.html", context, status=422 if form.errors else 200)


@shows_and_takes
def new_opponent(request: HttpRequest, pk: int, bare: bool = False) -> HttpResponse:
    campaign = campaign_seat(user_id(request), pk, gm=True).campaign
    form = (BareForm if bare else ClassesForm)(posted(request), campaign_library(campaign, secrets=True))
    if not form.is_valid():
        return _entry_page(request, form, campaign)
    npc = opponents.add_to_library(actor_of(request), pk, form.choices)
    return go_to(request, f"{campaign.get_absolute_url()}opponents/", f"{npc} is in your library.")


@shows_and_takes
@holding_the_table(campaign_of_character)
def edit_figures(request: HttpRequest, pk: int) -> HttpResponse:
    npc = character_access(user_id(request), pk, edit=True).character
    held = sheet_of(npc)
    if not npc.npc or held.level:
        raise Http404
    form = BareForm(posted(request), held.library, held)
    if not form.is_valid():
        return _entry_page(request, form, npc.campaign, editing=True)
    opponents.edit_bare(actor_of(request), pk, form.choices)
    return go_to(
        request, f"/campaigns/{npc.campaign_id}/opponents/" if npc.campaign_id else npc.get_absolute_url()
    )
