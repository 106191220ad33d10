from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LogoutView
from django.urls import path

from project.accounts import account, passwords, signin, signup

urlpatterns = [
    path("", account.account, name="account"),
    path("email/", account.change_email, name="change_email"),
    path("export/", account.export, name="export_account"),
    path("delete/", account.delete, name="delete_account"),
    path("login/", signin.SignIn.as_view(), name="login"),
    path("logout/", login_not_required(LogoutView.as_view()), name="logout"),
    path("first/<slug:token>/", signup.first_admin, name="first_admin"),
    path("signup/", signup.open_sign_up, name="sign_up"),
    path("password/", passwords.ChangePassword.as_view(), name="change_password"),
    path("password/forgot/", passwords.forgot, name="forgot_password"),
    path("password/link/", passwords.reset_link, name="reset_link"),
    path(
        "password/reset/<slug:uidb64>/<slug:token>/", passwords.ResetPassword.as_view(), name="reset_password"
    ),
]
