"""The party side by side. The markup is built here because it runs to hundreds of cells."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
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
Row = tuple[str, Sequence[Cell]]
# Cells by their entry's name and slug.
Named = Mapping[tuple[str, str], Cell]
# A title and its markup.
Table = tuple[str, SafeString]


class Column(NamedTuple):
    """One character's cells. It holds nothing of the sheet, so keeping it is cheap."""

    name: str
    defenses: tuple[Cell, ...]
    resources: tuple[Cell, ...]
    uses: Named
    skills: Named
    languages: Named
    milestones: bool


def _ranked(value: int, text: str = "") -> Cell:
    return Cell(text or str(value), value)


def _left(resource: Resource) -> Cell:
    return Cell(f"{resource.left}/{resource.most.total}") if resource.most.total or resource.left else BLANK


def _if_any(value: int) -> Cell:
    return _ranked(value) if value else BLANK


def _skill(line: SkillLine) -> Cell:
    return Cell(line.check.shown, line.modifier.total, line.trained)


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


@lru_cache(maxsize=4096)
def _kept(name: str, slug: str, cell: Cell) -> tuple[tuple[str, str], Cell]:
    """Most characters' cells are alike, so the columns that are kept share one copy of each."""
    return (name, slug), cell


def column_of(sheet: Sheet) -> Column:
    def measured(measures: Sequence[Measure]) -> tuple[Cell, ...]:
        return tuple(
            cell(sheet) if not half or getattr(sheet.ruleset, half) else BLANK for _, half, cell in measures
        )

    return Column(
        sheet.name,
        measured(DEFENSES),
        measured(RESOURCES),
        {(line.feature.name, slug): Cell(f"{line.left}/{line.most}") for slug, line in sheet.uses.items()},
        dict(_kept(s.skill.name, s.skill.slug, _skill(s.best)) for s in sheet.skills if s.best.usable),
        dict(_kept(language, "", Cell("yes")) for language in sheet.languages),
        sheet.house.milestones,
    )


def _measured(measures: Sequence[Measure], columns: Iterable[Sequence[Cell]]) -> Iterator[Row]:
    return zip((label for label, _, _ in measures), zip(*columns, strict=True), strict=True)


def _by_name(columns: Sequence[Named]) -> Iterator[Row]:
    for key in sorted({key for column in columns for key in column}):
        yield key[0], [column.get(key, BLANK) for column in columns]


def _resources(characters: Sequence[Character], columns: Sequence[Column]) -> Iterator[Row]:
    yield from _measured(RESOURCES, (column.resources for column in columns))
    yield from _by_name([column.uses for column in columns])
    yield "Credits", [Cell(f"{character.credits:,}") for character in characters]
    if not columns[0].milestones:
        yield "Experience", [Cell(f"{character.experience:,}") for character in characters]


def _drawn(label: str, cells: Sequence[Cell]) -> str:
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


def _table(title: str, columns: Sequence[Column], rows: Iterable[Row]) -> list[Table]:
    """A row that is blank for everyone is left out, and so is a table of them."""
    body = "".join(_drawn(label, cells) for label, cells in rows if cells.count(BLANK) < len(cells))
    names = "".join(f'<th scope="col">{escape(column.name)}</th>' for column in columns)
    head = f'<tr><th scope="col"><span class="sr">{title}</span></th>{names}</tr>'
    return [(title, mark_safe(f"<thead>{head}</thead><tbody>{body}</tbody>"))] if body else []


def comparison(characters: Sequence[Character], columns: Sequence[Column]) -> list[Table]:
    if not columns:
        return []
    return [
        *_table("Defenses", columns, _measured(DEFENSES, (column.defenses for column in columns))),
        *_table("Skills", columns, _by_name([column.skills for column in columns])),
        *_table("Languages", columns, _by_name([column.languages for column in columns])),
        *_table("Resources", columns, _resources(characters, columns)),
    ]
