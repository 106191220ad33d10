"""What the tabs of a sheet share: the header, the tabs, and drawing one tab alone."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from characters.actions.write import CharacterWrite
from characters.models import Portrait
from characters.models.access import Access, character_access
from characters.models.loading import sheet_of
from characters.models.rows import rows
from characters.rules.sheet import Sheet
from characters.views.requests import latest_write, user_id


def opened(request: HttpRequest, pk: int, edit: bool = False) -> tuple[Access, Sheet]:
    access = character_access(user_id(request), pk, edit)
    return access, sheet_of(access.character)


def as_left(request: HttpRequest, pk: int) -> tuple[Access, Sheet]:
    """The character as this request's write, if it made one, has just left it."""
    write = latest_write(request)
    if isinstance(write, CharacterWrite) and write.character.pk == pk:
        return write.access, write.outcome()
    return opened(request, pk)


def basics(access: Access, sheet: Sheet) -> dict[str, Any]:
    character = access.character
    return {
        "character": character,
        "name": character.name,
        "sheet": sheet,
        "base": character.get_absolute_url(),
        "can_edit": access.can_edit,
        "d20": sheet.ruleset.d20,
        "pools": sheet.ruleset.pools,
    }


def header(access: Access, sheet: Sheet, tab: str) -> dict[str, Any]:
    """What characters/sheet/frame.html needs."""
    character = access.character
    portraits = rows(Portrait, ("digest",), character_id=[character.pk])
    to_do = len(sheet.problems) + sum(slot.open for slot in sheet.advancement.open_slots)
    return basics(access, sheet) | {
        "access": access,
        "tab": tab,
        "campaign": character.campaign,
        "is_gm": access.is_gm,
        "portrait": portraits[0][0] if portraits else "",
        "who": " ".join(filter(None, (sheet.species_name, sheet.class_line))),
        "level_due": access.can_edit and character.experience >= sheet.levels_at,
        "to_do": str(to_do) if to_do and access.can_edit else "",
    }


def tab_page(request: HttpRequest, access: Access, sheet: Sheet, tab: str, **context: Any) -> HttpResponse:
    """The whole page or, in reply to a change made on it, the tab's content alone."""
    template = f"characters/sheet/{tab}.html"
    if request.method == "POST":
        return render(request, f"{template}#tab", basics(access, sheet) | context)
    return render(request, template, header(access, sheet, tab) | context)
