def test_live_refreshes_share_the_party_but_never_miss_a_change(table):
    kira = table.character("soldier")

    def refreshed(user):
        return table.client(user).get(table.campaign.get_absolute_url(), headers={"X-Live": "1"}).text

    assert "30/30" in refreshed(table.player)
    table.client(table.player).post(
        f"{kira.get_absolute_url()}do/hit-points/", {"change": "damage", "amount": 7}
    )
    mine, theirs = refreshed(table.player), refreshed(table.mate)
    assert "23/30" in mine and "23/30" in theirs
    assert "no character here" in theirs and "no character here" not in mine
