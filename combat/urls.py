from django.urls import URLPattern, URLResolver, include, path

from combat.views import (
    advisor,
    attack,
    controls,
    encounters,
    forecast,
    lab,
    odds,
    opponents,
    printing,
    sample,
    tracker,
)

character = [
    path("attack/<str:key>/", attack.attack, name="attack"),
    path("attacks/", attack.unfinished, name="unfinished-attacks"),
    path("assist/", attack.assist, name="assist"),
    path("figures/", opponents.edit_figures, name="opponent-figures"),
    path("odds/<str:key>/", odds.attack_odds, name="attack-odds"),
    path("chances/<str:key>/", odds.check_odds, name="check-odds"),
    path("advisor/<str:slug>/", advisor.advisor, name="advisor"),
    path("advisor/<str:slug>/buy/", advisor.buy, name="advisor-buy"),
]

campaign = [
    path("fight/", tracker.fight, name="fight"),
    path("fight/display/", tracker.display, name="fight-display"),
    path("encounters/", encounters.encounter_list, name="encounters"),
    path("encounters/new/", encounters.create, name="encounter-new"),
    path("opponents/", opponents.library, name="opponents"),
    path("opponents/classes/", opponents.new_opponent, name="opponent-from-classes"),
    path("opponents/bare/", opponents.new_opponent, {"bare": True}, name="opponent-bare"),
    path("opponents/shipped/", opponents.copy_shipped, name="opponent-shipped"),
]

encounter = [
    path("", encounters.encounter_page, name="encounter"),
    path("edit/", encounters.edit, name="encounter-edit"),
    path("copy/", encounters.copy, name="encounter-copy"),
    path("delete/", encounters.delete, name="encounter-delete"),
    path("add/", encounters.add, name="encounter-add"),
    path("start/", encounters.start, name="encounter-start"),
    path("end/", encounters.end, name="encounter-end"),
    path("next/", controls.next_turn, name="encounter-next"),
    path("reroll/", controls.reroll, name="encounter-reroll"),
    path("change/", controls.change, name="encounter-change"),
    path("effect/", controls.effect, name="encounter-effect"),
    path("forecast/", forecast.forecast, name="forecast"),
    path("print/", printing.print_encounter, name="encounter-print"),
]

urlpatterns: list[URLPattern | URLResolver] = [
    path("dice/", lab.dice_lab, name="dice-lab"),
    path("campaigns/sample/", sample.sample_campaign, name="sample-campaign"),
    path("characters/<int:pk>/", include(character)),
    path("campaigns/<int:pk>/", include(campaign)),
    path("encounters/<int:pk>/", include(encounter)),
    path("attacks/<slug:key>/", attack.pending_attack, name="pending-attack"),
    path("combatants/<slug:key>/", controls.combatant, name="combatant"),
    path("combatants/<slug:key>/ready/", controls.ready, name="combatant-ready"),
    path("combatants/<slug:key>/edit/", controls.edit_combatant, name="combatant-edit"),
]
