"""Preparing, starting and ending encounters. All of it is for GMs."""

from collections import Counter
from typing import Any, NamedTuple

from django.db.models import Count
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from characters.models import Campaign
from characters.models.access import Seat, campaign_seat
from characters.views.campaign.frame import campaign_page
from characters.views.editing import holding_the_table
from characters.views.replies import cleaned, done, form_page, go_to, posted, shows_and_takes
from characters.views.requests import actor_of, user_id
from combat.actions import combatants, encounters
from combat.actions.frames import campaign_of
from combat.forms.encounter import AddForm, EncounterForm, EndForm, StartForm
from combat.models import Combatant, Encounter
from combat.models.encounter import Status
from combat.models.fighters import Fighter, fighters_of, npcs_of, party_of, rating_of
from combat.rules.challenge import Rating
from combat.views import lines
from combat.views.opponents import library_lines, shipped_lines
from combat.views.order import drawn_rows

ENDED_SHOWN = 10


def gm_encounter(request: HttpRequest, pk: int) -> tuple[Seat, Encounter]:
    """To a player no encounter exists, so that they cannot count the GM's plans."""
    encounter = get_object_or_404(Encounter, pk=pk)
    seat = campaign_seat(user_id(request), encounter.campaign_id)
    if not seat.is_gm:
        raise Http404
    encounter.campaign = seat.campaign
    return seat, encounter


class Summary(NamedTuple):
    encounter: Encounter
    roster: str
    rating: Rating


def listing(campaign: Campaign, ended: int | None = ENDED_SHOWN) -> dict[str, Any]:
    """The campaign's encounters with who is in them, in a fixed number of queries."""
    every = Encounter.objects.filter(campaign=campaign)
    past = list(every.filter(status=Status.ENDED).order_by("-pk")[:ended])
    coming = list(every.exclude(status=Status.ENDED))
    seats = Combatant.objects.filter(encounter__in=coming, character__npc=True).order_by()
    counts = seats.values_list("encounter", "character").annotate(copies=Count("pk"))
    npcs = npcs_of(campaign, {character for _, character, _ in counts})
    rosters: dict[int, list[Fighter]] = {encounter.pk: [] for encounter in coming}
    for encounter_id, character, copies in counts:
        rosters[encounter_id] += [npcs[character]] * copies if character in npcs else []
    heroes = party_of(campaign) if coming else []

    def summary(encounter: Encounter) -> Summary:
        names = Counter(fighter.name for fighter in rosters[encounter.pk])
        roster = ", ".join(f"{name} × {count}" if count > 1 else name for name, count in names.items())
        return Summary(encounter, roster, rating_of(rosters[encounter.pk], heroes))

    return {"prepared": [summary(encounter) for encounter in coming], "ended": past}


@require_safe
def encounter_list(request: HttpRequest, pk: int) -> HttpResponse:
    seat = campaign_seat(user_id(request), pk, gm=True)
    return campaign_page(request, seat, "combat/encounters.html", "fight", **listing(seat.campaign, None))


@require_POST
def create(request: HttpRequest, pk: int) -> HttpResponse:
    name = request.POST.get("name", "").strip()
    return go_to(request, encounters.create_encounter(actor_of(request), pk, name).get_absolute_url())


@require_safe
def encounter_page(request: HttpRequest, pk: int) -> HttpResponse:
    seat, encounter = gm_encounter(request, pk)
    if encounter.running and "X-Live" not in request.headers:
        return redirect(encounter)
    fighters = fighters_of(encounter)
    opponents = [fighter for fighter in fighters if fighter.character.npc]
    heroes = party_of(seat.campaign)
    rows = [lines.row(fighter, True) for fighter in opponents]
    d20 = all(fighter.sheet.ruleset.d20 for fighter in (*fighters, *heroes))
    return campaign_page(
        request,
        seat,
        "combat/encounter.html",
        "fight",
        encounter=encounter,
        here=f"/encounters/{pk}/",
        rows=rows,
        drawn_rows=drawn_rows(rows, for_gm=True),
        columns=lines.defense_names(d20),
        d20=d20,
        rating=rating_of(opponents, heroes),
        heroes=len(heroes),
    )


@shows_and_takes
@holding_the_table(campaign_of)
def edit(request: HttpRequest, pk: int) -> HttpResponse:
    _, encounter = gm_encounter(request, pk)
    form = EncounterForm(posted(request), instance=encounter)
    if form.is_valid():
        encounters.edit_encounter(actor_of(request), pk, **form.cleaned_data)
        return done(request, to=encounter.get_absolute_url())
    return form_page(request, "Encounter settings", "Save", encounter.get_absolute_url(), form)


@require_POST
def copy(request: HttpRequest, pk: int) -> HttpResponse:
    return go_to(
        request, encounters.copy_encounter(actor_of(request), pk).get_absolute_url(), "This is the copy."
    )


@shows_and_takes
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    seat, encounter = gm_encounter(request, pk)
    if request.method == "POST":
        encounters.delete_encounter(actor_of(request), pk)
        return go_to(request, f"{seat.campaign.get_absolute_url()}fight/", f"{encounter} is deleted.")
    intro = "Its opponents stay in your library."
    return form_page(
        request, f"Delete {encounter}?", "Delete", encounter.get_absolute_url(), intro=intro, tone="danger"
    )


@shows_and_takes
def add(request: HttpRequest, pk: int) -> HttpResponse:
    seat, encounter = gm_encounter(request, pk)
    if request.method == "POST":
        values, actor = cleaned(AddForm(request.POST)), actor_of(request)
        kind, _, which = values.pop("who").partition(":")
        if kind == "hero":
            news = combatants.add_heroes(actor, pk, [int(which)])
        else:
            news = combatants.add_opponents(actor, pk, int(which) if kind == "npc" else which, **values)
        return done(request, news, encounter.get_absolute_url())
    present = set(encounter.combatants.values_list("character", flat=True))
    library = library_lines(seat.campaign)
    context = {
        "encounter": encounter,
        "base": seat.campaign.get_absolute_url(),
        "heroes": [f for f in party_of(seat.campaign) if encounter.running and f.character.pk not in present],
        "opponents": [*library, *shipped_lines(seat.campaign, library)],
    }
    return render(request, "combat/add.html", context)


@shows_and_takes
def start(request: HttpRequest, pk: int) -> HttpResponse:
    seat, encounter = gm_encounter(request, pk)
    heroes, opponents = party_of(seat.campaign), fighters_of(encounter)
    if request.method != "POST":
        return render(request, "combat/start.html", {"encounter": encounter, "fighters": heroes + opponents})
    form = StartForm(request.POST, heroes + opponents)
    values = cleaned(form)
    joining = [hero.character.pk for hero in heroes if hero.key in values["heroes"]]
    encounters.start_encounter(actor_of(request), pk, joining, values["surprised"], form.typed())
    return go_to(request, f"{seat.campaign.get_absolute_url()}fight/")


@shows_and_takes
def end(request: HttpRequest, pk: int) -> HttpResponse:
    seat, encounter = gm_encounter(request, pk)
    fighters = fighters_of(encounter)
    heroes = [fighter for fighter in fighters if not fighter.character.npc]
    met = [f for f in fighters if f.character.npc and (f.is_hurt or not f.hidden)]
    earned = encounter.earned + rating_of(met, heroes).experience
    awards = bool(heroes) and heroes[0].sheet.ruleset.d20 and not seat.campaign.milestones
    form = EndForm(posted(request), initial={"experience": earned // max(len(heroes), 1)})
    if form.is_valid():
        encounters.end_encounter(actor_of(request), pk, form.cleaned_data["experience"] or 0)
        return done(request, to=f"{seat.campaign.get_absolute_url()}fight/")
    form.fields["experience"].help_text = f"The opponents whom the party met are worth {earned:,} in all."
    intro = "Wounds stay. Cooldowns, timed effects and hits that still wait all end."
    return form_page(
        request,
        f"End {encounter}?",
        "End the fight",
        encounter.get_absolute_url(),
        form if awards else None,
        intro=intro,
    )
