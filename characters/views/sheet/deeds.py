"""The sheet's buttons and small forms. Each posts to `do/<deed>/`, which runs one action."""

import json
from collections.abc import Callable
from typing import NamedTuple

from django.forms import BaseForm
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from characters.actions import adjustments, gear, improvements, play, rolling
from characters.forms import sheet as forms
from characters.models import Event
from characters.views.replies import done, sent
from characters.views.requests import actor_of, is_htmx
from characters.views.sheet import gear as gear_tab
from characters.views.sheet import play as play_tab
from characters.views.sheet import talents as talents_tab
from characters.views.sheet.frame import as_left


class Deed(NamedTuple):
    action: Callable[..., Event]
    form: type[BaseForm] = forms.NoFields
    # The outcome is plain to see on the sheet, so only a screen reader is told of it.
    quiet: bool = False


PLAY = {
    "hit-points": Deed(play.change_hit_points, forms.HitPointsForm),
    "condition": Deed(play.move_on_track, forms.StepForm, quiet=True),
    "persistent": Deed(play.set_persistent, forms.SwitchForm, quiet=True),
    "survive": Deed(play.cheat_death, forms.SwitchForm),
    "wake": Deed(play.try_to_wake, forms.WakeForm),
    "recharge": Deed(play.recharge_shields),
    "second-wind": Deed(play.second_wind),
    "next-round": Deed(play.next_round),
    "catch-breath": Deed(play.catch_breath),
    "rest": Deed(play.rest),
    "force-points": Deed(play.change_force_points, forms.StepForm, quiet=True),
    "destiny-points": Deed(play.change_destiny_points, forms.StepForm, quiet=True),
    "trade-destiny": Deed(play.trade_destiny),
    "dark-side": Deed(play.change_dark_side, forms.StepForm, quiet=True),
    "atone": Deed(play.atone),
    "uses": Deed(play.change_uses, forms.SettingForm, quiet=True),
    "regain-power": Deed(play.regain_power, forms.KeyForm),
    "toggle": Deed(play.set_toggle, forms.SettingForm, quiet=True),
    "stun": Deed(gear.set_stun, forms.RowSettingForm, quiet=True),
    "end-effect": Deed(play.end_effect, forms.KeyForm, quiet=True),
    "unadjust": Deed(adjustments.remove_adjustment, forms.RowForm),
}
TALENTS = {
    "improve": Deed(improvements.buy_improvement, forms.ImprovementForm, quiet=True),
    "take-back": Deed(improvements.take_back, forms.ImprovementForm, quiet=True),
    "defend-with": Deed(improvements.choose_defense, forms.DefenseForm, quiet=True),
}
GEAR = {
    "credits": Deed(gear.change_credits, forms.CreditsForm),
    "equip": Deed(gear.equip, forms.RowSettingForm, quiet=True),
    "quantity": Deed(gear.change_quantity, forms.RowSettingForm),
    "part-with": Deed(gear.part_with, forms.PartWithForm),
}
ROLLS = {
    "check": Deed(rolling.roll_check, forms.CheckForm),
    "formula": Deed(rolling.roll_freely, forms.FormulaForm),
    "follow-up": Deed(rolling.follow_up, forms.FollowUpForm),
}
DEEDS = PLAY | TALENTS | GEAR | ROLLS


@require_POST
def do(request: HttpRequest, pk: int, deed: str) -> HttpResponse:
    if deed not in DEEDS:
        raise Http404
    action, form_class, quiet = DEEDS[deed]
    event = action(actor_of(request), pk, **sent(request, pk, form_class))
    base = f"/characters/{pk}/"
    if deed in ROLLS:
        if not is_htmx(request):
            return redirect(f"{base}?roll={event.key}")
        response = render(
            request, "characters/sheet/result.html", {"event": event, "base": base, "can_edit": True}
        )
        if event.changes:
            response["HX-Trigger"] = "changed"
        return response
    tab, path = (
        (play_tab, "")
        if deed in PLAY
        else (talents_tab, "talents/")
        if deed in TALENTS
        else (gear_tab, "gear/")
    )
    if request.headers.get("HX-Target") != "tab":
        return done(request, event.text, base + path)
    page: HttpResponse = tab.draw(request, *as_left(request, pk))
    page["HX-Trigger"] = json.dumps({"announce" if quiet else "toast": event.text})
    return page
