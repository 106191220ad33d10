"""A pack as one file, out and in, and spreadsheets in."""

from dataclasses import asdict
from itertools import islice
from typing import Any

from django.core import signing
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.views.decorators.http import require_safe

from characters.actions.library import check_pack
from characters.forms.library.small import UploadForm
from characters.models import Pack
from characters.models.library.desk import Desk
from characters.packs.files import PackFile, PackHeader, entry_tables, read_entries, read_pack, write_pack
from characters.packs.importing import plan_import
from characters.packs.spreadsheet.grid import decoded
from characters.packs.spreadsheet.kinds import SHEET_KINDS, example
from characters.packs.spreadsheet.reader import MOST_ERRORS, read_spreadsheet
from characters.rules.refusal import Refusal
from characters.views.library.place import Place, site_place
from characters.views.library.review import MOST_LISTED, edit_line, review
from characters.views.replies import posted, shows_and_takes

_SALT = "pack import"
_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


def _download(content: str | bytes, name: str, content_type: str) -> HttpResponse:
    disposition = content_disposition_header(True, name) or ""
    return HttpResponse(content, content_type=content_type, headers={"Content-Disposition": disposition})


@require_safe
def export_pack(request: HttpRequest, place: Place) -> HttpResponse:
    desk, pack = place.desk, place.desk.pack
    header = PackHeader(slug=pack.slug, name=pack.name, summary=pack.summary, ruleset=pack.ruleset)
    if owner := desk.character or desk.campaign:
        name = f"{owner.name[:80]} homebrew"
        header = PackHeader(slug=slugify(name)[:100].strip("-_"), name=name, ruleset=desk.ruleset)
    text = write_pack(PackFile(header, tuple(desk.own.values())))
    return _download(text, f"{header.slug}.toml", "application/toml; charset=utf-8")


@require_safe
def example_sheet(request: HttpRequest, place: Place, kind: str, ending: str) -> HttpResponse:
    if kind not in SHEET_KINDS or ending not in _TYPES:
        raise Http404
    return _download(
        example(kind).export(ending), f"{slugify(SHEET_KINDS[kind].title)}.{ending}", _TYPES[ending]
    )


def _read(form: UploadForm, desk: Desk | None) -> tuple[dict[str, Any], list[str]]:
    """The upload as plain data to carry to the confirmation, and a spreadsheet's errors."""
    file, hide = form.cleaned_data["file"], form.cleaned_data.get("hide", False)
    content, is_pack = file.read(), file.name.lower().endswith(".toml")
    if is_pack or desk is None:
        pack = read_pack(decoded(content))
        return {"header": asdict(pack.header), "tables": entry_tables(pack.entries), "hide": hide}, []
    sheet = read_spreadsheet(content, form.cleaned_data["rows"] or "feat", desk)
    errors = sheet.errors
    if not errors and (edits := plan_import(desk, sheet.entries, overwrite=True, hide=hide).edits):
        faults = islice(desk.faults(edits, written=True), MOST_ERRORS + 1)
        errors = [sheet.locate(*fault) for fault in faults]
    return {"tables": entry_tables(sheet.entries), "ignored": sheet.ignored, "hide": hide}, errors


def _carried(request: HttpRequest) -> dict[str, Any]:
    try:
        carried: dict[str, Any] = signing.loads(request.POST["carried"], salt=_SALT)
    except signing.BadSignature:
        raise Refusal("That import has been altered on the way. Upload the file again.") from None
    return carried


def _review(request: HttpRequest, place: Place | None, carried: dict[str, Any]) -> HttpResponse:
    entries, header = read_entries(carried["tables"]), carried.get("header")
    if place is None:
        assert header
        pack = Pack.objects.filter(site=True, slug=header["slug"]).first()
        pack = pack or Pack(**{name: header[name] for name in ("slug", "name", "summary", "ruleset")})
        check_pack(pack)
        place = site_place(pack)
    desk = Desk(place.desk.pack, entries)
    overwrite = not header or "overwrite" in request.POST
    plan = plan_import(desk, entries, overwrite=overwrite, hide=carried["hide"])
    return review(
        request,
        place._replace(desk=desk),
        plan.edits,
        heading=f"Import into {desk.pack.name}"
        if desk.pack.pk or not desk.pack.site
        else f"New pack: {desk.pack.name}",
        button="Import",
        verb="Imported",
        back=place.home,
        # A shipped pack is corrected by Datapad's own files, so anything imported into it counts as an edit.
        loaded=bool(header) and not desk.pack.shipped_digest,
        carried=signing.dumps(carried, salt=_SALT, compress=True),
        overwrite=overwrite,
        kept=[edit_line(edit, desk.library) for edit in plan.kept[:MOST_LISTED]],
        unchanged=plan.unchanged,
        ignored=carried.get("ignored"),
    )


@shows_and_takes
def import_file(request: HttpRequest, place: Place | None = None) -> HttpResponse:
    """With no place, a pack file goes into the site pack that it names, which may be new."""
    if "carried" in request.POST:
        return _review(request, place, _carried(request))
    form, errors = UploadForm(posted(request), request.FILES, place.desk.pack if place else None), list[str]()
    if form.is_valid():
        try:
            carried, errors = _read(form, place.desk if place else None)
            if not errors:
                return _review(request, place, carried)
        except Refusal as refusal:
            form.add_error("file", str(refusal))
    context = {"form": form, "errors": errors[:MOST_ERRORS], "more": len(errors) > MOST_ERRORS}
    status = 422 if form.errors or errors else 200
    if place:
        return place.page(request, "import", status, examples=SHEET_KINDS, **context)
    return render(request, "library/import.html", context, status=status)
