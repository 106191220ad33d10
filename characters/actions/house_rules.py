"""A campaign's house rules, bans and packs."""

from typing import Any

from characters.actions.homebrew import keeping_homebrew
from characters.actions.write import Actor, campaign_write
from characters.rules.sentences import listed


def set_house_rules(actor: Actor, campaign_id: int, columns: dict[str, Any], titles: list[str]) -> None:
    """`titles` names the columns for the log. Characters keep what they hold from a pack switched off."""
    with campaign_write(actor, campaign_id, gm=True) as write:
        campaign = write.campaign
        assert campaign
        write.undoable = "packs" not in columns
        with keeping_homebrew([] if write.undoable else campaign.characters.all()):
            write.update(campaign, **columns)
        write.log("settings", f"House rules changed: {listed(titles)}")
