"""A real server that polls, while one chat is slow or refused, or the token is revoked."""

import pytest

from tests.fakes import FakeTelegram, ServerProcess, eventually
from tests.support.rolls import Group


@pytest.fixture
async def telegram():
    async with FakeTelegram(webhook=False) as fake:
        yield fake


async def check_others_are_answered(telegram):
    """Behind more chatter than one batch holds."""
    other = Group(telegram, 2)
    await telegram.deliver(*(other.message(1, "chatter") for _ in range(150)), other.roll())
    await eventually(lambda: other.is_answered() and not telegram.pending, 10)


@pytest.mark.parametrize("then", [{}, {"PUBLIC_URL": "https://bot.example"}])
async def test_a_slow_download_holds_up_only_its_chat_and_outlives_a_kill(tmp_path, telegram, then):
    slow = Group(telegram, 1)
    async with ServerProcess(tmp_path, telegram):
        telegram.hang(method="download")
        await telegram.deliver(
            telegram.file(slow.id, 1, b"{}", caption="/gm\n/import"), slow.roll()
        )
        await eventually(lambda: telegram.calls["download"])
        await check_others_are_answered(telegram)
        assert telegram.posts_in(slow.id) == []

    async with ServerProcess(tmp_path, telegram, **then):
        await eventually(slow.is_answered)
    assert ["try0x" in post.text for post in telegram.posts_in(slow.id)] == [False, True]
    assert telegram.calls["download"] == 2


async def test_a_chat_that_redis_refuses_holds_up_no_other(tmp_path, telegram, durable_redis):
    refused, redis = Group(telegram, 1), durable_redis.client
    async with ServerProcess(tmp_path, telegram, REDIS_URL=durable_redis.url):
        await telegram.deliver(refused.roll())
        await eventually(refused.is_answered)
        key = b"luktao:table:" + redis.hget("luktao:chats", f"telegram:{refused.id}")
        redis.rename(key, "kept")
        redis.set(key, "of the wrong type")

        await telegram.deliver(refused.roll(), refused.roll())
        await check_others_are_answered(telegram)

        redis.rename("kept", key)
        await eventually(refused.is_answered)
    assert [results[0][0] for results in refused.shown().values()] == [1, 2, 3]
    assert list(refused.shown()) == refused.asked


async def test_health_fails_while_the_token_is_refused(tmp_path, telegram):
    group, token = Group(telegram, 1), telegram.token
    async with ServerProcess(tmp_path, telegram) as server:
        telegram.token = "1:another"
        await telegram.deliver(group.message(1, "chatter"))
        await server.until_health_is(503)

        telegram.token = token
        await telegram.deliver(group.roll())
        await server.until_health_is(200)
        await eventually(group.is_answered)
