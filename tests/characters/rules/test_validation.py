import dataclasses
import typing
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from characters.models.library.storage import CHILDREN, columns_of, model_of
from characters.models.library.vetting import entry_faults, require_sound
from characters.rules import entries as kinds
from characters.rules.effect_sentences import effect_sentence
from characters.rules.entries import (
    KINDS,
    CharacterClass,
    ClassLevel,
    CostScale,
    Effect,
    Feature,
    FormulaTalent,
    Improvement,
    Prerequisite,
    Ruleset,
    Slugs,
)
from characters.rules.library import Library
from characters.rules.references import POOLS, closure, options, pools_of, resolves
from characters.rules.refusal import Refusal
from characters.rules.sentences import prerequisite_phrase
from characters.rules.sheet import Sheet
from characters.rules.validation import FORMULAS
from tests.building import hero, shipped_library, shipped_packs

RULESETS = [entry for pack in shipped_packs().values() for entry in pack if isinstance(entry, Ruleset)]


def needs(*slugs):
    return (Prerequisite(kind="has", subjects=slugs),)


def feat(slug="odd", **fields):
    return Feature(slug=slug, name=slug.title(), **fields)


def effect(**fields):
    return feat(effects=(Effect(**fields),))


def table(*levels):
    return CharacterClass(slug="odd", name="Odd", levels=tuple(ClassLevel(level=level) for level in levels))


@pytest.mark.parametrize("ruleset", RULESETS, ids=lambda ruleset: ruleset.slug)
def test_every_shipped_entry_is_sound(ruleset):
    library = shipped_library(ruleset.slug)
    entries = (e for e in library.entries.values() if e == ruleset or not isinstance(e, Ruleset))
    assert [f"{e.slug}, {fault}" for e in entries for fault in entry_faults(e, library, library)] == []


@pytest.mark.parametrize(
    ("entry", "reason"),
    [
        (feat(grants=("pilot",)), "grants: “Pilot” is not a feat, talent"),
        (feat(grants=("dodge:rifles",)), "is not a feat"),
        (feat(grants=("odd",)), "circle: Odd grants Odd"),
        (feat("dodge", prerequisites=needs("mobility")), "Dodge needs Mobility, which needs Dodge"),
        (feat("pilot"), "already belongs to the skill Pilot"),
        (feat("will"), "A slug is"),
        (feat(summary="a\0b"), "control character"),
        (feat(summary="a" * 1001), "at most 1000 characters"),
        (feat(toggle="forever"), "“forever” is not one of"),
        (feat(max_picks=0, effects=(Effect(target="feat_picks", amount=1),)), "without end"),
        (feat(prerequisites=(Prerequisite(kind="size", subjects=("vast",)),)), "is not a size"),
        (feat(prerequisites=(Prerequisite(kind="score", amount=13),)), "Choose an ability"),
        (effect(target="luck", amount=1), "effects row 1, target"),
        (effect(target="will", amount=1, subject="pilot"), "not needed here"),
        (effect(target="will", amount=1, when=("on:tuesdays",)), "is not a condition"),
        (effect(target="will", scale="level", divisor=0), "greater than or equal to 1"),
        (effect(target="will"), "changes nothing"),
        (effect(target="ability", subject="str", scale="str"), "feed itself"),
        (effect(target="force_point_sides", amount=-6), "fixed amount"),
        (effect(target="attack", amount=1, when=("chosen",)), "say what is chosen"),
        (table(), "at least level 1"),
        (table(1, 2, 4), "gap: level 3 is missing"),
        (table(1, 1), "level 1 twice"),
        (table(2, 1), "from level 1 upward"),
        (replace(table(1), starting_credits="Cha x 100"), "dice and numbers alone"),
        (FormulaTalent(slug="odd", name="Odd", offensive="Dex + 2d8"), "roll d6"),
        (FormulaTalent(slug="odd", name="Odd", damage="Strenth + 1d6"), "try Strength"),
        (
            FormulaTalent(slug="odd", name="Odd", improvements=(Improvement(slug="a", kind="damage"),)),
            "“Damage die” needs this",
        ),
        (CostScale(slug="odd", name="Odd", costs=()), "at least one cost"),
        (kinds.Gear(slug="odd", name="Odd", weight=float("nan")), "Enter a number"),
    ],
)
def test_a_faulty_entry_is_refused_with_the_reason(entry, reason):
    with pytest.raises(Refusal) as refusal:
        require_sound([entry], shipped_library())
    assert reason in str(refusal.value)


def test_an_alternative_breaks_a_circle_of_prerequisites():
    require_sound(
        [feat("a", prerequisites=needs("b", "dodge")), feat("b", prerequisites=needs("a"))], shipped_library()
    )


def test_a_chain_too_long_to_follow_is_refused():
    chain = [feat(f"f{n}", prerequisites=needs(f"f{n + 1}")) for n in range(400)] + [feat("f400")]
    with pytest.raises(Refusal, match="more than 300 other entries"):
        require_sound(chain, shipped_library())


def test_the_closure_follows_grants_prerequisites_and_choices():
    library = shipped_library(
        "saga-d6", feat(grants=("weapon-focus:rifles",), prerequisites=needs("mobility"))
    )
    assert closure(["odd", "nothing"], library).keys() == {
        "odd",
        "weapon-focus",
        "rifles",
        "mobility",
        "dodge",
    }


def test_every_list_of_slugs_has_a_pool_and_every_option_resolves():
    for kind in [*KINDS.values(), *CHILDREN.values()]:
        assert {field.name for field in dataclasses.fields(kind) if field.type == Slugs} <= pools_of(
            kind
        ).keys()
    library = shipped_library()
    assert all(resolves(pool, value, library) for pool in POOLS for value in options(pool, library))


# Entries of every kind, with each field anywhere within its column's limits.

FORMULA_TEXTS = ["", "2d6", "Dex + BAB + 3d6", "Con x 1000 - 200d6", "0", "-5", "1d1000 x 1000", "Res + 1d4"]


def values(kind, field, word, library):
    column, hint = model_of(kind)._meta.get_field(field), typing.get_type_hints(kind)[field]
    if pool := pools_of(kind, word).get(field):
        named = st.sampled_from(list(options(pool, library)) or [""])
        return st.lists(named.filter(bool), max_size=3).map(tuple) if hint == Slugs else named
    if field in FORMULAS.get(kind, ()):
        return st.sampled_from(FORMULA_TEXTS)
    if column.choices:
        return st.sampled_from([value for value, _ in column.choices])
    if hint is bool:
        return st.booleans()
    if hint is str:
        return st.sampled_from(["a", "b"])
    if hint == tuple[int, ...]:
        return st.lists(st.integers(0, 30), max_size=5).map(tuple)
    least, most = (validator.limit_value for validator in column.validators[:2])
    return st.sampled_from([least, most, min(max(least, 2), most)])


@st.composite
def parts(draw, kind, library, **given_fields):
    fields = {}
    if key := {Effect: "target", Prerequisite: "kind", Improvement: "kind"}.get(kind):
        fields[key] = draw(values(kind, key, "", library))
    word = fields.get(key, "")
    for field in columns_of(kind):
        needed = field in ("subject", "using", "subjects", "amount", "dc", "slug", "level")
        if pools_of(kind, word).get(field) != "nothing" and field != key and (needed or draw(st.booleans())):
            fields[field] = draw(values(kind, field, word, library))
    return kind(**fields | given_fields)


@st.composite
def sound_entries(draw, library):
    """Whatever validation objects to is put back to its default, until nothing is left to object to."""
    kind = draw(st.sampled_from([kind for kind in KINDS.values() if kind is not kinds.SuggestedBuild]))
    tables = {
        field.name: tuple(draw(st.lists(parts(CHILDREN[field.name], library), max_size=4)))
        for field in dataclasses.fields(kind)
        if field.name in CHILDREN
    }
    plain = {"levels": (ClassLevel(level=1),)} if kind is CharacterClass else {}
    plain |= {"kind": "power", "skill": "perception"} if kind is kinds.ForcePower else {}
    plain = kind(slug="odd", name="Odd", **plain)
    if kind is CharacterClass:
        tables["levels"] = tuple(replace(row, level=n) for n, row in enumerate(tables["levels"], 1))
    entry = draw(parts(kind, library, slug="odd", name="Odd", **tables))
    while found := entry_faults(entry, library, Library(library.ruleset, [*library.entries.values(), entry])):
        field, _, rows, place = found[0]
        if rows:
            mended = replace(entry, **{rows: getattr(entry, rows)[: place - 1]})
        else:
            mended = replace(entry, **{field: getattr(plain, field)})
        assert entry != plain, found
        entry = plain if mended == entry else mended
    return entry


@pytest.mark.parametrize("ruleset", RULESETS, ids=lambda ruleset: ruleset.slug)
@settings(max_examples=80)
@given(data=st.data())
def test_no_sound_entry_can_crash_a_sheet(ruleset, data):
    shipped = shipped_library(ruleset.slug)
    entry = data.draw(sound_entries(shipped))
    library = Library(entry if isinstance(entry, Ruleset) else ruleset, [*shipped.entries.values(), entry])
    other = shipped.all(CharacterClass)[0].slug
    choices = hero(f"odd 5, {other} 3", species="odd", has="odd odd", gear="odd", on="odd:9", str=18, dex=3)
    sheet = Sheet(choices, library)
    for name in dir(Sheet):
        if not name.startswith("_"):
            getattr(sheet, name)
    assert sheet.hit_points.total >= 1
    assert min(sheet.force_point_dice) >= 1
    assert all(effect_sentence(effect, library) for effect in entry.effects)
    assert all(prerequisite_phrase(each, library) for each in entry.prerequisites)
