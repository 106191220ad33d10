from django.contrib.auth import views as auth
from django.urls import path

from project.accounts import signup

urlpatterns = [
    path("login/", auth.LoginView.as_view(template_name="accounts/login.html"), name="login"),
    path("logout/", auth.LogoutView.as_view(), name="logout"),
    path("first/<slug:token>/", signup.first_admin, name="first_admin"),
    path("signup/", signup.open_sign_up, name="sign_up"),
]
