"""A real server against platforms that throttle, fail, hang and rename chats."""

import asyncio

import pytest
import pytest_asyncio

from tests.fakes.base import eventually
from tests.fakes.line import FakeLine
from tests.fakes.server import ServerProcess
from tests.fakes.telegram import FakeTelegram
from tests.support.rolls import Group

pytestmark = pytest.mark.asyncio(loop_scope="module")
fixture = pytest_asyncio.fixture(scope="module", loop_scope="module")


@fixture
async def line():
    async with FakeLine() as fake:
        yield fake


@fixture
async def telegram():
    async with FakeTelegram() as fake:
        yield fake


@fixture
async def servers(line, telegram, redis_server, tmp_path_factory):
    redis_server.client.flushall()
    folder, url = tmp_path_factory.mktemp("servers"), redis_server.url
    async with (
        ServerProcess(folder, line, telegram, REDIS_URL=url) as first,
        ServerProcess(folder, line, telegram, REDIS_URL=url) as second,
    ):
        yield first, second


async def answered(group):
    await eventually(group.is_answered, 30)
    group.check_each_roll_counted_once()
    assert group.repeats() == 0


async def roll(group, times=1):
    for _ in range(times):
        assert await group.fake.deliver(group.roll()) == 200


@pytest.mark.parametrize("platform", ["line", "telegram"])
async def test_fifty_people_roll_in_the_same_second(servers, line, telegram, platform):
    group = Group(line if platform == "line" else telegram, 1)
    await asyncio.gather(
        *(group.fake.deliver(group.roll(n), to=servers[n % 2].url) for n in range(1, 51))
    )
    await answered(group)
    assert telegram.floods == 0


async def test_a_429_holds_up_only_its_own_chat(servers, telegram):
    held, free = Group(telegram, 2), Group(telegram, 3)
    calls = telegram.calls["sendMessage"]
    telegram.fail(429, retry_after=5)
    await roll(held, 2)
    await eventually(lambda: telegram.calls["sendMessage"] > calls)

    await roll(free)
    await answered(held)

    assert [post.chat for post in telegram.posts[-3:]] == ["-3", "-2", "-2"]
    assert telegram.calls["sendMessage"] == calls + 4


@pytest.mark.parametrize(("number", "status"), [(4, 502), (5, 400)])
async def test_a_reply_outlives_an_error(servers, line, telegram, number, status):
    groups = Group(line, number), Group(telegram, number)
    for group in groups:
        group.fake.fail(status)
        await roll(group, 2)
    for group in groups:
        await answered(group)


async def test_a_reply_refused_twice_does_not_stall_its_chat(servers, telegram):
    group = Group(telegram, 6)
    telegram.fail(400, times=2)
    await roll(group, 2)
    assert "#2" in (await telegram.next_post(group.id)).text


async def test_a_group_that_removes_the_bot_and_adds_it_again_has_its_game(servers, telegram):
    group = Group(telegram, 7)
    calls = telegram.calls["sendMessage"]
    removal = telegram.removed(group.id, 1)
    await roll(group)
    await eventually(lambda: telegram.calls["sendMessage"] > calls)
    await telegram.deliver(removal, *telegram.joined(group.id, 1))

    await roll(group)

    await eventually(group.shown)
    assert [number for [(number, _)] in group.shown().values()] == [2]


async def test_a_hanging_send_holds_up_neither_webhooks_nor_other_chats(servers, line, telegram):
    stuck = Group(line, 8), Group(telegram, 8)
    for group in stuck:
        method = group.fake.sending_method
        calls = group.fake.calls[method]
        group.fake.hang()
        await roll(group, 2)
        await eventually(lambda: group.fake.calls[method] > calls)  # noqa: B023
        free = Group(group.fake, 9)
        await roll(free)
        await answered(free)
    assert not any(group.shown() for group in stuck)
    for group in stuck:
        await answered(group)


async def test_a_reply_whose_token_is_spent_rides_on_chatter(servers, line):
    group = Group(line, 10)
    calls, late = line.calls["reply"], group.roll()
    line.expire_reply_tokens()
    await line.deliver(late)
    await eventually(lambda: line.calls["reply"] > calls)
    assert not group.shown()

    await line.deliver(group.message(2, "anyone there?"))

    await answered(group)


@pytest.mark.parametrize("order", ["to from roll", "from to roll", "roll from to", "roll to from"])
async def test_a_supergroup_upgrade_keeps_the_game(servers, telegram, order):
    old = -next(telegram.message_ids) - 100
    new = old - 10**12
    await telegram.deliver(telegram.message(old, 1, "/new Somchai\nSleuth(4), Cook(3)"))
    await telegram.next_post(old)
    unanswered = telegram.message(old, 1, "/roll 1d6 early")
    updates = dict(zip(("to", "from"), telegram.migrate(old, new, 1), strict=True))
    updates["roll"] = telegram.message(new, 2, "/roll 1d6")

    await telegram.deliver(*(updates[name] for name in order.split()), unanswered)
    await telegram.deliver(telegram.message(new, 1, "/roll Sleuth"))

    def heard():
        return "\n".join(post.text for post in telegram.posts_in(new))

    await eventually(lambda: "early" in heard() and "Sleuth(4)" in heard())
