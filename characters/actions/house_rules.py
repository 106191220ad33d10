"""A campaign's house rules, bans and packs."""

from contextlib import ExitStack
from typing import Any

from characters.actions.homebrew import keeping_homebrew, keeping_stash
from characters.actions.write import Actor, campaign_write
from characters.rules.sentences import listed


def set_house_rules(actor: Actor, campaign_id: int, columns: dict[str, Any], titles: list[str]) -> None:
    """`titles` names the columns for the log. What is held from a pack switched off keeps its rules."""
    with campaign_write(actor, campaign_id, gm=True) as write:
        campaign = write.campaign
        assert campaign
        write.undoable = "packs" not in columns
        with ExitStack() as keeping:
            if not write.undoable:
                keeping.enter_context(keeping_homebrew(campaign.characters.all()))
                keeping.enter_context(keeping_stash(campaign))
            write.update(campaign, **columns)
        write.log("settings", f"House rules changed: {listed(titles)}")
