"""Sends labelled rolls through the fake platforms, and reads back what each chat was told."""

import asyncio
import re
from collections import defaultdict
from contextlib import asynccontextmanager

from luktao.store import open_store
from luktao.store.protocol import Route
from tests.fakes.line import FakeLine

_ROLL = re.compile(r"#(\d+)\b[^#]*?= (\d+)")
_LABEL = re.compile(r"try\d+x")


class Group:
    """A group on either platform. Each roll gets a label of its own, and a total hard to repeat."""

    def __init__(self, fake, number):
        self.fake = fake
        self.on_line = isinstance(fake, FakeLine)
        self.id = f"C{number}" if self.on_line else -number
        self.asked = []

    def message(self, player, text):
        return self.fake.message(self.id, f"U{player}" if self.on_line else player, text)

    def roll(self, player=1, command="/roll 1d1000000"):
        self.asked.append(f"try{len(self.asked)}x")
        return self.message(player, f"{command} {self.asked[-1]}")

    def shown(self):
        """Each label that the chat has seen, with every number and total it was shown with."""
        seen = defaultdict(list)
        for post in self.fake.posts_in(self.id):
            labels, rolls = _LABEL.findall(post.text), _ROLL.findall(post.text)
            for label, (number, total) in zip(labels, rolls, strict=True):
                seen[label].append((int(number), int(total)))
        return seen

    def is_answered(self):
        return self.shown().keys() == set(self.asked)

    def check_each_roll_counted_once(self):
        shown = self.shown()
        assert shown.keys() == set(self.asked)
        assert all(len(set(results)) == 1 for results in shown.values()), "a roll was rolled again"
        numbers = sorted(results[0][0] for results in shown.values())
        assert numbers == list(range(1, len(self.asked) + 1))

    def repeats(self):
        return sum(len(results) - 1 for results in self.shown().values())

    async def stored(self, store):
        return await store.load(Route(f"{'line' if self.on_line else 'telegram'}:{self.id}"))


@asynccontextmanager
async def opened(redis_url, folder):
    store = await open_store(redis_url, folder)
    try:
        yield store
    finally:
        await store.close()


async def until_outboxes_empty(groups, store, seconds=90):
    """On LINE, what missed its reply token needs someone to speak."""
    async with asyncio.timeout(seconds):
        while waiting := [group for group in groups if (await group.stored(store)).mail_waiting]:
            for group in waiting:
                if group.on_line:
                    await group.fake.deliver(group.message(1, "hello?"))
            await asyncio.sleep(0.5)
