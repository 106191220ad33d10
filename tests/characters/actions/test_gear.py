import pytest

from characters.actions import gear
from characters.models import Campaign, Character
from characters.rules.entries import Gear
from characters.rules.prices import price
from tests.characters.actions.test_play import Seated


@pytest.fixture
def kira(table):
    seated = Seated(table, "soldier 7", dex=14)
    seated.do(gear.change_credits, 20_000, 1)
    return seated


def purse():
    return Character.objects.get().credits


def last(kira):
    return kira.sheet.inventory[-1].possession.id


@pytest.mark.parametrize(
    ("market", "credits"), [("list", 1000), ("licensed", 1200), ("black", 4000), ("free", 0)]
)
def test_the_price_follows_the_market(market, credits):
    assert price(Gear(slug="x", name="X", cost=1000, availability="military, rare"), market) == credits


def test_buying_takes_credits_and_stacks_supplies(kira):
    kira.do(gear.buy, "medpac", 2)
    kira.do(gear.buy, "medpac")
    kira.do(gear.buy, "blaster-pistol")
    kira.do(gear.buy, "blaster-pistol")
    assert [owned.possession.quantity for owned in kira.sheet.inventory] == [3, 1, 1]
    assert purse() == 20_000 - 300 - 1000


def test_what_cannot_be_had_is_refused(kira):
    kira.refused("has 20,000", gear.buy, "blaster-pistol", 41)
    kira.refused("has 20,000", gear.change_credits, 20_001, -1)
    kira.refused("not for sale", gear.buy, "bite")
    kira.refused("not available", gear.buy, "unarmed", market="free")
    Campaign.objects.update(banned=["medpac"])
    kira.refused("not available", gear.buy, "medpac")
    assert purse() == 20_000


def test_only_worn_armor_counts_and_only_one_suit(kira):
    kira.do(gear.buy, "stormtrooper-armor")
    assert kira.sheet.reflex.total == 20
    kira.do(gear.equip, last(kira), 1)
    assert kira.sheet.reflex.total == 19
    kira.do(gear.add_custom, name="Scrap plate", quantity=1, armor_reflex=3)
    kira.do(gear.equip, last(kira), 1)
    assert [owned.possession.equipped for owned in kira.sheet.inventory] == [False, True]
    kira.do(gear.edit, last(kira), {"carried": False})
    assert kira.sheet.armor is None


def test_a_custom_weapon_works_like_its_base(kira):
    kira.refused("base it on", gear.add_custom, name="Odd gun", quantity=1, damage="4d6")
    kira.do(
        gear.add_custom, name="Old Faithful", quantity=1, item="blaster-pistol", damage="4d6", attack_bonus=1
    )
    weapon = kira.sheet.weapons[f"p{last(kira)}"]
    assert (weapon.name, weapon.attack.total, str(weapon.damage)) == ("Old Faithful", 10, "4d6 + 3")
    kira.do(gear.set_stun, last(kira), 1)
    assert kira.sheet.weapons[f"p{last(kira)}"].stun


def test_using_up_and_selling(kira):
    kira.do(gear.buy, "medpac", 4, "free")
    row = last(kira)
    kira.do(gear.change_quantity, row, -1)
    kira.refused("has only", gear.part_with, row, 4, 50, True)
    kira.do(gear.part_with, row, 2, 50, True)
    kira.do(gear.part_with, row, 1, 50, False)
    assert (kira.sheet.inventory, purse()) == ((), 20_100)


def test_another_characters_item_is_out_of_reach(table, kira):
    theirs = table.sheet(table.character(owner=table.mate, gear="medpac")).inventory[0].possession.id
    kira.refused("no longer has", gear.part_with, theirs, 1, 50, True)
