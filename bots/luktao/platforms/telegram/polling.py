"""Fetches updates for a host with no public address."""

import asyncio
import contextlib
import logging
from typing import Protocol

from luktao.chat.batches import handle_batch
from luktao.chat.platform import SendFailed, StoreDown, TryLater
from luktao.platforms.telegram.api import TelegramApi
from luktao.platforms.telegram.inbox import Inbox, read_update
from luktao.platforms.telegram.updates import WANTED_UPDATES, Update

log = logging.getLogger(__name__)

LEASE = "telegram-poller"
LEASE_SECONDS = 6
RENEW_SECONDS = 1
POLL_SECONDS = 25
LONGEST_PAUSE_SECONDS = 8


class Leases(Protocol):
    async def hold_lease(self, name: str, seconds: float) -> bool: ...

    async def release_lease(self, name: str) -> None: ...


class Poller:
    def __init__(self, api: TelegramApi, inbox: Inbox, leases: Leases) -> None:
        self._api = api
        self._inbox = inbox
        self._leases = leases
        self._offset = 0
        self._batch: asyncio.Task[None] | None = None

    async def run(self) -> None:
        """Poll whenever this process has the lease. Cancelling lets the batch in hand finish."""
        try:
            while True:
                if await self._has_lease():
                    await self._poll_while_leased()
                await asyncio.sleep(RENEW_SECONDS)
        finally:
            with contextlib.suppress(StoreDown):
                await self._leases.release_lease(LEASE)

    async def _has_lease(self) -> bool:
        try:
            return await self._leases.hold_lease(LEASE, LEASE_SECONDS)
        except StoreDown:
            return False

    async def _poll_while_leased(self) -> None:
        polling = asyncio.create_task(self._poll_for_ever())
        try:
            while not polling.done() and await self._has_lease():
                await asyncio.wait([polling], timeout=RENEW_SECONDS)
        finally:
            polling.cancel()
            tasks = filter(None, (polling, self._batch))
            ending, *_ = await asyncio.gather(*tasks, return_exceptions=True)
            if isinstance(ending, Exception):
                log.error("Polling broke, and will start again", exc_info=ending)

    async def _poll_for_ever(self) -> None:
        pause = 0.0
        while True:
            try:
                await self._poll()
                pause = 0
            except (SendFailed, StoreDown) as failure:
                pause = min(max(2 * pause, 0.25), LONGEST_PAUSE_SECONDS)
                log.warning("Polling failed, and will go on: %s", failure)
                asked = failure.seconds if isinstance(failure, TryLater) else None
                await asyncio.sleep(asked or pause)

    async def _poll(self) -> None:
        found = await self._api.call(
            "getUpdates",
            seconds=POLL_SECONDS + 10,
            offset=self._offset,
            timeout=POLL_SECONDS,
            allowed_updates=WANTED_UPDATES,
        )
        updates = [update for raw in found if (update := read_update(raw))]
        self._batch = asyncio.create_task(handle_batch(updates, lambda u: u.chat, self._take))
        await asyncio.shield(self._batch)
        # The next call confirms this batch. After an idle week, ids start again from anywhere.
        self._offset = found[-1]["update_id"] + 1 if found else 0

    async def _take(self, update: Update) -> None:
        if answer := await self._inbox.take(update):
            self._api.call_in_background("answerCallbackQuery", **answer)
