"""An encounter on paper: who is in it with room to pencil, then each opponent's numbers once."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from characters.transfer import stat_lines
from characters.transfer.printed import at_rest
from characters.views.transfer.printing import condition_track
from combat.models.encounter import Status
from combat.models.fighters import fighters_of, party_of
from combat.views.encounters import gm_encounter

# The order of battle has the defenses, and the rest of a block is not needed in a fight.
LEFT_OUT = {"Languages", "Possessions", "Defenses", "Abilities", "Base Defense"}


@require_safe
def print_encounter(request: HttpRequest, pk: int) -> HttpResponse:
    _, encounter = gm_encounter(request, pk)
    fighters = fighters_of(encounter)
    if encounter.status == Status.PREPARED:
        fighters = [*party_of(encounter.campaign), *fighters]
    rested = [at_rest(fighter.sheet.choices, fighter.sheet.library) for fighter in fighters]
    pairs = list(zip(fighters, rested, strict=True))
    opponents = {fighter.character.pk: sheet for fighter, sheet in pairs if fighter.character.npc}
    context = {
        "encounter": encounter,
        "back": encounter.get_absolute_url(),
        "d20": any(sheet.ruleset.d20 for sheet in rested),
        "fighters": [
            (fighter, sheet, condition_track(fighter.sheet.play.condition)) for fighter, sheet in pairs
        ],
        "blocks": [
            (
                stat_lines.title(sheet),
                [row for row in stat_lines.stat_lines(sheet) if row[0].label not in LEFT_OUT],
            )
            for sheet in opponents.values()
        ],
    }
    return render(request, "combat/print_encounter.html", context)
