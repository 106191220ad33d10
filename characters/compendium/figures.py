"""The figures of each kind of entry, as labelled lines and tables of finished words."""

from collections.abc import Iterator, Sequence
from functools import singledispatch
from typing import NamedTuple

from characters.rules import entries
from characters.rules.entries import CharacterClass, ClassLevel, Entry
from characters.rules.library import Library
from characters.rules.tables import AGES, ARMOR_CHECK_PENALTY, DEFENSES, RANGES
from characters.rules.vocabulary import CHOICES, DURATIONS, IMPROVEMENTS, RESETS

Figures = Iterator[tuple[str, str]]
PRICES_SHOWN = 14


class Table(NamedTuple):
    title: str
    heads: Sequence[str]
    rows: Sequence[Sequence[str]]


def counted(number: int, one: str, many: str = "") -> str:
    """Blank for none, which leaves the line out."""
    return f"{number} {one if number == 1 else many or one + 's'}" if number else ""


@singledispatch
def figures(entry: Entry, library: Library) -> Figures:
    """(label, value) lines. Those with a blank value are not shown."""
    yield from ()


@figures.register
def _class(entry: CharacterClass, library: Library) -> Figures:
    yield (
        "Kind",
        {"heroic": "Heroic" * library.ruleset.d20, "prestige": "Prestige", "npc": "For NPCs"}[entry.kind],
    )
    if not all(species.hit_dice for species in library.all(entries.Species)):
        yield "First hit points", f"{entry.starting_hit_points} + Con" if entry.starting_hit_points else ""
        yield "Hit die", f"{entry.hit_dice if entry.hit_dice > 1 else ''}d{entry.hit_die}"
    if library.ruleset.d20:
        bonuses = (
            f"{name} {getattr(entry, key):+d}" for key, name in DEFENSES.items() if getattr(entry, key)
        )
        yield "Defenses", ", ".join(bonuses)
        yield "Force Points", f"{entry.force_points} + half level" if entry.force_points else ""
    yield "Trained skills", f"{entry.trained_skills} + Int" if entry.trained_skills else ""
    yield "Starting feats to pick", str(entry.starting_feat_picks or "")
    yield "Starting credits", entry.starting_credits


@figures.register
def _species(entry: entries.Species, library: Library) -> Figures:
    yield "Size", entry.size.capitalize()
    yield "Speed", counted(entry.speed, "square")
    yield "Swim speed", counted(entry.swim_speed, "square")
    yield "Hit dice", entry.hit_dice
    ages = zip(list(AGES)[1:], entry.age_starts, strict=False)
    yield "Ages", ", ".join(f"{age} from {years}" for age, years in ages).capitalize()


@figures.register
def _skill(entry: entries.Skill, library: Library) -> Figures:
    yield "Ability", library.ability_name(entry.ability)
    yield "Training", "Needed to roll it" * entry.trained_only
    yield "Hindered by", "A heavy load, or armor without proficiency" * entry.armor_check
    yield "Size", "Smaller is better" * entry.uses_size


@figures.register
def _tree(entry: entries.TalentTree, library: Library) -> Figures:
    yield "Open to", "Any class’s talent picks" * entry.any_class


@figures.register
def _feature(entry: entries.Feature, library: Library) -> Figures:
    yield "Who has it", "Everyone" * entry.everyone
    yield "Choose", CHOICES.get(entry.choice, "").capitalize()
    if entry.max_picks != 1:
        yield "Can be taken", f"Up to {entry.max_picks} times" if entry.max_picks else "Any number of times"
    elif entry.choice:
        yield "Can be taken", "Once for each choice"
    yield "Uses", f"{entry.uses} {RESETS.get(entry.resets, 'in all')}" if entry.uses else ""
    if entry.toggle:
        limit = f", by an amount up to {entry.toggle_most}" * bool(entry.toggle_most)
        yield "Switched on", f"{DURATIONS[entry.toggle].capitalize()}{limit}{' and BAB' * entry.toggle_bab}"
    yield "Costs", entry.cost_in_points and f"A {entry.cost_in_points}"


@figures.register
def _power(entry: entries.ForcePower, library: Library) -> Figures:
    yield "Action", entry.action.capitalize()
    yield "Side", entry.side.capitalize()
    yield "Against", DEFENSES.get(entry.against, "")
    yield "Damage", entry.damage
    yield "On a miss", "Half damage" * entry.half_on_miss
    yield "On a hit", counted(entry.steps, "step down the track", "steps down the track")
    back = {"day": "a night’s rest", "round": "a round"}.get(entry.resets, "a minute’s rest")
    yield "Uses", f"{entry.uses if entry.uses > 1 else 'One'} for each pick, back after {back}"
    yield "Costs", entry.cost_in_points and f"A {entry.cost_in_points}"


@figures.register
def _formula_talent(entry: entries.FormulaTalent, library: Library) -> Figures:
    yield "Action", entry.action.capitalize()
    yield "Offensive", entry.offensive
    yield "Defensive", entry.defensive
    yield "Healing" if entry.heals else "Damage", entry.damage
    yield "Range" if entry.ranged else "Reach", counted(entry.range, "square")
    yield "Area", entry.area
    yield "Cooldown", counted(entry.cooldown, "round")
    yield "Bonus lasts", counted(entry.duration, "round")
    yield from _feature(entry, library)


@figures.register
def _location(entry: entries.HitLocation, library: Library) -> Figures:
    yield "Margin needed", str(entry.margin)


@figures.register
def _item(entry: entries.Item, library: Library) -> Figures:
    yield "Cost", "" if entry.cost is None else f"{entry.cost:,} credits"
    yield "Weight", f"{entry.weight:g} kg" if entry.weight else ""
    yield "Availability", entry.availability.capitalize()


@figures.register
def _weapon(entry: entries.Weapon, library: Library) -> Figures:
    own_body = not {"unarmed", "natural"}.isdisjoint(entry.properties)
    dice = entry.damage or "By size" * own_body
    yield "Attack", "Ranged" if entry.ranged else "Melee"
    yield "Damage", f"{dice}{' + Str' * entry.adds_strength} {entry.damage_type}" if dice else ""
    yield (
        "Stun",
        f"{entry.stun_damage or entry.damage}, {'always' if entry.stun == 'only' else 'as a setting'}"
        * bool(entry.stun),
    )
    bands = RANGES.get(entry.range, ())[: 3 if "inaccurate" in entry.properties else None]
    yield "Range bands end at", f"{', '.join(map(str, bands))} squares" if bands else ""
    yield "Area", f"{entry.area_squares}-square {entry.area}" if entry.area_squares else entry.area
    yield "Shots", str(entry.shots or "")
    yield "Size", "" if own_body else entry.size.capitalize()
    yield "Properties", ", ".join(entry.properties).replace("-", " ").replace(" dr", " DR")
    yield from _item(entry, library)


@figures.register
def _armor(entry: entries.Armor, library: Library) -> Figures:
    yield "Category", entry.category.capitalize()
    yield "Reflex", f"{entry.reflex:+d}, in place of heroic level"
    yield "Fortitude", f"{entry.fortitude:+d}" if entry.fortitude else ""
    yield "Dex limit", "" if entry.max_dex is None else f"{entry.max_dex:+d}"
    yield "Without proficiency", f"{ARMOR_CHECK_PENALTY[entry.category]} on attacks and physical skills"
    yield "Speed", "Three quarters" * (entry.category != "light")
    yield from _item(entry, library)


@figures.register
def _build(entry: entries.SuggestedBuild, library: Library) -> Figures:
    yield "Best scores first", ", ".join(map(library.name, entry.abilities))


def _gains(row: ClassLevel, library: Library) -> str:
    picks = {
        ("talent", ""): row.talents,
        ("feat", ""): row.feats,
        ("bonus feat", ""): row.bonus_feats,
        ("Force technique", ""): row.techniques,
        ("Force secret", ""): row.secrets,
        ("skill focus", "skill focuses"): row.focuses,
        ("ability increase", ""): row.ability_increases,
    }
    words = [counted(number, *names).removeprefix("1 ") for names, number in picks.items() if number]
    text = ", ".join(
        words + [library.name(slug) for slug in row.grants if slug.split(":")[0] in library.entries]
    )
    return text[:1].upper() + text[1:]


def _improvement(improvement: entries.Improvement) -> tuple[str, str, str]:
    unit = {"range": "square", "cooldown": "round", "duration": "round"}.get(improvement.kind)
    name = improvement.label or IMPROVEMENTS[improvement.kind]
    if unit and not improvement.label:
        name += f", by {counted(improvement.step, unit)}"
    rising = not unit and improvement.kind != "other"
    price = "Rising" if rising else counted(improvement.squares, "point")
    return name, price, counted(improvement.most, "time") or "None"


def table(entry: Entry, library: Library) -> Table | None:
    match entry:
        case CharacterClass(levels=levels) if levels:
            pools = library.ruleset.pools
            heads = ["Level", "BAB", *(["Base Defense", "Talent points"] * pools), "Gains"]
            rows = [
                [
                    str(row.level),
                    f"{row.bab:+d}",
                    *([f"{row.bdb:+d}", str(row.talent_points)] * pools),
                    _gains(row, library),
                ]
                for row in levels
            ]
            return Table("Levels", heads, rows)
        case entries.ForcePower(tiers=tiers) if tiers:
            return Table(
                "Tiers", ["DC", "Result"], [(str(tier.dc), tier.text or tier.damage) for tier in tiers]
            )
        case entries.FormulaTalent(improvements=improvements) if improvements:
            return Table(
                "Improvements", ["Improvement", "Price", "Limit"], list(map(_improvement, improvements))
            )
        case entries.CostScale():
            prices = [entry.price(number) for number in range(1, max(len(entry.costs), PRICES_SHOWN) + 1)]
            rows = [[str(n), str(price), str(sum(prices[:n]))] for n, price in enumerate(prices, 1)]
            return Table("Prices", ["Purchase", "Points", "In all"], rows)
    return None
