from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from characters.rules.dice import RandomDice
from characters.views.replies import go_to
from characters.views.requests import actor_of
from combat.actions.sample import create_sample


@require_POST
def sample_campaign(request: HttpRequest) -> HttpResponse:
    campaign = create_sample(actor_of(request), RandomDice())
    news = "You are the GM. Open a hero and tap an attack to roll it, or start the ambush under Fight."
    return go_to(request, campaign.get_absolute_url(), news)
