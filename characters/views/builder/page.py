"""What the builder's screens share: the frame, the numbers that stay in view, and the list of classes."""

from typing import Any, NamedTuple

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from characters.models.access import Access
from characters.rules.options import ClassOption, class_options
from characters.rules.sheet import Sheet
from characters.views.requests import is_htmx
from characters.views.sheet.frame import header


class Figure(NamedTuple):
    key: str
    label: str
    text: str


def build_url(character_id: int) -> str:
    return f"/characters/{character_id}/build/"


def level_url(character_id: int, number: int) -> str:
    return f"{build_url(character_id)}{number}/"


def figures(sheet: Sheet) -> list[Figure]:
    shown = [Figure("hit_points", "HP", str(sheet.hit_points.total))]
    if sheet.ruleset.d20:
        shown += [
            Figure("reflex", "Ref", str(sheet.reflex.total)),
            Figure("fortitude", "Fort", str(sheet.fortitude.total)),
            Figure("will", "Will", str(sheet.will.total)),
        ]
    shown.append(Figure("bab", "BAB", sheet.bab.signed))
    if sheet.ruleset.pools:
        shown.append(Figure("bdb", "Base Def", sheet.bdb.signed))
    if sheet.ruleset.d20:
        shown.append(Figure("heroic_level", "Heroic", str(sheet.heroic_level)))
    return shown


def class_lists(sheet: Sheet, number: int) -> dict[str, list[ClassOption]]:
    """The classes for a level: the open ones for heroes, then the rest."""
    options = class_options(sheet.choices.build, sheet.library, number, sheet.play.dark_side)
    usual = [
        option
        for option in options
        if not option.reasons
        and (option.character_class.kind != "npc" or option.level > 1 or sheet.choices.npc)
    ]
    return {
        "usual": usual,
        "others": [option for option in options if not any(option is each for each in usual)],
    }


def builder_page(
    request: HttpRequest, access: Access, sheet: Sheet, template: str, url: str, **context: Any
) -> HttpResponse:
    """The whole page, or for htmx the screen alone, with `url` as the address to show."""
    context |= {
        "access": access,
        "character": access.character,
        "sheet": sheet,
        "figures": figures(sheet),
        "build": build_url(access.character.pk),
        "screen": f"characters/builder/{template}.html",
    }
    inline = is_htmx(request) and "X-Live" not in request.headers
    if not inline:
        context = header(access, sheet, "build") | context
    response = render(request, f"characters/builder/page.html{'#inline' * inline}", context)
    if inline:
        moved = (
            not request.headers.get("HX-Current-URL", "").partition("?")[0].endswith(url.partition("?")[0])
        )
        response["HX-Push-Url" if moved else "HX-Replace-Url"] = url
        if moved:
            response["HX-Reswap"] = "innerHTML show:window:top"
    if request.method == "POST" and not access.character.campaign_id:
        # The name and classes above the tabs are a live region, and only a campaign has a socket.
        response["HX-Trigger"] = "changed"
    response["Vary"] = "HX-Request"
    return response
