"""Signing in, and carrying a form across a sign-in that had expired when it was sent."""

from collections.abc import Callable
from typing import Any

from django.contrib.auth import middleware, views
from django.contrib.auth.forms import AuthenticationForm
from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from project.accounts.forms import SignInForm
from project.accounts.signup import has_admin, sign_up_is_open

SALT = "form sent while signed out"
TEMPLATE = "accounts/login.html"


def _context(kept: str) -> dict[str, Any]:
    return {"kept": kept, "has_admin": has_admin(), "sign_up_is_open": sign_up_is_open()}


class LoginRequired(middleware.LoginRequiredMiddleware):
    def handle_no_permission(self, request: HttpRequest, view_func: Callable[..., Any]) -> Any:
        if request.headers.get("HX-Request"):
            # The page stays as it is, typing and all, and offers sign-in in a new tab.
            return HttpResponse("You are signed out.", status=401, content_type="text/plain")
        if request.method != "POST":
            return super().handle_no_permission(request, view_func)
        # A redirect would drop the form. It has passed the CSRF check, so it came from one of our pages.
        fields = [
            (name, value)
            for name, values in request.POST.lists()
            for value in values
            if name != "csrfmiddlewaretoken" and "password" not in name
        ]
        form = {"action": request.get_full_path(), "fields": fields, "had_files": bool(request.FILES)}
        context = _context(signing.dumps(form, salt=SALT))
        return render(request, TEMPLATE, {**context, "form": SignInForm(request)}, status=401)


class SignIn(views.LoginView):
    template_name = TEMPLATE
    form_class = SignInForm
    http_method_names = ["get", "head", "post"]

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(**kwargs, **_context(self.request.POST.get("kept", "")))

    def form_valid(self, form: AuthenticationForm) -> HttpResponse:
        onward = super().form_valid(form)
        try:
            kept = signing.loads(self.request.POST.get("kept", ""), salt=SALT)
        except signing.BadSignature:
            return onward
        return render(self.request, "accounts/send_again.html", kept)
