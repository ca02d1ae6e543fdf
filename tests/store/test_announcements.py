"""Two processes on one store, of which one listens."""

import asyncio
import time
from contextlib import asynccontextmanager

import pytest

from luktao.store import open_store, redis_listener, sqlite_listener
from luktao.store.announcements import Alarm
from luktao.store.protocol import Change, Commit, NewMail, Receipt
from tests.fakes.base import eventually
from tests.support.redis_server import calls_to


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    monkeypatch.setattr(sqlite_listener, "ASK_SECONDS", 0.01)
    monkeypatch.setattr(redis_listener, "UNSUBSCRIBED_LOOK_SECONDS", 0.02)


@asynccontextmanager
async def listening(url, folder):
    store = await open_store(url, folder)
    task = asyncio.create_task(store.listen(["p"]))
    try:
        for alarm in (store.announcements.timers, store.announcements.mail):
            await alarm.wait(time.time)
        yield store
    finally:
        task.cancel()
        await asyncio.gather(task, return_exceptions=True)
        await store.close()


@pytest.fixture(params=["sqlite", "redis", "redis with no channels"])
async def pair(request, tmp_path):
    url = None
    if request.param != "sqlite":
        redis = request.getfixturevalue("own_redis")
        url = redis.url
        if "no channels" in request.param:
            redis.client.execute_command("ACL SETUSER default resetchannels")
    async with listening(url, tmp_path) as here:
        there = await open_store(url, tmp_path)
        yield here, there
        await there.close()


def write(version, state=b"state", table="t", **more):
    change = Change(table=table, version=version, chat=f"p:{table}", state=state, **more)
    return Commit(now=time.time(), change=change)


async def soon(awaitable):
    await asyncio.wait_for(awaitable, 10)


async def never(awaitable):
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(awaitable, 0.1)


async def test_a_watch_hears_of_its_table_from_either_process(pair):
    here, there = pair
    with here.announcements.watch("t") as watch:
        for version, store in enumerate((here, there, there, here)):
            await store.commit(write(version))
            await eventually(lambda version=version: watch.version == version + 1)
            await soon(watch.changed())
        await there.commit(write(0, table="other"))
        await never(watch.changed())
        await there.commit(write(4, None))
        await soon(watch.changed())
    assert here.announcements.watched == []


async def test_alarms_ring_for_what_another_process_left(pair):
    here, there = pair
    timers, mail = here.announcements.timers, here.announcements.mail
    await there.commit(write(0, wake_at=time.time() + 3600))
    await never(timers.wait(time.time))
    await there.commit(write(1, wake_at=time.time()))
    await soon(timers.wait(time.time))

    [leased] = await there.commit(Commit(now=time.time(), posts=[NewMail("p:t", [b"hi"])]))
    await never(mail.wait(time.time))
    await there.settle_mail(leased, Receipt(resume_at=time.time()), "", time.time())
    await soon(mail.wait(time.time))


async def test_an_alarm_rings_when_the_clock_goes_back():
    alarm, times = Alarm(), iter([5000, 5000, 1400])
    await alarm.wait(times.__next__)
    alarm.set(5000.01)
    await soon(alarm.wait(times.__next__))


async def until_alone(redis):
    await eventually(lambda: redis.client.exists("luktao:alone"))
    await asyncio.sleep(0.05)


async def test_a_change_made_while_the_subscription_is_cut_is_noticed(own_redis, tmp_path):
    async with listening(own_redis.url, tmp_path) as here:
        await until_alone(own_redis)
        with here.announcements.watch("t") as watch:
            own_redis.client.client_kill_filter(_type="pubsub")
            own_redis.client.hset("luktao:table:t", "version", 7)
            await eventually(lambda: watch.version == 7)


async def test_a_lease_costs_no_calls_while_alone_and_is_kept_from_a_newcomer(own_redis, tmp_path):
    async with listening(own_redis.url, tmp_path) as here:
        await until_alone(own_redis)
        assert await here.hold("poller", "here", 6)
        own_redis.client.delete("luktao:lease:poller")  # As when it runs out.
        before = calls_to(own_redis.client)
        assert await here.hold("poller", "here", 6)
        assert calls_to(own_redis.client) == before

        async with listening(own_redis.url, tmp_path) as there:
            assert not await there.hold("poller", "there", 6)
            assert await here.hold("poller", "here", 0)
            assert await there.hold("poller", "there", 6)
            assert not await here.hold("poller", "here", 6)
