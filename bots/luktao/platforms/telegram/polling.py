"""Fetches updates for a host with no public address."""

import asyncio
import contextlib
import logging
from collections.abc import Awaitable, Callable
from typing import Any, Protocol, TypeVar

from luktao.chat.platform import SendFailed, StoreDown, TokenRefused, TryLater
from luktao.monitoring.health import Health
from luktao.platforms.telegram.api import TelegramApi
from luktao.platforms.telegram.backlog import Backlog, next_pause
from luktao.platforms.telegram.updates import WANTED_UPDATES

log = logging.getLogger(__name__)

LEASE = "telegram-poller"
LEASE_SECONDS = 6
RENEW_SECONDS = 1
POLL_SECONDS = 25

T = TypeVar("T")

_POLLING = "polling telegram"
_GETTING_PAST = "getting past an update"


class Leases(Protocol):
    async def hold_lease(self, name: str, seconds: float) -> bool: ...

    async def release_lease(self, name: str) -> None: ...


class Poller:
    def __init__(self, api: TelegramApi, backlog: Backlog, leases: Leases, health: Health) -> None:
        self._api, self._backlog, self._leases, self._health = api, backlog, leases, health
        self._offset = 0

    async def run(self) -> None:
        """Poll whenever this process has the lease. Cancelling lets the updates in hand finish."""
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
            if await self._leases.hold_lease(LEASE, LEASE_SECONDS):
                return True
            self._health.worked(_POLLING)  # Another process is the poller.
        except StoreDown:
            self._health.failed(_POLLING)
        return False

    async def _poll_while_leased(self) -> None:
        polling = asyncio.create_task(self._poll_for_ever())
        try:
            while not polling.done() and await self._has_lease():
                if self._backlog.is_stuck():
                    self._health.failed(_GETTING_PAST, at_once=True)
                else:
                    self._health.worked(_GETTING_PAST)
                await asyncio.wait([polling], timeout=RENEW_SECONDS)
        finally:
            polling.cancel()
            ending, _ = await asyncio.gather(polling, self._backlog.stop(), return_exceptions=True)
            self._health.worked(_GETTING_PAST)
            if isinstance(ending, Exception):
                log.error("Polling broke, and will start again", exc_info=ending)
                self._health.failed(_POLLING)

    async def _poll_for_ever(self) -> None:
        await self._keep_trying(self._backlog.resume)
        while True:
            found = await self._keep_trying(self._fetch)
            await self._backlog.add(found)
            await self._keep_trying(self._backlog.park_the_rest)
            self._health.worked(_POLLING)
            # The next call confirms this batch. After an idle week, ids start again from anywhere.
            self._offset = found[-1]["update_id"] + 1 if found else 0

    async def _fetch(self) -> Any:
        return await self._api.call(
            "getUpdates",
            seconds=POLL_SECONDS + 10,
            offset=self._offset,
            timeout=POLL_SECONDS,
            allowed_updates=WANTED_UPDATES,
        )

    async def _keep_trying(self, attempt: Callable[[], Awaitable[T]]) -> T:
        pause = 0.0
        while True:
            try:
                return await attempt()
            except (SendFailed, StoreDown) as failure:
                log.warning("Polling failed, and will go on: %s", failure)
                self._health.failed(_POLLING, at_once=isinstance(failure, TokenRefused))
                pause = next_pause(pause)
                asked = failure.seconds if isinstance(failure, TryLater) else None
                await asyncio.sleep(asked or pause)
