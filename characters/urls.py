from django.urls import URLPattern, URLResolver, include, path

from characters.views import compendium

urlpatterns: list[URLPattern | URLResolver] = [
    path("", include("characters.views.campaign.urls")),
    path("compendium/", compendium.compendium, name="compendium"),
    path("compendium/<slug:slug>/", compendium.compendium_entry, name="compendium-entry"),
]
