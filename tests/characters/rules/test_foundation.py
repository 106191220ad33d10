"""The examples of the foundation rules that concern a sheet. Those about dice are in test_dice.py."""

import pytest

from characters.rules.advancement import advance
from characters.rules.choices import Purchase
from characters.rules.entries import CharacterClass, Skill
from characters.rules.options import SlotOptions
from tests.building import hero, hero_sheet, shipped_library

LIBRARY = shipped_library()
KNOWLEDGE = {skill.slug for skill in LIBRARY.all(Skill) if skill.name.startswith("Knowledge")}


def room(choices, kind, level=1):
    slots = advance(choices.build, LIBRARY).levels[level - 1].slots
    return sum(slot.room for slot in slots if slot.kind == kind)


def defenses(sheet):
    return sheet.reflex.total, sheet.fortitude.total, sheet.will.total


@pytest.mark.parametrize(
    ("slug", "bab_at_8", "hit_points", "die", "skills", "bonuses"),
    [
        ("jedi", 8, 30, 10, 2, (1, 1, 1)),
        ("noble", 6, 18, 6, 6, (1, 0, 2)),
        ("scoundrel", 6, 18, 6, 4, (2, 0, 1)),
        ("scout", 6, 24, 8, 5, (2, 1, 0)),
        ("soldier", 8, 30, 10, 3, (1, 2, 0)),
    ],
)
def test_the_class_table(slug, bab_at_8, hit_points, die, skills, bonuses):
    assert hero_sheet(f"{slug} 8").bab.total == bab_at_8
    assert hero_sheet(slug).hit_points.total == hit_points
    assert LIBRARY.find(CharacterClass, slug).hit_die == die
    assert room(hero(slug), "skill") == skills
    assert defenses(hero_sheet(slug)) == tuple(11 + bonus for bonus in bonuses)


@pytest.mark.parametrize(
    ("slug", "named", "knowledge"),
    [
        ("jedi", "acrobatics endurance initiative jump mechanics perception pilot use-the-force", KNOWLEDGE),
        (
            "noble",
            "deception gather-information initiative perception persuasion pilot ride "
            "treat-injury use-computer",
            KNOWLEDGE,
        ),
        (
            "scoundrel",
            "acrobatics deception gather-information initiative mechanics perception "
            "persuasion pilot stealth use-computer",
            KNOWLEDGE,
        ),
        (
            "scout",
            "climb endurance initiative jump mechanics perception pilot ride stealth survival swim",
            KNOWLEDGE,
        ),
        (
            "soldier",
            "climb endurance initiative jump mechanics perception pilot swim treat-injury use-computer",
            {"knowledge-tactics"},
        ),
    ],
)
def test_class_skills(slug, named, knowledge):
    offered = {
        option.entry.slug for option in SlotOptions(hero(slug).build, LIBRARY, 1, "skill") if option.choices
    }
    assert offered == set(named.split()) | knowledge


def test_an_attack_is_the_ability_modifier_plus_bab():
    sheet = hero_sheet("soldier 3", str=14, dex=18, gear="knife blaster-rifle")
    assert [line.attack.total for line in sheet.weapons.values()][:2] == [5, 7]


@pytest.mark.parametrize(
    ("classes", "bab"), [("jedi 7", 7), ("scout 4, scoundrel 3", 5), ("noble, scout, scoundrel", 0)]
)
def test_bab_is_looked_up_for_each_class_and_then_added(classes, bab):
    assert hero_sheet(classes).bab.total == bab


def test_later_levels_add_their_die_and_con_but_never_less_than_one():
    assert hero_sheet("scout 2, soldier", con=14, dice=[5, 9]).hit_points.total == 26 + 7 + 11
    assert hero_sheet("noble 3", con=4, dice=[1, 6]).hit_points.total == 15 + 1 + 3


def test_unrolled_dice_are_summed_and_then_rounded_down():
    assert hero_sheet("nonheroic 4").hit_points.total == 10
    assert hero_sheet("nonheroic 3", con=4).hit_points.total == 3


def test_a_noble_with_int_plus_one_trains_seven_skills():
    assert room(hero("noble", int=12), "skill") == 7


def test_a_new_class_widens_the_list_but_only_skill_training_trains():
    choices = hero("soldier 2, scoundrel", picks=[(3, "feat", "skill-training:stealth")])
    assert room(choices, "skill", 3) == 0
    assert advance(choices.build, LIBRARY).standing.trained == {"stealth"}
    assert hero_sheet("soldier 3", picks=[(3, "feat", "skill-training:stealth")]).problems == [
        "Skill Training (Stealth): Stealth is not a class skill"
    ]


def test_heroic_level_leaves_out_nonheroic_and_beast_levels():
    sheet = hero_sheet("nonheroic 3, beast 2, soldier 7, elite-trooper 1")
    assert (sheet.level, sheet.heroic_level) == (13, 8)


def test_the_three_defenses():
    assert defenses(hero_sheet("soldier 4", dex=16, con=14, wis=12)) == (18, 18, 15)
    assert defenses(hero_sheet("soldier 4", dex=16, con=14, wis=12, gear="armored-flight-suit")) == (
        19,
        20,
        15,
    )
    assert hero_sheet("soldier 4", size="small").reflex.total == 16


def test_class_bonuses_do_not_stack():
    sheet = hero_sheet("scout 6, soldier 2")
    assert (sheet.heroic_level, defenses(sheet)) == (8, (20, 20, 18))
    assert [(part.label, part.value) for part in sheet.reflex.lost] == [("Soldier", 1)]
    assert hero_sheet("scout 6, soldier 2, noble").will.total == 10 + 9 + 2


@pytest.mark.parametrize(
    ("kind", "times", "cost", "formula"),
    [
        ("damage", 4, 10, "Strength + 6d6"),
        ("offensive", 5, 9, "Attack Bonus + Dex + 7d6"),
        ("defensive", 7, 16, "Defense Bonus + Dex + 9d6"),
    ],
)
def test_extra_dice_cost_more_each_time(kind, times, cost, formula):
    strike = LIBRARY.entries["strike"]
    slug = next(each.slug for each in strike.improvements if each.kind == kind)
    sheet = hero_sheet("scout 3", purchases=(Purchase("strike", slug, times),))
    assert sheet.talent_points_left == 18 - cost
    assert str(getattr(sheet.formula_talents["strike"], kind).formula).startswith(formula)


def test_base_defense_is_one_a_level_and_talent_points_six_a_heroic_level():
    sheet = hero_sheet("nonheroic 2, scout 3")
    assert (sheet.bdb.total, sheet.talent_points.total) == (5, 18)


def test_an_npc_puts_a_third_of_its_points_into_defense_until_the_gm_spends_them():
    assert hero_sheet("soldier 5", npc=True).defense[1].formula.dice_count == 2 + 5
    assert hero_sheet("soldier 5").defense[1].formula.dice_count == 2


def test_saga_edition_has_no_pool_half():
    sheet = hero_sheet("scout 3", ruleset="saga")
    assert not sheet.formula_talents
    assert not {"bdb", "talent_points"} & sheet.numbers.keys()
