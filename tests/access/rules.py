"""Who may use each URL. A URL that is not listed here fails the walk.

A rule is about our campaign, its running fight, and `owner`'s character, unless `arguments` says otherwise.
"""

from typing import NamedTuple

from characters.models.library.revision import Revision

OWNER, GM, ADMIN = {"owner"}, {"gm"}, {"admin"}
EDITORS = OWNER | GM
TABLE = EDITORS | {"mate"}
SIGNED_IN = TABLE | ADMIN | {"other gm", "stranger"}
ANYONE = SIGNED_IN | {"anonymous"}
NOBODY = set()


class Rule(NamedTuple):
    """None means that the URL does not take that method."""

    get: set | None = None
    post: set | None = None


def shows(who):
    return Rule(get=who)


def does(who):
    return Rule(post=who)


def form(who):
    return Rule(who, who)


HOMEBREW = {
    "contents options entry-history history export example": shows(GM),
    "new entry entry-reset entry-delete import revert": form(GM),
    "entry-retire entry-reveal reveal": does(GM),
}

DECLARED = {
    # Accounts
    "healthz": shows(ANYONE),
    "login forgot_password admin:login": form(ANYONE),
    "logout": does(ANYONE),
    "join reset_password": form(ANYONE),  # whoever holds the link
    "first_admin sign_up": form(NOBODY),  # this site has an admin, and sign-up is closed
    "account export_account admin-password admin-password-done": shows(SIGNED_IN),
    "change_email change_password delete_account": form(SIGNED_IN),
    "reset_link": form(ADMIN),
    # Outside any campaign
    "dice-lab": shows(ANYONE),
    "home compendium compendium-entry": shows(SIGNED_IN),
    "campaign-new character-new import campaign-import": form(SIGNED_IN),
    "sample-campaign": does(SIGNED_IN),
    # A campaign
    "campaign campaign-log stash campaign-notes campaign-settings": shows(TABLE),
    "campaign-export party-csv log-csv party-print fight fight-display": shows(TABLE),
    "campaign-bring campaign-leave": form(TABLE),
    "stash-add stash-credits stash-take": form(TABLE),
    "shared-notes": does(TABLE),
    "house-rules": Rule(TABLE, GM),
    "campaign-invite campaign-award campaign-rest campaign-rename campaign-delete call member-remove": form(
        GM
    ),
    "member-role": form(GM),
    "invitation-revoke call-close private-notes campaign-restore": does(GM),
    "proposal-approve proposal-reject own-homebrew-adopt": does(GM),
    **{
        " ".join(f"{place}-{name}" for name in names.split()): rule
        for place in ("homebrew", "own-homebrew")
        for names, rule in HOMEBREW.items()
    },
    "undo": does(EDITORS),
    # A character
    "character character-number character-entry character-talents character-gear": shows(TABLE),
    "character-history character-portrait attack-odds check-odds advisor": shows(TABLE),
    "character-export character-text character-markdown character-print build level level-classes": shows(
        TABLE
    ),
    "character-json character-manage unfinished-attacks": shows(EDITORS),
    "character-adjust character-shop character-custom-item character-item character-notes": form(EDITORS),
    "character-change-portrait character-give attack assist propose": form(EDITORS),
    "character-do advisor-buy make-homebrew": does(EDITORS),
    "build-describe build-score build-method build-suggest": does(EDITORS),
    "level-take level-pick level-change level-hit-points level-drop": does(EDITORS),
    "character-move character-copy character-retire character-return character-lend": does(EDITORS),
    "build-waiver": does(GM),
    "character-hand-on": form(OWNER),
    "character-delete character-restore": does(OWNER),
    # Fights
    "campaign-file encounters opponents encounter forecast encounter-print": shows(GM),
    "opponent-from-classes opponent-bare opponent-figures combatant-edit": form(GM),
    "encounter-edit encounter-delete encounter-add encounter-start": form(GM),
    "encounter-end encounter-effect": form(GM),
    "encounter-new opponent-shipped encounter-copy encounter-next encounter-reroll encounter-change": does(
        GM
    ),
    "combatant combatant-ready": form(EDITORS),
    "pending-attack": Rule(TABLE, EDITORS),
}
RULES = {name: rule for names, rule in DECLARED.items() for name in names.split()}


def arguments(world, name, route):
    """Values for whichever arguments the route has."""
    subjects = {"characters": world.hero, "campaigns": world.campaign, "encounters": world.fight}
    subject = {
        "character-restore": world.deleted_hero,
        "character-return": world.veteran,
        "campaign-restore": world.deleted_campaign,
        "opponent-figures": world.bare,
        "encounter-start": world.prepared,
        "encounter-delete": world.prepared,
    }.get(name) or subjects.get(route.split("/")[0], world.hero)
    own = name.startswith("own-")
    entry = world.proposal if name.startswith("proposal-") else world.heirloom if own else world.feat
    keys = {
        "undo": world.event.key,
        "call-close": world.call.key,
        "pending-attack": world.attack.key,
        "character-number": "reflex",
        "check-odds": "skill.pilot",
    }
    return {
        "pk": subject.pk,
        "key": keys.get(name) or (world.hero_seat.key if name.startswith("combatant") else "strike"),
        "slug": entry.slug if "/homebrew/" in route else "strike",
        "revision": Revision.objects.filter(slug=entry.slug).latest("pk").pk,
        "invitation": world.invitation.pk,
        "token": world.invitation.token,
        "user": world.mate.pk,
        "row": world.hero.possessions.first().pk,
        "number": world.hero.levels.count() if name == "level-drop" else 2,
        "deed": "rest",
        "kind": "feat",
        "ending": "csv",
        "uidb64": "MQ",
    }
