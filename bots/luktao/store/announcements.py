"""What a store tells its process of changes, whichever process made them.

An announcement only says when to ask the store. `Store.look` later makes up for one that is lost.
"""

import asyncio
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

CLOCK_WATCH_SECONDS = 1


class Alarm:
    """Set for the earliest time at which something is known to be due. A new one is due at once."""

    def __init__(self) -> None:
        self._at = 0.0
        self._brought_forward = asyncio.Event()

    def set(self, at: float | None) -> None:
        if at is not None and at < self._at:
            self._at = at
            self._brought_forward.set()

    async def wait(self, clock: Callable[[], float]) -> None:
        """Until that time, or until the clock goes back. It is then unset."""
        before = -math.inf
        while before <= (now := clock()) < self._at:
            before = now
            self._brought_forward.clear()
            with suppress(TimeoutError):
                async with asyncio.timeout(min(self._at - now, CLOCK_WATCH_SECONDS)):
                    await self._brought_forward.wait()
        self._at = math.inf


class Watch:
    def __init__(self) -> None:
        self.version: int | None = None
        self.has_changed = asyncio.Event()

    async def changed(self) -> None:
        """Wait for a change since the watch began, or since this last returned.

        It may return for nothing now and then, so compare versions before doing much.
        """
        await self.has_changed.wait()
        self.has_changed.clear()


class Announcements:
    def __init__(self) -> None:
        self.timers, self.mail = Alarm(), Alarm()
        self._watches: dict[str, set[Watch]] = {}

    @contextmanager
    def watch(self, table: str) -> Iterator[Watch]:
        """Begin it before loading the table, so that no change falls in between."""
        watch, watches = Watch(), self._watches.setdefault(table, set())
        watches.add(watch)
        try:
            yield watch
        finally:
            watches.remove(watch)
            if not watches:
                del self._watches[table]

    @property
    def watched(self) -> list[str]:
        return list(self._watches)

    def table_is_at(self, table: str, version: int) -> None:
        """The version is 0 for one that is gone."""
        for watch in self._watches.get(table, ()):
            if watch.version != version:
                watch.version = version
                watch.has_changed.set()

    def anything_may_have_changed(self) -> None:
        self.timers.set(0)
        self.mail.set(0)
        for table in self._watches:
            self.table_is_at(table, -1)
