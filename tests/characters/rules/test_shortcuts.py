"""Each shortcut that the rules take for speed gives what the long way gives."""

from random import Random

import pytest

from characters.rules.advancement import _Walk, advance, up_to
from characters.rules.changes import changes
from characters.rules.choices import Choices, Pick, Possession
from characters.rules.entries import Effect, Feature, Weapon
from characters.rules.options import SlotOptions
from characters.rules.sheet import sheet
from characters.rules.slots import choices_for, why_closed
from characters.rules.vocabulary import TARGETS
from tests.building import shipped_library
from tests.characters.random_builds import random_build

LIBRARY = shipped_library()
AIMS = ["jedi", "scout", "gunslinger", "force-adept", "noble"]


def summary(advancement):
    standing = advancement.standing
    kept = ("held", "trained", "scores", "increases", "languages", "class_levels", "skill_points")
    ledger = (standing.ledger.facts, standing.ledger.scales, [standing.ledger.lines(t) for t in TARGETS])
    return advancement.levels, advancement.extras, [getattr(standing, name) for name in kept], ledger


@pytest.mark.parametrize("aim", AIMS)
def test_builds_that_share_their_earlier_levels_do_not_affect_each_other(aim):
    random = Random(aim)
    whole = random_build(LIBRARY, random, aim, levels=12)
    for level in range(1, 13):
        build = up_to(whole, level)
        others = [Pick(level, "extra", each.slug) for each in random.sample(LIBRARY.all(Feature), 3)]
        tried = [build._replace(picks=(*build.picks, pick)) for pick in others] + [build]
        resumed = [advance.__wrapped__(each, LIBRARY) for each in tried]
        from_the_start = [_Walk(each, LIBRARY, 0).run().advancement() for each in tried]
        assert list(map(summary, resumed)) == list(map(summary, from_the_start))


@pytest.mark.parametrize("aim", AIMS)
def test_a_slot_offers_exactly_the_choices_that_are_not_closed(aim):
    whole = random_build(LIBRARY, Random(aim), aim, levels=10)
    whole = whole._replace(waivers=whole.waivers | {"block", "double-attack"})
    for line in advance(whole, LIBRARY).levels:
        for kind in {"feat", "bonus_feat", "starting_feat", "talent"} & {slot.kind for slot in line.slots}:
            options = SlotOptions(whole, LIBRARY, line.number, kind)
            reach = options.within_reach()
            for entry, choices, reasons, _, listed in options:
                every = choices_for(entry, LIBRARY)
                faults = {
                    c: why_closed(kind, line.character_class, entry, c, options.standing) for c in every
                }
                assert list(choices) == [choice for choice in every if not faults[choice]]
                assert choices or list(reasons) in faults.values()
                assert entry.slug in reach or not listed


@pytest.mark.parametrize("target", [name for name, target in TARGETS.items() if not target.in_totals])
def test_a_target_said_to_be_in_no_total_changes_none(target):
    effect = Effect(target=target, amount=3, using="pilot" * bool(TARGETS[target].using))
    library = shipped_library("saga-d6", Feature(slug="trial", name="Trial", kind="feat", effects=(effect,)))
    build = random_build(LIBRARY, Random(1), "jedi", levels=8)
    gear = tuple(Possession(w.slug, equipped=True, id=n) for n, w in enumerate(LIBRARY.all(Weapon)))
    before, after = (
        sheet(Choices(build=build._replace(picks=build.picks + more), possessions=gear), library)
        for more in ((), (Pick(0, "extra", "trial"),))
    )
    assert after.standing.has("trial") and changes(before, after) == []
