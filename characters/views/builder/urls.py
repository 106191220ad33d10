from django.urls import path

from characters.views.builder import level, overview

urlpatterns = [
    path("", overview.overview, name="build"),
    path("describe/", overview.describe, name="build-describe"),
    path("score/", overview.set_score, name="build-score"),
    path("method/", overview.set_score_method, name="build-method"),
    path("suggest/", overview.fill_suggested, name="build-suggest"),
    path("waiver/", overview.set_waiver, name="build-waiver"),
    path("take/", level.take_level, name="level-take"),
    path("<int:number>/", level.level, name="level"),
    path("<int:number>/class/", level.choose_class, name="level-classes"),
    path("<int:number>/change/", level.change_class, name="level-change"),
    path("<int:number>/hit-points/", level.set_hit_die, name="level-hit-points"),
    path("<int:number>/drop/", level.drop_level, name="level-drop"),
    path("<int:number>/pick/", level.pick, name="level-pick"),
]
