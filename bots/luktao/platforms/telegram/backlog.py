"""Polled updates on their way to being committed: each chat in order, and none behind another.

Asking Telegram for more confirms all that came before. So an update that is slow, or that the store
refuses, is first parked in the store, where the next poller finds it after a crash.
"""

import asyncio
import json
import time
from collections import deque
from collections.abc import Iterable
from typing import Any, Protocol

from msgspec import Struct

from luktao.chat.platform import StoreDown
from luktao.platforms.telegram.api import TelegramApi
from luktao.platforms.telegram.inbox import Inbox, read_update
from luktao.platforms.telegram.updates import Update

GRACE_SECONDS = 0.5
"""What is committed by then is never parked."""
MOST_PARKED_BYTES = 4 * 2**20
STUCK_SECONDS = 60
LONGEST_PAUSE_SECONDS = 8
DRAIN_SECONDS = 3


class Parking(Protocol):
    async def park(self, queue: str, updates: dict[int, bytes]) -> None: ...

    async def parked(self, queue: str) -> list[bytes]: ...

    async def unpark(self, queue: str, number: int) -> None: ...


class _Lane(Struct):
    """One chat's uncommitted updates, and the task that commits them in order."""

    updates: deque[Update]
    worker: asyncio.Task[None]
    moved_at: float


def next_pause(pause: float) -> float:
    return min(max(2 * pause, 0.25), LONGEST_PAUSE_SECONDS)


class Backlog:
    def __init__(self, api: TelegramApi, inbox: Inbox, parking: Parking, bot: int) -> None:
        self._api, self._inbox, self._parking = api, inbox, parking
        self._queue = f"telegram:{bot}"
        self._lanes: dict[int | None, _Lane] = {}
        self._unparked: dict[int, dict[str, Any]] = {}
        self._parked_bytes: dict[int, int] = {}

    async def resume(self) -> None:
        """Take up what an earlier poller parked. Raises `StoreDown`."""
        for stored in await self._parking.parked(self._queue):
            if update := self._start(json.loads(stored)):
                self._parked_bytes[update.update_id] = len(stored)

    async def finish_parked(self) -> None:
        """For a host that has gone over from polling to a webhook."""
        try:
            await self.resume()
            await self._wait_for(self._lanes.values())
        finally:
            await self.stop()

    async def add(self, found: Iterable[dict[str, Any]]) -> None:
        """Start committing them, and wait a moment for the chats that had no earlier ones."""
        behind = set(self._lanes)
        for raw in found:
            if update := self._start(raw):
                self._unparked[update.update_id] = raw
        fresh = (lane for chat, lane in self._lanes.items() if chat not in behind)
        await self._wait_for(fresh, GRACE_SECONDS)

    async def park_the_rest(self) -> None:
        """Once this returns, all that was added may be confirmed. Raises `StoreDown`."""
        if not self._unparked:
            return
        # Not msgspec, which refuses half an emoji.
        late = {number: json.dumps(raw).encode() for number, raw in self._unparked.items()}
        sizes = self._parked_bytes | {number: len(stored) for number, stored in late.items()}
        if sum(sizes.values()) > MOST_PARKED_BYTES:
            raise StoreDown("too many updates wait to be committed")
        # They count as parked before the call, since a call that fails may still have stored them.
        self._parked_bytes = sizes
        await self._parking.park(self._queue, late)
        self._unparked.clear()

    def is_stuck(self) -> bool:
        return any(time.monotonic() - at.moved_at > STUCK_SECONDS for at in self._lanes.values())

    async def stop(self) -> None:
        """What does not finish soon is parked or unconfirmed, so the next poller gets it."""
        await self._wait_for(self._lanes.values(), DRAIN_SECONDS)
        for lane in self._lanes.values():
            lane.worker.cancel()
        await self._wait_for(self._lanes.values())
        self._lanes, self._unparked, self._parked_bytes = {}, {}, {}

    async def _wait_for(self, lanes: Iterable[_Lane], seconds: float | None = None) -> None:
        if workers := [lane.worker for lane in lanes]:
            await asyncio.wait(workers, timeout=seconds)

    def _start(self, raw: dict[str, Any]) -> Update | None:
        update = read_update(raw)
        if not update or any(update.update_id in e for e in (self._unparked, self._parked_bytes)):
            return None
        if (chat := update.chat) not in self._lanes:
            worker = asyncio.create_task(self._work_through(chat))
            self._lanes[chat] = _Lane(deque(), worker, time.monotonic())
        self._lanes[chat].updates.append(update)
        return update

    async def _work_through(self, chat: int | None) -> None:
        lane, pause = self._lanes[chat], 0.0
        while lane.updates:
            try:
                await self._commit(lane.updates[0])
            except StoreDown:
                await asyncio.sleep(pause := next_pause(pause))
            else:
                lane.updates.popleft()
                lane.moved_at, pause = time.monotonic(), 0
        del self._lanes[chat]

    async def _commit(self, update: Update) -> None:
        if answer := await self._inbox.take(update):
            self._api.call_in_background("answerCallbackQuery", **answer)
        self._unparked.pop(update.update_id, None)
        if update.update_id in self._parked_bytes:
            await self._parking.unpark(self._queue, update.update_id)
            del self._parked_bytes[update.update_id]
