"""A real server that is replaced, killed or left without room."""

import asyncio
import signal

from tests.fakes.base import eventually
from tests.fakes.server import ServerProcess
from tests.fakes.telegram import FakeTelegram
from tests.support.rolls import Group

TAKEOVER_SECONDS = 20


async def test_a_full_redis_has_events_sent_again(tmp_path, telegram, durable_redis):
    group = Group(telegram, 1)
    async with ServerProcess(tmp_path, telegram, REDIS_URL=durable_redis.url) as server:
        await telegram.deliver(group.roll())
        durable_redis.client.config_set("maxmemory", 1)
        refused = group.roll()

        assert await telegram.deliver(refused) == 503
        assert await telegram.deliver(group.message(1, "chatter")) == 200
        assert (await server.get("/healthz"))[0] == 503

        durable_redis.client.config_set("maxmemory", 0)
        assert await telegram.deliver(refused) == 200
        assert (await server.get("/healthz"))[0] == 200
        await eventually(group.is_answered)
    group.check_each_roll_counted_once()


async def test_a_killed_servers_reply_is_sent_by_another(tmp_path, telegram, empty_redis_url):
    group = Group(telegram, 1)
    async with (
        ServerProcess(tmp_path, telegram, REDIS_URL=empty_redis_url),
        ServerProcess(tmp_path, telegram, REDIS_URL=empty_redis_url) as doomed,
    ):
        telegram.hang()
        await telegram.deliver(group.roll(), to=doomed.url)
        await eventually(lambda: telegram.calls["sendMessage"])
        await doomed.kill()
        await eventually(group.is_answered, TAKEOVER_SECONDS)


async def test_an_old_server_drains_beside_a_new_one(tmp_path, telegram, empty_redis_url):
    group = Group(telegram, 1)
    async with (
        ServerProcess(tmp_path, telegram, REDIS_URL=empty_redis_url) as old,
        ServerProcess(tmp_path, telegram, REDIS_URL=empty_redis_url) as new,
    ):
        telegram.hang(1.5, accepted=True)
        await telegram.deliver(group.roll(), group.roll(), to=old.url)
        old.process.send_signal(signal.SIGTERM)
        await telegram.deliver(group.roll(), to=new.url)
        await asyncio.sleep(0.5)

        assert await old.stop() == 0

        await eventually(group.is_answered)
        assert telegram.webhook["url"]
    group.check_each_roll_counted_once()
    assert group.repeats() == 0


async def test_one_of_two_servers_polls_and_hands_over(tmp_path, empty_redis_url):
    async with (
        FakeTelegram(webhook=False) as telegram,
        ServerProcess(tmp_path, telegram, REDIS_URL=empty_redis_url) as old,
        ServerProcess(tmp_path, telegram, REDIS_URL=empty_redis_url),
    ):
        group = Group(telegram, 1)
        await telegram.deliver(group.roll())
        await eventually(group.is_answered)
        assert telegram.calls["conflict"] == 0

        await telegram.deliver(group.roll())
        assert await old.stop() == 0
        await telegram.deliver(group.roll())

        await eventually(group.is_answered)
    group.check_each_roll_counted_once()
    assert group.repeats() == 0
