"""The generic opponents that ship, which a GM copies into a campaign."""

import tomllib
from dataclasses import dataclass, field
from functools import cache

from django.utils.text import slugify
from pydantic import TypeAdapter

from characters.packs.files import SHIPPED
from characters.rules.choices import Build, Choices, Level, Pick, Possession, Purchase
from characters.rules.entries import Strict
from characters.rules.library import split
from characters.rules.slots import EXTRA
from characters.rules.tables import ABILITIES


@dataclass(frozen=True, kw_only=True)
class Opponent(Strict):
    name: str
    rulesets: list[str]
    species: str = ""
    size: str = ""
    classes: dict[str, int]
    scores: dict[str, int]
    has: list[str]
    gear: list[str] = field(default_factory=list)
    improvements: dict[str, dict[str, int]] = field(default_factory=dict)

    def choices(self) -> Choices:
        levels = tuple(Level(slug) for slug, count in self.classes.items() for _ in range(count))
        build = Build(
            species=self.species,
            size=self.size,
            scores=tuple(self.scores.get(ability, 10) for ability in ABILITIES),
            final_scores=True,
            listed_levels=len(levels),
            levels=levels,
            picks=tuple(Pick(0, EXTRA, *split(reference)) for reference in self.has),
        )
        return Choices(
            self.name,
            npc=True,
            build=build,
            purchases=tuple(
                Purchase(talent, improvement, times)
                for talent, bought in self.improvements.items()
                for improvement, times in bought.items()
            ),
            possessions=tuple(
                Possession(item, equipped=True, id=key) for key, item in enumerate(self.gear, 1)
            ),
        )


@cache
def _opponents() -> list[Opponent]:
    tables = tomllib.loads((SHIPPED / "opponents.toml").read_text(encoding="utf-8"))
    return TypeAdapter(list[Opponent]).validate_python(tables["opponent"])


def shipped_opponents(ruleset: str) -> dict[str, Choices]:
    """By slug, weakest first."""
    return {slugify(each.name): each.choices() for each in _opponents() if ruleset in each.rulesets}
