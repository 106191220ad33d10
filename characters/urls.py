from django.urls import URLPattern, URLResolver, include, path

from characters.views import compendium
from characters.views.builder.new import new_character

urlpatterns: list[URLPattern | URLResolver] = [
    path("", include("characters.views.campaign.urls")),
    path("", include("characters.views.transfer.urls")),
    path("characters/new/", new_character, name="character-new"),
    path("characters/<int:pk>/build/", include("characters.views.builder.urls")),
    path("characters/<int:pk>/", include("characters.views.sheet.urls")),
    path("", include("characters.views.library.urls")),
    path("compendium/", compendium.compendium, name="compendium"),
    path("compendium/<slug:slug>/", compendium.compendium_entry, name="compendium-entry"),
]
