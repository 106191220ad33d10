from django.urls import URLPattern, URLResolver, path

from combat.views import advisor, forecast, lab, odds, printing

urlpatterns: list[URLPattern | URLResolver] = [
    path("dice/", lab.dice_lab, name="dice-lab"),
    path("characters/<int:pk>/odds/<str:key>/", odds.attack_odds, name="attack-odds"),
    path("characters/<int:pk>/chances/<str:key>/", odds.check_odds, name="check-odds"),
    path("characters/<int:pk>/advisor/<str:slug>/", advisor.advisor, name="advisor"),
    path("characters/<int:pk>/advisor/<str:slug>/buy/", advisor.buy, name="advisor-buy"),
    path("encounters/<int:pk>/forecast/", forecast.forecast, name="forecast"),
    path("encounters/<int:pk>/print/", printing.print_encounter, name="encounter-print"),
]
