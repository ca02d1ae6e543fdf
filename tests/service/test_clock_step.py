"""The wall clock goes back an hour."""

import asyncio
import time

from luktao.chat.platform import TokenSpent, TryLater
from luktao.store.protocol import LEASE_SECONDS
from luktao.store.redis import RedisStore
from tests.service.test_outbox import hang_a_send

HOUR = 3600


async def pass_seconds(rig, seconds):
    for _ in range(seconds):
        await rig.wait(1)


async def test_a_busy_group_goes_on_within_its_limit(rig):
    for second in range(120):
        if second == 40:
            rig.clock.ahead -= HOUR
        await rig.say("/say")
        await rig.wait(1)
    await pass_seconds(rig, 10)

    assert rig.paced.texts == [f"#{number}" for number in range(1, 121)]
    times = [at + HOUR * (at < rig.paced.sent_at[0]) for at in rig.paced.sent_at]
    assert min(later - first for first, later in zip(times, times[20:], strict=False)) > 60


async def test_a_long_pause_is_kept_and_does_not_grow_by_the_hour(rig):
    rig.paced.upsets = [TryLater("429", 100)]
    await rig.say("/say")
    rig.clock.ahead -= HOUR
    await pass_seconds(rig, 99)
    assert rig.paced.texts == []
    await pass_seconds(rig, 2 + LEASE_SECONDS)
    assert rig.paced.texts == ["#1"]


async def test_a_dead_processs_reply_is_taken_over(rig):
    await hang_a_send(rig)
    await rig.services.pop(0).stop(0)
    rig.clock.ahead -= HOUR
    await pass_seconds(rig, 1 + LEASE_SECONDS)
    assert rig.paced.texts == ["#1"]


async def test_a_slow_send_is_not_repeated(rig):
    release = await hang_a_send(rig)
    slow = rig.services.pop(0)
    rig.clock.ahead -= HOUR
    for _ in range(3 * LEASE_SECONDS):
        await rig.wait(1)
        await slow.outbox.renew_leases()
    asyncio.get_running_loop().call_soon(release.set_result, None)
    await slow.stop()
    assert (len(rig.paced.calls), rig.paced.texts) == (1, ["#1"])


async def test_a_token_from_before_the_step_does_not_block_the_next(rig):
    rig.tokened.upsets = [TryLater("502"), TokenSpent("400")]
    await rig.say("/say", token="old")
    rig.clock.ahead -= HOUR
    await rig.say("/say", token="new")
    await pass_seconds(rig, 1 + LEASE_SECONDS)
    assert rig.tokened.calls[-1] == (["#1", "#2"], "new")


async def test_a_dead_pollers_lease_passes_on(store, redis_server, monkeypatch):
    assert await store.hold("poller", "dead", 6)
    if isinstance(store, RedisStore):
        redis_server.client.expire("luktao:lease:poller", HOUR + 6)
    else:
        monkeypatch.setattr(time, "time", lambda now=time.time: now() - HOUR)
    assert await store.hold("poller", "next", 6)
    assert not await store.hold("poller", "third", 6)
