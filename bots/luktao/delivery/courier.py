"""One attempt to send the head of a chat's outbox, and what follows from the platform's answer."""

import asyncio
from collections.abc import Callable, Mapping
from itertools import takewhile

from msgspec import Struct, msgpack
from msgspec.structs import replace

from luktao.chat.platform import (
    ChatClosed,
    ChatMoved,
    Handle,
    Platform,
    SendFailed,
    TokenRefused,
    TokenSpent,
    TopicGone,
    TryLater,
)
from luktao.chat.replies import Reply
from luktao.chat.reports import Undelivered
from luktao.delivery.links import find_link, without_file
from luktao.delivery.pacing import Pace
from luktao.delivery.pinner import Pinner
from luktao.engine.interface import Engine
from luktao.monitoring.failures import log, log_failure
from luktao.monitoring.health import Health
from luktao.monitoring.metrics import Metrics
from luktao.store.keys import platform_and_id
from luktao.store.protocol import OVERFLOW, Mail, Receipt, Store

TOKEN_SECONDS = 60
SEND_SECONDS = 120
"""Adapters time out long before this. It only keeps a stuck one from holding a chat for ever."""
MOST_FAILED_UPLOADS = 3


class ReplyToken(Struct, array_like=True):
    value: str
    received_at: float


_decode_reply = msgpack.Decoder(Reply).decode
_decode_token = msgpack.Decoder(ReplyToken).decode
_decode_pace = msgpack.Decoder(Pace).decode
_BLANK_PACE = Pace()


class Courier:
    def __init__(
        self,
        store: Store,
        platforms: Mapping[str, Platform],
        engine: Engine,
        metrics: Metrics,
        health: Health,
        clock: Callable[[], float],
        report: Handle,
    ) -> None:
        self._report, self.pinner = report, Pinner(report)
        self._platforms, self._engine, self._metrics = platforms, engine, metrics
        self._store, self._health, self._clock = store, health, clock

    async def attempt(self, mail: Mail) -> Receipt:
        """Raises only `ChatMoved`, and `StoreDown` before anything is sent."""
        name, chat = platform_and_id(mail.chat)
        platform = self._platforms[name]
        receipt = Receipt(needs_token=platform.needs_reply_token)
        head = self._readable_head(mail.entries, chat)
        if not head:
            self._metrics.replies[name, "dropped"] += 1
            return Receipt(entries_done=1, memo=mail.memo)

        now = self._clock()
        pace = _decode_pace(mail.memo) if mail.memo else Pace()
        pace.catch_up(now)
        # A pinned message gives way to any reply.
        positions = [at for at, reply in enumerate(head, 1) if not reply.pin]
        replies = [head[at - 1] for at in positions]
        if not replies:
            for reply in head:
                self.pinner.offer(platform, reply, pace, now)
            receipt.entries_done = len(head)
        elif pace.pause:
            receipt.resume_at = sum(pace.pause)
        elif platform.needs_reply_token:
            if token := _first_fresh(mail.tokens, receipt, now):
                await self._send(platform, replies, token, pace, receipt)
        else:
            limit = None if replies[0].place.private else platform.group_messages_a_minute
            if limit and pace.next_send_at(limit) > now:
                receipt.resume_at = pace.next_send_at(limit)
            else:
                batch = replies if pace.should_merge(len(replies)) else replies[:1]
                await self._send(platform, batch, "", pace, receipt)
                if limit:
                    pace.sent_at.append(self._clock())
        if replies and receipt.entries_done:
            receipt.entries_done = positions[receipt.entries_done - 1]
        if pace != _BLANK_PACE:
            receipt.memo = msgpack.encode(pace)
        return receipt

    def _readable_head(self, entries: list[bytes], chat: str) -> list[Reply]:
        replies = []
        try:
            for entry in entries:
                replies.append(self._open(entry, chat))
        except Exception as error:
            log_failure("A waiting reply cannot be read", error)
        return replies

    def _open(self, entry: bytes, chat: str) -> Reply:
        if entry.startswith(OVERFLOW):
            return self._engine.overflow_notice(self._open(entry.removeprefix(OVERFLOW), chat))
        reply = _decode_reply(entry)
        if reply.place.chat == chat:
            return reply
        # The chat has moved, and the message that this would quote or edit stayed behind.
        expired = reply.pin and replace(reply.pin, made_at=0)
        return replace(reply, place=replace(reply.place, chat=chat), quote="", pin=expired)

    async def _send(
        self, platform: Platform, replies: list[Reply], token: str, pace: Pace, receipt: Receipt
    ) -> None:
        # Refused replies go again as plain text, and then the first alone, to find the bad one.
        if pace.rejections > 1:
            replies = replies[:1]
        file = replies[0].attachment
        waiting, replies = replies, await self._with_files(replies, pace)
        try:
            async with asyncio.timeout(SEND_SECONDS):
                sent = await platform.send(replies, reply_token=token, plain=pace.rejections > 0)
        except ChatMoved:
            self._metrics.sends[platform.name, "moved"] += 1
            raise
        except TopicGone:
            # The table sends them again to another topic, so their file must stay stored.
            place, file = replies[0].place, None
            refused = tuple(takewhile(lambda reply: reply.place == place, waiting))
            await self._report(Undelivered(id="", place=place, replies=refused))
            receipt.entries_done = len(refused)
            result = fate = "topic_closed"
        except Exception as error:
            result = self._recover(error, len(replies), pace, receipt)
            if isinstance(error, SendFailed):
                log.warning("Sending on %s failed (%s): %s", platform.name, result, error)
            else:
                log_failure(f"Sending on {platform.name} failed", error)
            if result == "unavailable":
                self._health.failed(
                    f"sending on {platform.name}", at_once=isinstance(error, TokenRefused)
                )
            fate = "dropped"
        else:
            receipt.entries_done = sent
            receipt.tokens_done += bool(token)
            self._health.worked(f"sending on {platform.name}")
            result = fate = "sent"
        self._metrics.sends[platform.name, result] += 1
        if receipt.entries_done:
            self._metrics.replies[platform.name, fate] += receipt.entries_done
            pace.failures = pace.rejections = 0
            receipt.file_done = file.key if file else ""

    async def _with_files(self, replies: list[Reply], pace: Pace) -> list[Reply]:
        """The first reply with its file, or else all the replies that come before the next file."""
        first = replies[0]
        if (file := first.attachment) and file.key:
            # A file that the platform will not take must not keep the chat waiting.
            hopeless = pace.rejections or pace.failures >= MOST_FAILED_UPLOADS
            if not hopeless and (kept := await find_link(self._store, file.key, self._clock())):
                return [replace(first, attachment=replace(file, content=kept.content))]
        ready: list[Reply] = []
        for reply in replies:
            if (file := reply.attachment) and file.key:
                if ready and await self._store.has_link(file.key):
                    break
                reply = without_file(reply, refused=reply is first and pace.rejections > 0)
            ready.append(reply)
        return ready

    def _recover(self, error: Exception, tried: int, pace: Pace, receipt: Receipt) -> str:
        match error:
            case TryLater(seconds=float() | int() as seconds):
                pace.pause = (self._clock(), seconds)
                receipt.resume_at = sum(pace.pause)
                return "rate_limited"
            case TryLater() | TimeoutError():
                receipt.resume_at = self._clock() + pace.back_off()
                return "unavailable"
            case TokenSpent():
                receipt.tokens_done += 1
                return "token_spent"
            case ChatClosed():
                receipt.entries_done = tried
                return "closed"
            case _:
                if pace.rejections and tried == 1:
                    receipt.entries_done = 1
                pace.rejections += 1
                return "rejected"


def _first_fresh(tokens: list[bytes], receipt: Receipt, now: float) -> str:
    """Counts the stale tokens before it as done."""
    for stored in tokens:
        token = _decode_token(stored)
        if now - token.received_at < TOKEN_SECONDS:
            return token.value
        receipt.tokens_done += 1
    return ""
