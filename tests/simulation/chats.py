"""One group with topics, twice: on the engine alone, and through the server and fake Telegram.

Each way to act gives the messages that followed, as a member sees them.
"""

from collections.abc import Callable
from contextlib import AsyncExitStack, asynccontextmanager
from random import Random
from types import SimpleNamespace
from typing import NamedTuple
from unittest.mock import patch

from luktao.chat.events import Message, Person, Place, Tap, TopicClosed, TopicReopened
from luktao.chat.plain import plain_text
from luktao.host.config import Config
from luktao.host.storage import opened_store
from luktao.host.telegram_connector import TelegramConnector
from luktao.platforms.telegram import budget
from luktao.platforms.terminal.clock import Clock
from luktao.rulebook import ENGINE
from luktao.service.service import Service
from luktao.store.keys import qualified
from luktao.store.protocol import Route
from luktao.web.app import build_app
from luktao.web.server import listen, serving_meanwhile
from tests.fakes import FakeTelegram
from tests.support.bare import GROUP, NOON_IN_BANGKOK, BareTable
from tests.support.forum import CHAT


class Seen(NamedTuple):
    topic: str
    text: str
    notified: list[str]
    buttons: dict[str, Callable]
    """By label. Each takes the user who taps it."""


def handle(user):
    return f"player{user}"


class EngineChat:
    def __init__(self, seed):
        self._table = BareTable(seed, live=True)

    @property
    def now(self):
        return self._table.now

    async def state(self):
        return self._table.state

    async def next_timer(self):
        return self._table.wake_at

    async def reach(self, moment):
        is_due = self._table.wake_at and self._table.wake_at <= moment
        self._table.now = max(self.now, moment)
        return self._seen(self._table.wait(0)) if is_due else []

    async def say(self, user, topic, text):
        return self._happen(Message, user, topic, text=text)

    async def close(self, user, topic, *, by_deleting=False):
        return self._happen(TopicClosed, user, topic)

    async def reopen(self, user, topic):
        return self._happen(TopicReopened, user, topic)

    def _happen(self, kind, user, topic, **fields):
        place, sender = Place(GROUP.platform, GROUP.chat, topic), Person(user, handle(user))
        return self._seen(self._table.happen(kind(id="", place=place, sender=sender, **fields)))

    def _seen(self, said):
        def tapper(reply, button):
            async def tap(user):
                return self._happen(Tap, user, reply.place.topic, data=button.data)

            return tap

        return [
            Seen(
                reply.place.topic,
                plain_text(reply),
                [person.id for person in reply.mentions],
                {each.label: tapper(reply, each) for each in reply.buttons if each.data},
            )
            for reply in said.replies
            if not reply.whisper
        ]


class ServedChat:
    """Every update comes over HTTP. Only the clock and the dice are the test's."""

    def __init__(self, fake, service, store, clock):
        self.fake, self.service, self._store, self._clock = fake, service, store, clock
        self._read = 0

    @property
    def now(self):
        return self._clock()

    async def state(self):
        return (await self._loaded()).state

    async def next_timer(self):
        return (await self._loaded()).wake_at

    async def reach(self, moment):
        self._clock.advance_to(moment)
        await self.service.fire_timers()
        return await self._delivered()

    async def say(self, user, topic, text):
        self.fake.usernames[int(user)] = handle(user)
        return await self._post(self.fake.message(CHAT, int(user), text, topic=int(topic or 0)))

    async def close(self, user, topic, *, by_deleting=False):
        if by_deleting:
            self.fake.delete_topic(CHAT, int(topic))
            return []
        return await self._post(self.fake.close_topic(CHAT, int(user), int(topic)))

    async def reopen(self, user, topic):
        return await self._post(self.fake.reopen_topic(CHAT, int(user), int(topic)))

    async def _loaded(self):
        return await self._store.load(Route(qualified("telegram", str(CHAT))))

    async def _post(self, update):
        assert await self.fake.deliver(update) == 200
        return await self._delivered()

    async def _delivered(self):
        """Waits for as long as the group's rate limit holds anything back."""
        for _ in range(100):
            for sender in (self.service.outbox, self.service.pinner, self.service.outbox):
                await sender.drain()
            if not (await self._loaded()).mail_waiting:
                new, self._read = self.fake.posts[self._read :], len(self.fake.posts)
                return list(map(self._seen, new))
            self._clock.ahead += 3
            await self.service.outbox.sweep()
        raise AssertionError("a reply has waited for five minutes")

    def _seen(self, post):
        def tapper(label):
            return lambda user: self._post(self.fake.tap(post, int(user), label))

        labels = [label for label, button in post.buttons if "callback_data" in button]
        return Seen(post.topic, post.text, post.notified, {e: tapper(e) for e in labels})


@asynccontextmanager
async def served_chat(seed, folder):
    clock, chance = Clock(stopped_at=NOON_IN_BANGKOK), Random(seed)
    async with AsyncExitStack() as stack:
        stack.enter_context(patch.object(budget, "time", SimpleNamespace(monotonic=clock)))
        fake = await stack.enter_async_context(FakeTelegram())
        fake.clock, fake.may_pin = clock, False
        settings = {name.lower(): value for name, value in fake.settings.items()}
        config = Config(**settings, luktao_data_dir=str(folder))
        store = await stack.enter_async_context(opened_store(config, to_keep_games=True))
        edge = TelegramConnector(config, store)
        stack.push_async_callback(edge.close)
        service = Service(
            store, [edge.platform], ENGINE, clock=clock, dice=lambda n, _: chance.randint(1, n)
        )
        stack.push_async_callback(service.stop)
        listener = stack.enter_context(listen("127.0.0.1", 0))
        app = build_app(service, await edge.open(service))
        await stack.enter_async_context(serving_meanwhile(app, listener))
        fake.servers.append(f"http://127.0.0.1:{listener.getsockname()[1]}")
        yield ServedChat(fake, service, store, clock)
