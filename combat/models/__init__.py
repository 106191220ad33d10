from combat.models.attack import PendingAttack
from combat.models.encounter import Combatant, Encounter

__all__ = ["Combatant", "Encounter", "PendingAttack"]
