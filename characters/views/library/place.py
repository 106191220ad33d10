"""Where a pack is edited: in the admin, in a campaign's tab, or on a character. The pages are the same."""

from typing import Any, NamedTuple

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from characters.models import Pack
from characters.models.access import campaign_seat, character_access, require_rules_editor
from characters.models.library.desk import Desk, campaign_pack, character_pack
from characters.rules.entries import Entry
from characters.views.requests import user_id

SITE_PACKS = "/admin/characters/pack/"


class Place(NamedTuple):
    desk: Desk
    # The address of the pack's own page, which its other pages hang from.
    home: str
    # What the frame around those pages needs.
    frame: dict[str, Any]

    def url(self, slug: str) -> str:
        return f"{self.home}entry/{slug}/"

    def page(self, request: HttpRequest, template: str, status: int = 200, **context: Any) -> HttpResponse:
        context = {**self.frame, "home": self.home, "pack": self.desk.pack, **context}
        return render(request, f"library/{template}.html", context, status=status)

    def entry(self, slug: str) -> Entry:
        """The pack's own, or in homebrew one that it could override."""
        found = (self.desk.own if self.desk.pack.site else self.desk.library.entries).get(slug)
        if found is None:
            raise Http404
        return found


def site_home(pack: Pack) -> str:
    return f"{SITE_PACKS}{pack.pk}/" if pack.pk else SITE_PACKS


def site_place(pack: Pack) -> Place:
    return Place(Desk(pack), site_home(pack), {})


def in_site(request: HttpRequest, pk: int) -> Place:
    require_rules_editor(request.user)
    return site_place(get_object_or_404(Pack, site=True, pk=pk))


def in_campaign(request: HttpRequest, pk: int) -> Place:
    campaign = campaign_seat(user_id(request), pk, gm=True).campaign
    base = campaign.get_absolute_url()
    frame = {"frame": "characters/campaign/frame.html", "campaign": campaign, "is_gm": True, "base": base}
    return Place(Desk(campaign_pack(campaign)), f"{base}homebrew/", frame | {"tab": "rules"})


def on_character(request: HttpRequest, pk: int) -> Place:
    access = character_access(user_id(request), pk, edit=True)
    if not access.is_gm:
        raise PermissionDenied("In a campaign, only a GM can change a character’s homebrew.")
    character = access.character
    return Place(
        Desk(character_pack(character)), f"{character.get_absolute_url()}homebrew/", {"character": character}
    )
