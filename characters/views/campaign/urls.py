from django.urls import include, path

from characters.views.campaign import home, invitations, log, party

campaign = [
    path("", party.party, name="campaign"),
    path("log/", log.log, name="campaign-log"),
    path("invite/", invitations.invite, name="campaign-invite"),
    path("invite/<int:invitation>/revoke/", invitations.revoke, name="invitation-revoke"),
]

urlpatterns = [
    path("", home.home, name="home"),
    path("campaigns/new/", home.new_campaign, name="campaign-new"),
    path("campaigns/<int:pk>/", include(campaign)),
    path("join/<slug:token>/", invitations.join, name="join"),
    path("events/<uuid:key>/undo/", log.undo_event, name="undo"),
]
