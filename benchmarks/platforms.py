"""The tests' fake platforms without their checks, which would cost more than the bots do."""

import asyncio
import itertools

from aiohttp import web

from tests.fakes import FakeLine, FakeTelegram
from tests.fakes.telegram_updates import BOT

REPLY_SECONDS = 60


class Lean:
    delay = 0.0
    """How long the platform takes over each reply."""

    def __init__(self):
        super().__init__()
        self._awaited, self.last_reply = {}, {}
        self.turns = itertools.count()

    async def say(self, server, table, text, seat=0):
        """Post a message, and give the seconds that the webhook took to answer."""
        clock = asyncio.get_running_loop().time
        event = self.said(table, text, seat)
        began = clock()
        status = await self.deliver(event, to=server.url)
        assert status == 200, status
        return clock() - began

    async def ask(self, server, table, text, expect="", seat=0):
        """As `say`, then wait for a reply with `expect` in it."""
        reply = self._awaited[table] = asyncio.get_running_loop().create_future()
        async with asyncio.timeout(REPLY_SECONDS):
            seconds = await self.say(server, table, text, seat)
            assert expect in await reply, reply.result()
        self.last_reply[table] = reply.result()
        return seconds

    async def _replied(self, table, content):
        if self.delay:
            await asyncio.sleep(self.delay)
        if reply := self._awaited.pop(table, None):
            reply.set_result(str(content))


class LeanLine(Lean, FakeLine):
    label = "LINE"

    def said(self, table, text, seat):
        return self.message(f"C{table:032}", f"U{seat}{table:031}", text)

    async def answer(self, method, request):
        if method != "reply":
            return await super().answer(method, request)
        body = await request.json()
        chat, _ = self._reply_tokens.pop(body["replyToken"])
        await self._replied(int(chat[1:]), body["messages"])
        return web.json_response({"sentMessages": [{"id": "1", "quoteToken": "q"}]})


class LeanTelegram(Lean, FakeTelegram):
    label = "Telegram"

    def __init__(self):
        super().__init__()
        self.webhooks = {}

    def said(self, table, text, seat):
        return self.message(-1 - table, 1 + 2 * table + seat, text)

    async def deliver(self, update, to):
        # Several bots share this one token, and each keeps the webhook that it set on starting.
        self.webhook = self.webhooks.setdefault(to, self.webhook)
        return await super().deliver(update, to=to)

    async def answer(self, method, request):
        if method not in ("sendMessage", "setWebhook"):
            return await super().answer(method, request)
        is_json = request.content_type == "application/json"
        sent = await request.json() if is_json else dict(await request.post())
        if method == "setWebhook":
            self.webhook = sent
            return web.json_response({"ok": True, "result": True})
        chat = int(sent["chat_id"])
        await self._replied(-1 - chat, sent)
        message = self._envelope(chat, 1) | {"from": BOT, "text": sent["text"]}
        return web.json_response({"ok": True, "result": message})
