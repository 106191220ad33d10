"""A response that the browser saves as a file."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from django.http import HttpResponse, StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from characters.transfer.spreadsheets import Cell, csv_chunks


def saved_as(name: str, ending: str) -> dict[str, str]:
    stem = slugify(name, allow_unicode=True) or "datapad"
    return {"Content-Disposition": content_disposition_header(True, stem + ending) or ""}


def download(content: str, media_type: str, name: str, ending: str) -> HttpResponse:
    return HttpResponse(content, f"{media_type}; charset=utf-8", headers=saved_as(name, ending))


def json_download(data: dict[str, Any], name: str, ending: str) -> HttpResponse:
    return download(json.dumps(data, ensure_ascii=False, indent=1), "application/json", name, ending)


def csv_download(rows: Iterable[Sequence[Cell]], name: str) -> StreamingHttpResponse:
    return StreamingHttpResponse(csv_chunks(rows), "text/csv; charset=utf-8", headers=saved_as(name, ".csv"))
