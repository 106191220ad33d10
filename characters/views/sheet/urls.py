from django.urls import path

from characters.views.sheet import deeds, explain, gear, personal, play, talents

urlpatterns = [
    path("", play.play, name="character"),
    path("do/<slug:deed>/", deeds.do, name="character-do"),
    path("numbers/<str:key>/", explain.number, name="character-number"),
    path("entries/<slug:slug>/", explain.entry, name="character-entry"),
    path("adjust/", explain.adjustment, name="character-adjust"),
    path("talents/", talents.talents, name="character-talents"),
    path("gear/", gear.gear, name="character-gear"),
    path("gear/shop/", gear.shop, name="character-shop"),
    path("gear/custom/", gear.custom_item, name="character-custom-item"),
    path("gear/<int:row>/", gear.item, name="character-item"),
    path("notes/", personal.notes, name="character-notes"),
    path("history/", personal.history, name="character-history"),
    path("portrait.webp", personal.portrait, name="character-portrait"),
    path("portrait/", personal.change_portrait, name="character-change-portrait"),
]
