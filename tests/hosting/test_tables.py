"""What a host can see of the tables, and do about them."""

import time

import pytest

from luktao.store.protocol import Route, TableRecord
from tests.fakes import FakeTelegram, ServerProcess
from tests.fakes.server import run_luktao
from tests.support.rolls import opened

DAMAGED = TableRecord("bad", "line:C1", b'{"id":"\xff', 9e9, {"story": [b"x" * 100] * 450}, [])


@pytest.fixture(params=["sqlite", "redis"])
def url(request):
    return request.getfixturevalue("empty_redis_url") if request.param == "redis" else ""


async def test_tables_are_listed_largest_first_and_erased_one_by_one(tmp_path, url):
    async def luktao(*arguments, stdin=""):
        settings = {"REDIS_URL": url, "LUKTAO_ACCEPT_DATA_LOSS": ""}
        return await run_luktao(tmp_path, *arguments, stdin=stdin, **settings)

    days = {time.strftime("%F", time.gmtime(time.time() + ahead)) for ahead in (0, 60)}
    async with FakeTelegram() as telegram, ServerProcess(tmp_path, telegram, REDIS_URL=url):
        update = telegram.message(-100, 5, "/gm\n/npc Vampire(4)")
        update["message"]["chat"]["title"] = "วง\u202eศุกร์"
        await telegram.deliver(update)
    async with opened(url, tmp_path) as store:
        await store.put_table(DAMAGED, overwrite=False)
        game = await store.dump_table((await store.load(Route("telegram:-100"))).table)
        size = len(game.state) + sum(len(entry) for log in game.logs.values() for entry in log)

        _, damaged, (*played, day, _, title) = map(
            str.split, (await luktao("tables")).stdout.splitlines()
        )
        assert damaged == ["bad", "line:C1", "45008", "-", "(unreadable)"]
        assert (played, title) == ([game.id, "telegram:-100", str(size)], "วงศุกร์")
        assert day in days

        assert (await luktao("erase", "bad", stdin="n\n")).returncode == 1
        assert "has no table worse" in (await luktao("erase", "worse", "--yes")).stderr
        assert len(await store.table_ids()) == 2
        await luktao("erase", "bad", stdin="y\n")
        assert await store.table_ids() == [game.id]
        await luktao("erase", "telegram:-100", "--yes")
    assert "has no tables" in (await luktao("tables")).stdout


async def test_a_server_answers_only_named_chats_and_logs_the_ids_of_others(tmp_path):
    async with (
        FakeTelegram() as telegram,
        ServerProcess(tmp_path, telegram, LUKTAO_CHATS="line:C1, telegram:-100") as server,
    ):
        for chat, user in ((-200, 6), (6, 6), (-100, 5), (5, 5)):
            assert await telegram.deliver(telegram.message(chat, user, "/roll 2d6")) == 200
        await server.stop()
    assert sorted(post.chat for post in telegram.posts) == ["-100", "5"]
    assert "telegram:-200" in server.log
