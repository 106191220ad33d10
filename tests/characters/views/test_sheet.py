import io
import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils.html import strip_tags
from PIL import Image

from characters.actions.undo import undo
from characters.models import Event, Notes, Portrait, Possession
from characters.rules.entries import Effect, Feature
from characters.views.sheet.deeds import DEEDS
from tests.building import hero_sheet

TABS = ("", "talents/", "gear/", "history/")
LOADED = {
    "has": "power-attack rage bolt water-blast force-sensitivity force-training use-the-force surge",
    "gear": "lightsaber blaster-pistol medpac stormtrooper-armor",
    "on": "flanking prone",
}


def words(response):
    assert response.status_code == 200
    return " ".join(strip_tags(response.text.replace("<", " <")).split())


def picture(size=(900, 1200), kind="JPEG", **options):
    file = io.BytesIO()
    Image.new("RGB", size, "teal").save(file, kind, **options)
    file.seek(0)
    file.name = "me.jpg"
    return file


@pytest.mark.parametrize(
    ("ruleset", "classes", "options"),
    [("saga-d6", "jedi 4, scout 3", LOADED), ("saga", "jedi 4", LOADED), ("elemental", "aeromancer 5", {})],
)
def test_every_number_and_name_on_the_sheet_opens(table, ruleset, classes, options):
    base = table.character(
        classes, species="human", ruleset=ruleset, in_campaign=False, **options
    ).get_absolute_url()
    client = table.client(table.player)
    links = set(re.findall(r'href="([^"]*/(?:numbers|entries)/[^"]*)"', client.get(base).text))
    assert len(links) > 15
    assert [link for link in links if client.get(link).status_code != 200] == []


def test_a_character_with_no_levels_has_a_sheet(table):
    base = table.character("", npc=True).get_absolute_url()
    for tab in (*TABS, "numbers/defense/", "numbers/hit_points/", "numbers/damage_reduction/"):
        assert table.client(table.gm).get(base + tab).status_code == 200


def test_a_defense_shows_the_class_bonus_that_lost(table):
    base = table.character("scout 6, soldier 2").get_absolute_url()
    text = words(table.client(table.mate).get(f"{base}numbers/reflex/"))
    assert "Heroic level +8" in text
    assert "Total 20" in text
    assert "Soldier class bonus: Scout counts instead +1" in text


@pytest.mark.parametrize(
    ("ruleset", "classes", "absent"),
    [
        ("saga", "scout 3", "Base Defense|Talents|Strike|Offensive|Defensive formula|[Tt]alent points|pools"),
        (
            "elemental",
            "aeromancer 3",
            "Reflex|Fortitude|[Tt]hreshold|[Ss]hields|Force|Second wind|Grapple|Dark Side|d20|Load",
        ),
    ],
)
def test_a_ruleset_shows_only_its_own_half(table, ruleset, classes, absent):
    base = table.character(classes, species="human", ruleset=ruleset, in_campaign=False).get_absolute_url()
    client = table.client(table.player)
    for page in ("", "gear/", "adjust/", "gear/custom/", "numbers/hit_points/"):
        assert not re.findall(absent, words(client.get(base + page))), page
    assert client.get(f"{base}talents/").status_code == (404 if ruleset == "saga" else 200)


def test_the_party_reads_a_sheet_without_its_controls_or_notes(table):
    base = table.character("jedi 4", **LOADED).get_absolute_url()
    mate, stranger = table.client(table.mate), table.client(table.stranger)
    for tab in TABS:
        main = mate.get(base + tab).text.partition("<main")[2].partition("</main>")[0]
        assert "<button" not in main, tab
        assert stranger.get(base + tab).status_code == 404
    assert mate.get(f"{base}notes/").status_code == 403
    for deed in DEEDS:
        assert mate.post(f"{base}do/{deed}/").status_code == 403
        assert stranger.post(f"{base}do/{deed}/").status_code == 404
    assert not Event.objects.exists()


def test_bad_values_are_refused_by_every_deed(table):
    base = table.character("jedi 4", **LOADED).get_absolute_url()
    client = table.client(table.player, htmx=True)
    for deed, (_, form, _) in DEEDS.items():
        for value in ("", "9" * 30, "-1", "x:y", "x:1", "9" * 18 + ":1", "<b>" * 1000):
            reply = client.post(f"{base}do/{deed}/", dict.fromkeys(form.base_fields, value))
            assert reply.status_code in (200, 204, 409), (deed, value)


def test_names_stay_text(table):
    kira = table.character(name="<script>K", gear="blaster-pistol medpac")
    Possession.objects.update(name='"><script>', note="<script>")
    client, base = table.client(table.player), kira.get_absolute_url()
    client.post(f"{base}adjust/", {"target": "reflex", "amount": 1, "reason": "<script>"})
    row = Possession.objects.first().pk
    for page in (
        *TABS,
        "numbers/reflex/",
        f"numbers/attack.p{row}/",
        f"gear/{row}/",
        "gear/shop/?q=<script>",
    ):
        assert "<script>" not in client.get(base + page).text, page


@pytest.mark.parametrize(
    ("classes", "ware", "warns"),
    [
        ("soldier", "combat jumpsuit", False),
        ("soldier", "heavy battle armor", True),
        ("scout", "combat jumpsuit", True),
        ("scout", "blaster carbine", False),
        ("noble", "blaster carbine", True),
    ],
)
def test_the_shop_warns_only_of_what_the_hero_is_not_proficient_with(table, classes, ware, warns):
    shop = f"{table.character(classes).get_absolute_url()}gear/shop/"
    wares = table.client(table.player).get(shop, {"q": ware}, headers={"HX-Target": "wares"}).text
    assert wares.count("<li") == 1
    assert ("not proficient" in wares) == warns


def test_an_edit_redraws_its_tab_and_works_without_javascript(table):
    base = table.character().get_absolute_url()
    hit = {"change": "damage", "amount": 7}
    inline = table.client(table.player, htmx=True).post(
        f"{base}do/hit-points/", hit, headers={"HX-Target": "tab"}
    )
    assert '<b id="hp">17</b>' in inline.text
    assert "<html" not in inline.text
    plain = table.client(table.player).post(f"{base}do/hit-points/", hit, follow=True)
    assert '<b id="hp">10</b>' in plain.text


def test_a_roll_without_javascript_comes_back_in_the_tray(table):
    base = table.character().get_absolute_url()
    page = table.client(table.player).post(
        f"{base}do/formula/", {"formula": "2d6", "dice": "3 4"}, follow=True
    )
    assert "Total </span>7<" in page.text.partition('id="tray"')[2]


@pytest.mark.parametrize("tab", TABS)
def test_queries_do_not_grow_with_the_character(table, tab):
    client, counts = table.client(table.player), []
    for character in (table.character(), table.character("jedi 10, scout 10", **LOADED)):
        client.get(character.get_absolute_url() + tab)
        with CaptureQueriesContext(connection) as queries:
            client.get(character.get_absolute_url() + tab)
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_a_custom_weapons_bad_formula_is_pointed_at(table):
    base = table.character().get_absolute_url()
    fields = {"name": "Gun", "item": "blaster-pistol", "quantity": 1, "damage": "3d8 + foo"}
    reply = table.client(table.player).post(f"{base}gear/custom/", fields)
    assert (reply.status_code, "at character 7" in reply.text) == (422, True)


def test_notes_saved_from_a_stale_page_keep_both_versions(table):
    address, blank = table.character().get_absolute_url() + "notes/", Notes().version
    table.client(table.gm).post(address, {"text": "Owes Jabba", "version": blank})
    player = table.client(table.player, htmx=True)
    reply = player.post(address, {"text": "Likes\r\nships", "version": blank})
    assert "Owes Jabba" in reply.text
    player.post(address, {"text": "Likes ships a lot", "version": Notes.objects.get().version})
    assert Notes.objects.values_list("text", "displaced").get() == ("Likes ships a lot", "Owes Jabba")
    player.post(address, {"discard": "1", "text": "Ships; Jabba", "version": Notes.objects.get().version})
    assert Notes.objects.values_list("text", "displaced").get() == ("Ships; Jabba", "")


def test_wiping_the_notes_can_be_undone_and_the_log_never_quotes_them(table):
    base = table.character().get_absolute_url()
    client, story = table.client(table.player), "A secret. " * 50
    client.post(f"{base}notes/", {"text": story})
    client.post(f"{base}notes/", {"text": "", "version": Notes.objects.get().version})
    assert "A secret" not in table.client(table.mate).get(f"{base}history/").text
    undo(table.actor(table.player), Event.objects.get().key)
    assert Notes.objects.get().text == story


def test_a_portrait_is_re_encoded_and_served_to_those_who_read_the_sheet(table):
    base = table.character().get_absolute_url()
    exif = Image.Exif()
    exif[270] = "home address"
    table.client(table.player).post(f"{base}portrait/", {"image": picture(exif=exif)})
    served = table.client(table.mate).get(f"{base}portrait.webp")
    image = Image.open(io.BytesIO(served.content))
    assert (image.format, image.size) == ("WEBP", (512, 512))
    assert b"home address" not in served.content
    assert table.client(table.stranger).get(f"{base}portrait.webp").status_code == 404
    table.client(table.player).post(f"{base}portrait/", {"remove": "1"})
    assert not Portrait.objects.exists()


def test_files_that_are_not_portraits_are_refused_with_the_reason(table):
    address, client = table.character().get_absolute_url() + "portrait/", table.client(table.player)
    vast = io.BytesIO()
    Image.new("1", (8000, 8000)).save(vast, "PNG")
    files = {
        b"<svg/>": "not a JPEG",
        picture().read()[:900]: "not a JPEG",
        vast.getvalue(): "megapixels",
        b"x" * (16 << 20): "at most 15 MB",
    }
    for content, reason in files.items():
        reply = client.post(address, {"image": io.BytesIO(content)})
        assert (reply.status_code, reason in reply.text) == (422, True), reason
    assert not Portrait.objects.exists()


@pytest.mark.parametrize("damage", [0, 5, 28, 500])
def test_the_memoised_part_of_the_tab_has_the_totals_of_the_real_sheet(damage):
    frenzy = Feature(
        slug="frenzy", name="Frenzy", effects=(Effect(target="attack", amount=2, when=("bloodied",)),)
    )
    real = hero_sheet("jedi", has="frenzy", homebrew=(frenzy,), damage=damage, force_points_spent=2)
    assert real.weapons["unarmed"].attack.total == (3 if damage > 20 else 1)
    assert real.steady.numbers == real.numbers


def test_the_memoised_part_follows_an_effect_that_grows_with_force_points():
    calm = Feature(slug="calm", name="Calm", effects=(Effect(target="will", scale="force_points"),))
    real = hero_sheet("jedi", has="calm", homebrew=(calm,), force_points_spent=2)
    assert real.steady.will.total == real.will.total == 12 + 3


def test_the_sheet_says_when_a_level_is_earned(table):
    kira, client = table.character("scout"), table.client(table.player)
    assert "has earned level" not in client.get(kira.get_absolute_url()).text
    kira.experience = 1000
    kira.save()
    assert "Kira has earned level 2" in client.get(kira.get_absolute_url()).text
    assert "has earned level" not in table.client(table.mate).get(kira.get_absolute_url()).text


@pytest.mark.parametrize(("typed", "name"), [("medpack", "Medpac"), ("vibroax", "Vibro-Ax")])
def test_the_shop_finds_other_spellings(table, typed, name):
    shop = f"{table.character().get_absolute_url()}gear/shop/"
    assert name in words(table.client(table.player).get(shop, {"q": typed}))


@pytest.mark.parametrize("typed", ["20.000", "20,000"])
def test_a_thousands_mark_is_never_read_as_a_decimal_point(table, typed):
    kira = table.character()
    base, client = kira.get_absolute_url(), table.client(table.gm, htmx=True)
    for address, fields in (
        (f"{base}do/credits/", {"change": 1, "amount": typed}),
        (f"{base}build/describe/", {"experience": typed, "experience_shown": 0}),
        (f"{table.campaign.get_absolute_url()}award/", {"who": kira.pk, "credits": typed}),
    ):
        assert "digits only" in client.post(address, fields).text, address
    kira.refresh_from_db()
    assert (kira.credits, kira.experience) == (0, 0)


@pytest.mark.parametrize(
    ("typed", "weight"), [("1,5", 1.5), ("0,125", 0.125), (" 2.25", 2.25), ("1,500", None)]
)
def test_a_weight_takes_a_decimal_comma_and_a_bonus_may_be_blank(table, typed, weight):
    address, client = f"{table.character().get_absolute_url()}gear/custom/", table.client(table.player)
    assert re.search(r'type="text" name="weight"', client.get(address).text)
    reply = client.post(address, {"name": "Rock", "quantity": 1, "weight": typed, "attack_bonus": ""})
    assert list(Possession.objects.values_list("weight", "attack_bonus")) == [(weight, 0)] * bool(weight)
    assert weight or "read two ways" in reply.text
