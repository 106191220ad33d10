"""Validation accepts a condition on an effect exactly when some sheet could find it true."""

from dataclasses import replace

import pytest

from characters.rules.effects import Ledger
from characters.rules.entries import Effect, Feature, Gear, Skill
from characters.rules.library import Library
from characters.rules.powers import power_line
from characters.rules.reach import can_test
from characters.rules.sheet import Sheet
from characters.rules.validation import faults
from characters.rules.vocabulary import FACT_PREFIXES, FACTS, TARGETS, WEAPON_PROPERTIES
from combat.rules import profiles
from tests.building import hero, hero_sheet, shipped_library

SHIPPED = shipped_library()
RIFLE = SHIPPED.entries["blaster-rifle"]


def kind(fact):
    return "".join(fact.partition(":")[:2])


@pytest.fixture
def known(monkeypatch):
    """By target, the kinds of fact that held whenever a varied handful of sheets asked about it."""
    seen = {target: set() for target in TARGETS}

    def spy(name):
        real = getattr(Ledger, name)

        def ask(ledger, target, *arguments, **options):
            context = arguments[name == "number" :][:1]
            for each in filter(None, (target, options.get("also"))):
                seen[each] |= set(map(kind, ledger.facts.union(*context)))
            return real(ledger, target, *arguments, **options)

        monkeypatch.setattr(Ledger, name, ask)

    for name in ("number", "holding", "total"):
        spy(name)

    usual = tuple(set(WEAPON_PROPERTIES) - {"special", "unarmed", "natural"})
    club = replace(RIFLE, ranged=False, adds_strength=True)
    arms = (
        replace(club, slug="odd", properties=usual, group="exotic-weapons"),
        replace(club, slug="special", properties=("special",)),
        replace(club, slug="claw", properties=("natural",)),
        replace(RIFLE, slug="dart", range="thrown", adds_strength=True),
    )
    # Some targets are asked about only where an effect gives a reason to.
    reasons = {"rounds": "dodge", "own_attack": "dart", "uses": "knack", "trained": "ride"}
    effects = [Effect(target=target, subject=subject, amount=1) for target, subject in reasons.items()]
    effects.append(Effect(target="check_advantage", amount=-1))
    knack = Feature(slug="knack", name="Knack", uses=1, effects=tuple(effects))
    gale = replace(SHIPPED.entries["bolt"], slug="gale", area="3-square cone")
    library = Library(SHIPPED.ruleset, [*SHIPPED.entries.values(), *arms, knack, gale])
    gear = "odd special claw dart blaster-rifle knife battle-armor"
    has = "pilot knack force-sensitivity bolt gale armor-proficiency-medium"
    for on in ("flanking full-attack two-weapons", "flanking"):
        choices = hero("soldier 3, jedi", has=has, gear=gear, on=on, dex=18, damage=40, destiny_points=True)
        sheet = Sheet(choices, library)
        for name in dir(Sheet):
            getattr(sheet, name, None)
        for ranged in (False, True):
            sheet.blocks(ranged, blast=True), sheet.attacks_against(ranged)
        power_line(sheet, replace(library.entries["force-lightning"], toggle="round"))
        sheet.rounds_of(library.entries["dodge"])
        sheet.standing.is_class_skill("deception")
        sheet.ledger.total("block_relief")
    return seen


def test_a_condition_is_accepted_exactly_where_it_is_known(known):
    kinds = {*map(kind, FACTS), *(f"{prefix}:" for prefix in FACT_PREFIXES)} - {"chosen"}
    differing = {t: {k for k in kinds if can_test(t, k) != (k in known[t])} for t in TARGETS}
    assert {target: facts for target, facts in differing.items() if facts} == {
        # The builder knows the scores so far, but the sheet starts them afresh.
        "ability": {"score:"},
        # These are accepted, though the rules never have cause to ask.
        "multiattack": {"special"},
        "two_weapon_relief": {"special"},
        "proficient": {"natural", "special", "unarmed"},
        "dex_attack": {"ranged", "thrown"},
    }


def entry(kind=Feature, *, toggle="", **effect):
    fields = {"toggle": toggle} if toggle else {}
    return kind(slug="odd", name="Odd", effects=(Effect(amount=2, **effect),), **fields)


@pytest.mark.parametrize(
    ("idle", "reason"),
    [
        (entry(target="ability", subject="str", when=("bloodied",)), "worked out before"),
        (entry(target="reflex", when=("melee",)), "never known"),
        (entry(target="will", unless=("trained",)), "never known"),
        (entry(target="damage_reduction", when=("damage:energy",)), "never known"),
        (entry(target="bab", scale="force_points"), "before Force Points"),
        (entry(target="will", scale="quantity"), "Only an item"),
        (entry(Gear, target="will", scale="class_level"), "Only a class"),
        (entry(Gear, target="trained", subject="pilot"), "changes the build"),
        (entry(target="feat_picks", toggle="held"), "changes the build"),
        (entry(Skill, target="will"), "No character holds"),
    ],
)
def test_an_effect_that_could_never_count_is_refused(idle, reason):
    [fault] = faults(idle, Library(SHIPPED.ruleset, [*SHIPPED.entries.values(), idle]))
    assert (fault.rows, fault.place, reason in fault.message) == ("effects", 1, True)


def armed(*effects):
    staff = replace(RIFLE, slug="staff", effects=effects)
    return hero_sheet("noble", gear="staff blaster-rifle", homebrew=(staff,))


def test_a_weapon_makes_its_bearer_proficient_with_it_alone():
    lines = armed(Effect(target="proficient")).weapons
    assert (lines["p1"].attack.total, lines["p2"].attack.total) == (0, -5)


def test_a_weapon_in_hand_gives_what_is_not_about_its_own_attack():
    sheet = armed(Effect(target="formula_damage", amount=2), Effect(target="attacks_against", amount=-1))
    assert (sheet.formula_talents["strike"].damage.bonus.total, sheet.attacks_against(True).total) == (2, -1)


@pytest.mark.parametrize(("screen", "on", "worth"), [("cover", "cover", 5), ("concealment", "concealed", 2)])
def test_one_weapon_can_ignore_what_screens_a_target(screen, on, worth):
    sheet, target = armed(Effect(target=f"ignore_{screen}")), hero_sheet(on=on)
    staff, rifle = (profiles.matchup(sheet, key, target) for key in ("p1", "p2"))
    assert (rifle.defense - rifle.bonus) - (staff.defense - staff.bonus) == worth
