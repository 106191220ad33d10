"""Characters written briefly, on the shipped rules, with no database."""

from functools import cache

from characters.packs.files import read_pack, shipped_texts
from characters.rules.choices import Active, Build, Choices, HouseRules, Level, Pick, Play, Possession
from characters.rules.entries import Ruleset
from characters.rules.library import Library, split
from characters.rules.sheet import sheet
from characters.rules.tables import ABILITIES


@cache
def shipped_packs():
    return {slug: read_pack(text).entries for slug, text in shipped_texts().items()}


@cache
def shipped_library(ruleset="saga-d6", *homebrew):
    packs = shipped_packs()
    (found,) = (e for pack in packs.values() for e in pack if isinstance(e, Ruleset) and e.slug == ruleset)
    return Library(found, [*(entry for slug in found.packs for entry in packs[slug]), *homebrew])


def hero(classes="scout", *, name="Kira", has="", picks=(), gear="", on="", dice=(), **more):
    """hero("scout 4, scoundrel 3", dex=16, has="dodge pilot", gear="blaster-pistol", on="flanking").

    `has` are held outside any slot; `picks` are (level, slot, reference); `gear` is equipped; `dice` are
    the hit dice from level 2. Other keywords are scores or fields of Build, Play, HouseRules or Choices.
    """
    slugs = []
    for words in (part.split() for part in classes.split(",") if part):
        slugs += [words[0]] * int(words[1] if words[1:] else 1)
    rolled = dict(enumerate(dice, 1))
    chosen = [(0, "extra", reference) for reference in has.split()] + list(picks)

    def fields(kind):
        return {field: more.pop(field) for field in kind._fields if field in more}

    build = Build(
        scores=tuple(more.pop(ability, 10) for ability in ABILITIES),
        levels=tuple(Level(slug, rolled.get(place)) for place, slug in enumerate(slugs)),
        picks=tuple(
            Pick(level, slot, *split(ref), id=key) for key, (level, slot, ref) in enumerate(chosen, 1)
        ),
        house=HouseRules(**fields(HouseRules)),
    )._replace(**fields(Build))
    actives = tuple(Active(slug, int(amount or 1)) for slug, amount in map(split, on.split()))
    play = Play(actives=actives)._replace(**fields(Play))
    possessions = tuple(Possession(slug, equipped=True, id=key) for key, slug in enumerate(gear.split(), 1))
    return Choices(name, build=build, possessions=possessions, play=play)._replace(**more)


def hero_sheet(*arguments, ruleset="saga-d6", homebrew=(), **options):
    return sheet(hero(*arguments, **options), shipped_library(ruleset, *homebrew))
