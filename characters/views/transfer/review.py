"""The review of an import: the characters waiting, what the user has answered, and what to draw.

Nothing is stored before the user saves. What was read rides along in a signed field of the form.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from django.core import signing
from django.http import QueryDict

from characters.actions.imports import Landing
from characters.rules.blanks import BLANKS
from characters.rules.refusal import Refusal
from characters.transfer import stat_lines
from characters.transfer.arrivals import Arrival
from characters.transfer.character_file import is_datapad, read_character_file
from characters.transfer.draft import Draft
from characters.transfer.printed import FIGURES, Comparison, Figure, keeping
from characters.transfer.readers import Reading, Refused, Source
from characters.transfer.resolve import Unknown

# Few enough for a person to look over, and for their answers to fit in one request.
AT_A_TIME = 12
MOST_NAMES = 400
MOST_CARRIED = 2_000_000
SALT = "import-review"
KEEP, SUGGESTED, HOMEBREW = "keep", "suggested", "homebrew"
# What a file with no printed numbers is checked by.
HEADLINE = ("hp", "bab", "reflex", "fortitude", "will", "threshold")


def packed(reading: Reading) -> str:
    data = [
        s.model_dump(mode="json", exclude_defaults=True) if isinstance(s, Draft) else s.as_json()
        for s in reading.sources
    ]
    carried = signing.dumps([data, reading.refused], salt=SALT, compress=True)
    if len(carried) > MOST_CARRIED:
        raise Refusal("That is too much to review at once. Import fewer characters at a time.")
    return carried


def unpacked(carried: str) -> Reading:
    try:
        data, refused = signing.loads(carried, salt=SALT)
    except signing.BadSignature:
        raise Refusal("This review is no longer valid. Start the import again.") from None
    sources: list[Source] = [
        read_character_file(each)[0] if is_datapad(each) else Draft.model_validate(each) for each in data
    ]
    return Reading(sources, [Refused(*each) for each in refused])


class Answers:
    """The form as posted, about the first `AT_A_TIME` sources. Fields go by place, never by users' text."""

    def __init__(self, data: QueryDict, plain: Landing, sources: Sequence[Source]) -> None:
        self.data = data
        self.arrivals = [plain.arrival(source) for source in sources[:AT_A_TIME]]
        names = dict.fromkeys(name for each in self.arrivals for name in each.unknown if name.kind in BLANKS)
        self.names = [name for name in names if name.kind != "armor"][:MOST_NAMES]

    def about(self, name: Unknown) -> str:
        return self.data.get(f"name-{self.names.index(name)}", KEEP)

    def named(self, answer: str) -> list[Unknown]:
        return [name for name in self.names if self.about(name) == answer]

    def skips(self, place: int) -> bool:
        return f"skip-{place}" in self.data

    def numbers(self, place: int) -> dict[str, bool]:
        prefix = f"number-{place}-"
        return {
            key.removeprefix(prefix): self.data[key] == "printed"
            for key in self.data
            if key.startswith(prefix)
        }


class Difference(NamedTuple):
    field: str
    label: str
    printed: str
    calculated: str
    keeps_printed: bool
    # The printed hit points are a possible roll of the dice, so keeping them takes no adjustment.
    rolled: bool


def _shown(kind: Comparison | Figure, value: int) -> str:
    return f"{value:+d}" if kind.signed else str(value)


def _difference(place: int, arrival: Arrival, each: Comparison, said: dict[str, bool]) -> Difference:
    choices = arrival.file.choices
    rolled = each.key == "hp" and not keeping(arrival.printed, {"hp"}, choices, arrival.library).adjustments
    keeps = said.get(each.key, arrival.prefers_printed(each.key))
    printed, calculated = _shown(each, each.printed), _shown(each, each.calculated)
    return Difference(f"number-{place}-{each.key}", each.label, printed, calculated, keeps, rolled)


def card(place: int, arrival: Arrival, answers: Answers) -> dict[str, Any]:
    sheet, comparisons, said = arrival.sheet, arrival.comparisons, answers.numbers(place)
    headline = HEADLINE if sheet.ruleset.d20 else HEADLINE[:2]
    return {
        "place": str(place),
        "name": sheet.name,
        "what": stat_lines.description(sheet),
        "format": arrival.format,
        "skipped": answers.skips(place),
        "differences": [_difference(place, arrival, each, said) for each in comparisons if each.differs],
        "agreed": [(each.label, _shown(each, each.printed)) for each in comparisons if not each.differs],
        "calculated": [
            (FIGURES[key].label, _shown(FIGURES[key], FIGURES[key].total(sheet)))
            for key in headline
            if key not in arrival.printed
        ],
        "unknown": [name.name for name in arrival.unknown],
        "remarks": arrival.remarks,
        "unread": arrival.unread,
        "block": stat_lines.stat_lines(sheet, arrival.file.columns["credits"]),
        "notes": arrival.file.notes,
    }
