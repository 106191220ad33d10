from django.contrib import admin
from django.urls import include, path

from project import views

urlpatterns = [
    path("", include("characters.urls")),
    path("", include("combat.urls")),
    path("accounts/", include("project.accounts.urls")),
    path("admin/", admin.site.urls),
    path("healthz", views.healthz, name="healthz"),
]

handler500 = views.server_error
