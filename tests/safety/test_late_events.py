"""Webhooks arrive in any order, and clocks are put back."""

import pytest

from luktao.chat.events import MembersLeft, Message, Person, Unsent
from tests.post.campaigns import everything_stored
from tests.support.bare import BareTable
from tests.support.driver import START


def post(table, text, **details):
    ann = Person("ann", "ann")
    return table.happen(Message(id=text, place=table.group, sender=ann, text=text, **details))


def reaches_the_table(table):
    return "Ogre" in table.say_in_private("ann", "/party").text


@pytest.mark.parametrize("has_played", [True, False])
@pytest.mark.parametrize("text", ["Farewell.", "Farewell.\n/roll 1d6"])
def test_a_post_from_before_someone_left_does_not_seat_them_again(table, text, has_played):
    table.say("gm", "/lang en\n/gm\n/story start\n/npc Ogre\nBrute(3)")
    if has_played:
        table.say("ann", "/roll 1d6")
    table.happen(MembersLeft(id="left", place=table.group, users=("ann",), sent_at=START))

    post(table, text, sent_at=START - 1)
    assert "Farewell." in everything_stored(table)
    assert not reaches_the_table(table)

    post(table, "I am back.", sent_at=START + 60)
    assert reaches_the_table(table)


def test_chatter_shows_that_a_player_is_back_and_has_a_say(table):
    table.say("gm", "/lang en\n/gm")
    table.say("ann", "/roll 1d6")
    table.leave("ann")
    assert post(table, "I am back.", sent_at=START + 60).replies == []
    table.say("gm", "/forget table")
    assert "Another player" in table.say("gm", "/confirm").text


def test_prose_with_no_time_on_it_seats_nobody_who_has_left(table):
    table.say("gm", "/lang en\n/gm\n/story start\n/npc Ogre\nBrute(3)")
    table.say("ann", "Hello.")
    table.leave("ann")
    table.say("ann", "Farewell.")
    assert not reaches_the_table(table)


@pytest.mark.parametrize("text", ["regret", "/roll 1d6 regret", "/roll regret", "regret [[1d6]]"])
@pytest.mark.parametrize("opening", ["/gm\n/story start", "hello"])
def test_an_unsend_that_comes_before_its_post_still_erases_it(table, opening, text):
    table.say("gm", opening)
    table.happen(Unsent(id="unsent", place=table.group, sender=Person("ann"), message_id="m1"))
    post(table, text, message_id="m1")
    assert "regret" not in everything_stored(table)


def test_a_notice_is_forgotten_after_a_day(table):
    table.say("gm", "/roll 1d6")
    table.leave("passerby")
    table.wait(86401)
    table.say("gm", "/roll 1d6")
    assert b"passerby" not in table.state


def test_nobody_is_too_fast_because_the_clock_went_back():
    table = BareTable(live=True)
    for _ in range(20):
        table.say("ann", "/roll 1d6")
    table.now -= 3600
    for number in range(21, 61):
        table.now += 10
        assert f"#{number}\n" in table.say("ann", "/roll 1d6").text
