"""Two people have the same form open. Whoever saves second never silently undoes the first."""

from functools import partial

import pytest

from characters.models import Campaign, FixedAttack, Member, Pack, Possession
from combat.actions import initiative
from combat.models import Combatant, Encounter
from project.models import User
from tests.characters.library.pages import fields_of, send, words
from tests.combat.fight import Fight, bare

CLASH = "Someone else has just changed this"


def house_rules(table):
    return f"/campaigns/{table.campaign.pk}/rules/", ("point_buy", "30", "31"), ("hit_points", "average")


def encounter(table):
    return f"/encounters/{Fight(table).pk}/edit/", ("notes", "A\r\ntrap", "No trap"), ("applying", "on tap")


def combatant(table):
    fight = Fight(table)
    fight.add("Trooper")
    return f"/combatants/{fight.keys['Trooper']}/edit/", ("name", "Rex", "Cody"), ("group", "Left")


def figures(table):
    return f"/characters/{table.character(**bare()).pk}/figures/", ("reflex", "20", "21"), ("will", "5")


def attacks(table):
    return figures(table)[0], ("attack-0-bonus", "8", "9"), ("will", "5")


def item(table):
    row = table.character(gear="blaster-rifle").possessions.get()
    return f"/characters/{row.character_id}/gear/{row.pk}/", ("quantity", "2", "3"), ("note", "Scoped")


def pack(table):
    row = Pack.objects.create(slug="extra", name="Extra", site=True)
    return f"/admin/characters/pack/{row.pk}/change/", ("summary", "One", "Two"), ("name", "More")


@pytest.fixture
def gms(table):
    Member.objects.filter(user=table.mate).update(role="gm")
    User.objects.filter(pk__in=[table.gm.pk, table.mate.pk]).update(is_staff=True, is_superuser=True)
    return table.client(table.gm), table.client(table.mate)


def opened(client, address):
    return partial(send, client, client.get(address))


every_form = pytest.mark.parametrize(
    "form", [house_rules, encounter, combatant, figures, attacks, item, pack]
)


@every_form
def test_changes_to_different_fields_both_stand(table, gms, form):
    address, (field, theirs, _), (other, mine) = form(table)
    first, second = (opened(client, address) for client in gms)
    first(**{field: theirs})
    assert second(**{other: mine}).status_code == 200
    stored = fields_of(gms[0].get(address))
    assert (stored[field], stored[other]) == ([theirs], [mine])


@every_form
def test_a_change_to_the_same_field_is_refused_once_and_nothing_typed_is_lost(table, gms, form):
    address, (field, theirs, mine), (other, more) = form(table)
    first, second = (opened(client, address) for client in gms)
    first(**{field: theirs})
    refused = second(**{field: mine, other: more})
    assert refused.status_code == 422
    assert CLASH in words(refused)
    assert " ".join(theirs.split()) in words(refused).partition(CLASH)[2].partition("Save again")[0]
    assert fields_of(gms[0].get(address))[field] == [theirs]
    send(gms[1], refused)
    stored = fields_of(gms[0].get(address))
    assert (stored[field], stored[other]) == ([mine], [more])


@every_form
def test_the_same_change_made_twice_is_no_clash(table, gms, form):
    address, (field, value, _), _ = form(table)
    for save in [opened(client, address) for client in gms]:
        assert save(**{field: value}).status_code == 200


@every_form
def test_saving_a_form_as_it_was_shown_changes_nothing(table, gms, form):
    address = form(table)[0]
    Possession.objects.update(carried=False)

    def stored():
        attack = ("name", "bonus", "ranged", "area", "stun", "ignores_dr")
        rows = [list(model.objects.values()) for model in (Possession, Encounter, Combatant)]
        return rows, list(FixedAttack.objects.values(*attack)), Campaign.objects.get().house_rules

    before = stored()
    assert opened(gms[0], address)().status_code == 200
    assert stored() == before


def test_boxes_and_lists_follow_too(table, gms):
    first, second = (opened(client, house_rules(table)[0]) for client in gms)
    first(milestones="on", attacker_wins_ties=None, banned=["toughness"])
    second(point_buy="30")
    campaign = Campaign.objects.get()
    assert (campaign.milestones, campaign.attacker_wins_ties, campaign.banned) == (True, False, ["toughness"])
    address = item(table)[0]
    first, second = (opened(client, address) for client in gms)
    first(carried=None)
    second(quantity="2")
    assert Possession.objects.filter(carried=False, quantity=2).exists()


def test_an_unchanged_name_does_not_rename_the_campaign_back(table, gms):
    first, second = (opened(client, f"/campaigns/{table.campaign.pk}/rename/") for client in gms)
    first(name="Core Worlds")
    second()
    assert Campaign.objects.get().name == "Core Worlds"
    assert CLASH in words(second(name="Mid Rim"))


def test_renaming_a_combatant_does_not_put_back_its_old_initiative(table, gms):
    fight = Fight(table)
    fight.add("Trooper")
    fight.start(table.character(), order={"Kira": 900, "Trooper": 800})
    save = opened(gms[0], f"/combatants/{fight.keys['Trooper']}/edit/")
    initiative.reroll(fight.gm, fight.pk)
    rolled = fight["Trooper"].combatant.initiative
    save(name="Rex")
    assert fight["Rex"].combatant.initiative == rolled < 800


def test_attacks_that_have_shifted_are_not_merged_by_their_places(table, gms):
    address = figures(table)[0]
    opened(gms[0], address)(attack__1__name="Knife", attack__1__damage="1d4")
    first, second = (opened(client, address) for client in gms)
    first(attack__0__name="", attack__0__bonus="", attack__0__damage="")
    refused = second(attack__3__name="Grenade", attack__3__damage="4d6")
    assert f"{CLASH} to “Knife +0 (1d4)”" in words(refused)
    assert fields_of(refused)["attack-3-name"] == ["Grenade"]


def test_an_older_admin_tab_does_not_give_back_an_account(table, gms):
    address = f"/admin/project/user/{table.player.pk}/change/"
    shown = gms[1].get(address).context["adminform"].form["shown"].value()
    assert shown.replace("&", "&amp;") in gms[1].get(address).text
    gms[0].post(address, {"username": "player"})
    gms[1].post(address, {"username": "renamed", "is_active": "on", "shown": shown})
    assert User.objects.filter(pk=table.player.pk, username="renamed", is_active=False).exists()
