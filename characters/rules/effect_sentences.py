"""An effect read back as a sentence."""

from collections.abc import Sequence

from characters.rules.entries import Effect
from characters.rules.library import Library
from characters.rules.sentences import fact_phrase, listed, target_phrase
from characters.rules.tables import DEFENSES
from characters.rules.vocabulary import SCALES, TARGETS

_DOWN_THE_TRACK = "down the condition track by"
# The targets that "+2 to…" does not suit, each with what it counts: "one" or "one/several".
# {some} is "2 steps", {more} is "2 extra steps", {rating} is "2" and {edge} is "advantage".
_CLAUSES = {
    "speed": ("you move {more}", "square"),
    "damage_reduction": ("you have damage reduction {rating}", ""),
    "shield_rating": ("you have shield rating {rating}", ""),
    "block_relief": ("the penalty for each earlier block shrinks by {some}", "point"),
    "weapon_dice": ("roll {more}", "weapon damage die/weapon damage dice"),
    "damage_d6": ("weapon damage gains {more}", "d6"),
    "unarmed_steps": ("your unarmed damage die grows by {some}", "step"),
    "lower_threshold": ("lower the target’s threshold by {some}", "point"),
    "lower_dr": ("lower the target’s damage reduction by {some}", "point"),
    "hit_steps": (f"a hit moves the target {_DOWN_THE_TRACK} {{some}}", "step"),
    "damage_steps": (f"a hit that deals damage moves the target {_DOWN_THE_TRACK} {{some}}", "step"),
    "threshold_steps": (f"reaching the threshold moves the target {_DOWN_THE_TRACK} {{more}}", "step"),
    "extra_attacks": ("a full attack has {more}", "attack"),
    "multiattack": ("the full attack penalty shrinks by {some}", "point"),
    "two_weapon_relief": ("the two-weapon penalty shrinks by {some}", "point"),
    "own_steps": (f"the attack moves you {_DOWN_THE_TRACK} {{some}}", "step"),
    "power_dice": ("the power rolls {more}", "damage die/damage dice"),
    "power_percent": ("its damage dice grow by {some}", "percent/a percentage"),
    "power_steps": (f"the power moves its target {_DOWN_THE_TRACK} {{more}}", "step"),
    "power_amount": ("the power’s amount rises by {some}", "point"),
    "margin_per_step": ("the target moves a further step each time the check wins by {some}", "point"),
    "offensive_dice": ("roll {more}", "Offensive die/Offensive dice"),
    "defensive_dice": ("roll {more}", "Defensive die/Defensive dice"),
    "formula_dice": ("roll {more}", "Damage die/Damage dice"),
    "attack_advantage": ("you have {edge} on Offensive rolls", ""),
    "defense_advantage": ("you have {edge} on Defensive rolls", ""),
    "damage_advantage": ("you have {edge} on Damage formulas", ""),
    "check_advantage": ("you have {edge} on checks", ""),
    "advantage_against": ("attackers have {edge} on Offensive rolls against you", ""),
    "round_damage": ("as your turn starts, you take {some}", "damage/damage"),
    "force_points": ("each level gives {more}", "Force Point"),
    "force_point_dice": ("a Force Point roll, which keeps its best die, has {more}", "die/dice"),
    "force_point_sides": ("each Force Point die has {more}", "side"),
    "destiny_points": ("you have {more}", "Destiny Point"),
    "second_winds": ("each day you have {more}", "second wind"),
    "second_wind_d6": ("a second wind heals {more}", "d6"),
    "natural_healing": ("a night’s rest heals {more}", "hit point"),
    "recover_swifts": ("the Recover action takes {more}", "swift action"),
    "uses": ("{subject} has {more}", "use"),
    "rounds": ("{subject} stays on for {some}", "round"),
    "toggle_limit": ("the most that you can choose rises by {some}", "point"),
    "skill_picks": ("choose {more}", "trained skill"),
    "language_picks": ("choose {more}", "language"),
    "feat_picks": ("choose {more}", "feat"),
    "talent_picks": ("choose {more}", "talent"),
    "power_picks": ("choose {more}", "Force power"),
    "focus_picks": ("choose {more}", "skill focus/skill focuses"),
    "ability_picks": ("choose {more}", "ability increase"),
}
_CHOSEN = {"attack": "weapons", "skill": "skill", "defense": "defense", "power": "power"}


def _value(effect: Effect, sign: int) -> str:
    """What a scaled effect is worth, times `sign`: "5 + your Con modifier (at least 1)"."""
    amount, per = sign * effect.amount, abs(effect.per)
    text = SCALES[effect.scale]
    if not text.startswith("the "):
        text = f"your {text}"
    if per != 1:
        text = f"twice {text}" if per == 2 else f"{per} times {text}"
    if effect.divisor != 1:
        text = f"half {text}" if effect.divisor == 2 else f"{text} divided by {effect.divisor}"
    if amount:
        text = f"{amount} + {text}" if amount > 0 else f"{text} minus {-amount}"
    bounds = zip(("at least", "at most")[::sign], (effect.least, effect.most), strict=True)
    limits = ", ".join(f"{words} {sign * bound}" for words, bound in bounds if bound is not None)
    return f"{text} ({limits})" if limits else text


def _counted(effect: Effect, sign: int, subject: str) -> str:
    clause, unit = _CLAUSES[effect.target]
    one, _, several = unit.partition("/")
    several = several or f"{one}s"
    way = "extra" if sign > 0 else "fewer"
    if effect.scale:
        rating = f"equal to {'minus ' * (sign < 0)}{_value(effect, sign)}"
        some = f"{several} {rating}"
        more = f"extra {some}" if sign > 0 else f"fewer {several}, by {_value(effect, sign)}"
    else:
        noun = one if abs(effect.amount) == 1 or several.startswith("a ") else several
        rating, some = str(effect.amount), f"{effect.amount} {noun}"
        more = f"{abs(effect.amount)} {way} {noun}"
    edge = "advantage" if sign > 0 else "disadvantage"
    return clause.format(subject=subject, rating=rating, some=some, more=more, edge=edge)


def _phrases(facts: Sequence[str], joiner: str, about: str, library: Library) -> list[str]:
    """Toggles are named together: "while “Aiming” and “Long Range” are on"."""
    phrases, toggles = [], []
    for fact in facts:
        prefix, _, argument = fact.partition(":")
        if prefix == "on":
            toggles.append(f"“{library.name(argument)}”")
        elif fact == "chosen" and about:
            phrases.append(f"with the chosen {_CHOSEN[about]}")
        elif prefix == "is" and about == "skill":
            phrases.append(f"for {library.name(argument)}")
        else:
            phrases.append(fact_phrase(fact, library))
    if toggles:
        verb = "are" if toggles[1:] and joiner == "and" else "is"
        phrases.append(f"while {listed(toggles, joiner)} {verb} on")
    return phrases


def _conditions(facts: list[str], about: str, library: Library) -> str:
    """ "with a ranged weapon while “Aiming” is on, if you are proficient"."""
    reach = next((fact for fact in facts if fact in ("melee", "ranged")), "")
    phrases = _phrases([fact for fact in facts if fact not in (reach, "weapon")], "and", about, library)
    if "weapon" in facts and not any(each.startswith("with a") for each in phrases):
        phrases.insert(0, f"with a {reach} weapon" if reach else "with a weapon")
    elif reach:
        phrases.insert(0, fact_phrase(reach, library))

    def joined(word: str) -> str:
        found = listed(each.removeprefix(word) for each in phrases if each.startswith(word))
        return found and word + found

    places = sorted(
        (each for each in phrases if not each.startswith(("while ", "if "))),
        key=lambda each: each.startswith("when "),
    )
    setting = " ".join(filter(None, [*places, joined("while ")]))
    return ", ".join(filter(None, [setting, joined("if ")]))


def effect_sentence(effect: Effect, library: Library) -> str:
    """ "+2 flanking bonus to attack rolls in melee, except with a formula talent."."""
    target, when, subject = TARGETS[effect.target], list(effect.when), effect.subject
    if target.subject == "skill" and not subject and "chosen" in when:
        subject = "the chosen skill’s" if effect.target == "skill" else "the chosen skill"
        when.remove("chosen")
    text = target_phrase(effect.target, subject, library, effect.using)
    if effect.target == "defenses" and "chosen" in when:
        text = "the chosen defense"
        when.remove("chosen")
    conditions = _conditions(when, target.about, library)
    sign = -1 if (effect.per if effect.scale else effect.amount) < 0 else 1
    bonus = f"{effect.type} bonus" if effect.type and sign > 0 else ""
    typed = bonus and f", as {'an' if bonus[0] in 'aeiou' else 'a'} {bonus}"

    if target.mode == "switch":
        if not target.phrase.startswith(("{", *DEFENSES.values())):
            text = text[0].lower() + text[1:]
    elif effect.target in _CLAUSES:
        text = _counted(effect, sign, library.name(subject)) + typed
    elif effect.scale:
        value = _value(effect, sign)
        text = f"add {value} to {text}{typed}" if sign > 0 else f"subtract {value} from {text}"
    else:
        # Only after a bare bonus can conditions follow without seeming to belong to the last words.
        joint = ", " if conditions.startswith("if ") else " "
        text = joint.join(filter(None, [f"{effect.amount:+d}{bonus and ' '}{bonus} to {text}", conditions]))
        conditions = ""
    if conditions:
        text = f"{conditions}, {text}"
    if effect.unless:
        text += ", except " + listed(_phrases(effect.unless, "or", target.about, library), "or")
    return f"{text[0].upper()}{text[1:]}."
