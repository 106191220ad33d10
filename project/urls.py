from django.contrib import admin
from django.urls import include, path
from django.views.decorators.http import require_safe
from django.views.generic import RedirectView

from project import views
from project.campaign_files import views as campaign_files

to_change_password = RedirectView.as_view(pattern_name="change_password")

urlpatterns = [
    path("", include("characters.urls")),
    path("", include("combat.urls")),
    path("campaigns/import/", campaign_files.import_page, name="campaign-import"),
    path("campaigns/<int:pk>/export/file/", campaign_files.export_campaign, name="campaign-file"),
    path("accounts/", include("project.accounts.urls")),
    path("admin/password_change/", require_safe(to_change_password), name="admin-password"),
    path("admin/password_change/done/", require_safe(to_change_password), name="admin-password-done"),
    path("admin/", admin.site.urls),
    path("healthz", views.healthz, name="healthz"),
]

handler500 = views.server_error
