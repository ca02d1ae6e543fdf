"""A chat that holds no game leaves nothing that lasts, and one that does is never let go."""

import pytest

from luktao.chat.events import Person, Removed
from luktao.platforms.terminal.table import private_chat
from luktao.store.redis import RedisStore
from tests.support.driver import Driver

DAY = 86400


def tables(table):
    return len(table.run(table.store.table_ids()))


@pytest.mark.parametrize(
    ("private", "text", "days"),
    [
        (True, "hi", 1),
        (False, "/help", 30),
        (True, "/lang en", 90),
        (False, "/gm", 90),
        (True, "/roll 2d6", 90),
    ],
)
def test_a_table_with_no_game_goes_when_it_is_not_used(table, private, text, days):
    table.in_private = private
    table.say("ann", text)
    table.wait(days * DAY - 1)
    table.say("ann", "/help")
    table.wait(days * DAY - 1)
    assert tables(table) == 1
    assert table.wait(2).replies == []
    assert tables(table) == 0


@pytest.mark.parametrize(
    ("private", "text"),
    [(False, "/roll 2d6"), (True, "/new Kit\nCook(3)"), (True, "/save hit 1d8")],
)
def test_a_game_is_kept(table, private, text):
    table.in_private = private
    table.say("ann", text)
    table.wait(1000 * DAY)
    assert tables(table) == 1


@pytest.mark.parametrize(("text", "kept"), [("hi", 0), ("/roll 2d6", 0), ("/new Kit\nCook(3)", 1)])
def test_blocking_the_bot_frees_all_but_a_game(table, text, kept):
    table.say_in_private("ann", text)
    table.happen(Removed(id="block", place=private_chat("ann"), sender=Person("ann")))
    assert tables(table) == kept


def test_a_groups_rolls_outlast_a_short_removal(table):
    table.say("ann", "/roll 2d6")
    table.remove_bot()
    table.wait(89 * DAY)
    table.add_bot()
    assert "#2" in table.say("ann", "/roll 2d6").text
    table.remove_bot()
    table.wait(91 * DAY)
    assert tables(table) == 0


def test_greetings_leave_no_key_for_good(empty_redis_url, redis_server):
    with Driver(store=RedisStore(empty_redis_url)) as table:
        for number in range(30):
            table.say_in_private(f"stranger{number}", "hi")
        table.wait(DAY + 1)
    client = redis_server.client
    assert [key for key in client.scan_iter() if client.ttl(key) < 0] == []
