"""Players make characters and finish a fight without typing, through the real adapters."""

import json
import random

import pytest

from luktao import rulebook
from luktao.line.webhook import LineWebhook
from luktao.service.service import Engine, Service
from luktao.store.sqlite import SqliteStore
from luktao.telegram import budget
from luktao.telegram.inbox import Inbox, TelegramWebhook
from luktao.telegram.setup import identify

ENEMIES = {"risus": "โจร(3) x2", "status": "Drone HP 4 Str 2 Acc 1 Agi 1 Vit 1"}
VICTORY = "🏁"


class Group:
    def __init__(self, fake, chat, people, service, webhook):
        self.fake, self.chat, self.people = fake, chat, people
        self._service, self._webhook = service, webhook

    async def post(self, event):
        """Give the bot's answer in the chat, if there is one."""
        before = len(self.fake.posts)
        is_line = isinstance(self._webhook, LineWebhook)
        body = self.fake.signed(event)[0] if is_line else json.dumps(event).encode()
        if riding := await self._webhook.receive(body):
            await self.fake.run_riding_call(json.loads(riding))
        await self._service.outbox.drain()
        return self.fake.posts[-1] if self.fake.posts[before:] else None

    async def say(self, person, text):
        return await self.post(self.fake.message(self.chat, person, text))

    async def tap(self, post, person, label):
        return await self.post(self.fake.tap(post, person, label))


@pytest.fixture(params=["line", "telegram"])
async def group(request, fake_line, line, fake_telegram, telegram_api, telegram, monkeypatch):
    # A whole fight in a second is far past 20 messages a minute, which other tests cover.
    telegram.group_messages_a_minute = None
    fake_telegram.minute = 0
    monkeypatch.setattr(budget, "WINDOW_SECONDS", 1e-6)

    chance = random.Random(7)
    store = SqliteStore(None)
    engine = Engine(rulebook.decide, rulebook.apology, rulebook.overflow_notice)
    service = Service(
        store, [line, telegram], engine, dice=lambda sides, _: chance.randint(1, sides), live=False
    )
    if request.param == "line":
        webhook = LineWebhook(fake_line.secret, service.handle)
        yield Group(fake_line, "C1", ("Uann", "Ubo", "Ugm"), service, webhook)
    else:
        inbox = Inbox(telegram, await identify(telegram_api), service.handle)
        webhook = TelegramWebhook(fake_telegram.token, inbox)
        yield Group(fake_telegram, -100, (5, 6, 7), service, webhook)
        assert not fake_telegram.open_taps
    await store.close()


@pytest.mark.parametrize("game", rulebook.RULEBOOK.systems)
async def test_a_fight_by_taps_alone(group, game):
    *players, gm = group.people
    await group.say(gm, f"/gm\n/game {game}")
    greeting = await group.say(gm, "/start")
    for number, player in enumerate(players):
        ready_made = await group.tap(greeting, player, "สร้างตัวละคร")
        await group.tap(ready_made, player, ready_made.labels[number])
    prompt = await group.say(gm, f"/npc {ENEMIES[game]}\n/fight")
    assert set(prompt.mentions) & set(map(str, players))

    for _ in range(100):
        # Everyone goes for the first button, and it works only for the one it is meant for.
        for person in group.people:
            answer = await group.tap(prompt, person, prompt.labels[0])
            if answer and (answer.buttons or VICTORY in answer.text):
                prompt = answer
                break
        if VICTORY in prompt.text:
            break
    assert VICTORY in prompt.text
