from django.http import HttpResponse
from django.urls import path

from project import urls


def floor(request):
    """The least that a signed-in request can cost."""
    return HttpResponse(f"<p>{request.user.username}</p>")


# First, so that the floor does not pay for the length of the URL table and flatter every other page.
urlpatterns = [path("floor", floor), *urls.urlpatterns]
handler500 = urls.handler500
