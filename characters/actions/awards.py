"""What a GM hands to the party: experience, milestone levels, credits and rest."""

from collections.abc import Collection, Iterable, Sequence

from characters.actions.state import rest
from characters.actions.write import Actor, Write, campaign_write
from characters.models import Character, Event
from characters.models.loading import sheets_of
from characters.models.party import chosen_from_party, names_of
from characters.rules.refusal import Refusal
from characters.rules.tables import experience_for


def add_experience(write: Write, characters: Iterable[Character], each: int) -> None:
    """The caller logs the event."""
    for character in characters:
        write.update(character, experience=character.experience + each)


def _add_milestone(write: Write, characters: Sequence[Character]) -> None:
    """A milestone is kept as the experience for one more level, so two of them are worth two levels."""
    for character, sheet in zip(characters, sheets_of(characters), strict=True):
        level = sheet.level + 1
        while experience_for(level) <= character.experience:
            level += 1
        write.update(character, experience=experience_for(level))


def award(
    actor: Actor,
    campaign_id: int,
    who: Collection[int],
    experience: int = 0,
    credits: int = 0,
    milestone: bool = False,
    split: bool = False,
    reason: str = "",
) -> Event:
    """With `split`, the amounts are shared out: experience rounds down, and odd credits go to the stash."""
    with campaign_write(actor, campaign_id, gm=True) as write:
        campaign = write.campaign
        assert campaign
        characters = chosen_from_party(campaign, who)
        shares = len(characters) if split else 1
        experience, (credits, odd) = experience // shares, divmod(credits, shares)
        gains = ["a level"] * milestone
        gains += [f"{amount:,} {unit}" for amount, unit in ((experience, "XP"), (credits, "cr")) if amount]
        if not gains:
            raise Refusal("That comes to nothing each. Give an amount to award.")
        if milestone:
            _add_milestone(write, characters)
        add_experience(write, characters, experience)
        for character in characters:
            write.update(character, credits=character.credits + credits)
        write.update(campaign, credits=campaign.credits + odd)
        text = f"{names_of(characters)} {'each gain' if characters[1:] else 'gains'} {' and '.join(gains)}"
        text += f", and {odd:,} cr goes to the stash" if odd else ""
        return write.log("award", f"{text}: {reason}" if reason else text)


def rest_party(actor: Actor, campaign_id: int, who: Collection[int]) -> Event:
    with campaign_write(actor, campaign_id, gm=True) as write:
        assert write.campaign
        characters, healing = chosen_from_party(write.campaign, who), []
        for character, sheet in zip(characters, sheets_of(characters), strict=True):
            state = character.states.get(own=True)
            if state.in_encounter:
                raise Refusal(f"{character} is in a fight. End the encounter before resting.")
            if healed := rest(write, state, sheet):
                healing.append(f"{character} heals {healed}")
        text = f"{names_of(characters)} {'rest' if characters[1:] else 'rests'} for the night"
        return write.log("rest", f"{text}: {', '.join(healing)}" if healing else text)
