"""One character in the party view: its card, and its column of the comparison."""

from functools import lru_cache
from html import escape
from typing import NamedTuple

from characters.models import Character
from characters.rules.choices import Choices
from characters.rules.library import Library
from characters.rules.sheet import Sheet, sheet
from characters.rules.tables import CONDITION_PENALTY
from characters.views.campaign.comparison import Column, column_of


class Hero(NamedTuple):
    """All that the party view takes from a sheet."""

    what: str
    most: int
    left: int
    bonus: int
    stats: str
    badges: tuple[tuple[str, str], ...]
    levels_at: float
    column: Column


def _stats(sheet: Sheet) -> str:
    stats: list[tuple[str, object]] = []
    if sheet.ruleset.d20:
        stats += [("Ref", sheet.reflex.total), ("Fort", sheet.fortitude.total), ("Will", sheet.will.total)]
    stats.append(("BAB", sheet.bab.signed))
    if not sheet.ruleset.d20:
        stats.append(("Defense", sheet.bdb.signed))
    if sheet.perception:
        stats.append((sheet.perception.skill.name, sheet.perception.best.check.shown))
    return "".join(f'<div class="stat"><span>{escape(n)}</span><b>{v}</b></div>' for n, v in stats)


def _badges(sheet: Sheet) -> tuple[tuple[str, str], ...]:
    play, badges = sheet.play, []
    if sheet.is_down:
        badges.append(("bad", "Dead" if play.dead else "Disabled" if sheet.droid else "Unconscious"))
    elif play.condition and sheet.ruleset.d20:
        badges.append(("warn", f"Condition {CONDITION_PENALTY[play.condition]}"))
    if play.persistent:
        badges.append(("warn", "Persistent"))
    badges += [("", active.label or sheet.library.name(active.entry)) for active in play.actives]
    if not sheet.level:
        badges.append(("warn", "No class yet"))
    return tuple(badges)


@lru_cache(maxsize=1024)
def hero(choices: Choices, library: Library) -> Hero:
    """A fraction of a sheet's size, so a site keeps every party's and works out only who has changed."""
    whole = sheet(choices, library)
    return Hero(
        f"{whole.species_name} {whole.class_line}",
        whole.hit_points.total,
        whole.current_hit_points,
        whole.play.bonus_hit_points,
        _stats(whole),
        _badges(whole),
        whole.levels_at,
        column_of(whole),
    )


def card(character: Character, hero: Hero, names: dict[int, str], portrait: str | None) -> str:
    """Built here rather than in the template, which took a third of the page's time."""
    most, left, bonus = hero.most, hero.left, hero.bonus
    address, player = character.get_absolute_url(), names.get(character.owner_id, "")
    if character.borrower_id:
        player += f", lent to {names.get(character.borrower_id)}"
    what = f"{hero.what} · {player}".strip(" ·")
    picture = f'<img class="avatar" src="{address}portrait.webp?{portrait}" alt="">' if portrait else ""
    due = (("good", "Can level up"),) * (character.experience >= hero.levels_at)
    badges = (f'<span class="badge {tone}">{escape(text)}</span>' for tone, text in hero.badges + due)
    return (
        f'<a class="card hero" id="hero-{character.pk}" href="{address}"><div class="who">{picture}'
        f'<div class="grow"><h2>{escape(character.name)}</h2><small>{escape(what)}</small></div>'
        f'<span class="health"><span class="sr">Hit points </span><b class="big">{left}</b>'
        f'<span class="muted">/{most}{f" +{bonus}" if bonus else ""}</span></span></div>'
        f'<meter max="{most}" value="{left}" low="{most / 4}" high="{most / 2}" optimum="{most}" '
        f'aria-hidden="true"></meter><div class="stats">{hero.stats}</div><div>{" ".join(badges)}</div></a>'
    )
