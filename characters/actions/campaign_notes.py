from characters.actions.personal import save_text
from characters.actions.write import Actor, campaign_write, notify
from characters.models import CampaignNotes


def save_campaign_notes(
    actor: Actor, campaign_id: int, secret: bool, text: str, version: str, discard: bool = False
) -> CampaignNotes:
    with campaign_write(actor, campaign_id, gm=secret) as write:
        write.secret = secret
        notes, _ = CampaignNotes.objects.get_or_create(campaign_id=campaign_id, secret=secret)
        save_text(write, notes, text, version, str(notes), discard)
        # Typing logs no event, and those who are reading along should still see it.
        notify(campaign_id, secret)
        return notes
