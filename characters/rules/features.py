"""The effects of a character's species, classes and features: the bulk of a sheet's ledger."""

from functools import lru_cache

from characters.rules.effects import NO_FACTS, Ledger, Source
from characters.rules.library import join
from characters.rules.standing import Held, Standing


def _source(standing: Standing, held: Held, amount: int) -> Source:
    feature = held.feature
    label = standing.library.name(join(feature.slug, held.choice)) if held.choice else feature.name
    scaled = any(effect.scale == "class_level" for effect in feature.effects)
    return Source(
        f"{label} × {held.times}" if held.times > 1 and feature.kind != "power" else label,
        feature.slug,
        held.choice,
        # More picks of a power are more uses of it, not a stronger one.
        1 if feature.kind == "power" else held.times,
        standing.class_level_of(feature) if scaled else 0,
        amount,
    )


@lru_cache(maxsize=64)
def feature_effects(
    standing: Standing, granted: tuple[tuple[tuple[str, str], Held], ...], amounts: frozenset[tuple[str, int]]
) -> Ledger:
    """With those that items grant, and the toggles' amounts. Wounds change none, so a fight reuses them."""
    ledger, switched_on = Ledger(), dict(amounts)
    if species := standing.species:
        ledger.add_entry(species, Source(species.name, species.slug), standing.final_skip)
    for slug, character_class in standing.classes.items():
        source = Source(character_class.name, slug, class_level=standing.class_levels[slug])
        ledger.add_entry(character_class, source)
    for (slug, _), held in (standing.held | dict(granted)).items():
        if held.feature.effects:
            skip = NO_FACTS if held.feature.toggle else standing.final_skip
            ledger.add_entry(held.feature, _source(standing, held, switched_on.get(slug, 1)), skip)
    return ledger
