"""Subscribes to other processes' changes on Redis, and notices when there is no other process.

A process that is *alone* holds a lease, and trusts the tables in its memory. No other may write
until it gives that lease up or it expires (`lua/knock.lua`), so a lost announcement does no harm.
"""

import asyncio
import logging
import time
from collections.abc import Sequence
from contextlib import suppress

from msgspec import DecodeError, Struct, json
from redis.exceptions import RedisError

from luktao.chat.platform import StoreDown
from luktao.store import redis_scripts as scripts
from luktao.store.announcements import Announcements
from luktao.store.protocol import ALONE_SECONDS
from luktao.store.redis_client import RedisClient
from luktao.store.redis_memory import Memory

log = logging.getLogger(__name__)

LOOK_SECONDS = 15
UNSUBSCRIBED_LOOK_SECONDS = 1
LEAVING_SECONDS = 1
ECHO_SECONDS = 3
"""Each look is echoed on the subscription, which is given up if that takes longer."""


class _Announcement(Struct):
    process: str
    table: str = ""
    version: int = 0
    timer: float | None = None
    mail: float | None = None


_decode = json.Decoder(_Announcement).decode


class Listener:
    def __init__(
        self,
        client: RedisClient,
        runner: scripts.ScriptRunner,
        announcements: Announcements,
        memory: Memory,
    ) -> None:
        self._memory = memory
        self._client, self._runner, self._announcements = client, runner, announcements
        self._platforms: Sequence[str] = ()
        self.is_subscribed = self._has_looked = False
        self._alone_until = 0.0
        self._looking, self._look_now = asyncio.Lock(), asyncio.Event()
        self.leases: dict[str, tuple[str, int]] = {}
        """Holder and milliseconds by name, for `hold`. A lone process need not renew them."""

    @property
    def is_alone(self) -> bool:
        return time.monotonic() < self._alone_until

    async def listen(self, platforms: Sequence[str]) -> None:
        self._platforms = platforms
        async with asyncio.TaskGroup() as group:
            group.create_task(self._keep_subscribed())
            group.create_task(self._keep_looking())

    async def look(self) -> None:
        async with self._looking:
            was_alone = self.is_alone
            await self._look()
            if was_alone and not self.is_alone:
                await self._look()  # This one gives up the lease.

    async def leave(self) -> None:
        self._alone_until = 0
        if self._has_looked or self._runner.has_knocked:
            with suppress(StoreDown, TimeoutError):
                async with asyncio.timeout(LEAVING_SECONDS):
                    await self._runner.run(scripts.LEAVE, ())

    async def _look(self) -> None:
        announcements, began = self._announcements, time.monotonic()
        tables, self._has_looked = announcements.watched, True
        asked = (self._platforms, tables, self.is_subscribed, self.is_alone, self.leases)
        is_alone, was_alone, timer, mail, versions = await self._runner.run(scripts.LOOK, asked)
        if not was_alone:
            self.leases.clear()
        if is_alone and not (was_alone and self.is_alone):
            self._memory.clear()  # An announcement may have been missed until now.
        self._alone_until = began + ALONE_SECONDS - 1 if is_alone and self.is_subscribed else 0
        announcements.timers.set(timer and float(timer))
        for due in mail:
            announcements.mail.set(float(due))
        for table, version in zip(tables, versions, strict=True):
            announcements.table_is_at(table, version)

    async def _keep_looking(self) -> None:
        while True:
            self._look_now.clear()
            seconds = UNSUBSCRIBED_LOOK_SECONDS
            try:
                await self.look()
                seconds = LOOK_SECONDS if self.is_subscribed else UNSUBSCRIBED_LOOK_SECONDS
            except StoreDown:
                self._announcements.timers.set(0)  # The timers will fail, and tell `/healthz`.
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    await self._look_now.wait()

    async def _keep_subscribed(self) -> None:
        pause = 0.0
        while True:
            try:
                await self._subscribe()
            except (RedisError, OSError, DecodeError) as error:
                if self.is_subscribed or not pause:
                    reason = type(error).__name__
                    log.warning("Not subscribed to Redis (%s), so asking it every second", reason)
                pause = 0.1 if self.is_subscribed else min(2 * pause + 0.1, LOOK_SECONDS)
            finally:
                self.is_subscribed, self._alone_until = False, 0
                self._memory.clear()
                self._look_now.set()
            await asyncio.sleep(pause)

    async def _subscribe(self) -> None:
        channel = self._runner.channel
        own_channel = f"{channel}:{self._runner.process}".encode()
        connection = await self._client.connect()
        try:
            async with asyncio.timeout(ECHO_SECONDS) as timeout:
                await connection.send_command("SUBSCRIBE", channel, own_channel)
                while True:
                    kind, heard_on, content = await connection.read_response()
                    if heard_on != own_channel:
                        if kind == b"message":
                            self._pass_on(_decode(content))
                    elif content == b"echo":
                        now = asyncio.get_running_loop().time()
                        timeout.reschedule(now + LOOK_SECONDS + ECHO_SECONDS)
                        if not self.is_subscribed:
                            self.is_subscribed = True
                            self._look_now.set()
                    else:  # The subscription has begun, or another process knocks.
                        self._look_now.set()
        finally:
            await connection.disconnect(nowait=True)

    def _pass_on(self, heard: _Announcement) -> None:
        if heard.process == self._runner.process:
            return
        announcements = self._announcements
        announcements.timers.set(heard.timer)
        announcements.mail.set(heard.mail)
        if heard.table:
            self._memory.forget_table(heard.table)
            announcements.table_is_at(heard.table, heard.version)
