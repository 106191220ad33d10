"""A campaign that has one of everything, for the tests that span the whole product.

Every text in it carries a mark that needs escaping, so a page shows at a glance whose data it holds.
"""

import io
import re

from PIL import Image

from characters.actions import (
    adjustments,
    calls,
    campaigns,
    gear,
    homebrew,
    invitations,
    personal,
    play,
    rolling,
    roster,
    stash,
)
from characters.actions.campaign_notes import save_campaign_notes
from characters.actions.improvements import buy_improvements
from characters.actions.library import save_edits
from characters.actions.new_character import store_character
from characters.actions.write import Actor, campaign_write, table_write
from characters.models import CalledCheck, Campaign, Character, Member, Notes
from characters.models.library.desk import Edit, campaign_pack, character_pack
from characters.models.loading import sheet_of, sheets_of
from characters.rules.dice import RandomDice
from characters.rules.entries import Feature
from combat.actions import attacks, combatants, encounters, opponents
from project.models import User
from tests.building import hero

# In what only GMs may see, and in what only a character's player and GMs may see.
GM_SECRET = "hushhush"
DIARY = "deardiary"
MARKUP = '"><x-injected>'


def picture(color="teal"):
    file = io.BytesIO()
    Image.new("RGB", (64, 48), color).save(file, "PNG")
    file.name = "portrait.png"
    file.seek(0)
    return file


def as_(user):
    return Actor(user.pk)


class World:
    """`gm` runs `campaign`, where `owner` plays `hero` and `mate` plays `friend`. A fight is on."""

    def __init__(self, mark="zorba", prefix=""):
        self.mark = mark
        self.gm, self.owner, self.mate = (
            User.objects.create_user(prefix + n) for n in ("gm", "owner", "mate")
        )
        self.campaign = campaigns.create_campaign(as_(self.gm), self.text("Rim"), "saga-d6")
        for user in (self.owner, self.mate):
            Member.objects.create(campaign=self.campaign, user=user)
        self.invitation = invitations.invite(as_(self.gm), self.campaign.pk)
        self.add_homebrew()
        self.add_characters()
        self.add_belongings()
        self.add_fight()
        self.add_table_talk()
        self.add_deleted()

    def text(self, words):
        return f"{self.mark} {words}{MARKUP}"

    def secret(self, words):
        return self.text(f"{GM_SECRET} {words}")

    def character(self, user, classes, name, **options):
        with campaign_write(as_(user), self.campaign.pk) as write:
            return store_character(write, hero(classes, name=name, **options))

    def add_homebrew(self):
        self.feat = Feature(slug=f"{self.mark}-knack", name=self.text("Knack"), kind="feat")
        hidden = Feature(
            slug=f"{self.mark}-{GM_SECRET}", name=self.secret("Trick"), kind="feat", status="hidden"
        )
        edits = [Edit(None, self.feat), Edit(None, hidden)]
        save_edits(as_(self.gm), campaign_pack(self.campaign), edits, "Added")

    def add_characters(self):
        self.hero = self.character(
            self.owner,
            "scout 4, scoundrel 3, jedi",
            self.text("Kira"),
            species="human",
            dex=16,
            has=f"{self.feat.slug} dodge force-sensitivity force-training surge strike bolt lost-art",
            gear="blaster-pistol combat-jumpsuit medpac",
        )
        self.heirloom = Feature(slug=f"{self.mark}-heirloom", name=self.text("Heirloom"), kind="feat")
        save_edits(as_(self.gm), character_pack(self.hero), [Edit(None, self.heirloom)], "Added")
        self.friend = self.character(
            self.mate, "soldier 2", self.text("Dak"), species="wookiee", gear="knife"
        )
        self.veteran = self.character(self.owner, "noble", self.text("Old Ben"))
        roster.retire_character(as_(self.owner), self.veteran.pk, True)
        with table_write(as_(self.owner), None) as write:
            self.loner = store_character(write, hero("scoundrel 2", name=self.text("Loner")))
        self.npc = self.character(
            self.gm, "soldier 3", self.secret("Assassin"), npc=True, gear="blaster-pistol"
        )
        self.trooper = opponents.add_to_library(
            as_(self.gm),
            self.campaign.pk,
            hero("nonheroic 4", name=self.text("Trooper"), npc=True, gear="knife"),
        )
        self.bare = self.character(self.gm, "", self.secret("Beast"), npc=True)
        idea = Feature(slug="", name=self.text("Idea"), kind="feat")
        self.proposal = homebrew.propose(as_(self.owner), self.hero.pk, 1, "feat", idea)

    def add_belongings(self):
        pk, campaign = self.hero.pk, self.campaign.pk
        gear.change_credits(as_(self.owner), pk, 5000, 1, self.text("pay"))
        gear.add_custom(as_(self.owner), pk, name=self.text("Locket"), quantity=1, note=self.text("engraved"))
        adjustments.adjust(as_(self.owner), pk, "will", 1, self.text("resolve"))
        improvement = sheet_of(self.hero).library.entries["strike"].improvements[0]
        buy_improvements(as_(self.owner), pk, {("strike", improvement.slug): 1})
        personal.save_notes(as_(self.owner), pk, self.text(DIARY), Notes().version)
        personal.save_notes(as_(self.gm), self.npc.pk, self.secret("plans"), Notes().version)
        personal.set_portrait(as_(self.owner), pk, personal.encoded_portrait(picture()))
        stash.add_to_stash(as_(self.gm), campaign, self.text("Crate"), 3, self.text("sealed"))
        stash.change_stash_credits(as_(self.gm), campaign, 100)

    def add_fight(self):
        gm, campaign = self.gm, self.campaign.pk
        self.prepared, self.fight = (
            encounters.create_encounter(as_(gm), campaign, self.secret(name), self.secret("tactics"))
            for name in ("Later", "Ambush")
        )
        for encounter in (self.prepared, self.fight):
            combatants.add_opponents(as_(gm), encounter.pk, self.trooper.pk, 2)
            combatants.add_opponents(as_(gm), encounter.pk, self.npc.pk, hidden=True)
        encounters.edit_encounter(as_(gm), self.fight.pk, applying="on tap")
        first = {f"c-{self.hero.pk}": 99, f"c-{self.friend.pk}": 98}
        encounters.start_encounter(as_(gm), self.fight.pk, [self.hero.pk, self.friend.pk], typed=first)
        self.hero_seat, self.trooper_seat, self.hidden_seat = (
            self.fight.combatants.filter(character=each).first()
            for each in (self.hero, self.trooper, self.npc)
        )
        plan = attacks.Plan(targets=[self.trooper_seat.key], dice="19", damage_dice="1,1,1")
        self.attack = attacks.attack(
            as_(self.owner), self.hero.pk, next(iter(sheet_of(self.hero).weapons)), plan
        )
        rolling.roll_check(as_(self.owner), self.hero.pk, "skill.pilot", dice="11")
        self.event = play.change_hit_points(as_(self.owner), self.hero.pk, "damage", 3)

    def add_table_talk(self):
        gm, campaign = self.gm, self.campaign.pk
        for secret, text in ((False, self.text("so far")), (True, self.secret("twist"))):
            save_campaign_notes(as_(gm), campaign, secret, text, Notes().version)
        request = calls.Request([self.hero.pk, self.friend.pk], "skill.perception", dc=15)
        calls.call_for_check(as_(gm), campaign, request, RandomDice(1), "outcome")
        self.call = CalledCheck.objects.get(campaign=campaign)

    def add_deleted(self):
        self.deleted_hero = self.character(self.owner, "scout", self.text("Gone"))
        roster.delete_character(as_(self.owner), self.deleted_hero.pk)
        self.deleted_campaign = campaigns.create_campaign(as_(self.gm), self.text("Over"), "saga")
        campaigns.delete_campaign(as_(self.gm), self.deleted_campaign.pk)
        self.campaign = Campaign.objects.get(pk=self.campaign.pk)


def numbers(sheet):
    """What a player reads off a sheet."""
    return {
        "hit points left": sheet.hit_points.total - sheet.play.damage,
        # A weapon's key holds its row's id, which an import changes.
        **{
            re.sub(r"\.p\d+", f".{title}", key): number.total
            for key, (title, number) in sheet.numbers.items()
        },
    }


def every_sheet():
    characters = list(Character.objects.select_related("campaign").order_by("pk"))
    return {c.name: numbers(sheet) for c, sheet in zip(characters, sheets_of(characters), strict=True)}
