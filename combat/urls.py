from django.urls import URLPattern, URLResolver, path

from combat.views import lab

urlpatterns: list[URLPattern | URLResolver] = [
    path("dice/", lab.dice_lab, name="dice-lab"),
]
