"""The sheet that answers an edit is the one that a fresh load gives."""

import pytest

from characters.actions import identity, play
from characters.actions.write import character_write

EDITS = {
    "damage": lambda actor, pk: play.change_hit_points(actor, pk, "damage", 19),
    "condition": lambda actor, pk: play.move_on_track(actor, pk, 1),
    "a row of its own": lambda actor, pk: play.set_toggle(actor, pk, "prone", 1),
    "rest": play.rest,
    "score": lambda actor, pk: identity.set_score(actor, pk, "dex", 18),
    "species": lambda actor, pk: identity.describe(actor, pk, {"species": "wookiee", "name": "Bo"}),
}


@pytest.mark.parametrize("edit", EDITS)
def test_the_outcome_of_an_edit_is_what_was_stored(table, edit):
    kira, actor = table.character("soldier 3", on="flanking", damage=4), table.actor(table.player)
    before = table.sheet(kira)
    EDITS[edit](actor, kira.pk)
    assert actor.latest.outcome() is table.sheet(kira) is not before


def test_an_edit_of_columns_alone_is_not_loaded_again(table, django_assert_num_queries):
    kira, actor = table.character(), table.actor(table.player)
    play.move_on_track(actor, kira.pk, 1)
    with django_assert_num_queries(0):
        assert actor.latest.outcome().play.condition == 1


def test_a_change_of_ruleset_brings_its_library(table):
    kira = table.character()
    with character_write(table.actor(table.player), kira.pk) as write:
        write.sheet()
        write.update(write.character, ruleset="saga")
        write.log("build", "Kira plays by the book")
    assert write.outcome().ruleset.slug == "saga"
