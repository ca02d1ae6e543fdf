"""Open pages. A change to a table costs one load, and one drawing for each different page."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager, suppress

from luktao.chat.platform import StoreDown
from luktao.monitoring.failures import log_failure
from luktao.store.announcements import Announcements
from luktao.table import limits
from luktao.web.board.drawer import Drawer, Page, Wanted

AFTER_THE_REPLY_SECONDS = 0.05
BETWEEN_DRAWINGS_SECONDS = 0.3
LOOK_SECONDS = 10
"""How often to redraw unasked: links and effects end by the clock, and announcements get lost."""
SIGN_OF_LIFE_SECONDS = 15


class Follower:
    """One open page. If it reads slowly, it misses all but the latest drawing."""

    def __init__(self, wanted: Wanted) -> None:
        self.wanted = wanted
        self.page: Page | None = None
        self._has_news, self._is_over, self._is_revoked = asyncio.Event(), False, False

    def show(self, page: Page | None) -> None:
        """An unchanged page is not sent, since its arrival would betray a hidden change."""
        if page is None:
            self._is_revoked = True
            self.end()
        elif self.page is None or page.html != self.page.html:
            self._has_news.set()
        self.page = page

    def end(self) -> None:
        self._is_over = True
        self._has_news.set()

    async def pages(self) -> AsyncIterator[str | None]:
        """Empty text now and then while nothing changes, and None at last if the link has died."""
        while True:
            try:
                async with asyncio.timeout(SIGN_OF_LIFE_SECONDS):
                    await self._has_news.wait()
            except TimeoutError:
                yield ""
                continue
            if self._is_over or self.page is None:
                break
            self._has_news.clear()
            yield self.page.html
        if self._is_revoked:
            yield None


class Followers:
    def __init__(self, announcements: Announcements, drawer: Drawer) -> None:
        self._announcements, self._drawer = announcements, drawer
        self._tables: dict[str, _FollowedTable] = {}
        self._is_closed = False

    def have_room(self, table: str) -> bool:
        counts = {name: len(each.followers) for name, each in self._tables.items()}
        return (
            not self._is_closed
            and counts.get(table, 0) < limits.OPEN_BOARDS_A_TABLE
            and sum(counts.values()) < limits.OPEN_BOARDS_A_PROCESS
        )

    @contextmanager
    def follow(self, wanted: Wanted) -> Iterator[Follower]:
        """Past the limit on open pages, the follower has already ended."""
        follower, name = Follower(wanted), wanted.table
        if not self.have_room(name):
            follower.end()
            yield follower
            return
        if name not in self._tables:
            self._tables[name] = _FollowedTable(name, self._announcements, self._drawer)
        table = self._tables[name]
        table.add(follower)
        try:
            yield follower
        finally:
            table.followers.remove(follower)
            if not table.followers:
                self._tables.pop(name).task.cancel()

    def close(self) -> None:
        self._is_closed = True
        for table in self._tables.values():
            table.end()


class _FollowedTable:
    def __init__(self, name: str, announcements: Announcements, drawer: Drawer) -> None:
        self._name, self._drawer = name, drawer
        self.followers: set[Follower] = set()
        self._wake: asyncio.Event | None = None
        self.task = asyncio.create_task(self._follow(announcements))

    def add(self, follower: Follower) -> None:
        self.followers.add(follower)
        self._draw_again()

    def _draw_again(self) -> None:
        if self._wake:
            self._wake.set()

    def end(self) -> None:
        for each in self.followers:
            each.end()

    async def _follow(self, announcements: Announcements) -> None:
        with announcements.watch(self._name) as watch:
            self._wake = watch.has_changed
            while True:
                # After a failure each page says that it is not current, and tries again.
                try:
                    await self._redraw()
                except StoreDown:
                    self.end()
                except Exception as error:
                    log_failure("Drawing a board failed", error)
                    self.end()
                await asyncio.sleep(BETWEEN_DRAWINGS_SECONDS)
                with suppress(TimeoutError):
                    async with asyncio.timeout(LOOK_SECONDS):
                        await watch.changed()
                await asyncio.sleep(AFTER_THE_REPLY_SECONDS)

    async def _redraw(self) -> None:
        alike: dict[Wanted, list[Follower]] = {}
        for each in self.followers:
            alike.setdefault(each.wanted, []).append(each)
        loaded = await self._drawer.load(self._name)
        for wanted, followers in alike.items():
            page = await self._drawer.draw(wanted, loaded, followers[0].page)
            if page and page.is_partial:
                self._draw_again()
                continue
            for each in followers:
                each.show(page)
