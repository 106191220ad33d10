"""A campaign leaves in one file and comes back whole."""

import gzip
import json
from dataclasses import replace

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import given
from hypothesis import strategies as st

from characters.actions.undo import undo
from characters.actions.write import character_write
from characters.models import Campaign, CampaignNotes, Character, Event, Notes, Pack, StashItem
from characters.models.library.desk import campaign_pack
from characters.models.library.stack import campaign_library
from characters.models.library.storage import store_entries
from characters.rules.entries import Effect, Feature
from combat.actions.turns import next_turn
from combat.models import Encounter
from combat.models.fighters import fighters_of
from project.campaign_files.schema import TABLES
from tests.characters.transfer.test_fuzzing import JUNK, places
from tests.combat.fight import Fight

GRIT = Feature(slug="grit", name="Grit", summary="Stubborn.", effects=(Effect(target="will", amount=3),))


@pytest.fixture
def played(table):
    """Homebrew, house rules, a stash, a retired hero, an undo and a fight in its second turn."""
    campaign = table.campaign
    (pack := campaign_pack(campaign)).save()
    # As when a GM takes the switch off an entry that another waits on.
    waiting = replace(GRIT, slug="zeal", name="Zeal", effects=(replace(GRIT.effects[0], when=("on:grit",)),))
    store_entries(pack, [GRIT, waiting])
    store_entries(pack, [replace(GRIT, slug="dark-pact", name="Dark Pact", status="hidden")])
    store_entries(
        Pack.objects.create(slug="extras", name="Extras"), [replace(GRIT, slug="nerve", name="Nerve")]
    )
    Campaign.objects.update(packs=["extras"], banned=["dodge"], destiny_points=True, credits=90)
    CampaignNotes.objects.create(campaign=campaign, secret=True, text="Jex is the spy.")
    StashItem.objects.create(campaign=campaign, item="medpac", quantity=3)
    kira = table.character("scout 3", has="grit nerve", gear="blaster-pistol", on="flanking")
    Notes.objects.create(character=kira, text="Owes Jex.")
    Character.objects.filter(pk=table.character(name="Old Tom").pk).update(retired=True)
    with character_write(table.actor(table.player), kira.pk) as write:
        write.update(write.state, damage=9)
        hurt = write.log("damage", "Kira takes 9")
    undo(table.actor(table.player), hurt.key)
    fight = Fight(table)
    fight.add("Guard", 2)
    fight.add("Witch", hidden=True, classes="jedi 2", npc=True, has="dark-pact")
    fight.start(kira, order=["Kira", "Guard 1", "Guard 2", "Witch"])
    fight.attack("Kira", "Blaster Pistol", "Guard 1")
    fight.next()
    return table


def exported(table, user, campaign):
    return table.client(user).get(f"/campaigns/{campaign.pk}/export/file/").getvalue()


def lines_of(content):
    return [json.loads(line) for line in gzip.decompress(content).splitlines()]


def upload(table, content):
    return table.client(table.stranger).post(
        "/campaigns/import/", {"file": SimpleUploadedFile("c.gz", content)}
    )


def as_file(lines):
    return "".join(json.dumps(line) + "\n" for line in lines).encode()


def battle(campaign):
    fighters = fighters_of(Encounter.objects.get(campaign=campaign))
    return [
        (f.name, f.hidden, f.sheet.current_hit_points, f.sheet.will.total, f.sheet.problems) for f in fighters
    ]


def test_it_comes_back_whole_on_a_site_without_its_packs_and_the_fight_goes_on(played):
    content, before = exported(played, played.gm, played.campaign), battle(played.campaign)
    Pack.objects.filter(slug="extras").delete()
    assert upload(played, content).status_code == 302
    copy = Campaign.objects.latest("pk")
    assert (copy.members.get().user, battle(copy)) == (played.stranger, before)
    assert ("dark-pact" in campaign_library(copy).entries, copy.packs) == (False, [])

    (head, *log), (new_head, *new_log) = lines_of(content), lines_of(exported(played, played.stranger, copy))
    assert new_head["campaign"] == head["campaign"] | {"packs": []}
    assert [(seat["file"], seat["retired"]) for seat in new_head["characters"]] == [
        (seat["file"], seat["retired"]) for seat in head["characters"]
    ]
    keyed = {"key", "order", "turn", "shown_turn"}
    for name in TABLES:
        tables = [
            [{k: row[k] for k in row.keys() - keyed} for row in each["tables"][name]]
            for each in (head, new_head)
        ]
        assert tables[0] == tables[1]
    apart = {"user": None, "undoes": None}
    assert [line | apart for line in new_log[-len(log) :]] == [line | apart for line in log]
    assert Event.objects.get(campaign=copy, undone_by__isnull=False).text == "Kira takes 9"

    encounter = Encounter.objects.get(campaign=copy)
    next_turn(played.actor(played.stranger), encounter.pk, encounter.moment)
    assert Encounter.objects.get(campaign=copy).turn == encounter.order[2]


def test_only_a_gm_gets_the_file(played):
    assert (
        played.client(played.player).get(f"/campaigns/{played.campaign.pk}/export/file/").status_code == 403
    )


def test_every_table_of_a_campaign_is_in_the_file_or_left_out_on_purpose():
    in_characters = {
        "Character",
        "Level",
        "Pick",
        "Waiver",
        "Purchase",
        "Possession",
        "Adjustment",
        "FixedAttack",
    }
    elsewhere = in_characters | {"Notes", "Portrait", "Campaign", "Event"}
    of_this_site = {"Member", "Invitation", "Departure"}
    unanswered = {"PendingAttack", "CalledCheck", "Answer"}
    models = {m for m in apps.get_models() if m._meta.app_label in ("characters", "combat")}
    missing = {
        m.__name__ for m in models - {t.model for t in TABLES.values()} if ".library." not in m.__module__
    }
    assert missing == elsewhere | of_this_site | unanswered, "Add it to project.campaign_files.schema.TABLES"


@pytest.mark.parametrize(
    ("damage", "reason"),
    [
        (lambda content, lines: b"hello", "not a campaign file"),
        (lambda content, lines: content[:-20], "cut short"),
        (lambda content, lines: as_file(lines[:-1]), "not the length"),
        (lambda content, lines: as_file([lines[0] | {"version": 2}]), "newer Datapad"),
        (lambda content, lines: as_file([lines[0] | {"tables": {}}, *lines[1:]]), "no play state"),
        (lambda content, lines: as_file([*lines[:-1], lines[-1] | {"rolls": [{}]}]), "rolls.0.total"),
        (lambda content, lines: gzip.compress(as_file(lines[:1]) + b" " * 3_000_000), "larger, unpacked"),
        (lambda content, lines: gzip.compress(b"\n" * 3_000_000), "larger, unpacked"),
    ],
)
def test_a_bad_file_is_refused_and_leaves_nothing(played, damage, reason):
    content = exported(played, played.gm, played.campaign)
    response = upload(played, damage(content, lines_of(content)))
    assert (response.status_code, Campaign.objects.count()) == (422, 1)
    assert reason in response.text


def test_blank_lines_are_passed_over(played):
    lines = as_file(lines_of(exported(played, played.gm, played.campaign)))
    upload(played, b"\n" + lines.replace(b"\n", b"\r\n \r\n"))
    assert battle(Campaign.objects.exclude(pk=played.campaign.pk).get()) == battle(played.campaign)


def test_junk_in_any_field_is_refused_or_gives_a_campaign_that_opens(played):
    content = exported(played, played.gm, played.campaign)

    @given(st.data())
    def check(data):
        lines = lines_of(content)
        found = places(lines)
        container, key = found[data.draw(st.integers(0, len(found) - 1))]
        container[key] = data.draw(JUNK)
        response = upload(played, as_file(lines))
        assert response.status_code in (302, 422)
        for page in ("", "log/", "fight/", "stash/") if response.status_code == 302 else ():
            assert played.client(played.stranger).get(response.url + page).status_code == 200

    check()
