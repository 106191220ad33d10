"""The order of the editor's page for each kind of entry. Fields that no section names go under More."""

from typing import NamedTuple

from characters.models.library.storage import children_of, columns_of
from characters.rules import entries as kinds
from characters.rules.unread import is_set, never_read


class Section(NamedTuple):
    """Either some fields or, with none, the table that `title` names."""

    title: str
    fields: tuple[str, ...] = ()
    folded: bool = False


def _fields(title: str, names: str, folded: bool = False) -> Section:
    return Section(title, tuple(names.split()), folded)


_USE = _fields(
    "Choices, uses and switches",
    "choice max_picks uses resets toggle toggle_most toggle_bab toggle_group costs_force_point "
    "costs_destiny_point everyone",
    folded=True,
)
_RULES = (Section("effects"), Section("prerequisites"))
_LAYOUTS: dict[type, tuple[Section, ...]] = {
    kinds.CharacterClass: (
        _fields("", "name kind summary hit_die starting_hit_points force_points"),
        Section("levels"),
        _fields("Skills", "trained_skills class_skills"),
        _fields("Defenses", "reflex fortitude will"),
        _fields("Feats", "starting_feats bonus_feats"),
        _fields("Talents", "trees"),
        *reversed(_RULES),
    ),
    kinds.Feature: (_fields("", "name kind summary reminder trees"), *_RULES, _USE),
    kinds.ForcePower: (
        _fields("", "name summary reminder skill action side against damage steps half_on_miss area"),
        Section("tiers"),
        *_RULES,
        _USE,
    ),
    kinds.FormulaTalent: (
        _fields("", "name summary trees"),
        _fields("Formulas", "offensive defensive damage heals ranged action range area cooldown duration"),
        Section("improvements"),
        *_RULES,
        _USE,
    ),
}
# The rules read no effects of the other kinds, so the page does not offer them.
_WITH_EFFECTS = (kinds.Species, kinds.Item, kinds.HitLocation)
_OF_THE_D20_HALF = (
    "reflex fortitude will max_dex force_points costs_force_point costs_destiny_point tests_threshold"
)


def layout(entry: kinds.Entry, ruleset: kinds.Ruleset, without: set[str]) -> list[Section]:
    """A field that nothing reads is left out, unless it holds something that its author must clear."""
    kind = type(entry)
    idle = {*never_read(entry), *_OF_THE_D20_HALF.split() * (not ruleset.d20)}
    left_out = {
        "slug",
        *without,
        *(name for name in idle if hasattr(entry, name) and not is_set(entry, name)),
    }
    if kind is kinds.ForcePower:
        left_out.add("kind")
    own = [name for name in columns_of(kind) if name not in columns_of(kinds.Entry)]
    usual = [Section("", ("name", "summary", *own, *["grants"] * (kind is kinds.Species)))]
    usual += [Section("effects")] * isinstance(entry, _WITH_EFFECTS)
    usual += [Section("prerequisites")] * (kind is kinds.TalentTree)
    sections = [section for section in _LAYOUTS.get(kind, usual) if section.title not in left_out]
    sections += [
        Section(name) for name in children_of(kind) if getattr(entry, name) and Section(name) not in sections
    ]
    placed = {"status", *(name for section in sections for name in section.fields)}
    sections.append(
        Section("More", tuple(name for name in columns_of(kind) if name not in placed), folded=True)
    )
    sections.append(Section("Status", ("status",)))
    return [
        section._replace(fields=kept)
        for section in sections
        if (kept := tuple(name for name in section.fields if name not in left_out)) or not section.fields
    ]
