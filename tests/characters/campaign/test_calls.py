"""Called checks and secret rolls."""

import pytest

from characters.actions.calls import MOST_OPEN, Request, call_for_check, roll_in_secret
from characters.actions.rolling import follow_up, roll_check
from characters.actions.roster import move_character
from characters.actions.undo import undo
from characters.models import Answer, CalledCheck, Campaign, Event
from characters.rules.contests import succeeds
from characters.rules.dice import RandomDice, TypedDice, roll_d20
from characters.rules.refusal import Refusal

PERCEPTION = "skill.perception"


@pytest.fixture
def kira(table):
    """Perception +2."""
    return table.character(wis=14)


@pytest.fixture
def captain(table):
    """Will 14, Stealth +2."""
    return table.character("scout 4", name="Captain Vask", npc=True)


def call(table, who, subject=PERCEPTION, shown="outcome", dice=(), **against):
    request = Request([each.pk for each in who], subject, **against)
    return call_for_check(table.actor(table.gm), table.campaign.pk, request, TypedDice(dice), shown)


def roll(table, character, face, subject=PERCEPTION):
    return roll_check(table.actor(character.owner), character.pk, subject, dice=str(face))


def results():
    return list(Answer.objects.values_list("total", "passed"))


@pytest.mark.parametrize(
    ("face", "opposing_edge", "roll_off", "expected"),
    [
        (12, None, [], False),
        (13, None, [], True),
        (14, 9, [], True),
        (13, 3, [], False),
        (13, 1, [], True),
        (13, 2, [7, 7, 8, 3], True),
        (13, 2, [3, 8], False),
    ],
)
def test_ties_go_to_the_roller_against_a_number_and_to_the_modifier_against_a_check(
    face, opposing_edge, roll_off, expected
):
    with TypedDice(roll_off) as dice:
        assert succeeds(roll_d20(2, TypedDice([face])), 15, opposing_edge, dice) is expected


def test_each_player_answers_once_by_rolling_that_check(table, kira):
    bo = table.character(name="Bo", owner=table.mate)
    fields = {"who": [kira.pk, bo.pk], "subject": PERCEPTION, "dc": 15, "shown": "number"}
    table.client(table.gm).post(f"/campaigns/{table.campaign.pk}/call/", fields)
    client = table.client(table.player)
    assert "The GM asks for Perception against DC 15" in client.get(kira.get_absolute_url()).text
    party = client.get(table.campaign.get_absolute_url()).text
    assert "Roll Perception for Kira" in party and "Roll Perception for Bo" not in party
    roll(table, kira, 20, "skill.climb")
    event = roll(table, kira, 12)
    assert event.text == "Kira rolls Perception: 14 (against DC 15: failure)"
    roll(table, kira, 20), roll(table, bo, 15)
    assert results() == [(15, True), (14, False)]
    assert "The GM asks for" not in client.get(kira.get_absolute_url()).text
    with pytest.raises(Refusal):
        undo(table.actor(table.player), event.key)


def test_a_force_point_changes_the_answer_and_undo_changes_it_back(table, kira):
    call(table, [kira], dc=15)
    boost = follow_up(table.actor(table.player), kira.pk, roll(table, kira, 12).key, "boost", "3")
    assert results() == [(17, True)] and boost.text.endswith("17 (success)")
    undo(table.actor(table.player), boost.key)
    assert results() == [(14, False)]


def test_a_check_against_a_defense_or_a_skill(table, kira, captain):
    call(table, [kira], opponent=captain.pk, against="will")
    assert roll(table, kira, 12).gm_text.endswith("14 (against Captain Vask’s Will 14: success)")
    call(table, [kira], dice=[15], opponent=captain.pk, against="skill.stealth")
    assert roll(table, kira, 14).text.endswith("16 (against Stealth: failure)")
    assert CalledCheck.objects.count() == 1
    with pytest.raises(Refusal, match="cannot oppose"):
        call(table, [kira], opponent=captain.pk, against="skill.use-the-force")


def test_players_learn_only_what_the_gm_shows(table, kira, captain):
    call(table, [kira], shown="nothing", dice=[15], opponent=captain.pk, against="skill.stealth")
    client = table.client(table.player, htmx=True)
    replies = [client.get(kira.get_absolute_url())]
    replies.append(client.post(f"{kira.get_absolute_url()}do/check/", {"key": PERCEPTION, "dice": "20"}))
    replies += [client.get(table.campaign.get_absolute_url() + path) for path in ("", "log/")]
    replies.append(client.get(f"{kira.get_absolute_url()}history/"))
    for reply in replies:
        assert "gainst Stealth" in reply.text
        assert not any(secret in reply.text for secret in ("Vask", "Stealth 17", "success", "Opposing"))
    assert "Vask’s Stealth 17: success" in table.client(table.gm).get(table.campaign.get_absolute_url()).text


def test_a_secret_roll_is_for_everyone_and_leaves_players_no_trace(table, kira):
    bo = table.character(name="Bo", has="force-sensitivity")
    request = Request([kira.pk, bo.pk], PERCEPTION, dc=12)
    event = roll_in_secret(table.actor(table.gm), table.campaign.pk, request, TypedDice([11, 10]))
    assert event.text == "Secret Perception against DC 12: Bo 11 failure, Kira 12 success"
    fields = {"who": request.who, "subject": "skill.use-the-force", "shown": "outcome", "secret": 1}
    reply = table.client(table.gm, htmx=True).post(f"/campaigns/{table.campaign.pk}/call/", fields)
    assert "Kira cannot try" in reply.text and reply["HX-Retarget"] == "#tray"
    assert Campaign.objects.get().table_changes == 0 and not Event.objects.filter(secret=False).exists()


def test_an_elemental_check_counts_sixes(table):
    aria = table.character("aeromancer", ruleset="elemental", species="human")
    line = next(each for each in table.sheet(aria).skills if each.usable)
    subject = f"skill.{line.skill.slug}"
    call(table, [aria], subject, dc=2)
    roll(table, aria, " ".join(["6", "6"] + ["5"] * (line.modifier.total - 2)), subject)
    assert results() == [(2, True)]


def test_the_gm_closes_calls_and_cannot_pile_them_up(table, kira, captain):
    base = table.campaign.get_absolute_url()
    both = {"who": [kira.pk], "subject": PERCEPTION, "dc": 5, "opponent": captain.pk, "shown": "outcome"}
    assert "not both" in table.client(table.gm).post(f"{base}call/", both).text
    for _ in range(MOST_OPEN):
        call(table, [kira])
    with pytest.raises(Refusal, match="Close one"):
        call(table, [kira])
    close = f"{base}call/{CalledCheck.objects.first().key}/close/"
    assert [table.client(user).post(close).status_code for user in (table.player, table.gm)] == [403, 302]
    assert CalledCheck.objects.count() == MOST_OPEN - 1


def test_a_call_does_not_wait_for_a_character_that_has_left(table):
    gm, leaver, stayer = table.actor(table.gm), table.character(), table.character(name="Bo")
    call_for_check(gm, table.campaign.pk, Request([leaver.pk], "skill.pilot"), RandomDice(), "outcome")
    move_character(table.actor(table.player), leaver.pk, None)
    call_for_check(gm, table.campaign.pk, Request([stayer.pk], "skill.climb"), RandomDice(), "outcome")
    assert CalledCheck.objects.get().name == "Climb"
