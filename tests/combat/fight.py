"""An encounter to test on, driven through the actions."""

from characters.models import Event
from characters.rules.choices import Adjustment, FixedAttack
from combat.actions import attacks, combatants, encounters, turns
from combat.models import Combatant, Encounter
from combat.models.fighters import fighters_of
from combat.rules.account import account


def bare(hp=30, reflex=15, fortitude=14, will=12, **more):
    """Keywords for `table.character` that make an opponent of bare numbers, with one attack: +5 for 2d6."""
    figures = {"hit_points": hp, "reflex": reflex, "fortitude": fortitude, "will": will, **more}
    return {
        "classes": "",
        "npc": True,
        "adjustments": tuple(Adjustment(name, value, fixed=True) for name, value in figures.items()),
        "fixed_attacks": (FixedAttack("Rifle", 5, "2d6", "energy", ranged=True),),
    }


class Fight:
    """Combatants go by their names."""

    def __init__(self, table, name="Ambush"):
        self.table, self.gm = table, table.actor(table.gm)
        self.pk = encounters.create_encounter(self.gm, table.campaign.pk, name).pk
        self.page = f"/campaigns/{table.campaign.pk}/fight/"

    @property
    def encounter(self):
        return Encounter.objects.get(pk=self.pk)

    def add(self, name, count=1, hidden=False, together=False, **options):
        npc = self.table.character(name=name, **options or bare())
        combatants.add_opponents(self.gm, self.pk, npc.pk, count, hidden, together)
        return npc

    def start(self, *heroes, order=(), surprised=()):
        """`order` is names from first to last, or their initiative totals by name."""
        keys = {hero.name: f"c-{hero.pk}" for hero in heroes} | self.keys
        totals = order if isinstance(order, dict) else {name: 50 - at for at, name in enumerate(order)}
        typed = {keys[name]: total for name, total in totals.items()}
        ids = [hero.pk for hero in heroes]
        encounters.start_encounter(self.gm, self.pk, ids, [keys[name] for name in surprised], typed)
        return self

    @property
    def keys(self):
        return dict(Combatant.objects.filter(encounter=self.pk).values_list("name", "key"))

    def __getitem__(self, name):
        (found,) = (fighter for fighter in fighters_of(self.encounter) if fighter.name == name)
        return found

    @property
    def order(self):
        return [fighter.name for fighter in fighters_of(self.encounter)]

    @property
    def turn(self):
        encounter = self.encounter
        return encounter.round, Combatant.objects.get(key=encounter.turn).name

    def next(self, times=1):
        for _ in range(times):
            turns.next_turn(self.gm, self.pk, self.encounter.moment)
        return self.turn

    @property
    def marked(self):
        encounter = self.encounter
        return encounter.shown_round, Combatant.objects.get(key=encounter.shown_turn).name

    def end_turn(self, name):
        """As its player."""
        fighter = self[name]
        return turns.finish_turn(self.table.actor(fighter.character.owner), fighter.key, fighter.now.moment)

    def hp(self, name):
        return self[name].sheet.current_hit_points

    def attack(self, name, used, *targets, by=None, **plan):
        """`used` is a key or a weapon's name. It is made by the character's owner unless `by` says."""
        fighter = self[name]
        key = weapon_key(fighter.sheet, used)
        actor = self.table.actor(by or fighter.character.owner)
        plan = attacks.Plan([self.keys[target] for target in targets], **plan)
        return attacks.attack(actor, fighter.character.pk, key, plan, fighter.key * fighter.character.npc)


def weapon_key(sheet, used):
    return next((key for key, line in sheet.weapons.items() if line.name == used), used)


def told(pending):
    return account(pending.exchange, secrets=True).text


def last_event():
    return Event.objects.first()
