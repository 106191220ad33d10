"""The site's packs in Django admin. Homebrew belongs to its campaign or character, and never shows here."""

from django.contrib import admin
from django.contrib.auth.admin import GroupAdmin  # noqa: F401 (registers Group, to be unregistered below)
from django.contrib.auth.models import Group

from characters.admin.entries import EntryAdmin
from characters.admin.packs import PackAdmin
from characters.models import Pack
from characters.models.library.entry import Entry
from characters.models.library.storage import model_of
from characters.rules.entries import KINDS

admin.site.site_header = admin.site.site_title = "Datapad admin"
admin.site.index_template = "library/admin_index.html"
admin.site.app_index_template = "library/admin_index.html"
admin.site.disable_action("delete_selected")
# The one group that means anything is found by its name, so it is not for renaming.
admin.site.unregister(Group)

admin.site.register(Pack, PackAdmin)
admin.site.register([Entry, *map(model_of, KINDS.values())], EntryAdmin)
