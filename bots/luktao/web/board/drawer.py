"""Draws pages from the store, one at a time, and leaves the chats most of the processor."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple, TypeVar

from luktao.board import drawing
from luktao.board.story import Outline
from luktao.board.where import Where
from luktao.chat.platform import StoreDown
from luktao.play.rulebook import Rulebook
from luktao.play.system import AnySystem
from luktao.service.fetching import LARGEST_QUICK_TABLE, is_bulky
from luktao.store.protocol import Change, Commit, Conflict, Route, Snapshot, Store
from luktao.table import board_links
from luktao.table.codec import Outdated, decode_table, encode
from luktao.table.table import Table
from luktao.table.world import LogSlice, LogTail, Missing, World
from luktao.telling.times import DAY

KEPT = 32
"""How many pages are cached, and how many outlines of stories."""
REST_FOR_WORK = 2
"""After a drawing, the next waits this many times as long as it took."""

K = TypeVar("K")
V = TypeVar("V")


class Wanted(NamedTuple):
    table: str
    key: str
    where: Where


class Page(NamedTuple):
    html: str
    version: int
    good_until: float
    is_partial: bool
    """The story is not wholly outlined yet, so it must be drawn again."""


class Drawer:
    def __init__(
        self, store: Store, rulebook: Rulebook[AnySystem], clock: Callable[[], float]
    ) -> None:
        self._store, self._rulebook, self._clock = store, rulebook, clock
        self._pages: dict[Wanted, Page] = {}
        self._outlines: dict[str, Outline] = {}
        self._turn, self._rested_at = asyncio.Lock(), 0.0

    async def load(self, table: str) -> Snapshot:
        return await self._store.load(Route(table=table))

    async def draw(self, wanted: Wanted, loaded: Snapshot, last: Page | None = None) -> Page | None:
        """None if the link opens nothing."""
        if page := self._if_current(last or self._pages.get(wanted), loaded):
            return page
        table, now = _table_in(loaded), self._clock()
        if table is None or (user := board_links.holder(table, wanted.key, now)) is None:
            self._pages.pop(wanted, None)
            return None
        if user == board_links.GROUP:
            await self._renew_group_link(table, loaded, now)
        async with self._turn:
            if not (page := self._if_current(self._pages.get(wanted), loaded)):
                await asyncio.sleep(self._rested_at - time.monotonic())
                html, outline = await self._drawing(wanted, table, user)
                is_partial = bool(outline and outline.is_partial)
                good_until = 0 if is_partial else drawing.good_until(table, user, now)
                page = Page(html, loaded.version, good_until, is_partial)
                _keep(self._pages, wanted, page)
            return page

    def _if_current(self, page: Page | None, loaded: Snapshot) -> Page | None:
        is_current = page and page.version == loaded.version and self._clock() < page.good_until
        return page if is_current else None

    async def _drawing(self, wanted: Wanted, table: Table, user: str) -> drawing.Drawing:
        fetched: dict[object, object] = {}
        world = World(table.id, self._clock(), _no_dice, fetched)
        outline = self._outlines.get(table.id)
        draw = partial(drawing.draw, self._rulebook, table, user, wanted.where, world, outline)
        bulky, spent = len(table.game) > LARGEST_QUICK_TABLE, 0.0

        def timed() -> drawing.Drawing:
            nonlocal spent
            began = time.thread_time()
            try:
                return draw()
            finally:
                spent += time.thread_time() - began

        while True:
            try:
                drawn = await asyncio.to_thread(timed) if bulky else timed()
                break
            except Missing as missing:
                need = missing.need
            fetched[need] = entries = await self._fetch(table.id, need)
            bulky |= is_bulky(entries)
        self._rested_at = time.monotonic() + REST_FOR_WORK * spent
        if drawn.outline:
            _keep(self._outlines, table.id, drawn.outline)
        return drawn

    async def _fetch(self, table: str, need: object) -> list[bytes]:
        match need:
            case LogTail(log, last):
                return await self._store.log_tail(table, log, last)
            case LogSlice(log, start, count):
                return await self._store.log_slice(table, log, start, count)
        raise TypeError(need)

    async def _renew_group_link(self, table: Table, loaded: Snapshot, now: float) -> None:
        """The board's only write, made once a day at most, so that a link in use stays alive."""
        link = table.board_links[board_links.GROUP]
        if link.expires < (renewed := int(now) + board_links.lifetime(board_links.GROUP)) - DAY:
            link.expires = renewed
            change = Change(
                table=table.id, version=loaded.version, state=encode(table), wake_at=loaded.wake_at
            )
            with suppress(Conflict, StoreDown):
                await self._store.commit(Commit(now=now, change=change))


def _table_in(loaded: Snapshot) -> Table | None:
    """A table in an earlier format has no links."""
    try:
        return decode_table(loaded.state) if loaded.state else None
    except Outdated:
        return None


def _no_dice(sides: int, kept: int) -> int:
    raise TypeError("the board only reads")


def _keep(latest: dict[K, V], key: K, value: V) -> None:
    latest.pop(key, None)
    latest[key] = value
    if len(latest) > KEPT:
        del latest[next(iter(latest))]
