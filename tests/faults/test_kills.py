"""Thousands of rolls, repeated and reordered, while servers and Redis are killed.

Run with `-s` to see the figures.
"""

import asyncio
import random
import time
from collections import Counter
from contextlib import AsyncExitStack

import aiohttp

from tests.fakes.base import eventually
from tests.fakes.server import ServerProcess
from tests.fakes.telegram import FakeTelegram
from tests.support.rolls import Group, opened, until_outboxes_empty

COMMANDS, TABLES, PLAYERS = 2000, 50, 8
KILLS = 6
AT_ONCE = 16


class Storm:
    def __init__(self, fakes, servers, redis, seed):
        self.fakes, self.servers, self.redis = fakes, servers, redis
        self.chance = random.Random(seed)
        self.groups = [Group(fakes[number % len(fakes)], number + 1) for number in range(TABLES)]
        self.figures = Counter()

    def deliveries(self):
        """A fifth come twice, and each may overtake a hundred others."""
        planned = []
        for position in range(COMMANDS):
            group = self.groups[position % TABLES]
            event = group.roll(self.chance.randint(1, PLAYERS))
            for _ in range(2 if position % 5 == position // TABLES % 5 else 1):
                planned.append((position + self.chance.uniform(0, 100), group.fake, event))
        return [(fake, event) for _, fake, event in sorted(planned, key=lambda each: each[0])]

    async def deliver(self, fake, event):
        """Again and again until it is acknowledged, as the platforms do."""
        while True:
            try:
                if await fake.deliver(event, to=self.chance.choice(self.servers).url) == 200:
                    return
            except aiohttp.ClientError:
                pass
            self.figures["deliveries refused or cut off"] += 1
            await asyncio.sleep(0.1)

    async def by_webhook(self):
        deliveries = self.deliveries()
        total = self.figures["deliveries"] = len(deliveries)

        async def sender():
            while deliveries:
                await self.deliver(*deliveries.pop(0))

        await asyncio.gather(
            self.wreak(lambda: 1 - len(deliveries) / total), *(sender() for _ in range(AT_ONCE))
        )

    async def by_polling(self):
        """Telegram itself repeats whatever a killed poller had not confirmed."""
        [telegram] = self.fakes
        updates = [update for _, update in self.deliveries()]
        self.figures["deliveries"] = len(updates)
        await telegram.deliver(*sorted(updates, key=lambda update: update["update_id"]))
        await self.wreak(lambda: 1 - len(telegram.pending) / len(updates))
        await eventually(lambda: not telegram.pending, 90)

    async def wreak(self, progress):
        """Kills are spread by progress, not by time, so they land on busy servers anywhere."""
        restarts = {}
        for kill in range(1, KILLS + 1):
            due = (kill + self.chance.uniform(-0.4, 0.4)) / (KILLS + 1)
            await eventually(lambda due=due: progress() >= due, 90)
            if self.redis and kill % 3 == 0:
                self.redis.kill()
                await asyncio.to_thread(self.redis.start)
                self.figures["Redis kills"] += 1
                continue
            up = [each for each in self.servers if each not in restarts or restarts[each].done()]
            server = self.chance.choice(up or self.servers)
            if server in restarts:
                await restarts[server]
            await server.kill()
            restarts[server] = asyncio.create_task(server.start())
            self.figures["server kills"] += 1
        await asyncio.gather(*restarts.values())


async def weather(folder, fakes, *, processes, redis=None, polling=False):
    started, redis_url = time.monotonic(), redis and redis.url
    async with AsyncExitStack() as stack:
        servers = [
            await stack.enter_async_context(ServerProcess(folder, *fakes, REDIS_URL=redis_url))
            for _ in range(processes)
        ]
        storm = Storm(fakes, servers, redis, seed=processes)
        await (storm.by_polling() if polling else storm.by_webhook())

        async with opened(redis_url, folder) as store:
            await until_outboxes_empty(storm.groups, store)
            for group in storm.groups:
                group.check_each_roll_counted_once()
                await group.check_store_agrees(store)
        assert not any("try1x" in server.log or "Traceback" in server.log for server in servers)

    storm.figures["replies shown again"] = sum(group.repeats() for group in storm.groups)
    storm.figures["429s"] = fakes[-1].floods
    print(f"\n{dict(storm.figures)} in {time.monotonic() - started:.0f} s")


async def test_two_processes_on_redis(tmp_path, line, telegram, durable_redis):
    await weather(tmp_path, [line, telegram], processes=2, redis=durable_redis)


async def test_one_process_on_sqlite(tmp_path, line, telegram):
    await weather(tmp_path, [line, telegram], processes=1)


async def test_polling(tmp_path, durable_redis):
    async with FakeTelegram(webhook=False) as telegram:
        await weather(tmp_path, [telegram], processes=1, redis=durable_redis, polling=True)
