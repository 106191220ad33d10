"""A fight with something to hide, and every way in which a GM can change what is hidden."""

from characters.actions.undo import undo
from characters.actions.write import character_write
from characters.rules.choices import Active
from combat.actions import combatants, deeds, departures, effects, encounters, wounds
from tests.combat.fight import Fight, bare, last_event


def ambush(table):
    fight = Fight(table)
    fight.add("Trooper", 2)
    fight.add("Lurker", hidden=True)
    fight.start(table.character("soldier 4"), order=["Kira", "Lurker", "Trooper 1", "Trooper 2"])
    fight.attack("Kira", "unarmed", "Trooper 1", dice="19", damage_dice="1")
    return fight


def change_every_secret(table, fight):
    """Yields what it has just changed."""
    gm, pk, trooper, lurker = fight.gm, fight.pk, fight.keys["Trooper 1"], fight.keys["Lurker"]
    encounters.edit_encounter(gm, pk, name="The traitor strikes", notes="Oss did it", applying="on tap")
    Fight(table, "Second wave").add("Walker")
    yield "names, notes and plans"
    with character_write(gm, fight["Trooper 1"].character.pk) as write:
        for adjustment in write.character.adjustments.all():
            write.update(adjustment, amount=adjustment.amount + 3)
        write.update(write.character.fixed_attacks.get(), bonus=9, damage="4d6")
        write.log("opponent", "Edited")
    yield "an opponent's numbers"
    fight["Trooper 1"].character.picks.create(slot="extra", entry="deflect")
    combatants.edit_combatant(gm, trooper, hits_wait=True)
    yield "how an opponent can answer a hit"
    wounds.give_bonus_hit_points(gm, pk, [trooper], 5)
    wounds.move_on_track(gm, pk, [trooper], 1)
    effects.add_effect(gm, pk, [trooper], Active("", 2, "Stims", "reflex", rounds_left=3))
    effects.add_effect(gm, pk, [trooper], Active("fighting-defensively"))
    deeds.roll_skill(gm, trooper, "perception")
    yield "an opponent's bonuses and rolls"
    fight.add("Reserve", 3, hidden=True, **bare(hp=50))
    combatants.add_opponents(gm, pk, fight["Trooper 1"].character.pk, 2, hidden=True)
    combatants.edit_combatant(gm, fight.keys["Reserve A"], name="Assassin", initiative=-50)
    departures.remove(gm, pk, [fight.keys["Reserve B"]])
    yield "who is hidden"
    wounds.deal_damage(gm, pk, [lurker], 9)
    undo(gm, last_event().key)
    effects.add_effect(gm, pk, [lurker], Active("prone", rounds_left=1))
    combatants.switch_numbers(gm, pk, [lurker])
    yield "a hidden combatant's state"
    assert fight.next() == (1, "Lurker")
    deeds.tick(gm, lurker, "move", spent=True)
    yield "a hidden combatant's turn"
    fight.attack("Lurker", "Rifle", "Kira", dice="1")
    fight.attack("Lurker", "Rifle", "Assassin", dice="19")
    fight.attack("Lurker", "Rifle")
    yield "a hidden combatant's attacks"
    combatants.edit_combatant(gm, fight.keys["Assassin"], initiative=49)
    yield "the order of those hidden"
