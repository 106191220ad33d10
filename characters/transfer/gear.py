"""Match a draft's possessions and printed attacks to the library's weapons, armor and gear."""

import re
from collections.abc import Iterable

from characters.rules.choices import FixedAttack, Possession
from characters.rules.entries import Armor, Item, Weapon
from characters.rules.formula import parse
from characters.rules.refusal import Refusal
from characters.transfer import draft
from characters.transfer.catalog import Catalog
from characters.transfer.draft import MAX_NAME_LENGTH
from characters.transfer.spelling import key, words

MAX_NOTE_LENGTH = 500
STANDS_FOR = re.compile(r"(?i)\b(?:as|counts as) ([^;,()]{3,60})")
FITTED = re.compile(r"(?i)\s(?:with|w/)\s")
NOT_WORN = re.compile(r"(?i)\b(?:not worn|unworn|stowed|spare|carried)\b")
STOWED = re.compile(r"(?i)\bstowed\b")


def library_item(name: str, catalog: Catalog) -> Item | None:
    """The item that `name` is, whatever price, weight or fitting follows it."""
    for text in dict.fromkeys([name, FITTED.split(name)[0], re.split(r"\s\.?\d", name)[0]]):
        if item := catalog.items.find(text) or catalog.items_by_words.get(frozenset(words(text))):
            return item
    return None


def _dressed_up(name: str, catalog: Catalog) -> Item | None:
    """The weapon or armor that ends a longer name: "DLT-20A blaster rifle"."""
    parts = FITTED.split(name)[0].split()[-6:]
    return next(filter(None, (catalog.arms.exact(" ".join(parts[cut:])) for cut in range(len(parts)))), None)


def possessions(items: Iterable[draft.Item], catalog: Catalog) -> list[Possession]:
    """Only the best armor is worn. Where the format does not say what is in use, nothing else is, for now."""
    found: list[Possession] = []
    suits: list[tuple[int, int]] = []
    for written in items:
        possession, item = _possession(written, catalog)
        reflex = item.reflex if isinstance(item, Armor) else None
        reflex = reflex if possession.armor_reflex is None else possession.armor_reflex
        if reflex is not None:
            if written.equipped or (written.equipped is None and not NOT_WORN.search(written.note)):
                suits.append((reflex, -len(found)))
            possession = possession._replace(equipped=False)
        found.append(possession)
        if written.equipped is None and reflex is not None:
            found += _fittings(written, catalog)
    if suits:
        worn = -max(suits)[1]
        found[worn] = found[worn]._replace(equipped=True)
    return [possession._replace(id=number) for number, possession in enumerate(found, 1)]


def _possession(written: draft.Item, catalog: Catalog) -> tuple[Possession, Item | None]:
    figures = written.armor
    # The bracket may be part of the name: "battle armor (heavy)".
    item = (
        catalog.items_by_words.get(frozenset(words(f"{written.name} {written.note}")))
        if written.note
        else None
    )
    plain = item is not None or catalog.items.exact(written.name) is not None
    note = "" if item else written.note
    item = item or library_item(written.name, catalog)
    if not item and written.equipped is None:
        stands_for = STANDS_FOR.search(written.note)
        item = library_item(stands_for[1], catalog) if stands_for else None
        like = _dressed_up(written.name, catalog)
        item = item or (
            like if not figures or (isinstance(like, Armor) and like.reflex == figures.reflex) else None
        )
    if figures and not isinstance(item, Armor) and (item or figures.reflex is None):
        figures = None
    possession = Possession(
        item=item.slug if item else "",
        name="" if plain else written.name[:MAX_NAME_LENGTH],
        quantity=max(written.quantity, 1),
        equipped=bool(written.equipped),
        carried=bool(written.equipped) or not STOWED.search(written.note),
        note=(note if len(written.name) <= MAX_NAME_LENGTH else f"{written.name} {note}")[:MAX_NOTE_LENGTH],
    )
    if figures:
        suit = item if isinstance(item, Armor) else Armor(slug="", name="")
        usual = (suit.reflex, suit.fortitude, suit.max_dex)
        given = (figures.reflex, figures.fortitude, figures.max_dex)
        own = [theirs if ours is None else ours for ours, theirs in zip(given, usual, strict=True)]
        if not item or tuple(own) != usual:
            possession = possession._replace(armor_reflex=own[0], armor_fortitude=own[1] or 0, max_dex=own[2])
    return possession, item


def _fittings(written: draft.Item, catalog: Catalog) -> list[Possession]:
    """What a stat block says is built into a suit: "Combat Jumpsuit with Helmet Package"."""
    names = [name for text in (written.name, written.note) for name in FITTED.split(text)[1:]]
    items = (catalog.items.exact(re.split(r"[(;,]", name)[0]) for name in names)
    return [Possession(item.slug) for item in items if item and item.effects]


def fixed_attack(attack: draft.Attack, catalog: Catalog) -> tuple[FixedAttack, Weapon | None] | None:
    """A printed attack, ready to roll, and its weapon. None if its damage cannot be rolled."""
    try:
        parse(attack.damage)
    except Refusal:
        return None
    name = re.sub(r"\s?\([^()]*\)", "", attack.name)
    item = library_item(name, catalog) or _dressed_up(name, catalog)
    weapon = item if isinstance(item, Weapon) else None
    said = set(words(f"{attack.note} {attack.name}"))
    types = [
        kind
        for kind in ("ion", "energy", "fire", "piercing", "slashing", "bludgeoning")
        if kind in words(attack.note)
    ]
    fixed = FixedAttack(
        name=(f"{attack.name} (full attack)" if "full attack" in attack.note else attack.name)[
            :MAX_NAME_LENGTH
        ],
        bonus=attack.bonus,
        damage=attack.damage,
        damage_type=types[0] if types else weapon.damage_type if weapon else "",
        ranged=attack.ranged and (not weapon or weapon.ranged or "throwable" in weapon.properties),
        area=bool(said & {"burst", "splash", "cone", "autofire"} and "burstfire" not in key(attack.name))
        or bool(weapon and weapon.area),
        # "3d4, 2d4 stun" gives the stun setting's dice beside the usual ones.
        stun=bool(re.match(r"(?i)\W*stun\b", attack.note) or (weapon and weapon.stun == "only")),
        ignores_dr=bool(weapon and "ignores-dr" in weapon.properties),
    )
    return fixed, weapon
