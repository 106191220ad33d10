"""Reflex, Fortitude, Will and the damage threshold."""

from characters.rules.bearer import Bearer
from characters.rules.effects import about
from characters.rules.numbers import Number, Part, nonzero, tally
from characters.rules.tables import SIZES

HELPLESS_MODIFIER = -5


def _defense(bearer: Bearer, defense: str, parts: list[Part]) -> Number:
    classes = bearer.standing.classes.values()
    bonuses = nonzero(*(Part(held.name, getattr(held, defense), "class") for held in classes))
    parts = [Part("Base", 10), *parts, *bonuses, *bearer.condition_parts]
    return bearer.ledger.number(defense, parts, about(defense), also="defenses")


def _heroic_level(bearer: Bearer) -> Part:
    return Part("Heroic level", bearer.heroic_level)


def alert_reflex(bearer: Bearer) -> Number:
    """Reflex with the Dex bonus, whatever state the character is in."""
    armor, level, dex = bearer.armor, _heroic_level(bearer), bearer.ability_part("dex")
    options = [[level]]
    if armor:
        options = [[Part(armor.name, armor.reflex, "armor")]]
        if bearer.ledger.holds("level_or_armor"):
            options.append([level])
        if bearer.ledger.holds("level_and_half_armor"):
            options.append([level, Part(f"Half of {armor.name}", armor.reflex // 2, "armor")])
        if armor.max_dex is not None and dex.value > armor.max_dex:
            dex = dex._replace(label=f"{dex.label} ({dex.signed}, limited by armor)", value=armor.max_dex)
    base = max(options, key=lambda parts: sum(part.value for part in parts))
    number = _defense(bearer, "reflex", [*base, dex, *bearer.size_part(SIZES[bearer.size].reflex)])
    if armor:
        replaced = nonzero(level if level not in base else options[0][0]) if len(base) == 1 else []
        number = number._replace(lost=(*replaced, *number.lost))
    return number


def _without_dex(reflex: Number) -> Number:
    denied = [
        part for part in reflex.parts if part.value > 0 and (part.source == "dex" or part.type == "dodge")
    ]
    kept = tally(part for part in reflex.parts if part not in denied)
    return kept._replace(lost=(*reflex.lost, *denied))


def flat_footed_reflex(bearer: Bearer, alert: Number) -> Number:
    reflex = alert if bearer.keeps_dex and not bearer.is_flat_footed else _without_dex(alert)
    return bearer.ledger.number("flat_footed_reflex", reflex.parts)._replace(lost=reflex.lost)


def helpless_reflex(bearer: Bearer, alert: Number) -> Number:
    reflex = bearer.ledger.number("flat_footed_reflex", _without_dex(alert).parts)
    counted = min(bearer.modifiers["dex"], 0)
    return reflex.plus("Helpless: Dexterity counts as 0", HELPLESS_MODIFIER - counted, passing=True)


def fortitude(bearer: Bearer) -> Number:
    parts = [_heroic_level(bearer), bearer.ability_part("str" if bearer.droid else "con")]
    if bearer.armor:
        parts += nonzero(Part(bearer.armor.name, bearer.armor.fortitude, "equipment"))
    return _defense(bearer, "fortitude", parts)


def will(bearer: Bearer) -> Number:
    number = _defense(bearer, "will", [_heroic_level(bearer), bearer.ability_part("wis")])
    if bearer.is_unconscious:
        return number.plus("Unconscious", HELPLESS_MODIFIER - bearer.modifiers["wis"], passing=True)
    return number


def threshold(bearer: Bearer, fortitude: Number) -> Number:
    passing = [part._replace(type="") for part in fortitude.parts if part.passing]
    parts = [Part("Fortitude", fortitude.total - sum(part.value for part in passing))]
    parts += bearer.size_part(SIZES[bearer.size].threshold)
    parts += [
        part for part in passing if part.source != "condition" or bearer.house.conditions_lower_threshold
    ]
    return bearer.ledger.number("threshold", parts)
