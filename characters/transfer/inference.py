"""What a stat block does not say outright: which listed skills are trained, and which gear is in use.

Its printed numbers are the evidence. They choose between readings of the lists; they never become a total.
"""

from collections.abc import Mapping

from characters.rules.choices import Choices, Pick, Possession
from characters.rules.entries import Armor, Feature, Item, Skill, Species, Weapon
from characters.rules.library import Library, join
from characters.rules.slots import EXTRA
from characters.rules.tables import ABILITIES
from characters.transfer.draft import Draft
from characters.transfer.printed import SKILL, at_rest, compare

MOST_ITEMS_TRIED = 8
MOST_WEAPONS_TRIED = 2


def complete(
    choices: Choices, draft: Draft, printed: Mapping[str, int], library: Library, remarks: list[str]
) -> Choices:
    if draft.published:
        choices = _without_gear_in_scores(choices, library)
        choices = _unburdened(choices, printed, library, remarks)
    choices = _trained_as_printed(choices, printed, library, remarks)
    choices = _trained_for_feats(choices, printed, library, remarks)
    if any(item.equipped is None for item in draft.items):
        choices = _equipped_as_printed(choices, printed, library)
    return choices


def _differences(printed: Mapping[str, int], reading: Choices, library: Library) -> int:
    return sum(comparison.differs for comparison in compare(printed, reading, library))


def _without_gear_in_scores(choices: Choices, library: Library) -> Choices:
    """A printed score already has the bonus of a powered suit, which the sheet would add again."""
    items = (library.find(Item, each.item) for each in choices.possessions if each.equipped)
    if not any(effect.target == "ability" for item in items if item for effect in item.effects):
        return choices
    totals = at_rest(choices, library).scores
    scores = tuple(
        max(2 * score - totals[ability].total, 0) if score and ability in totals else score
        for ability, score in zip(ABILITIES, choices.build.scores, strict=True)
    )
    return choices._replace(build=choices.build._replace(scores=scores))


def _unburdened(
    choices: Choices, printed: Mapping[str, int], library: Library, remarks: list[str]
) -> Choices:
    """A block lists all that its character owns and counts no load, unless its numbers show one."""
    laden = at_rest(choices, library)
    if not laden.is_heavy_laden:
        return choices

    def stowed(each: Possession) -> Possession:
        at_hand = each.equipped or library.find(Weapon, each.item)
        return each if at_hand else each._replace(carried=False)

    light = choices._replace(possessions=tuple(map(stowed, choices.possessions)))
    remark = "All the listed gear would be a heavy load, so what is not a weapon or worn is marked as stowed."
    if at_rest(light, library).is_heavy_laden:
        light = choices._replace(possessions=tuple(each._replace(weight=0) for each in choices.possessions))
        remark = "The listed weapons and armor would be a heavy load, so their weight is set to 0."
    if _differences(printed, choices, library) < _differences(printed, light, library):
        return choices
    remarks.append(remark)
    return light


def _trained_as_printed(
    choices: Choices, printed: Mapping[str, int], library: Library, remarks: list[str]
) -> Choices:
    """A Skills line may show an untrained skill, and may leave Initiative and Perception to the top line."""
    totals = {key.removeprefix(SKILL): total for key, total in printed.items() if key.startswith(SKILL)}
    if not totals:
        return choices
    listed = {pick.entry for pick in choices.build.picks if library.find(Skill, pick.entry)}
    others = tuple(pick for pick in choices.build.picks if pick.entry not in totals)

    def training(slugs: list[str]) -> Choices:
        picks = (*(Pick(0, EXTRA, slug) for slug in slugs), *others)
        return choices._replace(build=choices.build._replace(picks=picks))

    without, within = at_rest(training([]), library), at_rest(training(list(totals)), library)
    chosen = {pick.choice for pick in others}
    trained = []
    for slug, total in totals.items():
        plain, skilled = without.skill(slug), within.skill(slug)
        if plain is None or skilled is None:
            continue
        if slug not in listed:
            if not plain.trained and total == skilled.modifier.total != plain.best.modifier.total:
                trained.append(slug)
                remarks.append(
                    f"{plain.skill.name} {total:+d} is the trained figure, so it counts as trained."
                )
        elif total > plain.modifier.total or slug in chosen:
            trained.append(slug)
        else:
            remarks.append(
                f"{plain.skill.name} {total:+d} is no more than the untrained figure, so it is untrained."
            )
    return training(trained)


def _trained_for_feats(
    choices: Choices, printed: Mapping[str, int], library: Library, remarks: list[str]
) -> Choices:
    """A feat that needs a trained skill shows that it is, unless the species gives it only if so."""
    build = choices.build
    listed = {pick.entry for pick in build.picks}
    needing = [
        pick
        for pick in build.picks
        if (feature := library.find(Feature, pick.entry)) and feature.choice == "trained skill"
        if pick.choice and pick.choice not in listed and SKILL + pick.choice not in printed
    ]
    species = library.find(Species, build.species)
    waiting = [pick for pick in needing if species and join(pick.entry, pick.choice) in species.grants]
    skills = {pick.choice: library.name(pick.entry) for pick in needing if pick not in waiting}
    remarks += [f"{library.name(slug)} has {feat}, so it counts as trained." for slug, feat in skills.items()]
    kept = (pick for pick in build.picks if pick not in waiting)
    return choices._replace(build=build._replace(picks=(*kept, *(Pick(0, EXTRA, slug) for slug in skills))))


def _equipped_as_printed(choices: Choices, printed: Mapping[str, int], library: Library) -> Choices:
    """Put on the gear that has effects and take up the first weapon, unless the printed numbers say not."""
    items = [library.find(Item, each.item) if each.carried else None for each in choices.possessions]
    gear = [
        place
        for place, item in enumerate(items)
        if item and item.effects and not isinstance(item, Armor | Weapon)
    ]
    weapons = [place for place, item in enumerate(items) if isinstance(item, Weapon)]

    least = _differences(printed, choices, library)
    for place in [*gear[:MOST_ITEMS_TRIED], *weapons[:MOST_WEAPONS_TRIED]]:
        possessions = list(choices.possessions)
        possessions[place] = possessions[place]._replace(equipped=True)
        equipped = choices._replace(possessions=tuple(possessions))
        count = _differences(printed, equipped, library)
        # A second weapon is in hand only if a printed number needs it to be.
        if count + (place in weapons[1:]) <= least:
            choices, least = equipped, count
    return choices
