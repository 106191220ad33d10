import pytest

from characters.actions import adjustments, improvements, play, rolling
from characters.actions.undo import undo
from characters.models import Campaign, Cooldown, Event, PlayState
from characters.models.play import effect_key
from characters.rules.choices import Adjustment
from characters.rules.refusal import Refusal

JEDI = "force-sensitivity force-training use-the-force surge"


class Seated:
    """A character, with its player at the sheet."""

    def __init__(self, table, *arguments, **options):
        self.table, self.character = table, table.character(*arguments, **options)
        self.actor = table.actor(self.character.owner)

    def do(self, action, *arguments, **options):
        return action(self.actor, self.character.pk, *arguments, **options)

    def refused(self, reason, action, *arguments, **options):
        before, events = self.sheet.choices, Event.objects.count()
        with pytest.raises(Refusal, match=reason):
            self.do(action, *arguments, **options)
        assert (self.sheet.choices, Event.objects.count()) == (before, events)

    @property
    def sheet(self):
        return self.table.sheet(self.character)


def test_damage_at_the_threshold_moves_the_track_and_reaches_every_number(table):
    kira = Seated(table, "soldier 8")
    before = kira.sheet
    assert before.threshold.total == 20
    kira.do(play.change_hit_points, "damage", 25)
    after = kira.sheet
    assert (after.current_hit_points, after.play.condition) == (before.hit_points.total - 25, 1)
    assert after.reflex.total == before.reflex.total - 1
    assert after.skill("pilot").modifier.total == before.skill("pilot").modifier.total - 1


@pytest.mark.parametrize(
    ("kind", "lost", "steps", "shield"),
    [("", 25, 1, 0), ("piercing", 30, 1, 0), ("stun", 12, 2, 0), ("ion", 12, 0, 0), ("loss", 35, 0, 5)],
)
def test_each_kind_of_damage_meets_shields_and_reduction_its_own_way(table, kind, lost, steps, shield):
    guards = (Adjustment("shield_rating", 5), Adjustment("damage_reduction", 5))
    kira = Seated(table, "soldier 8", adjustments=guards)
    kira.do(play.change_hit_points, "damage", 35, kind)
    assert (kira.sheet.play.damage, kira.sheet.play.condition, kira.sheet.shields.left) == (
        lost,
        steps,
        shield,
    )


def test_shields_recharge_five_at_a_time(table):
    kira = Seated(table, adjustments=(Adjustment("shield_rating", 10),), shield_lost=10)
    kira.do(play.recharge_shields)
    assert kira.sheet.shields.left == 5


def test_a_force_point_turns_death_into_unconsciousness_and_healing_wakes(table):
    kira = Seated(table)
    kira.do(play.change_hit_points, "damage", 40)
    kira.refused("dead", play.change_hit_points, "heal", 5)
    kira.do(play.cheat_death, True)
    assert (kira.sheet.play.dead, kira.sheet.play.condition, kira.sheet.force_points.left) == (False, 5, 4)
    kira.refused("only healing", play.move_on_track, -1)
    kira.do(play.change_hit_points, "heal", 5)
    assert (kira.sheet.current_hit_points, kira.sheet.play.condition) == (5, 4)


def test_without_a_force_point_death_stands(table):
    Seated(table, dead=True, force_points_spent=5).refused("no Force Points", play.cheat_death, True)


@pytest.mark.parametrize(("face", "hit_points", "dead"), [("10", 1, False), ("9", 0, False), ("5", 0, True)])
def test_the_check_to_wake_ignores_the_condition_penalty(table, face, hit_points, dead):
    kira = Seated(table, damage=24, condition=5)
    kira.do(play.try_to_wake, False, face)
    assert (kira.sheet.current_hit_points, kira.sheet.play.dead) == (hit_points, dead)


def test_second_wind_needs_half_hit_points_and_comes_once_an_encounter(table):
    kira = Seated(table, "soldier", con=11, damage=14, has="endurance extra-second-wind")
    kira.refused("half hit points", play.second_wind)
    kira.do(play.change_hit_points, "damage", 14, "loss")
    kira.do(play.second_wind)
    assert kira.sheet.current_hit_points == 2 + 11
    kira.refused("in this encounter", play.second_wind)
    kira.do(play.catch_breath)
    kira.do(play.second_wind)
    kira.refused("None is left", play.second_wind)


def test_a_minute_ends_the_encounter_and_a_night_renews_the_day(table):
    kira = Seated(table, "jedi 3", has=f"{JEDI} rage", damage=10, condition=2, bonus_hit_points=4, on="prone")
    kira.do(play.set_toggle, "rage", 1)
    kira.do(play.change_uses, "surge", -1)
    kira.do(play.change_force_points, -1)
    kira.do(play.catch_breath)
    sheet = kira.sheet
    assert (sheet.uses["surge"].left, sheet.uses["rage"].left, sheet.play.bonus_hit_points) == (1, 0, 0)
    assert (list(sheet.actives), sheet.play.damage, sheet.play.condition) == (["prone"], 10, 2)
    kira.do(play.rest)
    sheet = kira.sheet
    assert (sheet.uses["rage"].left, sheet.play.damage, sheet.play.condition) == (1, 7, 0)
    assert sheet.play.force_points_spent == 1


def test_a_persistent_condition_stops_rest_from_healing(table):
    kira = Seated(table, damage=10, condition=2)
    kira.do(play.set_persistent, True)
    kira.do(play.rest)
    assert (kira.sheet.play.damage, kira.sheet.play.condition) == (10, 2)


def test_rest_does_not_repair_a_droid(table):
    droid = Seated(table, con=None, damage=24, condition=5)
    droid.do(play.rest)
    assert (droid.sheet.current_hit_points, droid.sheet.play.condition) == (0, 5)


def test_a_new_round_ends_its_toggles_and_counts_cooldowns_down(table):
    kira = Seated(table, has="bolt", cooldowns=(("bolt", 2),))
    kira.do(play.set_toggle, "fighting-defensively", 1)
    kira.do(play.next_round)
    assert (kira.sheet.actives, Cooldown.objects.get().rounds_left) == ({}, 1)


def test_a_new_round_brings_back_a_use_and_a_minute_ends_a_cooldown(table):
    kira = Seated(table, has="bolt redirect-shot", cooldowns=(("bolt", 5),))
    kira.do(play.change_uses, "redirect-shot", -1)
    kira.refused("no use", play.change_uses, "redirect-shot", -1)
    kira.do(play.next_round)
    assert kira.sheet.uses["redirect-shot"].left == 1
    kira.do(play.catch_breath)
    assert kira.sheet.formula_talents["bolt"].ready_in == 0


def test_bleeding_takes_its_amount_each_round(table):
    aang = Seated(table, "aeromancer 5", species="human", ruleset="elemental", in_campaign=False)
    aang.do(play.set_toggle, "bleeding", 3)
    aang.do(play.next_round)
    aang.do(play.next_round)
    assert aang.sheet.play.damage == 6


def test_bonus_hit_points_do_not_stack_and_go_first(table):
    kira = Seated(table)
    for amount in (6, 4):
        kira.do(play.change_hit_points, "bonus", amount)
    kira.do(play.change_hit_points, "damage", 8)
    assert (kira.sheet.play.bonus_hit_points, kira.sheet.play.damage) == (0, 2)


def test_a_toggle_takes_an_amount_up_to_its_limit_and_puts_out_its_group(table):
    kira = Seated(table, "soldier 3", str=14, has="power-attack")
    plain = kira.sheet.weapons["unarmed"].attack.total
    kira.do(play.set_toggle, "power-attack", 1)
    kira.do(play.set_toggle, "power-attack", 3)
    assert kira.sheet.weapons["unarmed"].attack.total == plain - 3
    kira.refused("goes up to 3", play.set_toggle, "power-attack", 4)
    kira.refused("nothing like that", play.set_toggle, "rapid-shot", 1)
    kira.do(play.set_toggle, "short-range", 1)
    kira.do(play.set_toggle, "long-range", 1)
    kira.do(play.end_effect, effect_key(kira.sheet.actives["power-attack"]))
    assert list(kira.sheet.actives) == ["long-range"]


def test_a_toggle_is_paid_for_once_when_it_goes_on(table):
    kira = Seated(table, has="rage")
    kira.do(play.set_toggle, "rage", 1)
    kira.do(play.set_toggle, "rage", 1)
    kira.do(play.set_toggle, "rage", 0)
    kira.refused("no use of Rage left", play.set_toggle, "rage", 1)


def test_force_points_regain_a_power_and_lower_the_dark_side_score(table):
    kira = Seated(table, "jedi", wis=2, has=JEDI, spent=(("surge", 1),))
    kira.do(play.regain_power, "surge")
    kira.do(play.change_dark_side, 1)
    kira.do(play.atone)
    assert (kira.sheet.uses["surge"].left, kira.sheet.play.dark_side, kira.sheet.force_points.left) == (
        1,
        0,
        3,
    )
    kira.refused("from 0 to 2", play.atone)
    kira.do(play.change_dark_side, 1)
    assert "fallen" in kira.do(play.change_dark_side, 1).text
    kira.refused("from 0 to 2", play.change_dark_side, 1)
    kira.refused("cannot buy", play.atone)


def test_destiny_points_need_the_house_rule_and_stop_at_the_level(table):
    kira = Seated(table, "scout 2")
    kira.refused("no Destiny Points", play.change_destiny_points, -1)
    Campaign.objects.update(destiny_points=True)
    kira.refused("no more", play.change_destiny_points, 1)
    kira.do(play.trade_destiny)
    assert (kira.sheet.destiny_points.left, kira.sheet.force_points.left) == (1, 6 + 3)
    kira.do(play.change_destiny_points, -1)
    kira.refused("no Destiny Points", play.change_destiny_points, -1)
    kira.do(play.change_destiny_points, 1)
    assert kira.sheet.destiny_points.left == 1


def test_elemental_d6_has_no_track_or_force(table):
    aang = Seated(table, "aeromancer", species="human", ruleset="elemental", in_campaign=False)
    for action in (play.move_on_track, play.change_force_points, play.change_dark_side):
        aang.refused("no such rule", action, 1)


def test_a_check_takes_real_dice_and_one_force_point(table):
    kira = Seated(table, dex=16)
    rolled = kira.do(rolling.roll_check, "skill.pilot", 2, "11")
    assert (rolled.data["rolls"][0]["total"], rolled.data["rolls"][0]["typed"]) == (16, True)
    boosted = kira.do(rolling.follow_up, rolled.key, "boost", "4")
    assert (boosted.data["rolls"][0]["total"], kira.sheet.force_points.left) == (20, 4)
    for event in (rolled, boosted):
        kira.refused("too late", rolling.follow_up, event.key, "boost")


def test_a_reroll_is_only_for_those_who_have_one(table):
    pilot = Seated(table, species="duros")
    first = pilot.do(rolling.roll_check, "skill.pilot", 0, "15")
    second = pilot.do(rolling.follow_up, first.key, "reroll", "3")
    assert second.data["rolls"][0]["natural"] == 3
    pilot.refused("too late", rolling.follow_up, second.key, "reroll")
    pilot.refused("too late", rolling.follow_up, pilot.do(rolling.roll_check, "skill.jump").key, "reroll")


def test_rolls_that_cannot_be_made_leave_no_trace(table):
    kira = Seated(table)
    kira.refused("cannot roll", rolling.roll_check, "skill.use-the-force")
    kira.refused("needs 1 die", rolling.roll_check, "check.str", 0, "3 4")
    kira.refused("character 5", rolling.roll_freely, "2d6+)")


def test_a_free_formula_uses_the_characters_numbers(table):
    kira = Seated(table, "soldier 4", dex=16, str=18)
    assert kira.do(rolling.roll_freely, "Attack Bonus + Dex + 5d6", dice="5,3,4,2,1").text.endswith(": 9")
    assert kira.do(rolling.roll_freely, "Strength x 2 + 3d6", dice="3 6 2").text.endswith(": 19")


def test_four_damage_dice_cost_ten_points_and_come_back_at_their_price(table):
    kira = Seated(table, "scout 2")
    kira.do(improvements.buy_improvements, {("strike", "damage"): 4})
    assert kira.sheet.talent_points_left == 2
    assert str(kira.sheet.formula_talents["strike"].damage.formula).startswith("Strength + 6d6")
    kira.refused("costs 5 talent points", improvements.buy_improvement, "strike", "damage")
    kira.refused(
        "costs 6", improvements.buy_improvements, {("strike", "offensive"): 1, ("strike", "damage"): 1}
    )
    kira.do(improvements.take_back, "strike", "damage")
    assert kira.sheet.talent_points_left == 6
    kira.refused("has not bought", improvements.take_back, "strike", "offensive")
    kira.refused("no talent", improvements.buy_improvement, "bolt", "damage")


def test_an_encounter_stops_refunds_and_rest(table):
    kira = Seated(table)
    kira.do(improvements.buy_improvement, "strike", "damage")
    PlayState.objects.update(fighting_in=table.campaign)
    kira.refused("during an encounter", improvements.take_back, "strike", "damage")
    for action in (play.rest, play.catch_breath, play.next_round):
        kira.refused("in an encounter", action)


def test_an_npcs_default_dice_survive_its_first_purchase(table):
    guard = Seated(table, "soldier 4", npc=True)
    defense, left = guard.sheet.defense[1].formula, guard.sheet.talent_points_left
    guard.do(improvements.buy_improvement, "strike", "damage")
    assert (guard.sheet.defense[1].formula, guard.sheet.talent_points_left) == (defense, left - 1)


def test_the_defensive_formula_can_be_preset(table):
    kira = Seated(table, has="bolt")
    kira.do(improvements.buy_improvement, "strike", "defensive")
    assert kira.sheet.defense[0] == "Strike"
    kira.do(improvements.choose_defense, "bolt")
    assert kira.sheet.defense[0] == "Bolt"


def test_an_adjustment_shows_its_reason_and_a_set_value_replaces_the_last(table):
    kira = Seated(table)
    kira.do(adjustments.adjust, "skill:pilot", 3, "Implant")
    assert ("Implant", 3) in kira.sheet.skill("pilot").modifier.amounts
    kira.do(adjustments.adjust, "will", 30, "Ruling", True)
    kira.do(adjustments.adjust, "will", 20, "Ruling", True)
    assert (kira.sheet.will.total, len(kira.sheet.choices.adjustments)) == (20, 2)
    kira.refused("several numbers", adjustments.adjust, "defenses", 20, "Ruling", True)
    kira.do(adjustments.remove_adjustment, kira.sheet.choices.adjustments[1].id)
    assert kira.sheet.will.total == 11


def test_every_adjustment_on_offer_changes_a_number(table):
    Campaign.objects.update(destiny_points=True)
    kira = Seated(table, "scout 3")
    before = kira.sheet
    for target in adjustments.adjustable(before):
        event = kira.do(adjustments.adjust, target, 2, "Test")
        after = kira.sheet
        assert (after.numbers, after.formula_talents) != (before.numbers, before.formula_talents), target
        undo(kira.actor, event.key)


def test_undoing_an_evening_restores_the_sheet(table):
    kira = Seated(table, "jedi 3", has=f"{JEDI} rage")
    before = kira.sheet.choices
    events = [
        kira.do(play.change_hit_points, "damage", 30),
        kira.do(play.second_wind),
        kira.do(play.set_toggle, "rage", 1),
        kira.do(play.change_uses, "surge", -1),
        kira.do(improvements.buy_improvement, "strike", "damage"),
        kira.do(play.rest),
    ]
    for event in reversed(events):
        undo(kira.actor, event.key)
    assert kira.sheet.choices == before
