from django import forms
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from characters.models.access import campaign_seat
from characters.rules.refusal import Refusal
from characters.views.replies import go_to, posted, shows_and_takes
from characters.views.requests import actor_of, user_id
from characters.views.transfer.downloads import saved_as
from project.campaign_files.loading import import_campaign
from project.campaign_files.saving import campaign_file
from project.campaign_files.schema import ENDING


class CampaignFileForm(forms.Form):
    file = forms.FileField(label="Campaign file", help_text=f"Its name ends in {ENDING}.")


@require_safe
def export_campaign(request: HttpRequest, pk: int) -> StreamingHttpResponse:
    campaign = campaign_seat(user_id(request), pk, gm=True).campaign
    content = campaign_file(user_id(request), pk)
    return StreamingHttpResponse(content, "application/gzip", headers=saved_as(campaign.name, ENDING))


@shows_and_takes
def import_page(request: HttpRequest) -> HttpResponse:
    form = CampaignFileForm(posted(request), request.FILES or None)
    if form.is_valid():
        try:
            campaign = import_campaign(actor_of(request), form.cleaned_data["file"])
        except Refusal as refusal:
            form.add_error("file", str(refusal))
        else:
            news = "Imported. Invite your players, then give each hero to its player under Manage."
            return go_to(request, campaign.get_absolute_url(), news)
    return render(request, "import_campaign.html", {"form": form}, status=422 if form.errors else 200)
