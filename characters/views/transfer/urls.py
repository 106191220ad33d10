from django.urls import include, path

from characters.views.transfer import exporting, importing, printing, tables

character = [
    path("export/", exporting.export_page, name="character-export"),
    path("export/json/", exporting.export_json, name="character-json"),
    path("export/text/", exporting.export_stat_block, {"ending": "txt"}, name="character-text"),
    path("export/markdown/", exporting.export_stat_block, {"ending": "md"}, name="character-markdown"),
    path("print/", printing.print_character, name="character-print"),
]
campaign = [
    path("export/", tables.export_page, name="campaign-export"),
    path("export/party/", tables.party_csv, name="party-csv"),
    path("export/log/", tables.log_csv, name="log-csv"),
    path("print/", printing.print_party, name="party-print"),
]

urlpatterns = [
    path("import/", importing.import_page, name="import"),
    path("characters/<int:pk>/", include(character)),
    path("campaigns/<int:pk>/", include(campaign)),
]
