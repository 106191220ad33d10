"""A campaign's library of NPCs."""

from characters.actions.new_character import store_character
from characters.actions.write import Actor, Write, campaign_write, character_write
from characters.models import Adjustment, Character, FixedAttack
from characters.packs.opponents import shipped_opponents
from characters.rules.choices import Choices
from characters.rules.refusal import Refusal
from combat.rules import bare


def _store(write: Write, choices: Choices) -> Character:
    assert write.campaign is not None
    return store_character(write, choices, ruleset=write.campaign.ruleset)


def store_shipped(write: Write, slug: str) -> Character:
    """The campaign's copy of a shipped opponent, made now if its library has none of that name."""
    assert write.campaign is not None
    choices = shipped_opponents(write.campaign.ruleset).get(slug)
    if choices is None:
        raise Refusal("There is no such opponent for this ruleset.")
    kept = write.campaign.characters.filter(npc=True, deleted_at=None, name=choices.name).first()
    return kept or _store(write, choices)


def add_to_library(actor: Actor, campaign_id: int, source: Choices | str) -> Character:
    """`source` is the NPC's choices, or a shipped opponent's slug."""
    with campaign_write(actor, campaign_id, gm=True) as write:
        npc = store_shipped(write, source) if isinstance(source, str) else _store(write, source)
        write.log("opponent", f"{npc} joins the library of opponents.", secret=True, character=npc)
        return npc


def edit_bare(actor: Actor, character_id: int, choices: Choices) -> None:
    """Replace its figures and attacks. Its copies in encounters follow at once."""
    with character_write(actor, character_id) as write:
        npc, sheet = write.character, write.sheet()
        write.update(
            npc, name=choices.name, challenge=choices.challenge, constitution=choices.build.scores[2]
        )
        replaced = [each.id for each in bare.given(sheet.ruleset, sheet.choices.adjustments).values()]
        for row in (*npc.adjustments.filter(pk__in=replaced), *npc.fixed_attacks.all()):
            write.delete(row)
        for model, values in ((Adjustment, choices.adjustments), (FixedAttack, choices.fixed_attacks)):
            for value in values:
                write.create(model(character=npc, **value._asdict() | {"id": None}))
        write.log("opponent", f"{npc}’s numbers are edited.")
