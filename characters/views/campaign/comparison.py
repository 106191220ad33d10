"""The party side by side. The markup is built here because it runs to hundreds of cells."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from html import escape
from typing import NamedTuple

from django.utils.safestring import SafeString, mark_safe

from characters.models import Character
from characters.rules.sheet import Sheet
from characters.rules.skills import SkillLine
from characters.rules.vitals import Resource


class Cell(NamedTuple):
    text: str
    # The highest of a row is marked as its best.
    rank: int | None = None
    trained: bool = False


BLANK = Cell("–")
Row = tuple[str, list[Cell]]
# A title and its markup.
Table = tuple[str, SafeString]


def _ranked(value: int, text: str = "") -> Cell:
    return Cell(text or str(value), value)


def _left(resource: Resource) -> Cell:
    return Cell(f"{resource.left}/{resource.most.total}") if resource.most.total or resource.left else BLANK


def _if_any(value: int) -> Cell:
    return _ranked(value) if value else BLANK


def _skill(line: SkillLine | None) -> Cell:
    if line is None or not line.best.usable:
        return BLANK
    return Cell(line.best.check.shown, line.best.modifier.total, line.best.trained)


# Each row's label, the half of the sheet that it belongs to, and its cell.
Measure = tuple[str, str, Callable[[Sheet], Cell]]
DEFENSES: tuple[Measure, ...] = (
    ("Reflex", "d20", lambda sheet: _ranked(sheet.reflex.total)),
    ("Flat-footed", "d20", lambda sheet: _ranked(sheet.flat_footed.total)),
    ("Fortitude", "d20", lambda sheet: _ranked(sheet.fortitude.total)),
    ("Will", "d20", lambda sheet: _ranked(sheet.will.total)),
    ("Threshold", "d20", lambda sheet: _ranked(sheet.threshold.total)),
    ("Base Defense", "pools", lambda sheet: _ranked(sheet.bdb.total, sheet.bdb.signed)),
    ("Damage reduction", "", lambda sheet: _if_any(sheet.damage_reduction.total)),
    ("Shields", "", lambda sheet: _left(sheet.shields)),
    ("Speed", "", lambda sheet: _ranked(sheet.speed.total)),
)
RESOURCES: tuple[Measure, ...] = (
    ("Hit points", "", lambda sheet: Cell(f"{sheet.current_hit_points}/{sheet.hit_points.total}")),
    ("Force Points", "d20", lambda sheet: _left(sheet.force_points)),
    ("Destiny Points", "d20", lambda sheet: _left(sheet.destiny_points)),
    ("Second winds", "d20", lambda sheet: _left(sheet.second_winds)),
    ("Dark Side Score", "d20", lambda s: Cell(str(s.play.dark_side)) if s.play.dark_side else BLANK),
    ("Talent points left", "pools", lambda sheet: Cell(str(sheet.talent_points_left))),
)


def _measured(measures: Sequence[Measure], sheets: Sequence[Sheet]) -> Iterator[Row]:
    for label, half, cell in measures:
        yield label, [cell(sheet) if not half or getattr(sheet.ruleset, half) else BLANK for sheet in sheets]


def _resources(characters: Sequence[Character], sheets: Sequence[Sheet]) -> Iterator[Row]:
    yield from _measured(RESOURCES, sheets)
    limited = {slug: line.feature.name for sheet in sheets for slug, line in sheet.uses.items()}
    for slug, name in sorted(limited.items(), key=lambda pair: pair[1]):
        lines = (sheet.uses.get(slug) for sheet in sheets)
        yield name, [Cell(f"{line.left}/{line.most}") if line else BLANK for line in lines]
    yield "Credits", [Cell(f"{character.credits:,}") for character in characters]
    if not sheets[0].house.milestones:
        yield "Experience", [Cell(f"{character.experience:,}") for character in characters]


def _skills(sheets: Sequence[Sheet]) -> Iterator[Row]:
    skills = {line.skill.slug: line.skill.name for sheet in sheets for line in sheet.skills}
    for slug, name in sorted(skills.items(), key=lambda pair: pair[1]):
        yield name, [_skill(sheet.skill(slug)) for sheet in sheets]


def _languages(sheets: Sequence[Sheet]) -> Iterator[Row]:
    for language in sorted({language for sheet in sheets for language in sheet.languages}):
        yield language, [Cell("yes") if language in sheet.languages else BLANK for sheet in sheets]


def _drawn(label: str, cells: list[Cell]) -> str:
    ranks = {cell.rank for cell in cells}
    best = max(rank for rank in ranks if rank is not None) if len(ranks) > 1 else None
    drawn = []
    for text, rank, trained in cells:
        if rank is not None and rank == best:
            text = f'<mark>{text}<span class="sr"> best</span></mark>'
        drawn.append(
            f'<td class="trained">{text}<span class="sr"> trained</span>' if trained else f"<td>{text}"
        )
    return f'<tr><th scope="row">{escape(label)}</th>{"".join(drawn)}</tr>'


def _table(title: str, sheets: Sequence[Sheet], rows: Iterable[Row]) -> list[Table]:
    """A row that is blank for everyone is left out, and so is a table of them."""
    body = "".join(_drawn(*row) for row in rows if any(cell is not BLANK for cell in row[1]))
    names = "".join(f'<th scope="col">{escape(sheet.name)}</th>' for sheet in sheets)
    head = f'<tr><th scope="col"><span class="sr">{title}</span></th>{names}</tr>'
    return [(title, mark_safe(f"<thead>{head}</thead><tbody>{body}</tbody>"))] if body else []


@lru_cache(maxsize=16)
def _from_sheets_alone(sheets: tuple[Sheet, ...]) -> tuple[Table, ...]:
    """Sheets never change, and every page at a table asks for the same ones at the same moment."""
    return (
        *_table("Defenses", sheets, _measured(DEFENSES, sheets)),
        *_table("Skills", sheets, _skills(sheets)),
        *_table("Languages", sheets, _languages(sheets)),
    )


def comparison(characters: Sequence[Character], sheets: Sequence[Sheet]) -> list[Table]:
    if not sheets:
        return []
    return [*_from_sheets_alone(tuple(sheets)), *_table("Resources", sheets, _resources(characters, sheets))]
