"""A campaign from its start to its end."""

from characters.actions.write import Actor, table_write
from characters.models import Campaign, Member, Role
from characters.models.library.stack import rulesets
from characters.rules.refusal import Refusal

MOST_CAMPAIGNS = 200


def create_campaign(actor: Actor, name: str, ruleset: str) -> Campaign:
    """The actor becomes its GM."""
    with table_write(actor, None) as write:
        if ruleset not in {each.slug for each in rulesets()}:
            raise Refusal("This site has no such ruleset.")
        if Member.objects.filter(user_id=actor.user_id, role=Role.GM).count() >= MOST_CAMPAIGNS:
            raise Refusal(f"One person can run at most {MOST_CAMPAIGNS} campaigns.")
        write.undoable = False
        write.campaign = campaign = write.create(Campaign(name=name, ruleset=ruleset))
        write.create(Member(campaign=campaign, user_id=actor.user_id, role=Role.GM))
        write.log("campaign", f"{campaign} begins")
    return campaign
