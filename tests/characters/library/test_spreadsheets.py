import pytest
import tablib
from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import given
from hypothesis import strategies as st

from characters.models import Pack, Revision
from characters.models.library.desk import Desk
from characters.models.library.stack import ruleset_library
from characters.packs.spreadsheet.kinds import SHEET_KINDS, example, headers
from characters.packs.spreadsheet.reader import read_spreadsheet
from characters.rules.entries import Effect, Prerequisite
from characters.rules.refusal import Refusal
from tests.characters.library.pages import send, words


@pytest.fixture
def load(editor, home):
    """Uploads a spreadsheet and confirms it if that is offered. Gives the last page."""

    def upload(kind, content):
        file = SimpleUploadedFile("sheet.csv", content.encode() if isinstance(content, str) else content)
        page = editor.post(f"{home}import/", {"file": file, "rows": kind})
        return send(editor, page) if 'name="seen"' in page.text else page

    return upload


def stored(slug):
    return ruleset_library("saga").entries[slug]


def read(kind, content):
    sheet = read_spreadsheet(content, kind, Desk(Pack.objects.get(slug="saga")))
    assert (sheet.errors, sheet.ignored) == ([], [])
    return sheet.entries


def test_the_examples_import_as_they_read(editor, home, load):
    for kind in SHEET_KINDS:
        assert "Imported" in words(load(kind, editor.get(f"{home}import/{kind}.xlsx").content))
        assert "Nothing would change" in words(load(kind, editor.get(f"{home}import/{kind}.csv").content))
    assert stored("steadier-hands").prerequisites == (
        Prerequisite(kind="has", subjects=("steady-hands",)),
        Prerequisite(kind="trained", subjects=("mechanics",)),
    )
    assert stored("storm-walker").trees == stored("scout").trees[-1:] == ("pathfinder-tree",)
    velm, pistol, hook = stored("velm"), stored("dock-pistol"), stored("cargo-hook")
    assert (velm.size, velm.speed, velm.languages, velm.grants) == (
        "small",
        4,
        ("basic",),
        ("toughness", "low-light-vision"),
    )
    assert velm.effects == (
        Effect(target="ability", subject="dex", amount=2),
        Effect(target="ability", subject="str", amount=-2),
        Effect(target="will", type="species", amount=2),
    )
    assert (pistol.group, pistol.ranged, pistol.adds_strength, pistol.stun, pistol.weight) == (
        "pistols",
        True,
        False,
        "setting",
        1.2,
    )
    assert (hook.ranged, hook.adds_strength, hook.cost) == (False, True, 20)
    assert [(row.bab, row.talents, row.bonus_feats, row.grants) for row in stored("marshal").levels] == [
        (1, 1, 0, ()),
        (2, 0, 1, ()),
        (3, 1, 0, ("toughness",)),
    ]


@pytest.mark.parametrize("kind", SHEET_KINDS)
@pytest.mark.parametrize("form", [",", ";", "\t", "xlsx"])
def test_a_file_as_people_save_it_reads_like_a_clean_one(packs, kind, form):
    header, *rows = SHEET_KINDS[kind].example
    blank = [""] * (len(header) + 1)
    untidy = tablib.Dataset(
        ["Our house rules, v2", *blank[1:]], blank, ["", *(f" {title.upper()} " for title in header)]
    )
    for row in rows:
        untidy.extend(
            [
                [
                    "",
                    *(
                        str(cell).replace(".", ",") if isinstance(cell, float) and form == ";" else cell
                        for cell in row
                    ),
                ],
                blank,
            ]
        )
    content = (
        untidy.export("xlsx") if form == "xlsx" else untidy.export("csv", delimiter=form).encode("utf-8-sig")
    )
    assert read(kind, content) == read(kind, example(kind).export("csv").encode())


def test_names_and_words_are_read_in_any_case_and_spelling(packs):
    (feat,) = read(
        "feat",
        b'feat,PREREQUISITES\nAce,"STRENGTH 13, base attack bonus +4, point blank shot, '
        b"weapon focus (RIFLES), 7th level, Trained in the Pilot skill, Wookiee, scout 2, "
        b'2 talents from Awareness, story: Owns a ship"',
    )
    assert [(each.kind, *each.subjects, each.amount or each.note) for each in feat.prerequisites] == [
        ("score", "str", 13),
        ("bab", 4),
        ("has", "point-blank-shot", ""),
        ("has", "weapon-focus:rifles", ""),
        ("level", 7),
        ("trained", "pilot", ""),
        ("species", "wookiee", ""),
        ("class_level", "scout", 2),
        ("talents", "awareness-tree", 2),
        ("story", "Owns a ship"),
    ]
    (rifle,) = read("weapon", b'Name;Group;Cost;Weight;Size\nLong Gun;RIFLE;"1,200 credits";4,5 kg;LARGE')
    assert (rifle.cost, rifle.weight, rifle.size, rifle.ranged, rifle.range) == (
        1200,
        4.5,
        "large",
        True,
        "rifle",
    )


def test_scientific_numbers_and_rows_far_down_are_read(packs):
    (gun,) = read("weapon", b"Name,Cost,Weight" + b"\n" * 50_000 + b"Gun,4.50E+02,1.2e0")
    assert (gun.cost, gun.weight) == (450, 1.2)


def test_a_row_changes_only_the_cells_that_it_fills(table, load):
    before, kira = stored("blaster-pistol"), table.character("scout 2")
    load("weapon", "Name,Cost,Damage\nblaster pistol,999,")
    assert vars(stored("blaster-pistol")) == vars(before) | {"cost": 999}
    load("class", "Class,Level,BAB\nScout,1,+1\n,2,+2")
    assert (table.sheet(kira).bab.total, len(stored("scout").levels)) == (2, 20)


@pytest.mark.parametrize(
    ("kind", "content", "reasons"),
    [
        ("feat", "Title\n\nName,Prerequisites\nGood,\nBad,Dodeg\n,Dodge\ngood,", [
            "Row 5, column B (Prerequisites): “Dodeg” is not a feat",
            "Did you mean Dodge?",
            "Row 6, column A (Name): It has no name.",
            "Row 7, column A (Name): Good is already in row 4.",
        ]),
        ("feat", "Name,Requires\nHen,Egg\nEgg,Hen", ["Row 2, column B (Requires): This goes in a circle"]),
        ("talent", "Name,Tree\nLost,", ["Row 2, column B (Tree): A talent needs a tree"]),
        ("weapon", "Name;Cost;Weight;Size\nGun;cheap;1,234;vast", [
            "Row 2, column B (Cost): “cheap” is not a whole number",
            "column C (Weight): “1,234” could be thousands or a decimal",
            "column D (Size): “vast” is not one of",
        ]),
        ("weapon", "Name,Damage\nGun,3d6\nBad,3q6", ["Row 3, column B (Damage): Cannot read “q”"]),
        ("species", "Name,Speed\nFast,999", ["Row 2, column B (Speed): Ensure this value is less"]),
        ("class", "Class,Level,BAB\nM,1,1\nM,3,3", ["column B (Level): The level table has a gap: level 2"]),
        ("class", "Class,Level,BAB\nM,1,1\nM,2,", ["Row 3, column C (BAB): The table has a gap here"]),
        ("class", "Class,Level,BAB\nM,1,1\nM,2,500", ["Row 3, column C (BAB): Ensure"]),
        ("weapon", "Name,Cost\nGun,4.5E+2\nTotal,450\n```", ["Row 3, column A", "Row 4, column A"]),
        ("feat", "Foo,Bar\n1,2", ["No header row was found"]),
        ("feat", "Name,Summary\n", ["no rows under it"]),
        ("feat", "Name,Benefit,Description\nA,b,c", ["Columns B and C (Description) mean the same thing"]),
        ("feat", "Name,Summary\nAce,Fast, and loud\nB,ok", ["Row 2", "more cells than the header"]),
        ("feat", 'Name,Summary\nAce,"Fast\nBee,Slow', ["quotation mark"]),
        ("feat", "Name\nÉlan".encode("cp1252"), ["CSV UTF-8"]),
        ("feat", b"PK\x03\x04 not a workbook", ["workbook cannot be read"]),
        ("feat", "Name\n" + "a\n" * 6000, ["at most 5,000 rows"]),
    ],
    ids=lambda value: repr(value)[:24],
)  # fmt: skip
def test_errors_are_named_by_row_and_column_and_nothing_is_imported(load, kind, content, reasons):
    page = words(load(kind, content))
    assert [reason for reason in reasons if reason not in page] == []
    assert not Revision.objects.exists()


def test_a_column_that_is_not_understood_is_named(editor, home):
    file = SimpleUploadedFile("feats.csv", b"Name,Flavour\nAce,Minty")
    assert "left out: Flavour" in words(editor.post(f"{home}import/", {"file": file, "rows": "feat"}))


@given(data=st.data(), kind=st.sampled_from(list(SHEET_KINDS)))
def test_any_cells_are_read_or_refused(packs, data, kind):
    titles = data.draw(
        st.lists(st.sampled_from(sorted(set(headers(kind).values()) - {"name"})), max_size=4, unique=True)
    )
    cell = st.text(max_size=12) | st.sampled_from(
        ["1", "+2", "yes", "Dodge", "3d6", "Dex +2", "Scout", "Pistols"]
    )
    rows = data.draw(st.lists(st.lists(cell, min_size=len(titles) + 1, max_size=len(titles) + 1), max_size=3))
    content = tablib.Dataset(*rows, headers=["name", *titles]).export("csv").encode()
    try:
        sheet = read_spreadsheet(content, kind, Desk(Pack.objects.get(slug="saga")))
    except Refusal:
        return
    assert sheet.entries or sheet.errors


@pytest.mark.parametrize(("kind", "name"), [("feat", "feats"), ("talent", "talents")])
def test_the_published_tables_name_their_prerequisites_readably(packs, cases, kind, name):
    content = (cases.parent / "rules" / "saga" / f"{name}.csv").read_bytes()
    sheet = read_spreadsheet(content, kind, Desk(Pack.objects.get(slug="saga")))
    assert len(sheet.entries) >= 60
    assert [error for error in sheet.errors if "(prerequisites)" in error] == []
