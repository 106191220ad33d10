"""The page that starts a character."""

from functools import lru_cache
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.views.decorators.http import require_http_methods

from characters.actions.identity import create_character
from characters.forms.builder import NewCharacterForm
from characters.models import Campaign
from characters.models.access import campaign_seat
from characters.models.campaign import DEFAULT_RULESET
from characters.models.library.stack import campaign_library, ruleset_library, rulesets
from characters.rules.dice import RandomDice
from characters.rules.entries import CharacterClass, Species, SuggestedBuild
from characters.rules.library import Library
from characters.rules.refusal import Refusal
from characters.views.builder.page import build_url
from characters.views.requests import actor_of, user_id


def species_line(species: Species, library: Library) -> str:
    """ "+2 Dex, -2 Con · Small · Darkvision"."""
    scores = ", ".join(
        f"{effect.amount:+d} {library.name(effect.subject)[:3]}"
        for effect in species.effects
        if effect.target == "ability"
    )
    size = species.size.title() if species.size != "medium" else ""
    return " · ".join(filter(None, (scores, size, ", ".join(map(library.name, species.grants)))))


def open_species(library: Library, banned: frozenset[str]) -> list[Species]:
    """Those that change the least come first, as the easiest start. Only an NPC's library has hidden ones."""
    offered = (each for each in library.all(Species) if each.is_available and each.slug not in banned)
    return sorted(offered, key=lambda each: (each.droid, bool(each.effects)))


@lru_cache(maxsize=32)
def _species_chips(library: Library, banned: frozenset[str], chosen: str) -> str:
    species = [(each, species_line(each, library)) for each in open_species(library, banned)]
    return render_to_string("characters/builder/new.html#species", {"species": species, "chosen": chosen})


def _classes(library: Library, banned: frozenset[str]) -> dict[str, Any]:
    classes = [
        each for each in library.all(CharacterClass) if each.status == "open" and each.slug not in banned
    ]
    builds = library.offered(SuggestedBuild)
    return {
        "classes": [
            (
                each,
                [
                    build
                    for build in builds
                    if build.character_class == each.slug and build.slug not in banned
                ],
            )
            for each in classes
            if each.kind == "heroic"
        ],
        "npc_classes": [each for each in classes if each.kind == "npc" and not each.prerequisites],
    }


def _campaign(request: HttpRequest) -> Campaign | None:
    key = request.GET.get("campaign", "")
    if key and not (key.isdecimal() and len(key) < 19):
        raise Http404
    return campaign_seat(user_id(request), int(key)).campaign if key else None


@require_http_methods(["GET", "HEAD", "POST"])
def new_character(request: HttpRequest) -> HttpResponse:
    campaign, offered = _campaign(request), rulesets()
    ruleset = campaign.ruleset if campaign else request.GET.get("ruleset", DEFAULT_RULESET)
    if not campaign and all(each.slug != ruleset for each in offered):
        raise Http404
    form = NewCharacterForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            key = campaign.pk if campaign else None
            character = create_character(
                actor_of(request), key, RandomDice(), ruleset=ruleset, **form.cleaned_data
            )
        except Refusal as refusal:
            form.add_error(None, str(refusal))
        else:
            return redirect(build_url(character.pk))
    library = campaign_library(campaign) if campaign else ruleset_library(ruleset)
    banned = frozenset(campaign.banned if campaign else ())
    context = {
        "form": form,
        "campaign": campaign,
        "ruleset": library.ruleset,
        "rulesets": [] if campaign else sorted(offered, key=lambda each: each.slug != DEFAULT_RULESET),
        "species": _species_chips(library, banned, getattr(form, "cleaned_data", {}).get("species", "")),
        **_classes(library, banned),
    }
    return render(request, "characters/builder/new.html", context, status=422 if form.errors else 200)
