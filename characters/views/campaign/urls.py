from django.urls import include, path

from characters.views.campaign import (
    awards,
    calls,
    home,
    invitations,
    log,
    notes,
    party,
    roster,
    settings,
    stash,
)

campaign = [
    path("", party.party, name="campaign"),
    path("log/", log.log, name="campaign-log"),
    path("invite/", invitations.invite, name="campaign-invite"),
    path("invite/<int:invitation>/revoke/", invitations.revoke, name="invitation-revoke"),
    path("bring/", roster.bring, name="campaign-bring"),
    path("award/", awards.award, name="campaign-award"),
    path("rest/", awards.rest, name="campaign-rest"),
    path("call/", calls.call, name="call"),
    path("call/<uuid:key>/close/", calls.close, name="call-close"),
    path("notes/", notes.notes, name="campaign-notes"),
    path("notes/shared/", notes.save, {"secret": False}, name="shared-notes"),
    path("notes/private/", notes.save, {"secret": True}, name="private-notes"),
    path("stash/", stash.stash, name="stash"),
    path("stash/add/", stash.add_loot, name="stash-add"),
    path("stash/credits/", stash.stash_credits, name="stash-credits"),
    path("stash/take/", stash.take, name="stash-take"),
    path("settings/", settings.settings, name="campaign-settings"),
    path("rename/", settings.rename, name="campaign-rename"),
    path("members/<int:user>/role/", settings.role, name="member-role"),
    path("members/<int:user>/remove/", settings.remove, name="member-remove"),
    path("leave/", settings.leave, name="campaign-leave"),
    path("delete/", settings.delete, name="campaign-delete"),
    path("restore/", settings.restore, name="campaign-restore"),
]

character = [
    path("manage/", roster.manage, name="character-manage"),
    path("move/", roster.move, name="character-move"),
    path("copy/", roster.copy, name="character-copy"),
    path("retire/", roster.retire, {"retired": True}, name="character-retire"),
    path("return/", roster.retire, {"retired": False}, name="character-return"),
    path("hand-on/", roster.hand_on, name="character-hand-on"),
    path("lend/", roster.lend, name="character-lend"),
    path("delete/", roster.delete, name="character-delete"),
    path("restore/", roster.restore, name="character-restore"),
    path("give/", stash.give, name="character-give"),
]

urlpatterns = [
    path("", home.home, name="home"),
    path("campaigns/new/", home.new_campaign, name="campaign-new"),
    path("campaigns/<int:pk>/", include(campaign)),
    path("characters/<int:pk>/", include(character)),
    path("join/<slug:token>/", invitations.join, name="join"),
    path("events/<uuid:key>/undo/", log.undo_event, name="undo"),
]
