"""Combatants as finished values for one viewer. A secret is left out here, so no template can leak it."""

from typing import NamedTuple

from characters.actions.state import second_wind_obstacle
from characters.models.play import effect_key
from characters.rules.damage import SHIELD_LOSS, body_of
from characters.rules.dice import Kind
from characters.rules.sheet import Sheet
from characters.rules.tables import CONDITION_PENALTY, HELPLESS_STEP
from combat.actions.initiative import initiative_check
from combat.models.fighters import Fighter
from combat.rules import turns
from combat.rules.labels import effect_name, health, is_public
from combat.rules.options import options

METERS = {"unhurt": "100", "hurt": "70", "badly hurt": "30", "down": "0"}
TONES = {"unhurt": "muted", "hurt": "", "badly hurt": "warn", "down": "bad"}


class Badge(NamedTuple):
    text: str
    tone: str = ""


class Row(NamedTuple):
    key: str
    name: str
    initiative: str
    classes: str
    current: bool
    badges: list[Badge]
    # Hit points as "12/30" where they may be known, and otherwise a word.
    health: str
    tone: str
    meter: str
    defenses: list[tuple[str, str]]
    # A step that the row offers: its address and label.
    step: tuple[str, str] | None


def defense_names(d20: bool) -> list[str]:
    return ["Ref", "Fort", "Will", "Thr"] if d20 else ["Defensive"]


def defenses_of(sheet: Sheet) -> list[tuple[str, str]]:
    if sheet.ruleset.d20:
        values = [str(each.total) for each in (sheet.reflex, sheet.fortitude, sheet.will, sheet.threshold)]
    else:
        values = [str(sheet.defense[1].rolled.bound(sheet.formula_values))]
    return list(zip(defense_names(sheet.ruleset.d20), values, strict=True))


def _rounds(left: int | None) -> str:
    return "" if left is None else f" · {left} rd"


def _badges(fighter: Fighter, known: bool, is_gm: bool, effects: bool = True) -> list[Badge]:
    sheet, seat = fighter.sheet, fighter.combatant
    assert seat is not None
    play = sheet.play
    flags = [
        (seat.hidden, "hidden", "warn"),
        (is_gm and seat.numbers_shown, "numbers shown", ""),
        (seat.surprised, "surprised", "warn"),
        (seat.delaying, "delaying", "accent"),
        (seat.readied, "readied", "accent"),
    ]
    if known:
        step = play.condition if 0 < play.condition < HELPLESS_STEP else 0
        flags += [
            (play.dead, "destroyed" if sheet.droid else "dead", "bad"),
            (fighter.down and not play.dead, "disabled" if sheet.droid else "unconscious", "bad"),
            (step, f"track {CONDITION_PENALTY[step]}", "warn"),
            (play.bonus_hit_points, f"+{play.bonus_hit_points} bonus HP", "good"),
            *((True, name.lower(), "warn") for name in sheet.wound_states),
            (sheet.shields.left, f"SR {sheet.shields.left}", ""),
            (sheet.damage_reduction.total > 0, f"DR {sheet.damage_reduction.total}", ""),
        ]
    badges = [Badge(text, tone) for holds, text, tone in flags if holds]
    for active in play.actives if effects and not (fighter.character.npc and fighter.down) else ():
        entry = sheet.library.entries.get(active.entry)
        if is_gm or is_public(sheet, active) or (known and not (entry and entry.status == "hidden")):
            badges.append(Badge(effect_name(sheet, active) + _rounds(active.rounds_left)))
    return badges


def _step(fighter: Fighter, is_gm: bool) -> tuple[str, str] | None:
    seat, sheet = fighter.combatant, fighter.sheet
    assert seat is not None
    if sheet.play.dead and sheet.ruleset.d20 and sheet.force_points.left:
        return "survive", "Spend a Force Point to live"
    if seat.delaying:
        return "resume", "Act now" if is_gm else "Act next"
    return ("trigger", "Take the readied action") if seat.readied else None


def row(fighter: Fighter, is_gm: bool, effects: bool = True) -> Row:
    seat, body = fighter.combatant, body_of(fighter.sheet)
    assert seat is not None and (is_gm or not seat.hidden)
    known, word, encounter = is_gm or not fighter.veiled, health(body), seat.encounter
    kinds = {"down": body.down, "secret": seat.hidden, "pc": not fighter.character.npc}
    return Row(
        key=seat.key,
        name=fighter.name,
        initiative="–" if seat.initiative is None else str(seat.initiative),
        classes=" ".join(name for name, holds in kinds.items() if holds),
        current=encounter.running and seat.key == (encounter.turn if is_gm else encounter.shown_turn),
        badges=_badges(fighter, known, is_gm, effects),
        health=f"{body.hp}/{body.max_hp}" if known else word,
        tone=TONES[word],
        meter=str(100 * body.hp // body.max_hp) if known else METERS[word],
        defenses=defenses_of(fighter.sheet) if is_gm or (known and fighter.character.npc) else [],
        step=_step(fighter, is_gm) if is_gm else None,
    )


class OptionLine(NamedTuple):
    address: str
    name: str
    figures: str
    note: str
    closed: bool


class Panel(NamedTuple):
    """All that is needed to play one combatant."""

    row: Row
    about: str
    sheet_address: str
    assist_address: str
    stats: list[tuple[str, str]]
    options: list[OptionLine]
    effects: list[tuple[str, str]]
    ticks: list[tuple[str, bool]]
    steps: list[tuple[str, str]]
    has_turn: bool
    moment: str
    # The dice to roll, while its player can type real dice for initiative.
    initiative: str
    readied: str
    skills: list[tuple[str, str]]
    features: list[tuple[str, str]]


def _option_lines(fighter: Fighter, query: str) -> list[OptionLine]:
    lines = []
    for key, option in options(fighter.sheet).items():
        use = fighter.sheet.uses.get(key)
        note = option.closed or (f"{use.left} of {use.most} left" if use else "")
        address = f"/characters/{fighter.character.pk}/attack/{key}/{query}"
        lines.append(OptionLine(address, option.name, option.figures, note, bool(option.closed)))
    return lines


def _steps(fighter: Fighter, is_gm: bool) -> list[tuple[str, str]]:
    sheet, seat = fighter.sheet, fighter.combatant
    assert seat is not None
    steps = [step] if (step := _step(fighter, is_gm)) else []
    if fighter.has_turn and not turns.recovery_obstacle(sheet):
        swifts = turns.recovery(seat.recovering, seat.recovered_in, fighter.round)
        steps.append(("recover", f"Recover {swifts}/{sheet.recover_swifts}"))
    if fighter.may_seize_turn:
        steps.append(("seize", f"Act {'now' if is_gm else 'next'} (Destiny Point)"))
    if not second_wind_obstacle(sheet):
        steps.append(("second-wind", "Second wind"))
    if sheet.shields.left < sheet.shields.most.total:
        steps.append(("recharge", f"Recharge shields by {SHIELD_LOSS}"))
    return steps


def _initiative_dice(sheet: Sheet) -> str:
    check = initiative_check(sheet)
    return "the d20" if check.kind is Kind.D20 else check.shown


def panel(fighter: Fighter, is_gm: bool) -> Panel:
    sheet, seat, character = fighter.sheet, fighter.combatant, fighter.character
    assert seat is not None
    query = f"?in=fight&as={seat.key}" if character.npc else "?in=fight"
    stats = defenses_of(sheet)
    stats.append(("Speed", str(sheet.speed.total)))
    if sheet.ruleset.d20 and sheet.force_points.most.total:
        stats.append(("Force", str(sheet.force_points.left)))
    running, briefed = fighter.encounter is not None, is_gm and character.npc
    return Panel(
        row=row(fighter, is_gm, effects=False),
        about=" · ".join(filter(None, (sheet.class_line, f"CL {sheet.challenge}" * character.npc))),
        sheet_address=character.get_absolute_url(),
        assist_address=f"/characters/{character.pk}/assist/{query}",
        stats=stats,
        options=_option_lines(fighter, query) if running and not fighter.down else [],
        effects=[(effect_key(a), effect_name(sheet, a) + _rounds(a.rounds_left)) for a in sheet.play.actives],
        ticks=[(action, getattr(seat, action)) for action in turns.ACTIONS] if fighter.has_turn else [],
        steps=_steps(fighter, is_gm) if running else [],
        has_turn=fighter.has_turn,
        moment=fighter.now.moment,
        initiative=_initiative_dice(sheet) if not is_gm and fighter.may_type_initiative else "",
        readied=seat.readied,
        skills=[(s.skill.slug, f"{s.skill.name} {s.best.check.shown}") for s in sheet.skills]
        if briefed
        else [],
        features=[(name, f"{held.feature.summary} {held.feature.reminder}") for name, held in sheet.features]
        if briefed
        else [],
    )
