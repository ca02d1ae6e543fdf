"""A process remembers tables, and neither that nor a lost announcement changes what happens."""

import asyncio
import time
from contextlib import AsyncExitStack
from itertools import count

import pytest

from luktao.chat.events import Message, Person, Place
from luktao.chat.platform import StoreDown, TokenSpent
from luktao.rulebook import ENGINE
from luktao.service.service import Service
from luktao.store import open_store, redis_listener, redis_memory
from luktao.store.protocol import Change, Commit, Route
from luktao.table.codec import decode_table
from tests.fakes.base import eventually
from tests.support.redis_server import calls_to
from tests.support.rig import NotedPlatform

IDS = count()


class Process:
    def __init__(self, store, platform):
        self.store, self.service = store, Service(store, [platform], ENGINE, live=False)

    async def say(self, text, chat="g", id=None):
        id, place, sender = id or str(next(IDS)), Place("p", chat), Person("ann", "Ann")
        message = Message(id=id, place=place, sender=sender, text=text, reply_token=f"token{id}")
        await self.service.handle(message)
        await self.service.outbox.drain()

    async def until_hearing(self, *, alone):
        """Until it remembers a chat, and is as sure of it as it should be."""
        async with asyncio.timeout(10):
            while not (known := self.store.recall("p:probe")) or known.unsure == alone:
                await self.store.load(Route("p:probe"))
                await asyncio.sleep(0.01)


@pytest.fixture
def platform():
    return NotedPlatform("p", time.time, by_token=True)


@pytest.fixture
async def start(own_redis, tmp_path, platform):
    async with AsyncExitStack() as stack:

        async def start(*, alone):
            process = Process(await open_store(own_redis.url, tmp_path), platform)
            stack.push_async_callback(process.store.close)
            await process.service.start()
            stack.push_async_callback(process.service.stop)
            await process.until_hearing(alone=alone)
            return process

        yield start


@pytest.fixture
def announcements_are_lost(monkeypatch):
    monkeypatch.setattr(redis_listener.Listener, "_pass_on", lambda *_: None)


async def test_a_roll_takes_two_calls_and_chatter_none(start, own_redis):
    process = await start(alone=True)
    await process.say("/roll 2d6")
    await process.say("hello", chat="no table")
    before = calls_to(own_redis.client)
    await process.say("hello")
    await process.say("hello", chat="no table")
    assert calls_to(own_redis.client) == before
    await process.say("/roll 2d6")
    assert calls_to(own_redis.client) == before + 2


async def test_chatter_carries_a_waiting_reply_and_a_repeat_counts_once(start, platform):
    process = await start(alone=True)
    platform.upsets = [TokenSpent("400")]
    await process.say("/roll 2d6", id="once")
    await process.say("hello")
    await process.say("/roll 2d6", id="once")
    await process.say("/roll 2d6")
    assert ["#1" in platform.texts[0], "#2" in platform.texts[1], len(platform.texts)] == [1, 1, 2]


@pytest.mark.usefixtures("announcements_are_lost")
async def test_two_processes_take_turns_and_hear_nothing(start, platform):
    first = await start(alone=True)
    await first.say("/lang en\n/gm")
    second = await start(alone=False)
    for turn, (one, other) in enumerate([(second, first), (first, second)] * 2):
        await other.say("unrecorded")
        await one.say("/story start")
        await other.say(f"post {turn}")
        await one.say("/story stop")
        await other.say("/roll 2d6")
        assert f"#{turn + 1}" in platform.texts[-1]
    story = b"".join((await first.store.load(Route("p:g"), "", "story")).tail)
    assert (story.count(b"post "), story.count(b"unrecorded")) == (4, 0)


@pytest.mark.usefixtures("announcements_are_lost")
async def test_a_process_that_was_alone_sees_what_a_host_changed(start, own_redis, tmp_path):
    process = await start(alone=True)
    await process.say("/roll 2d6")
    host = await open_store(own_redis.url, tmp_path)
    table = await host.load(Route("p:g"))
    await host.commit(Commit(now=0, change=Change(table=table.table, version=1, state=None)))
    assert process.store.recall("p:g").unsure
    await host.close()

    await process.store.look()
    assert process.store.recall("p:g") is None


async def test_a_commit_whose_answer_is_lost_is_not_remembered_as_refused(start, monkeypatch):
    process = await start(alone=True)
    await process.say("/gm")
    run = process.store._run

    async def unanswered(*call):
        await run(*call)
        raise StoreDown

    with monkeypatch.context() as patched, pytest.raises(StoreDown):
        patched.setattr(process.store, "_run", unanswered)
        await process.say("/story start")
    await process.say("a post")
    assert b"a post" in b"".join((await process.store.load(Route("p:g"), "", "story")).tail)


async def test_nothing_is_remembered_once_the_subscription_is_cut(start, own_redis):
    process = await start(alone=True)
    await process.say("/roll 2d6")
    own_redis.client.execute_command("ACL SETUSER default resetchannels")
    await eventually(lambda: process.store.recall("p:g") is None)
    await process.say("/roll 2d6")
    assert process.store.recall("p:g") is None
    assert decode_table((await process.store.load(Route("p:g"))).state).rolls == 2


def test_memory_lets_the_longest_unused_go():
    memory, state = redis_memory.Memory(), bytes(redis_memory.MOST_BYTES // 4)
    for chat in "abcde":
        memory.keep(chat, redis_memory.Remembered(f"table {chat}", 1, state, False))
        memory.recall("a")
    assert [chat for chat in "abcde" if memory.recall(chat)] == ["a", "d", "e"]
    assert memory.size < redis_memory.MOST_BYTES
