import pytest
from django.core.exceptions import PermissionDenied
from django.http import Http404

from characters.actions.undo import undo
from characters.actions.write import Actor, Repeated, character_write
from characters.models import Event, Level, Pick, Possession
from characters.rules.refusal import Refusal


def hurt(actor, character, amount):
    with character_write(actor, character.pk) as write:
        write.update(write.state, damage=write.state.damage + amount)
        return write.log("damage", f"Takes {amount}")


def test_a_stored_character_loads_as_it_was_written(table):
    kira = table.character("scout 4, scoundrel 3", dex=16, has="dodge", gear="blaster-pistol", damage=5)
    sheet = table.sheet(kira)
    assert (sheet.class_line, sheet.bab.total, sheet.play.damage) == ("Scout 4/Scoundrel 3", 5, 5)
    assert next(iter(sheet.weapons.values())).attack.total == 8


def test_flags_load_as_booleans_on_either_database(table):
    choices = table.sheet(table.character("scout", gear="blaster-pistol")).choices
    flags = choices.build.levels[0].planned, choices.possessions[0].equipped, choices.play.dead
    assert list(map(repr, flags)) == ["False", "True", "False"]


def test_a_write_records_only_the_fields_it_changed(table):
    event = hurt(table.actor(table.player), table.character(), 7)
    assert [(change["before"], change["after"]) for change in event.changes] == [
        ({"damage": 0}, {"damage": 7})
    ]


def test_only_the_owner_and_the_gm_can_write(table):
    kira = table.character()
    hurt(table.actor(table.gm), kira, 1)
    with pytest.raises(PermissionDenied):
        hurt(table.actor(table.mate), kira, 1)
    with pytest.raises(Http404):
        hurt(table.actor(table.stranger), kira, 1)
    assert table.sheet(kira).play.damage == 1


def test_an_npc_does_not_exist_for_players_and_leaves_their_counter_alone(table):
    thug = table.character(npc=True)
    with pytest.raises(Http404):
        hurt(table.actor(table.player), thug, 1)
    assert hurt(table.actor(table.gm), thug, 1).secret
    table.campaign.refresh_from_db()
    assert (table.campaign.table_changes, table.campaign.gm_changes) == (0, 1)


def test_a_repeated_request_acts_once(table):
    kira = table.character()
    hurt(Actor(table.player.pk, "click"), kira, 7)
    with pytest.raises(Repeated):
        hurt(Actor(table.player.pk, "click"), kira, 7)
    assert table.sheet(kira).play.damage == 7


def test_a_value_past_its_limit_is_refused_and_nothing_is_kept(table):
    kira = table.character()
    with pytest.raises(Refusal, match="Damage"), character_write(table.actor(table.player), kira.pk) as write:
        write.create(Possession(character=kira, item="knife"))
        write.update(write.state, damage=10**12)
    assert not Possession.objects.exists()


def test_undo_appends_an_event_and_works_backwards(table):
    kira, actor = table.character(), table.actor(table.player)
    first, second = hurt(actor, kira, 7), hurt(actor, kira, 3)
    with pytest.raises(Refusal, match="changed since"):
        undo(actor, first.key)
    undo(actor, second.key)
    undo(actor, first.key)
    assert table.sheet(kira).play.damage == 0
    assert Event.objects.count() == 4
    with pytest.raises(Refusal, match="already"):
        undo(actor, first.key)


def test_a_player_undoes_only_their_own_actions(table):
    kira = table.character()
    event = hurt(table.actor(table.gm), kira, 7)
    with pytest.raises(PermissionDenied):
        undo(table.actor(table.player), event.key)
    undo(table.actor(table.gm), hurt(table.actor(table.player), kira, 1).key)
    assert table.sheet(kira).play.damage == 7


def test_undoing_a_deletion_brings_back_what_depended_on_it(table):
    kira, actor = table.character("scout 2", picks=[(2, "bonus_feat", "far-shot")]), table.actor(table.player)
    before = table.sheet(kira).choices
    with character_write(actor, kira.pk) as write:
        write.delete(Level.objects.last())
        event = write.log("level", "Drops a level")
    assert not Pick.objects.exists()
    undo(actor, event.key)
    assert table.sheet(kira).choices == before


def test_undo_never_takes_a_later_choice_with_it(table):
    kira, actor = table.character(), table.actor(table.player)
    with character_write(actor, kira.pk) as write:
        level = write.create(Level(character=kira, character_class="scout"))
        event = write.log("level", "Takes a level")
    Pick.objects.create(character=kira, level=level, slot="bonus_feat", entry="dodge")
    with pytest.raises(Refusal):
        undo(actor, event.key)
    assert Level.objects.count() == 2
