"""What only a campaign has: house rules, and its players' proposals."""

from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from characters.actions import homebrew
from characters.actions.house_rules import set_house_rules
from characters.forms.library.house_rules import HouseRulesForm
from characters.forms.library.small import ProposalForm
from characters.models.access import campaign_seat, character_access
from characters.models.fields import NAME_LENGTH
from characters.models.loading import sheet_of
from characters.rules.advancement import advance
from characters.rules.refusal import Refusal
from characters.rules.sentences import listed
from characters.rules.slots import SLOT_KINDS
from characters.views.campaign.frame import campaign_page
from characters.views.editing import holding_the_table
from characters.views.replies import form_page, go_to, posted, shows_and_takes
from characters.views.requests import actor_of, back, user_id

UNKNOWN_KINDS = ("feat", "talent", "trait")


@shows_and_takes
@holding_the_table()
def house_rules(request: HttpRequest, pk: int) -> HttpResponse:
    """Players read them; the GM sets them."""
    seat = campaign_seat(user_id(request), pk, gm=request.method == "POST")
    form = HouseRulesForm(seat.campaign, posted(request))
    if form.errors or request.method != "POST":
        return campaign_page(
            request, seat, "library/house_rules.html", "rules", form=form, status=422 if form.errors else 200
        )
    if changed := form.changed:
        set_house_rules(actor_of(request), pk, changed, [form.wording[field][0] for field in changed])
    return go_to(request, request.path, "House rules saved." if changed else "Nothing has changed.")


@shows_and_takes
def propose(request: HttpRequest, pk: int) -> HttpResponse:
    access = character_access(user_id(request), pk, edit=True)
    sheet, slot = sheet_of(access.character), request.GET.get("slot", "feat")
    levels = advance(sheet.choices.build, sheet.library, sheet.play.dark_side).levels
    line = next((line for line in levels if str(line.number) == request.GET.get("level", "1")), None)
    if line is None or slot not in homebrew.PROPOSABLE:
        raise Http404
    noun, level = SLOT_KINDS[slot].feature, f"/characters/{pk}/build/{line.number}/"
    name = request.GET.get("name", "")[:NAME_LENGTH]
    form = ProposalForm(
        posted(request), sheet.library, line.character_class if slot == "talent" else None, name
    )
    if form.is_valid():
        try:
            entry = homebrew.propose(actor_of(request), pk, line.number, slot, form.feature)
        except Refusal as refusal:
            form.add_error(None, str(refusal))
        else:
            waits = " It works once your GM approves it." * (entry.status == "proposed")
            return go_to(request, level, f"Added {entry.name}.{waits}")
    intro = "From a supplement, or your own." + " Your GM approves it before it works." * (not access.is_gm)
    return form_page(
        request, f"Add a {noun}", "Add it" if access.is_gm else "Send to the GM", level, form, intro=intro
    )


@require_POST
def answer_proposal(request: HttpRequest, pk: int, slug: str, approved: bool) -> HttpResponse:
    entry = homebrew.answer_proposal(actor_of(request), pk, slug, approved)
    return go_to(
        request, f"/campaigns/{pk}/homebrew/", f"{'Approved' if approved else 'Rejected'} {entry.name}."
    )


@require_POST
def adopt(request: HttpRequest, pk: int, slug: str) -> HttpResponse:
    entry = homebrew.adopt(actor_of(request), pk, slug)
    campaign = character_access(user_id(request), pk).character.campaign_id
    return go_to(request, f"/campaigns/{campaign}/homebrew/", f"{entry.name} is now part of this campaign.")


@require_POST
def make_homebrew(request: HttpRequest, pk: int) -> HttpResponse:
    """Of a pick that the library lacks."""
    kind = request.POST.get("kind", "")
    if kind not in UNKNOWN_KINDS:
        raise Refusal(f"Choose {listed(UNKNOWN_KINDS, 'or')}.")
    entry = homebrew.add_by_name(actor_of(request), pk, request.POST.get("name", ""), kind)
    waits = ", once your GM approves it" * (entry.status == "proposed")
    return go_to(
        request, back(request, f"/characters/{pk}/build/")["Location"], f"{entry.name} is homebrew{waits}."
    )
