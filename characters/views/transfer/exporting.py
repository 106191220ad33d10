"""A character on its way out: Datapad's JSON, or a stat block."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from characters.models import Character
from characters.models.access import character_access
from characters.models.exports import character_files
from characters.models.loading import sheet_of
from characters.transfer import stat_lines
from characters.transfer.printed import at_rest
from characters.views.requests import user_id
from characters.views.transfer.downloads import download, json_download

STAT_BLOCKS = {"txt": ("text/plain", stat_lines.plain_text), "md": ("text/markdown", stat_lines.markdown)}


def _stat_block(character: Character, ending: str) -> str:
    now = sheet_of(character)
    return STAT_BLOCKS[ending][1](at_rest(now.choices, now.library), character.credits)


@require_safe
def export_page(request: HttpRequest, pk: int) -> HttpResponse:
    access = character_access(user_id(request), pk)
    context = {
        "character": access.character,
        "base": access.character.get_absolute_url(),
        "can_edit": access.can_edit,
        "stat_block": _stat_block(access.character, "txt"),
    }
    return render(request, "characters/transfer/export.html", context)


@require_safe
def export_stat_block(request: HttpRequest, pk: int, ending: str) -> HttpResponse:
    character = character_access(user_id(request), pk).character
    return download(_stat_block(character, ending), STAT_BLOCKS[ending][0], character.name, f".{ending}")


@require_safe
def export_json(request: HttpRequest, pk: int) -> HttpResponse:
    access = character_access(user_id(request), pk, edit=True)
    (file,) = character_files([access.character])
    return json_download(file.as_json(), access.character.name, ".datapad.json")
