"""Spending talent points on formula talents, and taking them back."""

from collections.abc import Mapping

from characters.actions.write import Actor, CharacterWrite, character_write
from characters.models import Event, Purchase
from characters.rules.formula_talents import ImprovementLine
from characters.rules.refusal import Refusal
from characters.rules.sentences import listed
from characters.rules.sheet import Sheet


def _line(sheet: Sheet, talent: str, improvement: str) -> ImprovementLine:
    held = sheet.formula_talents.get(talent)
    for line in held.improvements if held else ():
        if line.improvement.slug == improvement:
            return line
    raise Refusal(f"{sheet.name} has no talent with that improvement.")


def _store(write: CharacterWrite, talent: str, improvement: str, times: int) -> None:
    names = {"character": write.character, "talent": talent, "improvement": improvement}
    if row := Purchase.objects.filter(**names).first():
        write.update(row, times=times)
    else:
        write.create(Purchase(**names, times=times))


def _adopt_defaults(write: CharacterWrite, sheet: Sheet) -> None:
    """An NPC's default dice stop at its first purchase, so they are stored before it."""
    if not sheet.choices.purchases:
        for slug, talent in sheet.formula_talents.items():
            for line in talent.improvements:
                if line.times:
                    _store(write, slug, line.improvement.slug, line.times)


def _points(count: int) -> str:
    return f"{count} talent point{'s' * (count != 1)}"


def buy_improvements(actor: Actor, character_id: int, wanted: Mapping[tuple[str, str], int]) -> Event:
    """Buy each (talent, improvement) so many more times: all of them, or none."""
    with character_write(actor, character_id) as write:
        sheet, cost, bought = write.sheet(), 0, []
        _adopt_defaults(write, sheet)
        for (talent, improvement), count in wanted.items():
            if count < 1:
                continue
            line, name = _line(sheet, talent, improvement), sheet.library.name(talent)
            if line.times + count > line.most:
                raise Refusal(f"{line.label} can be bought for {name} {line.most} times at most.")
            cost += line._replace(times=line.times + count).spent - line.spent
            bought.append(f"{line.label}{f' × {count}' * (count > 1)} for {name}")
            _store(write, talent, improvement, line.times + count)
        if not bought:
            raise Refusal("There is nothing to buy.")
        if cost > sheet.talent_points_left:
            left = max(sheet.talent_points_left, 0)
            raise Refusal(f"That costs {_points(cost)}, and {sheet.name} has {left} left.")
        return write.log("improvement", f"{sheet.name} spends {_points(cost)}: {listed(bought)}")


def buy_improvement(actor: Actor, character_id: int, talent: str, improvement: str) -> Event:
    return buy_improvements(actor, character_id, {(talent, improvement): 1})


def take_back(actor: Actor, character_id: int, talent: str, improvement: str) -> Event:
    with character_write(actor, character_id) as write:
        sheet = write.sheet()
        line = _line(sheet, talent, improvement)
        if write.state.in_encounter:
            raise Refusal("A purchase cannot be taken back during an encounter.")
        if not line.times:
            raise Refusal(f"{sheet.name} has not bought that.")
        _adopt_defaults(write, sheet)
        _store(write, talent, improvement, line.times - 1)
        what = f"{line.label} for {sheet.library.name(talent)}"
        return write.log("improvement", f"{sheet.name} takes back {what} ({_points(line.price(line.times))})")


def choose_defense(actor: Actor, character_id: int, talent: str) -> Event:
    """Preset the Defensive formula. Blank takes whichever is best."""
    with character_write(actor, character_id) as write:
        sheet = write.sheet()
        line = sheet.formula_talents.get(talent)
        if talent and not (line and line.defensive):
            raise Refusal(f"{sheet.name} has no such Defensive formula.")
        write.update(write.character, defense=talent)
        name = line.talent.name if line else "the best formula"
        return write.log("improvement", f"{sheet.name} defends with {name}")
