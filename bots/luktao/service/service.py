"""All that the web server, a poller and the terminal need of a running bot."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterable
from secrets import randbelow, token_hex

from luktao.chat.platform import Handle, Platform, StoreDown
from luktao.delivery.courier import Courier
from luktao.delivery.links import LinkedFile, find_link
from luktao.delivery.outbox import Outbox
from luktao.engine.interface import Engine
from luktao.monitoring.failures import log, log_failure
from luktao.monitoring.metrics import Metrics
from luktao.service.commits import CommitBuilder
from luktao.service.fetching import FetchingDecider
from luktao.service.handling import EventHandler
from luktao.service.queues import Queues
from luktao.service.senders import SenderNames
from luktao.store.protocol import Store
from luktao.table.world import DiceSource

SWEEP_SECONDS = 0.5
TIMER_SECONDS = 1
RENEW_SECONDS = 1
DRAIN_SECONDS = 15
MOST_TIMERS_AT_ONCE = 500


def secure_dice(sides: int, kept: int) -> int:
    return randbelow(sides) + 1


class Service:
    def __init__(
        self,
        store: Store,
        platforms: Iterable[Platform],
        engine: Engine,
        public_url: str | None = None,
        *,
        clock: Callable[[], float] = time.time,
        dice: DiceSource = secure_dice,
        live: bool = True,
    ) -> None:
        named = {platform.name: platform for platform in platforms}
        self._store, self._clock, self._process = store, clock, token_hex(8)
        self._chores: list[asyncio.Task[None]] = []
        self.metrics = Metrics()
        courier = Courier(store, named, engine, self.metrics, clock)
        self.outbox = Outbox(store, courier, engine, named, clock)
        queues = Queues()
        decider = FetchingDecider(store, named, SenderNames(named, queues), engine, dice, live)
        commits = CommitBuilder(named, public_url)
        self._handler = EventHandler(
            store, engine, decider, commits, self.outbox, queues, self.metrics, clock
        )
        self.handle: Handle = self._handler.handle

    async def start(self) -> None:
        """Begin firing timers, and sending what was left waiting."""
        self._chores = [
            asyncio.create_task(_repeat(chore, seconds))
            for chore, seconds in (
                (self.outbox.renew_leases, RENEW_SECONDS),
                (self.outbox.sweep, SWEEP_SECONDS),
                (self.fire_timers, TIMER_SECONDS),
            )
        ]

    async def stop(self, seconds: float = DRAIN_SECONDS) -> None:
        """Finish the sends under way. Call it once no more events come, then close the store."""
        for chore in self._chores[1:]:
            chore.cancel()
        await self.outbox.drain(seconds)
        for chore in self._chores:
            chore.cancel()
        await asyncio.gather(*self._chores, return_exceptions=True)

    async def fire_timers(self) -> None:
        for table, _ in await self._store.timers(self._clock(), MOST_TIMERS_AT_ONCE):
            await self._handler.wake(table)
            # SQLite never yields, and a crowd of timers must not keep the webhooks waiting.
            await asyncio.sleep(0)

    async def healthy(self) -> bool:
        try:
            await self._store.check_writable()
        except StoreDown:
            return False
        return True

    async def linked_file(self, key: str) -> LinkedFile | None:
        """What `/files/{key}` serves. Raises `StoreDown`."""
        return await find_link(self._store, key, self._clock())

    async def hold_lease(self, name: str, seconds: float) -> bool:
        """Take or extend a lease that one process has at a time. Raises `StoreDown`."""
        return await self._store.hold(name, self._process, seconds)

    async def release_lease(self, name: str) -> None:
        await self._store.hold(name, self._process, 0)


async def _repeat(chore: Callable[[], Awaitable[None]], seconds: float) -> None:
    store_was_up = True
    while True:
        try:
            await chore()
            store_was_up = True
        except StoreDown as error:
            if store_was_up:
                log.error("The store failed during %s: %s", chore.__name__, error)
            store_was_up = False
        except Exception as error:
            log_failure(f"{chore.__name__} failed", error)
        await asyncio.sleep(seconds)
