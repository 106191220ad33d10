"""Whether a check succeeds, against a number or against another check."""

from characters.rules.dice import Dice, Kind, Roll


def edge(roll: Roll) -> int:
    """What breaks a tie: a d20 check's modifier, or the size of a pool."""
    return roll.flat if roll.kind is Kind.D20 else len(roll.dice)


def succeeds(roll: Roll, target: int, opposing_edge: int | None, dice: Dice) -> bool:
    """Meeting a DC or a defense is enough. Tied checks go to the higher modifier, then to a roll-off."""
    if roll.total != target or opposing_edge is None:
        return roll.total >= target
    ours, theirs = edge(roll), opposing_edge
    while ours == theirs:
        ours, theirs = dice.faces([20, 20])
    return ours > theirs
