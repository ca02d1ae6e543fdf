"""All that the web server, a poller and the terminal need of a running bot."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Sequence
from contextlib import suppress
from secrets import randbelow, token_hex

from luktao.chat.events import Event
from luktao.chat.platform import Handle, Handled, Platform, StoreDown
from luktao.delivery.courier import Courier
from luktao.delivery.links import LinkedFile, find_link
from luktao.delivery.outbox import Outbox
from luktao.engine.interface import Engine
from luktao.monitoring.failures import log, log_failure
from luktao.monitoring.health import Health
from luktao.monitoring.metrics import Metrics
from luktao.service.commits import CommitBuilder
from luktao.service.fetching import FetchingDecider
from luktao.service.guest_list import GuestList
from luktao.service.handling import EventHandler
from luktao.service.queues import Queues
from luktao.service.senders import SenderNames
from luktao.store.announcements import Alarm
from luktao.store.protocol import Store
from luktao.table.world import DiceSource

REST_SECONDS = 0.25
"""Between two rounds of a chore, however much is due."""
RETRY_SECONDS = 1
RENEW_SECONDS = 1
DRAIN_SECONDS = 15
PIN_DRAIN_SECONDS = 2
MOST_TIMERS_AT_ONCE = 500


def secure_dice(sides: int, kept: int) -> int:
    return randbelow(sides) + 1


def _as_tasks(*chores: Coroutine[None, None, None]) -> list[asyncio.Task[None]]:
    return list(map(asyncio.create_task, chores))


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
        only_chats: Sequence[str] = (),
        board_address: Callable[[], str] | None = None,
    ) -> None:
        named = {platform.name: platform for platform in platforms}
        self._store, self._clock, self._process = store, clock, token_hex(8)
        self._platforms, self.announcements = list(named), store.announcements
        self._upkeep: list[asyncio.Task[None]] = []
        self._new_work: list[asyncio.Task[None]] = []
        self.metrics, self.health = Metrics(), Health()
        courier = Courier(store, named, engine, self.metrics, self.health, clock, self._report)
        self.pinner = courier.pinner
        self.outbox = Outbox(store, courier, engine, named, clock)
        queues = Queues()
        names, address = SenderNames(named, queues), board_address or (lambda: public_url or "")
        decider = FetchingDecider(store, named, names, engine, dice, live, address)
        commits = CommitBuilder(named, public_url)
        guests = GuestList(store, only_chats) if only_chats else None
        self._handler = EventHandler(
            store,
            engine,
            decider,
            commits,
            self.outbox,
            queues,
            guests,
            self.metrics,
            self.health,
            clock,
        )
        self.handle: Handle = self._handler.handle

    async def _report(self, event: Event) -> Handled:
        return await self.handle(event)

    async def start(self) -> None:
        """Begin firing timers, and sending what was left waiting."""
        self._upkeep = _as_tasks(
            self._repeat(self.outbox.renew_leases, RENEW_SECONDS),
            self._repeat(self._listen, RETRY_SECONDS),
        )
        self._new_work = _as_tasks(
            self._repeat(self.outbox.sweep, REST_SECONDS, self.announcements.mail),
            self._repeat(self.fire_timers, REST_SECONDS, self.announcements.timers),
        )

    async def stop(self, seconds: float = DRAIN_SECONDS) -> None:
        """Finish the sends under way. Call it once no more events come, then close the store."""
        for chore in self._new_work:
            chore.cancel()
        await self.outbox.drain(seconds)
        with suppress(TimeoutError):
            await asyncio.wait_for(self.pinner.drain(), min(seconds, PIN_DRAIN_SECONDS))
        for chore in self._upkeep:
            chore.cancel()
        await asyncio.gather(*self._upkeep, *self._new_work, return_exceptions=True)

    async def fire_timers(self) -> None:
        refusal = None
        for table, _ in await self._store.timers(self._clock(), MOST_TIMERS_AT_ONCE):
            try:
                await self._handler.wake(table)
            except StoreDown as error:
                refusal = error
            # SQLite never yields, and a crowd of timers must not keep the webhooks waiting.
            await asyncio.sleep(0)
        if refusal:
            raise refusal

    async def troubles(self) -> list[str]:
        """What is failing, and keeps people from being answered."""
        try:
            await self._store.check_writable()
        except StoreDown:
            # The store's failure caused the others, which must not linger once it is back.
            self.health.start_afresh()
            return ["writing to the store"]
        return self.health.troubles()

    async def linked_file(self, key: str) -> LinkedFile | None:
        """What `/files/{key}` serves. Raises `StoreDown`."""
        return await find_link(self._store, key, self._clock())

    async def hold_lease(self, name: str, seconds: float) -> bool:
        """Take or extend a lease that one process has at a time. Raises `StoreDown`."""
        return await self._store.hold(name, self._process, seconds)

    async def release_lease(self, name: str) -> None:
        await self._store.hold(name, self._process, 0)

    async def _listen(self) -> None:
        await self._store.listen(self._platforms)

    async def _repeat(
        self, chore: Callable[[], Awaitable[None]], seconds: float, alarm: Alarm | None = None
    ) -> None:
        """Run a chore for ever, `seconds` apart. With an alarm, only when that is due."""
        name, failed = chore.__name__, False
        while True:
            if alarm and not failed:
                await alarm.wait(self._clock)
            try:
                await chore()
                if alarm:
                    await self._store.look()
            except Exception as error:
                if not isinstance(error, StoreDown):
                    log_failure(f"{name} failed", error)
                elif not failed:
                    log.error("The store failed during %s: %s", name, error)
                self.health.failed(name)
                failed = True
            else:
                self.health.worked(name)
                failed = False
            await asyncio.sleep(RETRY_SECONDS if failed else seconds)
