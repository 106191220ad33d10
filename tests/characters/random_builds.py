"""Random legal characters, made only from what the pickers offer."""

from characters.rules.advancement import advance
from characters.rules.choices import Build, Level, Pick
from characters.rules.entries import Species
from characters.rules.options import SlotOptions, class_options


def with_random_picks(build, library, random):
    number = len(build.levels)
    while True:
        for slot in advance(build, library).levels[-1].slots:
            options = (
                [each for each in SlotOptions(build, library, number, slot.kind) if each.choices]
                if slot.open
                else []
            )
            if options:
                option = random.choice(options)
                pick = Pick(number, slot.kind, option.entry.slug, random.choice(option.choices))
                build = build._replace(picks=(*build.picks, pick))
                break
        else:
            return build


def random_build(library, random, aim, levels=20):
    """Takes the class `aim` whenever it is open. A prestige class is waived from level 8, as a GM could."""
    species = random.choice([each for each in library.all(Species) if not each.droid or aim != "jedi"])
    build = Build(species.slug, scores=tuple(random.randint(8, 18) for _ in range(6)))
    prestige, rows = library.entries[aim].kind == "prestige", len(library.entries[aim].levels)
    if aim == "beast":
        build = Build(scores=(14, 12, 14, 2, 12, 6))
    for number in range(1, levels + 1):
        if prestige and number == 8:
            build = build._replace(waivers=frozenset({aim}))
        opened = [each for each in class_options(build, library, number) if not each.reasons]
        opened = [
            each.character_class for each in opened if each.character_class.slug != aim or each.level <= rows
        ]
        chosen = next((each for each in opened if each.slug == aim), None) or random.choice(opened)
        build = build._replace(levels=(*build.levels, Level(chosen.slug, random.randint(1, chosen.hit_die))))
        build = with_random_picks(build, library, random)
    return build
