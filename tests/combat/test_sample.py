from characters.models import Campaign, Character
from characters.models.library.classes import SuggestedBuild
from characters.models.loading import sheets_of
from combat.models import Encounter


def test_one_press_makes_four_finished_heroes_and_a_fight(table):
    client = table.client(table.stranger)
    page = client.post("/campaigns/sample/", follow=True)
    campaign = Campaign.objects.get(members__user=table.stranger, members__role="gm")
    heroes = sheets_of(Character.objects.filter(campaign=campaign, npc=False))
    assert len(heroes) == 4
    for hero in heroes:
        assert hero.name in page.text
        assert not hero.problems and not hero.advancement.open_slots
        assert 0 < hero.talent_points_left < hero.talent_points.total / 2
        assert len(hero.weapons) > 1 and len(hero.formula_talents) > 1
    encounter = Encounter.objects.get(campaign=campaign)
    assert (encounter.status, encounter.combatants.count()) == ("prepared", 5)


def test_a_double_click_makes_one(table):
    client = table.client(table.stranger)
    for _ in range(2):
        client.post("/campaigns/sample/", {"csrfmiddlewaretoken": "same"})
    assert Campaign.objects.filter(members__user=table.stranger).count() == 1


def test_nothing_is_left_if_the_sites_rules_cannot_make_it(table):
    SuggestedBuild.objects.filter(slug="firebrand-build").delete()
    assert table.client(table.stranger).post("/campaigns/sample/").status_code == 409
    assert not Campaign.objects.filter(members__user=table.stranger).exists()
