"""Builds and numbers that other tools get wrong."""

from characters.rules.advancement import advance
from characters.rules.choices import Adjustment, FixedAttack, Possession
from characters.rules.options import SlotOptions, class_options
from tests.building import hero, hero_sheet, shipped_library

LIBRARY = shipped_library()


def to_choose(sheet):
    counts = {}
    for slot in sheet.advancement.open_slots:
        counts[slot.kind] = counts.get(slot.kind, 0) + slot.open
    return counts


def option(choices, level, kind, slug):
    return next(each for each in SlotOptions(choices.build, LIBRARY, level, kind) if each.entry.slug == slug)


def class_reasons(choices, slug):
    options = class_options(choices.build, LIBRARY, len(choices.build.levels) + 1)
    return next(each.reasons for each in options if each.character_class.slug == slug)


# Building


def test_a_second_class_gives_a_rolled_die_and_no_skills():
    sheet = hero_sheet("soldier, scout", dice=[5])
    assert (sheet.hit_points.total, to_choose(sheet)["skill"]) == (35, 3)


def test_a_second_class_gives_one_starting_feat_outside_the_general_slot():
    picks = [(1, "feat", "toughness"), (2, "starting_feat", "point-blank-shot")]
    assert to_choose(hero_sheet("scout, scoundrel", picks=picks[:1]))["starting_feat"] == 1
    sheet = hero_sheet("scout, scoundrel", picks=picks)
    assert sheet.standing.has("point-blank-shot") and not sheet.problems
    assert not {"feat", "starting_feat"} & to_choose(sheet).keys()


def test_a_starting_feat_is_not_asked_for_when_none_is_left():
    assert "starting_feat" not in to_choose(hero_sheet("soldier, scout"))


def test_the_other_starting_feats_of_a_later_class_join_its_bonus_feats():
    assert option(hero("scout, soldier 2"), 3, "bonus_feat", "armor-proficiency-light").choices
    assert not option(hero("scout, jedi 2", has="force-sensitivity"), 3, "bonus_feat", "toughness").listed


def test_a_human_scoundrel():
    counts = to_choose(hero_sheet("scoundrel", species="human", int=14))
    assert (counts["feat"], counts["skill"]) == (2, 7)


def test_the_minimum_of_one_skill_comes_before_the_humans_extra():
    assert to_choose(hero_sheet("nonheroic", species="human", int=8))["skill"] == 2


def test_con_reaches_backwards():
    assert hero_sheet("scout 3", con=13, dice=[5, 5]).hit_points.total == 37
    assert hero_sheet("scout 4", con=13, dice=[5, 5, 5], picks=[(4, "ability", "con")]).hit_points.total == 47


def test_int_reaches_backwards():
    before = to_choose(hero_sheet("scout 4", int=13))
    after = to_choose(hero_sheet("scout 4", int=13, picks=[(4, "ability", "int")]))
    assert (after["skill"] - before["skill"], after["language"] - before["language"]) == (1, 1)


def test_wis_adds_a_power_for_each_force_training():
    picks = [(1, "skill", "use-the-force"), (1, "feat", "force-training"), (3, "feat", "force-training")]
    assert to_choose(hero_sheet("jedi 4", wis=13, picks=picks))["power"] == 4
    assert to_choose(hero_sheet("jedi 4", wis=13, picks=[*picks, (4, "ability", "wis")]))["power"] == 6


def test_prerequisites_bind_starting_feats():
    assert not hero_sheet("scout", picks=[(1, "skill", "endurance")]).standing.has("shake-it-off")
    assert hero_sheet("scout", con=13, picks=[(1, "skill", "endurance")]).standing.has("shake-it-off")


def test_prerequisites_are_checked_at_the_level_of_the_slot():
    assert option(hero("scout 7"), 1, "feat", "weapon-finesse").reasons == ("Needs BAB +1 (+0 at level 1)",)
    assert option(hero("scout 7"), 3, "feat", "weapon-finesse").choices


def test_a_feat_gained_at_the_same_level_counts_in_either_order():
    picks = [(1, "feat", "mobility"), (1, "feat", "dodge")]
    assert not hero_sheet("scout", species="human", dex=13, picks=picks).problems


def test_a_prestige_class_names_what_is_missing():
    choices = hero("scout 7", picks=[(1, "skill", "survival"), (1, "talent", "acute-senses")])
    assert class_reasons(choices, "bounty-hunter") == ("Needs 2 talents from Awareness (1 more)",)


def test_a_prestige_class_needs_its_prerequisites_before_the_level():
    held = "pilot vehicular-combat"
    assert class_reasons(hero("scout 6", has=held), "ace-pilot") == ("Needs level 7 (has 6)",)
    assert class_reasons(hero("scout 7", has=held), "ace-pilot") == ()


def test_the_gm_can_mark_a_story_prerequisite_met():
    assert "GM’s word" in class_reasons(hero("jedi 7", has="use-the-force"), "jedi-knight")[0]
    assert (
        class_reasons(hero("jedi 7", has="use-the-force", waivers=frozenset({"jedi-knight"})), "jedi-knight")
        == ()
    )


def test_printed_hit_points_are_kept_as_a_labelled_adjustment():
    printed = (Adjustment("hit_points", 42, "As printed", fixed=True),)
    number = hero_sheet("nonheroic 9", con=None, adjustments=printed).hit_points
    assert (number.total, number.parts[-1].label) == (42, "As printed (set to 42)")


def test_a_pick_that_an_earlier_change_breaks_is_flagged_kept_and_idle():
    picks = [(1, "feat", "dodge"), (3, "feat", "mobility")]
    assert not hero_sheet("scout 3", dex=13, picks=picks).problems
    sheet = hero_sheet("scout 3", dex=12, picks=picks)
    assert [problem.split(":")[0] for problem in sheet.problems] == ["Dodge", "Mobility"]
    assert not sheet.standing.has("dodge")


def test_dark_side_talents_go_dormant_at_a_score_of_zero():
    picks = [(1, "talent", "power-of-the-dark-side")]
    assert hero_sheet("jedi", picks=picks, dark_side=1).standing.has("power-of-the-dark-side")
    assert not hero_sheet("jedi", picks=picks).standing.has("power-of-the-dark-side")


def test_a_species_gains_skill_focus_once_it_trains_the_skill():
    assert not hero_sheet("noble 3", species="bothan").standing.has("skill-focus")
    sheet = hero_sheet("noble 3", species="bothan", picks=[(3, "feat", "skill-training:gather-information")])
    assert sheet.skill("gather-information").modifier.total == 1 + 5 + 5


def test_a_campaign_can_let_skill_training_take_any_skill():
    assert "stealth" in option(hero("soldier", train_any_skill=True), 1, "feat", "skill-training").choices
    assert "stealth" not in option(hero("soldier"), 1, "feat", "skill-training").choices


def test_a_planned_level_changes_no_number():
    choices = hero("scout 2", picks=[(2, "bonus_feat", "armor-proficiency-light")])
    first, second = choices.build.levels
    build = choices.build._replace(levels=(first, second._replace(planned=True)))
    sheet = hero_sheet(build=build)
    assert sheet.numbers == hero_sheet("scout").numbers
    assert advance(build, LIBRARY).standing.has("armor-proficiency-light")


# Numbers


def test_armor_replaces_level():
    assert hero_sheet("soldier 7", dex=14, gear="stormtrooper-armor").reflex.total == 19


def test_armor_without_proficiency():
    sheet = hero_sheet("scoundrel", gear="stormtrooper-armor blaster-pistol")
    attack = next(iter(sheet.weapons.values())).attack
    assert (sheet.reflex.total, sheet.fortitude.total, attack.total) == (18, 11, -2)
    assert (sheet.skill("stealth").modifier.total, sheet.skill("perception").modifier.total) == (-2, 0)


def test_only_worn_armor_caps_dex():
    carried = (Possession("blaster-rifle", equipped=True), Possession("battle-armor", id=1))
    assert hero_sheet("scout", dex=16, possessions=carried).reflex.total == 16


def test_the_condition_track_lowers_the_attack_but_not_bab():
    picks = [(6, "feat", "double-attack:rifles")]
    sheet = hero_sheet("soldier 6", condition=2, gear="blaster-rifle", picks=picks)
    assert (sheet.bab.total, next(iter(sheet.weapons.values())).attack.total) == (6, 4)
    assert sheet.standing.has("double-attack")


def test_the_condition_track_reaches_defenses_threshold_checks_and_pools():
    fresh, hurt = hero_sheet("soldier 6"), hero_sheet("soldier 6", condition=3)
    lowered = {
        key for key, (_, number) in hurt.numbers.items() if number.total == fresh.numbers[key][1].total - 5
    }
    kinds = (
        "reflex",
        "flat_footed",
        "fortitude",
        "will",
        "threshold",
        "grapple",
        "skill.",
        "check.",
        "attack.",
    )
    assert lowered == {
        key for key in fresh.numbers if key.startswith((*kinds, "offensive_dice", "defensive_dice"))
    }


def test_a_house_rule_keeps_conditions_off_the_threshold():
    assert hero_sheet("soldier", condition=2, conditions_lower_threshold=False).threshold.total == 13


def test_four_steps_down_halves_speed():
    assert hero_sheet(condition=4).speed.total == 3


def test_heavy_armor_and_a_heavy_load_cut_speed_once():
    sheet = hero_sheet("soldier", str=10, gear="heavy-battle-armor")
    assert (sheet.load.is_heavy, sheet.speed.total, sheet.run_multiplier) == (True, 4, 3)
    assert sheet.skill("climb").modifier.total == -20


def test_flat_footed_and_helpless_reflex():
    sheet = hero_sheet("scout", dex=16, has="martial-arts-i")
    assert (sheet.reflex.total, sheet.flat_footed.total, sheet.helpless_reflex.total) == (17, 13, 8)
    clumsy = hero_sheet("scout", dex=8)
    assert (clumsy.reflex.total, clumsy.flat_footed.total, clumsy.helpless_reflex.total) == (12, 12, 8)


def test_conditions_apply_on_top_of_set_numbers():
    bare = {
        "adjustments": (Adjustment("reflex", 16, fixed=True), Adjustment("fortitude", 14, fixed=True)),
        "fixed_attacks": (FixedAttack("Bite", 7, "2d6+3"),),
    }
    sheet = hero_sheet("", npc=True, condition=2, **bare)
    assert (sheet.reflex.total, sheet.threshold.total, sheet.weapons["f0"].attack.total) == (14, 12, 5)
    assert str(sheet.defense[1].formula) == "2d6 + 6"


def test_two_hands_double_a_strength_bonus_but_not_a_penalty():
    def damage(strength, grip):
        held = (Possession("lightsaber", equipped=True, grip=grip),)
        return hero_sheet("jedi 4", str=strength, possessions=held).weapons["p0"].damage_bonus.total

    assert (damage(16, ""), damage(16, "two"), damage(8, "two")) == (5, 8, 1)


def test_full_attack_penalties_add_up_and_multiattack_never_makes_them_a_bonus():
    def rifle(has, on):
        line = hero_sheet("soldier 12", gear="blaster-rifle", has=has, on=on).weapons["p1"]
        return line.attacks, line.attack.total

    double, relief = "double-attack:rifles ", "multiattack-proficiency-rifles "
    assert rifle(double, "") == (1, 12)
    assert rifle(double + "triple-attack:rifles", "full-attack") == (3, 2)
    assert rifle(double + relief, "full-attack") == (2, 9)
    assert rifle(double + relief * 3, "full-attack") == (2, 12)
    assert rifle("dual-weapon-mastery-i dual-weapon-mastery-ii", "two-weapons") == (2, 10)


def test_a_class_that_the_library_lacks_keeps_its_name_and_levels():
    sheet = hero_sheet("scout 2, Technician 3")
    assert (sheet.class_line, sheet.advancement.unknown) == ("Scout 2/Technician 3", ["Technician"])


def test_one_hands_double_attack_costs_the_other_hand_too():
    has = "double-attack:pistols dual-weapon-mastery-i"
    sheet = hero_sheet("soldier 12", gear="blaster-pistol knife", has=has, on="full-attack two-weapons")
    assert [(sheet.weapons[key].attacks, sheet.weapons[key].attack.total) for key in ("p1", "p2")] == [
        (3, 2)
    ] * 2
