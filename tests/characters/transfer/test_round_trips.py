"""What Datapad exports, it imports again."""

import io
import json
from dataclasses import replace
from random import Random

import pytest
from PIL import Image

from characters.actions.imports import store_file
from characters.actions.personal import encoded_portrait
from characters.actions.write import table_write
from characters.models import Character, Notes, Portrait
from characters.models.character import SCORE_COLUMNS
from characters.models.library.desk import campaign_pack
from characters.models.library.storage import store_entries
from characters.packs.opponents import shipped_opponents
from characters.rules.choices import (
    Active,
    Adjustment,
    Build,
    Choices,
    FixedAttack,
    Play,
    Possession,
    Purchase,
)
from characters.rules.entries import Armor, CharacterClass, Effect, Feature, Gear, Weapon
from characters.rules.sheet import sheet
from characters.transfer import stat_lines
from characters.transfer.character_file import COLUMNS, CharacterFile, choices_json
from characters.transfer.printed import FIGURES, compare, keeping
from tests.building import hero, shipped_library
from tests.characters.random_builds import random_build
from tests.characters.transfer.samples import BOOK, FOUNDRY, OUTLINE, SWSE, resolved
from tests.characters.transfer.test_import_page import imported, review, upload

LIBRARY = shipped_library()
CLASSES = [each.slug for each in LIBRARY.all(CharacterClass)]
NAMES = ["Zoë Marrék", "Melee Specialist", "R7-*Star*_[2]", "Will 10", "Scout 3", "小林"]


def random_hero(seed):
    random = Random(seed)
    build = random_build(LIBRARY, random, CLASSES[seed % len(CLASSES)], random.randint(1, 20))
    arms = [weapon for weapon in LIBRARY.all(Weapon) if not weapon.everyone]
    items = [
        *random.sample(LIBRARY.all(Armor), 2),
        *random.sample(arms, 2),
        *random.sample(LIBRARY.all(Gear), 3),
    ]
    possessions = tuple(
        Possession(
            item.slug, quantity=random.choice([1, 1, 2]), equipped=key != 2 and random.random() < 0.6, id=key
        )
        for key, item in enumerate(items, 1)
    )
    return Choices(random.choice(NAMES), build=build, possessions=possessions)


def numbers(calculated):
    figures = {key: figure.total(calculated) for key, figure in FIGURES.items()}
    scores = {ability: score.total for ability, score in calculated.scores.items()}
    return figures, scores, calculated.classes, {s.skill.slug: s.trained for s in calculated.skills}


@pytest.mark.parametrize("seed", range(57))
def test_a_stat_block_imports_to_the_same_numbers_with_no_adjustment(seed):
    original = sheet(random_hero(seed), LIBRARY)
    result = resolved((stat_lines.markdown if seed % 2 else stat_lines.plain_text)(original, 1500))
    choices = keeping(result.printed, result.printed, result.choices, LIBRARY)
    assert (choices.adjustments, result.unknown) == ((), [])
    assert not any(each.differs for each in compare(result.printed, choices, LIBRARY))
    assert numbers(sheet(choices, LIBRARY)) == numbers(original)


def stored(table, choices, campaign=None, **more):
    file = CharacterFile(
        choices, "saga-d6", {"credits": 75, "experience": 3200, "score_method": "points"}, **more
    )
    with table_write(table.actor(table.player), campaign) as write:
        return store_file(write, file)


def exported(table, character):
    return table.client(character.owner).get(f"/characters/{character.pk}/export/json/").json()


def reimported(table, document, **options):
    return imported(table, table.mate, files=[upload("hero.datapad.json", document)], **options)


@pytest.mark.parametrize("seed", range(12))
def test_a_json_export_imports_to_an_equal_character(table, seed):
    play = Play(
        damage=seed, condition=seed % 5, persistent=True, spent=(("surge", 1),), cooldowns=(("bolt", 2),)
    )
    choices = random_hero(seed)._replace(
        purchases=(Purchase("strike", "damage", 2),),
        adjustments=(Adjustment("skill", -2, "Old wound", "jump"), Adjustment("will", 30, fixed=True)),
        fixed_attacks=(FixedAttack("Bite", 4, "1d6+2", stun=True),),
        play=play._replace(
            actives=(Active("flanking"), Active(target="will", label="Pep talk", rounds_left=2))
        ),
    )
    original = stored(table, choices, notes="Line one\nLine “two”", displaced_notes="Line 1")
    document = exported(table, original)
    copy = reimported(table, document)
    assert copy != original
    assert exported(table, copy) == document
    assert choices_json(table.sheet(copy).choices) == choices_json(choices)
    assert numbers(table.sheet(copy)) == numbers(table.sheet(original))
    assert (copy.credits, copy.experience, Notes.objects.get(character=copy).text) == (
        75,
        3200,
        "Line one\nLine “two”",
    )


def test_every_column_of_a_character_is_exported_or_belongs_to_its_table():
    in_file = {"ruleset", *COLUMNS, *Choices._fields, *Build._fields, *SCORE_COLUMNS.values()}
    left_out = {field.name for field in Character._meta.fields} - in_file
    assert left_out == {"id", "owner", "campaign", "borrower", "retired", "deleted_at"}


def test_homebrew_and_the_portrait_travel_and_what_it_does_not_use_stays(table):
    (pack := campaign_pack(table.campaign)).save()
    grit = Feature(slug="grit", name="Grit", summary="Stubborn.", effects=(Effect(target="will", amount=3),))
    vow = Feature(slug="vow", name="Vow", summary="Gives Grit.", grants=("grit",))
    tougher = replace(LIBRARY.entries["toughness"], effects=(Effect(target="hit_points", amount=9),))
    for entry in (grit, vow, tougher, replace(grit, slug="unused", name="Unused")):
        store_entries(pack, [entry])
    Image.new("RGB", (40, 40), "teal").save(picture := io.BytesIO(), "PNG")
    original = stored(
        table, hero("scout 2", has="vow toughness"), table.campaign.pk, portrait=encoded_portrait(picture)
    )
    document = exported(table, original)
    assert [entry["slug"] for entry in document["homebrew"]["feature"]] == ["grit", "toughness", "vow"]
    copy = reimported(table, document)
    assert (copy.campaign, numbers(table.sheet(copy))) == (None, numbers(table.sheet(original)))
    assert Image.open(io.BytesIO(Portrait.objects.get(character=copy).image)).size == (40, 40)
    assert table.sheet(reimported(table, document, to=table.campaign.pk)).library.personal == frozenset()


def test_a_player_cannot_bring_a_waiver_into_a_campaign(table):
    document = exported(table, stored(table, hero(waivers=frozenset({"cleave"}))))
    assert table.sheet(reimported(table, document)).choices.build.waivers == {"cleave"}
    assert table.sheet(reimported(table, document, to=table.campaign.pk)).choices.build.waivers == set()


def test_a_party_member_gets_the_stat_block_but_not_the_file_with_the_notes(table):
    character, mate = table.character(), table.client(table.mate)
    assert mate.get(f"/characters/{character.pk}/export/json/").status_code == 403
    response = mate.get(f"/characters/{character.pk}/export/markdown/")
    assert response.text.startswith("### Kira CL 1\n")
    assert response["Content-Disposition"] == 'attachment; filename="kira.md"'


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"version": 2}, "needs a newer Datapad"),
        ({"credits": -1}, "Credits"),
        ({"colour": "red"}, "colour"),
        ({"portrait": "AAAA"}, "not a JPEG"),
        ({"character": {"name": "X", "play": {"condition": 9}}}, "Condition"),
        ({"character": {"name": "X", "build": {"size": "vast"}}}, "Size"),
        ({"character": {"name": "X", "build": {"scores": {"str": None}}}}, "Strength"),
        (
            {"character": {"name": "X", "build": {"picks": [[3, "feat", "dodge"]]}}},
            "level that the character",
        ),
        ({"character": {"name": "X", "fixed_attacks": [["Bite", 1, "2d"]]}}, "2d"),
        ({"homebrew": {"feature": [{"slug": "x", "name": "X", "grants": ["nothing"]}]}}, "nothing"),
    ],
)
def test_a_file_that_could_not_be_stored_is_refused_before_the_review(table, change, reason):
    document = CharacterFile(hero(), "saga-d6", {}).as_json() | change
    page = review(table.client(table.player), json.dumps(document))
    assert page.status_code == 422
    assert reason in page.context["form"].non_field_errors()[0]


def test_a_hero_of_a_game_with_no_d20_exports_and_prints_without_that_half(table):
    choices = next(iter(shipped_opponents("elemental").values()))._replace(npc=False)
    with table_write(table.actor(table.player), None) as write:
        original = store_file(write, CharacterFile(choices, "elemental", {}))
    for page in ("export/text/", "print/"):
        text = table.client(table.player).get(f"/characters/{original.pk}/{page}").text
        assert ("Base Defense" in text, "Fort" in text, "Threshold" in text) == (True, False, False)
    document = exported(table, original)
    assert exported(table, reimported(table, document)) == document


@pytest.mark.parametrize(
    "source", [BOOK, FOUNDRY, SWSE, OUTLINE | {"classes": [["Assassin", 2]], "species": "Gand"}]
)
def test_an_imported_character_opens_everywhere(table, source):
    character = imported(table, table.player, source if source is BOOK else json.dumps(source))
    for page in ("", "gear/", "talents/", "notes/", "build/", "export/", "print/"):
        assert table.client(table.player).get(f"/characters/{character.pk}/{page}").status_code == 200, page
