"""The Play tab."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any
from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from characters.actions.adjustments import described
from characters.actions.play import condition_words
from characters.actions.state import second_wind_obstacle
from characters.compendium.figures import counted
from characters.compendium.index import automation
from characters.models.access import Access
from characters.models.event import character_events
from characters.models.play import effect_key
from characters.rules.choices import Active
from characters.rules.entries import ForcePower, FormulaTalent
from characters.rules.sentences import kind_name, target_phrase
from characters.rules.sheet import Sheet
from characters.rules.tables import HALF_SPEED_STEP, HELPLESS_STEP
from characters.rules.vocabulary import DURATIONS, RESETS, TARGETS
from characters.views.drawing import joined
from characters.views.sheet import markup
from characters.views.sheet.attacks import attack_rows, tight
from characters.views.sheet.frame import opened, tab_page
from characters.views.sheet.markup import tile

_LEFT_TO_THE_TABLE = {"reminder": " · not automated", "partly": " · partly automated"}


def _vitals(sheet: Sheet) -> dict[str, Any]:
    play, most, left = sheet.play, sheet.hit_points.total, sheet.current_hit_points
    down = sheet.is_down and not play.dead
    flags = [
        (play.dead, "Destroyed" if sheet.droid else "Dead"),
        (down, "Disabled" if sheet.droid else "Unconscious"),
        (play.persistent, "Persistent condition"),
        (sheet.is_heavy_laden, "Straining under the load" if sheet.load.is_straining else "Heavy load"),
    ]
    conditions = (toggle.feature.name for toggle in sheet.conditions.values() if toggle.active)
    step = play.condition
    return {
        "left": str(left),
        "most": str(most),
        "low": str(most / 4),
        "high": str(most / 2),
        "bonus": str(play.bonus_hit_points or ""),
        "dead": play.dead,
        "down": down,
        "flags": [*(flag for holds, flag in flags if holds), *sheet.wound_states, *conditions],
        "condition": condition_words(step) + ", half speed" * (step == HALF_SPEED_STEP),
        "track": joined('<i class="on"></i>' if each < step else "<i></i>" for each in range(HELPLESS_STEP)),
        "hindered": step > 0,
    }


def _defense_tiles(base: str, sheet: Sheet) -> Iterator[str]:
    if sheet.ruleset.d20:
        yield tile(base, "reflex", "Reflex", sheet.reflex.total)
        yield tile(base, "fortitude", "Fortitude", sheet.fortitude.total)
        yield tile(base, "will", "Will", sheet.will.total)
        yield tile(base, "threshold", "Threshold", sheet.threshold.total)
    else:
        yield tile(base, "bab", "BAB", sheet.bab.signed)
        yield tile(base, "bdb", "Base Defense", sheet.bdb.signed)
        yield tile(base, "speed", "Speed", sheet.speed.total)


def _other_tiles(base: str, sheet: Sheet) -> Iterator[str]:
    if sheet.ruleset.d20:
        yield tile(base, "bab", "BAB", sheet.bab.signed)
        if sheet.ruleset.pools:
            yield tile(base, "bdb", "Base Defense", sheet.bdb.signed)
        yield tile(base, "flat_footed", "Flat-footed", sheet.flat_footed.total)
        yield tile(base, "grapple", "Grapple", sheet.grapple.signed)
        yield tile(
            base, "speed", "Speed", sheet.speed.total, f"run {sheet.speed.total * sheet.run_multiplier}"
        )
        yield tile(base, "heroic_level", "Heroic level", sheet.heroic_level)
    if not sheet.ruleset.d20 or sheet.level != sheet.heroic_level:
        yield tile(base, "level", "Level", sheet.level)
    if sheet.damage_reduction.total:
        yield tile(base, "damage_reduction", "DR", sheet.damage_reduction.total)
    if most := sheet.shields.most.total:
        yield tile(base, "shields", "Shields", sheet.shields.left, f"of {most}")


def _running(sheet: Sheet, active: Active) -> tuple[str, str, str]:
    name = active.label or sheet.library.name(active.entry) or "Bonus"
    lasts = DURATIONS[active.lasts]
    if active.rounds_left is not None:
        lasts = f"{counted(active.rounds_left, 'round')} left"
    if active.target in TARGETS:
        lasts = (
            f"{active.amount:+d} to {target_phrase(active.target, active.subject, sheet.library)}, {lasts}"
        )
    return effect_key(active), name, lasts


def _toggles(sheet: Sheet) -> dict[str, Any]:
    own, common = list[str](), list[str]()
    for slug, toggle in sheet.toggles.items():
        feature = toggle.feature
        # Using a power or a formula talent is what starts it.
        if isinstance(feature, ForcePower | FormulaTalent) or not (toggle.most or toggle.active):
            continue
        note = (
            f"{sheet.uses[slug].left} left"
            if slug in sheet.uses
            else feature.cost_in_points * (feature.cost_in_points not in feature.name)
        )
        (common if feature.everyone else own).append(markup.toggle_control(toggle, note))
    stun = (
        markup.chip(
            f"stun-{key}", f"{line.possession.id}:{int(not line.stun)}", f"{line.name} on stun", line.stun
        )
        for key, line in sheet.weapons.items()
        if line.possession and line.weapon and line.weapon.stun == "setting"
    )
    return {
        "own": joined(own),
        "common": joined(common),
        "conditions": joined(map(markup.toggle_control, sheet.conditions.values())),
        "stun": joined(stun),
    }


def _use_rows(base: str, sheet: Sheet, powers: bool, can_edit: bool) -> Iterator[str]:
    for slug, line in sheet.uses.items():
        feature = line.feature
        if isinstance(feature, ForcePower) != powers:
            continue
        shown = f"{line.left}/{line.most}"
        count = markup.stepper(
            slug, feature.name, shown, -1 if line.left else None, 1 if line.spent else None
        )
        count = count if can_edit else f"<b>{shown}</b>"
        if isinstance(feature, ForcePower):
            tiers = f"DC {'/'.join(str(tier.dc) for tier in feature.tiers)}" if feature.tiers else ""
            against = f"against {feature.against.title()}" if feature.against else ""
            note = " · ".join(filter(None, (tiers, against, feature.side and f"{feature.side} side")))
            yield markup.attack_row(base, slug, feature.name, note, count, can_edit)
        else:
            note = f"{line.most} {RESETS.get(feature.resets, 'in all')}"
            yield f"<li>{markup.entry_link(base, slug, feature.name, note)}{count}</li>"


def _points(sheet: Sheet) -> Iterator[tuple[str, str, str, str, str]]:
    """Each kind of point: its deed, its number's key, its name, a note and how many there are."""
    dice, sides = sheet.force_point_dice
    rolled = f"adds the best of {dice}d{sides}" if dice > 1 else f"adds 1d{sides}"
    if sheet.force_points.most.total or sheet.force_points.left:
        yield "force-points", "force_points", "Force Points", rolled, str(sheet.force_points.left)
    if most := sheet.destiny_points.most.total:
        yield (
            "destiny-points",
            "destiny_points",
            "Destiny Points",
            f"of {most}",
            str(sheet.destiny_points.left),
        )
    fallen = ": fallen" * (sheet.play.dark_side >= sheet.most_dark_side)
    yield (
        "dark-side",
        "dark_side",
        "Dark Side Score",
        f"of {sheet.most_dark_side}{fallen}",
        str(sheet.play.dark_side),
    )


def _feature_rows(base: str, sheet: Sheet) -> Iterator[str]:
    for entry in sheet.noted:
        note = kind_name(entry) + _LEFT_TO_THE_TABLE.get(automation(entry), "")
        yield f"<li>{markup.entry_link(base, entry.slug, entry.name, note)}</li>"
    for name, held in sheet.features:
        feature = held.feature
        note = feature.kind + _LEFT_TO_THE_TABLE.get(automation(feature), "")
        title = f"{name} × {held.times}" if held.times > 1 else name
        yield f"<li>{markup.entry_link(base, feature.slug, title, note)}</li>"


@lru_cache(maxsize=128)
def _steady_parts(base: str, sheet: Sheet, can_edit: bool) -> dict[str, Any]:
    """The bulk of the tab, which the commonest edits leave as it is. It is given `Sheet.steady`."""
    defense = None
    if sheet.ruleset.pools:
        name, pool = sheet.defense
        defense = {"name": name, "shown": tight(pool.rolled.bound(sheet.formula_values))}
    return {
        "defenses": joined(_defense_tiles(base, sheet)),
        "defense": defense,
        "attacks": joined(attack_rows(base, sheet, can_edit)),
        "toggles": _toggles(sheet) if can_edit else None,
        "running": [_running(sheet, active) for active in sheet.play.actives],
        "powers": joined(_use_rows(base, sheet, True, can_edit)),
        "uses": joined(_use_rows(base, sheet, False, can_edit)),
        "abilities": markup.ability_tiles(base, sheet, can_edit),
        "skills": markup.skill_rows(base, sheet, can_edit),
        "numbers": joined(_other_tiles(base, sheet)),
        "features": joined(_feature_rows(base, sheet)),
        "adjustments": [(str(a.id), described(a, sheet), a.reason) for a in sheet.choices.adjustments],
    }


def draw(request: HttpRequest, access: Access, sheet: Sheet, **more: Any) -> HttpResponse:
    d20 = sheet.ruleset.d20
    return tab_page(
        request,
        access,
        sheet,
        "play",
        vitals=_vitals(sheet),
        points=list(_points(sheet)) if d20 else (),
        no_second_wind=second_wind_obstacle(sheet) if d20 else "",
        **_steady_parts(access.character.get_absolute_url(), sheet.steady, access.can_edit),
        **more,
    )


@require_safe
def play(request: HttpRequest, pk: int) -> HttpResponse:
    access, sheet = opened(request, pk)
    event = None
    # Without JavaScript, a roll comes back as a redirect that names its event.
    if key := request.GET.get("roll"):
        try:
            event = character_events(access).filter(key=UUID(key), kind__in=("check", "roll")).first()
        except ValueError:
            raise Http404 from None
    return draw(request, access, sheet, event=event)
